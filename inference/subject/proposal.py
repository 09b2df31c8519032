"""Proposes a subject when nobody has marked one: the thing that moves against its surroundings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from inference.subject.masks import (
    Mask,
    boxiness,
    centre_of,
    crop,
    largest_piece_share,
    share_inside,
    whole,
    window_about,
)
from inference.subject.network import BOX_END, BOX_START, KEEP, Network
from inference.subject.prompting import boxed, finished, window_size
from inference.subject.saliency import Moment, is_handheld, motion_saliency

# The network sees the clearest few moments, and the best of what it finds there again from close up.
_CLEAREST = 3
# Legs move more than a body, so the whole shows at a low level, and parts from its neighbours at a high one.
_LEVELS = (0.15, 0.3, 0.55)
_BLOBS = 2
# The box is loosened by each of these shares in turn, and drawn again round what the network finds in it.
_SLACKS = (0.02, 0.12, 0.06, 0.03)
_LEAST_AREA, _MOST_AREA = 0.001, 0.7
# Below this score, what moves is not a thing with an outline: water, leaves, or nothing at all.
_LEAST_SCORE = 0.2
# From close up, a score under the first may be of a part, and the other moments are searched too. Under the second
# it is of a floor or a wall.
_CONVINCING, _LEAST_FINAL_SCORE = 0.18, 0.07
# By how many of the picture's edges it comes this near, as a share of its side.
_EDGE_WEIGHTS, _AT_EDGE = (1.0, 0.7, 0.45, 0.25, 0.1), 0.012
_SMALL = 0.008
# A whole scores this share of what its part does, and is between these times as large.
_NEARLY_AS_LIKELY, _WHOLE = 0.8, (1.2, 2.2)
# An outline this clean ends the search, and is worth offering. Under the second, it is of no thing at all.
_SURE, _LEAST_SURE = 0.8, 0.58
# Under a fixed camera, a pendulum or a fire plays better as whole frames than as a doubtful cut-out.
_LEAST_SURE_WHEN_STILL = 0.74
# Another subject has at least this score, and this share of the likeliest one's area.
_MOST_TRIED, _LEAST_RIVAL_SCORE, _LEAST_RIVAL_AREA = 4, 0.13, 0.15
_ALIKE = 0.8
# The weight of the middle of the picture, to this power, stands in for motion.
_FRAMING = 16


@dataclass(frozen=True, eq=False)
class Proposal:
    moment: Moment
    mask: Mask  # in the pixels of the moment's frame
    look: np.ndarray  # a unit vector: the root of how much it has of each colour
    score: float
    sureness: float = 0.0  # 0..1: how clean its outline is from close up


def propose(network: Network, moments: list[Moment], report: Callable[[float], None]) -> Iterator[Proposal]:
    """The likeliest subject, if there is one. Any others that are likely follow, and take longer to find."""
    saliencies = {each: motion_saliency(each.greys) for each in moments if len(each.greys) > 1}
    clearest_first = sorted(saliencies, key=lambda moment: -_clearness(saliencies[moment]))
    clearest, others = clearest_first[:_CLEAREST], clearest_first[_CLEAREST:]
    handheld = is_handheld(moments)
    finalists, found = _finalists(network, {each: saliencies[each] for each in clearest}, report)
    if finalists and max(each.score for each in finalists) < _CONVINCING:
        more, candidates = _finalists(network, {each: saliencies[each] for each in others}, report)
        finalists += [each for each in more if each.sureness >= _SURE]
        found, others = found + candidates, []
    least_sure = _LEAST_SURE if handheld else _LEAST_SURE_WHEN_STILL
    likely = [each for each in finalists if each.sureness >= least_sure and each.score >= _LEAST_FINAL_SCORE]
    if finalists and handheld and not likely:
        # Water or leaves move more than the subject does, so it is whatever the camera is kept on.
        framed = {each: _central(saliencies[each].shape) ** _FRAMING for each in clearest}
        finalists, found = _finalists(network, framed, report)
        likely = [each for each in finalists if each.sureness >= _SURE]
    if not likely:
        return
    chosen = [max(likely, key=lambda each: each.score)]
    yield chosen[0]

    for moment in others:
        found += _candidates(network, moment, saliencies[moment])
    whole_things = [each for each in found if each.score >= _LEAST_RIVAL_SCORE and not _edges_met(each)]
    for candidate in sorted(whole_things, key=lambda each: -each.score):
        is_large = candidate.mask.area_px >= _LEAST_RIVAL_AREA * chosen[0].mask.area_px
        if len(chosen) < _MOST_TRIED and is_large and _is_another(candidate, chosen, whole_things):
            chosen.append(_close_up(network, _whole_of(candidate, found)))
            if chosen[-1].sureness >= _SURE and chosen[-1].score >= _LEAST_RIVAL_SCORE:
                yield chosen[-1]


def _finalists(
    network: Network, saliencies: dict[Moment, np.ndarray], report: Callable[[float], None]
) -> tuple[list[Proposal], list[Proposal]]:
    """The leaders from close up, as far as the first that is sure, and every candidate that there was."""
    found, leaders = [], []
    for done, (moment, saliency) in enumerate(saliencies.items()):
        report(done / len(saliencies))
        candidates = list(_candidates(network, moment, saliency))
        found += candidates
        leader = max(candidates, key=lambda each: each.score, default=None)
        if leader and leader.score >= _LEAST_SCORE:
            leaders.append(_whole_of(leader, candidates))
    finalists: list[Proposal] = []
    backed = (replace(each, score=each.score * _support(each, leaders)) for each in leaders)
    for leader in sorted(backed, key=lambda each: -each.score):
        if all(each.sureness < _SURE for each in finalists):
            finalists.append(_close_up(network, leader))
    return finalists, found


def _whole_of(part: Proposal, others: list[Proposal]) -> Proposal:
    """The largest that holds it and is nearly as likely, since legs move more than a body."""
    inside = part.mask.logits > 0
    wholes = [
        each
        for each in others
        if each.moment is part.moment
        and each.score >= _NEARLY_AS_LIKELY * part.score
        and _WHOLE[0] <= each.mask.area_px / part.mask.area_px <= _WHOLE[1]
        and largest_piece_share(each.mask) > 0.97
        and np.mean(each.mask.logits[inside] > 0) > 0.9
    ]
    return replace(max(wholes, key=lambda each: each.mask.area_px, default=part), score=part.score)


def _is_another(candidate: Proposal, chosen: list[Proposal], others: list[Proposal]) -> bool:
    """It is clear of each chosen one, wherever that is in its frame, or else of other colours."""
    for each in chosen:
        here = (other for other in (each, *others) if other.moment is candidate.moment)
        same = max(here, key=lambda other: (other is each, other.look @ each.look))
        boxes = same.mask.box, candidate.mask.box
        overlaps = max(share_inside(*boxes), share_inside(*boxes[::-1])) > 0.5
        is_here = same.look @ each.look > _ALIKE
        if (is_here and overlaps) or (
            each.moment is not candidate.moment and candidate.look @ each.look > _ALIKE
        ):
            return False
    return True


def _edges_met(candidate: Proposal) -> int:
    left, top, width, height = np.divide(candidate.mask.box, whole(candidate.moment.frame)[2:] * 2)
    return int(np.sum(np.array([left, top, 1 - left - width, 1 - top - height]) < _AT_EDGE))


def _close_up(network: Network, candidate: Proposal) -> Proposal:
    """The whole thing, since motion often misses a planted foot, and marked down if unclear."""
    frame, mask = candidate.moment.frame, candidate.mask
    window = window_about(centre_of(mask.box), 1.15 * window_size(mask.box), frame)
    features = network.encode(crop(frame, window, network.size))
    readings = []
    for slack in _SLACKS:
        size = np.add(mask.box[2:], slack * max(mask.box[2:]))
        seen = boxed(network, features, window_about(centre_of(mask.box), size, frame), window)
        if not seen.mask.shows:
            break
        mask = finished(seen.mask)
        sureness = seen.quality * (1 - 0.5 * boxiness(mask.logits > 0))
        readings.append(replace(candidate, mask=mask, score=candidate.score * sureness**3, sureness=sureness))
    # A looser box finds a foot, but may also let in a cloud, and the outline is then in doubt.
    return max(
        readings, key=lambda each: each.sureness * max(each.mask.area_px, 1) ** 0.15, default=candidate
    )


def _support(candidate: Proposal, leaders: list[Proposal]) -> float:
    """The subject is the same thing at every moment, and of much the same size."""
    sizes = (min(1.0, candidate.mask.area_px / other.mask.area_px) ** 0.5 for other in leaders)
    likenesses = (float(candidate.look @ other.look) ** 2 for other in leaders)
    return sum(
        other.score * alike * size for other, alike, size in zip(leaders, likenesses, sizes, strict=True)
    )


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


def _candidates(network: Network, moment: Moment, saliency: np.ndarray) -> Iterator[Proposal]:
    frame = moment.frame
    features = network.encode(crop(frame, whole(frame), network.size))
    colours = (crop(frame, whole(frame), (saliency.shape[1], saliency.shape[0])) // 43) @ np.array([36, 6, 1])
    size = np.array(saliency.shape[::-1])
    for blob in (blob for level in _LEVELS for blob in _blobs(saliency, level)):
        corner, sides = np.reshape(cv2.boundingRect(blob.view(np.uint8)), (2, 2)) / size
        depths = cv2.distanceTransform(np.pad(blob, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
        deepest = (np.array(cv2.minMaxLoc(depths)[3]) + 0.5) / size
        for points, labels in (([corner, corner + sides], [BOX_START, BOX_END]), ([deepest], [KEEP])):
            rivals = network.decode(features, np.array(points).tolist(), labels)
            for logits, overlap in zip(rivals.logits, rivals.overlaps, strict=True):
                inside = _main_parts(cv2.resize(logits, saliency.shape[::-1]) > 0)
                if _LEAST_AREA < inside.mean() < _MOST_AREA:
                    look = np.sqrt(np.bincount(colours[inside], minlength=216) / inside.sum())
                    found = Proposal(moment, Mask(whole(frame), inside.astype(np.float32)), look, 0)
                    # Legs, a wall and the floor run out of the picture, and a ball or a scrap is small.
                    wholeness = _EDGE_WEIGHTS[_edges_met(found)] * min(1, inside.mean() / _SMALL) ** 0.25
                    wholeness *= 1 - 0.8 * boxiness(inside)
                    yield replace(found, score=_fit(inside, saliency) * float(overlap) ** 0.5 * wholeness)


def _main_parts(inside: np.ndarray) -> np.ndarray:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(inside.view(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA]
    return inside & (areas > 0.03 * areas[1:].sum())[labels]
