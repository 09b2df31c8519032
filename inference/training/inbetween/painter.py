"""The network's half for sketched frames: steer each keyframe to the lines, encode, decode, finish."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from inference.inbetween.evidence import CANDIDATES
from inference.training.inbetween.layers import Block, conv, doubled, filled_in, head, packed, smoothed, warp
from inference.training.inbetween.quantiser import CODE_DIGITS, quantise

_FACTS = 4


class Painted(NamedTuple):
    ink: Tensor  # (N, 4, h, w)
    flow: Tensor  # (2N, 2, h, w)
    near_share: Tensor  # (N, 1, h, w)
    choice: Tensor  # (2N, CANDIDATES, h, w): the weight of each rival flow
    steered: Tensor  # (2N, 6, h, w): the keyframes along the chosen flows
    digits: Tensor  # (N, CODE_DIGITS, h / 4, w / 4), before they are bounded and rounded


class _Hourglass(nn.Module):
    """Full-size maps in; half-size and quarter-size features out, the latter with a wide view."""

    def __init__(self, inputs: int, half: int, quarter: int, eighth: int) -> None:
        super().__init__()
        self.stem = conv(inputs, half, 4, 2)
        self.facts = nn.Conv2d(_FACTS, half, 1)
        self.to_quarter = nn.Sequential(conv(half, quarter, 3, 2), conv(quarter, quarter))
        self.wide = nn.Sequential(conv(quarter, eighth, 3, 2), Block(eighth), conv(eighth, quarter, 1))
        self.merge = conv(quarter, quarter)

    def forward(self, maps: Tensor, facts: Tensor) -> tuple[Tensor, Tensor]:
        half = self.stem(maps) + self.facts(facts)
        quarter = self.to_quarter(half)
        return half, self.merge(quarter + doubled(self.wide(quarter)))


class Painter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.steer = _Hourglass(4 * CANDIDATES + 9, 16, 32, 64)
        self.steer_up = conv(32, 16, 1)
        self.steer_head = head(16, CANDIDATES + 2)
        self.encode = _Hourglass(21, 32, 48, 80)
        self.digits = nn.Conv2d(48, CODE_DIGITS, 1)
        self.decode = nn.Sequential(conv(CODE_DIGITS, 48), conv(48, 32))
        self.decode_head = head(32, 8 * 4)
        self.finish_stem = conv(13, 32, 4, 2)
        self.finish_facts = nn.Conv2d(_FACTS, 32, 1)
        self.finish = nn.Sequential(Block(32), conv(32, 32))
        self.finish_head = head(32, 6 * 4, 1)
        self.cover_head = head(32, 4, 1)

    def forward(
        self,
        keys: Tensor,
        warped: Tensor,
        flows: Tensor,
        sketch: Tensor,
        facts: Tensor,
        grid: Tensor,
        code_gain: Tensor | float = 1.0,
    ) -> Painted:
        """Paints N frames of h x w. The first three inputs hold N nearer keyframes, then N farther ones.

        keys (2N, 6, H, W); warped (2N, 3, 6, h, w), the keys along each of flows (2N, 3, 2, h, w);
        sketch (N, 3, h, w); facts (N, 4); grid (2N, 2, h, w), each pixel's place in its key;
        code_gain is 1, or 0 to make the codes constant.
        """
        facts = facts[:, :, None, None]
        flow, choice = self._steer(warped, flows, sketch, facts)
        steered = warp(keys, grid + flow)
        near, far = steered.chunk(2)
        near_block, far_block = warped[:, 1, :4].chunk(2)
        near_flow, far_flow = flow.chunk(2)
        block_gaps = [_shade(near_block) - _shade(near), _shade(far_block) - _shade(far)]
        seen = [_compared(near, sketch, facts), _compared(far, sketch, facts), sketch, *block_gaps]
        _, scene = self.encode(packed([*seen, near_flow / 8, far_flow / 8]), facts)

        digits = self.digits(scene)
        # The codes are the only path to the last correction of the flow and to the blend.
        decoded = self.decode(quantise(digits) * code_gain)
        plan = doubled(F.pixel_shuffle(self.decode_head(decoded), 2).contiguous(), "bilinear")
        near_nudge, far_nudge, votes = plan.split([2, 2, 4], 1)
        flow = flow + torch.cat([near_nudge, far_nudge])
        near, far = warp(keys[:, :5], grid + flow).chunk(2)
        time = facts[:, :1].clamp(min=0.02)
        prior = torch.cat([1 - time, time, (1 - time) / 8, time / 8], 1).log()
        a, b, c, d = _shares(2 * votes + prior).chunk(4, 1)
        (near, near_lines), (far, far_lines) = near.split([4, 1], 1), far.split([4, 1], 1)
        blend = a * near + b * far + c * near_block + d * far_block

        gap = near - far
        fine = self.finish_stem(packed([blend, 2 * gap, sketch, near_lines, far_lines]))
        fine = self.finish(fine + doubled(decoded) + self.finish_facts(facts))
        touch = F.pixel_shuffle(self.finish_head(fine), 2).contiguous()
        paint, gain, lean = touch.split([4, 1, 1], 1)
        ink = blend * (1 + gain / 2) + gap * lean + paint / 4
        ink = filled_in(ink, blend, 2 * smoothed(F.pixel_shuffle(self.cover_head(fine), 2)))
        return Painted(ink, flow, a + c, choice, steered, digits)

    def _steer(self, warped: Tensor, flows: Tensor, sketch: Tensor, facts: Tensor) -> tuple[Tensor, Tensor]:
        """Chooses among each keyframe's flows and corrects the choice, with the same weights for both."""
        sketch = torch.cat([sketch, sketch])
        facts = torch.cat([facts, torch.cat([1 - facts[:, :1], facts[:, 1:]], 1)])
        rivals, motions = warped.unbind(1), flows.unbind(1)
        shades = [_shade(rival) for rival in rivals]
        seen = [sketch, (motions[1] - motions[0]) / 4, (motions[2] - motions[0]) / 4, motions[0] / 8]
        for rival, shade in zip(rivals, shades, strict=True):
            near, far = shade.chunk(2)
            seen += [shade, 2 * (shade - torch.cat([far, near])), _mismatch(rival, sketch, facts)]
        half, quarter = self.steer(packed(seen), facts)
        steering = self.steer_head(half + doubled(self.steer_up(quarter))).contiguous()
        votes, nudge = doubled(steering, "bilinear").split([CANDIDATES, 2], 1)
        choice = _shares(torch.cat([2 * votes[:, :1] + 1, 2 * votes[:, 1:]], 1))
        chosen = sum(share * motion for share, motion in zip(choice.chunk(3, 1), motions, strict=True))
        return chosen + 2 * nudge, choice


def _shares(votes: Tensor) -> Tensor:
    """A softmax over channels, spelt out: onnxruntime's own is ten times slower on this axis."""
    weights = votes.clamp(-40, 40).exp()
    return weights / weights.sum(1, keepdim=True)


def _shade(ink: Tensor) -> Tensor:
    return ink[:, :4].mean(1, keepdim=True)


def _mismatch(key: Tensor, sketch: Tensor, facts: Tensor) -> Tensor:
    """A warped keyframe's lines and guide less the sketch's; the guide's small differences are amplified."""
    gain = torch.cat([torch.ones_like(facts[:, 1:2]), 1 + 3 * facts[:, 1:2]], 1)
    return (key[:, 4:] - sketch[:, :2]) * gain


def _compared(key: Tensor, sketch: Tensor, facts: Tensor) -> Tensor:
    return torch.cat([key[:, :4], _mismatch(key, sketch, facts)], 1)
