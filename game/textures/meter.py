"""Feel in numbers: how quickly and how smoothly a crowd's first sprite follows its target."""

from collections import deque
from dataclasses import dataclass
from statistics import median

import numpy as np

from game.textures.crowd import Crowd

_ARRIVED_PX = 40.0
# A target starts a trip when it is this far from the sprite.
_TRIP_PX = 120.0
# A sprite has responded once it has gone this far toward the target.
_RESPONDED_PX = 10.0
# Over a shorter time, the one cut that sets a sprite off would read as a high rate.
_LEAST_RATE_S = 1.0
_REMEMBERED_TICKS = 1800
_REMEMBERED_TRIPS = 20


@dataclass(frozen=True)
class Figures:
    """Medians of recent trips and cuts. None is not known yet."""

    response_s: float | None
    arrive_s: float | None
    cuts_per_s: float | None
    roughness: float | None
    slide: float | None  # the share of the travel that the frames' own motion does not give
    # Of drawn art, from `measure_response`.
    first_frame_s: float | None = None
    full_speed_s: float | None = None
    stop_s: float | None = None
    top_px_s: float | None = None
    jump_height_px: float | None = None
    jump_length_px: float | None = None


class Meter:
    def __init__(self) -> None:
        self._ticks: deque[tuple[float, bool, float, float]] = deque(maxlen=_REMEMBERED_TICKS)
        self._roughness: deque[float] = deque(maxlen=100)
        self._responses: deque[float] = deque(maxlen=_REMEMBERED_TRIPS)
        self._arrivals: deque[float] = deque(maxlen=_REMEMBERED_TRIPS)
        self._trip_s: float | None = None
        self._gained_px: float | None = None

    def add(self, crowd: Crowd, target: tuple[float, float] | None, dt_s: float) -> None:
        """Call after each step."""
        cursor, moving = crowd.cursor, crowd.locomotion
        moved = complex(moving.velocities[0]) * dt_s
        self._ticks.append((dt_s, bool(cursor.cut[0]), abs(moved), abs(moved - moving.root_motion[0])))
        if cursor.cut[0]:
            self._roughness.append(crowd.texture.roughness(cursor.previous[0], cursor.frames[0]))
        if target is None:
            return
        left = complex(*target) - complex(moving.points[0])
        if crowd.feel.motion == "ground":  # it may never get to a target's height
            left, moved = complex(left.real), complex(moved.real)
        if self._trip_s is None and abs(left + moved) > _TRIP_PX:
            self._trip_s, self._gained_px = 0.0, 0.0
        if self._trip_s is None:
            return
        self._trip_s += dt_s
        if self._gained_px is not None:
            self._gained_px = max(0.0, self._gained_px + abs(left + moved) - abs(left))
            if self._gained_px >= _RESPONDED_PX:
                self._responses.append(self._trip_s)
                self._gained_px = None
        if abs(left) <= _ARRIVED_PX:
            self._arrivals.append(self._trip_s)
            self._trip_s = None

    def figures(self) -> Figures:
        seconds, cuts, travelled, slid = np.array([(0, 0, 0, 0), *self._ticks], float).sum(axis=0).tolist()
        return Figures(
            median(self._responses) if self._responses else None,
            median(self._arrivals) if self._arrivals else None,
            cuts / seconds if seconds >= _LEAST_RATE_S else None,
            median(self._roughness) if self._roughness else None,
            min(1.0, slid / travelled) if travelled else None,
        )
