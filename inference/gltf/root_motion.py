"""Takes the travel out of a model's own animation, and says how fast it stands for moving."""

from dataclasses import dataclass

import numpy as np

from inference.gltf.animation import Animation
from inference.gltf.model import Model, Stance

_SAMPLES = 48
_MOST_POINTS = 4000
# An animation is a cycle if its end is its start, moved, to within this share of the most that it changes.
_CLOSES = 0.25
# As shares of the model's size: travel that is only drift, and how near the floor a sole is.
_DRIFT, _SOLE = 0.02, 0.006
_STILL_M_S = 0.15


@dataclass(frozen=True)
class Motion:
    """Stances on the stage, one a frame. A loop's last frame leads to its first."""

    stances: list[Stance]
    fps: float
    loops: bool
    speed_m_s: float


def sampled(
    model: Model, animation: Animation, stage: np.ndarray, fps: float, in_place: bool = True
) -> Motion:
    """From time 0, at the rate nearest `fps` that gives the animation a whole number of frames."""
    duration_s, size = animation.duration_s, model.size * float(np.linalg.norm(stage[:3, 0]))
    if not duration_s:
        return Motion([model.stances(animation, 0)[0].moved(stage)], fps, True, 0.0)
    some = slice(None, None, len(model.mesh.points) // _MOST_POINTS + 1)
    probes = model.stances(animation, np.linspace(0, duration_s, _SAMPLES + 1))
    points = np.array([model.points(stance.moved(stage))[:, some].T.copy() for stance in probes])
    middles = points.mean(axis=1, keepdims=True) * np.array([1, 0, 1], np.float32)
    changes = np.linalg.norm(points - middles - (points - middles)[0], axis=2).mean(axis=1)
    loops = bool(changes[-1] <= _CLOSES * changes.max() + 1e-4 * size)
    travel = (middles[-1] - middles[0])[0]
    # What ends in another pose, such as a fall, has not travelled unless it has left its own length behind.
    if np.linalg.norm(travel) < size * (_DRIFT if loops else 1):
        travel = np.zeros(3)
    speed_m_s = float(np.linalg.norm(travel)) / duration_s or _sole_speed(points, duration_s, size)

    count = max(round(duration_s * fps), 1)
    times_s = np.arange(count if loops else count + 1) * duration_s / count
    stances = []
    for time_s, stance in zip(times_s, model.stances(animation, times_s), strict=True):
        placed = stage.copy()
        if in_place:
            placed[:3, 3] -= travel * time_s / duration_s
        stances.append(stance.moved(placed))
    return Motion(stances, count / duration_s, loops, speed_m_s)


def _sole_speed(points: np.ndarray, duration_s: float, size: float) -> float:
    """A cycle made on the spot stands for travelling as fast as what touches the floor slides back."""
    heights = points[..., 1]
    low = heights < np.percentile(heights.min(axis=1), 30) + _SOLE * size
    planted, steps = low[1:] & low[:-1], np.diff(points[..., ::2], axis=0) * _SAMPLES / duration_s
    slides = [np.median(step[down], axis=0) for step, down in zip(steps, planted, strict=True) if down.any()]
    if not slides:
        return 0.0
    usual = np.median(slides, axis=0)
    speeds = slides @ usual / max(np.linalg.norm(usual), 1e-9)
    sliding = speeds[speeds > _STILL_M_S]
    return float(np.median(sliding)) if 2 * len(sliding) > len(speeds) else 0.0
