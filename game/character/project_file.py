"""Reads and writes a studio project as JSON."""

from dataclasses import asdict
from pathlib import Path

from game.character.keys import FPS_RANGE, MOST_FRAMES, Animation, Key, Project
from game.core.documents import Fields, read_document, write_document
from inference.posing.controls import Controls
from inference.posing.skeleton import Skeleton
from inference.support.arguments import number, switch, whole_number

KIND, VERSION = "poses", 1


def save_project(path: Path, project: Project) -> None:
    write_document(path, KIND, VERSION, project_fields(project))


def load_project(path: Path) -> Project:
    return read_document(path, KIND, VERSION, project_from)


def project_fields(project: Project) -> Fields:
    animations = {
        name: {
            "frames": animation.frames,
            "fps": animation.fps,
            "loop": animation.loop,
            "speed_m_s": animation.speed_m_s,
            "keys": [
                {
                    "frame": key.frame,
                    **key.controls.to_json(),
                    "smile": key.smile,
                    "blink": key.blink,
                    "grip": key.grip,
                }
                for key in animation.keys
            ],
        }
        for name, animation in project.animations.items()
    }
    return {"skeleton": asdict(project.skeleton), "animations": animations}


def project_from(fields: Fields) -> Project:
    if not isinstance(fields["animations"], dict) or not fields["animations"]:
        raise ValueError('"animations" must name at least one animation')
    animations = {name: _animation(name, value) for name, value in fields["animations"].items()}
    return Project(animations, Skeleton(**fields.get("skeleton", {})))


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
    ).with_keys(keys)


def _key(fields: Fields) -> Key:
    left, right = (number("grip", grip, 0, 1) for grip in fields.get("grip", Key.grip))
    return Key(
        whole_number("frame", fields["frame"], 0, MOST_FRAMES - 1),
        Controls.from_json(fields),
        number("smile", fields.get("smile", Key.smile), 0, 1),
        number("blink", fields.get("blink", Key.blink), 0, 1),
        (left, right),
    )
