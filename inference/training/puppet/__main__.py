"""Trains the drawing network, on a graphics card if there is one: `python -m inference.training.puppet OUT`."""

import argparse
import os
import time
from pathlib import Path

import cv2
import torch
from torch import Tensor
from torch.nn import functional as F
from torch.utils.data import DataLoader, Dataset

from inference.puppet.network import FACTS, JOINTS, KINDS, OTHER_SIDE, PLANE_LABELS
from inference.puppet.puppet import LIMBS
from inference.support.atomic import atomic_path
from inference.training.inbetween.optimiser import Optimiser
from inference.training.puppet.examples import example
from inference.training.puppet.unet import UNet, export

Batch = dict[str, Tensor]
# Drawing an example takes longer than learning from it, so each is used this often, mirrored and recoloured.
_USES, _KEPT_BATCHES = 4, 400
_PACE, _WARM_STEPS, _SAVE_EVERY_S = 1.8, 60, 60
_SPREAD_CELLS = 1.1  # of a joint's heat
_EDGE_WEIGHT = 4.0
_LIMB_ENDS = [JOINTS.index(joints[-1]) for joints in LIMBS.values()]


class _Examples(Dataset):
    def __getitem__(self, seed: int) -> dict:
        cv2.setNumThreads(0)
        return example(seed)


def _mirrored(batch: Batch) -> Batch:
    under, arms = batch["labels"].flip(-1).unbind(1)
    under = torch.where(under > 2, 7 - under, under)
    arms = torch.where(arms > 2, 7 - arms, torch.where(arms > 0, 3 - arms, arms))
    across, down = batch["joints"][:, OTHER_SIDE].unbind(2)
    kind, turns, facing = batch["facts"].unbind(1)
    return {
        "picture": batch["picture"].flip(2),
        "labels": torch.stack([under, arms], 1),
        "joints": torch.stack([1 - across, down], 2),
        "facts": torch.stack([kind, -turns % 4, 2 - facing], 1),
    }


def _recoloured(pictures: Tensor) -> Tensor:
    rgb = pictures.permute(0, 3, 1, 2).roll(int(torch.randint(3, ())), 1) / 255
    vividness, gamma = torch.rand(2, len(rgb), 1, 1, 1, device=rgb.device)
    return torch.lerp(rgb.mean(1, True), rgb, (3 * vividness - 0.3).clamp(0, 1)) ** (0.7 + 0.7 * gamma)


def _weights(labels: Tensor) -> Tensor:
    """(N, S, S). Edges count for more: a limb of one stroke has few pixels, and all of them are at an edge."""
    is_edge = torch.zeros_like(labels, dtype=torch.bool)
    for step in (-2, -1, 1, 2):
        for axis in (1, 2):
            is_edge |= labels != labels.roll(step, axis)
    return torch.where(is_edge, _EDGE_WEIGHT, 1.0)


def _losses(network: UNet, batch: Batch) -> dict[str, Tensor]:
    rgb = _recoloured(batch["picture"])
    with torch.autocast(rgb.device.type, torch.bfloat16):
        parts, heat, facts = network(rgb)
    labels = batch["labels"].flatten(0, 1)
    planes = parts.contiguous().unflatten(1, (2, PLANE_LABELS)).flatten(0, 1)
    surprise = F.cross_entropy(planes.float(), labels.long(), reduction="none")

    side, is_drawn = heat.shape[-1], batch["joints"][..., 0].isfinite()
    gaps = torch.arange(side, device=rgb.device) + 0.5 - side * batch["joints"].nan_to_num()[..., None]
    across, down = (-0.5 * (gaps / _SPREAD_CELLS) ** 2).softmax(3).unbind(2)
    wanted = (down[..., None] * across[..., None, :]).flatten(2)
    misplaced = F.kl_div(heat.flatten(2).float().log_softmax(2), wanted, reduction="none").sum(2)

    kind, turns, facing, limbs = facts.float().split(FACTS, 1)
    true_kind, true_turns, true_facing = batch["facts"].unbind(1)
    true_limbs = is_drawn[:, _LIMB_ENDS].float()
    of_figures = F.binary_cross_entropy_with_logits(limbs, true_limbs, reduction="none").sum(1)
    of_figures += F.cross_entropy(turns, true_turns, reduction="none")
    of_figures += F.cross_entropy(facing, true_facing, reduction="none")
    return {
        "parts": 10 * (surprise * _weights(labels)).mean(),
        "joints": 2 * misplaced.where(is_drawn, 0).mean(),
        "kind": 0.5 * F.cross_entropy(kind, true_kind),
        "facts": 0.3 * of_figures.where(true_kind == KINDS.index("figure"), 0).mean(),
    }


def train(folder: Path, minutes: float, size: int, first_seed: int, start: Path | None) -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    fresh_size, workers = size // _USES, max((os.cpu_count() or 1) - 1, 1)
    seeds = range(first_seed, first_seed + 10**8)
    loader = iter(DataLoader(_Examples(), fresh_size, sampler=seeds, num_workers=min(workers, 15)))
    network = UNet().to(device, memory_format=torch.channels_last)
    if start:
        network.load_state_dict(torch.load(start, device))
    optimiser, began_s, saved_s = Optimiser(network), time.monotonic(), 0.0
    kept: Batch = {}
    room = _KEPT_BATCHES * fresh_size
    for step, fresh in enumerate(loader):
        kept = kept or {
            name: each.new_empty((room, *each.shape[1:]), device=device) for name, each in fresh.items()
        }
        slot = step * fresh_size % room
        for name, each in fresh.items():
            kept[name][slot : slot + fresh_size] = each
        chosen = torch.randint(min((step + 1) * fresh_size, room), (size,), device=device)
        batch = {name: each[chosen] for name, each in kept.items()}
        losses = _losses(network, _mirrored(batch) if step % 2 else batch)
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        spent_s = time.monotonic() - began_s
        left = 1 - spent_s / (60 * minutes)
        with torch.autocast(device, torch.bfloat16):
            optimiser.step(_PACE * max(min((step + 1) / _WARM_STEPS, 1.2 * left, 1), 0))
        if step % 200 == 0 or left <= 0:
            print(
                f"{spent_s:4.0f} s, step {step}:",
                *(f"{name} {loss.item():.3f}" for name, loss in losses.items()),
                flush=True,
            )
        if spent_s > saved_s + _SAVE_EVERY_S or left <= 0:
            saved_s = spent_s
            with atomic_path(folder / "drawing.pt") as scratch:
                torch.save(network.state_dict(), scratch)
        if left <= 0:
            break
    export(network, folder / "drawing.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for drawing.onnx, and the checkpoint drawing.pt")
    parser.add_argument("--minutes", type=float, default=40)
    parser.add_argument("--batch", type=int, default=32, help="128 suits a graphics card")
    parser.add_argument(
        "--seed", type=int, default=10**6, help="of the first example; those below are kept for tests"
    )
    parser.add_argument("--start", type=Path, help="a checkpoint to go on from")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    train(args.folder, args.minutes, args.batch, args.seed, args.start)


if __name__ == "__main__":
    main()
