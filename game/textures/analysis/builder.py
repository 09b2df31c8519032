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
from game.textures.texture import Graph, SideView, Stride, Texture, Track
from inference.subject.camera import CameraMotion

# Frames count as moving from this share of the cruising speed.
MOVING = 0.3


@dataclass(frozen=True, eq=False)
class Sightings:
    """A row for each of the clip's frames, in pixels that are `zoom` of the clip's."""

    packed: tuple[bytes, ...]
    shapes: extraction.Silhouettes
    clear: np.ndarray  # bool: the subject shows whole
    camera: CameraMotion
    zoom: float


def tracked_texture(
    clip: Clip,
    key: str,
    seen: Sightings,
    track: Track,
    kind: str,
    view: str,
    cutout: str,
    shortfall: str,
    plate: np.ndarray | None = None,
) -> Texture:
    """Of cut-outs that are centred on their `track` as they are: a cycle, a loop, or footage seen from above."""
    shapes, count, durations_s = seen.shapes, len(seen.packed), np.maximum(clip.playback_ms, 1) / 1000
    corners, sizes = (
        shapes.boxes[:, :2] - track.positions / seen.zoom,
        shapes.boxes[:, 2:] - shapes.boxes[:, :2],
    )
    extents = np.abs(np.hstack([corners, corners + sizes])).max(axis=1)
    pictures, cell_px = extraction.thumbnails(seen.packed, corners, np.percentile(extents[track.present], 75))
    centroids = tracking.motion_centroids(pictures, track.positions, cell_px * seen.zoom)
    moving = track.present & (track.speeds_px_s >= MOVING * track.cruise_px_s)
    cutouts = Cutouts(seen.packed, corners * seen.zoom, seen.zoom)
    cycles = {"": list(range(count)), **clip.tags} if kind == "cycle" else {}
    lengths = shapes.lengths if kind == "footage" else sizes.max(axis=1)
    return assemble_texture(
        clip,
        key,
        kind=kind,
        view=view,
        cutout=cutout,
        length_px=float(np.median(lengths[track.present])) * seen.zoom,
        tags=dict(clip.tags),
        cutouts=cutouts,
        track=replace(track, motion_centroids=centroids),
        frame_distance=frame_distance_of(pictures.reshape(count, -1), moving),
        strides={tag: measure_stride(cutouts, frames, durations_s) for tag, frames in cycles.items()},
        shortfall=shortfall,
        plate=plate,
    )


def assemble_texture(
    clip: Clip,
    key: str,
    *,
    kind: str,
    view: str,
    cutout: str,
    length_px: float,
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
    durations_s = np.maximum(clip.playback_ms, 1) / 1000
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
