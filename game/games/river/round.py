"""The river's rules. A round runs from one level to the last, a pool at a time, and its score is fish found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from game.core.easing import clamp, damp
from game.games.cast import Cast
from game.games.lure import catch_radii, lured
from game.games.pond.school import School
from game.games.river.levels import BANK, GATES, LEVELS, Ways, cell_of, read_level
from game.games.river.progress import Found
from game.games.river.wildlife import Stray, Wader
from game.games.rules import Moment, Point, Terms

# A sensible player looks this far beside a shy fish, watches a heron within this range, and leads by so many cells.
_BESIDE, _WARY, _CELLS_AHEAD = 150, 330, 4
# The school that sets out, and the most that it starts a level with: more would clog a gate.
_FIRST_SCHOOL, _LARGEST_SCHOOL = 3, 8
# Faster than a koi swims.
_CURRENT_SPEED = 250
# A fish keeps this far from a wall. Its whole body would catch on corners.
_GIRTH = 14
LILY_RADIUS, _STONE_RADIUS, _OUTLET_RADIUS = 105, 170, 120
_OPENING_S, _DRIFTING_SHUT_S, _SNAPPING_SHUT_S = 2.0, 12.0, 0.8
# Shut eyes, or a rest on a stone, take this long to mean "stay". No blink does.
_STAY_S = 0.8
# The lead has left its school beyond the first, and has come back for it within the second.
_PARTED, _FETCHED = 300, 150
_GATHERED, _SHORT_SWIM, _FEW_STROKES = 330, 360, 250
_WATCH_RADIUS, _LIGHT_REACH = 150, 400
_SCATTER_S, _ARRIVAL_S = 1.3, 2.2


@dataclass(eq=False)
class Landmark:
    """A place to which a rough look is drawn."""

    sign: str
    position: np.ndarray


class RiverRound:
    def __init__(self, cast: Cast, terms: Terms, level: int, found: Found) -> None:
        self.time_s, self.over, self.eyes_shut = 0.0, False, False
        self.level, self.found, self.fails = level, dict(found), 0
        self._cast, self.terms = cast, terms
        self.slack = math.hypot(*terms.error)
        self._begin_level()

    @property
    def score(self) -> int:
        return sum(map(len, (self.found | {self.level: self._finds}).values()))

    @property
    def ways(self) -> Ways:
        return self._open if self.gate > 0.5 else self._shut

    @property
    def is_last_pool(self) -> bool:
        return self.pool is read_level(self.level)[-1]

    def _begin_level(self) -> None:
        self._finds = self.found.get(self.level, frozenset())
        self._size = min(_FIRST_SCHOOL + self.score, _LARGEST_SCHOOL)
        self._enter(0)

    def _enter(self, number: int) -> None:
        self.pool_number, self.pool = number, read_level(self.level)[number]
        pool, self.inlet = self.pool, self.pool.places("I")[0]
        self._shut, self._open = Ways(pool.has(BANK + GATES)), Ways(pool.has(BANK))
        self.calm_ways = Ways(pool.has(BANK), pool.flow)
        self.school = School(self._cast, self.terms.seed + number, self.inlet + (40, 0))
        self.school.steer_leader = lambda starts, ends: self.ways.steer(starts, ends)
        self.school.steer_young = self._steer_young
        for _ in range(self._size):
            self.school.grow()
        self.waders = [Wader(post, post) for post in pool.places("H")]
        strays = enumerate(zip(pool.places("fs"), pool.signs[pool.has("fs")], strict=True))
        self.strays = [Stray((number, at), place, sign == "s") for at, (place, sign) in strays]
        self.strays = [stray for stray in self.strays if stray.name not in self._finds]
        self.landmarks = [Landmark(sign, place) for sign in "LS" for place in pool.places(sign)]
        self.landmarks.append(Landmark("O", pool.outlet))
        self.wanted: Landmark | Stray | None = None
        self.look, self.light = self.school.head.copy(), self.school.head.copy()
        self.gate, self.held, self.stay = 0.0, np.zeros(len(pool.places("L")), bool), 0.0
        self.resting_place: np.ndarray | None = None
        self.ending, self.pool_s, self._left_s, self._parted = "", 0.0, 0.0, False

    def step(self, point: Point | None, dt_s: float) -> list[Moment]:
        self.time_s, self.pool_s = self.time_s + dt_s, self.pool_s + dt_s
        if point is not None and not self.eyes_shut:
            self.look = np.array(point)
        self.light = damp(self.light, self.look, 0.12, dt_s)
        self.wanted = lured(self.look, self._lures(), self.wanted, self.terms)
        self._swim(dt_s)
        if self.ending:
            self._left_s -= dt_s
            if self._left_s <= 0:
                self._go_on()
            return []
        self._work_gate(dt_s)
        return [*self._heed_stay(dt_s), *self._gather(dt_s), *self._hunt(dt_s), *self._arrive()]

    def prizes(self) -> Sequence[np.ndarray]:
        sights: list[Landmark | Wader | Stray] = [*self.landmarks, *self.waders, *self.strays]
        return [each.position for each in sights]

    def aim(self) -> Point:
        x, y = self._next_look()
        return float(x), float(y)

    def _next_look(self) -> np.ndarray:
        head, ways, goal = self.school.head, self.calm_ways, self._errand()
        to_go = ways.lengths[cell_of(goal)]
        for wader in self.waders:
            if (
                math.dist(wader.position, head) < _WARY
                and to_go[cell_of(wader.position)] < to_go[cell_of(head)]
            ):
                return ways.ahead(wader.position, goal, 1)
        # The koi take the shortest way, even against a current, and in the dark they follow only a near light.
        misled = to_go[cell_of(head)] > self.ways.between(head, goal) + 1
        if misled or (self.pool.dark and math.dist(head, goal) > _WARY):
            return ways.ahead(head, goal, _CELLS_AHEAD)
        return goal

    def _errand(self) -> np.ndarray:
        """What the pool wants done next: a stone, a lily, a stray or the outlet."""
        head, pool = self.school.head, self.pool
        lilies = sorted(pool.places("L"), key=lambda lily: lily[0])
        if not self.is_through:
            if pool.has("S").any() and self.resting_place is None:
                return pool.places("S")[0]
            if self.gate < (1 if math.dist(head, lilies[0]) < _BESIDE else 0.55):
                return lilies[0]
        elif len(lilies) > 1 and not self.is_gathered:
            return lilies[1]
        for stray in sorted(
            self.strays, key=lambda stray: float(self.calm_ways.between(head, stray.position))
        ):
            if self.ways.joins(head, stray.position):
                calm = pool.places(".")
                beside = calm[np.abs(np.linalg.norm(calm - stray.position, axis=1) - _BESIDE).argmin()]
                return beside if stray.shy else stray.position
        return pool.outlet

    @property
    def is_through(self) -> bool:
        """Whether the lead has no gate left between it and the outlet."""
        return bool(self._shut.joins(self.school.head, self.pool.outlet))

    @property
    def is_gathered(self) -> bool:
        young, head = self.school.young.positions, self.school.head
        together = self._shut.joins(young, head) & (np.linalg.norm(young - head, axis=1) < _GATHERED)
        return bool(together.sum() >= 0.7 * len(young))

    @property
    def sees_light(self) -> bool:
        return not self.pool.dark or math.dist(self.light, self.school.head) < _LIGHT_REACH + self.slack / 2

    def _lures(self) -> list[Landmark | Stray]:
        """Only what is a short swim away draws a look, or the koi could not be led round by a longer way."""
        swims = self.calm_ways.lengths[:, cell_of(self.school.head)]
        lures: list[Landmark | Stray] = [*self.landmarks, *self.strays]
        return [each for each in lures if swims[cell_of(each.position)] < _SHORT_SWIM]

    def _swim(self, dt_s: float) -> None:
        school, terrain = self.school, self.ways.terrain

        def drift(speed: float, boxes: np.ndarray, steps: np.ndarray, dropping: np.ndarray) -> np.ndarray:
            centres = (boxes[:, :2] + boxes[:, 2:]) / 2
            carried = self.pool.flow[cell_of(centres)] * speed * dt_s
            return terrain(np.hstack([centres - _GIRTH, centres + _GIRTH]), steps + carried, dropping)

        # The young cut corners after their leader, so a current must not be able to strand them.
        school.leader.terrain, school.young.terrain = partial(drift, _CURRENT_SPEED), partial(drift, 0)
        target = self.wanted.position if self.wanted else self.look
        if isinstance(self.wanted, Stray) and self.wanted.shy:
            target = (self.look + self.wanted.position) / 2
        if self.ending:
            target = self.inlet if self.ending == "caught" else self.pool.outlet
        elif (self.eyes_shut and self.stay == 1) or not self.sees_light:
            target = school.head
        school.step(target, dt_s, self.resting_place)

    def _steer_young(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """They go round a current as their leader had to, and cross one only for a few strokes."""
        straight = self.ways.steer(starts, ends)
        lengths = self.ways.between(starts, ends)
        upstream = (lengths > _FEW_STROKES) & (self.calm_ways.between(starts, ends) > lengths + 1)
        if not upstream.any():
            return straight
        return np.where(upstream[:, None], self.calm_ways.steer(starts, ends), straight)

    def _work_gate(self, dt_s: float) -> None:
        fish = np.vstack([self.school.head, self.school.young.positions])
        self.held = np.linalg.norm(fish - self.pool.places("L")[:, None], axis=2).min(axis=1) < LILY_RADIUS
        snaps = self.pool.has("g").any()
        latched = self.gate > 0.5 and (self.terms.relaxed or (self.is_through and not snaps))
        shutting_s = (_SNAPPING_SHUT_S if snaps else _DRIFTING_SHUT_S) / self.terms.speed
        self.gate = clamp(self.gate + dt_s / (_OPENING_S if self.held.any() or latched else -shutting_s))

    def _heed_stay(self, dt_s: float) -> list[Moment]:
        head, place = self.school.head, self.resting_place
        on_stone = any(math.dist(head, stone) < _STONE_RADIUS for stone in self.pool.places("S"))
        on_stone = on_stone and isinstance(self.wanted, Landmark) and self.wanted.sign != "O"
        self.stay = clamp(self.stay + (dt_s if self.eyes_shut or on_stone else -2 * dt_s) / _STAY_S)
        near = _STONE_RADIUS + LILY_RADIUS
        lilies = [lily for lily in self.pool.places("L") if math.dist(head, lily) < near]
        if place is None and self.stay == 1:
            self.resting_place, self._parted = lilies[0] if lilies else head.copy(), False
            return [Moment("pop", tuple(self.resting_place), aimed=False)]
        if place is not None:
            away = math.dist(head, place)
            self._parted |= away > _PARTED
            holds_gate = any(math.dist(head, lily) < LILY_RADIUS for lily in lilies)
            at_outlet = math.dist(head, self.pool.outlet) < _OUTLET_RADIUS
            if at_outlet or (self._parted and (away < _FETCHED or holds_gate)):
                self.resting_place = None
        return []

    def _gather(self, dt_s: float) -> list[Moment]:
        head = self.school.head
        joining = [stray for stray in self.strays if stray.joins(self.look, head, self.slack, dt_s)]
        for stray in joining:
            self.strays.remove(stray)
            self.school.grow(stray.position)
            self._finds, self._size = self._finds | {stray.name}, self._size + 1
        return [Moment("catch", tuple(stray.position), 1, aimed=False) for stray in joining]

    def _hunt(self, dt_s: float) -> list[Moment]:
        head, terms = self.school.head, self.terms
        hidden = self.pool.signs[cell_of(head)] in "rLI" or self.pool_s < _SCATTER_S
        reach = catch_radii(terms.error, terms.size) - catch_radii(terms.error.scaled(0)) + _WATCH_RADIUS
        for wader in self.waders:
            wader.watched = math.hypot(*(self.look - wader.position) / reach) < 1 and not self.eyes_shut
            if wader.step(head, hidden, not terms.relaxed, terms.speed * dt_s):
                self.ending, self._left_s, self.fails = "caught", _SCATTER_S, self.fails + 1
                self.school.scare(wader.position, math.inf, self._size)
                return [Moment("miss", tuple(head))]
        return []

    def _arrive(self) -> list[Moment]:
        at_outlet = math.dist(self.school.head, self.pool.outlet) < _OUTLET_RADIUS
        if self.ending or not (at_outlet and self.is_gathered):
            return []
        self.ending, self._left_s = "arrived", _ARRIVAL_S if self.is_last_pool else 0.0
        if self.is_last_pool:
            self.found[self.level] = self._finds
        return [Moment("level" if self.is_last_pool else "pop", tuple(self.pool.outlet))]

    def _go_on(self) -> None:
        if self.ending == "caught":
            self._enter(self.pool_number)
        elif not self.is_last_pool:
            self._enter(self.pool_number + 1)
        elif self.level < LEVELS:
            self.level += 1
            self._begin_level()
        else:
            self.over = True
