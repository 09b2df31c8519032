"""Turns raw gaze points into a pointer: steady in a fixation, immediate on a dart, held through a blink."""

import math
import statistics
from collections import deque

import numpy as np

from inference.gaze.eyes import Point

# A fixation is the mean of its last points. Independent noise falls to a fifth over this many at 30 Hz.
_FIXATION_S = 0.9
# Longer than a slow blink. After this long with nothing to follow, the point is lost.
_HOLD_S = 0.6
# A lid takes this long to finish rising after a blink, and until then the eyes seem to look lower than they do.
_RECOVERY_S = 0.5
# Meanwhile only a point this far to the side of the held one, or above it, is a dart, in display fractions.
_CLEAR_DART = 0.2
# Lids that have come back by less than this share of their fall did not blink: the player looks down.
_RISEN_SHARE = 0.25
# A falling lid drags the point for up to this long before it is noticed.
_FALLING_S = 0.11
# Points this many standard deviations from the fixation, twice running, are a dart.
_DART_SIGMAS = 3.5
_DART_FRAMES = 2
# A smaller shift shows when the mean of this many points lies as many of its own deviations away.
_SHIFT_FRAMES = 5
_SHIFT_SIGMAS = 5.0
# Noise, in display fractions: the guess before any is measured, and the least that is believed.
_FIRST_NOISE, _LEAST_NOISE = 0.025, 0.003
_NOISE_FRAMES = 60
# The median of |a - b| over the deviation of a and b, for normal noise.
_MEDIAN_STEP = 0.954


class Smoother:
    """Call `update` once for each camera frame. It measures the tracker's noise as it goes."""

    def __init__(self) -> None:
        self._fixation: deque[tuple[float, np.ndarray]] = deque(maxlen=240)
        self._strays: list[tuple[float, np.ndarray]] = []
        self._steps = deque([np.full(2, _FIRST_NOISE * _MEDIAN_STEP)] * 3, maxlen=_NOISE_FRAMES)
        self._last: np.ndarray | None = None
        self._seen_s = -math.inf
        self._shown: Point | None = None
        self._lately: deque[tuple[float, Point]] = deque(maxlen=30)  # what was shown
        self._blinked_s = self._lowest = -math.inf

    def update(self, point: Point | None, time_s: float, blinking: bool = False) -> Point | None:
        if point is None or blinking or not all(map(math.isfinite, point)):
            # A stray just before a blink was the lid starting to fall.
            self._strays.clear()
            self._last = None
            if blinking:
                self._blink(point, time_s)
            elif not 0 <= time_s - self._seen_s <= _HOLD_S:
                self._fixation.clear()
                self._shown = None
            return self._shown
        raw = np.array(point, float)
        if time_s < self._seen_s:
            self._fixation.clear()
        self._seen_s = time_s
        if self._recovering(raw, time_s):
            return self._shown
        self._admit(time_s, raw)
        if self._last is not None:
            self._steps.append(np.abs(raw - self._last))
        self._last = raw
        x, y = _mean(self._fixation)
        self._shown = float(x), float(y)
        self._lately.append((time_s, self._shown))
        return self._shown

    def _blink(self, point: Point | None, time_s: float) -> None:
        """Goes back to where the point was before the lids began to fall, if they dragged it down."""
        before = next((shown for shown_s, shown in self._lately if 0 <= time_s - shown_s <= _FALLING_S), None)
        if (
            before
            and self._shown
            and self._shown[1] > before[1]
            and abs(self._shown[0] - before[0]) < _CLEAR_DART
        ):
            self._shown = before
            self._fixation.clear()
            self._fixation.extend([(time_s, np.array(before))] * _SHIFT_FRAMES)
        if self._lately:
            self._lowest = -math.inf
        self._lately.clear()
        self._lowest = max(self._lowest, point[1] if point else math.inf)
        self._seen_s = self._blinked_s = time_s

    def _recovering(self, raw: np.ndarray, time_s: float) -> bool:
        if self._shown is None or not 0 <= time_s - self._blinked_s <= _RECOVERY_S:
            return False
        across, down = raw - self._shown
        risen = down < (1 - _RISEN_SHARE) * (self._lowest - self._shown[1])
        return bool(risen and abs(across) < _CLEAR_DART and down > -_CLEAR_DART)

    def _admit(self, time_s: float, raw: np.ndarray) -> None:
        noise = np.array([statistics.median(axis) for axis in zip(*self._steps, strict=True)])
        noise = np.maximum(noise / _MEDIAN_STEP, _LEAST_NOISE)

        def apart(a: np.ndarray, b: np.ndarray) -> float:
            return math.hypot(*((a - b) / noise))

        held = len(self._fixation)
        if held and apart(raw, _mean(self._fixation)) > _DART_SIGMAS * math.sqrt(1 + 1 / held):
            self._strays.append((time_s, raw))
            # A point that is still on its way straight down may be a lid, which the next frame will show.
            across, down = raw - self._strays[0][1]
            sinking = len(self._strays) == _DART_FRAMES and down > max(
                2 * abs(across), _DART_SIGMAS * noise[1]
            )
            if (len(self._strays) >= _DART_FRAMES and not sinking) or held < _DART_FRAMES:
                # A stray far from the newest was caught in flight, and would hold the point back.
                landed = [stray for stray in self._strays if apart(stray[1], raw) < _DART_SIGMAS]
                self._fixation.clear()
                self._fixation.extend(landed)
                self._strays.clear()
            return
        self._strays.clear()
        self._fixation.append((time_s, raw))
        while len(self._fixation) > _SHIFT_FRAMES * 2 and self._fixation[0][0] < time_s - _FIXATION_S:
            self._fixation.popleft()
        points = list(self._fixation)
        older, newer = points[:-_SHIFT_FRAMES], points[-_SHIFT_FRAMES:]
        if older:
            deviation = math.sqrt(1 / len(older) + 1 / len(newer))
            if apart(_mean(older), _mean(newer)) > _SHIFT_SIGMAS * deviation:
                self._fixation.clear()
                self._fixation.extend(newer)


def _mean(timed_points: deque[tuple[float, np.ndarray]] | list[tuple[float, np.ndarray]]) -> np.ndarray:
    return np.mean([point for _, point in timed_points], axis=0)
