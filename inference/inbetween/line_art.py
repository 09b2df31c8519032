"""Recognises line art and inks a sketch with its pen, and recognises a sketch that is already a finished frame."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from inference.inbetween.crop import Backdrop
from inference.inbetween.ink import colour_counts, strongest
from inference.inbetween.lines import LINE_LEVEL, distance_to
from inference.inbetween.motion import filled
from inference.inbetween.sketches import resized_lines, thinned, unclaimed

# In line art, no more than this share of the ink lies in strokes wider than this share of the figure.
_MOST_FILLED, _WIDEST_SHARE = 0.15, 1 / 40
# Nor do its strokes cover more than this share of the box around them.
_MOST_COVER = 0.3
# A sketch is in the keys' own style when this share of its colours are theirs, in about their amounts.
_OWN_COLOURS, _OWN_AMOUNT = 0.7, 1.35
# A sketch with under this share of the keys' length of line leaves the inner lines to them.
_FULL_LENGTH = 0.7


@dataclass(frozen=True)
class Pen:
    """What the keyframes of a piece of line art were drawn with."""

    ink: np.ndarray  # float32 (4,)
    width_px: float
    length_px: int

    @staticmethod
    def of(keys: Sequence[np.ndarray]) -> "Pen | None":
        """None unless the inks are line art."""
        if max(map(_solid_share, keys)) > _MOST_FILLED:
            return None
        spine, other = (thinned(_cover(key) >= LINE_LEVEL) > 0 for key in keys)
        if not spine.any() or not other.any():
            return None
        # A stroke's width is the ink nearby for each step of its spine.
        cover = _cover(keys[0]).astype(np.float32)
        ink, core = (cv2.blur(each, (15, 15))[spine] for each in (cover, cover * spine))
        width_px = np.median(ink / core)
        return Pen(np.percentile(keys[0][spine], 75, 0).astype(np.float32), float(width_px), int(spine.sum()))

    def inked(self, lines: np.ndarray, guess: np.ndarray, partial: bool) -> np.ndarray:
        """A sketch's lines in this pen, with those of the unsketched `guess` where it shows none."""
        apart_px = distance_to(lines)
        ink = np.clip(self.width_px / 2 + 0.5 - apart_px, 0, 1)[..., None] * self.ink
        if np.count_nonzero(lines) >= _FULL_LENGTH * self.length_px:
            return ink
        zoom = min(1, 128 / max(lines.shape))
        height, width = (max(1, round(side * zoom)) for side in lines.shape)
        small = resized_lines(lines, (width, height))
        free = unclaimed(small) if partial else (filled(small) > 0) & (distance_to(small) > 2)
        return np.maximum(ink, guess * cv2.resize(free.astype(np.float32), lines.shape[::-1])[..., None])


def as_drawn(sketch: np.ndarray, keys: Sequence[np.ndarray], backdrop: Backdrop) -> np.ndarray | None:
    """An RGBA sketch as a frame, if it is a finished drawing in the style of these inks."""
    ink = Backdrop.behind(sketch, sketch).ink(sketch)
    if ink.shape != keys[0].shape:
        ink = cv2.resize(ink, keys[0].shape[1::-1], interpolation=cv2.INTER_AREA)
    ours, *theirs = (colour_counts(each, strongest(each) >= LINE_LEVEL) for each in (ink, *keys))
    amounts = [counts.sum() for counts in theirs]
    if not min(amounts) / _OWN_AMOUNT < ours.sum() < max(amounts) * _OWN_AMOUNT:
        return None
    if np.minimum(ours, np.maximum(*theirs)).sum() < _OWN_COLOURS * ours.sum():
        return None
    if abs(_solid_share(ink) - _solid_share(keys[0])) > 2 * _MOST_FILLED:
        return None
    if sketch[..., 3].min() == 255 and _solid_share(ink) <= _MOST_FILLED:
        ink[..., 3] = strongest(ink)
    return backdrop.rgba(ink.astype(np.float32))


def _cover(ink: np.ndarray) -> np.ndarray:
    """uint8 (H, W). On opaque paper alpha is all or nothing, and a white pen has no colour."""
    dark = strongest(ink)
    return dark if dark.max() >= LINE_LEVEL else ink[..., 3]


def _solid_share(ink: np.ndarray) -> float:
    """How much of a drawing is fill and not stroke. Strokes that crowd together count as fill."""
    marks = (ink[..., 3] >= LINE_LEVEL).astype(np.uint8)
    area, (_, _, across, down) = cv2.countNonZero(marks), cv2.boundingRect(marks)
    widest = np.ones((max(4, round(_WIDEST_SHARE * max(across, down))),) * 2, np.uint8)
    solid = cv2.countNonZero(cv2.morphologyEx(marks, cv2.MORPH_OPEN, widest))
    return solid / area if 0 < area < _MOST_COVER * across * down else 1
