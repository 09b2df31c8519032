"""Follows a head's place and turn by aligning each frame with its first, wrapped over a rough 3-D face.

This is Lucas and Kanade's method with six parameters. Every frame is matched with the same picture, so
errors do not add up. Lengths on the face are in spans: x rightward and y downward from between the eyes,
and z toward the camera from the pupils.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from inference.gaze.eyes import roll_of, rotation
from inference.gaze.patches import Patch

_SPAN_PX = 32
_Y, _X = np.mgrid[-18:29, -30:31].astype(np.float32) / _SPAN_PX
_SURROUND_PX = (109, 95)
_BELOW_EYES = float(_Y.mean())


def _relief() -> np.ndarray:
    """A face that curves back toward the temples, with a brow and a nose."""
    curve = 0.07 - 0.15 * _X**2 - 0.45 * _X**4
    brow = 0.15 * np.exp(-(((_Y + 0.35) / 0.25) ** 2))
    height = np.interp(_Y, [-0.3, 0.0, 0.6, 0.85], [0.04, 0.2, 0.5, 0.22])
    nose = height * np.exp(-((_X / np.interp(_Y, [0.0, 0.65], [0.17, 0.26])) ** 2))
    return (curve + brow + nose).astype(np.float32)


_Z = _relief()
_POINTS = np.stack([_X, _Y, _Z], axis=-1)
# The eyes move with the gaze, and the lower corners often lie outside the face.
_FROM_EYE = np.hypot((np.abs(_X) - 0.5) / 0.27, (_Y + 0.02) / 0.17)
_RIGID = 1 - np.exp(-(_FROM_EYE**6))
_RIGID *= np.clip((1.0 - np.abs(_X) - 0.25 * np.maximum(_Y - 0.3, 0)) / 0.15, 0, 1)
# The blurs, in pixels, at which a frame is aligned in turn: the first only after a jump.
_COARSE_PX, _FINE_PX = 2.0, 0.8
_MOST_STEPS, _SETTLED_SPANS = 6, 0.002
# A difference this large, in local deviations, counts half: hair, glare or a smile.
_OUTLIER = 0.6
# Correlations with the first picture. Below these in turn, the face has jumped, has changed, and is lost.
_JUMPED, _STALE, _LOST = 0.8, 0.6, 0.4
_MOST_TURN = 0.7
_FIRST_YAWS = (-0.25, 0.0, 0.25)


@dataclass(frozen=True, eq=False)
class HeadPose:
    centre: np.ndarray  # (2,) frame pixels between the eyes
    span_px: float
    roll: float
    turn: np.ndarray  # as in `Eyes`

    @classmethod
    def at(cls, eyes: np.ndarray, turn: np.ndarray) -> "HeadPose":
        return cls(eyes.mean(axis=0), math.dist(*eyes) / math.cos(turn[0]), roll_of(eyes), turn)

    @property
    def projection(self) -> np.ndarray:
        """(2, 3) from the face's spans to pixels from `centre`."""
        (cos_yaw, cos_pitch), (sin_yaw, sin_pitch) = np.cos(self.turn), np.sin(self.turn)
        turned = [[cos_yaw, -sin_yaw * sin_pitch, sin_yaw * cos_pitch], [0, cos_pitch, sin_pitch]]
        return self.span_px * rotation(self.roll) @ turned

    def to_frame(self, points: np.ndarray) -> np.ndarray:
        """(N, 2) pixels of (N, 2) places in the plane of the pupils."""
        return self.centre + points @ self.projection[:, :2].T

    def from_frame(self, pixels: np.ndarray) -> np.ndarray:
        return np.linalg.solve(self.projection[:, :2], (pixels - self.centre).T).T

    def stepped(self, step: np.ndarray) -> "HeadPose":
        """By (6,) spans across and down, log size, roll, yaw and pitch."""
        turn = np.clip(self.turn + step[4:], -_MOST_TURN, _MOST_TURN)
        return HeadPose(self.to_frame(step[:2]), self.span_px * math.exp(step[2]), self.roll + step[3], turn)


class FaceAlignment:
    def __init__(self, grey: np.ndarray, pose: HeadPose) -> None:
        self._first = self._keys = _keys(_View(grey, pose), pose)

    def follow(self, grey: np.ndarray, pose: HeadPose) -> HeadPose | None:
        """The pose nearest to this one in which the frame shows the face, if there is one."""
        view = _View(grey, pose)
        seen = view.unwrapped(pose, _FINE_PX)
        if self._keys is not self._first and self._first[1].likeness(seen) > _JUMPED:
            self._keys = self._first
        coarse, fine = self._keys
        if fine.likeness(seen) < _JUMPED:
            pose = pose.stepped(np.append(view.offset_of(coarse.picture), np.zeros(4)))
            pose, _ = coarse.aligned(view, pose)
        pose, likeness = fine.aligned(view, pose)
        if likeness < _LOST:
            return None
        if likeness < _STALE:
            self._keys = _keys(view, pose)
        return pose


