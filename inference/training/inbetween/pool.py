"""Keeps examples on the training device. Drawing one costs more than learning from it, so each is used often."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, wait

import cv2
import numpy as np
import torch
from torch import Tensor

Example = tuple[np.ndarray, ...]
Draw = Callable[[np.random.Generator], list[Example]]
_worker_draws: list[Draw] = []


def stacked(examples: Sequence[Example], device: torch.device) -> list[Tensor]:
    """Each field of N examples, as (N, ...)."""
    return [torch.from_numpy(np.stack(field)).to(device) for field in zip(*examples, strict=True)]


class ExamplePool:
    def __init__(self, size: int, device: torch.device) -> None:
        self._size, self._device, self.added = size, device, 0
        self._fields: list[Tensor] = []

    def add(self, examples: Sequence[Example]) -> None:
        """They take the places of the oldest."""
        if examples:
            new = stacked(examples, self._device)
            self._fields = self._fields or [each.new_empty(self._size, *each.shape[1:]) for each in new]
            places = (self.added + torch.arange(len(examples), device=self._device)) % self._size
            for field, each in zip(self._fields, new, strict=True):
                field[places] = each
            self.added += len(examples)

    def sample(self, count: int, random: np.random.Generator) -> list[Tensor]:
        places = torch.from_numpy(random.integers(min(self.added, self._size), size=count)).to(self._device)
        return [field[places] for field in self._fields]


def drawing(draw: Draw, random: np.random.Generator, processes: int) -> Generator[list[Example], None, None]:
    """Yields new examples: one draw's, or with several processes all that the others have ready."""
    while processes == 1:
        yield draw(random)
    with ProcessPoolExecutor(processes - 1, initializer=_enrol, initargs=(draw,)) as workers:
        waiting = deque(workers.submit(_drawn, seed) for seed in random.spawn(4 * processes))
        while True:
            ready = []
            wait([waiting[0]], timeout=0.001)
            while waiting[0].done():
                ready += waiting.popleft().result()
                waiting.append(workers.submit(_drawn, random.spawn(1)[0]))
            yield ready


def _enrol(draw: Draw) -> None:
    cv2.setNumThreads(1)
    _worker_draws.append(draw)


def _drawn(random: np.random.Generator) -> list[Example]:
    return _worker_draws[0](random)
