"""Key frames for an artist to paint over, and the frames between them painted from the rig's outlines."""

import re
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from game.character.character import Character
from game.character.opening import character_in
from game.character.project_file import project_fields, project_from
from game.character.reprojection import PixelAnchors, additions, carried
from game.clips import Clip
from game.clips.filming import HEIGHT_RANGE_PX, STYLES, Progress, Shot, check_bake_size
from game.clips.images import encode_image, read_image
from game.core.documents import Fields, read_document, write_document
from game.render.figure import Acting, View
from game.render.figure.painter import VisiblePoints
from inference.animation.curves import Curves
from inference.animation.keys import Animation, Project
from inference.posing.pose import Pose
from inference.raster.patches import placed
from inference.support.arguments import choice, number, whole_number
from inference.support.errors import InputError
from inference.support.outputs import FolderLayout, writing_folder

MANIFEST = "paint-over.json"
_KIND, _VERSION = "paint-over", 1
# What the two neighbouring keys both hide is looked for in this many more.
_SPARE_KEYS = 4
# Where two carried keys are within this many levels, the artist's own pixels are sharper than the model's.
_AGREEMENT = 70
# A line that has moved by more than the first distance was redrawn, and the model repaints within the second.
_REDRAWN_PX = (3, 16)
# Bare canvas round the figure, as a share of its height, for a hat or a cape.
_ROOM = 0.16


@dataclass(frozen=True)
class Plan:
    """Every frame of a project, and one view and canvas that hold them all."""

    character: Character
    style: str
    frames: list[tuple[Pose, Acting]]
    durations_ms: list[float]
    tags: dict[str, list[int]]
    keys: list[int]
    view: View
    size: tuple[int, int] = (0, 0)

    def picture(self, index: int) -> np.ndarray:
        pose, acting = self.frames[index]
        return placed(*self.character.patch(pose, self.view, acting, self.style), self.size)

    def surface(self, index: int) -> VisiblePoints:
        pose, acting = self.frames[index]
        return self.character.surface(pose, self.view, acting)


def key_path(folder: Path, index: int) -> Path:
    return folder / f"key-{index:03}.png"


def sketch_path(folder: Path, index: int) -> Path:
    return folder / "outlines" / f"outline-{index:03}.png"


def painting_inputs(folder: Path) -> list[Path]:
    """What painting between the folder's keys reads."""
    pictures = (*folder.glob("[kK][eE][yY]-*"), *folder.glob("outlines/*"))
    return [folder, folder / MANIFEST, *pictures]


