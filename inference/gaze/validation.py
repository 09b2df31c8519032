"""Judges a calibration's looks against one another, by fitting without each look or eye in turn."""

import numpy as np

from inference.gaze.fusion import Prior, fit_response, mapped
from inference.gaze.looks import Looks

# A target was not looked at if the others put that look this far from it, and fit this much better alone.
_ELSEWHERE, _CURED_SHARE = 0.45, 0.4
# With more targets than this they are left out in groups, so that the work grows no faster than they do.
_MOST_FITS = 10
# An eye is left out if, over this many looks, it misses by this many times the other and this much of the display.
_LOOKS_TO_JUDGE, _WORSE_EYE, _POOR_EYE = 4, 2.0, 0.2
_SELDOM = 0.4  # or if it is read in no more than this share of the looks


def looked_at(looks: Looks, prior: Prior) -> np.ndarray:
    """(N,) all True, but for one target that plainly disagrees with the rest."""
    every = np.ones(len(looks), bool)
    if len(every) < 5:
        return every
    together = np.hypot(*_misses(looks, every, prior).T)
    rests = [np.arange(len(looks)) != suspect for suspect in np.argsort(together)[-_MOST_FITS:]]
    trials = [(np.hypot(*_misses(looks, rest, prior).T), rest) for rest in rests]
    apart, rest = min(trials, key=lambda trial: trial[0][trial[1]].mean())
    cured = apart[rest].mean() < _CURED_SHARE * together.mean()
    return rest if cured and apart[~rest].item() > _ELSEWHERE else every


def better_eye(looks: Looks, prior: Prior) -> int | None:
    """The image's left (0) or right eye, if the other is seldom read, squints, or does not move at all."""
    seen = np.isfinite(looks.by_eye).any(axis=2)
    read_shares, both = seen.mean(axis=0), looks[seen.all(axis=1)]
    if read_shares.min() <= _SELDOM < read_shares.max():
        return int(read_shares.argmax())
    if len(both) < _LOOKS_TO_JUDGE:
        return None
    left, right = (fitted_miss(both.by_one_eye(side), prior) for side in (0, 1))
    return int(right < left) if max(left, right) > max(_WORSE_EYE * min(left, right), _POOR_EYE) else None


def fitted_miss(looks: Looks, prior: Prior) -> float:
    """The mean miss of a map on the looks that it was fitted to."""
    return float(np.hypot(*_misses(looks, np.ones(len(looks), bool), prior).T).mean())


def held_out_misses(looks: Looks, kept: np.ndarray, prior: Prior) -> np.ndarray:
    """(N, 2) on each look, of a map that is fitted to the other kept ones."""
    groups = np.arange(len(looks)) % _MOST_FITS
    misses = np.empty((len(looks), 2))
    for group in np.unique(groups):
        misses[groups == group] = _misses(looks, kept & (groups != group), prior)[groups == group]
    return misses


def _misses(looks: Looks, kept: np.ndarray, prior: Prior) -> np.ndarray:
    """(N, 2) on every look, of a map that is fitted to the kept ones."""
    cues = looks.cues
    response = fit_response(cues[kept], looks.points[kept], prior)
    present = np.isfinite(cues) & np.isfinite(cues[kept]).any(axis=0)
    points = np.empty_like(looks.points)
    for pattern in np.unique(present, axis=0):
        alike = (present == pattern).all(axis=1)
        points[alike] = mapped(cues[alike], response.weights(pattern))
    return points - looks.points
