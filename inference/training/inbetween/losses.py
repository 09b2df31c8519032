"""What training minimises: structure, pixel error, and lines that fade or go missing."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional as F

from inference.training.inbetween.batches import Batch
from inference.training.inbetween.network import Painted

# At this weight one decibel is worth about 0.01 of a whole frame's SSIM.
_DECIBEL_WEIGHT = 0.07
# Errors below about 37 dB stop mattering.
_ERROR_FLOOR = 2e-4
# Without a sketch, fading an uncertain limb lowers the pixel error, so its lines must weigh more.
_LINE_WEIGHT_SKETCHED, _LINE_WEIGHT_UNSKETCHED = 0.15, 1.0
# The slope a pixel at which an edge counts as a full line.
_LINE_SLOPE = 0.1
# A flow whose error is this much above the best one's deserves a third of its weight.
_REGRET = 0.025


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


def _soft_lines(ink: Tensor) -> Tensor:
    """(N, H, W) in 0..1: where an edge detector would find a line."""
    soft = _box(ink, 3)
    across, down = soft[..., 1:, 1:] - soft[..., 1:, :-1], soft[..., 1:, 1:] - soft[..., :-1, 1:]
    return torch.tanh((across * across + down * down).mean(1) / _LINE_SLOPE**2)


def _soft_distance(lines: Tensor) -> Tensor:
    """About the pixels to the nearest line: each ever wider box that holds no line adds its step."""
    wider = ((size, step, F.pad(lines, (size // 2,) * 4)) for size, step in ((3, 1.5), (7, 2.5), (15, 5)))
    return sum(step * torch.exp(_box(padded, size) * (-2 * size)) for size, step, padded in wider)


def soft_chamfer(painted: Tensor, truth: Tensor) -> Tensor:
    """(N,): how far the true lines lie from painted ones and back. A limb that fades away scores badly."""
    ours, theirs = _soft_lines(painted), _soft_lines(truth)
    apart = theirs * _soft_distance(ours) + ours * _soft_distance(theirs)
    return apart.sum((1, 2)) / (2 * theirs.sum((1, 2)) + 200)


def painting_loss(batch: Batch, painted: Painted) -> Tensor:
    colour, true_colour = painted.ink[:, :3], batch.truth[:, :3]
    error = painted.ink - batch.truth
    decibels = torch.log1p(error[:, :3].square().mean((1, 2, 3)) / _ERROR_FLOOR)
    line_weight = _LINE_WEIGHT_UNSKETCHED + batch.facts[:, 1] * (
        _LINE_WEIGHT_SKETCHED - _LINE_WEIGHT_UNSKETCHED
    )
    lines = soft_chamfer(colour, true_colour)
    final = 1 - ssim(colour, true_colour) + _DECIBEL_WEIGHT * decibels + line_weight * lines
    # A warp's gradient is local, so the choice among distant flows is taught directly.
    both = torch.cat([batch.truth, batch.truth])
    rival_errors = (batch.warped[:, :, :4] - both[:, None]).abs().mean(2)
    rival_errors = _box(F.pad(rival_errors, (2, 2, 2, 2)), 5)
    regret = rival_errors - rival_errors.amin(1, keepdim=True)
    deserved = torch.exp(regret / -_REGRET) * regret.mean(1, keepdim=True)
    choosing = -(deserved * (painted.choice + 1e-4).log()).mean()
    steering = (painted.steered[:, :4] - both).abs().mean()
    # A digit driven far past its last level stops learning.
    saturation = (painted.digits.abs() - 1.5).relu().square().mean()
    return final.mean() + error.abs().mean() + 0.6 * (choosing + steering) + 0.02 * saturation
