"""The transition graph of a side view, in which a cut may also land on a frame's mirror image.

The graph is its own mirror image, so only one half is stored. Here a *node* is a frame, or N more for its mirror.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.ndimage import minimum_filter1d

from game.textures.analysis.transitions import Cuts, circuits, dynamics_filter, frames_left, graph_of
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
_STEP_LENGTHS, _STEP_S = 0.2, (0.45, 1.0)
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
    assert distance.mirrored is not None
    count, left = len(usable), frames_left(usable)
    motion = track.velocities * (_VELOCITY_ROUGHNESS / track.cruise_px_s)
    (leaving, landing), (_, mirror_landing) = (
        dynamics_filter(np.hstack([features[:, :_FILTER_COMPONENTS], motion * way, props]), usable)
        for features, way in ((distance.features, (1, 1)), (distance.mirrored, (-1, 1)))
    )
    step_s = np.clip(_STEP_LENGTHS * length_px / track.cruise_px_s, *_STEP_S)
    shortest = int(np.clip(round(step_s / frame_s), 1, max(1, left.max())))
    landings = np.flatnonzero(left >= min(round(_LANDING_S / frame_s), (left.max() + 1) // 3))
    groups, facings = _groups(track, landings, left, frame_s), np.cos(track.headings)
    nodes, costs = np.zeros((count, len(groups)), int), np.full((count, len(groups)), np.inf)
    for rows in np.array_split(np.flatnonzero(usable), usable.sum() // _BLOCK_FRAMES + 1):
        distances = np.sqrt(squared_distances(leaving[rows], np.vstack([landing, mirror_landing])))
        distances[:, ~np.tile(usable, 2)] = np.inf
        # Only in a valley does a pose really come back.
        distances[distances > minimum_filter1d(distances, 3)] *= _STUTTER
        skipped = np.arange(2 * count) - rows[:, None] - 1
        distances[(np.abs(skipped) < shortest) | (skipped == count)] = np.inf
        distances[np.outer(facings[rows], np.append(facings, -facings)) < _ABOUT_FACE] = np.inf
        for column, group in enumerate(groups):
            nodes[rows, column] = group[distances[:, group].argmin(axis=1)]
            costs[rows, column] = distances[:, group].min(axis=1)
    seen = [distance.between(np.arange(count), each % count, each >= count) for each in nodes.T]
    costs = np.maximum(np.column_stack(seen), costs)
    smoothest = np.argsort(costs, axis=1, kind="stable")[:, :_MOST_CUTS]
    nodes, costs = (np.take_along_axis(each, smoothest, axis=1) for each in (nodes, costs))
    cuts = Cuts(np.where(np.isfinite(costs), nodes % count, -1), np.nan_to_num(costs, posinf=0))
    for column, frames in enumerate(cuts.landings.T):
        # Two frames are joined one way only, so that a pair of numbers names a cut.
        frames[(cuts.landings[:, :column] == frames[:, None]).any(axis=1)] = -1
    # The graph must keep much of the clip's travel, as well as of its time.
    worth = np.where(usable, track.speeds_px_s + track.cruise_px_s / 2, 0)
    graph = graph_of(cuts, cuts.costs, usable, worth, distance.sigma)
    mirrors = (nodes >= count) & (graph.options[:, 1:] == nodes - count)
    return replace(graph, mirrors=np.pad(mirrors, ((0, 0), (1, 0))))


def has_turns(graph: Graph) -> bool:
    """Whether playback can get from a frame to its own mirror image and back."""
    count = len(graph.alive)
    plain, mirrored = graph.options, np.where(graph.options < 0, -1, graph.options + count)
    labels = circuits(
        np.vstack([np.where(graph.mirrors, mirrored, plain), np.where(graph.mirrors, plain, mirrored)])
    )
    return bool((labels[:count] == labels[count:]).any())


def _groups(track: Track, landings: np.ndarray, left: np.ndarray, frame_s: float) -> list[np.ndarray]:
    """Of nodes. The best cut into each group is kept, since the best few of all would lie in the same pause."""
    later = landings + np.minimum(left[landings], round(_INTENT_S / frame_s))
    across, down = (track.velocities[landings] + track.velocities[later]).T / (2 * track.cruise_px_s)
    paces = np.digitize(across, [-0.6, -0.2, 0.2, 0.6]), np.digitize(down, [-0.3, 0.3])
    intents = np.column_stack([*paces, np.cos(track.headings[later]) > 0])
    most = max(4, 2 * len(landings) // _GROUPS)
    alike = [landings[(intents == each).all(axis=1)] for each in np.unique(intents, axis=0)]
    groups = [part for each in alike for part in np.array_split(each, math.ceil(len(each) / most))]
    return groups + [group + len(left) for group in groups]
