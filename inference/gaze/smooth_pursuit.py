"""Which of several moving things the eyes follow, with no calibration (Vidal, Bulling and Gellersen, 2013).

A wrong offset or gain changes where the eyes seem to be, but not how well their path correlates with a thing's.
"""

import math
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inference.gaze.calibration import Calibration
from inference.gaze.eyes import Eyes
from inference.gaze.looks import Point

# Things go round an ellipse, evenly spaced, so that they never cross. On a laptop that is about 20 degrees a second.
_LAP_S, _RADII = 2.6, np.array([0.38, 0.32])
# The eyes are judged over this long, of which this share must have been seen.
WINDOW_S, _LEAST_SEEN = 1.8, 0.6
# The camera's delay and the eyes' own: the usual one, and those that are tried once a thing is chosen.
_LAG_S, _LAGS_S = 0.1, np.linspace(0, 0.3, 7)
# Across counts for more, since it is read twice as well.
_AXIS_SHARES = np.array([0.65, 0.35])
# The correlation that chooses, and its lead over the next thing's.
_LEAST_FIT, _LEAST_LEAD = 0.6, 0.2
# Eyes that go only this share of the way may be drifting, and their correlation counts for this much less.
_GAINS, _DOUBTS = (0.11, 0.12, 0.35), (1.0, 0.25, 0.0)
# Eyes that dart about can fit the whole path by chance, but do not keep this share of the pace in each third.
_LEAST_PACE = 0.1
# A map that misses a followed path by less than this, once shifted, had only slipped.
_ONLY_SLIPPED = 0.12
_LOOKS_A_PATH = 8


def orbit(count: int, time_s: float | np.ndarray) -> np.ndarray:
    """(count, ..., 2) places as fractions of the window."""
    angles = 2 * math.pi * np.add.outer(np.arange(count) / count, np.divide(time_s, _LAP_S))
    return 0.5 + _RADII * np.stack([np.sin(angles), -np.cos(angles)], axis=-1)


class Followed(NamedTuple):
    choice: int
    frames: list[Eyes]
    places: np.ndarray  # (frames, 2) where it was at each, as fractions of the window


class SmoothPursuit:
    """Times are those of the `orbit`. A slower orbit is given a slower clock."""

    def __init__(self, count: int, window_s: float = WINDOW_S) -> None:
        self._count, self._window_s = count, window_s
        self._map: Calibration | None = None
        self._frames: deque[tuple[float, Eyes, Point | None]] = deque()
        self.progress = np.zeros(count)  # toward choosing each, from 0 to 1

    def see(self, eyes: Eyes, time_s: float) -> Followed | None:
        self._frames.append((time_s, eyes, None if eyes.lids_down else self._rough_point(eyes)))
        span_s = time_s - self._frames[0][0]
        while time_s - self._frames[0][0] > self._window_s:
            self._frames.popleft()
        seen = [frame for frame in self._frames if frame[2]]
        self.progress[:] = 0
        if len(seen) < max(_LEAST_SEEN * len(self._frames), 6):
            return None
        times_s, frames, points = zip(*seen, strict=True)
        paths = orbit(self._count, np.array(times_s) - _LAG_S)
        fits = _fits(np.array(points), paths)
        best, rival = int(fits.argmax()), float(np.sort([0, *fits])[-2])
        sure = min(fits[best] / _LEAST_FIT, (fits[best] - rival) / _LEAST_LEAD, span_s / self._window_s)
        self.progress[best] = min(max(sure, 0), 1) ** 2
        if sure < 1:
            return None
        delayed = orbit(self._count, np.subtract(times_s, _LAGS_S[:, None]))[best]
        return Followed(best, list(frames), delayed[_compared(np.array(points), delayed)[0].argmax()])

    def _rough_point(self, eyes: Eyes) -> Point:
        """By both eyes throughout, since glare that passes from one to the other would put steps in the path."""
        both = replace(eyes, usable=np.ones(2, bool))
        self._map = self._map or Calibration.from_look([both])
        return self._map.point(both)


def mended(calibration: Calibration, frames: list[Eyes], places: np.ndarray) -> Calibration:
    """Shifted onto a followed path of (frames, 2) fractions of the display, or made anew from it if that is better."""
    parts = np.array_split(np.arange(len(frames)), min(_LOOKS_A_PATH, len(frames)))
    targets = np.concatenate([np.tile(places[part].mean(axis=0), (len(part), 1)) for part in parts])
    if calibration.posture:
        slip = np.mean(places - [calibration.point(eyes) for eyes in frames], axis=0)
        calibration = calibration.shifted(slip)
        calibration = calibration.erring(calibration.misses_on(frames, targets))
    if calibration.error < _ONLY_SLIPPED:
        return calibration
    fresh = Calibration.fit(frames, targets, calibration.gains)
    return calibration if calibration.posture and calibration.error < fresh.error else fresh


def _fits(points: np.ndarray, paths: np.ndarray) -> np.ndarray:
    """(count,) from (frames, 2) points and (count, frames, 2) paths."""
    correlations, gains = _compared(points, paths)
    thirds = np.array_split(np.arange(len(points)), 3)
    paces = np.min([_compared(points[part], paths[:, part])[1] for part in thirds], axis=0)
    return np.where(paces > _LEAST_PACE * gains, correlations - np.interp(gains, _GAINS, _DOUBTS), 0)


def _compared(points: np.ndarray, paths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each path, the points' correlation with it, and the share of its travel that they make."""
    points, paths = points - points.mean(axis=0), paths - paths.mean(axis=1, keepdims=True)
    shared, travel = (points * paths).mean(axis=1), np.square(paths).mean(axis=1) + 1e-9
    correlations = shared / np.sqrt(travel * np.square(points).mean(axis=0) + 1e-12)
    return correlations @ _AXIS_SHARES, shared.sum(axis=1) / travel.sum(axis=1)
