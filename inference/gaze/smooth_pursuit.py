"""Which of several moving things the eyes follow, with no calibration (Vidal, Bulling and Gellersen, 2013).

A wrong offset or gain changes where the eyes seem to be, but not how well their path correlates with a thing's.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inference.gaze.calibration import Calibration
from inference.gaze.cues import AXIS, read_cues
from inference.gaze.eyes import Eyes, Point, rotation

# Things go round an ellipse, evenly spaced, so that they never cross. On a laptop that is about 20 degrees a second.
_LAP_S, _RADII = 2.6, np.array([0.38, 0.32])
# The eyes are judged over this long, of which this share and this many frames must have been seen.
WINDOW_S, _LEAST_SEEN, _LEAST_FRAMES = 1.8, 0.6, 6
# The camera's delay and the eyes' own: the usual one, and those that are tried once a thing is chosen.
_LAG_S, _LAGS_S = 0.1, np.linspace(0, 0.3, 7)
# Across counts for more, since it is read twice as well.
_AXIS_SHARES = np.array([0.65, 0.35])
# Each cue's say, with the sign that it has on the display. Intel's model and the lid suffer least from glare.
_VOTES = np.eye(2)[AXIS] * np.array([[-0.5, -1.0, -0.5, 0.3, 0.7, 1.0, 0.3]]).T
# A cue that moves by less than this many radians is mostly noise, and its vote fades.
_NOISE = 0.02
# The correlation that chooses, and its lead over the next thing's.
_LEAST_FIT, _LEAST_LEAD = 0.66, 0.2
# Eyes that go only this share of the way may be drifting, and their correlation counts for this much less.
_GAINS, _DOUBTS = (0.11, 0.12, 0.35), (1.0, 0.25, 0.0)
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


class _Frame(NamedTuple):
    time_s: float
    eyes: Eyes
    cues: np.ndarray  # (2, COUNT)
    rough_point: Point


class SmoothPursuit:
    """Times are those of the `orbit`. A slower orbit is given a slower clock."""

    def __init__(self, count: int, window_s: float = WINDOW_S) -> None:
        self._count, self._window_s = count, window_s
        self._frames: deque[_Frame] = deque()
        self._map: Calibration | None = None
        self.progress = np.zeros(count)  # toward choosing each, from 0 to 1

    def see(self, eyes: Eyes, time_s: float) -> Followed | None:
        # Both eyes are read throughout, since glare that passes from one to the other would put steps in the path.
        both = replace(eyes, usable=np.ones(2, bool))
        self._map = self._map or Calibration.from_look([both])
        assert self._map.posture
        self._frames.append(_Frame(time_s, eyes, read_cues(both, self._map.posture), self._map.point(both)))
        span_s = time_s - self._frames[0].time_s
        while time_s - self._frames[0].time_s > self._window_s:
            self._frames.popleft()
        seen = [frame for frame in self._frames if not frame.eyes.lids_down]
        self.progress[:] = 0
        if len(seen) < max(_LEAST_SEEN * len(self._frames), _LEAST_FRAMES):
            return None
        times_s, frames, cues, rough_points = zip(*seen, strict=True)
        points, paths = _voted(np.array(cues), frames), orbit(self._count, np.subtract(times_s, _LAG_S))
        doubts = np.interp(_travel_shares(np.array(rough_points), paths), _GAINS, _DOUBTS)
        fits = _correlations(points, paths) - doubts
        best, rival = int(fits.argmax()), float(np.sort([0, *fits])[-2])
        sure = min(fits[best] / _LEAST_FIT, (fits[best] - rival) / _LEAST_LEAD, span_s / self._window_s)
        self.progress[best] = min(max(sure, 0), 1) ** 2
        if sure < 1:
            return None
        delayed = orbit(self._count, np.subtract(times_s, _LAGS_S[:, None]))[best]
        return Followed(best, list(frames), delayed[_correlations(points, delayed).argmax()])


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


def _voted(cues: np.ndarray, frames: Sequence[Eyes]) -> np.ndarray:
    """(frames, 2) from (frames, 2, COUNT) cues. Each is scaled by its own spread, so none can drown the rest."""
    cues = np.nan_to_num(cues[:, np.any([eyes.usable for eyes in frames], axis=0)])
    scaled = (cues - cues.mean(axis=0)) / (cues.std(axis=0) + _NOISE)
    # The display faces the camera's subject, so a tilt in the image is the opposite one on it.
    return scaled.sum(axis=1) @ _VOTES @ rotation(-frames[0].roll).T


def _correlations(points: np.ndarray, paths: np.ndarray) -> np.ndarray:
    """(count,) of (frames, 2) points, whose mean is zero, with (count, frames, 2) paths."""
    return (points * paths).mean(axis=1) / (points.std(axis=0) * paths.std(axis=1) + 1e-9) @ _AXIS_SHARES


def _travel_shares(points: np.ndarray, paths: np.ndarray) -> np.ndarray:
    """(count,) how much of each path's travel the points make."""
    paths = paths - paths.mean(axis=1, keepdims=True)
    return (points * paths).sum(axis=(1, 2)) / (np.square(paths).sum(axis=(1, 2)) + 1e-9)
