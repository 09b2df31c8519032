"""The mask of one marked frame, seen through a window about the subject."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from inference.subject.marks import Box, Mark, Point
from inference.subject.masks import (
    SPECK,
    SURE,
    Mask,
    boxiness,
    centre_of,
    crop,
    enclosing,
    share_inside,
    whole,
    window_about,
    without_specks,
)
from inference.subject.network import BOX_END, BOX_START, KEEP, Features, Network, Rivals

# The window is this many times the subject's box, which leaves room for a leg to swing out.
_ROOM = 1.35
# The model was trained on wide frames squeezed into a square, so it bears this much stretching.
_MOST_STRETCH = 1.5
_SMALLEST_WINDOW_PX = 96
# The network's edge errs inward, most of all on legs, tails and fur.
_BIAS = 0.9
# A click means a part: a smaller reading is preferred, and one that changes more than this share of the subject,
# when adding and when taking away, is a last resort.
_PART_COST, _LARGEST_PART = 0.1, {1: 1.5, -1: 0.7}
_PART_REACH = 0.15


@dataclass(frozen=True, eq=False)
class Seen:
    mask: Mask
    features: Features
    pointer: np.ndarray
    quality: float

    @classmethod
    def of(cls, rivals: Rivals, which: int, window: Box, features: Features) -> "Seen":
        logits = rivals.logits[which].clip(-SURE, SURE if rivals.presence[0] > 0 else -SURE)
        mask = Mask(window, without_specks(logits))
        return cls(mask, features, rivals.pointers[which], _quality(rivals, which))


def outline(network: Network, frame: np.ndarray, mark: Mark) -> Mask:
    return finished(marked(network, frame, mark).mask)


def marked(network: Network, frame: np.ndarray, mark: Mark) -> Seen:
    box = mark.box
    if box is None:
        features = network.encode(crop(frame, whole(frame), network.size))
        rivals = network.decode(features, _shares(mark.keep, whole(frame)), [KEEP] * len(mark.keep))
        rough = Seen.of(rivals, max(range(4), key=partial(_quality, rivals)), whole(frame), features)
        if not rough.mask.shows:
            return rough
        box = rough.mask.box
    # A part that is added may lie outside the box, and reach some way past its click.
    reach = _PART_REACH * max(box[2:])
    outside = [(x, y) for x, y in mark.keep if not (0 <= x - box[0] <= box[2] and 0 <= y - box[1] <= box[3])]
    around = enclosing(box, *((x - reach, y - reach, 2 * reach, 2 * reach) for x, y in outside))
    window = window_about(centre_of(around), window_size(around), frame)
    seen = boxed(network, network.encode(crop(frame, window, network.size)), box, window)
    for points, sign in ((mark.keep, 1), (mark.leave_out, -1)):
        for point in points:
            seen = _clicked(network, seen, point, sign)
    return seen


def boxed(network: Network, features: Features, box: Box, window: Box) -> Seen:
    """The reading that is clean and fills the box. The first alone may be a horse's saddle, or the wall behind."""
    corners = _shares([box[:2], (box[0] + box[2], box[1] + box[3])], window)
    rivals = network.decode(features, corners, [BOX_START, BOX_END])

    def score(which: int) -> float:
        found = Mask(window, without_specks(rivals.logits[which]))
        fills = share_inside(box, found.box) + 0.5 * share_inside(found.box, box)
        return _quality(rivals, which) + fills - 0.6 * boxiness(found.logits > 0)

    return Seen.of(rivals, max(range(4), key=score), window, features)


def _clicked(network: Network, seen: Seen, point: Point, sign: int) -> Seen:
    """Adds or takes away the part under a click, and changes nothing else.

    Given to the network beside the box, a click would redraw the whole mask, and often mottle it.
    """
    window, logits = seen.mask.window, sign * seen.mask.logits
    if sign * seen.mask.over((*point, 1, 1), (1, 1)).item() + sign * _BIAS > 0:
        return seen
    rivals = network.decode(seen.features, _shares([point], window), [KEEP])

    def score(which: int) -> float:
        changed = np.sum((rivals.logits[which] > 0) & (logits < 0)) / max(np.sum(seen.mask.logits > 0), 1)
        last_resort = 1.0 if changed > _LARGEST_PART[sign] else 0.0
        return _quality(rivals, which) - _PART_COST * changed - last_resort

    part = rivals.logits[max(range(4), key=score)].clip(-SURE, SURE)
    # Two masks that meet are both in doubt along their border, which would leave a hairline.
    part = cv2.dilate(part, np.ones((3, 3), np.uint8)) if sign < 0 else part + _BIAS
    return replace(seen, mask=Mask(window, without_specks(sign * np.maximum(logits, part))))


def _shares(points: Sequence[Point], window: Box) -> list[list[float]]:
    return ((np.array(points, float) - window[:2]) / window[2:]).clip(0, 1).tolist()


def finished(mask: Mask) -> Mask:
    logits = without_specks((mask.logits + _BIAS).clip(-SURE, SURE))
    return Mask(mask.window, _without_pinholes(logits))


def window_size(box: Box) -> np.ndarray:
    size = _ROOM * np.array(box[2:])
    return np.maximum(size, max(size.max() / _MOST_STRETCH, _SMALLEST_WINDOW_PX))


def _quality(rivals: Rivals, which: int) -> float:
    """The network's own opinion, and how little of the mask it is in doubt about."""
    logits = rivals.logits[which]
    return float(rivals.overlaps[which] + np.sum(logits > 1.5) / max(np.sum(logits > -1.5), 1)) / 2


def _without_pinholes(logits: np.ndarray) -> np.ndarray:
    """Fills the small holes that the network is unsure of. It is sure of a gap between legs."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((logits <= 0).view(np.uint8), connectivity=4)
    doubted = np.bincount(labels[logits < -2], minlength=count) == 0
    holes = (np.arange(count) > 0) & doubted & (stats[:, cv2.CC_STAT_AREA] < SPECK * np.sum(logits > 0))
    return np.where(holes[labels], np.float32(3), logits)
