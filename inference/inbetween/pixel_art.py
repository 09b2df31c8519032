"""Recognises pixel art, and puts a painted frame back on its grid, in its palette and inside its outline."""

from dataclasses import dataclass

import cv2
import numpy as np

# At its own size, pixel art is told from smooth art by its hard edge, or else by its few colours.
_MOST_COLOURS, _LONGEST_UNSCALED_PX = 64, 320
# A grid is believed only when this many colour changes fall on it: a few rectangles would fit one by chance.
_FEWEST_GRID_LINES = 5
# Shadows and glows use a few levels of alpha, and a stray soft pixel a small share of the rim. Smooth art has more.
_MOST_ALPHAS, _SOFT_RIM_SHARE = 8, 0.25
# A colour is one of the outline's when this share of its pixels are on the rim, or it makes this share of the rim.
_OUTLINING = 0.1
# Art has an outline when those colours make this share of its rim.
_OUTLINED = 0.95
_LARGEST_PALETTE = 4096


@dataclass(frozen=True)
class PixelArt:
    cell_px: int
    offset_px: tuple[int, int]  # y, x of the first whole cell
    palette: np.ndarray  # uint8 (N, 4), straight RGBA as in the keyframes
    outside: np.ndarray  # bool (N,): the colours around the figure
    outlining: np.ndarray  # bool (N,): those that the keyframes have along its rim
    soft_cells: int  # the most that a keyframe has which are partly clear

    def snapped(self, rgba: np.ndarray, astride: bool = False) -> np.ndarray:
        """Art that may lie `astride` the cells leans to their centres, since a plain mean would melt its lines."""
        cell, (height, width) = self.cell_px, rgba.shape[:2]
        top, left = (-offset % cell for offset in self.offset_px)
        padding = (top, -(top + height) % cell, left, -(left + width) % cell)
        padded = cv2.copyMakeBorder(_tones(rgba), *padding, cv2.BORDER_REPLICATE)
        size = (padded.shape[1] // cell, padded.shape[0] // cell)
        # Just past the centre, where a move of half a cell leaves no edge.
        middle = min(cell - 1, (cell + 1) // 2)
        centres = padded[middle::cell, middle::cell]
        cells = cv2.resize(padded, size, interpolation=cv2.INTER_AREA)
        cells = (cells + centres) / 2 if astride else cells
        soft, colours = _is_soft(self.palette), self._nearest(cells, np.ones(len(self.palette), bool))
        # A blurred edge is near to a soft colour too. True soft pixels are nearest, so only those stay.
        misses = np.where(soft[colours], np.square(cells - _tones(self.palette)[colours]).sum(2), np.inf)
        surplus = soft[colours] & (misses.argsort(None).argsort().reshape(colours.shape) >= self.soft_cells)
        colours[surplus] = self._nearest(cells[surplus], ~soft)
        # A stray cell on the rim is often a blur beyond the outline, so at first it may become backdrop.
        for allowed in (self.outlining | (self.outside & ~soft), self.outlining):
            broken = _rim(self.outside[colours]) & ~self.outlining[colours]
            colours[broken] = self._nearest(cells[broken], allowed)
        whole = self.palette[colours].repeat(cell, 0).repeat(cell, 1)
        return np.ascontiguousarray(whole[top : top + height, left : left + width])

    def _nearest(self, cells: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        numbers = np.flatnonzero(allowed if allowed.any() else ~allowed)
        tones = _tones(self.palette[numbers])
        norms = (tones * tones).sum(1) / 2
        rows = np.array_split(cells, 1 + cells.size * len(tones) // 2**24)
        return numbers[np.concatenate([(row @ tones.T - norms).argmax(-1) for row in rows])]


def find_pixel_art(first: np.ndarray, last: np.ndarray, insist: bool = False) -> PixelArt | None:
    """The grid and palette that two RGBA keyframes share; None for smooth art, unless one insists."""
    keys = np.stack([first, last])
    packed = keys.view(np.uint32)[..., 0]
    clear = keys[..., 3] == 0
    if clear.any():
        packed = np.where(clear, packed.flat[clear.argmax()], packed)
    rows = np.flatnonzero((packed[:, 1:] != packed[:, :-1]).any((0, 2))) + 1
    columns = np.flatnonzero((packed[:, :, 1:] != packed[:, :, :-1]).any((0, 1))) + 1
    cell = 1
    if len(rows) and len(columns) and len(rows) + len(columns) >= 2 * _FEWEST_GRID_LINES:
        cell = int(np.gcd.reduce(np.concatenate([np.diff(rows), np.diff(columns)])))
    if not insist and cell == 1 and max(first.shape[:2]) > _LONGEST_UNSCALED_PX:
        return None
    offset = (int(rows[0] % cell), int(columns[0] % cell)) if cell > 1 else (0, 0)
    ys, xs = (np.unique([0, *range(offset[axis], first.shape[axis], cell)]) for axis in (0, 1))
    cells = np.ascontiguousarray(packed[:, ys][:, :, xs])[..., None].view(np.uint8)
    colours, counts = np.unique(cells.view(np.uint32), return_counts=True)
    commonest = np.sort(np.argsort(-counts, kind="stable")[:_LARGEST_PALETTE])
    colours, counts, palette = colours[commonest], counts[commonest], colours[commonest, None].view(np.uint8)
    outside = cells[..., 3] < 255 if clear.any() else (cells == cells[0, 0, 0]).all(3)
    rim, soft = np.stack([_rim(each) for each in outside]), _is_soft(cells)
    hard = len(np.unique(palette[:, 3])) <= _MOST_ALPHAS or soft.sum() < _SOFT_RIM_SHARE * rim.sum()
    if not (insist or cell > 1 or (hard and (clear.any() or len(colours) <= _MOST_COLOURS))):
        return None
    rim_colours = np.searchsorted(colours[:-1], cells[rim].view(np.uint32)[:, 0])
    on_rim = np.bincount(rim_colours, minlength=len(colours))
    around = np.isin(colours, cells[outside].view(np.uint32))
    outlining = on_rim > _OUTLINING * np.minimum(counts, rim.sum())
    if on_rim[outlining].sum() < _OUTLINED * rim.sum():
        outlining = ~around
    return PixelArt(cell, offset, palette, around, outlining, int(soft.sum((1, 2)).max()))


def _rim(outside: np.ndarray) -> np.ndarray:
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    return cv2.dilate(outside.astype(np.uint8), cross) > outside


def _is_soft(rgba: np.ndarray) -> np.ndarray:
    return (rgba[..., 3] > 0) & (rgba[..., 3] < 255)


def _tones(rgba: np.ndarray) -> np.ndarray:
    """float32: the colour on mid-grey, and alpha, so that neither dark nor light pixels pass for clear."""
    tones = rgba.astype(np.float32)
    tones[..., :3] = (tones[..., :3] - 128) * (tones[..., 3:] / 255)
    return tones
