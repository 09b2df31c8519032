"""How the mover is taught: batches of examples, and a loss that rewards one solid pose and no ghost."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from inference.inbetween.motion import CELL_PX
from inference.training.inbetween.layers import planes, recolour, warp
from inference.training.inbetween.matching import SHARPNESS, cell_places, distance_cost
from inference.training.inbetween.measures import box, log_error, lost_edges, see_through, soft_chamfer
from inference.training.inbetween.mover import Moved, Mover
from inference.training.inbetween.quantiser import saturation_loss

# Leaving out a limb whose place is in doubt would be the safest guess, so it costs more than a misplaced one.
_MISSING_WEIGHT = 1.5
_WEIGHTS = {
    "matching": 0.15,
    "moves": 0.08,
    "paths": 0.12,
    "flows": 0.2,
    "in front": 0.15,
    "shown by": 0.3,
    "drafts": 2.0,
    "decibels": 0.25,
    "ghosts": 3.0,
    "colour": 5.0,
    "overlap": 2.0,
    "mass": 7.0,
    "see-through": 4.0,
    "lines": 0.8,
    "edges": 0.8,
    "bending": 0.1,
    "saturation": 0.02,
}


class MotionBatch(NamedTuple):
    """N `MotionExample`s as planes. What each key has comes in 2N rows, the first keys' first."""

    keys: Tensor
    outer: Tensor
    hints: Tensor
    time: Tensor
    truth: Tensor
    moves: Tensor
    paths: Tensor
    flows: Tensor


def batch_of(examples: list[Tensor], random: np.random.Generator | None = None) -> MotionBatch:
    """From the stacked fields of examples. With `random` it is recoloured, and may be mirrored and run backwards."""
    backwards, mirrored = random.random(2) < 0.5 if random else (False, False)
    keys, outer, hints, time, truth, *known = examples
    paired = [planes(each.flip(1) if backwards else each) for each in (keys, outer, hints, *known)]
    keys, outer, hints, *known = (each.transpose(0, 1).flatten(0, 1) for each in paired)
    keys, outer, truth = keys / 255, outer / 255, planes(truth) / 255
    if random:
        recolour([*keys.chunk(2), *outer.chunk(2), truth], random)
    if mirrored:
        keys, outer, hints, truth, *known = (each.flip(3) for each in (keys, outer, hints, truth, *known))
        for across in (hints[:, 0], hints[:, 2], *(each[:, 0] for each in known)):
            across.neg_()
    return MotionBatch(keys, outer, hints, 1 - time if backwards else time, truth, *known)


def painted(mover: Mover, batch: MotionBatch) -> Tensor:
    return mover(*batch[:4]).ink


def loss(mover: Mover, batch: MotionBatch) -> Tensor:
    moved = mover(*batch[:4])
    terms = _motion_terms(batch, moved) | _layer_terms(batch, moved) | _picture_terms(batch, moved)
    return torch.stack([_WEIGHTS[name] * term for name, term in terms.items()]).sum()


def _motion_terms(batch: MotionBatch, moved: Moved) -> dict[str, Tensor]:
    true_moves, true_flows = batch.moves[:, :2], batch.flows[:, :2]
    # The few cells that go far are the ones that flow cannot follow, so they weigh more.
    weight = batch.moves[:, 2] * (0.3 + true_moves.square().sum(1).sqrt().clamp(max=12) / 4)
    cells = true_moves / CELL_PX
    partners = warp(moved.features.roll(len(batch.time), 0), cell_places(cells) + cells)
    surprise = moved.log_totals[:, 0] - SHARPNESS * (partners * moved.features).sum(1) + distance_cost(cells)
    final = F.avg_pool2d(moved.flows, 2)
    flow_misses = sum(_apart(flows, true_flows) for flows in (*moved.drafts, final)) / 3
    curves = [final.diff(2, dim=axis).abs().mean() for axis in (2, 3)]
    return {
        "matching": _mean(surprise, weight * (batch.moves[:, 3] >= 0)),
        "moves": _mean(_apart(moved.moves, true_moves), weight),
        "paths": _mean(_apart(moved.paths, batch.paths[:, :2]), weight * batch.paths[:, 2]),
        "flows": _mean(flow_misses, batch.flows[:, 2]),
        "bending": curves[0] + curves[1],
        "saturation": saturation_loss(moved.digits),
    }


def _layer_terms(batch: MotionBatch, moved: Moved) -> dict[str, Tensor]:
    """Which cells of a key stay in front, and which key shows a pixel that the other hides."""
    shows = batch.paths[:, 3]
    first_shows, last_shows = batch.flows[:, 3].chunk(2)
    only_first = (first_shows - last_shows) / 2
    return {
        # Hidden cells are few, so they weigh more.
        "in front": _mean(F.softplus(-shows * moved.depth[:, 0]), shows.abs() * (2 - shows)),
        "shown by": _mean(F.softplus(-only_first * moved.votes[:, 0]), only_first.abs()),
    }


def _picture_terms(batch: MotionBatch, moved: Moved) -> dict[str, Tensor]:
    ink, truth, both = moved.ink, batch.truth, batch.truth.repeat(2, 1, 1, 1)
    first_miss, last_miss = (moved.warps[-1][:, :4] - both).abs().mean(1, keepdim=True).chunk(2)
    union = torch.maximum(ink[:, 3].detach(), truth[:, 3]).sum((1, 2)) + 200
    return {
        "drafts": sum((draft[:, :4] - both).abs().mean() for draft in moved.warps[:-1]) / 2,
        "decibels": log_error(ink[:, :3], truth[:, :3]).mean(),
        # The mean of the keys' errors, unlike the error of their mean, gains nothing from showing both poses.
        "ghosts": (last_miss + moved.first_share * (first_miss - last_miss)).mean(),
        "colour": (ink - truth)[:, :3].abs().mean(),
        "overlap": ((ink - truth)[:, 3].abs().sum((1, 2)) / union).mean(),
        # Seen through a blur, a limb that is a little out of place is nearly right, and a lost one is not.
        "mass": F.leaky_relu(box(ink - truth, 13), -_MISSING_WEIGHT).mean(),
        "see-through": see_through(ink, truth).mean(),
        "lines": soft_chamfer(ink[:, :3], truth[:, :3], _MISSING_WEIGHT).mean(),
        "edges": lost_edges(ink, truth).mean(),
    }


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 0.005 * weights.numel())


def _apart(flows: Tensor, others: Tensor) -> Tensor:
    return ((flows - others).square().sum(1) + 0.05).sqrt()
