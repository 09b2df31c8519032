"""How the painter is taught: batches cropped where things move, and a loss of structure, error and lines."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from inference.inbetween.evidence import CANDIDATES, WORK_PX
from inference.support.flow import pixel_grid
from inference.training.inbetween.layers import planes, recolour, warp
from inference.training.inbetween.measures import box, log_error, soft_chamfer, ssim
from inference.training.inbetween.painter import Painter
from inference.training.inbetween.quantiser import saturation_loss
from inference.training.inbetween.sketch_examples import SketchExample

CROP_PX = 64
# At this weight one decibel is worth about 0.01 of a whole frame's SSIM.
_DECIBEL_WEIGHT = 0.07
_LINE_WEIGHT = 0.15
# A flow whose error is this much above the best one's deserves a third of its weight.
_REGRET = 0.025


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

    def inputs(self) -> tuple[Tensor, ...]:
        return self.keys, self.warped, self.flows, self.sketch, self.facts, self.grid, torch.tensor(1.0)


def painted(painter: Painter, batch: Batch) -> Tensor:
    return painter(*batch.inputs()).ink


def loss(painter: Painter, batch: Batch) -> Tensor:
    painting = painter(*batch.inputs())
    colours = painting.ink[:, :3], batch.truth[:, :3]
    final = 1 - ssim(*colours) + _DECIBEL_WEIGHT * log_error(*colours) + _LINE_WEIGHT * soft_chamfer(*colours)
    # A warp's gradient is local, so the choice among distant flows is taught directly.
    both = torch.cat([batch.truth, batch.truth])
    rival_errors = (batch.warped[:, :, :4] - both[:, None]).abs().mean(2)
    rival_errors = box(F.pad(rival_errors, (2, 2, 2, 2)), 5)
    regret = rival_errors - rival_errors.amin(1, keepdim=True)
    deserved = torch.exp(regret / -_REGRET) * regret.mean(1, keepdim=True)
    choosing = -(deserved * (painting.choice + 1e-4).log()).mean()
    steering = (painting.steered[:, :4] - both).abs().mean()
    error = (painting.ink - batch.truth).abs().mean()
    return final.mean() + error + 0.6 * (choosing + steering) + 0.02 * saturation_loss(painting.digits)


def _busy_corner(example: SketchExample, random: np.random.Generator) -> tuple[int, int]:
    change = cv2.absdiff(example.truth[::4, ::4, 1], example.evidence.keys[1, ::4, ::4, 1]).ravel() + 0.5
    centre = np.array(divmod(random.choice(change.size, p=change / change.sum()), WORK_PX // 4)) * 4
    top, left = np.clip(centre - CROP_PX // 2 + random.integers(-16, 17, 2), 0, WORK_PX - CROP_PX)
    return int(top), int(left)


def batch_of(examples: Sequence[SketchExample], random: np.random.Generator | None = None) -> Batch:
    """Whole frames; or with `random`, recoloured crops."""
    size = CROP_PX if random else WORK_PX
    corners = [_busy_corner(example, random) if random else (0, 0) for example in examples]
    crops = [
        (e, np.s_[y : y + size], np.s_[x : x + size]) for e, (y, x) in zip(examples, corners, strict=True)
    ]
    keys = planes([e.evidence.keys[k] for k in (0, 1) for e in examples]).div_(255)
    flows = planes([e.evidence.flows[k][:, ys, xs] for k in (0, 1) for e, ys, xs in crops])
    sketch = planes([e.evidence.sketch[ys, xs] for e, ys, xs in crops]).div_(255)
    truth = planes([e.truth[ys, xs] for e, ys, xs in crops]).div_(255)
    grid = planes([pixel_grid(WORK_PX, WORK_PX)[ys, xs] for _, ys, xs in crops] * 2)
    if random is not None:
        recolour([*keys.chunk(2), truth], random)
    warped = torch.stack([warp(keys, grid + flows[:, c]) for c in range(CANDIDATES)], 1)
    facts = torch.from_numpy(np.stack([e.evidence.facts for e in examples]))
    return Batch(keys, warped, flows, sketch, facts, grid, truth)
