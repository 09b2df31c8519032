"""Value iteration: for every frame and every place of the target, what steering on from there will cost.

The target's place is a distance and a bearing in the frame's own axes, so one table serves a sprite
however it is rotated or mirrored. Distances are in strides: how far the subject cruises in `_STRIDE_S`.
"""

from dataclasses import replace

import numpy as np

from game.textures.texture import Graph, SideView, Texture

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
_SLOWEST_RATE, FASTEST_RATE = 0.75, 1.5
# A cut costs as much as being a stride away for this long, and more the rougher it is.
_CUT_S = 0.3
_CUT_S_PER_ROUGHNESS_SQUARED = 0.05
_TARGETS = DISTANCES[:, None] * np.exp(2j * np.pi * np.arange(BEARINGS) / BEARINGS)

# A side view turns by its own frames, so it needs more room and looks further ahead. Its costs are in seconds of delay.
_SIDE_STRIDE_LENGTHS, _SIDE_HORIZON_S = 0.3, 2.5
# Each stride from the target adds the first, and within the second number of strides the delay hardly counts.
_FAR_COST, _NEARLY = 0.08, 0.8
# A cut costs the first, and the second more where it is just rough enough to be seen.
_SIDE_CUT_S, _SIDE_ROUGH_S, _SEEN = 0.12, 0.15, 2.3
_SEEN_SHARE = 0.75
_FLIP_S, _TURNERS_FLIP_S = 0.25, 2.0
# Getting no nearer, which a slow walker would otherwise never mend within the horizon.
_STRAY_COST = 1.0
# At the cruising speed: tail first, and once it has arrived.
_BACKING_COST, _FIDGET_COST = 2.0, 1.5
# Past this it clearly faces one way.
FACES = 0.3
# A glide slows within this many strides.
_GLIDE_BRAKES = 1.5


def stride_px(texture: Texture) -> float:
    if texture.side:
        return _SIDE_STRIDE_LENGTHS * texture.length_px
    return float(np.clip(texture.track.cruise_px_s * _STRIDE_S, *_STRIDE_RANGE_PX))


def playback_rate(strides: np.ndarray, side: SideView | None = None) -> np.ndarray:
    if side is None:
        return np.interp(strides, (0.5, 4.0), (_SLOWEST_RATE, FASTEST_RATE))
    if side.moves != "walks":
        return np.ones_like(strides)
    return np.interp(strides, (0.0, 2.0), (_SLOWEST_RATE, FASTEST_RATE * side.hurry))


def turning_share(strides: np.ndarray, pace: np.ndarray) -> np.ndarray:
    """How much of the turn rate a sprite may use: it does not spin on the spot, or once it has arrived."""
    return np.clip(strides - _ARRIVED, 0, 1) * np.clip(0.35 + pace, 0, 1)


def turn(error: np.ndarray, most: np.ndarray, seconds: np.ndarray | float) -> np.ndarray:
    """The rotation that mends a heading's `error`. It eases off, and so leaves a gait its own sway."""
    return np.clip(error * np.minimum(seconds / _TURN_EASE_S, 1), -most, most)


def transition_costs(texture: Texture) -> np.ndarray:
    """(N, K): what each of the graph's options costs. Column 0, the next frame, is free."""
    roughness = texture.graph.roughness
    costs = _CUT_S + _CUT_S_PER_ROUGHNESS_SQUARED * roughness**2
    if texture.side:
        # Where only rough cuts keep the graph whole, they must not cost more than the trip.
        usual = max(_SEEN, _SEEN_SHARE * roughness[texture.graph.options >= 0].max())
        costs = _SIDE_CUT_S + _SIDE_ROUGH_S * (roughness / usual) ** 4
        costs /= texture.side.hurry
        costs[:, -1] = _TURNERS_FLIP_S if texture.side.turns else _FLIP_S
    costs[:, 0] = 0
    return costs.astype(np.float32)


def wrapped(angles: np.ndarray) -> np.ndarray:
    return (angles + np.pi) % (2 * np.pi) - np.pi


def with_flips(graph: Graph) -> Graph:
    """Adds a last option to a side view's graph: the next frame's mirror image, for turns that were never filmed."""
    following = graph.options[:, :1]
    return replace(
        graph,
        options=np.hstack([graph.options, following]),
        roughness=np.pad(graph.roughness, ((0, 0), (0, 1))),
        probabilities=np.pad(graph.probabilities, ((0, 0), (0, 1))),
        mirrors=np.hstack([graph.mirrors, following >= 0]),
    )


def glide(offsets: np.ndarray, texture: Texture, speed: float) -> np.ndarray:
    """The velocity of one that goes straight to its target at the cruising speed, and slows to arrive."""
    return offsets / np.maximum(np.abs(offsets), _GLIDE_BRAKES) * texture.track.cruise_px_s * speed


def helped(
    own: np.ndarray, facings: np.ndarray, offsets: np.ndarray, texture: Texture, speed: float = 1.0
) -> np.ndarray:
    """A side view's velocity: its `own`, with the slide that makes up for what was never filmed. All but the
    facings are complex, in the frame's axes. No slide takes it tail first."""
    assert texture.side
    strides = np.abs(offsets)
    if texture.side.moves == "walks":
        error, slip = np.angle(offsets * np.conj(own)), texture.side.slip
        share = np.where(np.abs(error) < slip + np.pi / 3, np.clip(2 * strides, 0, 1), 0)
        velocities = own * np.exp(1j * np.clip(error, -slip, slip) * share)
        stepping = np.minimum(np.abs(own) / texture.track.cruise_px_s, 1)
        velocities = velocities + offsets / np.maximum(strides, 1) * stepping * texture.side.push_px_s * speed
    else:
        velocities = glide(offsets, texture, speed)
    tail_first = (velocities.real * facings < 0) & (np.abs(facings) > FACES) & (own.real * facings >= 0)
    return np.where(tail_first, 1j * velocities.imag, velocities)


