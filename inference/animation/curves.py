"""Interpolates an animation's controls between its keys, and solves the frames."""

import copy
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.interpolate import PchipInterpolator

from inference.animation.acting import Acting
from inference.animation.flight import thrown_arcs
from inference.animation.keys import Animation, Key, Secondary
from inference.posing import Poser
from inference.posing.controls import Controls
from inference.posing.geometry import from_quaternions, quaternions, turn, yaw_frames
from inference.posing.pose import Poses
from inference.posing.skeleton import ANKLES, HEAD_TOP, INDEX, JOINTS, NECK, PELVIS, TOES, Skeleton

# Cloth ripples about this often, by this share of the wind.
_FLUTTER_HZ, _FLUTTER = 3.0, 0.1
# A light draught from ahead keeps the ponytail and scarf off her back.
_DRAUGHT_M_S = 0.25
# A toe that moves less than this share of a leg between two keys is planted.
_PLANTED = 0.002
_ON_LEGS = np.array([name.endswith(("ankle", "toe")) for name in JOINTS])


@cache
def _standard_poser() -> Poser:
    return Poser()


def poser_for(skeleton: Skeleton) -> Poser:
    """The networks are the same for every body, so they are loaded once."""
    poser = copy.copy(_standard_poser())
    poser.skeleton = skeleton
    return poser


