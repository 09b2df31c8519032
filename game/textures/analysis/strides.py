"""How fast a figure that walks in place should travel, read from how its feet slide along the ground."""

import numpy as np
from scipy.ndimage import median_filter

from game.textures.cutouts import Cutouts
from game.textures.texture import Stride

# Feet are sought in this share of the figure's height, above its lowest point.
_GROUND_SHARE = 0.035
# With no foot to follow, art travels this many of its heights a second.
_HEIGHTS_PER_S = 1.5
# Outside this range of heights a second, what was followed was no foot.
_BELIEVABLE = (0.25, 6.0)
_MOST_FRAMES = 120
_STRIDE_S = 0.8
# Hair or a hat can put the head this share of the height off the hips without any lean.
_CLEAR_LEAN = 0.08


def measure_stride(cutouts: Cutouts, frames: list[int], durations_s: np.ndarray) -> Stride:
    frames = frames[:_MOST_FRAMES]
    alphas = [cutouts[frame][..., 3] / 255 for frame in frames]
    height = float(np.median([len(alpha) for alpha in alphas]))
    soles = _soles(alphas, cutouts.corners[frames] / cutouts.zoom, height)
    shifts, fits = np.array(
        [_shift(sole, after, height) for sole, after in zip(soles, np.roll(soles, -1, axis=0), strict=True)]
    ).T
    speeds = shifts / durations_s[frames]
    sliding = np.abs(speeds) > _BELIEVABLE[0] * height
    # A planted foot slides backward for longer than a swinging one skims forward.
    backward = max((sliding & (speeds < 0), sliding & (speeds > 0)), key=np.count_nonzero)
    if backward.sum() >= 2:
        # A foot that rolls changes its print. One that lies flat keeps it, and moves with the ground.
        speed = float(np.median(speeds[backward & (fits >= np.percentile(fits[backward], 60))]))
        if abs(speed) <= _BELIEVABLE[1] * height:
            # Most art faces right. With few frames the feet are in doubt, and a runner's lean settles it.
            needed = 0.5 if _lean(alphas) < -_CLEAR_LEAN * height else 0.7
            sure_of_left = speed > 0 and backward.sum() > needed * sliding.sum()
            return Stride(abs(speed) * cutouts.zoom, "left" if sure_of_left else "right")
    return Stride(_HEIGHTS_PER_S * height * cutouts.zoom, "right")


def foot_speeds(cutouts: Cutouts, clear: np.ndarray, durations_s: np.ndarray) -> np.ndarray:
    """(N,): in px/s to the right, the speed at which filmed feet would stay planted."""
    speeds = np.zeros(len(clear))
    for at in np.flatnonzero(clear[:-1] & clear[1:]).tolist():
        alphas = [cutouts[frame][..., 3] / 255 for frame in (at, at + 1)]
        sole, after = _soles(alphas, cutouts.corners[at : at + 2] / cutouts.zoom, len(alphas[0]))
        speeds[at] = -_shift(sole, after, len(alphas[0]))[0] * cutouts.zoom / durations_s[at]
    # A foot is planted for longer than it skims forward.
    # SciPy reflects wrongly when the window is many times as long as the values.
    window = min(round(_STRIDE_S / np.median(durations_s)), 2 * len(speeds[clear])) | 1
    speeds[clear] = median_filter(speeds[clear], window)
    return np.where(clear, speeds, 0)


def _lean(alphas: list[np.ndarray]) -> float:
    """How far the head usually is to the right of the hips."""

    def middle(alpha: np.ndarray, top: float, bottom: float) -> float:
        mass = alpha[int(top * len(alpha)) : int(bottom * len(alpha)) + 1].sum(axis=0)
        return float(mass @ np.arange(len(mass)) / (mass.sum() + 1e-9))

    return float(np.median([middle(alpha, 0, 0.3) - middle(alpha, 0.45, 0.7) for alpha in alphas]))


def _soles(alphas: list[np.ndarray], corners: np.ndarray, height: float) -> np.ndarray:
    """(frames, width): how much of each column stands on the ground."""
    corners = np.round(corners).astype(int)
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


def _shift(sole: np.ndarray, after: np.ndarray, height: float) -> tuple[float, float]:
    """How far the footprint moved, to a fraction of a pixel, and how well it kept its shape, in 0..1."""
    match = np.correlate(after, sole, "full")
    shifts = np.arange(len(match)) - (len(sole) - 1)
    # Of two feet that fit alike, the nearer is the same one.
    match *= np.where(np.abs(shifts) <= 0.45 * height, 1 - 0.3 * np.abs(shifts) / height, 0)
    if match.max() <= 0:
        return 0.0, 0.0
    peak = np.clip(match - 0.9 * match.max(), 0, None)
    peak[np.abs(shifts - shifts[match.argmax()]) >= 0.1 * height + 1] = 0
    return float(peak @ shifts / peak.sum()), float(2 * match.max() / (sole @ sole + after @ after))
