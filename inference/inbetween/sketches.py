"""Reads an artist's sketch as thin lines, whatever it was drawn with and on, and finds its style."""

from collections.abc import Sequence

import cv2
import numpy as np

from inference.inbetween.evidence import Tracing
from inference.inbetween.ink import strongest
from inference.inbetween.lines import LINE_LEVEL, distance_to, enclosed

# A mark must stand this many levels clear of the paper, and this many times clear of its grain.
_FAINTEST_MARK, _GRAIN_MARGIN = 14, 5
# Strokes count as thick when this share of their pixels has a 2x2 block of stroke around it.
_THICK_SHARE = 0.25
# A stroke speaks for the figure this far around it, at the network's size.
_CLAIMED_PX = 10
# A partial sketch is at most this share of the outline's length, and leaves at least this share unclaimed.
_PARTIAL_LENGTH, _PARTIAL_GAP = 0.7, 0.3
_NEIGHBOUR_BITS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.float32)


def sketch_lines(sketch: np.ndarray | None, size: tuple[int, int]) -> np.ndarray | None:
    """An RGBA sketch's lines at (width, height), or None if there is no sketch or it is blank."""
    if sketch is None:
        return None
    lines = resized_lines(read_lines(sketch), size)
    return lines if lines.any() else None


def read_lines(sketch: np.ndarray) -> np.ndarray:
    """RGBA to lines. Thin lines keep their shades; thick strokes become their centre lines."""
    marks, grainy = _marks(sketch)
    if not marks.any():
        return marks
    lines = cv2.convertScaleAbs(marks, alpha=255 / np.percentile(marks[marks > 0], 97))
    lines[lines < LINE_LEVEL] = 0
    strong = (lines > 190).astype(np.uint8)
    if not grainy and cv2.erode(strong, np.ones((2, 2), np.uint8)).sum() < _THICK_SHARE * strong.sum():
        return lines
    return thinned(lines > 90)


def resized_lines(lines: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Lines at another (width, height), as thin and as strong as they were."""
    shrink = lines.shape[1] / size[0]
    if size == lines.shape[::-1]:
        return lines
    if shrink < 1:
        return thinned(cv2.resize(lines, size, interpolation=cv2.INTER_LINEAR) > LINE_LEVEL * 1.5)
    means = cv2.resize(lines.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    small = cv2.convertScaleAbs(means, alpha=shrink)
    return small if ((lines > 0) & (lines < 255)).any() else thinned(small > 70)


def likest(lines: np.ndarray, tracings: Sequence[Tracing]) -> Tracing:
    """The way of tracing the keyframes that looks most like this sketch."""
    drawn = lines >= LINE_LEVEL
    to_sketch = distance_to(lines)

    def unlikeness(key: np.ndarray) -> float:
        traced = key >= LINE_LEVEL
        if not traced.any() or not drawn.any():
            return np.inf
        apart_px = np.minimum(to_sketch[traced], 8).mean() + np.minimum(distance_to(key)[drawn], 8).mean()
        length, strength = traced.sum() / drawn.sum(), key[traced].mean() / lines[drawn].mean()
        return float(0.25 * apart_px + abs(np.log(length)) + abs(np.log(strength)))

    return min(tracings, key=lambda tracing: min(unlikeness(tracing.first), unlikeness(tracing.last)))


def is_partial(lines: np.ndarray, outlines: Tracing) -> bool:
    """Whether the sketch shows only a piece of the figure: few lines, open, and far from much of it."""
    drawn = lines >= LINE_LEVEL
    keys = [key >= LINE_LEVEL for key in (outlines.first, outlines.last)]
    long = drawn.sum() > _PARTIAL_LENGTH * min(key.sum() for key in keys)
    if long or np.count_nonzero(enclosed(lines)) > 2 * drawn.sum():
        return False
    far = unclaimed(lines)
    return all(far[key].mean() > _PARTIAL_GAP for key in keys)


def unclaimed(lines: np.ndarray) -> np.ndarray:
    """bool (H, W): where a partial sketch says nothing."""
    return distance_to(lines) > _CLAIMED_PX


def thinned(mask: np.ndarray) -> np.ndarray:
    """Centre lines, by Zhang and Suen's peeling."""
    kept: np.ndarray = mask.astype(np.uint8)
    before = np.zeros_like(kept)
    while not np.array_equal(before, kept):
        before = kept.copy()
        for survives in _SURVIVES:
            kept &= cv2.LUT(cv2.filter2D(kept, -1, _NEIGHBOUR_BITS, borderType=cv2.BORDER_CONSTANT), survives)
    return kept * 255


def _survival(side: int) -> np.ndarray:
    ring = (np.arange(256)[:, None] >> np.arange(8)) & 1
    runs = (np.roll(ring, -1, 1) > ring).sum(1)
    north, east, south, west = np.roll(ring, 4 * side, 1)[:, ::2].T
    exposed = (east & south & (north | west)) == 0
    return (~((runs == 1) & (ring.sum(1) >= 3) & (ring.sum(1) <= 6) & exposed)).astype(np.uint8)


_SURVIVES = (_survival(0), _survival(1))


def _marks(sketch: np.ndarray) -> tuple[np.ndarray, bool]:
    """uint8 (H, W): how far each pixel stands out from the paper, 0 within its grain; and whether it has grain."""
    alpha = sketch[..., 3]
    rgb = cv2.cvtColor(sketch, cv2.COLOR_RGBA2RGB)
    if alpha.min() < 255:
        # Strokes of any colour on a clear sheet; a filled figure instead has its lines in its colours.
        widest_stroke = np.ones((max(7, max(alpha.shape) // 24),) * 2, np.uint8)
        solid = cv2.erode((alpha > 128).astype(np.uint8), widest_stroke)
        if solid.sum() <= 0.1 * (alpha > 128).sum():
            return np.where(alpha < _FAINTEST_MARK, 0, alpha).astype(np.uint8), False
        rgb = 255 - cv2.multiply(255 - rgb, cv2.merge([alpha] * 3), scale=1 / 255)
    marks = strongest(cv2.absdiff(rgb, _paper(rgb)))
    grain = float(np.percentile(marks[::2, ::2], 40))
    marks[marks < max(_FAINTEST_MARK, _GRAIN_MARGIN * grain)] = 0
    if grain == 0:
        return marks, False
    return without_specks(marks, 3), True


def without_specks(marks: np.ndarray, area_px: float) -> np.ndarray:
    """uint8 (H, W), less the pieces that are no larger than this."""
    _, labels, pieces, _ = cv2.connectedComponentsWithStats(marks)
    return np.where(pieces[labels.astype(int), cv2.CC_STAT_AREA] > area_px, marks, np.uint8(0))


def _paper(rgb: np.ndarray) -> np.ndarray:
    """The sheet without its marks, however unevenly it is lit."""
    if (rgb[::2, ::2] == 255).mean() > 0.3:
        return np.full_like(rgb, 255)
    small = cv2.resize(rgb, (96, 96), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(cv2.medianBlur(small, 31), rgb.shape[1::-1])
