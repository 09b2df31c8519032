"""How the painter is taught: batches cropped where things move, and a loss of structure, error and lines."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from inference.inbetween.evidence import CANDIDATES
from inference.training.inbetween.layers import planes, recolour, warp
from inference.training.inbetween.measures import box, log_error, see_through, soft_chamfer, ssim
from inference.training.inbetween.painter import Painter
from inference.training.inbetween.quantiser import saturation_loss

# At this weight one decibel is worth about 0.01 of a whole frame's SSIM.
_DECIBEL_WEIGHT = 0.07
_LINE_WEIGHT, _SEE_THROUGH_WEIGHT = 0.15, 0.4
# A flow whose error is this much above the best one's deserves a third of its weight.
_REGRET = 0.025


class SketchBatch(NamedTuple):
    """The arguments of `Painter.forward`, and the frames that it should paint."""

    keys: Tensor
    warped: Tensor
    flows: Tensor
    sketch: Tensor
    facts: Tensor
    grid: Tensor
    truth: Tensor


def painted(painter: Painter, batch: SketchBatch) -> Tensor:
    return painter(*batch[:-1]).ink


def loss(painter: Painter, batch: SketchBatch) -> Tensor:
    painting = painter(*batch[:-1])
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
    final = final + _SEE_THROUGH_WEIGHT * see_through(painting.ink, batch.truth)
    return final.mean() + error + 0.6 * (choosing + steering) + 0.02 * saturation_loss(painting.digits)


def batch_of(examples: list[Tensor], random: np.random.Generator | None = None) -> SketchBatch:
    """From the stacked fields of `SketchExample`s. With `random` it is recoloured."""
    keys, flows, sketch, facts, grid, truth = examples
    keys, flows = (planes(each).transpose(0, 1).flatten(0, 1) for each in (keys, flows))
    keys, sketch, truth = keys / 255, planes(sketch) / 255, planes(truth) / 255
    grid = planes(grid).repeat(2, 1, 1, 1)
    if random:
        recolour([*keys.chunk(2), truth], random)
    warped = torch.stack([warp(keys, grid + flows[:, c]) for c in range(CANDIDATES)], 1)
    return SketchBatch(keys, warped, flows, sketch, facts, grid, truth)
