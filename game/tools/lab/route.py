"""A run, by the pointer or by hand: recorded once, and replayed after every change."""

from bisect import bisect_right
from pathlib import Path
from typing import Any, NamedTuple

from game.core.documents import read_document, write_document
from game.pointer.replay import PointerPath, read_path, write_path
from game.pointer.source import Point
from game.window.clock import TICK_S
from game.window.hand_controls import Press
from inference.support import arguments

# A long dash each way, a diagonal and a short step.
_TOUR = ((0.85, 0.5), (0.15, 0.4), (0.75, 0.7), (0.55, 0.35), (0.2, 0.65))
# A run, up the two platforms, a drop, and a jump on the spot.
_GROUND_TOUR = ((0.85, 0.85), (0.2, 0.6), (0.5, 0.38), (0.5, 0.88), (0.5, 0.62))
# A replay holds the last point this long, for the sprites to get there.
_REST_S = 1.5
_KIND, _VERSION = "run", 1


class Take(NamedTuple):
    """What was done in one tick."""

    point: Point | None = None
    press: Press | None = None  # which overrules the point
    action: str | None = None
    knocked: bool = False


# Each holds from its time until the next.
Takes = list[tuple[float, Take]]


class Route:
    """Points are fractions of a pane, so that a path suits any window and any number of panes."""

    def __init__(self) -> None:
        self.recorded = False
        self.locked = False  # replays even while the pointer is over a pane
        self.time_s = 0.0
        self._taken: Takes | None = None
        self.pace_tour(1.0)

    @property
    def recording(self) -> bool:
        return self._taken is not None

    @property
    def length_s(self) -> float:
        return self.takes[-1][0] + _REST_S

    def pace_tour(self, crossing_s: float, on_ground: bool = False) -> None:
        """Times the stock path for a sprite that takes this long to cross a pane."""
        if not self.recorded:
            hold_s = min(1.5 + crossing_s, 10)
            tour = _GROUND_TOUR if on_ground else _TOUR
            self.takes = [(hold_s * stop, Take(point)) for stop, point in enumerate((*tour, tour[-1]))]

    def record(self) -> None:
        """The recording begins at the first key, or when the pointer enters a pane."""
        self._taken, self.locked, self.time_s = [], False, 0.0

    def take(self, take: Take, dt_s: float) -> None:
        if self._taken is not None and (self._taken or take not in (Take(), Take(press=Press()))):
            self._taken.append((self.time_s, take))
            self.time_s += dt_s

    def stop(self) -> bool:
        """Returns whether anything was recorded."""
        taken, self._taken = self._taken, None
        if taken:
            self.use(taken)
        return bool(taken)

    def use(self, takes: Takes) -> None:
        self.takes, self.time_s, self._taken = takes, 0.0, None
        self.recorded = self.locked = True

    def replay(self, dt_s: float) -> Take:
        """The next tick's. In slow motion a take lasts for several, and its action begins only in the first."""
        time_s = self.time_s + 1e-4  # a time saved as 0.0167 is meant for tick 1
        self.time_s += dt_s
        taken_s, take = self.takes[max(bisect_right(self.takes, time_s, key=lambda each: each[0]) - 1, 0)]
        if time_s - taken_s > TICK_S and take.press:
            return Take(press=Press())
        return take if time_s - taken_s < dt_s else Take(take.point, take.press)


def write_run(file: Path, takes: Takes, window: tuple[int, int]) -> None:
    """JSON holds all of it. A CSV holds the pointer, in window pixels, as `play --pointer` takes it."""
    if file.suffix.lower() == ".json":
        write_document(file, _KIND, _VERSION, {"ticks": [[time_s, *take] for time_s, take in takes]})
    else:
        points = [take.point and (take.point[0] * window[0], take.point[1] * window[1]) for _, take in takes]
        write_path(file, PointerPath([time_s for time_s, _ in takes], points))


def read_run(file: Path, window: tuple[int, int]) -> Takes:
    if file.suffix.lower() == ".json":
        return read_document(file, _KIND, _VERSION, lambda fields: _parse(fields["ticks"]))
    path = read_path(file)
    points = [point and (point[0] / window[0], point[1] / window[1]) for point in path.points]
    return list(zip(path.times_s, map(Take, points), strict=True))


def _parse(ticks: Any) -> Takes:
    takes = []
    for time_s, point, press, action, knocked in ticks:
        point = None if point is None else arguments.point("a point", point)
        press = None if press is None else Press(arguments.point("a stick", press[0]), bool(press[1]))
        takes.append((arguments.number("a time", time_s, 0), Take(point, press, action, bool(knocked))))
    if not takes:
        raise ValueError("it has no ticks")
    return sorted(takes, key=lambda each: each[0])