def symmetric_pose(grey: np.ndarray, eyes: np.ndarray) -> HeadPose:
    """The place across and the yaw at which the face with these (2, 2) eyes best mirrors itself.

    One frame cannot show a nod, so the pitch is zero.
    """
    view = _View(grey, HeadPose.at(eyes, np.zeros(2)))
    tries = [_mirrored(view, HeadPose.at(eyes, np.array([yaw, 0.0])), _COARSE_PX) for yaw in _FIRST_YAWS]
    pose, _ = _mirrored(view, max(tries, key=lambda tried: tried[1])[0], _FINE_PX)
    return HeadPose.at(eyes + pose.centre - eyes.mean(axis=0), pose.turn)


def _mirrored(view: "_View", pose: HeadPose, blur_px: float) -> tuple[HeadPose, float]:
    for _ in range(_MOST_STEPS):
        seen = view.unwrapped(pose, blur_px)
        # Only the parameters that break symmetry move, since the difference from the mean is all odd.
        key = _Key((seen + seen[:, ::-1]) / 2, blur_px)
        pose = pose.stepped(key.step(seen))
    return pose, key.likeness(seen)


def _keys(view: "_View", pose: HeadPose) -> list["_Key"]:
    return [_Key(view.unwrapped(pose, blur_px), blur_px) for blur_px in (_COARSE_PX, _FINE_PX)]


class _View:
    """The surroundings of the face, with the light's level and contrast taken out."""

    def __init__(self, grey: np.ndarray, pose: HeadPose) -> None:
        middle = pose.to_frame(np.array([0, _BELOW_EYES]))
        self._patch = Patch(middle, pose.span_px / _SPAN_PX, pose.roll, _SURROUND_PX)
        self._shade = cv2.log(self._patch.cut(grey).astype(np.float32) + 8)
        self._by_blur: dict[float, np.ndarray] = {}

    def unwrapped(self, pose: HeadPose, blur_px: float) -> np.ndarray:
        """The face as it would look from straight ahead."""
        axes = rotation(-self._patch.roll) @ pose.projection / self._patch.scale
        x, y = cv2.split(cv2.transform(_POINTS, np.column_stack([axes, self._patch.from_frame(pose.centre)])))
        return cv2.remap(self._levelled(blur_px), x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)

    def offset_of(self, picture: np.ndarray) -> np.ndarray:
        """(2,) spans from the middle of the view to the best match."""
        scores = cv2.matchTemplate(self._levelled(_COARSE_PX), picture, cv2.TM_CCOEFF_NORMED)
        return (cv2.minMaxLoc(scores)[3] - (np.array(scores.shape[::-1]) - 1) / 2) / _SPAN_PX

    def _levelled(self, blur_px: float) -> np.ndarray:
        if blur_px not in self._by_blur:
            detail = cv2.GaussianBlur(self._shade, (0, 0), blur_px)
            detail = cv2.subtract(detail, cv2.GaussianBlur(detail, (0, 0), 3 * blur_px))
            contrast = cv2.blur(np.abs(detail), (15, 15))
            self._by_blur[blur_px] = detail / (contrast + 0.5 * contrast[24:-24, 24:-24].mean() + 1e-4)
        return self._by_blur[blur_px]


class _Key:
    """An unwrapped picture of the face, and how it changes with each parameter of the pose."""

    def __init__(self, picture: np.ndarray, blur_px: float) -> None:
        self.picture, self._blur_px = picture, blur_px
        dx, dy = (cv2.Sobel(picture, -1, *order, ksize=1, scale=_SPAN_PX / 2) for order in ((1, 0), (0, 1)))
        changes = [dx, dy, dx * _X + dy * _Y, dy * _X - dx * _Y, dx * _Z, dy * _Z]
        self._changes = np.array(changes).reshape(6, -1)

    def aligned(self, view: _View, pose: HeadPose) -> tuple[HeadPose, float]:
        """The pose that fits best, and its likeness."""
        for _ in range(_MOST_STEPS):
            seen = view.unwrapped(pose, self._blur_px)
            step = self.step(seen)
            pose = pose.stepped(step)
            if np.abs(step[:2]).max() < _SETTLED_SPANS and np.abs(step[4:]).max() < 3 * _SETTLED_SPANS:
                break
        return pose, self.likeness(seen)

    def step(self, seen: np.ndarray) -> np.ndarray:
        """(6,) one Gauss-Newton step of the pose in which `seen` was unwrapped."""
        difference = (self.picture - seen).ravel()
        weighted = self._changes * (_RIGID.ravel() / (1 + (difference / _OUTLIER) ** 2))
        step = np.linalg.solve(weighted @ self._changes.T + np.eye(6), weighted @ difference)
        return np.clip(step, -0.2, 0.2)

    def likeness(self, seen: np.ndarray) -> float:
        ours, theirs = (self.picture * _RIGID).ravel(), (seen * _RIGID).ravel()
        return float(ours @ theirs / math.sqrt((ours @ ours) * (theirs @ theirs) + 1e-9))
