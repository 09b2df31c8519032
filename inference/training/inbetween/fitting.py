"""The training loop: a pool of cached examples, a schedule over a budget, checkpoints and validation."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from inference.support.atomic import atomic_path
from inference.support.errors import InputError
from inference.training.inbetween.measures import ssim
from inference.training.inbetween.optimiser import Optimiser

# Drawing an example costs about as much as learning from it, so each stays in a pool and is used several times.
_POOL, _FIRST_EXAMPLES = 1500, 160
_WARM_UP_STEPS = 100
_CHECKPOINT_VERSION = 2
_SAVE_EVERY_S = 180


@dataclass(frozen=True)
class Course:
    """One half of the network, and how it is taught."""

    network: nn.Module
    draw: Callable[[np.random.Generator], list[Any]]  # new examples
    batch_of: Callable[[list[Tensor], np.random.Generator | None], Any]  # augmented, given a generator
    loss: Callable[[Any, Any], Tensor]  # of the network on a batch
    painted: Callable[[Any, Any], Tensor]  # the network's frames for a batch
    batch_size: int
    steps_a_draw: int


@dataclass(frozen=True)
class Plan:
    """Training ends after `steps` if they are given, which makes it repeatable, and else after `minutes`."""

    minutes: float
    steps: int | None
    seed: int
    pace: float


@dataclass
class Record:
    step: int = 0
    seconds: float = 0.0
    losses: list[float] = field(default_factory=list)
    validations: list[tuple[int, float, float]] = field(default_factory=list)  # step, SSIM, PSNR

    def share_of(self, plan: Plan) -> float:
        return self.step / plan.steps if plan.steps else self.seconds / (60 * plan.minutes)


def fit(
    course: Course,
    held_out: Sequence[Any],
    plan: Plan,
    checkpoint: Path,
    report: Callable[[Record, bool], None],
) -> Record:
    """Trains in place, going on from `checkpoint` if it exists. `report` hears of each step and each save."""
    network = course.network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = Optimiser(network)
    record = _resume(checkpoint, network, optimiser) if checkpoint.exists() else Record()
    random = np.random.default_rng([plan.seed, record.step])
    pool: deque[Any] = deque(maxlen=_POOL)
    while record.share_of(plan) < 1 and len(pool) < min(_FIRST_EXAMPLES, plan.steps or _FIRST_EXAMPLES):
        pool.extend(course.draw(random))
    started = time.monotonic() - record.seconds
    saved_s = record.seconds
    while record.share_of(plan) < 1:
        if record.step % course.steps_a_draw == 0:
            pool.extend(course.draw(random))
        chosen = [pool[i] for i in random.integers(len(pool), size=course.batch_size)]
        loss = course.loss(network, course.batch_of(_stacked(chosen), random))
        network.zero_grad()
        loss.backward()
        if torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0).isfinite():
            warm = min(1, (record.step + 1) / _WARM_UP_STEPS)
            optimiser.step(plan.pace * warm * (1 - record.share_of(plan)))
            record.losses.append(loss.item())
        record.step += 1
        record.seconds = time.monotonic() - started
        saving = record.seconds - saved_s > _SAVE_EVERY_S or record.share_of(plan) >= 1
        if saving:
            saved_s = record.seconds
            structure, psnr = validate(course, held_out)
            record.validations.append((record.step, structure, psnr))
            state = {
                "network": network.state_dict(),
                "optimiser": optimiser.state(),
                "record": asdict(record),
            }
            with atomic_path(checkpoint) as scratch:
                torch.save({"version": _CHECKPOINT_VERSION, **state}, scratch)
        report(record, saving)
    return record


@torch.no_grad()
def validate(course: Course, examples: Sequence[Any]) -> tuple[float, float]:
    """Mean SSIM and PSNR."""
    scores = []
    for start in range(0, len(examples), 4):
        batch = course.batch_of(_stacked(examples[start : start + 4]), None)
        painted, truth = course.painted(course.network, batch)[:, :3].clamp(0, 1), batch.truth[:, :3]
        decibels = -10 * (painted - truth).square().mean((1, 2, 3)).clamp(min=1e-4).log10()
        scores.append(torch.stack([ssim(painted, truth), decibels], 1))
    structure, psnr = torch.cat(scores).mean(0).tolist()
    return structure, psnr


def _stacked(examples: Sequence[Any]) -> list[Tensor]:
    """Each field of N examples, as (N, ...)."""
    return [torch.from_numpy(np.stack(field)) for field in zip(*examples, strict=True)]


def _resume(checkpoint: Path, network: nn.Module, optimiser: Optimiser) -> Record:
    try:
        state = torch.load(checkpoint, weights_only=True)
        if state["version"] != _CHECKPOINT_VERSION:
            raise ValueError("another version of Gazeling saved it; give its inbetween.onnx as --start")
        network.load_state_dict(state["network"])
        optimiser.restore(state["optimiser"])
        return Record(**state["record"])
    except Exception as error:  # torch.load has no one error for a damaged file
        raise InputError(f"{checkpoint}: cannot resume from it ({error}); choose another --out") from error
