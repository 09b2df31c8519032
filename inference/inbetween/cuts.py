"""Judges a gap: what moved is in-betweened, what was swapped for another drawing cuts, and the rest is lost."""

import cv2
import numpy as np

from inference.inbetween.ink import colour_counts, strongest
from inference.inbetween.model import Prediction
from inference.inbetween.motion import Motion, filled
from inference.inbetween.request import Verdict
from inference.support.flow import warp

# Two pixels this many levels apart show different things.
_CLASH_LEVEL = 60
# The keys are different drawings when, however they are moved, they agree on less than this share of the figure.
_CUT_SHARE = 0.3
# A part is lost when they clash in patches that make this share of the figure.
_LOST_SHARE = 0.12
# A swapped part, such as an eye, is at most this share of the figure, and this share of its colours change.
_LARGEST_PART, _SWAPPED_COLOURS = 0.15, 0.45
# Averaged this widely, flow carries an eye with its head and does not squeeze it shut.
_STIFFNESS_PX = 25
_SMALL, _NEAR = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8)


def judged(prediction: Prediction, motion: Motion) -> tuple[Prediction, Verdict, float]:
    """The prediction with swapped parts held as in the first key, a verdict, and the share of figure that clashes."""
    inks = [np.ascontiguousarray(key[..., [0, 1, 2, 5]]) for key in motion.keys]
    if not all(ink.any() for ink in inks):
        return prediction, "cut", 1
    stiff = np.stack([cv2.blur(flow, (_STIFFNESS_PX,) * 2) for flow in prediction.flows])
    swapped = _swapped_parts(*map(warp, inks, stiff))
    first, last = (cv2.GaussianBlur(ink, (0, 0), 1) for ink in map(warp, inks, prediction.flows))
    clash = (_clash(first, last) > swapped).astype(np.uint8)
    area = max(1, *(cv2.countNonZero(ink[..., 3]) for ink in inks))
    clashing = cv2.countNonZero(cv2.morphologyEx(clash, cv2.MORPH_OPEN, _SMALL)) / area
    covers = [ink[..., 3] > 64 for ink in (first, last)]
    agreed = np.count_nonzero(covers[0] & covers[1] & (clash == 0))
    if agreed < _CUT_SHARE * min(map(np.count_nonzero, covers)):
        return prediction, "cut", 1
    held = cv2.blur(cv2.dilate(swapped, _NEAR).astype(np.float32), (3, 3))
    flows = prediction.flows + held[..., None] * (stiff - prediction.flows)
    prediction = Prediction(flows, np.maximum(prediction.first_share, held))
    return prediction, "lost" if clashing > _LOST_SHARE else "followed", clashing


def _swapped_parts(first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """uint8 (H, W): 1 on each patch inside the figure whose colours changed, and did not just go elsewhere."""
    changed = _clash(first, last)
    inside = cv2.erode(filled(first[..., 3] & last[..., 3] & 128), _SMALL)
    count, labels = cv2.connectedComponents(cv2.dilate(changed, _NEAR))
    overall = colour_counts(first, changed) - colour_counts(last, changed)
    swapped = np.zeros_like(changed)
    for label in np.setdiff1d(np.arange(1, count), labels[changed > inside]):
        part = changed * (labels == label)
        surplus = colour_counts(first, part) - colour_counts(last, part)
        gone = np.abs(surplus.clip(np.minimum(overall, 0), np.maximum(overall, 0))).sum() / 2
        if part.sum() < min(gone / _SWAPPED_COLOURS, _LARGEST_PART * np.count_nonzero(inside)):
            swapped[labels == label] = 1
    return swapped


def _clash(first: np.ndarray, last: np.ndarray) -> np.ndarray:
    apart = cv2.absdiff(first, last)
    return (np.maximum(strongest(apart), apart[..., 3] // 2) > _CLASH_LEVEL).astype(np.uint8)
