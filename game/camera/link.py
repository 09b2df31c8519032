"""The window's end of the camera: starts the worker, collects its readings and restarts it when it dies."""

import logging
import math
import os
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from game.camera.faults import Fault
from game.camera.messages import CameraReport, Order, Setup
from game.camera.options import Rotation
from game.camera.sources import OPENCV_SETTINGS, Source
from game.core.interpreter import start_module

_log = logging.getLogger("gazeling")

# Silence this long from a running camera hands steering to the mouse.
_STALLED_S = 2.0
# Silence this long means that the worker hangs. Opening a camera and its first frame may take 20 s each.
_HUNG_RUNNING_S = 10.0
_HUNG_OPENING_S = 60.0
# The pause before a restart doubles with each crash in a row, so that a broken install does not spin.
_RESTART_S, _LONGEST_RESTART_S = 0.5, 8.0
# Readings that a slow window may fall behind by; older ones are dropped.
_BACKLOG = 4


class _Worker:
    def __init__(self, setup: Setup) -> None:
        settings = OPENCV_SETTINGS | os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        self.process = start_module("game.camera.worker", **settings)
        self.dead = False
        self._readings: deque[CameraReport] = deque(maxlen=_BACKLOG)
        self._change = threading.Condition()
        self._collector = threading.Thread(target=self._collect, daemon=True)
        self._collector.start()
        self.send(setup)

    def send(self, message: object) -> None:
        assert self.process.stdin
        with suppress(OSError):  # The collector notices a death.
            self.process.stdin.write(pickle.dumps(message))
            self.process.stdin.flush()

    def take(self, wait_s: float = 0.0) -> list[CameraReport]:
        with self._change:
            self._change.wait_for(lambda: self._readings or self.dead, wait_s)
            readings = list(self._readings)
            self._readings.clear()
        return readings

    def stop(self, wait_s: float = 0.0) -> None:
        assert self.process.stdin
        self.process.kill()
        with suppress(OSError):
            self.process.stdin.close()
        self._collector.join(wait_s)

    def _collect(self) -> None:
        assert self.process.stdout
        with self.process.stdout as replies, suppress(EOFError, OSError, pickle.UnpicklingError):
            message = pickle.load(replies)
            while isinstance(message, CameraReport):
                with self._change:
                    self._readings.append(message)
                    self._change.notify()
                message = pickle.load(replies)
            _log.error("The camera's worker failed:\n%s", message)
        with self._change:
            self.dead = True
            self._change.notify()
        self.process.wait()


class CameraLink:
    """`poll` returns at once, unless a recorded source follows the simulated clock: then it waits for each
    frame that is due, which makes a run repeatable."""

    def __init__(
        self,
        source: Source,
        tracker: str = "auto",
        simulated_clock: bool = False,
        wall_clock: Callable[[], float] = time.monotonic,
        rotation: Rotation = "auto",
    ) -> None:
        self._setup = Setup(source, tracker, simulated_clock and source.recorded, rotation)
        self._wall_clock = wall_clock
        self._worker: _Worker | None = None
        self._started = False
        self._heard_s = 0.0
        self._due_s = -math.inf
        self._restart_at_s = 0.0
        self._restart_pause_s = _RESTART_S
        self.fault: Fault | None = Fault.OPENING
        self.restarts = 0

    @property
    def pid(self) -> int | None:
        return self._worker.process.pid if self._worker else None

    def start(self) -> None:
        if not self._started:
            self._started = True
            self.fault = Fault.OPENING
            self._spawn()

    def close(self, wait_s: float = 5.0) -> None:
        self._started = False
        if self._worker:
            self._worker.stop(wait_s)
            self._worker = None

    def switch(self, source: Source) -> None:
        self._setup = replace(self._setup, source=source, lockstep=self._setup.lockstep and source.recorded)
        self.close(wait_s=0.0)
        self.start()

    def set_up(self, **changes: Any) -> None:
        """Changes fields of the worker's `Setup`, now and after a restart."""
        before, self._setup = self._setup, replace(self._setup, **changes)
        if self._worker and self._setup != before:
            self._worker.send(self._setup)

    def order(self, order: Order) -> None:
        if self._worker:
            self._worker.send(order)

    def poll(self, time_s: float) -> list[CameraReport]:
        """The readings since the last call, oldest first. It also brings `fault` up to date."""
        now_s = time_s if self._setup.lockstep else self._wall_clock()
        if self._started and self._worker is None and now_s >= self._restart_at_s:
            self.restarts += 1
            try:
                self._spawn()
            except OSError as error:
                self._bury(now_s, f"could not start: {error}")
        if self._worker is None:
            return []
        readings = self._ask(self._worker, now_s) if self._setup.lockstep else self._hear(self._worker, now_s)
        if readings:
            self._due_s = readings[-1].next_s
            self._set_fault(readings[-1].fault)
            if self.fault is None:
                self._restart_pause_s = _RESTART_S
        return readings

    def _ask(self, worker: _Worker, now_s: float) -> list[CameraReport]:
        if now_s < self._due_s - 1e-6:
            return []
        worker.send(now_s)
        readings = worker.take(wait_s=2 * _HUNG_OPENING_S)
        if not readings:
            self._bury(now_s, "died" if worker.dead else "hung")
        return readings

    def _hear(self, worker: _Worker, now_s: float) -> list[CameraReport]:
        readings = worker.take()
        silent_s = now_s - self._heard_s
        running = self.fault in (None, Fault.STALLED)
        if readings:
            self._heard_s = now_s
        elif worker.dead:
            self._bury(now_s, "died")
        elif self.fault is not Fault.ENDED and silent_s > (_HUNG_RUNNING_S if running else _HUNG_OPENING_S):
            self._bury(now_s, "hung")
        elif running and silent_s > _STALLED_S:
            self._set_fault(Fault.STALLED)
        return readings

    def _spawn(self) -> None:
        self._worker = _Worker(self._setup)
        self._heard_s, self._due_s = self._wall_clock(), -math.inf

    def _bury(self, now_s: float, cause: str) -> None:
        _log.warning("The camera's worker %s; it restarts in %.1f s", cause, self._restart_pause_s)
        if self._worker:
            self._worker.stop()
            self._worker = None
        self._restart_at_s = now_s + self._restart_pause_s
        self._restart_pause_s = min(2 * self._restart_pause_s, _LONGEST_RESTART_S)
        self.fault = Fault.CRASHED

    def _set_fault(self, fault: Fault | None) -> None:
        if fault is not self.fault:
            _log.info("%s", fault.value if fault else "The camera is running")
            self.fault = fault
