"""The one place where a `Texture` is made: it adds the graph and the plan that its kind needs."""

import numpy as np

from game.clips import Clip
from game.textures.analysis.transitions import authored_graph, build_graph
from game.textures.controllers import planning
from game.textures.cutouts import Cutouts
from game.textures.frame_distance import FrameDistance
from game.textures.texture import Stride, Texture, Track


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
) -> Texture:
    if kind == "cycle":
        # A filmed rest is one of the walk's frames, and must not end the walk there.
        graph = authored_graph(
            len(durations_s), dict(reversed(tags.items())) if cutout == "subject" else tags
        )
    else:
        graph = build_graph(frame_distance, track, durations_s, steered=kind == "footage")
    plan = np.zeros((0, 0, 0), np.float16)
    if kind == "footage":
        plan = planning.solve(graph, track, durations_s, rotates=view == "top")
    size = clip.width, clip.height
    facts = key, clip.name, kind, view, cutout, size, length_px, durations_s, tags
    return Texture(*facts, cutouts, track, frame_distance, graph, plan, strides, plate, shortfall)
