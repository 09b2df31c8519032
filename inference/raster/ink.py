"""Inks the figure: silhouettes and seams, stamped at sub-pixel positions so that they come out smooth."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from inference.raster.triangles import Coverage, counting

INK = (44, 24, 52)
_LINE_M, _THINNEST_LINE_PX = 0.0085, 1.5
# A silhouette starts as a hairline where it stands this far in front of what is behind it, and reaches
# full weight at the second distance. So lines taper away where a limb joins the body.
_GAP_M = (0.002, 0.07)
_SEAM_WEIGHT = 0.2
_THINNEST = 0.45
_WEIGHTS = 6
_SUBPIXELS = 4


@dataclass(frozen=True)
class Edges:
    ends: np.ndarray  # (2, E) points, in the winding order of the edge's first face
    faces: np.ndarray  # (2, E)
    seams: np.ndarray  # (E,) True where a line is drawn across the surface


def shared_edges(faces: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For faces (corners, F): each edge's ends (2, E) and faces (2, E), and whether it is an open rim (E,).

    A rim has one face, which is given twice.
    """
    starts, ends = faces.ravel().astype(np.int64), np.roll(faces, -1, axis=0).ravel()
    names = np.minimum(starts, ends) * (starts.max(initial=0) + 1) + np.maximum(starts, ends)
    order = np.argsort(names, kind="stable")
    _, begins, counts = np.unique(names[order], return_index=True, return_counts=True)
    first, second = order[begins], order[begins + counts - 1]
    return np.stack([starts[first], ends[first]]), np.stack([first, second]) % faces.shape[1], counts == 1


def line_width_px(px_per_m: float) -> float:
    return max(_LINE_M * px_per_m, _THINNEST_LINE_PX)


def pen_reach_px(line_px: float) -> int:
    """How far from a line its ink, and the probes beside it, can fall."""
    return int(line_px / 2) + 3


def ink_lines(
    edges: Edges, points: np.ndarray, facing: np.ndarray, coverage: Coverage, px_per_m: float, line_px: float
) -> np.ndarray:
    """Ink (height, width) uint8, for `points` (3, V) on the canvas and whether each face is `facing` us."""
    height, width = coverage.keys.shape
    first, second = facing.take(edges.faces)
    chosen = np.flatnonzero((first != second) | (first & edges.seams))
    start, end = points.take(edges.ends[0].take(chosen), 1), points.take(edges.ends[1].take(chosen), 1)
    run = end - start
    length_px = np.maximum(np.hypot(run[0], run[1]), np.float32(1e-3))
    # +1 or -1 picks the side of a silhouette that its own surface is not on; a seam has 0 and probes itself.
    side = first.take(chosen).astype(np.float32) - second.take(chosen)
    dabs = np.ceil(length_px / max(0.8, line_px / 3))
    table = np.vstack([start, run / dabs, -run[1] * side / length_px, run[0] * side / length_px])

    edge, step = counting(dabs.astype(np.intp))
    table = table.take(edge, 1)
    x, y, depth_m = table[:3] + table[3:6] * (step.astype(np.float32) + np.float32(0.5))
    probe = (y + table[7]).astype(np.intp) * width + (x + table[6]).astype(np.intp)
    gap_m = depth_m - coverage.depth_m(coverage.keys.take(probe, mode="clip"))
    seam = (side == 0).take(edge)
    reach = pen_reach_px(line_px) - 1
    inside = (x >= reach) & (x < width - reach) & (y >= reach) & (y < height - reach)
    shown = np.flatnonzero(inside & (gap_m > np.where(seam, -0.003 - 1.2 / px_per_m, _GAP_M[0])))
    weight = np.where(seam, np.float32(_SEAM_WEIGHT), np.minimum(gap_m / _GAP_M[1], 1)).take(shown)

    stamps, rows, columns = _stamps(round(line_px, 1))
    x, y = (x.take(shown) * _SUBPIXELS).astype(np.intp), (y.take(shown) * _SUBPIXELS).astype(np.intp)
    stamp = ((weight * (_WEIGHTS - 1)).astype(np.intp) * _SUBPIXELS + y % _SUBPIXELS) * _SUBPIXELS
    pixels = (y // _SUBPIXELS * width + x // _SUBPIXELS) + (rows * width + columns)[:, None]
    ink = np.zeros(height * width, np.uint8)
    np.maximum.at(ink, pixels.ravel(), stamps.take(stamp + x % _SUBPIXELS, 1).ravel())
    return ink.reshape(height, width)


def lay_ink(canvas: np.ndarray, ink: np.ndarray, colour: tuple[int, int, int]) -> None:
    """Onto a flat canvas of packed pixels, whose clear ones already have the ink's colour."""
    inked = np.flatnonzero(ink > 0)
    cover = ink.take(inked).astype(np.uint16)
    under = canvas.take(inked).view(np.uint8).reshape(-1, 4)
    for channel, value in enumerate((*colour, 255)):
        under[:, channel] = (under[:, channel] * (255 - cover) + value * cover) // 255
    canvas[inked] = under.view(np.uint32).ravel()


@lru_cache(maxsize=16)
def _stamps(line_px: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Round dabs (pixels, weights * offsets), and each of those pixels' row and column from the centre."""
    reach = pen_reach_px(line_px) - 1
    rows, columns = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1, 1, 1, 1)
    offsets = (np.arange(_SUBPIXELS) + 0.5) / _SUBPIXELS - 0.5
    radius = np.linspace(_THINNEST, 1, _WEIGHTS)[:, None, None] * line_px / 2
    cover = np.clip(radius + 0.5 - np.hypot(rows - offsets[:, None], columns - offsets), 0, 1)
    stamps = (cover.reshape(len(rows), -1) * 255).round().astype(np.uint8)
    used = stamps.max(axis=1) > 24
    return stamps[used], rows.ravel()[used], columns.ravel()[used]
