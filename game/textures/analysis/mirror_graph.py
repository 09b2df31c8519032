"""The transition graph of a side view, in which a cut may also land on a frame's mirror image.

The graph is its own mirror image, so only one half is stored. Here a *node* is a frame, or N more for its mirror.
"""

import numpy as np

from game.textures.analysis.tracking import runs
from game.textures.analysis.transitions import TAP_WEIGHTS, TAPS, circuits, probabilities, pruned
from game.textures.frame_distance import FrameDistance, squared_distances
from game.textures.texture import Graph, Track

_FILTER_COMPONENTS = 64
# A change of velocity by the cruising speed counts as this much roughness.
_VELOCITY_ROUGHNESS = 1.2
# A slow walker looks alike for long, but a cut to where no pose comes back is this many times as plain to see.
_STUTTER = 2.5
# No cut joins two frames whose facings multiply to less than this, as that would be a flip in disguise.
_ABOUT_FACE = -0.25
_BLOCK_FRAMES = 256
# A cut back by less than a step is a stutter. A step covers this share of the body's length, within these times.
_STEP_LENGTHS, _STEP_S = 0.2, (0.3, 1.0)
# A landing must have this long to play.
_LANDING_S = 0.12
# Landings are grouped by what the subject does in this long after them, and then by time.
_INTENT_S = 0.5
_GROUPS, _MOST_CUTS = 40, 28


