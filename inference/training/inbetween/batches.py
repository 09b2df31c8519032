"""Turns examples into tensors: recoloured, and cropped where things move."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from inference.inbetween.evidence import CANDIDATES, WORK_PX
from inference.inbetween.flow import pixel_grid
from inference.training.inbetween.examples import Example
from inference.training.inbetween.network import warp

CROP_PX = 64
# Turns a colour a quarter of the way round the grey axis.
_QUARTER_TURN = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]) / np.sqrt(3)
_GREY = np.full((3, 3), 1 / 3)


@dataclass(frozen=True)
class Batch:
    """The arguments of `Painter.forward`, and the frames that it should paint."""

    keys: Tensor
    warped: Tensor
    flows: Tensor
    sketch: Tensor
    facts: Tensor
    grid: Tensor
    truth: Tensor

    def inputs(self, code_gain: float = 1) -> tuple[Tensor, ...]:
        return (
            self.keys,
            self.warped,
            self.flows,
            self.sketch,
            self.facts,
            self.grid,
            torch.tensor(float(code_gain)),
        )


def whole_batch(examples: Sequence[Example]) -> Batch:
    return _batch(examples, [(0, 0)] * len(examples), WORK_PX)


def augmented_batch(examples: Sequence[Example], random: np.random.Generator) -> Batch:
    return _batch(examples, [_busy_corner(example, random) for example in examples], CROP_PX, random)


def _busy_corner(example: Example, random: np.random.Generator) -> tuple[int, int]:
    change = cv2.absdiff(example.truth[::4, ::4, 1], example.evidence.keys[1, ::4, ::4, 1]).ravel() + 0.5
    centre = np.array(divmod(random.choice(change.size, p=change / change.sum()), WORK_PX // 4)) * 4
    top, left = np.clip(centre - CROP_PX // 2 + random.integers(-16, 17, 2), 0, WORK_PX - CROP_PX)
    return int(top), int(left)


def _recolouring(random: np.random.Generator) -> np.ndarray:
    """(3, 3): a change of hue and saturation, which leaves greys and so the paper alone."""
    hue, saturation = random.uniform(-np.pi, np.pi), random.uniform(0.5, 1.2)
    return _GREY + saturation * (np.cos(hue) * (np.eye(3) - _GREY) + np.sin(hue) * _QUARTER_TURN)


def _batch(
    examples: Sequence[Example],
    corners: Sequence[tuple[int, int]],
    size: int,
    random: np.random.Generator | None = None,
) -> Batch:
    crops = [
        (e, np.s_[y : y + size], np.s_[x : x + size]) for e, (y, x) in zip(examples, corners, strict=True)
    ]
    keys = _planes([e.evidence.keys[k] for k in (0, 1) for e in examples]).div_(255)
    flows = _planes([e.evidence.flows[k][:, ys, xs] for k in (0, 1) for e, ys, xs in crops])
    sketch = _planes([e.evidence.sketch[ys, xs] for e, ys, xs in crops]).div_(255)
    truth = _planes([e.truth[ys, xs] for e, ys, xs in crops]).div_(255)
    grid = _planes([pixel_grid(WORK_PX, WORK_PX)[ys, xs] for _, ys, xs in crops] * 2)
    if random is not None:
        colours = torch.tensor(np.array([_recolouring(random) for _ in examples]), dtype=torch.float32)
        for ink in (*keys.chunk(2), truth):
            ink[:, :3] = (colours @ ink[:, :3].flatten(2)).clamp_(0, 1).view_as(ink[:, :3])
    warped = torch.stack([warp(keys, grid + flows[:, c]) for c in range(CANDIDATES)], 1)
    facts = torch.from_numpy(np.stack([e.evidence.facts for e in examples]))
    return Batch(keys, warped, flows, sketch, facts, grid, truth)


def _planes(images: list[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.stack(images)).movedim(-1, -3).contiguous().float()
