"""Opens any file that holds poses: a studio project, a file of pins, or BVH motion."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from game.character.control_edits import fitted, moved
from game.character.curves import Curves
from game.character.keys import FPS_RANGE, Animation, Key, Project
from game.character.project_file import KIND, load_project
from inference.posing.pin_file import read_pins
from inference.posing.pose import Poses
from inference.posing.retarget import import_bvh, read_bvh
from inference.posing.skeleton import CONTROLLERS, MAIN_JOINTS, PELVIS, Skeleton
from inference.support.errors import InputError
from inference.support.text import decode_text

SUFFIXES = (".json", ".bvh")
_IMPORTED_FPS = 30
_IMPORTED_PINS = (*MAIN_JOINTS, "l_elbow", "r_elbow", "l_knee", "r_knee")
# Motion gets a key wherever a joint would otherwise stray this far from a straight line between keys.
_KEY_TOLERANCE_M = 0.025


def is_project(path: Path) -> bool:
    """A damaged file counts as one if it says that it is, so that the right reader reports the damage."""
    return path.suffix.lower() == ".json" and f'"gazeling-{KIND}"' in decode_text(path.read_bytes())


def open_with_warning(path: Path, skeleton: Skeleton | None = None) -> tuple[Project, str | None]:
    """For a window, which shows the doubt about a BVH rig that `open_project` only logs."""
    if not _is_bvh(path):
        return open_project(path, skeleton), None
    imported = read_bvh(path, skeleton)
    return _project_of(path, imported.poses, imported.fps), imported.warning


def open_project(path: Path, skeleton: Skeleton | None = None) -> Project:
    """`skeleton` is the body that motion or pins are put on, when they are to join another project."""
    if _is_bvh(path):
        return _project_of(path, *import_bvh(path, skeleton))
    if is_project(path):
        return load_project(path)
    pins = read_pins(path)
    skeleton = skeleton or pins.skeleton
    keys = [
        Key(frame, fitted(controls, pins.skeleton, skeleton)) for frame, controls in enumerate(pins.controls)
    ]
    animation = Animation((), len(keys), float(np.clip(pins.fps, *FPS_RANGE)), loop=False).with_keys(keys)
    return Project({path.stem: animation}, skeleton)


def excerpt(path: Path, name: str | None, frames: tuple[int, int] | None) -> Project:
    """The file as a project, or only one of its animations, or only the frames first to last of that."""
    project = open_project(path)
    if name is None and frames is None:
        return project
    name = _one_name(path, project, name)
    animation = project.animations[name]
    if frames:
        _check_frames(path, frames, animation.frames)
        animation = Curves(animation, project.skeleton).trimmed(*frames)
    return Project({name: animation}, project.skeleton)


def read_motion(path: Path, name: str | None, frames: tuple[int, int] | None) -> tuple[Poses, float]:
    """Poses and their rate. BVH keeps every frame and every rotation, without passing through keys."""
    step = 1
    if _is_bvh(path):
        poses, fps = import_bvh(path)
        step = _step(fps)
    elif is_project(path):
        project = load_project(path)
        animation = project.animations[_one_name(path, project, name)]
        poses, fps = Curves(animation, project.skeleton).poses(), animation.fps
    else:
        pins = read_pins(path)
        poses, fps = pins.solve(), pins.fps
    if frames:
        _check_frames(path, frames, len(poses[::step]))
        poses = poses[frames[0] * step : frames[1] * step + 1]
    return poses, fps


def _project_of(path: Path, poses: Poses, fps: float) -> Project:
    return Project({path.stem: keyed(poses, fps)}, poses.skeleton)


def _is_bvh(path: Path) -> bool:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: poses are read from .json (a project or pins) and .bvh files")
    return path.suffix.lower() == ".bvh"


def _one_name(path: Path, project: Project, name: str | None) -> str:
    names = list(project.animations)
    if name in names or (name is None and len(names) == 1):
        return name or names[0]
    problem = "holds several animations" if name is None else f"holds no animation '{name}'"
    raise InputError(f"{path}: {problem}; choose from {', '.join(names)} with --animation")


def _check_frames(path: Path, frames: tuple[int, int], count: int) -> None:
    if frames[1] >= count:
        raise InputError(f"{path}: has frames 0 to {count - 1}, so there is no frame {frames[1]}")


def _step(fps: float) -> int:
    return max(round(fps / _IMPORTED_FPS), 1)


def keyed(poses: Poses, fps: float) -> Animation:
    """Motion as an animation of about 30 frames a second, with as few keys as keep its shape.

    She starts at the origin, and on the whole faces +Z.
    """
    step = _step(fps)
    poses = poses[::step]
    frames = _turning_points(poses.rig_points, _KEY_TOLERANCE_M * poses.skeleton.height / 1.72)
    # A capture faces wherever the performer did, but a camera angle is given as if she faced +Z.
    start, heading = poses.rig_points[0, PELVIS] * (1, 0, 1), float(np.arctan2(*poses.facing.mean(axis=0)))
    keys = [
        Key(frame, moved(moved(poses[frame].controls(_IMPORTED_PINS, CONTROLLERS), shift=-start), -heading))
        for frame in frames
    ]
    animation = Animation((), len(poses), loop=False).with_keys(keys)
    return replace(animation, fps=float(np.clip(round(fps / step, 3), *FPS_RANGE)))


def _turning_points(points: np.ndarray, tolerance_m: float) -> list[int]:
    """Douglas-Peucker over whole poses (frames, joints, 3). Two frames at each end stay, to keep its speed."""
    end = len(points) - 1
    kept = {0, min(1, end), max(end - 1, 0), end}
    spans = [(1, end - 1)]
    while spans:
        first, last = spans.pop()
        if last - first < 2:
            continue
        straight = np.linspace(points[first], points[last], last - first + 1)
        errors = np.linalg.norm(points[first : last + 1] - straight, axis=-1).max(axis=1)
        if errors.max() > tolerance_m:
            worst = first + int(errors.argmax())
            kept.add(worst)
            spans += [(first, worst), (worst, last)]
    return sorted(kept)