def mirror_graph(
    distance: FrameDistance,
    props: np.ndarray,
    track: Track,
    usable: np.ndarray,
    length_px: float,
    frame_s: float,
) -> Graph:
    """Over the `usable` frames. A change in `props` (N, d) adds to a cut's roughness, whichever way it faces."""
    count, frames = len(usable), np.flatnonzero(usable)
    before, after = _windows(distance, props, track, frames)
    longest = max(run.stop - run.start for run in runs(usable))
    step_s = np.clip(_STEP_LENGTHS * length_px / track.cruise_px_s, *_STEP_S)
    shortest = int(np.clip(round(step_s / frame_s), 1, max(1, longest // 2)))
    left = _frames_left(usable)
    landings = np.flatnonzero(left[frames] >= min(round(_LANDING_S / frame_s), longest // 3))
    nodes = np.append(frames, frames + count)

    groups = _groups(track, frames, landings, left, frame_s)
    facings = np.cos(track.headings[frames])
    follows = np.diff(nodes) == 1
    cuts, filtered = np.zeros((len(frames), len(groups)), int), np.zeros((len(frames), len(groups)))
    for rows in np.array_split(np.arange(len(frames)), len(frames) // _BLOCK_FRAMES + 1):
        distances = np.sqrt(squared_distances(before[rows], after))
        distances[~_valleys(distances, follows)] *= _STUTTER
        skipped = nodes - frames[rows, None] - 1
        distances[(np.abs(skipped) < shortest) | (skipped == count)] = np.inf
        distances[np.outer(facings[rows], np.append(facings, -facings)) < _ABOUT_FACE] = np.inf
        for column, group in enumerate(groups):
            cuts[rows, column] = nodes[group[distances[:, group].argmin(axis=1)]]
            filtered[rows, column] = distances[:, group].min(axis=1)
    seen = np.column_stack([distance.between(frames, each % count, each >= count) for each in cuts.T])
    roughness = np.maximum(seen, filtered)
    smoothest = np.argsort(roughness, axis=1, kind="stable")[:, :_MOST_CUTS]

    options = np.full((count, 1 + smoothest.shape[1]), -1)
    costs = np.zeros(options.shape, np.float32)
    options[frames, 0] = np.where(left[frames] > 0, frames + 1, -1)
    options[frames, 1:] = np.take_along_axis(np.where(np.isfinite(roughness), cuts, -1), smoothest, axis=1)
    costs[frames, 1:] = np.take_along_axis(np.nan_to_num(roughness, posinf=0), smoothest, axis=1)
    mirrors, options = options >= count, np.where(options >= count, options - count, options)
    for column in range(2, options.shape[1]):
        # Two frames are joined one way only, so that a pair of numbers names a cut.
        options[(options[:, 1:column] == options[:, column, None]).any(axis=1), column] = -1
    # The graph must keep much of the clip's travel, as well as of its time.
    options, alive = pruned(options, costs, (track.speeds_px_s + track.cruise_px_s / 2) * usable)
    if not alive.any():
        alive = np.arange(count) == frames[len(frames) // 2]
        options[alive, 1], mirrors[alive, 1] = frames[len(frames) // 2], False
    no_swerves = np.zeros((count, 0), np.int32), np.zeros((count, 0), np.float32)
    chances = probabilities(options, costs, distance.sigma)
    return Graph(options.astype(np.int32), costs, chances, alive, *no_swerves, mirrors & (options >= 0))


def has_turns(graph: Graph) -> bool:
    """Whether playback can get from a frame to its own mirror image and back."""
    count = len(graph.alive)
    halves = [
        np.where(graph.options < 0, -1, graph.options + count * (graph.mirrors != half)) for half in (0, 1)
    ]
    labels = circuits(np.vstack(halves))
    return bool((labels[:count] == labels[count:]).any())


def _windows(
    distance: FrameDistance, props: np.ndarray, track: Track, frames: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The dynamics filter: rows for leaving each of `frames`, and for landing on each and then on its mirror."""
    assert distance.mirrored is not None
    motion = track.velocities * (_VELOCITY_ROUGHNESS / track.cruise_px_s)
    halves = [
        np.column_stack([features[frames, :_FILTER_COMPONENTS], (motion * way)[frames], props[frames]])
        for features, way in ((distance.features, (1, 1)), (distance.mirrored, (-1, 1)))
    ]
    # Taps stop at the ends of an unbroken run of frames.
    run = np.cumsum(np.diff(frames, prepend=-2) > 1)
    firsts, lasts = np.searchsorted(run, run), np.searchsorted(run, run, "right") - 1

    def stacked(rows: np.ndarray, ahead: int) -> np.ndarray:
        taps = (rows[np.clip(np.arange(len(rows)) + ahead + tap, firsts, lasts)] for tap in TAPS)
        return np.hstack([weight**0.5 * tap for weight, tap in zip(TAP_WEIGHTS, taps, strict=True)])

    landing = np.vstack([stacked(half, 0) for half in halves])
    return stacked(halves[0], 1).astype(np.float32), landing.astype(np.float32)


def _valleys(distances: np.ndarray, follows: np.ndarray) -> np.ndarray:
    """Where a pose really comes back: no nearer frame `follows` this one or goes before it."""
    rises = np.diff(distances, axis=1)
    falls_to = np.pad((rises <= 0) | ~follows, ((0, 0), (1, 0)), constant_values=True)
    return falls_to & np.pad((rises >= 0) | ~follows, ((0, 0), (0, 1)), constant_values=True)


def _frames_left(usable: np.ndarray) -> np.ndarray:
    left = np.zeros(len(usable), int)
    for run in runs(usable):
        left[run] = np.arange(run.stop - run.start)[::-1]
    return left


def _groups(
    track: Track, frames: np.ndarray, landings: np.ndarray, left: np.ndarray, frame_s: float
) -> list[np.ndarray]:
    """Indices into `frames` and then their mirrors. The best cut into each group is kept, since the best few of
    all would lie in the same pause."""
    starts = frames[landings]
    later = starts + np.minimum(left[starts], round(_INTENT_S / frame_s))
    across, down = (track.velocities[starts] + track.velocities[later]).T / (2 * track.cruise_px_s)
    intents = np.digitize(across, [-0.6, -0.2, 0.2, 0.6]) * 3 + np.digitize(down, [-0.3, 0.3])
    intents = 2 * intents + (np.cos(track.headings[later]) > 0)
    most = max(4, 2 * len(landings) // _GROUPS)
    alike = [landings[intents == each] for each in np.unique(intents)]
    groups = [part for each in alike for part in np.array_split(each, -(-len(each) // most))]
    return groups + [group + len(frames) for group in groups]
