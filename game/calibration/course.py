"""The path of the calibration target, and the eyes recorded at each stop. No pygame."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from game.core.easing import ease_in_out
from game.pointer.source import Point
from inference.gaze import Calibration, Eyes
from inference.gaze.gains import Gains

# Between the fitted targets, and far enough out that a fixed stare at the middle scores as poor.
CHECK_POINTS: tuple[Point, ...] = ((0.7, 0.8), (0.7, 0.2), (0.1, 0.4))
_GLIDE_S = 0.3
# The eyes' reaction and the camera's delay together, after the target has stopped.
_SETTLE_S = 0.3
_FIT_HOLD_S, _CHECK_HOLD_S = 0.8, 0.45
# A slow camera or a long blink stretches a stop until it has this many frames, but not for ever.
_ENOUGH_FRAMES = 4
_LONGEST_HOLD_S = 2.5


@dataclass
class _Stop:
    place: Point
    fitted: bool
    samples: list[Eyes] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)


class TargetCourse:
    """Places are fractions of the window. What is recorded is where that was on the display."""

    def __init__(self, places: Sequence[Point], checks: Sequence[Point] = CHECK_POINTS) -> None:
        self._stops = [_Stop(place, True) for place in places] + [_Stop(place, False) for place in checks]
        self._age_s = 0.0
        self.index = 0

    @property
    def done(self) -> bool:
        return self.index == len(self._stops)

    @property
    def place(self) -> Point:
        (x0, y0), (x1, y1) = self._stops[max(self.index - 1, 0)].place, self._stop.place
        way = ease_in_out(min(self._age_s / _GLIDE_S, 1.0))
        return x0 + (x1 - x0) * way, y0 + (y1 - y0) * way

    @property
    def fraction(self) -> float:
        """How much of this stop's recording is done."""
        hold_s = _FIT_HOLD_S if self._stop.fitted else _CHECK_HOLD_S
        by_time = (self._age_s - _GLIDE_S - _SETTLE_S) / hold_s
        by_frames = sum(not eyes.blinking for eyes in self._stop.samples) / _ENOUGH_FRAMES
        return max(0.0, min(by_time, by_frames, 1.0))

    def update(self, dt_s: float, fresh: Sequence[Eyes], on_display: Point) -> bool:
        """Takes the eyes seen since the last call and the target's place on the display. True ends a stop."""
        self._age_s += dt_s
        held_s = self._age_s - _GLIDE_S - _SETTLE_S
        if held_s >= 0:
            self._stop.samples += fresh
            self._stop.points += [on_display] * len(fresh)
        if self.fraction < 1 and held_s < _LONGEST_HOLD_S:
            return False
        self.index += 1
        self._age_s = 0.0
        return True

    def recorded(self, fitted: bool = True) -> tuple[list[Eyes], list[Point]]:
        stops = [stop for stop in self._stops if stop.fitted == fitted]
        return [eyes for stop in stops for eyes in stop.samples], [p for stop in stops for p in stop.points]

    def measure(self, gains: Gains | None = None) -> Calibration:
        """Fits the calibration and scores it. Raises `InputError` on too few eyes."""
        fitted = Calibration.fit(*self.recorded(), gains)
        if sum(not stop.fitted and bool(stop.samples) for stop in self._stops) < 2:
            return fitted
        # Three checks say little about each axis, so the targets that were left out in turn count for half.
        checked = fitted.erring(fitted.misses_on(*self.recorded(fitted=False)))
        across, down = ((a + b) / 2 for a, b in zip(checked.error_xy, fitted.error_xy, strict=True))
        return replace(fitted, error=(checked.error + fitted.error) / 2, error_xy=(across, down))

    @property
    def _stop(self) -> _Stop:
        return self._stops[min(self.index, len(self._stops) - 1)]
