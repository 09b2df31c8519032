"""How blinks and gaze points are scored against their labels."""

import numpy as np

from inference.gaze import Calibration
from tests.gaze.recordings import degrees_apart

TOLERANCE_FRAMES = 6


def blink_counts(blinking, labelled):
    """Blinks found, invented and missed. Each run of blinking frames may match one label."""
    edges = np.flatnonzero(np.diff([0, *map(int, blinking), 0]))
    unmatched = list(labelled)
    runs = list(zip(edges[::2], edges[1::2] - 1, strict=True))
    for first, last in runs:
        near = [
            (a, b) for a, b in unmatched if first <= b + TOLERANCE_FRAMES and last >= a - TOLERANCE_FRAMES
        ]
        if near:
            unmatched.remove(near[0])
    found = len(labelled) - len(unmatched)
    return np.array([found, len(runs) - found, len(unmatched)])


def f1(found, invented, missed):
    return 2 * found / (2 * found + invented + missed)


def gaze_error_deg(samples, shots):
    """Calibrates on the calibration shots and scores the rest. A miss counts as a guess at the centre."""
    pairs = list(zip(samples, shots, strict=True))
    calibration = Calibration.fit(
        *zip(*[(eyes, shot.point) for eyes, shot in pairs if shot.split == "calib"], strict=True)
    )
    errors = [
        degrees_apart(calibration.point(eyes) if eyes else (0.5, 0.5), shot.point)
        for eyes, shot in pairs
        if shot.split == "test"
    ]
    return float(np.mean(errors))


def dart_and_jitter(smoother, noise, darts=60, frames=45, seed=0):
    """Frames that each dart took to cover 90% of its way, and smoothed over raw jitter once it had landed.

    Darts are at least 0.3 of the display long. Jitter is the deviation about the fixation's true point.
    """
    rng = np.random.default_rng(seed)
    target, taken, raw, smoothed = np.array([0.5, 0.5]), [], [], []
    for dart in range(darts + 1):
        start = target
        while np.linalg.norm(target - start) < 0.3:
            target = rng.uniform(0.05, 0.95, 2)
        points = target + rng.normal(0, noise, (frames, 2))
        shown = np.array([smoother.update(tuple(p), (dart * frames + n) / 30) for n, p in enumerate(points)])
        if dart:
            covered = (shown - start) @ (target - start) / np.sum((target - start) ** 2)
            taken.append(np.argmax(np.append(covered >= 0.9, True)) + 1)
            raw.append(points[10:] - target)
            smoothed.append(shown[10:] - target)
    return np.array(taken), float(np.sqrt(np.mean(np.square(smoothed)) / np.mean(np.square(raw))))
