"""Judges blinks from how open the eyes are against how open they have lately been."""

from collections import deque
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class _Limits:
    """Shares of the recent opening, tuned on ZJU's people 1-10 and on ClearDepth."""

    closing: float  # the lids count as down below this
    reopened: float  # until they are above this
    half_shut: float  # by the first cue alone: lower than most looks down take them
    closed: float  # and lower than any does
    always_shut: float  # an opening, not a share: shut whatever came before


_LIMITS = {"precise": _Limits(0.7, 0.83, 0.5, 0.38, 0.35), "classic": _Limits(0.84, 0.92, 0.6, 0.38, 0.0)}
# The baseline is this quantile of the open frames of the last moments, so it recovers from a shut start.
_BASELINE_S, _BASELINE_QUANTILE, _LEAST_FRAMES = 0.8, 0.6, 6
# Lids down for less than this are a flutter or noise: nothing is read from them, but it is not a blink.
_SURE_S, _SURE_FRAMES = 0.06, 3
# A look at the bottom of the display lowers the lids as far as a light blink does, but keeps them there.
_HALF_DOWN_S, _HALF_DOWN_FRAMES = 0.22, 30
# Lids that stay half shut for longer than a slow blink are looking down too.
_SLOW_BLINK_S = 0.35
# Lids that seem closed for this long may be a change of light or of glasses.
_CLOSED_S = 4.0
# One eye under this share of the other's opening is a wink.
_WINK = 0.6
# Lids that rise by this share and fall by it again have blinked twice, even if they never fully opened.
_REBOUND = 0.2


class BlinkDetector:
    def __init__(self, tracker: str) -> None:
        self._limits = _LIMITS[tracker]
        self._open_frames: deque[tuple[float, np.ndarray]] = deque(maxlen=120)
        self._down_frames = self._half_down_frames = 0
        self._down_s = self._closed_s = self._lowest = self._highest_since = 0.0

    def judge(self, openings: np.ndarray, visible: np.ndarray, time_s: float) -> tuple[np.ndarray, bool]:
        """(2,) which eyes can be read, and whether this is a blink. At least one eye must be visible.

        `openings` is (cues, 2). The cues' shares are multiplied, so a light blink that each only hints at counts.
        """
        limits, first = self._limits, not self._open_frames and not self._down_frames
        shares = openings / self._baseline(openings)
        other_open = visible.all() and shares.prod(axis=0).max() > limits.reopened
        usable = visible & ~(other_open & (shares[0] < _WINK * min(1.0, shares[0].max())))
        shut = openings[0, usable].max() < limits.always_shut
        by_cue = shares[:, usable].mean(axis=1)
        share = float(by_cue.prod())

        if shut or share < (limits.reopened if self._down_frames else limits.closing):
            blink_is_young = not self._down_frames or abs(time_s - self._down_s) < _SLOW_BLINK_S
            closed = shut or by_cue[0] < (limits.half_shut if blink_is_young else limits.closed)
            self._stay_down(share, closed, time_s)
            stuck = not shut and abs(time_s - self._down_s) > _CLOSED_S
            looking_down = (
                abs(time_s - self._closed_s) > _HALF_DOWN_S or self._half_down_frames > _HALF_DOWN_FRAMES
            )
            if not (stuck or looking_down):
                sure = self._down_frames >= _SURE_FRAMES or time_s - self._down_s > _SURE_S
                if first:
                    self._down_frames = _SURE_FRAMES
                return np.zeros(2, bool), bool(sure or first)
            self._open_frames.clear()
        self._down_frames = 0
        self._remember(np.where(usable, openings, self._baseline(openings)), time_s)
        return usable, False

    def _stay_down(self, share: float, closed: bool, time_s: float) -> None:
        if self._highest_since - max(self._lowest, share) > _REBOUND:
            self._down_frames = 0
        if not self._down_frames:
            self._down_s = time_s
        if not self._down_frames or share < self._lowest:
            self._lowest = self._highest_since = share
        self._highest_since = max(self._highest_since, share)
        if closed or not self._down_frames:
            self._closed_s, self._half_down_frames = time_s, 0
        self._down_frames += 1
        self._half_down_frames += 1

    def _baseline(self, openings: np.ndarray) -> np.ndarray:
        ordered = np.sort([values for _, values in self._open_frames] or [openings], axis=0)
        return np.maximum(ordered[int(_BASELINE_QUANTILE * len(ordered))], 0.01)

    def _remember(self, openings: np.ndarray, time_s: float) -> None:
        self._open_frames.append((time_s, openings))
        while len(self._open_frames) > _LEAST_FRAMES and abs(time_s - self._open_frames[0][0]) > _BASELINE_S:
            self._open_frames.popleft()
