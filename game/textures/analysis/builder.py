"""The one place where a `Texture` is made: it adds the graph and the plan that its kind needs."""

from dataclasses import dataclass, replace

import numpy as np

from game.clips import Clip
from game.textures.analysis import extraction, tracking
from game.textures.analysis.strides import measure_stride
from game.textures.analysis.transitions import authored_graph, build_graph
from game.textures.controllers import planning
from game.textures.cutouts import Cutouts
from game.textures.frame_distance import FrameDistance, frame_distance_of
from game.textures.texture import Graph, SideView, Texture, Track
from inference.subject.camera import CameraMotion

# Frames count as moving from this share of the cruising speed.
MOVING = 0.3


@dataclass(frozen=True, eq=False)
class Sightings:
    """A clip's cut-outs, with a row for each frame, in pixels that are `zoom` of the clip's."""

    clip: Clip
    key: str
    cutout: str
    packed: tuple[bytes, ...]
    shapes: extraction.Silhouettes
    clear: np.ndarray  # bool: the subject shows whole
    camera: CameraMotion
    zoom: float = 1.0
    shortfall: str = ""
    plate: np.ndarray | None = None

    @property
    def durations_s(self) -> np.ndarray:
        return np.maximum(self.clip.playback_ms, 1) / 1000

    @property
    def frame_s(self) -> float:
        return float(np.median(self.durations_s))


def tracked_texture(seen: Sightings, kind: str, view: str) -> Texture:
    """Of cut-outs that are used as they are: a cycle, a loop, or footage seen from above."""
    shapes, count, tags = seen.shapes, len(seen.packed), dict(seen.clip.tags)
    if kind == "footage":
        track = tracking.follow(shapes, seen.clear, seen.durations_s, seen.zoom)
    else:
        centre = np.median(shapes.centroids[shapes.areas > 0], axis=0).round()
        track = tracking.stand(centre * seen.zoom, seen.clear)
    corners = shapes.boxes[:, :2] - track.positions / seen.zoom
    extents = np.abs(np.hstack([corners, corners + shapes.sizes])).max(axis=1)
    pictures, cell_px = extraction.thumbnails(seen.packed, corners, np.percentile(extents[seen.clear], 75))
    centroids = tracking.motion_centroids(pictures, track.positions, cell_px * seen.zoom)
    track = replace(track, motion_centroids=centroids)
    moving = seen.clear & (track.speeds_px_s >= MOVING * track.cruise_px_s)
    cutouts = Cutouts(seen.packed, corners * seen.zoom, seen.zoom)
    distance, strides = frame_distance_of(pictures.reshape(count, -1), moving), {}
    if kind == "cycle":
        graph, cycles = authored_graph(count, tags), {"": list(range(count)), **tags}
        strides = {tag: measure_stride(cutouts, frames, seen.durations_s) for tag, frames in cycles.items()}
    else:
        graph = build_graph(distance, track, seen.durations_s, steered=kind == "footage")
    lengths = shapes.lengths if kind == "footage" else shapes.sizes.max(axis=1)
    length_px = float(np.median(lengths[seen.clear])) * seen.zoom
    return replace(
        assembled(seen, kind, view, length_px, tags, cutouts, track, distance, graph), strides=strides
    )


def assembled(
    seen: Sightings,
    kind: str,
    view: str,
    length_px: float,
    tags: dict[str, list[int]],
    cutouts: Cutouts,
    track: Track,
    distance: FrameDistance,
    graph: Graph,
    side: SideView | None = None,
) -> Texture:
    """With the plan that footage is steered by."""
    clip, no_plan = seen.clip, np.zeros((0, 0, 0), np.float16)
    facts = (
        seen.key,
        clip.name,
        kind,
        view,
        seen.cutout,
        (clip.width, clip.height),
        length_px,
        seen.durations_s,
    )
    texture = Texture(
        *facts, tags, cutouts, track, distance, graph, no_plan, {}, seen.plate, seen.shortfall, side=side
    )
    return replace(texture, plan=planning.solve(texture)) if kind == "footage" else texture
