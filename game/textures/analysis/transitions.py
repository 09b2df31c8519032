"""The transition graph of Schödl et al.: filtered distances, pruning, future cost and probabilities."""

from dataclasses import replace

import numpy as np

from game.textures.frame_distance import FrameDistance, squared_distances
from game.textures.texture import Graph, Track

# The dynamics filter: a cut must match over these neighbouring frames too, so that motion keeps its way.
TAPS = (-2, -1, 0, 1)
TAP_WEIGHTS = np.array([1, 3, 3, 1]) / 8
_FILTER_COMPONENTS = 40
# A change of velocity by the cruising speed counts as this much roughness.
_VELOCITY_ROUGHNESS = 2.0
# Cuts rougher than this are pruned, unless too little of the clip would stay alive.
_ROUGHEST = 3.0
_ALIVE_SHARE = 0.5
# A shorter cut backward is a stutter.
_SHORTEST_LOOP_S = 0.3
# Frames are sorted by what the subject does in this long after them.
_INTENT_S = 0.6
_DIRECTIONS = 12
_LOOP_CUTS = 8
# Longer clips offer only this many frames as the ends of cuts.
_MOST_LANDINGS = 6000
_BLOCK_FRAMES = 512
# Future cost weighs later cuts by this a frame.
_FORESIGHT = 0.995


def authored_graph(count: int, tags: dict[str, list[int]]) -> Graph:
    """Pixels hardly tell drawn frames apart, so a cycle keeps the order that it was drawn in."""
    following = (np.arange(count) + 1) % count
    for frames in tags.values():
        following[frames] = np.roll(frames, -1)
    roughness, chances, alive = np.zeros((count, 1)), np.ones((count, 1)), np.ones(count, bool)
    no_swerves = np.zeros((count, 0), np.int32), np.zeros((count, 0), np.float32)
    return Graph(following[:, None], roughness, chances, alive, *no_swerves, np.zeros((count, 1), bool))


