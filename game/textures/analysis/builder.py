"""The one place where a `Texture` is made: it adds the graph and the plan that its kind needs."""

from dataclasses import replace

import numpy as np

from game.clips import Clip
from game.textures.analysis.transitions import authored_graph, build_graph
from game.textures.controllers import planning
from game.textures.cutouts import Cutouts
from game.textures.frame_distance import FrameDistance
from game.textures.texture import Graph, SideView, Stride, Texture, Track


def assemble_texture(
    clip: Clip,
    key: str,
    *,
    kind: str,
    view: str,
    cutout: str,
    length_px: float,
    durations_s: np.ndarray,
    tags: dict[str, list[int]],
    cutouts: Cutouts,
    track: Track,
    frame_distance: FrameDistance,
    strides: dict[str, Stride],
    shortfall: str,
    plate: np.ndarray | None = None,
    graph: Graph | None = None,
    side: SideView | None = None,
) -> Texture:
    """A side view brings its own `graph`."""
    if graph and side:
        graph = planning.with_flips(graph)
    elif kind == "cycle":
        graph = authored_graph(len(durations_s), tags)
    else:
        graph = build_graph(frame_distance, track, durations_s, steered=kind == "footage")
    no_plan = np.zeros((0, 0, 0), np.float16)
    facts = key, clip.name, kind, view, cutout, (clip.width, clip.height), length_px, durations_s, tags
    texture = Texture(
        *facts, cutouts, track, frame_distance, graph, no_plan, strides, plate, shortfall, side=side
    )
    return replace(texture, plan=planning.solve(texture)) if kind == "footage" else texture
