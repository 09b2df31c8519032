"""The small pieces that both halves of the network are built from."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from inference.training.inbetween.windows import recolouring

# The most ink that paper has, with a little to spare.
_PAPER_INK = 0.08


def warp(images: Tensor, places_px: Tensor) -> Tensor:
    """Samples (N, C, H, W) at (N, 2, h, w) pixel positions; outside is blank."""
    xs, ys = (2 * places_px + 1).unbind(1)
    grid = torch.stack([xs / images.shape[3], ys / images.shape[2]], 3) - 1
    return F.grid_sample(images, grid, align_corners=False)


def conv(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2)
    nn.init.kaiming_normal_(layer.weight, 0.7)
    nn.init.zeros_(layer.bias)
    return nn.Sequential(layer, nn.LeakyReLU(0.1, inplace=True))


def head(inputs: int, outputs: int, size: int = 3) -> nn.Conv2d:
    """Starts at zero, so that the untrained network gives plain flow."""
    layer = nn.Conv2d(inputs, outputs, size, padding=size // 2)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def doubled(maps: Tensor, mode: str = "nearest") -> Tensor:
    return F.interpolate(maps, scale_factor=2.0, mode=mode)


def smoothed(maps: Tensor) -> Tensor:
    """A 1-2-1 blur, which no checkerboard survives. A head would otherwise dither a limb that it is unsure of."""
    padded = F.pad(maps, (1, 1, 1, 1))
    rows = padded[..., :-2] + 2 * padded[..., 1:-1] + padded[..., 2:]
    return (rows[:, :, :-2] + 2 * rows[:, :, 1:-1] + rows[:, :, 2:]) / 16


def packed(parts: list[Tensor]) -> Tensor:
    return torch.cat(parts, 1).contiguous(memory_format=torch.channels_last)


class Block(nn.Module):
    def __init__(self, width: int, reach: int = 1) -> None:
        super().__init__()
        self.body = nn.Sequential(
            conv(width, width), nn.Conv2d(width, width, 3, padding=reach, dilation=reach)
        )

    def forward(self, maps: Tensor) -> Tensor:
        return maps + self.body(maps)


def filled_in(ink: Tensor, blend: Tensor, cover: Tensor) -> Tensor:
    """Adds `cover` to an ink's alpha, in the colour that `blend` has there or nearby, so that a limb is never grey."""
    halved = F.avg_pool2d(blend.detach(), 2)
    mixed = blend.detach() + 0.1 * doubled(F.avg_pool2d(halved, 5, 1, 2))
    # Off-white paper has colour but no alpha, and would be taken for a faint trace of black.
    darkest = doubled(F.max_pool2d(halved[:, :3].amax(1, keepdim=True), 5, 1, 2))
    limit = (darkest + 10 * (darkest - _PAPER_INK).relu()).clamp(max=1)
    colour = torch.minimum(mixed[:, :3] / (mixed[:, 3:] + 1e-4), limit)
    alpha = ink[:, 3:] + cover
    bounded = _Bounded.apply(alpha) if torch.is_grad_enabled() else alpha.clamp(0, 1)
    return ink + (bounded - ink[:, 3:]) * torch.cat([colour, torch.ones_like(limit)], 1)


class _Bounded(torch.autograd.Function):
    """A clamp to 0..1 that still learns from a value which is out of bounds on the wrong side."""

    @staticmethod
    def forward(context: Any, values: Tensor) -> Tensor:
        bounded = values.clamp(0, 1)
        context.save_for_backward(values - bounded)
        return bounded

    @staticmethod
    def backward(context: Any, slope: Tensor) -> Tensor:
        (excess,) = context.saved_tensors
        return slope * (slope * excess >= 0) / (1 + excess.abs())


def planes(images: Tensor) -> Tensor:
    """Images (..., H, W, C) as floats (..., C, H, W)."""
    return images.movedim(-1, -3).float().contiguous()


def recolour(inks: list[Tensor], random: np.random.Generator) -> None:
    """Gives each of N examples a new hue and saturation, the same in all of these (N, C, H, W) inks."""
    colours = torch.tensor(np.array([recolouring(random) for _ in range(len(inks[0]))])).to(inks[0])
    for ink in inks:
        ink[:, :3] = (colours @ ink[:, :3].flatten(2)).clamp_(0, 1).view_as(ink[:, :3])
