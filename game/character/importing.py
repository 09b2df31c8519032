"""Opens any file that holds poses: a studio project, a file of pins, or BVH motion."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from game.character.project_file import KIND, load_project
from inference.animation.curves import Curves
from inference.animation.fitting import fitted
from inference.animation.keying import keyed_capture, thinning
from inference.animation.keys import FPS_RANGE, Animation, Key, Project
from inference.gltf import is_model
from inference.posing.pin_file import read_pins
from inference.posing.pose import Poses
from inference.posing.retarget import import_bvh, read_bvh
from inference.posing.skeleton import Skeleton
from inference.support.errors import InputError
from inference.support.text import decode_text

SUFFIXES = (".json", ".bvh")


def is_project(path: Path) -> bool:
    """A damaged file counts as one if it says that it is, so that the right reader reports the damage."""
    return path.suffix.lower() == ".json" and f'"gazeling-{KIND}"' in decode_text(path.read_bytes())


def open_project(path: Path, skeleton: Skeleton | None = None) -> tuple[Project, str | None]:
    """Also any doubt about a BVH rig. `skeleton` is the body that motion or pins are put on, to join a project."""
    if _is_bvh(path):
        bvh = read_bvh(path, skeleton)
        return Project({path.stem: keyed_capture(bvh.poses, bvh.fps)}, bvh.poses.skeleton), bvh.warning
    if is_project(path):
        return load_project(path), None
    pins = read_pins(path)
    skeleton = skeleton or pins.skeleton
    keys = tuple(Key(frame, controls) for frame, controls in enumerate(pins.controls))
    animation = Animation(keys, len(keys), float(np.clip(pins.fps, *FPS_RANGE)), loop=False)
    return Project({path.stem: fitted(animation, pins.skeleton, skeleton)}, skeleton), None


def excerpt(path: Path, project: Project, names: Sequence[str], frames: tuple[int, int] | None) -> Project:
    """The file's project, or only some of its animations, or only the frames first to last of one."""
    if not (names or frames):
        return project
    if frames and len(names) > 1:
        raise InputError(f"{path}: --frames cuts one animation; give --animation once")
    animations = {}
    for name in [one_name(path, project, name) for name in names] or [one_name(path, project, None)]:
        animations[name] = project.animations[name]
        if frames:
            _check_frames(path, frames, animations[name].frames)
            animations[name] = Curves(animations[name], project.skeleton).trimmed(*frames)
    return replace(project, animations=animations)


def read_motion(path: Path, name: str | None, frames: tuple[int, int] | None) -> tuple[Poses, float]:
    """Poses and their rate. BVH keeps every frame and every rotation, without passing through keys."""
    step = 1
    if _is_bvh(path):
        poses, fps = import_bvh(path)
        step = thinning(fps)
    elif is_project(path):
        project = load_project(path)
        animation = project.animations[one_name(path, project, name)]
        poses, fps = Curves(animation, project.skeleton).poses(), animation.fps
    else:
        pins = read_pins(path)
        poses, fps = pins.solve(), pins.fps
    if frames:
        _check_frames(path, frames, len(poses[::step]))
        poses = poses[frames[0] * step : frames[1] * step + 1]
    return poses, fps


def _is_bvh(path: Path) -> bool:
    if is_model(path):
        raise InputError(f"{path}: it is a model; name it with --character")
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: poses are read from .json (a project or pins) and .bvh files")
    return path.suffix.lower() == ".bvh"


def one_name(path: Path, project: Project, name: str | None) -> str:
    names = list(project.animations)
    if name in names or (name is None and len(names) == 1):
        return name or names[0]
    problem = "holds several animations" if name is None else f"holds no animation '{name}'"
    raise InputError(f"{path}: {problem}; choose from {', '.join(names)} with --animation")


def _check_frames(path: Path, frames: tuple[int, int], count: int) -> None:
    if frames[1] >= count:
        raise InputError(f"{path}: has frames 0 to {count - 1}, so there is no frame {frames[1]}")
