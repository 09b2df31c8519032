"""Draws a project's animations into one tagged sprite clip, from any camera angle."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from game.character.curves import Curves
from game.character.keys import Project
from game.clips import Clip
from game.render.figure import Acting, View, render_figure
from inference.posing.pose import Pose, Poses
from inference.posing.skeleton import PELVIS
from inference.support.errors import InputError

Progress = Callable[[float, str], None]

HEIGHT_RANGE_PX = (32, 1024)
# From her soles to the top of her ponytail, and the most that she sticks out past a joint, in body heights.
DRAWN_HEIGHT, _OVERHANG = 1.19, 0.36
_BORDER_PX = 2
_MOST_BYTES = 1 << 30


@dataclass(frozen=True)
class Shot:
    """How to film: `height_px` is her height when standing, and `in_place` takes out her travel."""

    yaw_deg: float = -70.0
    pitch_deg: float = 0.0
    height_px: int = 200
    in_place: bool = True

    @property
    def side_on(self) -> float:
        """The share of her forward travel that crosses the picture."""
        return float(abs(np.sin(np.radians(self.yaw_deg))))

    def px_per_m(self, project: Project) -> float:
        return self.height_px / (DRAWN_HEIGHT * project.skeleton.height)


@dataclass(frozen=True)
class Framing:
    """Every frame of a project, and one view and canvas that hold them all."""

    frames: list[tuple[Pose, Acting]]
    durations_ms: list[float]
    tags: dict[str, list[int]]
    view: View
    size: tuple[int, int]


def framing(project: Project, shot: Shot) -> Framing:
    frames: list[tuple[Pose, Acting]] = []
    durations_ms, tags = [], {}
    for name, animation in project.animations.items():
        curves = Curves(animation, project.skeleton)
        poses = _on_the_spot(curves.poses(), animation.loop) if shot.in_place else curves.poses()
        tags[name] = list(range(len(frames), len(frames) + len(poses)))
        frames += [(pose, curves.acting_at(frame)) for frame, pose in enumerate(poses)]
        durations_ms += [1000 / animation.fps] * len(poses)
    view = View(shot.yaw_deg, shot.pitch_deg, shot.px_per_m(project))
    joints = view.project(np.concatenate([pose.rig_points for pose, _ in frames]))[:, :2]
    overhang_px = _OVERHANG * project.skeleton.height * view.px_per_m
    low, high = np.floor(joints.min(axis=0) - overhang_px), np.ceil(joints.max(axis=0) + overhang_px)
    width, height = (int(side) for side in high - low)
    check_bake_size(len(frames), width, height)
    return Framing(frames, durations_ms, tags, replace(view, anchor_px=(-low[0], -low[1])), (width, height))


def check_bake_size(count: int, width: int, height: int) -> None:
    if width * height * 4 * count > _MOST_BYTES:
        raise InputError(
            f"{count} frames of {width}x{height} are too many to draw; use fewer frames or a smaller height"
        )


def bake(project: Project, shot: Shot, name: str = "baked", progress: Progress | None = None) -> Clip:
    staged = framing(project, shot)
    pictures = []
    for index, (pose, acting) in enumerate(staged.frames):
        if progress:
            progress(index / len(staged.frames), f"Drawing frame {index + 1} of {len(staged.frames)}")
        pictures.append(render_figure(pose, staged.view, staged.size, acting))
    middle_px = int(staged.view.anchor_px[0]) if shot.in_place else None
    return Clip.from_frames(cropped(pictures, middle_px), staged.durations_ms, staged.tags, name)


def cropped(pictures: list[np.ndarray], middle_px: int | None) -> list[np.ndarray]:
    """To what any of them shows. The column `middle_px` stays central, so a mirrored sprite stays where it stood."""
    covered = np.logical_or.reduce([picture[..., 3] > 0 for picture in pictures])
    rows, columns = np.flatnonzero(covered.any(axis=1)), np.flatnonzero(covered.any(axis=0))
    left, right = columns[0], columns[-1] + 1
    if middle_px is not None:
        half = max(middle_px - left, right - middle_px)
        left, right = middle_px - half, middle_px + half
    spare = max(-left, right - covered.shape[1], 0) + _BORDER_PX
    padding = ((_BORDER_PX, _BORDER_PX), (spare, spare), (0, 0))
    kept = slice(left + spare - _BORDER_PX, right + spare + _BORDER_PX)
    return [np.pad(picture[rows[0] : rows[-1] + 1], padding)[:, kept] for picture in pictures]


def _on_the_spot(poses: Poses, loop: bool) -> Poses:
    """Centred on the origin, less the steady part of the travel."""
    track = poses.rig_points[:, PELVIS] * (1, 0, 1)
    longest_step_m = np.linalg.norm(np.diff(track, axis=0), axis=1).max(initial=0)
    comes_back = loop and np.linalg.norm(track[-1] - track[0]) <= 2 * longest_step_m
    drift = np.zeros_like(track) if comes_back else np.linspace(track[0], track[-1], len(track))
    shift = (drift + (track - drift).mean(axis=0))[:, None]
    return replace(poses, points=poses.points - shift, rig_points=poses.rig_points - shift)
