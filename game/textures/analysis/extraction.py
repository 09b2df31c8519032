"""Cuts the subject out of every frame, and measures its silhouette on the way."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from game.textures.analysis.background import BackgroundMatte
from game.textures.analysis.mattes import Foreground, Matte
from game.textures.analysis.reel import Reel
from game.textures.cutouts import pack, pack_jpeg, unpack

# Cells a side in the pictures that frames are compared by.
_THUMBNAIL_SIDE = 40
# Whole frames larger than this are photographs, and are kept as JPEG.
_LOSSLESS_WHOLE_PIXELS = 256 * 256
NOTHING = np.zeros((1, 1, 4), np.uint8)


@dataclass(frozen=True)
class Silhouettes:
    """One row a frame, in the reel's pixels. A frame with no subject has no area."""

    areas: np.ndarray  # (N,)
    centroids: np.ndarray  # (N, 2)
    axes: np.ndarray  # (N,) complex: the angle is twice the long axis's, the size its elongation in 0..1
    lengths: np.ndarray  # (N,), along the long axis
    boxes: np.ndarray  # (N, 4): left, top, right, bottom

    @property
    def sizes(self) -> np.ndarray:
        """(N, 2): each box's width and height."""
        return self.boxes[:, 2:] - self.boxes[:, :2]


def measure(foregrounds: list[Foreground | None]) -> Silhouettes:
    return gather([measured(foreground) for foreground in foregrounds])


def extract(reel: Reel, matte: Matte, report: Callable[[int], None]) -> tuple[tuple[bytes, ...], Silhouettes]:
    packed, rows = [], []
    as_jpeg = matte.name == "none" and reel.size[0] * reel.size[1] > _LOSSLESS_WHOLE_PIXELS
    for at, frame in enumerate(reel.frames()):
        report(at)
        # Only a background matte looks at part of a frame.
        foreground = (
            matte.foreground(frame) if isinstance(matte, BackgroundMatte) else matte.foreground(frame[:, :])
        )
        rgba = NOTHING if foreground is None else foreground.rgba
        packed.append(pack_jpeg(rgba) if as_jpeg and rgba[..., 3].all() else pack(rgba))
        rows.append(measured(foreground))
    return tuple(packed), gather(rows)


def thumbnails(packed: tuple[bytes, ...], corners: np.ndarray, reach_px: float) -> tuple[np.ndarray, int]:
    """What lies within `reach_px` of each sprite's centre, premultiplied (N, side, side, 4), and a cell's size."""
    # A whole number of pixels a cell makes the reduction an exact mean.
    cell = max(1, int(np.ceil(2 * reach_px / _THUMBNAIL_SIDE)))
    side = _THUMBNAIL_SIDE
    result = np.zeros((len(packed), side, side, 4), np.uint8)
    for at, each in enumerate(packed):
        rgba = unpack(each)
        padded = cv2.copyMakeBorder(
            cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA), cell, cell, cell, cell, cv2.BORDER_CONSTANT
        )
        left, top = corners[at] - cell
        start = (cell - 1) / 2 - cell * side / 2
        to_picture = np.array([[cell, 0, start - left], [0, cell, start - top]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        result[at] = cv2.warpAffine(cv2.blur(padded, (cell, cell)), to_picture, (side, side), flags=flags)
    return result, cell


def measured(foreground: Foreground | None) -> list[float]:
    if foreground is None:
        return [0.0] * 10
    left, top = foreground.corner
    moments = cv2.moments(cv2.extractChannel(foreground.rgba, 3))
    mass = max(moments["m00"], 1.0)
    spread = (moments["mu20"] + moments["mu02"]) / mass + 1e-6
    axis = complex(moments["mu20"] - moments["mu02"], 2 * moments["mu11"]) / mass / spread
    # An ellipse is four standard deviations long.
    length = 4 * (spread * (1 + abs(axis)) / 2) ** 0.5
    centroid = (left + moments["m10"] / mass + 0.5, top + moments["m01"] / mass + 0.5)
    box = (left, top, left + foreground.rgba.shape[1], top + foreground.rgba.shape[0])
    return [mass / 255, *centroid, axis.real, axis.imag, length, *box]


def gather(rows: list[list[float]]) -> Silhouettes:
    table = np.array(rows)
    return Silhouettes(table[:, 0], table[:, 1:3], table[:, 3] + 1j * table[:, 4], table[:, 5], table[:, 6:])