def keys_to_paint(animation: Animation, every: int) -> tuple[int, ...]:
    """Evenly spaced frames, at most `every` apart."""
    span = animation.frames if animation.loop else animation.frames - 1
    spaced = np.linspace(0, span, -(-span // every) + 1).round().astype(int)
    return tuple(frame for frame in spaced.tolist() if frame < animation.frames)


def export_keys(
    project: Project,
    shot: Shot,
    folder: Path,
    every: int = 4,
    force: bool = False,
    progress: Progress | None = None,
) -> list[Path]:
    """Writes the keys to paint over, an outline of every other frame, and a manifest. Returns the keys."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file; name a folder for the key frames")
    if not force and folder.is_dir() and any(folder.iterdir()):
        raise InputError(f"{folder}: is not empty, and may hold painted keys; name a new folder")
    plan = framed_plan(project, shot, every)
    with writing_folder(folder, force, KEYS_LAYOUT) as scratch:
        for index, path in enumerate(_picture_paths(scratch, plan)):
            if progress:
                progress(index / len(plan.frames), f"Drawing frame {index + 1} of {len(plan.frames)}")
            picture = plan.picture(index)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(encode_image(picture if index in plan.keys else _outline(picture), "PNG"))
        canvas = {"size": plan.size, "origin_px": plan.view.anchor_px}
        fields = {"every": every, "shot": asdict(shot), **canvas, **project_fields(project, folder)}
        write_document(scratch / MANIFEST, _KIND, _VERSION, fields)
    return [key_path(folder, index) for index in plan.keys]


def paint_between(folder: Path, progress: Progress | None = None) -> Clip:
    """The folder's painted keys, with the model's frames between them. It loads cv2."""
    from inference.inbetween import Inbetweener
    from inference.inbetween.ink import to_ink

    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder}: holds no {MANIFEST}; choose a folder of exported key frames")
    plan = _read_plan(folder)
    model = Inbetweener()
    paintings = {index: _read(key_path(folder, index), plan.size) for index in plan.keys}

    @lru_cache(maxsize=4 + _SPARE_KEYS)
    def layout(index: int) -> PixelAnchors:
        return PixelAnchors(plan.surface(index), plan.size)

    def painted(index: int, run: list[int]) -> np.ndarray:
        # The rig knows where every limb goes, so both keys are first moved into this frame's pose. The
        # model then paints wherever they differ from each other or from the outline.
        keys = [key for key in run if key in paintings]
        before = max(key for key in keys if key < index)
        after = next((key for key in keys if key > index), keys[0])
        time = (index - before) / ((after - before - 1) % len(run) + 1)
        spare = sorted(set(keys) - {before, after}, key=lambda key: abs(key - index))[:_SPARE_KEYS]
        first, last = (
            carried(layout(index), [(layout(key), paintings[key]) for key in (*pair, *spare)])
            for pair in ((before, after), (after, before))
        )
        nearer = first if time < 0.5 else last
        unsettled = np.abs(to_ink(first, False).astype(int) - to_ink(last, False)).max(axis=2) > _AGREEMENT
        sketch = _sketch(sketch_path(folder, index), plan.size)
        if sketch is not None:
            unsettled |= _redrawn(sketch, _outline(plan.picture(index)))
            # A hat or a cape is in no outline of the rig, and the model would paint it away.
            sketch = np.where(additions(layout(index), nearer), _outline(nearer), sketch)
        (frame,) = model.between(first, last, 1, [sketch], [time])
        return np.where(unsettled[..., None], frame, nearer)

    frames = []
    for run in plan.tags.values():
        for index in run:
            if progress:
                progress(index / len(plan.frames), f"Painting frame {index + 1} of {len(plan.frames)}")
            frames.append(paintings[index] if index in paintings else painted(index, run))
    return Clip.from_frames(frames, plan.durations_ms, plan.tags, folder.resolve().name)


def _plan(project: Project, shot: Shot, every: int) -> Plan:
    character = character_in(project)
    project = character.adopt(project)
    frames: list[tuple[Pose, Acting]] = []
    durations_ms, tags, keys = [], {}, []
    for name, animation in project.animations.items():
        curves = Curves(animation, project.skeleton)
        tags[name] = list(range(len(frames), len(frames) + animation.frames))
        keys += [tags[name][key] for key in keys_to_paint(animation, every)]
        frames += [(pose, curves.acting_at(at)) for at, pose in enumerate(curves.filmed(shot.in_place)[0])]
        durations_ms += [1000 / animation.fps] * animation.frames
    view, *_ = shot.views(character.height_m(project.skeleton)).values()
    return Plan(character, shot.style, frames, durations_ms, tags, keys, view)


def framed_plan(project: Project, shot: Shot, every: int) -> Plan:
    plan, room_px = _plan(project, shot, every), _ROOM * shot.height_px
    low, high = np.full(2, np.inf), np.full(2, -np.inf)
    for index in range(len(plan.frames)):
        points = plan.surface(index).points[:2]
        low, high = np.minimum(low, points.min(axis=1)), np.maximum(high, points.max(axis=1))
        check_bake_size(len(plan.frames), *(high - low + 2 * room_px).astype(int))
    left, top = low = np.floor(low - room_px)
    width, height = (int(side) for side in np.ceil(high + room_px) - low)
    return replace(plan, view=replace(plan.view, anchor_px=(-left, -top)), size=(width, height))


def _read_plan(folder: Path) -> Plan:
    return read_document(folder / MANIFEST, _KIND, _VERSION, lambda fields: _parse(fields, folder))


def _parse(fields: Fields, folder: Path) -> Plan:
    shot, project = fields["shot"], project_from(fields, folder)
    yaw_deg, pitch_deg = (number(name, shot[name], -360, 360) for name in ("yaw_deg", "pitch_deg"))
    height_px = whole_number("height_px", shot["height_px"], *HEIGHT_RANGE_PX)
    style = choice("style", shot.get("style", Shot.style), STYLES)
    every = whole_number("every", fields["every"], 1, 10**9)
    # Keys whose manifest says nothing of arcs were drawn without them.
    for name, animation in project.animations.items():
        project = project.with_animation(
            name, replace(animation, arcs=fields["animations"][name].get("arcs", False))
        )
    plan = _plan(project, Shot(yaw_deg, pitch_deg, height_px, bool(shot["in_place"]), style=style), every)
    # The canvas is the one that was painted on, even if another solver would now frame her differently.
    width, height = (whole_number("size", side, 1, 10**6) for side in fields["size"])
    x, y = (number("origin_px", value, -1e9, 1e9) for value in fields["origin_px"])
    return replace(plan, view=replace(plan.view, anchor_px=(x, y)), size=(width, height))


def _exported_files(folder: Path) -> list[Path]:
    """The manifest of an earlier export and the pictures that it describes, if there is one."""
    try:
        plan = _read_plan(folder)
    except InputError:
        return []
    return [folder / MANIFEST, *_picture_paths(folder, plan)]


KEYS_LAYOUT = FolderLayout(
    re.compile(rf"(key|outlines/outline)-\d{{3,}}\.png|{re.escape(MANIFEST)}", re.IGNORECASE), _exported_files
)


def _picture_paths(folder: Path, plan: Plan) -> list[Path]:
    frames = range(len(plan.frames))
    return [(key_path if index in plan.keys else sketch_path)(folder, index) for index in frames]


def _outline(rgba: np.ndarray) -> np.ndarray:
    """Grey, dark on white, in a style that the model is trained on. It loads cv2."""
    from inference.inbetween.ink import to_ink
    from inference.inbetween.lines import trace

    return 255 - trace(to_ink(rgba, opaque=False), "drawing")


def _redrawn(sketch: np.ndarray, exported: np.ndarray) -> np.ndarray:
    from inference.inbetween.lines import distance_to

    to_new, to_old = (distance_to(255 - lines) for lines in (sketch, exported))
    changed = (np.minimum(to_new, to_old) == 0) & (np.maximum(to_new, to_old) > _REDRAWN_PX[0])
    return distance_to(changed.astype(np.uint8) * 255) < _REDRAWN_PX[1]


def _sketch(path: Path, size: tuple[int, int]) -> np.ndarray | None:
    """An artist may redraw an outline, on white or on nothing, or delete it."""
    from inference.inbetween.ink import on_white, to_ink

    return on_white(to_ink(_read(path, size), opaque=False)).min(axis=2) if path.exists() else None


def _read(path: Path, size: tuple[int, int]) -> np.ndarray:
    if not path.is_file():
        raise InputError(f"{path}: is missing; save the painted key under that name")
    image = read_image(path)
    if image.shape[1::-1] != size:
        raise InputError(
            f"{path}: is {image.shape[1]}x{image.shape[0]}, but was exported at {size[0]}x{size[1]}; "
            "keep the canvas size when painting"
        )
    return image
