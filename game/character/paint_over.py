"""Key frames for an artist to paint over, and the frames between them painted from the rig's outlines.

Importing this loads cv2, so the window runs it as a job.
"""

import itertools
import re
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from game.character.baking import HEIGHT_RANGE_PX, Framing, Progress, Shot, framing
from game.character.key_folder import MANIFEST, key_path, sketch_path
from game.character.keys import Animation, Project
from game.character.project_file import project_fields, project_from
from game.character.reprojection import PixelAnchors, additions, carried
from game.clips import Clip
from game.clips.exports import export_clip
from game.clips.images import encode_image, read_image
from game.core.documents import Fields, read_document, write_document
from game.render.figure.drawing import render_figure, surface_of
from inference.inbetween import Inbetweener
from inference.inbetween.ink import on_white, to_ink
from inference.inbetween.lines import distance_to, trace
from inference.support.arguments import number, whole_number
from inference.support.errors import InputError
from inference.support.outputs import FolderLayout, writing_folder

_KIND, _VERSION = "paint-over", 1
# What the two neighbouring keys both hide is looked for in this many more.
_SPARE_KEYS = 4
# Where two carried keys are within this many levels, the artist's own pixels are sharper than the model's.
_AGREEMENT = 70
# A line that has moved by more than the first distance was redrawn, and the model repaints within the second.
_REDRAWN_PX = (3, 16)


@dataclass(frozen=True)
class _Plan:
    staged: Framing
    keys: list[int]  # indices into the staged frames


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
    plan = _plan(project, shot, every)
    staged = plan.staged
    with writing_folder(folder, force, KEYS_LAYOUT) as scratch:
        for index, path in enumerate(_picture_paths(scratch, plan)):
            if progress:
                progress(index / len(staged.frames), f"Drawing frame {index + 1} of {len(staged.frames)}")
            pose, acting = staged.frames[index]
            picture = render_figure(pose, staged.view, staged.size, acting)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(encode_image(picture if index in plan.keys else _outline(picture), "PNG"))
        canvas = {"size": staged.size, "origin_px": staged.view.anchor_px}
        fields = {"every": every, "shot": asdict(shot), **canvas, **project_fields(project)}
        write_document(scratch / MANIFEST, _KIND, _VERSION, fields)
    return [key_path(folder, index) for index in plan.keys]


def paint_between(folder: Path, progress: Progress | None = None) -> Clip:
    """The folder's painted keys, with the model's frames between them."""
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder}: holds no {MANIFEST}; choose a folder of exported key frames")
    plan = read_document(folder / MANIFEST, _KIND, _VERSION, _parse)
    staged, model = plan.staged, Inbetweener()
    paintings = {index: _read(key_path(folder, index), staged.size) for index in plan.keys}

    @lru_cache(maxsize=4 + _SPARE_KEYS)
    def layout(index: int) -> PixelAnchors:
        pose, acting = staged.frames[index]
        return PixelAnchors(surface_of(pose, staged.view, acting), staged.size)

    def painted(index: int, run: list[int]) -> np.ndarray:
        # The rig knows where every limb goes, so both keys are first moved into this frame's pose. The
        # model then paints wherever they differ from each other or from the outline.
        keys = [key for key in run if key in paintings]
        before, after = (
            max(key for key in keys if key < index),
            next((key for key in keys if key > index), keys[0]),
        )
        time = (index - before) / ((after - before - 1) % len(run) + 1)
        spare = sorted(set(keys) - {before, after}, key=lambda key: abs(key - index))[:_SPARE_KEYS]
        first, last = (
            carried(layout(index), [(layout(key), paintings[key]) for key in (*pair, *spare)])
            for pair in ((before, after), (after, before))
        )
        nearer = first if time < 0.5 else last
        unsettled = np.abs(to_ink(first, False).astype(int) - to_ink(last, False)).max(axis=2) > _AGREEMENT
        sketch = _sketch(sketch_path(folder, index), staged.size)
        if sketch is not None:
            pose, acting = staged.frames[index]
            unsettled |= _redrawn(sketch, _outline(render_figure(pose, staged.view, staged.size, acting)))
            # A hat or a cape is in no outline of the rig, and the model would paint it away.
            sketch = np.where(additions(layout(index), nearer), _outline(nearer), sketch)
        (frame,) = model.between(first, last, 1, [sketch], [time])
        return np.where(unsettled[..., None], frame, nearer)

    frames = []
    for run in staged.tags.values():
        for index in run:
            if progress:
                progress(index / len(staged.frames), f"Painting frame {index + 1} of {len(staged.frames)}")
            frames.append(paintings[index] if index in paintings else painted(index, run))
    return Clip.from_frames(frames, staged.durations_ms, staged.tags, folder.resolve().name)


