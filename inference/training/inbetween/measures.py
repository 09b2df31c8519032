"""Measures of a painted frame that have gradients: structure, pixel error, and lines that go missing."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional as F

# Errors below about 37 dB stop mattering.
_ERROR_FLOOR = 2e-4
# The slope a pixel at which an edge counts as a full line.
_LINE_SLOPE = 0.1


@cache
def _box_matrix(length: int, size: int) -> Tensor:
    offsets = torch.arange(length)[None] - torch.arange(length - size + 1)[:, None]
    return ((offsets >= 0) & (offsets < size)).float() / size


def box(images: Tensor, size: int) -> Tensor:
    """A box filter as two matrix products, several times quicker than pooling on a CPU."""
    down, across = (_box_matrix(length, size) for length in images.shape[-2:])
    return down @ (images @ across.T)


def ssim(painted: Tensor, truth: Tensor) -> Tensor:
    """(N,): SSIM on white with a 7 px uniform window, from (N, C, H, W) ink."""
    error = painted - truth
    ours, theirs = box(painted, 7), box(truth, 7)
    squares = ours * ours + theirs * theirs
    shift = (ours - theirs).square()
    spread = box(painted * painted + truth * truth, 7) - squares
    brightness = 1 - shift / (squares + 2 * (1 - ours - theirs) + 1e-4)
    structure = 1 - (box(error * error, 7) - shift) / (spread + 9e-4)
    return (brightness * structure).mean((1, 2, 3))


def _soft_lines(ink: Tensor) -> Tensor:
    """(N, H, W) in 0..1: where an edge detector would find a line."""
    soft = box(ink, 3)
    across, down = soft[..., 1:, 1:] - soft[..., 1:, :-1], soft[..., 1:, 1:] - soft[..., :-1, 1:]
    return torch.tanh((across * across + down * down).mean(1) / _LINE_SLOPE**2)


def _soft_distance(lines: Tensor) -> Tensor:
    """About the pixels to the nearest line: each ever wider box that holds no line adds its step."""
    wider = ((size, step, F.pad(lines, (size // 2,) * 4)) for size, step in ((3, 1.5), (7, 2.5), (15, 5)))
    return sum(step * torch.exp(box(padded, size) * (-2 * size)) for size, step, padded in wider)


def soft_chamfer(painted: Tensor, truth: Tensor, missing_weight: float = 1) -> Tensor:
    """(N,): how far the true lines lie from painted ones and back. A limb that fades away scores badly."""
    ours, theirs = _soft_lines(painted), _soft_lines(truth)
    apart = missing_weight * theirs * _soft_distance(ours) + ours * _soft_distance(theirs)
    return apart.sum((1, 2)) / (2 * theirs.sum((1, 2)) + 200)


def see_through(painted: Tensor, truth: Tensor) -> Tensor:
    """(N,): paint with nothing solid beside it, beyond what the truth has nearby, as a share of the figure."""

    def haze(alpha: Tensor) -> Tensor:
        alpha = box(alpha, 2)  # Dithered paint is see-through too.
        return (4 * alpha).clamp(0, 1) * (2 * (1 - F.max_pool2d(alpha, 3, 1, 1))).clamp(0, 1)

    surplus = box(haze(painted[:, 3:]) - haze(truth[:, 3:]), 9).relu()
    return surplus.sum((1, 2, 3)) / (truth[:, 3].sum((1, 2)) + 200)


def lost_edges(painted: Tensor, truth: Tensor) -> Tensor:
    """(N,): how far the contrast around each place is from the truth's. A blur scores badly, wherever it lies."""

    def contrast(ink: Tensor) -> Tensor:
        steps = ink.diff(dim=2)[..., 1:].square() + ink.diff(dim=3)[..., 1:, :].square()
        return (box(steps.mean(1), 9) + 1e-4).sqrt()

    ours, theirs = contrast(painted), contrast(truth)
    return (ours - theirs).abs().sum((1, 2)) / theirs.sum((1, 2))


def log_error(painted: Tensor, truth: Tensor) -> Tensor:
    """(N,): falls by 0.23 for each decibel of PSNR."""
    return torch.log1p((painted - truth).square().mean((1, 2, 3)) / _ERROR_FLOOR)
