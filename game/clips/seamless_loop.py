"""Finds the stretch of a clip whose end runs most smoothly into its start."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from game.clips.clip import Clip, Frame
from inference.support.errors import InputError
from inference.support.loops import Loops, frame_distances

_THUMBNAIL_PX = 40
_LONGEST_S = 30.0
# Comparing neighbours on both sides too keeps the direction of motion across the seam.
_WEIGHTS = (1, 4, 6, 4, 1)
# Of two seams that look alike, the longer loop hides its repetition better: doubling is worth 7%.
_LENGTH_POWER = 0.1
_BLOCK = 1024
_VISIBLE_SEAM = 0.5
# A drawn cycle's closing step may be its largest.
_LEEWAY = 1.25


@dataclass(frozen=True)
class Loop:
    """Frames `first` to `last`, inclusive. `seam` is the jump back, in typical steps of the loop."""

    first: int
    last: int
    seam: float


def best_loop(
    clip: Clip, shortest_s: float | None = None, progress: Callable[[float], None] | None = None
) -> Loop:
    """By default a loop lasts at least a second, or a third of a shorter clip."""
    count, frame_s = len(clip.frames), float(clip.playback_ms.mean()) / 1000
    shortest = max(2, round(shortest_s / frame_s) if shortest_s else min(round(1 / frame_s), count // 3))
    if count <= shortest:
        length = f"{count} frames ({count * frame_s:.1f} s)"
        raise InputError(f"{clip.source or clip.name}: {length} are too few to find a loop of {shortest} in")
    looks = np.zeros((count, _THUMBNAIL_PX**2 * 3), np.uint8)
    for index, frame in enumerate(clip.frames):
        looks[index] = _thumbnail(frame)
        if progress:
            progress(index / count)
    longest = max(2 * shortest, round(_LONGEST_S / frame_s))
    steps = _distances(looks[:-1], looks[1:])
    # A pause joins up perfectly and shows nothing, so a loop is judged against its own liveliness.
    floor = 0.25 * steps.mean() + 1e-3
    best, lowest = Loop(0, count - 1, 0.0), np.inf
    reach = len(_WEIGHTS) // 2
    for block in range(0, count - shortest, _BLOCK):
        start = max(0, block - reach)
        near = looks[start : block + _BLOCK + longest + reach]
        firsts = range(block - start, block - start + _BLOCK)
        loops = Loops.every(firsts, range(shortest, min(longest, count) + 1), len(near))
        liveliness = np.maximum(loops.totals(steps[start:]) / loops.lengths, 1e-6)
        seams = loops.seams(frame_distances(near[: firsts.stop + reach], near), _WEIGHTS, reach)
        costs = (seams + floor) / liveliness / loops.lengths**_LENGTH_POWER
        at = costs.argmin()
        if costs[at] < lowest:
            first, stop = start + int(loops.firsts[at]), start + int(loops.stops[at])
            best, lowest = Loop(first, stop - 1, float(seams[at] / liveliness[at])), costs[at]
    if best.seam > _VISIBLE_SEAM and count <= longest and _closes(looks, steps):
        return Loop(0, count - 1, 0.0)
    return best


def _distances(looks: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.array([np.linalg.norm(b.astype(np.float32) - a) for a, b in zip(looks, others, strict=True)])


def _closes(looks: np.ndarray, steps: np.ndarray) -> bool:
    """Whether the clip is a loop already: its start is an ordinary step on from its end, and not a step back."""
    if len(looks) < 4:
        return False
    wrap, across = _distances(looks[[-1, -2]], looks[[0, 1]])
    usual_across = np.percentile(_distances(looks[:-3], looks[3:]), 10)
    return bool(wrap <= _LEEWAY * np.percentile(steps, 90) and across >= usual_across / _LEEWAY)


def _thumbnail(frame: Frame) -> np.ndarray:
    stride = max(1, min(frame.shape[:2]) // (4 * _THUMBNAIL_PX))
    image = Image.fromarray(frame[::stride, ::stride]).resize((_THUMBNAIL_PX,) * 2, Image.Resampling.BOX)
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image))[..., :3].ravel()
