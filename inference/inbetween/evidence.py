"""What the network is shown for a sketched frame: both keyframes, the sketch, and rival flows to choose among."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from inference.inbetween.lines import Style, enclosed, guide, trace
from inference.inbetween.motion import hill, relief
from inference.support.flow import block_flow, carried, chained, dense_flow, warp

# The longest side that the network is trained at.
WORK_PX = 128
CANDIDATES = 3
# Flow has not reached a part of the sketch where its guide is this many levels out. Another flow takes over where
# it leaves at most the given share of that.
_UNREACHED, _CLEARLY_BETTER = 62, 0.7

# The flow from one picture of lines to another, however far their parts lie apart.
Matcher = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Evidence:
    """The keyframe nearer in time comes first, which halves what the network has to learn."""

    keys: np.ndarray  # uint8 (2, H, W, 6): ink, lines, guide
    sketch: np.ndarray  # uint8 (H, W, 3): lines, guide, what the lines enclose
    flows: np.ndarray  # (2, CANDIDATES, H, W, 2): from the wanted frame to each keyframe
    facts: np.ndarray  # float32 (4,): time from the nearer keyframe; 1; is an outline; is a drawing
    swapped: bool  # whether the last keyframe is the nearer


@dataclass(frozen=True)
class Tracing:
    """Both keyframes' lines in one style."""

    style: Style
    first: np.ndarray
    last: np.ndarray

    @cached_property
    def guided(self) -> tuple[np.ndarray, np.ndarray]:
        return _guided(self.first), _guided(self.last)


class KeyPair:
    """Two ink keyframes whose sides divide by 8, and the work that all frames between them share."""

    def __init__(self, first: np.ndarray, last: np.ndarray) -> None:
        self.inks = (first, last)
        reliefs = [relief(ink, hill(ink[..., 3])) for ink in self.inks]
        self._dense = [dense_flow(reliefs[k], reliefs[1 - k]) for k in (0, 1)]
        self._traced: dict[Style, Tracing] = {}

    def traced(self, style: Style) -> Tracing:
        if style not in self._traced:
            self._traced[style] = Tracing(style, trace(self.inks[0], style), trace(self.inks[1], style))
        return self._traced[style]

    def evidence(
        self, time: float, lines: np.ndarray, tracing: Tracing, matcher: Matcher | None = None
    ) -> Evidence:
        """`tracing` is the keyframes in the style of `lines`. `matcher` finds parts that flow does not reach."""
        keys = np.stack([np.dstack([self.inks[k], tracing.guided[k][..., :2]]) for k in (0, 1)])
        style, sketch, shares = tracing.style, _guided(lines), (time, 1 - time)
        order = [1, 0] if time > 0.5 else [0, 1]
        flows = [
            [*_matched(sketch, tracing.guided[k], style, matcher), carried(self._dense[k], shares[k])]
            for k in order
        ]
        facts = np.array([min(shares), 1, style == "outline", style == "drawing"], np.float32)
        return Evidence(keys[order], sketch, np.array(flows), facts, time > 0.5)


def _guided(lines: np.ndarray) -> np.ndarray:
    return np.dstack([lines, guide(lines), enclosed(lines)])


def _matched(
    wanted: np.ndarray, source: np.ndarray, style: Style, matcher: Matcher | None
) -> tuple[np.ndarray, np.ndarray]:
    # Filling a closed outline stops one side of a limb from being matched with the other.
    closed = style == "outline" and wanted[..., 2].mean() > 0.6 * source[..., 2].mean()
    fill = 0.3 * closed
    smooth, crisp = np.array([[0, 1 - fill, fill]]), np.array([[0.25, 0.75 - fill, fill]])
    goal, guide = cv2.transform(wanted, smooth), cv2.transform(source, smooth)

    def miss(flow: np.ndarray) -> np.ndarray:
        return cv2.GaussianBlur(cv2.absdiff(warp(guide, flow), goal).astype(np.float32), (0, 0), 4)

    dense = dense_flow(goal, guide)
    missed = miss(dense)
    if matcher and missed[wanted[..., 0] > 0].max(initial=0) > _UNREACHED:
        far = matcher(wanted[..., 0], source[..., 0])
        far = chained(dense_flow(goal, warp(guide, far)), far)
        dense = np.where((miss(far) < _CLEARLY_BETTER * missed)[..., None], far, dense)
    return dense, block_flow(cv2.transform(wanted, crisp), cv2.transform(source, crisp))
