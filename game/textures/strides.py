"""How fast a cycle drawn in place should travel, read from how its feet slide along the ground."""

import numpy as np

from game.textures.cutouts import Cutouts
from game.textures.texture import Stride

# Feet are sought in this share of the figure's height, above its lowest point.
_GROUND_SHARE = 0.035
# With no foot to follow, art travels this many of its heights a second.
_HEIGHTS_PER_S = 1.5
# Outside this range of heights a second, what was followed was no foot.
_BELIEVABLE = (0.25, 6.0)
_MOST_FRAMES = 120


def measure_stride(cutouts: Cutouts, frames: list[int], durations_s: np.ndarray) -> Stride:
    frames = frames[:_MOST_FRAMES]
    alphas = [cutouts[frame][..., 3] / 255 for frame in frames]
    corners = np.round(cutouts.corners[frames] / cutouts.zoom).astype(int)
    height = float(np.median([len(alpha) for alpha in alphas]))
    soles = _soles(alphas, corners, height)
    shifts = [
        _shift(sole, after, height) for sole, after in zip(soles, np.roll(soles, -1, axis=0), strict=True)
    ]
    speeds = np.array(shifts) / durations_s[frames]
    speeds = speeds[np.abs(speeds) > _BELIEVABLE[0] * height]
    # A planted foot slides backward for longer than a swinging one skims forward.
    backward = max((speeds[speeds < 0], speeds[speeds > 0]), key=len)
    if len(backward) < 2 or abs(np.median(backward)) > _BELIEVABLE[1] * height:
        return Stride(_HEIGHTS_PER_S * height * cutouts.zoom, "right")
    sure_of_left = backward[0] > 0 and len(backward) > 0.7 * len(speeds)
    return Stride(abs(float(np.median(backward))) * cutouts.zoom, "left" if sure_of_left else "right")


def _soles(alphas: list[np.ndarray], corners: np.ndarray, height: float) -> np.ndarray:
    """(frames, width): how much of each column stands on the ground."""
    left = corners[:, 0].min()
    width = max(corner[0] + alpha.shape[1] for alpha, corner in zip(alphas, corners, strict=True)) - left
    ground = np.percentile(
        [corner[1] + len(alpha) for alpha, corner in zip(alphas, corners, strict=True)], 80
    )
    soles = np.zeros((len(alphas), width))
    for sole, alpha, (x, y) in zip(soles, alphas, corners, strict=True):
        top = max(0, round(ground - max(1.0, _GROUND_SHARE * height)) - y)
        sole[x - left : x - left + alpha.shape[1]] = alpha[top:].sum(axis=0)
    return soles


def _shift(sole: np.ndarray, after: np.ndarray, height: float) -> float:
    """How far the footprint moved, to a fraction of a pixel, or 0 if either frame is in the air."""
    match = np.correlate(after, sole, "full")
    shifts = np.arange(len(match)) - (len(sole) - 1)
    match[np.abs(shifts) > 0.45 * height] = 0
    if match.max() <= 0:
        return 0.0
    peak = np.clip(match - 0.9 * match.max(), 0, None) * (
        np.abs(shifts - shifts[match.argmax()]) < 0.1 * height + 1
    )
    return float(peak @ shifts / peak.sum())
