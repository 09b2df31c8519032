"""Moves the part of a picture where things happen to the size that the network works at, and back."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from inference.inbetween.evidence import WORK_PX
from inference.inbetween.ink import from_ink, to_ink
from inference.inbetween.sketches import resized_lines, without_specks

# Up to this size art is painted pixel for pixel; larger art is steered at this size and then lifted.
_LONGEST_NATIVE_PX = 176
# With no sketch, large art is matched at about the size of the creatures that the mover learnt from.
_MATCHED_PX = 112
# Dust on a scan, up to this area, must not shrink the figure on the stage.
_SPECK_PX = 12
_MARGIN_PX = 8
# Dense flow needs a few pyramid levels to follow long moves.
_SHORTEST_SIDE_PX = 64
# Even, so that half a pixel of small art is whole pixels on the stage.
_ENLARGEMENTS = (4, 2)
# A flat backdrop covers most of the border, to within a JPEG's noise.
_BACKDROP_SHARE, _BACKDROP_NOISE = 0.6, 6
# An edge of the canvas cuts the figure off when they meet along this share of it.
_CUT_OFF_SHARE = 0.3


@dataclass(frozen=True)
class Backdrop:
    """What lies behind the figure. A flat colour is keyed out for painting, then put back."""

    opaque: bool
    colour: np.ndarray | None = None
    scenery: bool = False

    @staticmethod
    def behind(first: np.ndarray, last: np.ndarray) -> "Backdrop":
        if min(first[..., 3].min(), last[..., 3].min()) < 255:
            return Backdrop(False)
        border = np.concatenate([edge for k in (first, last) for edge in (k[0], k[-1], k[:, 0], k[:, -1])])
        colour = np.median(border[:, :3], 0).astype(np.uint8)
        if (np.abs(border[:, :3].astype(int) - colour).max(1) <= _BACKDROP_NOISE).mean() < _BACKDROP_SHARE:
            return Backdrop(True, scenery=True)
        return Backdrop(True, None if colour.min() >= 255 - _BACKDROP_NOISE else colour)

    def ink(self, rgba: np.ndarray) -> np.ndarray:
        if self.colour is None:
            return to_ink(rgba, self.opaque)
        figure = np.abs(rgba[..., :3].astype(np.int16) - self.colour).max(2) > _BACKDROP_NOISE
        return to_ink(rgba * figure[..., None], False)

    def rgba(self, ink: np.ndarray) -> np.ndarray:
        if self.colour is not None:
            behind = (1 - np.clip(ink[..., 3:], 0, 255) / 255) * (255 - self.colour)
            ink = np.dstack([ink[..., :3] + behind, ink[..., 3]])
        return from_ink(ink, self.opaque)


@dataclass(frozen=True)
class Crop:
    """A box of the picture, which may overhang it, and the box's size for the network."""

    left: int
    top: int
    size: tuple[int, int]
    work_size: tuple[int, int]
    border: int

    @staticmethod
    def around(layers: list[np.ndarray], scenery: bool, sketched: bool, goes_on: bool = False) -> "Crop":
        """The stage for all that is not zero in these inks and lines.

        Scenery, and a figure that `goes_on` past the canvas, are drawn out over the overhang.
        """
        height, width = layers[0].shape[:2]
        used: np.ndarray = np.zeros((height, width), np.uint8)
        for plane in (plane for layer in layers for plane in cv2.split(layer)):
            used |= plane
        if max(height, width) > _LONGEST_NATIVE_PX:
            used = without_specks(used, min(_SPECK_PX, np.count_nonzero(used) / 500))
        x, y, across, down = cv2.boundingRect(used) if used.any() else (0, 0, width, height)
        longest = max(across, down)
        reduced_px = _LONGEST_NATIVE_PX if sketched else _MATCHED_PX
        zoom = 1.0 if longest <= _LONGEST_NATIVE_PX else min(0.75, reduced_px / longest)
        if not sketched:
            zoom = next((times for times in _ENLARGEMENTS if times * longest <= WORK_PX), zoom)
        spans = []
        for extent in (across, down):
            work = max(_SHORTEST_SIDE_PX, extent * zoom + 2 * _MARGIN_PX)
            if zoom == 1 and not scenery and extent <= WORK_PX:
                work = min(work, WORK_PX)
            spans.append(int(np.ceil(work / 8)) * 8)
        size = (round(spans[0] / zoom), round(spans[1] / zoom))
        border = cv2.BORDER_REPLICATE if scenery or goes_on else cv2.BORDER_CONSTANT
        left, top = x - (size[0] - across) // 2, y - (size[1] - down) // 2
        return Crop(left, top, size, (spans[0], spans[1]), border)

    @property
    def reduced(self) -> bool:
        return self.work_size[0] < self.size[0]

    def cropped(self, image: np.ndarray) -> np.ndarray:
        return shifted(image, (-self.left, -self.top), self.size, self.border)

    def work_ink(self, cropped: np.ndarray) -> np.ndarray:
        how = cv2.INTER_AREA if self.reduced else cv2.INTER_NEAREST
        return cv2.resize(cropped, self.work_size, interpolation=how)

    def work_lines(self, cropped: np.ndarray) -> np.ndarray:
        return resized_lines(cropped, self.work_size)

    def restored(self, ink: np.ndarray, size: tuple[int, int], crisp: bool = False) -> np.ndarray:
        """The stage's ink, back in a picture of (width, height)."""
        how = cv2.INTER_NEAREST_EXACT if crisp else cv2.INTER_AREA
        return shifted(cv2.resize(ink, self.size, interpolation=how), (self.left, self.top), size)


def shifted(
    image: np.ndarray, by: ArrayLike, size: tuple[int, int] | None = None, border: int = cv2.BORDER_CONSTANT
) -> np.ndarray:
    matrix = np.column_stack([np.eye(2), by])
    size = size or (image.shape[1], image.shape[0])
    return cv2.warpAffine(image, matrix, size, flags=cv2.INTER_NEAREST, borderMode=border)


def cut_off(ink: np.ndarray) -> np.ndarray:
    """Whether the figure goes on past an edge of the canvas, in x and in y."""
    cover = cv2.extractChannel(ink, 3)
    _, _, across, down = cv2.boundingRect(cover)
    contacts = [np.count_nonzero(cover[:, [0, -1]], 0).max(), np.count_nonzero(cover[[0, -1]], 1).max()]
    return np.array(contacts) >= _CUT_OFF_SHARE * np.maximum([down, across], 1)
