"""Value iteration: for every frame and every place of the target, what steering on from there will cost.

The target's place is a distance and a bearing in the frame's own axes, so one table serves a sprite
however it is rotated or mirrored. Distances are in strides: how far the subject cruises in `_STRIDE_S`.
"""

import numpy as np

from game.textures.texture import Graph, Track

DISTANCES = np.array([0.0, 0.5, 1.0, 2.0, 4.0, 8.0])
BEARINGS = 16
DEFAULT_TURN_DEG_S = 200.0
_TURN_EASE_S = 0.15
_STRIDE_S = 0.2
# A longer stride would leave a quick subject idling visibly off its target.
_STRIDE_RANGE_PX = (6.0, 30.0)
# Costs this far ahead count for about a third.
_HORIZON_S = 1.2
# Within this many strides the sprite has arrived, and nearer is no better.
_ARRIVED = 0.4
# Playback runs from the first rate at the target to the second far from it.
_RATES = (0.75, 1.5)
# A cut costs as much as being a stride away for this long, and more the rougher it is.
_CUT_S = 0.3
_CUT_S_PER_ROUGHNESS_SQUARED = 0.05


def stride_px(track: Track) -> float:
    return float(np.clip(track.cruise_px_s * _STRIDE_S, *_STRIDE_RANGE_PX))


def playback_rate(strides: np.ndarray) -> np.ndarray:
    return np.interp(strides, (0.5, 4.0), _RATES)


def turning_share(strides: np.ndarray, pace: np.ndarray) -> np.ndarray:
    """How much of the turn rate a sprite may use: it does not spin on the spot, or once it has arrived."""
    return np.clip(strides - _ARRIVED, 0, 1) * np.clip(0.35 + pace, 0, 1)


def turn(error: np.ndarray, most: np.ndarray, seconds: np.ndarray | float) -> np.ndarray:
    """The rotation that mends a heading's `error`. It eases off, and so leaves a gait its own sway."""
    return np.clip(error * np.minimum(seconds / _TURN_EASE_S, 1), -most, most)


def cut_costs(roughness: np.ndarray) -> np.ndarray:
    """(N, K) roughness to costs, with column 0, the next frame, free."""
    costs = (_CUT_S + _CUT_S_PER_ROUGHNESS_SQUARED * roughness**2).astype(np.float32)
    costs[:, 0] = 0
    return costs


def wrapped(angles: np.ndarray) -> np.ndarray:
    return (angles + np.pi) % (2 * np.pi) - np.pi


def solve(graph: Graph, track: Track, durations_s: np.ndarray, rotates: bool) -> np.ndarray:
    """(N, distances, bearings) float16: the cost of playing each frame and then steering well."""
    from scipy.sparse import csr_matrix

    count, places = len(durations_s), len(DISTANCES) * BEARINGS
    seconds = (durations_s[:, None, None] / playback_rate(DISTANCES)[:, None]).astype(np.float32)
    target = _target_after_frame(track, durations_s, seconds, rotates)
    strides = np.abs(target)
    step_costs = (np.maximum(strides - _ARRIVED, 0) * seconds).reshape(count, places)
    columns, weights = _interpolation(strides, np.angle(target))
    weights *= np.exp(-seconds / _HORIZON_S)[..., None]
    columns += (np.arange(count, dtype=np.int32) * places)[:, None, None, None]
    starts = np.arange(0, columns.size + 1, 4, dtype=np.int32)
    onward = csr_matrix((weights.ravel(), columns.ravel(), starts), shape=(count * places,) * 2)
    moves = [
        (rows, graph.options[rows, column], costs[rows, None])
        for column, costs in enumerate(cut_costs(graph.roughness).T)
        if len(rows := np.flatnonzero(graph.options[:, column] >= 0))
    ]
    plan = step_costs
    for _ in range(int(np.clip(2.0 * _HORIZON_S / np.median(durations_s), 20, 120))):
        value = np.where(graph.alive[:, None], np.float32(1e4), np.zeros_like(plan))
        for rows, landings, costs in moves:
            value[rows] = np.minimum(value[rows], plan[landings] + costs)
        plan = step_costs + (onward @ value.ravel()).reshape(count, places)
    return plan.reshape(count, len(DISTANCES), BEARINGS).astype(np.float16)


def look_up(plan: np.ndarray, frames: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The plan's cost for (n, K) frames, with the target at (n,) complex `offsets` in strides."""
    columns, weights = _interpolation(np.abs(offsets), np.angle(offsets))
    places = frames[:, :, None] * plan[0].size + columns[:, None, :]
    return np.einsum("nkc,nc->nk", plan.reshape(-1).take(places).astype(np.float32), weights)


def _target_after_frame(
    track: Track, durations_s: np.ndarray, seconds: np.ndarray, rotates: bool
) -> np.ndarray:
    """(N, distances, bearings) complex: where each target lies once the frame has played."""
    steps = (track.velocities @ np.array([1, 1j])) * durations_s / stride_px(track)
    targets = DISTANCES[:, None] * np.exp(2j * np.pi * np.arange(BEARINGS) / BEARINGS)
    if not rotates:
        # A side view glides up and down, so only the distance across is its frames' to cover.
        return (targets.real - steps.real[:, None, None]).astype(np.complex64)
    after = (targets - steps[:, None, None]).astype(np.complex64)
    pace = (track.speeds_px_s / track.cruise_px_s)[:, None, None]
    most = np.radians(DEFAULT_TURN_DEG_S) * seconds * turning_share(DISTANCES[:, None], pace)
    turned = turn(wrapped(np.angle(after) - track.headings[:, None, None]), most, seconds)
    return after * np.exp(-1j * turned.astype(np.float32))


def _interpolation(strides: np.ndarray, bearings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The four table places around each target, and their weights: (..., 4) each."""
    ring = np.interp(strides, DISTANCES, np.arange(len(DISTANCES))).astype(np.float32)
    inner = np.minimum(ring.astype(np.int32), len(DISTANCES) - 2)
    spoke = (bearings * (BEARINGS / (2 * np.pi))).astype(np.float32) + BEARINGS
    first = spoke.astype(np.int32)
    out, on = (ring - inner).astype(np.float32), (spoke - first).astype(np.float32)
    near, far = inner * BEARINGS + first % BEARINGS, inner * BEARINGS + (first + 1) % BEARINGS
    columns = np.stack([near, far, near + BEARINGS, far + BEARINGS], axis=-1)
    return columns, np.stack([(1 - out) * (1 - on), (1 - out) * on, out * (1 - on), out * on], axis=-1)
