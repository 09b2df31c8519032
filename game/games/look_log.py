"""Where a player looked during a round, and how long each prize waited for their look."""

import csv
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from game.games.rules import FIELD, Moment, Point

_NOTE_EVERY_S = 0.066
_MOST_LOOKS = 216_000  # four hours
# A prize within this many field units of where one lay at the last note is the same prize.
_SAME_PRIZE = 80
# A point that stays on a prize for this long was not just passing.
_HELD_S = 0.15


@dataclass
class ShownPrize:
    place: Point  # on the field: where it was looked at, or else last seen
    shown_s: float
    latest: Point
    reached_s: float | None = None  # when the present look at it, or the one that held, began
    wait_s: float | None = None  # for that look: since it appeared, or since the last catch if that was later


class LookLog:
    def __init__(self, radii: np.ndarray) -> None:
        self._radii = radii
        self._looks: list[tuple[float, float, float]] = []
        self._events: list[tuple[float, str, Sequence[float], float | None]] = []
        self._present: list[ShownPrize] = []
        self.targets: list[ShownPrize] = []
        self._due_s = self._caught_s = 0.0

    @property
    def points(self) -> np.ndarray:
        """(N, 2) on the field."""
        return np.array(self._looks).reshape(-1, 3)[:, 1:]

    @property
    def waits_s(self) -> list[float]:
        return [target.wait_s for target in self.targets if target.wait_s is not None]

    def note(
        self, time_s: float, point: Point | None, prizes: Sequence[np.ndarray], moments: Sequence[Moment]
    ) -> None:
        for moment in moments:
            if moment.aimed and moment.kind in ("catch", "pop"):
                self._events.append((time_s, "catch", moment.position, None))
                self._caught_s = time_s
        if time_s < self._due_s or len(self._looks) >= _MOST_LOOKS:
            return
        self._due_s = time_s + _NOTE_EVERY_S
        self._present = [self._known((float(x), float(y)), time_s) for x, y in prizes]
        if point is not None:
            self._looks.append((time_s, *point))
            for target in self._present:
                self._watch(target, point, time_s)

    def write_csv(self, path: Path) -> None:
        """Places are fractions of the field, from its top left."""
        rows = [*self._events, *((time_s, "look", point, None) for time_s, *point in self._looks)]
        with path.open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file, lineterminator="\n")
            table.writerow(("time_s", "event", "x", "y", "wait_s"))
            for time_s, event, (x, y), wait_s in sorted(rows, key=lambda row: row[0]):
                wait = "" if wait_s is None else f"{wait_s:.2f}"
                table.writerow((f"{time_s:.2f}", event, f"{x / FIELD[0]:.3f}", f"{y / FIELD[1]:.3f}", wait))

    def _known(self, place: Point, time_s: float) -> ShownPrize:
        target = min(self._present, key=lambda each: math.dist(each.latest, place), default=None)
        if target is None or math.dist(target.latest, place) > _SAME_PRIZE:
            target = ShownPrize(place, time_s, place)
            self.targets.append(target)
            self._events.append((time_s, "target shown", place, None))
        target.latest = place
        return target

    def _watch(self, target: ShownPrize, point: Point, time_s: float) -> None:
        if target.wait_s is not None:
            return
        target.place = target.latest
        if math.hypot(*np.subtract(point, target.place) / self._radii) >= 1:
            target.reached_s = None
        elif target.reached_s is None:
            target.reached_s = time_s
        elif time_s - target.reached_s >= _HELD_S:
            target.wait_s = max(0.0, target.reached_s - max(target.shown_s, self._caught_s))
            self._events.append((target.reached_s, "target looked at", target.place, target.wait_s))