def write_painted(folder: Path, progress: Progress | None = None) -> Path:
    """Paints into a sheet in the folder, under a name that is not yet taken."""
    clip = paint_between(folder, progress)
    names = itertools.chain(["painted"], (f"painted-{count}" for count in itertools.count(2)))
    path = folder / f"{next(name for name in names if not any(folder.glob(name + '.*')))}.json"
    export_clip(clip, path)
    return path


def _plan(project: Project, shot: Shot, every: int) -> _Plan:
    staged = framing(project, shot)
    keys = [
        staged.tags[name][key]
        for name, each in project.animations.items()
        for key in keys_to_paint(each, every)
    ]
    return _Plan(staged, keys)


def _parse(fields: Fields) -> _Plan:
    shot = fields["shot"]
    angles = [number(name, shot[name], -360, 360) for name in ("yaw_deg", "pitch_deg")]
    height_px = whole_number("height_px", shot["height_px"], *HEIGHT_RANGE_PX)
    every = whole_number("every", fields["every"], 1, 10**9)
    plan = _plan(project_from(fields), Shot(angles[0], angles[1], height_px, bool(shot["in_place"])), every)
    # The canvas is the one that was painted on, even if another solver would now frame her differently.
    width, height = (whole_number("size", side, 1, 10**6) for side in fields["size"])
    x, y = (number("origin_px", value, -1e9, 1e9) for value in fields["origin_px"])
    view = replace(plan.staged.view, anchor_px=(x, y))
    return replace(plan, staged=replace(plan.staged, view=view, size=(width, height)))


def _exported_files(folder: Path) -> list[Path]:
    """The manifest of an earlier export and the pictures that it describes, if there is one."""
    try:
        plan = read_document(folder / MANIFEST, _KIND, _VERSION, _parse)
    except InputError:
        return []
    return [folder / MANIFEST, *_picture_paths(folder, plan)]


KEYS_LAYOUT = FolderLayout(
    re.compile(rf"(key|outlines/outline)-\d{{3,}}\.png|{re.escape(MANIFEST)}", re.IGNORECASE), _exported_files
)


def _picture_paths(folder: Path, plan: _Plan) -> list[Path]:
    frames = range(len(plan.staged.frames))
    return [(key_path if index in plan.keys else sketch_path)(folder, index) for index in frames]


def _outline(rgba: np.ndarray) -> np.ndarray:
    """Grey, dark on white, in a style that the model is trained on."""
    return 255 - trace(to_ink(rgba, opaque=False), "drawing")


def _redrawn(sketch: np.ndarray, exported: np.ndarray) -> np.ndarray:
    to_new, to_old = (distance_to(255 - lines) for lines in (sketch, exported))
    changed = (np.minimum(to_new, to_old) == 0) & (np.maximum(to_new, to_old) > _REDRAWN_PX[0])
    return distance_to(changed.astype(np.uint8) * 255) < _REDRAWN_PX[1]


def _sketch(path: Path, size: tuple[int, int]) -> np.ndarray | None:
    """An artist may redraw an outline, on white or on nothing, or delete it."""
    if not path.exists():
        return None
    return on_white(to_ink(_read(path, size), opaque=False)).min(axis=2)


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
