"""Carries the paint of key frames to another frame, along the known motion of the figure beneath it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import ndimage

from game.render.figure.painter import VisiblePoints
from inference.raster.triangles import begin_raster, planes

# A point counts as hidden when what shows at its pixel is this much nearer, or is something else behind it.
_SAME_SURFACE_M = 0.05
# Paint this near the figure is her outline; an addition takes a wider strip with it, to cover its join.
_OUTLINE_PX, _JOIN_PX = 2.5, 8


class PixelAnchors:
    """Which point of the figure each pixel of a frame moves with."""

    def __init__(self, surface: VisiblePoints, size: tuple[int, int]) -> None:
        self.surface, self._size = surface, size

    @cached_property
    def _raster(self) -> tuple[np.ndarray, np.ndarray]:
        x, y, depth_m = self.surface.points[:, self.surface.triangles]
        coverage = begin_raster(x, y, depth_m, self._size)()
        triangles = np.where(coverage.keys > 0, coverage.triangle(coverage.keys), -1)
        return triangles, coverage.depth_m(coverage.keys)

    @property
    def outside(self) -> np.ndarray:
        return self._raster[0] < 0

    @cached_property
    def clearance_px(self) -> np.ndarray:
        return np.asarray(ndimage.distance_transform_edt(self.outside))

    @cached_property
    def _owners(self) -> tuple[np.ndarray, np.ndarray]:
        """The row and column that each pixel follows: its own, the limb whose outline it is, or the nearest."""
        depth_m = self._raster[1]
        rows, columns = _nearest(~self.outside)
        for shift, axis in ((1, 0), (-1, 0), (1, 1), (-1, 1)):
            beside = np.roll(rows, shift, axis), np.roll(columns, shift, axis)
            nearer = (depth_m[beside] > depth_m[rows, columns] + _SAME_SURFACE_M) & ~self.outside
            rows, columns = np.where(nearer, beside[0], rows), np.where(nearer, beside[1], columns)
        return rows, columns

    def found_in(self, other: "PixelAnchors") -> tuple[np.ndarray, np.ndarray]:
        """Where each pixel is in the other frame, as rows and columns (2, H, W), and whether it shows there."""
        rows, columns = self._owners
        triangle = self._raster[0][rows, columns]
        here, there = (each.surface.points[:, self.surface.triangles] for each in (self, other))
        x, y, depth_m = (
            a[triangle] * columns + b[triangle] * rows + c[triangle]
            for a, b, c in (planes(here[0], here[1], value) for value in there)
        )
        places = np.indices(rows.shape) + np.stack([y - 0.5 - rows, x - 0.5 - columns])
        row, column = (
            np.rint(place).astype(int).clip(0, side - 1)
            for place, side in zip(places, rows.shape, strict=True)
        )
        same = np.abs(other._raster[1][other._owners][row, column] - depth_m) < _SAME_SURFACE_M
        # Beside the figure, a pixel that lands nearer to it has met a passing limb, whose paint is not its own.
        lands_px = ndimage.map_coordinates(other.clearance_px, places, order=1, mode="nearest")
        clear = lands_px > self.clearance_px * 0.85 - 0.45
        # An outline that lies over her body cannot come from where it lay over bare canvas: it would leave a gap.
        overlying = ~self.outside & (np.indices(rows.shape) != self._owners).any(axis=0)
        gap = overlying & (lands_px > 0.7)
        return places, same & clear & ~gap


def carried(layout: PixelAnchors, keys: Sequence[tuple[PixelAnchors, np.ndarray]]) -> np.ndarray:
    """RGBA: each pixel from the first painted key that shows it, or else from the nearest pixel that has one."""
    result = np.zeros((*layout.outside.shape, 4), np.uint8)
    known = np.zeros(layout.outside.shape, bool)
    for key_layout, painting in keys:
        places, shown = layout.found_in(key_layout)
        wanted = shown & ~known
        result[wanted] = _sampled(painting, places[:, wanted])
        known |= wanted
    if known.any():
        # Paint is spread into what no key shows; farther out than her outline, that is bare canvas.
        result = result[_nearest(known)]
        result[~known & (layout.clearance_px > 1)] = keys[0][1][0, 0]
    return result


def additions(layout: PixelAnchors, painting: np.ndarray) -> np.ndarray:
    """Where paint stands out from the figure, as a hat does, with the strip that joins it to her."""
    jutting = ndimage.binary_opening(
        (np.abs(painting - painting[0, 0].astype(int)).max(axis=2) > 64) & (layout.clearance_px > _OUTLINE_PX)
    )
    return ndimage.binary_dilation(jutting, iterations=_JOIN_PX)


def _nearest(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = ndimage.distance_transform_edt(~chosen, return_distances=False, return_indices=True)
    return rows, columns


def _sampled(rgba: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Cubic, so that lines stay sharp, and weighted by alpha, so that clear pixels lend no colour."""
    weighted = rgba * np.dstack([rgba[..., 3] / 255] * 3 + [np.ones(rgba.shape[:2])])
    samples = np.column_stack(
        [ndimage.map_coordinates(plane, places, mode="nearest") for plane in weighted.transpose(2, 0, 1)]
    )
    samples[:, :3] *= 255 / np.maximum(samples[:, 3:], 1)
    samples[samples[:, 3] < 4] = 0
    return samples.round().clip(0, 255).astype(np.uint8)
