"""Key frames for an artist to paint over, and the frames between them painted from the rig's outlines."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from game.animation.baking import Progress, Shot, stage
from game.animation.keys import FPS_RANGE, MOST_FRAMES, Animation, Project
from game.animation.project_file import number, whole_number
from game.clips import Clip
from game.clips.exports import export_clip
from game.clips.images import encode_image, read_image
from game.documents import Fields, read_document, write_document
from game.render.figure import render_figure, render_outline
from inference.atomic import atomic_path
from inference.errors import InputError

MANIFEST = "paint-over.json"
_KIND, _VERSION = "paint-over", 1


@dataclass(frozen=True)
class _Run:
    """One animation: its frames are `first` onward in the folder, and `keys` count from its own start."""

    first: int
    frames: int
    fps: float
    loop: bool
    keys: tuple[int, ...]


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
    staged = stage(project, shot)
    runs = {
        name: _Run(staged.tags[name][0], each.frames, each.fps, each.loop, keys_to_paint(each, every))
        for name, each in project.animations.items()
    }
    keys = [run.first + key for run in runs.values() for key in run.keys]
    files = {}
    for index, (pose, acting) in enumerate(staged.frames):
        if progress:
            progress(index / len(staged.frames), f"Drawing frame {index + 1} of {len(staged.frames)}")
        if index in keys:
            picture = render_figure(pose, staged.view, staged.size, acting)
            files[_key_path(folder, index)] = encode_image(picture, "PNG")
        else:
            outline = render_outline(pose, staged.view, staged.size, acting)
            files[_sketch_path(folder, index)] = encode_image(outline, "PNG")
    # Nothing is written until all is drawn, so a cancelled export leaves the folder as it was.
    for path, content in files.items():
        with atomic_path(path) as scratch:
            scratch.write_bytes(content)
    write_document(folder / MANIFEST, _KIND, _VERSION, {"animations": {n: vars(r) for n, r in runs.items()}})
    return [_key_path(folder, index) for index in keys]


def paint_between(folder: Path, progress: Progress | None = None) -> Clip:
    """The folder's painted keys, with the model's frames between them. This loads cv2."""
    from inference.inbetween import Inbetweener

    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder}: holds no {MANIFEST}; choose a folder of exported key frames")
    runs = read_document(folder / MANIFEST, _KIND, _VERSION, _parse)
    painter = Inbetweener()
    frames: list[np.ndarray] = []
    durations_ms, tags = [], {}
    total = sum(run.frames for run in runs.values())
    for name, run in runs.items():
        tags[name] = list(range(len(frames), len(frames) + run.frames))
        durations_ms += [1000 / run.fps] * run.frames
        for start, end in itertools.pairwise((*run.keys, run.frames)):
            if progress:
                progress(len(frames) / total, f"Painting frame {len(frames) + 1} of {total}")
            paths = [_key_path(folder, run.first + key % run.frames) for key in (start, end)]
            first, last = map(read_image, paths)
            _check_size(paths[1], last, paths[0], first)
            between = [_sketch_path(folder, run.first + frame) for frame in range(start + 1, end)]
            sketches = [_sketch(path, paths[0], first) for path in between]
            frames += [first, *(painter.between(first, last, len(sketches), sketches) if sketches else [])]
    return Clip.from_frames(frames, durations_ms, tags, folder.resolve().name)


def write_painted(folder: Path, progress: Progress | None = None) -> Path:
    """Paints into a sheet in the folder, under a name that is not yet taken."""
    clip = paint_between(folder, progress)
    names = itertools.chain(["painted"], (f"painted-{number}" for number in itertools.count(2)))
    path = folder / f"{next(name for name in names if not any(folder.glob(name + '.*')))}.json"
    export_clip(clip, path)
    return path


def _key_path(folder: Path, index: int) -> Path:
    return folder / f"key-{index:03}.png"


def _sketch_path(folder: Path, index: int) -> Path:
    return folder / "outlines" / f"outline-{index:03}.png"


def _sketch(path: Path, key_path: Path, key: np.ndarray) -> np.ndarray | None:
    """An artist may redraw an outline, on white or on nothing, or delete it to leave that frame unguided."""
    if not path.exists():
        return None
    rgba = read_image(path)
    _check_size(key_path, key, path, rgba)
    return (255 - (255 - rgba[..., :3].mean(axis=2)) * rgba[..., 3] / 255).round().astype(np.uint8)


def _check_size(path: Path, image: np.ndarray, other_path: Path, other: np.ndarray) -> None:
    if image.shape != other.shape:
        raise InputError(
            f"{path}: is {image.shape[1]}x{image.shape[0]}, but {other_path.name} is "
            f"{other.shape[1]}x{other.shape[0]}; keep the canvas size when painting"
        )


def _parse(fields: Fields) -> dict[str, _Run]:
    runs = {}
    for name, run in fields["animations"].items():
        frames = whole_number("frames", run["frames"], 1, MOST_FRAMES)
        keys = tuple(sorted({whole_number("keys", key, 0, frames - 1) for key in run["keys"]}))
        if 0 not in keys or not (run["loop"] or frames - 1 in keys):
            raise ValueError(f'{name}: "keys" must hold the first frame, and the last unless it loops')
        first = whole_number("first", run["first"], 0, MOST_FRAMES)
        runs[name] = _Run(first, frames, number("fps", run["fps"], *FPS_RANGE), bool(run["loop"]), keys)
    if not runs:
        raise ValueError('"animations" must name at least one animation')
    return runs
