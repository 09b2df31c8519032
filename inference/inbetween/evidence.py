"""What the network is shown for one frame: both keyframes, the sketch, and rival flows to choose among."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from inference.inbetween.flow import block_flow, carried, dense_flow, midway, warp
from inference.inbetween.ink import grey, silhouette
from inference.inbetween.lines import Style, enclosed, guide, trace

# The longest side that the network is trained at.
WORK_PX = 128
CANDIDATES = 3
_SLOPE_PX = 6


@dataclass(frozen=True)
class Evidence:
    """The keyframe nearer in time comes first, which halves what the network has to learn."""

    keys: np.ndarray  # uint8 (2, H, W, 6): ink, lines, guide
    sketch: np.ndarray  # uint8 (H, W, 3): lines, guide, what the lines enclose; zero without a sketch
    flows: np.ndarray  # (2, CANDIDATES, H, W, 2): from the wanted frame to each keyframe
    facts: np.ndarray  # float32 (4,): time from the nearer keyframe; is sketched; is an outline; is a drawing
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
        self._greys = [_relief(ink) for ink in self.inks]
        self._dense = [dense_flow(self._greys[k], self._greys[1 - k]) for k in (0, 1)]
        self._traced: dict[Style, Tracing] = {}

    def traced(self, style: Style) -> Tracing:
        if style not in self._traced:
            self._traced[style] = Tracing(style, trace(self.inks[0], style), trace(self.inks[1], style))
        return self._traced[style]

    def evidence(self, time: float, lines: np.ndarray | None, tracing: Tracing) -> Evidence:
        """`tracing` is the keyframes in the style of `lines`, or in "edges" when there is no sketch."""
        keys = np.stack([np.dstack([self.inks[k], tracing.guided[k][..., :2]]) for k in (0, 1)])
        style = tracing.style
        order = [1, 0] if time > 0.5 else [0, 1]
        shares = (time, 1 - time)
        if lines is None:
            sketch = np.zeros_like(keys[0, ..., :3])
            flows = [self._unguided(k, shares[k]) for k in order]
        else:
            sketch = _guided(lines)
            flows = [
                [*_matched(sketch, tracing.guided[k], style), carried(self._dense[k], shares[k])]
                for k in order
            ]
        sketched = lines is not None
        facts = [min(shares), sketched, sketched and style == "outline", sketched and style == "drawing"]
        return Evidence(keys[order], sketch, np.array(flows), np.array(facts, np.float32), time > 0.5)

    @cached_property
    def _blocks(self) -> list[np.ndarray]:
        return [block_flow(grey(self.inks[k]), grey(self.inks[1 - k])) for k in (0, 1)]

    @cached_property
    def _midway(self) -> np.ndarray:
        return midway(self._greys[0], self._greys[1], self._dense[0], self._dense[1])

    def _unguided(self, key: int, share: float) -> list[np.ndarray]:
        onward = -self._midway if key else self._midway
        met = -share * warp(onward, (0.5 - share) * onward, border=cv2.BORDER_REPLICATE)
        return [met, np.rint(carried(self._blocks[key], share)), carried(self._dense[key], share)]


def _relief(ink: np.ndarray) -> np.ndarray:
    """The grey picture on a hill of its own shape, whose slopes lead flow to limbs that moved far."""
    figure = silhouette(ink)
    outside, inside = (cv2.distanceTransform(mask, cv2.DIST_L2, 3) for mask in (1 - figure, figure))
    hill = 1 + np.exp(np.minimum(outside, 64) / -_SLOPE_PX) - np.exp(np.minimum(inside, 64) / -_SLOPE_PX)
    return (70 * hill + 0.45 * grey(ink)).astype(np.uint8)


def _guided(lines: np.ndarray) -> np.ndarray:
    return np.dstack([lines, guide(lines), enclosed(lines)])


def _matched(wanted: np.ndarray, source: np.ndarray, style: Style) -> tuple[np.ndarray, np.ndarray]:
    # Filling a closed outline stops one side of a limb from being matched with the other.
    closed = style == "outline" and wanted[..., 2].mean() > 0.6 * source[..., 2].mean()
    fill = 0.3 * closed
    smooth, crisp = np.array([[0, 1 - fill, fill]]), np.array([[0.25, 0.75 - fill, fill]])
    return (
        dense_flow(cv2.transform(wanted, smooth), cv2.transform(source, smooth)),
        block_flow(cv2.transform(wanted, crisp), cv2.transform(source, crisp)),
    )
