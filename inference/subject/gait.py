"""Finds one cycle of a gait in a short clip, and a pose to rest in."""

from dataclasses import dataclass

import numpy as np

from inference.support.loops import Loops, frame_distances

# From a terrier's trot to a camel's walk.
_SHORTEST_S, _LONGEST_S = 0.3, 2.4
# The cycle's end is blended into its start over about this long.
_SEAM_S = 0.25
# The body hardly changes through a stride, so the lowest rows count this many times as much as the highest.
_LEG_WEIGHT = 2.5
# What a cycle loses by standing still, as against travelling across the picture as fast as any does.
_SLOWNESS_COST = 0.9
# Slower than this many of its sizes a second, a subject stands.
STANDING_SIZES_S = 0.04
_SHORTEST_REST_S, _LONGEST_REST_S = 0.7, 2.0


@dataclass(frozen=True)
class Cycle:
    """The `seam` frames from `stop` on are there, and look like those from `start` on."""

    start: int
    stop: int
    seam: int


def find_cycle(pictures: np.ndarray, path: np.ndarray, usable: np.ndarray, frame_s: float) -> Cycle | None:
    """`pictures` are small, centred and premultiplied, (N, side, side, 4), and `path` is in the subject's sizes."""
    count = len(pictures)
    weights = np.linspace(1, _LEG_WEIGHT, pictures.shape[1], dtype=np.float32)[:, None, None]
    features = (pictures * weights).reshape(count, -1)
    distances = frame_distances(features, features)
    cycles, mismatches, speeds = [], [], []
    longest_run = int(np.diff(np.flatnonzero(np.r_[True, ~usable, True])).max()) - 1
    shortest = max(3, min(round(_SHORTEST_S / frame_s), longest_run - 1))
    for length in range(shortest, max(shortest, round(_LONGEST_S / frame_s)) + 1):
        seam = max(1, min(round(_SEAM_S / frame_s), length // 3, longest_run - length))
        loops = Loops.every(range(count), [length], count - seam + 1)
        loops = loops.where(loops.totals(~usable, beyond=seam) == 0)
        # A true cycle comes back: its ends are nearer to each other than to what lies between them.
        starts = loops.firsts[:, None] + np.arange(seam)
        middles = starts + np.array([length // 3, length // 2, length - length // 3])[:, None, None]
        between = np.minimum(distances[starts, middles], distances[middles, starts + length]).mean(
            axis=(0, 2)
        )
        cycles += [Cycle(start, start + length, seam) for start in loops.firsts.tolist()]
        mismatches += (loops.seams(distances, [1] * seam) / (between + 1e-3)).tolist()
        speeds += (np.abs((path[loops.stops] - path[loops.firsts]).real) / (length * frame_s)).tolist()
    if not cycles or max(speeds) < STANDING_SIZES_S:
        return None
    paces = np.minimum(np.array(speeds) / max(np.percentile(speeds, 90), STANDING_SIZES_S), 1)
    costs = np.array(mismatches) - _SLOWNESS_COST * paces
    return cycles[int(np.where(np.array(speeds) < STANDING_SIZES_S, np.inf, costs).argmin())]


def cycle_of(frames: list[int], usable: np.ndarray, frame_s: float) -> Cycle | None:
    """Of frames that somebody chose, if they are in order and a clear frame follows them."""
    if len(frames) < 3 or frames != list(range(max(frames[0], 0), frames[-1] + 1)):
        return None
    stop = frames[-1] + 1
    seam = int(
        np.cumprod(usable[stop : stop + max(1, min(round(_SEAM_S / frame_s), len(frames) // 3))]).sum()
    )
    return Cycle(frames[0], stop, seam) if seam else None


def find_rest(
    pictures: np.ndarray, path: np.ndarray, usable: np.ndarray, cycle: Cycle, frame_s: float
) -> list[int]:
    """Frames in which it stands as it walks, to and fro, or else the one in which its feet are most planted."""
    alphas = pictures[..., 3].astype(np.float32)
    walk = alphas[cycle.start : cycle.stop]
    usual = walk.mean(axis=0)
    unlike = np.abs(alphas - usual).sum(axis=(1, 2)) / usual.sum()
    for length in (round(seconds / frame_s) + 2 for seconds in (_LONGEST_REST_S, _SHORTEST_REST_S)):
        runs = [
            run
            for start in range(len(path) - length + 1)
            for run in [slice(start, start + length)]
            if usable[run].all()
            and (run.stop <= cycle.start or run.start >= cycle.stop)
            and np.abs(path[run] - path[start]).max() < STANDING_SIZES_S
            and unlike[run].max() < 0.4
        ]
        if runs:
            best = min(runs, key=lambda run: unlike[run].mean())
            return [*range(best.start, best.stop), *range(best.stop - 2, best.start, -1)]
    rows = np.flatnonzero(usual.max(axis=1) > 0.25 * usual.max())
    soles = walk[:, rows[-1] - max(1, len(rows) // 16) :].sum(axis=(1, 2))
    scores = soles / (soles.max() + 1) - 3 * unlike[cycle.start : cycle.stop]
    # The seam's frames are blends.
    return [cycle.start + cycle.seam + int(scores[cycle.seam :].argmax())]
