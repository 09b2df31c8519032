"""Reads and writes a studio project as JSON."""

import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from game.core.documents import Fields, read_document, write_document
from inference.animation.keys import FPS_RANGE, MOST_FRAMES, TIMINGS, Animation, Key, ModelChoice, Project
from inference.posing.controls import Controls
from inference.posing.skeleton import Skeleton
from inference.support.arguments import choice, number, switch, whole_number

KIND, VERSION = "poses", 1


def save_project(path: Path, project: Project, folder: Path | None = None) -> None:
    """`folder` is where the file will end up, if that is not where it is written."""
    write_document(path, KIND, VERSION, project_fields(project, folder or path.parent))


def load_project(path: Path) -> Project:
    return read_document(path, KIND, VERSION, lambda fields: project_from(fields, path.parent))


def project_fields(project: Project, folder: Path | None = None) -> Fields:
    """A model is named from the `folder` that these are saved in, so that the two can move together."""
    animations = {
        name: vars(animation) | {"keys": [_key_fields(key) for key in animation.keys]}
        for name, animation in project.animations.items()
    }
    fields: Fields = {"skeleton": asdict(project.skeleton), "animations": animations}
    if project.model:
        path = project.model.path
        with suppress(ValueError):  # Windows has no way from one drive to another
            path = Path(os.path.relpath(path.resolve(), folder.resolve())) if folder else path
        fields["model"] = {"file": path.as_posix(), "hidden": project.model.hidden}
    return fields


def project_from(fields: Fields, folder: Path | None = None) -> Project:
    if not isinstance(fields["animations"], dict) or not fields["animations"]:
        raise ValueError('"animations" must name at least one animation')
    animations = {name: _animation(name, value) for name, value in fields["animations"].items()}
    model = _model(fields["model"], folder) if fields.get("model") else None
    return Project(animations, Skeleton(**fields.get("skeleton", {})), model)


def _key_fields(key: Key) -> Fields:
    others = {name: value for name, value in vars(key).items() if name != "controls" and value is not None}
    return others | key.controls.to_json()


def _model(fields: Fields, folder: Path | None) -> ModelChoice:
    name, hidden = fields["file"], fields.get("hidden", [])
    if not isinstance(hidden, list) or not all(isinstance(each, str) for each in (name, *hidden)):
        raise ValueError('"model" must be of the form {"file": "knight.glb", "hidden": ["Shield"]}')
    if folder is None:
        return ModelChoice(Path(name), tuple(hidden))
    # Somebody else's project may not send us to a share on the network.
    name = name.replace("\\", "/")
    path, beside = Path(os.path.normpath(folder.resolve() / name)), folder.absolute() / Path(name).name
    return ModelChoice(path if not name.startswith("//") and path.is_file() else beside, tuple(hidden))


def _animation(name: str, fields: Fields) -> Animation:
    if not isinstance(fields, dict) or not isinstance(fields["keys"], list) or not fields["keys"]:
        raise ValueError(f'{name}: "keys" must list at least one key')
    keys = [_key(key) for key in fields["keys"]]
    if len({key.frame for key in keys}) < len(keys):
        raise ValueError(f"{name}: two keys are on the same frame")
    return Animation(
        (),
        whole_number("frames", fields.get("frames", 1), 1, MOST_FRAMES),
        number("fps", fields.get("fps", Animation.fps), *FPS_RANGE),
        switch(f"{name}: loop", fields.get("loop", True)),
        number("speed_m_s", fields.get("speed_m_s", 0), 0, 100),
        switch(f"{name}: arcs", fields.get("arcs", True)),
    ).with_keys(keys)


def _key(fields: Fields) -> Key:
    left, right = (number("grip", grip, 0, 1) for grip in fields.get("grip", Key.grip))
    own_name, share = fields.get("secondary", (None, 0))
    return Key(
        whole_number("frame", fields["frame"], 0, MOST_FRAMES - 1),
        Controls.from_json(fields),
        number("smile", fields.get("smile", Key.smile), 0, 1),
        number("blink", fields.get("blink", Key.blink), 0, 1),
        (left, right),
        choice("timing", fields.get("timing", Key.timing), TIMINGS),
        None if own_name is None else (str(own_name), number("secondary", share, 0, 1)),
    )
