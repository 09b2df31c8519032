"""A U-Net with attention at its narrowest, where it decides which figure is meant and which limb is which."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional as F

from inference.puppet.network import FACTS, JOINTS, PLANE_LABELS, SIDE_PX
from inference.support.atomic import atomic_path

_WIDTHS = (16, 32, 64, 128)
_STAGES, _ATTENTION_HEADS = 3, 4


def _conv(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Sequential):
    def forward(self, maps: Tensor) -> Tensor:
        return maps + super().forward(maps)


class _Attention(nn.Module):
    def forward(self, maps: Tensor) -> Tensor:
        """From queries, keys and values that are stacked in the channels."""
        count, _, side, _ = maps.shape
        tokens = maps.permute(0, 2, 3, 1).reshape(count, side * side, 3, _ATTENTION_HEADS, -1)
        queries, keys, values = tokens.permute(2, 0, 3, 1, 4).unbind()
        mixed = (queries * keys.shape[-1] ** -0.5 @ keys.transpose(2, 3)).softmax(3) @ values
        return mixed.transpose(1, 2).reshape(count, side, side, -1).permute(0, 3, 1, 2)


def _block(width: int) -> nn.Module:
    return _Residual(_conv(width, width), _conv(width, width))


def _stage(width: int) -> nn.Module:
    attend = nn.BatchNorm2d(width), nn.Conv2d(width, 3 * width, 1), _Attention(), nn.Conv2d(width, width, 1)
    mix = _conv(width, 2 * width, 1), nn.Conv2d(2 * width, width, 1)
    return nn.Sequential(_Residual(_conv(width, width)), _Residual(*attend), _Residual(*mix))


def _levelled(maps: Tensor) -> Tensor:
    """Faint pencil is brought to the strength of ink."""
    return maps / (4 * maps.abs().mean((1, 2, 3), True) + 0.02)


class UNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        fine, *_, coarse = _WIDTHS
        steps = list(zip(_WIDTHS, _WIDTHS[1:], strict=False))
        self.down = nn.ModuleList([_conv(8, fine, 4, 2)])
        self.down.extend(
            nn.Sequential(_conv(a, b, 3, 2), _block(b) if b < coarse else nn.Identity()) for a, b in steps
        )
        self.places = nn.Parameter(0.2 * torch.randn(coarse, SIDE_PX // 16, SIDE_PX // 16))
        self.middle = nn.Sequential(*(_stage(coarse) for _ in range(_STAGES)), nn.BatchNorm2d(coarse))
        self.narrow = nn.ModuleList(_conv(b, a, 1) for a, b in steps[::-1])
        self.up = nn.ModuleList(_block(a) if a > fine else _conv(a, 2 * a) for a, _ in steps[::-1])
        self.parts_head = nn.Conv2d(2 * fine, 4 * 2 * PLANE_LABELS, 1)
        self.joints_head = nn.Conv2d(_WIDTHS[1], len(JOINTS), 1)
        self.facts_head = nn.Sequential(nn.Linear(coarse, coarse), nn.ReLU(), nn.Linear(coarse, sum(FACTS)))

    def forward(self, rgb: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From (N, 3, S, S) in 0..1, the logits of the parts (N, 10, S, S), joints (N, 16, S/4, S/4) and facts."""
        broad = F.avg_pool2d(F.avg_pool2d(rgb, 4), 5, 1, 2, count_include_pad=False)
        strokes = _levelled(rgb - F.interpolate(broad, scale_factor=4.0, mode="bilinear"))
        colours = _levelled(rgb - rgb.mean((2, 3), True))
        maps = torch.cat([strokes.tanh(), colours, strokes.mean(1, True), rgb.mean(1, True)], 1)
        maps, skips = maps.contiguous(memory_format=torch.channels_last), []
        for layer in self.down:
            maps = layer(maps)
            skips.append(maps)
        maps = self.middle(skips.pop() + self.places.to(maps.dtype))
        facts, levels = self.facts_head(maps.mean((2, 3))), []
        for narrow, layer in zip(self.narrow, self.up, strict=True):
            maps = layer(skips.pop() + F.interpolate(narrow(maps), scale_factor=2.0))
            levels.append(maps)
        return F.pixel_shuffle(self.parts_head(maps), 2), self.joints_head(levels[1]), facts


def export(network: UNet, path: Path) -> None:
    """Kernels are stored as bytes with a scale for each output. ONNX Runtime multiplies them out as it loads."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        example, outputs = torch.zeros(1, 3, SIDE_PX, SIDE_PX), ["parts", "joints", "facts"]
        torch.onnx.export(
            network.cpu().eval(),
            (example,),
            buffer,
            input_names=["rgb"],
            output_names=outputs,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    for weight in [each for each in model.graph.initializer if len(each.dims) == 4]:
        kernel, name = numpy_helper.to_array(weight), weight.name
        scale = np.abs(kernel).max(axis=(1, 2, 3), keepdims=True) / 127 + 1e-12
        weight.CopyFrom(numpy_helper.from_array((kernel / scale).round().astype(np.int8), f"{name}.bytes"))
        model.graph.initializer.append(numpy_helper.from_array(scale, f"{name}.scale"))
        model.graph.node.insert(0, helper.make_node("Mul", [f"{name}.steps", f"{name}.scale"], [name]))
        model.graph.node.insert(
            0, helper.make_node("Cast", [weight.name], [f"{name}.steps"], to=onnx.TensorProto.FLOAT)
        )
    with atomic_path(path) as scratch:
        scratch.write_bytes(model.SerializeToString())
