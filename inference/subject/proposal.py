"""Proposes a subject when nobody has marked one: the thing that moves against its surroundings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from inference.subject.marks import Box, Mark
from inference.subject.masks import Mask, centre_of, crop, whole, window_about
from inference.subject.network import BOX_END, BOX_START, KEEP, Network
from inference.subject.prompting import boxed, finished, window_size
from inference.subject.saliency import root_motion, small_grey

# Motion is measured at this many moments, over this many steps each. The network sees the clearest few,
# and the best of what it finds there again from close up.
_MOMENTS, _STEPS, _CLEAREST, _FINALISTS = 8, 3, 3, 2
_STEP_S = 1 / 25
# Legs move more than a body, so the whole shows at a low level, and parts from its neighbours at a high one.
_LEVELS = (0.15, 0.3, 0.55)
_BLOBS = 2
# The box is loosened by each of these shares in turn, and drawn again round what the network finds in it.
_SLACKS = (0.12, 0.06, 0.03)
_LEAST_AREA, _MOST_AREA = 0.001, 0.7
# Below this score, what moves is not a thing with an outline: water, leaves, or nothing at all.
_LEAST_SCORE = 0.2


@dataclass(frozen=True, eq=False)
class _Candidate:
    frame: int
    box: Box
    area: float
    pointer: np.ndarray
    score: float


def propose(
    network: Network,
    frames: Sequence[np.ndarray],
    among: range,
    frame_s: float,
    report: Callable[[float], None],
) -> Mark | None:
    step = max(1, min(round(_STEP_S / frame_s), (len(among) - 1) // _STEPS))
    starts = among[: max(1, len(among) - step * _STEPS)]
    moments = sorted({starts[round(at)] for at in np.linspace(0, len(starts) - 1, _MOMENTS)})
    saliencies = {}
    for done, at in enumerate(moments):
        report(0.3 * done / len(moments))
        run = range(at, among.stop, step)[: _STEPS + 1]
        if len(run) > 1:
            saliencies[at] = root_motion([small_grey(frames[each]) for each in run])
    leaders = []
    for done, at in enumerate(sorted(saliencies, key=lambda at: -_clearness(saliencies[at]))[:_CLEAREST]):
        report(0.3 + 0.7 * done / _CLEAREST)
        found = _candidates(network, frames[at], at, saliencies[at])
        leader = max(found, key=lambda each: each.score, default=None)
        if leader and leader.score >= _LEAST_SCORE:
            leaders.append(leader)
    if not leaders:
        return None
    backed = [replace(each, score=each.score * _support(each, leaders)) for each in leaders]
    finalists = sorted(backed, key=lambda each: -each.score)[:_FINALISTS]
    best = max(
        (_close_up(network, frames[each.frame], each) for each in finalists), key=lambda each: each.score
    )
    return Mark(best.frame, best.box)


def _close_up(network: Network, frame: np.ndarray, candidate: _Candidate) -> _Candidate:
    """With the box of the whole thing, since motion often misses a planted foot, and marked down if unclear."""
    box = candidate.box
    window = window_about(centre_of(box), 1.15 * window_size(box), frame)
    features = network.encode(crop(frame, window, network.size))
    for slack in _SLACKS:
        size = np.add(box[2:], slack * max(box[2:]))
        seen = boxed(network, features, window_about(centre_of(box), size, frame), window)
        if not seen.mask.shows:
            return replace(candidate, score=0.1 * candidate.score)
        box = finished(seen.mask).box
    return replace(candidate, box=box, score=candidate.score * seen.quality**3)


def _support(candidate: _Candidate, leaders: list[_Candidate]) -> float:
    """The subject is the same thing at every moment, and of much the same size."""
    total = 0.0
    for other in leaders:
        lengths = np.linalg.norm(candidate.pointer) * np.linalg.norm(other.pointer)
        likeness = max(0.0, float(candidate.pointer @ other.pointer / lengths))
        total += other.score * likeness * min(1.0, candidate.area / other.area) ** 0.5
    return total


def _blobs(saliency: np.ndarray, level: float) -> Iterator[np.ndarray]:
    count, labels = cv2.connectedComponents((saliency > level).view(np.uint8))
    masses = np.bincount(labels.ravel(), (saliency * _central(saliency.shape)).ravel(), count)[1:]
    return (
        labels == label + 1 for label in np.argsort(-masses)[:_BLOBS] if masses[label] > 0.2 * masses.max()
    )


def _central(shape: tuple[int, ...]) -> np.ndarray:
    """Whoever films keeps the subject away from the edges."""
    down, across = (np.sin(np.linspace(0.15, np.pi - 0.15, side)) ** 0.5 for side in shape)
    return np.outer(down, across)


def _clearness(saliency: np.ndarray) -> float:
    """How nearly the saliency is one even blob."""
    return max((_fit(blob, saliency) for blob in _blobs(saliency, _LEVELS[1])), default=0.0)


def _fit(inside: np.ndarray, saliency: np.ndarray) -> float:
    """Soft intersection over union."""
    moving = np.minimum(1.6 * saliency, 1)
    weights = _central(saliency.shape)
    return float((moving * weights)[inside].sum() / (inside.sum() + (moving**2 * weights)[~inside].sum() + 1))


def _candidates(network: Network, frame: np.ndarray, at: int, saliency: np.ndarray) -> Iterator[_Candidate]:
    features = network.encode(crop(frame, whole(frame), network.size))
    size = np.array(saliency.shape[::-1])
    for blob in (blob for level in _LEVELS for blob in _blobs(saliency, level)):
        corner, sides = np.reshape(cv2.boundingRect(blob.view(np.uint8)), (2, 2)) / size
        depths = cv2.distanceTransform(np.pad(blob, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
        deepest = (np.array(cv2.minMaxLoc(depths)[3]) + 0.5) / size
        for points, labels in (([corner, corner + sides], [BOX_START, BOX_END]), ([deepest], [KEEP])):
            rivals = network.decode(features, np.array(points).tolist(), labels)
            for logits, overlap, pointer in zip(rivals.logits, rivals.overlaps, rivals.pointers, strict=True):
                inside = _main_parts(cv2.resize(logits, saliency.shape[::-1]) > 0)
                if _LEAST_AREA < inside.mean() < _MOST_AREA:
                    box = Mask(whole(frame), inside.astype(np.float32)).box
                    score = _fit(inside, saliency) * float(overlap) ** 0.5
                    yield _Candidate(at, box, float(inside.mean()), pointer, score)


def _main_parts(inside: np.ndarray) -> np.ndarray:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(inside.view(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA]
    return inside & (areas > 0.03 * areas[1:].sum())[labels]
