"""A run, by the pointer or by hand: recorded once, and replayed after every change."""

from bisect import bisect_right
from typing import NamedTuple

from game.pointer.replay import PointerPath
from game.pointer.source import Point
from game.window.clock import TICK_S
from game.window.hand_controls import Press

# A long dash each way, a diagonal and a short step.
_TOUR = ((0.85, 0.5), (0.15, 0.4), (0.75, 0.7), (0.55, 0.35), (0.2, 0.65))
# A run, up the two platforms, a drop, and a jump on the spot.
_GROUND_TOUR = ((0.85, 0.85), (0.2, 0.6), (0.5, 0.38), (0.5, 0.88), (0.5, 0.62))
# A replay holds the last point this long, for the sprites to get there.
_REST_S = 1.5


class Take(NamedTuple):
    """What was done in one tick."""

    point: Point | None = None
    press: Press | None = None  # which overrules the point
    action: str | None = None
    knocked: bool = False


class Route:
    """Points are fractions of a pane, so that a path suits any window and any number of panes."""

    def __init__(self) -> None:
        self.recorded = False
        self.locked = False  # replays even while the pointer is over a pane
        self.time_s = 0.0
        self._taken: list[tuple[float, Take]] | None = None
        self._takes: list[tuple[float, Take]] = []  # of the last recording
        self.pace_tour(1.0)

    @property
    def recording(self) -> bool:
        return self._taken is not None

    @property
    def length_s(self) -> float:
        return self.path.duration_s + _REST_S

    def pace_tour(self, crossing_s: float, on_ground: bool = False) -> None:
        """Times the stock path for a sprite that takes this long to cross a pane."""
        if not self.recorded:
            hold_s = min(1.5 + crossing_s, 10)
            tour = _GROUND_TOUR if on_ground else _TOUR
            self.path = PointerPath([hold_s * stop for stop in range(len(tour) + 1)], [*tour, tour[-1]])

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
            self.use(PointerPath([time_s for time_s, _ in taken], [take.point for _, take in taken]))
            self._takes = taken
        return bool(taken)

    def use(self, path: PointerPath) -> None:
        self.path, self.locked, self.time_s, self._taken = path, True, 0.0, None
        self.recorded, self._takes = True, []

    def replay(self, dt_s: float) -> Take:
        """The next tick's. In slow motion a take lasts for several, and its action begins only in the first."""
        point, time_s = self.path.at(self.time_s), self.time_s + 1e-6
        self.time_s += dt_s
        if not self._takes:
            return Take(point)
        taken_s, take = self._takes[bisect_right(self._takes, time_s, key=lambda each: each[0]) - 1]
        if time_s - taken_s > TICK_S and take.press:
            return Take(press=Press())
        return take._replace(point=point) if time_s - taken_s < dt_s else Take(point, take.press)


def rescaled(path: PointerPath, across: float, down: float) -> PointerPath:
    return PointerPath(
        path.times_s, [point and (point[0] * across, point[1] * down) for point in path.points]
    )