def build_graph(frame_distance: FrameDistance, track: Track, durations_s: np.ndarray, steered: bool) -> Graph:
    count, frame_s = len(durations_s), float(np.median(durations_s))
    shortest = int(np.clip(round(_SHORTEST_LOOP_S / frame_s), 1, max(1, count // 3)))
    frames = np.arange(count)
    continues = np.append(track.present[1:], False) & track.present
    filtered = _filtered_features(frame_distance, track)
    # A landing must have a few frames to play before the subject leaves.
    ahead = np.minimum(frames[:, None] + np.arange(min(4, shortest)), count - 1)
    landings = np.flatnonzero(continues[ahead].all(axis=1))
    landings = landings if len(landings) else np.flatnonzero(track.present)
    if steered:
        groups, directions = _intents(track, durations_s, landings)
    else:
        groups = np.array_split(_thinned(landings, _MOST_LANDINGS), min(_LOOP_CUTS, len(landings)))
        directions = []
    best, costs = _best_of_groups(filtered, groups + directions, shortest)
    options = np.column_stack([np.where(continues, frames + 1, -1), best[:, : len(groups)]])
    costs, swerve_costs = np.column_stack([np.zeros(count), costs[:, : len(groups)]]), costs[:, len(groups) :]
    seen = np.column_stack(
        [np.zeros(count), *(frame_distance.between(frames, cuts) for cuts in options.T[1:])]
    )
    options[~track.present] = -1
    if not steered:
        options[:, 1:][_reverses(frame_distance, options[:, 1:])] = -1
    roughness = np.maximum(seen, costs)
    options, alive = pruned(options, roughness, track.present)
    if not alive.any():
        return _closed_loop(track.present)
    chances = probabilities(options, costs, frame_distance.sigma)
    swerves = best[:, len(groups) :]
    swerves = np.where(alive[swerves] & (swerves >= 0), swerves, -1).astype(np.int32)
    mirrors = np.zeros(options.shape, bool)
    return Graph(
        options.astype(np.int32), roughness.astype(np.float32), chances, alive, swerves, swerve_costs, mirrors
    )


def _filtered_features(frame_distance: FrameDistance, track: Track) -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns whose distance is the filtered D[i + 1, j] of a cut from i to j."""
    count = len(frame_distance.features)
    motion = track.velocities * (_VELOCITY_ROUGHNESS / max(track.cruise_px_s, 1.0))
    features = np.column_stack([frame_distance.features[:, :_FILTER_COMPONENTS], motion]).astype(np.float32)
    # Past an end the clip is continued straight, which keeps the direction of its motion.
    padded = np.pad(features, ((2, 2), (0, 0)), mode="reflect", reflect_type="odd")
    weights = np.sqrt(TAP_WEIGHTS).astype(np.float32)
    stacked = np.hstack([w * padded[2 + tap : 3 + tap + count] for tap, w in zip(TAPS, weights, strict=True)])
    return stacked[1:], stacked[:-1]


def _intents(
    track: Track, durations_s: np.ndarray, landings: np.ndarray
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Landings grouped by how fast the subject goes on and how it turns, and by the way that it sets off.

    The best cut of each group is kept. The best few overall would all lie in the same pause.
    """
    count = len(durations_s)
    frames = np.minimum(
        landings[:, None] + np.arange(max(1, round(_INTENT_S / np.median(durations_s)))), count - 1
    )
    pace = track.speeds_px_s[frames].mean(axis=1) / track.cruise_px_s
    bands = np.digitize(pace, [0.12, 0.3, 0.6, 1.0, 1.4])
    turns = np.digitize(track.turn_rates[frames].mean(axis=1), [-0.5, 0.5])
    groups = [landings[(bands == band) & (turns == turn)] for band in range(6) for turn in range(3)]
    course = track.velocities[frames[:, : max(1, frames.shape[1] // 2)]].mean(axis=1) @ np.array([1, 1j])
    sectors = np.round(np.angle(course) / (2 * np.pi) * _DIRECTIONS).astype(int) % _DIRECTIONS
    directions = [
        landings[(sectors == each) & (np.abs(course) > 0.5 * track.cruise_px_s)]
        for each in range(_DIRECTIONS)
    ]
    return (
        [_thinned(group, _MOST_LANDINGS // 10) for group in groups if len(group)],
        [_thinned(group, _MOST_LANDINGS // 40) for group in directions if len(group)],
    )


def _thinned(frames: np.ndarray, most: int) -> np.ndarray:
    return frames[np.linspace(0, len(frames) - 1, min(most, len(frames))).astype(int)]


def _best_of_groups(
    filtered: tuple[np.ndarray, np.ndarray], groups: list[np.ndarray], shortest: int
) -> tuple[np.ndarray, np.ndarray]:
    """(N, groups) each: from every frame, the best landing of every group, and its filtered distance."""
    rows, columns = filtered
    best = np.zeros((len(rows), len(groups)), np.int64)
    costs = np.zeros(best.shape, np.float32)
    for start in range(0, len(rows), _BLOCK_FRAMES):
        block = np.arange(start, min(start + _BLOCK_FRAMES, len(rows)))
        for column, group in enumerate(groups):
            distances = squared_distances(rows[block], columns[group])
            near = np.flatnonzero((group > block[0] - shortest) & (group <= block[-1] + shortest))
            too_near = np.abs(group[near] - block[:, None] - 1) < shortest
            distances[:, near] = np.where(too_near, np.inf, distances[:, near])
            choice = distances.argmin(axis=1)
            best[block, column] = group[choice]
            costs[block, column] = np.sqrt(distances[block - start, choice])
    return np.where(np.isfinite(costs), best, -1), np.where(np.isfinite(costs), costs, 0)


def _reverses(frame_distance: FrameDistance, cuts: np.ndarray) -> np.ndarray:
    """(N, K) bool: the cuts after which the picture changes the opposite way to before."""
    if len(cuts) < 8:
        return np.zeros(cuts.shape, bool)
    change = np.gradient(frame_distance.features[:, :_FILTER_COMPONENTS], axis=0)
    return np.column_stack([np.einsum("ij,ij->i", change, change[column]) < 0 for column in cuts.T])


def pruned(options: np.ndarray, roughness: np.ndarray, worth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The smoothest cuts that let playback come back to most of the frames' `worth`, and the frames that it can."""
    limit, kept, alive = _ROUGHEST, np.full_like(options, -1), np.zeros(len(options), bool)
    while True:
        smooth = np.where(roughness <= limit, options, -1)
        labels = circuits(smooth)
        circuit = labels == np.argmax(np.bincount(labels, worth) * (np.bincount(labels) > 1))
        # A rougher limit has to earn its place with much more of the clip.
        if circuit.sum() > 1 and worth[circuit].sum() > 1.5 * worth[alive].sum():
            kept, alive = np.where(circuit[:, None] & circuit[smooth], smooth, -1), circuit
        if worth[alive].sum() >= _ALIVE_SHARE * worth.sum() or limit > roughness.max():
            return kept, alive
        limit *= 1.15


def circuits(options: np.ndarray) -> np.ndarray:
    """(N,): a label for each frame, shared by those that can be reached from each other."""
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import connected_components

    sources, columns = np.nonzero(options >= 0)
    edges = csr_matrix(
        (np.ones(len(sources), bool), (sources, options[sources, columns])), shape=(len(options),) * 2
    )
    return connected_components(edges, connection="strong")[1]


def probabilities(options: np.ndarray, costs: np.ndarray, sigma: float) -> np.ndarray:
    """exp(-cost / sigma), where a step's cost includes the cheapest way to play on from where it lands."""
    immediate = np.where(options >= 0, costs, np.inf).astype(np.float32)
    dead = options.max(axis=1) < 0
    future = np.zeros(len(options), np.float32)
    for _ in range(min(len(options), 120)):
        future = np.where(dead, 0, (immediate + _FORESIGHT * future[options]).min(axis=1))
    total = np.where(dead[:, None], 0, immediate + _FORESIGHT * future[options])
    weights = np.exp((total.min(axis=1, keepdims=True) - total) / sigma) * (options >= 0)
    return (weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-30)).astype(np.float32)


def _closed_loop(present: np.ndarray) -> Graph:
    """With no cut to be had, the frames that show the subject play round in order."""
    graph = authored_graph(len(present), {"": np.flatnonzero(present).tolist()})
    return replace(graph, options=np.where(present[:, None], graph.options, -1), alive=present)
