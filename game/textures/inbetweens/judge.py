"""Decides whether painted frames look better than the cut that they would replace."""

from collections.abc import Sequence

import numpy as np

# A painted body may stray this far outside the keyframes' range of area: less is a lost limb, more a double.
_AREA_SLACK = 0.1
# The share of the body that may be see-through beyond what the keyframes have.
_MOST_GHOST = 0.1
# The share of the keyframes' contrast that must survive.
_LEAST_CONTRAST = 0.68
# The largest step must be at most this share of the cut, or the in-betweens smooth nothing.
_LARGEST_STEP = 0.97


def fault(first: np.ndarray, painted: Sequence[np.ndarray], last: np.ndarray) -> str | None:
    """Why the cut is better, or None. All are RGBA of one size."""
    frames = [_premultiplied(frame) for frame in (first, *painted, last)]
    areas = np.array([frame[..., 3].sum() for frame in frames])
    ghosts = np.array([(np.abs(frame[..., 3] - 0.5) < 0.35).sum() for frame in frames]) / np.maximum(areas, 1)
    contrasts = np.array([_contrast(frame) for frame in frames])
    ends = [0, -1]
    if areas[1:-1].min() < (1 - _AREA_SLACK) * areas[ends].min():
        return "part of the body vanishes"
    if areas[1:-1].max() > (1 + _AREA_SLACK) * areas[ends].max():
        return "part of the body is doubled"
    if ghosts[1:-1].max() > ghosts[ends].max() + _MOST_GHOST:
        return "the body turns see-through"
    if contrasts[1:-1].min() < _LEAST_CONTRAST * contrasts[ends].min():
        return "the detail is smeared"
    steps = [np.linalg.norm(after - before) for before, after in zip(frames, frames[1:], strict=False)]
    if max(steps) > _LARGEST_STEP * np.linalg.norm(frames[-1] - frames[0]):
        return "it is as rough as the cut"
    return None


def _premultiplied(rgba: np.ndarray) -> np.ndarray:
    frame = rgba / np.float32(255)
    frame[..., :3] *= frame[..., 3:]
    return frame


def _contrast(frame: np.ndarray) -> float:
    return float(np.sqrt(sum(np.square(np.diff(frame, axis=axis)).sum() for axis in (0, 1))))
