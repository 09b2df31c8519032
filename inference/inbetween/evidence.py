"""What the network is shown for one frame: both keyframes, the sketch, and rival flows to choose among."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from inference.inbetween.flow import block_flow, carried, dense_flow
from inference.inbetween.ink import grey
from inference.inbetween.lines import Style, guide, trace

# The longest side that the network is trained at.
WORK_PX = 128
CANDIDATES = 3


@dataclass(frozen=True)
class Evidence:
    """The keyframe nearer in time comes first, which halves what the network has to learn."""

    keys: np.ndarray  # uint8 (2, H, W, 6): ink, lines, guide
    sketch: np.ndarray  # uint8 (H, W, 2): lines, guide; zero without a sketch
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
        self._greys = [grey(ink) for ink in self.inks]
        self._dense = [dense_flow(self._greys[k], self._greys[1 - k]) for k in (0, 1)]
        self._blocks: list[np.ndarray] = []
        self._traced: dict[Style, Tracing] = {}

    def traced(self, style: Style) -> Tracing:
        if style not in self._traced:
            self._traced[style] = Tracing(style, trace(self.inks[0], style), trace(self.inks[1], style))
        return self._traced[style]

    def evidence(self, time: float, lines: np.ndarray | None, tracing: Tracing) -> Evidence:
        """`tracing` is the keyframes in the style of `lines`, or in "edges" when there is no sketch."""
        keys = np.stack([np.dstack(layers) for layers in zip(self.inks, tracing.guided, strict=True)])
        style = tracing.style
        order = [1, 0] if time > 0.5 else [0, 1]
        shares = (time, 1 - time)
        if lines is None:
            sketch = np.zeros_like(keys[0, ..., 4:])
            flows = [self._unguided(k, shares[k]) for k in order]
        else:
            sketch = _guided(lines)
            flows = [
                [*_matched(sketch, tracing.guided[k]), carried(self._dense[k], shares[k])] for k in order
            ]
        sketched = lines is not None
        facts = [min(shares), sketched, sketched and style == "outline", sketched and style == "drawing"]
        return Evidence(keys[order], sketch, np.array(flows), np.array(facts, np.float32), time > 0.5)

    def _unguided(self, key: int, share: float) -> list[np.ndarray]:
        if not self._blocks:
            self._blocks = [block_flow(self._greys[k], self._greys[1 - k]) for k in (0, 1)]
        return [
            carried(self._dense[key], share),
            np.rint(carried(self._blocks[key], share)),
            -carried(self._dense[1 - key], 1 - share) * (share / max(1 - share, 0.05)),
        ]


def _guided(lines: np.ndarray) -> np.ndarray:
    return np.dstack([lines, guide(lines)])


def _matched(wanted: np.ndarray, source: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    smooth = [np.ascontiguousarray(sketch[..., 1]) for sketch in (wanted, source)]
    crisp = [cv2.transform(s, np.array([[0.25, 0.75]])) for s in (wanted, source)]
    return dense_flow(smooth[0], smooth[1]), block_flow(crisp[0], crisp[1])
