"""Pointing with the nose, for players whose eyes the camera cannot read well."""

import math
from collections.abc import Sequence

import numpy as np

from game.core.easing import damp
from game.pointer.source import Miss, Point
from inference.gaze import Eyes
from inference.gaze.eyes import rotation
from inference.gaze.head import LYING_ROLL

# The player sees the point and steers it, so this is only how far it wanders under a head at rest.
HEAD_MISS = Miss(0.015, 0.02)
# The turn that crosses the display, and the nod: small enough that the eyes can stay on the screen.
USUAL_RANGE_DEG, _NOD_DEG = 30.0, 19.0
# Without a look to centre it, the middle is where the head points in its first frames.
_CENTRING_FRAMES = 10
# Closing lids pull the face's landmarks by up to a degree. Lids down for longer than a blink are a nod.
_BLINK_S = 0.4
_HOLD_S = 0.6

# The point's half-life towards the nose, at rest and in a turn.
_REST_S, _TURN_S = 1.0, 0.02
# A gap of this much of the display is half a turn. The tracker's wander stays under half of it, and the steep
# power keeps that out.
_TURN_GAP, _STEEPNESS = 0.07, 6
# A turn is forgotten with this half-life, so that the point finishes its way and does not stall short of the end.
_TURN_FADES_S = 0.2


class HeadPointer:
    """`follow` takes each camera frame, and `advance` moves the point on every tick between them."""

    def __init__(self) -> None:
        self.range_deg = USUAL_RANGE_DEG
        self._lying_roll = 0.0  # of a head on a pillow, whose turns and nods run aslant the display
        self._centre: np.ndarray | None = None  # the nose's angles at the middle of the display
        self._first: list[Eyes] = []
        self._nose: np.ndarray | None = None
        self._shown: np.ndarray | None = None
        self._turning = 0.0
        self._seen_s = self._open_s = -math.inf

    @property
    def point(self) -> Point | None:
        """As fractions of the display."""
        return None if self._shown is None else (float(self._shown[0]), float(self._shown[1]))

    @property
    def sweep(self) -> np.ndarray:
        return np.radians([USUAL_RANGE_DEG, _NOD_DEG]) * self.range_deg / USUAL_RANGE_DEG

    def recentre(self, look: Sequence[Eyes], point: Point = (0.5, 0.5)) -> None:
        noses = [eyes.nose for eyes in look if not eyes.lids_down] or [eyes.nose for eyes in look]
        self._lying_roll = look[0].roll if abs(look[0].roll) > LYING_ROLL else 0.0
        self._centre = np.median(noses, axis=0) - rotation(self._lying_roll) @ (
            np.subtract(point, 0.5) * self.sweep
        )
        self.lose()

    def lose(self) -> None:
        self._nose = self._shown = None

    def follow(self, eyes: Eyes | None, time_s: float) -> None:
        if eyes is None:
            if time_s - self._seen_s > _HOLD_S:
                self.lose()
            return
        self._seen_s = time_s
        if not eyes.lids_down:
            self._open_s = time_s
        elif time_s - self._open_s < _BLINK_S:
            return
        if self._centre is None:
            self._first.append(eyes)
            if len(self._first) < _CENTRING_FRAMES:
                self._shown = np.full(2, 0.5)
                return
            self.recentre(self._first)
        self._nose = 0.5 + rotation(-self._lying_roll) @ (eyes.nose - self._centre) / self.sweep
        if self._shown is None:
            self._shown = self._nose

    def advance(self, dt_s: float) -> None:
        if self._nose is None or self._shown is None:
            return
        gap = (math.dist(self._nose, self._shown) / _TURN_GAP) ** _STEEPNESS
        self._turning = max(gap / (1 + gap), damp(self._turning, 0.0, _TURN_FADES_S, dt_s))
        self._shown = damp(self._shown, self._nose, 1 / (1 / _REST_S + self._turning / _TURN_S), dt_s)
