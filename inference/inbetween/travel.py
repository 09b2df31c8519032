"""Takes out the figure's travel across the canvas, which leaves the network only its change of pose."""

from collections.abc import Sequence

import cv2
import numpy as np

from inference.inbetween.crop import cut_off, shifted
from inference.inbetween.lines import LINE_LEVEL, distance_to, trace

# The network follows a shift under this share of the figure, or this many pixels.
_LEAST_SHARE, _LEAST_PX = 0.08, 3
# A shift is the body's, and not a limb's, when it leaves at most this share of the mismatch.
_LEFT_OVER = 0.6
# A sketch that is narrower or lower than this share of the figure shows only a part of it.
_WHOLE_SHARE = 0.65
# A sharper change of speed than this bounce is a cut or a new start, and says nothing of the gap.
_SHARPEST_BEND = 2.5


def travel_shifts(inks: Sequence, time: float, lines: np.ndarray | None, cell_px: int) -> list[np.ndarray]:
    """For the first ink, the last, and those before and after: its shift into the frame, which `lines` may show.

    Shifts are multiples of `cell_px`, so that they blur nothing.
    """
    first, last = inks[:2]
    centres = [None if ink is None else centre_of(ink) for ink in inks]
    start, end, before, after = centres
    if start is None or end is None:
        return [np.zeros(2)] * len(inks)
    free = ~(cut_off(first) | cut_off(last))
    least_px = max(_LEAST_PX, _LEAST_SHARE * max(max(cv2.boundingRect(ink[..., 3])[2:]) for ink in inks[:2]))

    def rounded(shift: np.ndarray) -> np.ndarray:
        return np.rint(shift * free / cell_px) * cell_px

    whole, shifts = rounded(end - start), [np.zeros(2)] * len(inks)
    apart = not np.minimum(first[..., 3], last[..., 3]).any()
    fits = cv2.norm(shifted(first, whole), last) ** 2 < _LEFT_OVER * cv2.norm(first, last) ** 2
    if np.hypot(*whole) >= least_px and (apart or fits):
        sides = (before, start, end), (after, end, start)
        bends = [beyond - 2 * near + far for beyond, near, far in sides if beyond is not None]
        bends = [bend for bend in bends if np.hypot(*bend) <= _SHARPEST_BEND * np.hypot(*whole)] or [0]
        bend = bends[0] + time * (bends[-1] - bends[0])
        place = start + time * (end - start) - bend * time * (1 - time) / 2
        shifts = [np.zeros(2) if centre is None else place - centre for centre in centres]
    near = int(time > 0.5)
    slide = np.zeros(2) if lines is None else _slide(inks[near], shifts[near], lines, least_px)
    return [rounded(shift + slide) for shift in shifts]


def centre_of(ink: np.ndarray) -> np.ndarray | None:
    moments = cv2.moments(ink[..., 3])
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"] if moments["m00"] else None


def _slide(key: np.ndarray, shift: np.ndarray, lines: np.ndarray, least_px: float) -> np.ndarray:
    """How much further a key must go to lie under a sketch of the whole figure."""
    drawn, own = (
        np.array(cv2.boundingRect(each.astype(np.uint8))) for each in (lines >= LINE_LEVEL, key[..., 3])
    )
    slide = drawn[:2] + drawn[2:] / 2 - own[:2] - own[2:] / 2 - shift
    if (drawn[2:] <= _WHOLE_SHARE * own[2:]).any() or np.hypot(*slide) < least_px:
        return np.zeros(2)
    traced = trace(key, "drawing")
    here, there = (distance_to(shifted(traced, by))[lines >= LINE_LEVEL] for by in (shift, shift + slide))
    return slide if there.mean() < _LEFT_OVER * np.minimum(here, max(own[2:]) / 8).mean() else np.zeros(2)