def solve(texture: Texture) -> np.ndarray:
    """(N, distances, bearings) float16: the cost of playing each frame and then steering well."""
    from scipy.sparse import csr_matrix

    graph, side, places = texture.graph, texture.side, len(DISTANCES) * BEARINGS
    frames = np.flatnonzero(graph.alive)
    count, horizon_s = len(frames), _SIDE_HORIZON_S if side else _HORIZON_S
    durations_s = texture.durations_s[frames, None, None]
    seconds = (durations_s / playback_rate(DISTANCES, side)[:, None]).astype(np.float32)
    target, rates = (_after_side_frame if side else _after_top_frame)(texture, frames, seconds)
    step_costs = (rates * seconds).astype(np.float32).reshape(count, places)
    columns, weights = _interpolation(np.abs(target), np.angle(target))
    weights *= np.exp(-seconds / horizon_s)[..., None]
    columns += (np.arange(count, dtype=np.int32) * places)[:, None, None, None]
    starts = np.arange(0, columns.size + 1, 4, dtype=np.int32)
    onward = csr_matrix((weights.ravel(), columns.ravel(), starts), shape=(count * places,) * 2)
    # Landings are rows of the plan, with those of its mirror image below them.
    landings = (np.cumsum(graph.alive) - 1)[graph.options[frames]] + count * graph.mirrors[frames]
    moves = []
    for column, costs in enumerate(transition_costs(texture)[frames].T):
        rows = np.flatnonzero(graph.options[frames, column] >= 0)
        moves.append((rows, landings[rows, column], costs[rows, None]))
    mirrored = (np.arange(places) // BEARINGS) * BEARINGS + (BEARINGS // 2 - np.arange(places)) % BEARINGS
    plan = step_costs
    for _ in range(int(np.clip(2.0 * horizon_s / np.median(durations_s), 20, 140))):
        both = np.vstack([plan, plan[:, mirrored]]) if side else plan
        value = np.full_like(plan, 1e4)
        for rows, ends, costs in moves:
            value[rows] = np.minimum(value[rows], both[ends] + costs)
        if side and len(side.rests):
            value[:, : 2 * BEARINGS] = 0  # it has arrived, and leaves the graph to rest
        plan = step_costs + (onward @ value.ravel()).reshape(count, places)
    result = np.zeros((len(texture), len(DISTANCES), BEARINGS), np.float16)
    result[frames] = plan.reshape(count, len(DISTANCES), BEARINGS)
    return result


def look_up(plan: np.ndarray, frames: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The plan's cost for (n, K) frames, with the target at (n, 1) or (n, K) complex `offsets` in strides."""
    columns, weights = _interpolation(np.abs(offsets), np.angle(offsets))
    costs = plan.reshape(-1).take(frames[:, :, None] * plan[0].size + columns).astype(np.float32)
    return np.einsum("...c,...c->...", costs, weights)


def _after_top_frame(
    texture: Texture, frames: np.ndarray, seconds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """(n, distances, bearings) each: where each target lies once the frame has played, and the cost of a second."""
    track, rows = texture.track, frames[:, None, None]
    steps = (track.velocities @ np.array([1, 1j])) * texture.durations_s / stride_px(texture)
    after = (_TARGETS - steps[rows]).astype(np.complex64)
    pace = track.speeds_px_s[rows] / track.cruise_px_s
    most = np.radians(DEFAULT_TURN_DEG_S) * seconds * turning_share(DISTANCES[:, None], pace)
    turned = turn(wrapped(np.angle(after) - track.headings[rows]), most, seconds)
    return after * np.exp(-1j * turned.astype(np.float32)), np.maximum(np.abs(after) - _ARRIVED, 0)


def _after_side_frame(
    texture: Texture, frames: np.ndarray, seconds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The same for a side view. Any distance costs much the same, so that a far target is still worth a real turn."""
    track, rows = texture.track, frames[:, None, None]
    velocities, facings = (track.velocities @ np.array([1, 1j]))[rows], np.cos(track.headings)[rows]
    own = velocities * texture.durations_s[rows] / seconds
    after = _TARGETS - helped(own, facings, _TARGETS, texture) * seconds / stride_px(texture)
    beyond = np.maximum(np.abs(after) - _ARRIVED, 0)
    backing = np.maximum(-velocities.real * facings / track.cruise_px_s, 0)
    away = np.tanh(beyond / _NEARLY)
    rests_in_graph = texture.side and not len(texture.side.rests)
    fidgets = (1 - away) * np.abs(velocities) / track.cruise_px_s if rests_in_graph else 0
    cruising = track.cruise_px_s * texture.durations_s[rows] / stride_px(texture)
    strays = away * (1 - np.clip((np.abs(_TARGETS) - np.abs(after)) / cruising, -1, 1))
    return (
        after,
        away + _STRAY_COST * strays + _FAR_COST * beyond + _BACKING_COST * backing + _FIDGET_COST * fidgets,
    )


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