class Curves:
    """Between two keys, every control that either one sets is set, and moves between its solved places."""

    def __init__(self, animation: Animation, skeleton: Skeleton) -> None:
        self.animation = animation
        self._poser = poser_for(skeleton)
        solved = self._poser.solve_many([key.controls for key in animation.keys])
        count = len(animation.keys)
        # Two more keys at each end: a loop's own from the far end, or else the end key held.
        places = np.arange(-2, count + 2)
        order = places % count if animation.loop else places.clip(0, count - 1)
        self._keys = [animation.keys[index] for index in order]
        beyond = places // count * animation.frames if animation.loop else (places - order) * animation.frames
        self._times = np.array([key.frame for key in self._keys], float) + beyond

        turns = quaternions(solved.frames[order])
        turns[1:] *= np.cumprod(np.where((turns[1:] * turns[:-1]).sum(-1, keepdims=True) < 0, -1, 1), axis=0)
        headings = np.unwrap(np.arctan2(*solved.facing[order].T))
        faces = np.array([(key.smile, key.blink, *key.grip) for key in self._keys], float)
        # Feet are interpolated as the ground sees them, where a planted one stands still.
        ahead = yaw_frames(solved.facing[0])[:, 2]
        self._ground_step = np.outer(_ON_LEGS, ahead * animation.speed_m_s / animation.fps)
        points = solved.points[order] + self._ground_step * self._times[:, None, None]
        self._keyed_points = points
        self._ever_pinned = frozenset(joint for key in animation.keys for joint in key.controls.pins)
        # These cubics never overshoot, so a foot that is held by two keys stays put.
        self._points, self._turns, self._headings, self._faces = (
            PchipInterpolator(self._times, values) for values in (points, turns, headings, faces)
        )
        self._arcs = thrown_arcs(self._times, solved[order]) if animation.arcs else {}

    @property
    def highest_m(self) -> float:
        """How high the head gets, at a key or on an arc."""
        tops = self._keyed_points[:, HEAD_TOP, 1]
        above_pelvis = tops - self._keyed_points[:, PELVIS, 1]
        return max([tops.max(), *(arc.highest_m + above_pelvis[at] for at, arc in self._arcs.items())])

    def key_at(self, frame: int) -> Key:
        """The key on this frame, or the one that would stand for it."""
        after = int(np.searchsorted(self._times, frame))
        start, end = self._keys[after - 1], self._keys[after]
        if self._times[after] == frame or start is end:
            return end if end.frame == frame else replace(end, frame=frame)
        if start.timing == "hold":
            return replace(start, frame=frame)
        begins, ends = self._times[after - 1 : after + 1]
        share = (frame - begins) / (ends - begins)
        time = begins + (ends - begins) * _eased(share, start.timing, end.timing)
        points, turns, heading = (spline(time) for spline in (self._points, self._turns, self._headings))
        self._roll_over_toes(points, turns, after)
        points -= self._ground_step * frame
        if arc := self._arcs.get(after - 1):
            lowest = np.minimum(points[:, 1], self._poser.skeleton.ankle_height)
            points += arc.at(share) - points[PELVIS]
            points[:, 1] = np.maximum(points[:, 1], lowest)
        pins = {name: points[INDEX[name]] for name in start.controls.pins | end.controls.pins}
        orientations = {
            name: from_quaternions(turns[INDEX[name]])
            for name in start.controls.orientations | end.controls.orientations
        }
        smile, blink, left, right = self._faces(time).clip(0, 1).tolist()
        controls = Controls(pins, (np.sin(heading), np.cos(heading)), orientations)
        return Key(frame, controls, smile, blink, (left, right), secondary=_secondary(start, end, share))

    def _roll_over_toes(self, points: np.ndarray, turns: np.ndarray, after: int) -> None:
        """Where two keys have a toe in one place, its ankle goes round it and not straight across."""
        skeleton, (before, later) = self._poser.skeleton, self._keyed_points[after - 1 : after + 1]
        planted = np.linalg.norm(later[TOES] - before[TOES], axis=1) < _PLANTED * skeleton.leg
        planted &= (later[ANKLES] != before[ANKLES]).any(axis=1)
        rolled = points[TOES] - turn(from_quaternions(turns[ANKLES]), skeleton.offsets[TOES])
        points[ANKLES][planted] = rolled[planted]

    def acting_at(self, frame: int) -> Acting:
        animation = self.animation
        # The wind is that of a moment ago, so that loose ends follow through.
        then = frame - 0.08 * animation.fps
        then = then % animation.frames if animation.loop else then
        velocity = (self._points(then + 1) - self._points(then - 1))[NECK] * animation.fps / 2
        heading = float(self._headings(frame))
        velocity += np.array([np.sin(heading), 0, np.cos(heading)]) * (animation.speed_m_s + _DRAUGHT_M_S)
        ripples = max(round(_FLUTTER_HZ * animation.frames / animation.fps), 1)
        velocity[1] += (
            _FLUTTER * np.hypot(*velocity[::2]) * np.sin(2 * np.pi * ripples * frame / animation.frames)
        )
        return replace(acting_of(self.key_at(frame), tuple(-velocity)), pinned=self._ever_pinned)

    def poses(self) -> Poses:
        return self._poser.solve_many([self.key_at(frame).controls for frame in range(self.animation.frames)])

    def filmed(self, in_place: bool) -> tuple[Poses, float]:
        """The poses, and the speed that they stand for. `in_place` centres them, and takes out their steady travel."""
        animation, poses = self.animation, self.poses()
        if not in_place:
            return poses, animation.speed_m_s
        track = poses.rig_points[:, PELVIS] * (1, 0, 1)
        # A leap's travel comes out while it is in the air, so the feet stand still before it and after.
        flying = np.isin(np.searchsorted(self._times, np.arange(len(track))) - 1, list(self._arcs))
        flown = np.cumsum(np.diff(track, axis=0, prepend=track[:1]) * flying[:, None], axis=0)
        if animation.loop or np.linalg.norm(track[-1] - flown[-1] - track[0]) > poses.skeleton.leg:
            flown[:] = 0
        track = track - flown
        travel_m = float(np.linalg.norm(track[-1] - track[0]))
        longest_step_m = np.linalg.norm(np.diff(track, axis=0), axis=1).max(initial=0)
        comes_back = animation.loop and travel_m <= 2 * longest_step_m
        drift = np.zeros_like(track) if comes_back else np.linspace(track[0], track[-1], len(track))
        shift = (flown + drift + (track - drift).mean(axis=0))[:, None]
        travels = not comes_back and travel_m > poses.skeleton.leg / 2
        speed_m_s = animation.speed_m_s + (travel_m * animation.fps / (len(track) - 1) if travels else 0)
        return replace(poses, points=poses.points - shift, rig_points=poses.rig_points - shift), speed_m_s

    def trimmed(self, first: int, last: int) -> Animation:
        """Frames `first` to `last` alone, renumbered from 0."""
        inside = [key for key in self.animation.keys if first < key.frame < last]
        keys = [
            replace(key, frame=key.frame - first) for key in (self.key_at(first), *inside, self.key_at(last))
        ]
        return replace(self.animation, frames=last - first + 1).with_keys(keys)


def _eased(share: float, leaving: str, arriving: str) -> float:
    """How much of the way between two keys is gone, after a share of the time."""
    slow_start, slow_end = leaving in ("ease_out", "ease_both"), arriving in ("ease_in", "ease_both")
    if slow_start and slow_end:
        return share * share * (3 - 2 * share)
    if slow_start:
        return share * share
    return share * (2 - share) if slow_end else share


def _secondary(start: Key, end: Key, share: float) -> Secondary | None:
    if not (start.secondary and end.secondary) or start.secondary[0] != end.secondary[0]:
        return start.secondary
    (name, first), (_, last) = start.secondary, end.secondary
    return name, (first + (last - first) % 1 * share) % 1


def acting_of(key: Key, wind: tuple[float, float, float]) -> Acting:
    return Acting(None, key.blink, key.smile, key.grip, wind, frozenset(key.controls.pins), key.secondary)
