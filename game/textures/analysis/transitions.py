"""The transition graph of Schödl et al.: filtered distances, pruning, future cost and probabilities."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from game.textures.analysis.tracking import runs
from game.textures.frame_distance import FrameDistance, squared_distances
from game.textures.texture import Graph, Track

# The dynamics filter: a cut must match over the two frames on either side, so that motion keeps its way.
_TAP_WEIGHTS = (1 / 8, 3 / 8, 3 / 8, 1 / 8)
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


class Cuts(NamedTuple):
    """(N, K) each: the frames that each one may cut to, or -1, and the filtered distance of each cut."""

    landings: np.ndarray
    costs: np.ndarray


def authored_graph(count: int, tags: dict[str, list[int]]) -> Graph:
    """Pixels hardly tell drawn frames apart, so a cycle keeps the order that it was drawn in."""
    following = (np.arange(count) + 1) % count
    for frames in tags.values():
        following[frames] = np.roll(frames, -1)
    return _plain_graph(following[:, None], np.zeros((count, 1)), np.ones((count, 1)), np.ones(count, bool))


def build_graph(distance: FrameDistance, track: Track, durations_s: np.ndarray, steered: bool) -> Graph:
    count, frame_s = len(durations_s), float(np.median(durations_s))
    shortest = int(np.clip(round(_SHORTEST_LOOP_S / frame_s), 1, max(1, count // 3)))
    motion = track.velocities * (_VELOCITY_ROUGHNESS / max(track.cruise_px_s, 1.0))
    filtered = dynamics_filter(np.hstack([distance.features[:, :_FILTER_COMPONENTS], motion]), track.present)
    # A landing must have a few frames to play before the subject leaves.
    left = frames_left(track.present)
    landings = np.flatnonzero(left >= min(4, shortest, left.max()))
    if steered:
        groups, directions = _intents(track, durations_s, landings)
    else:
        groups = np.array_split(_thinned(landings, _MOST_LANDINGS), min(_LOOP_CUTS, len(landings)))
        directions = []
    cuts, swerves = (_best_of_groups(filtered, each, shortest) for each in (groups, directions))
    seen = np.column_stack([distance.between(np.arange(count), each) for each in cuts.landings.T])
    if not steered:
        cuts.landings[_reverses(distance, cuts.landings)] = -1
    graph = graph_of(cuts, np.maximum(seen, cuts.costs), track.present, track.present, distance.sigma)
    kept = np.where(graph.alive[swerves.landings], swerves.landings, -1).astype(np.int32)
    return replace(graph, swerves=kept, swerve_roughness=swerves.costs)


def graph_of(cuts: Cuts, roughness: np.ndarray, usable: np.ndarray, worth: np.ndarray, sigma: float) -> Graph:
    """Of the `usable` frames in their order, and the smoothest `cuts` that keep most of their `worth` alive."""
    frames = np.arange(len(usable))
    following = np.where(frames_left(usable) > 0, frames + 1, -1)
    options = np.column_stack([following, cuts.landings])
    options[~usable] = -1
    roughness, costs = (np.pad(each, ((0, 0), (1, 0))).astype(np.float32) for each in (roughness, cuts.costs))
    options, alive = _pruned(options, roughness, worth)
    if not alive.any():
        # With no cut to be had, the frames play round in order.
        options[:, 0], alive = following, usable
        options[usable, 1] = np.where(following[usable] < 0, np.roll(frames[usable], -1), -1)
    return _plain_graph(options.astype(np.int32), roughness, probabilities(options, costs, sigma), alive)


def _plain_graph(options: np.ndarray, roughness: np.ndarray, chances: np.ndarray, alive: np.ndarray) -> Graph:
    """With no swerves and no mirror images."""
    no_swerves = np.zeros((len(alive), 0), np.int32), np.zeros((len(alive), 0), np.float32)
    return Graph(options, roughness, chances, alive, *no_swerves, np.zeros(options.shape, bool))


def dynamics_filter(features: np.ndarray, usable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows for leaving each frame and for landing on it, whose distance is the filtered D[i + 1, j] of a cut."""
    leaving, landing = np.zeros((2, len(features), len(_TAP_WEIGHTS) * features.shape[1]), np.float32)
    for run in runs(usable):
        # Past an end the run is continued straight, which keeps the direction of its motion.
        padded = np.pad(features[run], ((2, 2), (0, 0)), mode="reflect", reflect_type="odd")
        count = run.stop - run.start + 1
        taps = np.hstack([weight**0.5 * padded[at : at + count] for at, weight in enumerate(_TAP_WEIGHTS)])
        leaving[run], landing[run] = taps[1:], taps[:-1]
    return leaving, landing


def frames_left(usable: np.ndarray) -> np.ndarray:
    """(N,): how many usable frames follow each one without a break, or -1 if it is not usable itself."""
    left = np.full(len(usable), -1)
    for run in runs(usable):
        left[run] = np.arange(run.stop - run.start)[::-1]
    return left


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


def _best_of_groups(filtered: tuple[np.ndarray, np.ndarray], groups: list[np.ndarray], shortest: int) -> Cuts:
    """From every frame, to the best landing of every group."""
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
    return Cuts(np.where(np.isfinite(costs), best, -1), np.nan_to_num(costs, posinf=0))


def _reverses(frame_distance: FrameDistance, cuts: np.ndarray) -> np.ndarray:
    """(N, K) bool: the cuts after which the picture changes the opposite way to before."""
    if len(cuts) < 8:
        return np.zeros(cuts.shape, bool)
    change = np.gradient(frame_distance.features[:, :_FILTER_COMPONENTS], axis=0)
    return np.column_stack([np.einsum("ij,ij->i", change, change[column]) < 0 for column in cuts.T])


def _pruned(options: np.ndarray, roughness: np.ndarray, worth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The smoothest cuts that let playback come back to most of the frames' `worth`, and the frames that it can."""
    limit, kept, alive = _ROUGHEST, np.full_like(options, -1), np.zeros(len(options), bool)
    while True:
        smooth = np.where(roughness <= limit, options, -1)
        labels = circuits(smooth)
        circuit = labels == np.argmax(np.where(np.bincount(labels) > 1, np.bincount(labels, worth), 0))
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
    weights = np.where(options >= 0, np.exp((total.min(axis=1, keepdims=True) - total) / sigma), 0)
    return (weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-30)).astype(np.float32)
