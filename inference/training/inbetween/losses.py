"""What training minimises: structure, pixel error, and lines that fade or go missing."""

from functools import cache

import torch
from torch import Tensor

from inference.training.inbetween.batches import Batch

# At this weight one decibel is worth about 0.01 of a whole frame's SSIM.
_DECIBEL_WEIGHT = 0.07
# Errors below about 37 dB stop mattering.
_ERROR_FLOOR = 2e-4
# Without a sketch, fading an uncertain limb lowers the pixel error, so its lines must weigh more.
_LINE_WEIGHT_SKETCHED, _LINE_WEIGHT_UNSKETCHED = 0.25, 0.9
# The slope a pixel at which an edge counts as a full line.
_LINE_SLOPE = 0.1


@cache
def _box_matrix(length: int, size: int) -> Tensor:
    offsets = torch.arange(length)[None] - torch.arange(length - size + 1)[:, None]
    return ((offsets >= 0) & (offsets < size)).float() / size


def _box(images: Tensor, size: int) -> Tensor:
    """A box filter as two matrix products, several times quicker than pooling on a CPU."""
    return _box_matrix(images.shape[-2], size) @ (images @ _box_matrix(images.shape[-1], size).T)


def ssim(painted: Tensor, truth: Tensor) -> Tensor:
    """(N,): SSIM on white with a 7 px uniform window, from (N, C, H, W) ink."""
    error = painted - truth
    ours, theirs = _box(painted, 7), _box(truth, 7)
    squares = ours * ours + theirs * theirs
    shift = (ours - theirs).square()
    spread = _box(painted * painted + truth * truth, 7) - squares
    brightness = 1 - shift / (squares + 2 * (1 - ours - theirs) + 1e-4)
    structure = 1 - (_box(error * error, 7) - shift) / (spread + 9e-4)
    return (brightness * structure).mean((1, 2, 3))


def _line_density(ink: Tensor) -> Tensor:
    """How much line is near each pixel: kept by a line slightly out of place, lost by a faded one."""
    soft = _box(ink, 3)
    across, down = soft[..., 1:, 1:] - soft[..., 1:, :-1], soft[..., 1:, 1:] - soft[..., :-1, 1:]
    slope = ((across * across + down * down).mean(1) + 1e-5).sqrt()
    return _box(torch.tanh((slope / _LINE_SLOPE).square()), 7)


def painting_loss(batch: Batch, painted: Tensor, choice: Tensor, steered: Tensor) -> Tensor:
    colour, true_colour = painted[:, :3], batch.truth[:, :3]
    error = painted - batch.truth
    decibels = torch.log1p(error[:, :3].square().mean((1, 2, 3)) / _ERROR_FLOOR)
    line_weight = _LINE_WEIGHT_UNSKETCHED + batch.facts[:, 1] * (
        _LINE_WEIGHT_SKETCHED - _LINE_WEIGHT_UNSKETCHED
    )
    lines = (_line_density(colour) - _line_density(true_colour)).abs().mean((1, 2))
    final = 1 - ssim(colour, true_colour) + _DECIBEL_WEIGHT * decibels + line_weight * lines
    # A warp's gradient is local, so the choice among distant flows is taught directly.
    both = torch.cat([batch.truth, batch.truth])
    rival_errors = (batch.warped[:, :, :4] - both[:, None]).abs().mean(2)
    steering = (choice * rival_errors).sum(1).mean() + 2 * (steered[:, :4] - both).abs().mean()
    return final.mean() + error.abs().mean() + 0.3 * steering
