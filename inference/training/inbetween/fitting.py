"""The training loop: a pool of cached examples, a schedule over a budget, checkpoints and validation."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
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
from inference.training.inbetween.pool import ExamplePool, drawing, stacked

_FIRST_BATCHES = 25
# A GPU takes batches this many times larger, and keeps this many times more examples.
_GPU_BATCHES, _GPU_POOLS = 8, 30
_POOL = 1500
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
    processes: int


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
    device, gpu = _device(), torch.cuda.is_available()
    network = course.network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = Optimiser(network)
    record = _resume(checkpoint, network, optimiser) if checkpoint.exists() else Record()
    random = np.random.default_rng([plan.seed, record.step])
    pool = ExamplePool(_POOL * _GPU_POOLS if gpu else _POOL, device)
    batch_size = course.batch_size * _GPU_BATCHES if gpu else course.batch_size
    learn, saved_s = _Learner(course, optimiser), record.seconds
    with closing(drawing(course.draw, random, plan.processes)) as draws:
        while record.share_of(plan) < 1 and pool.added < min(_FIRST_BATCHES, plan.steps or 99) * batch_size:
            pool.add(next(draws))
        started = time.monotonic() - record.seconds
        while record.share_of(plan) < 1:
            if gpu or record.step % course.steps_a_draw == 0:
                pool.add(next(draws))
            optimiser.set_pace(plan.pace * min((record.step + 1) / _WARM_UP_STEPS, 1 - record.share_of(plan)))
            record.losses.append(learn(course.batch_of(pool.sample(batch_size, random), random)))
            record.step += 1
            record.seconds = time.monotonic() - started
            saving = record.seconds - saved_s > _SAVE_EVERY_S or record.share_of(plan) >= 1
            if saving:
                saved_s = record.seconds
                structure, psnr = validate(course, held_out)
                record.validations.append((record.step, structure, psnr))
                state = {"network": network.state_dict(), "optimiser": optimiser.state()}
                with atomic_path(checkpoint) as scratch:
                    torch.save({"version": _CHECKPOINT_VERSION, "record": asdict(record), **state}, scratch)
            report(record, saving)
    return record


class _Learner:
    """Takes a step on a batch. A GPU records the step and replays it, since launching its small parts takes longest."""

    def __init__(self, course: Course, optimiser: Optimiser) -> None:
        self._course, self._optimiser = course, optimiser
        self._recording: tuple[torch.cuda.CUDAGraph, Any, Tensor] | None = None

    def __call__(self, batch: Any) -> float:
        if not batch.truth.is_cuda:
            return self._step(batch).item()
        self._recording = self._recording or self._recorded(batch)
        graph, recorded_batch, loss = self._recording
        for recorded, new in zip(recorded_batch, batch, strict=True):
            recorded.copy_(new)
        graph.replay()
        return loss.item()

    def _recorded(self, batch: Any) -> tuple[torch.cuda.CUDAGraph, Any, Tensor]:
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            for _ in range(3):
                self._step(batch)
        torch.cuda.synchronize()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, capture_error_mode="thread_local"):
            return graph, batch, self._step(batch)

    def _step(self, batch: Any) -> Tensor:
        network = self._course.network
        network.zero_grad()
        loss = self._course.loss(network, batch)
        loss.backward()
        for weight in network.parameters():
            weight.grad.nan_to_num_(0, 0, 0)  # type: ignore[union-attr]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        self._optimiser.step()
        return loss.detach()


def _device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@torch.no_grad()
def validate(course: Course, examples: Sequence[Any]) -> tuple[float, float]:
    """Mean SSIM and PSNR."""
    scores = []
    for start in range(0, len(examples), 4):
        batch = course.batch_of(stacked(examples[start : start + 4], _device()), None)
        painted, truth = (
            course.painted(course.network.to(_device()), batch)[:, :3].clamp(0, 1),
            batch.truth[:, :3],
        )
        decibels = -10 * (painted - truth).square().mean((1, 2, 3)).clamp(min=1e-4).log10()
        scores.append(torch.stack([ssim(painted, truth), decibels], 1))
    structure, psnr = torch.cat(scores).mean(0).tolist()
    return structure, psnr


def _resume(checkpoint: Path, network: nn.Module, optimiser: Optimiser) -> Record:
    try:
        state = torch.load(checkpoint, _device(), weights_only=True)
        if state["version"] != _CHECKPOINT_VERSION:
            raise ValueError("another version of Gazeling saved it; give its inbetween.onnx as --start")
        network.load_state_dict(state["network"])
        optimiser.restore(state["optimiser"])
        return Record(**state["record"])
    except Exception as error:  # torch.load has no one error for a damaged file
        raise InputError(f"{checkpoint}: cannot resume from it ({error}); choose another --out") from error
