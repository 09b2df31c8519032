"""Paces the fixed 60 Hz simulation against real time."""

import time
from collections.abc import Callable

TICKS_PER_S = 60
TICK_S = 1 / TICKS_PER_S
_MOST_CATCH_UP = 5  # ticks in one frame; beyond that the game slows instead of leaping


class Pacer:
    def __init__(
        self, now: Callable[[], float] = time.perf_counter, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._now, self._sleep = now, sleep
        self._due_s: float | None = None
        self._frame_s = TICK_S
        self._last_s = now()

    @property
    def fps(self) -> float:
        return 1 / max(self._frame_s, 1e-6)

    def wait(self) -> int:
        """Sleeps until a tick is due, and returns how many are."""
        now_s = self._now()
        due_s = now_s if self._due_s is None else self._due_s
        if now_s < due_s:
            self._sleep(due_s - now_s)
        ticks = 1 + int(max(0, now_s - due_s) / TICK_S)
        self._due_s = due_s + ticks * TICK_S
        return min(ticks, _MOST_CATCH_UP)

    def count_frame(self) -> None:
        now_s = self._now()
        self._frame_s += (now_s - self._last_s - self._frame_s) * 0.05
        self._last_s = now_s
