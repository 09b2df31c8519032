"""The rules of Reach.

Each bubble holds a flame. A look that rests on one sends her to it, and it pops at her touch. Every six
flames light the string of lanterns and start a harder level. Pops in a row multiply the score; a bubble
that bursts by itself, or a burr that she is sent to touch, ends the run.
"""

import math
from dataclasses import dataclass

import numpy as np

from game.character.reaching import Reacher
from game.core.easing import damp
from game.games.lure import lured, ramp
from game.games.reach.placement import STRING, to_field, to_metres
from game.games.rules import FIELD, Moment, Point, Terms

POPS_PER_LEVEL = STRING.count
POPS_PER_MULTIPLE, HIGHEST_MULTIPLE = 3, 5
RADIUS = 62.0
POINTS = {"bubble": 10, "star": 25, "burr": -15}
# A look must rest this long before a touch counts, so that a glance at a burr costs nothing.
_RESOLVE_S = {"bubble": 0.45, "star": 0.45, "burr": 0.9}
_GROW_S = 0.35
# She finishes her stretch after a pop, although the eyes have already moved on.
_FOLLOW_THROUGH_S = 0.22
_MARGIN = 105.0
# However rough the tracker, a look at the middle must leave room for a new bubble beside it.
_WIDEST_LOOK = 380.0
# Heights that make her crouch, lean, stretch and jump. They take turns in a shuffled order.
_HEIGHTS_M = (0.38, 0.75, 1.4, 2.0, 2.42)
_RISE_PER_S = 7.0
# The first bubbles teach one thing each, and wait to be popped: a step, a crouch and a stretch.
_LESSONS_M = ((1.55, 1.45), (-0.75, 0.45), (1.2, 2.05))
_BURRS_FROM_LEVEL, _STARS_FROM_LEVEL = 1, 2
_BURR_LIFE_S = 5.0


@dataclass(eq=False)
class Drifter:
    kind: str  # "bubble", "star" or "burr"
    position: np.ndarray
    life_s: float
    drift: float = 0.0  # field units a second, sideways
    age_s: float = 0.0
    resolve: float = 0.0  # how long it has been looked at, 0..1

    @property
    def growth(self) -> float:
        return min(self.age_s / _GROW_S, 1.0)

    @property
    def left_s(self) -> float:
        return self.life_s - self.age_s


class ReachRound:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.reacher = Reacher()
        self.drifters: list[Drifter] = []
        self.chosen: Drifter | None = None
        self.score = self.pops = self.run = self.best_run = 0
        self.time_s = 0.0
        self._rng = np.random.default_rng(terms.seed)
        self._look: np.ndarray | None = None
        self._heights: list[float] = []
        self._next_s, self._next_burr_s = 0.0, 0.0
        self._wanted: Drifter | None = None
        self._popped_at, self._popped_s = (FIELD[0] / 2, FIELD[1] / 2), -math.inf
        self._blow()

    @property
    def over(self) -> bool:
        return self.time_s >= self.terms.seconds

    @property
    def level(self) -> int:
        return self.pops // POPS_PER_LEVEL

    @property
    def multiple(self) -> int:
        return min(1 + self.run // POPS_PER_MULTIPLE, HIGHEST_MULTIPLE)

    def prizes(self) -> list[np.ndarray]:
        return [each.position for each in self.bubbles()]

    def aim(self) -> Point:
        """The bubble with the least time left, kept until it is gone."""
        if self._wanted not in self.drifters:
            self._wanted = min(self.bubbles(), key=lambda each: each.left_s, default=None)
        x, y = self._popped_at if self._wanted is None else self._wanted.position
        return float(x), float(y)

    def step(self, point: Point | None, dt_s: float) -> list[Moment]:
        self.time_s += dt_s
        self._follow(point, dt_s)
        moments = []
        for drifter in list(self.drifters):
            drifter.age_s += dt_s
            drifter.resolve += dt_s / _RESOLVE_S[drifter.kind] * (1 if drifter is self.chosen else -0.7)
            drifter.resolve = min(max(drifter.resolve, 0.0), 1.0)
            if math.isfinite(drifter.life_s):
                rise = _RISE_PER_S if drifter.position[1] > 170 else 0.0
                drifter.position += np.array([drifter.drift, -rise]) * self.terms.speed * dt_s
                drifter.position[0] = min(max(drifter.position[0], _MARGIN), FIELD[0] - _MARGIN)
            if drifter.resolve >= 1 and self._is_touched(drifter):
                moments += self._touch(drifter)
            elif drifter.left_s <= 0:
                moments += self._expire(drifter)
        self._blow()
        return moments

    def bubbles(self) -> list[Drifter]:
        return [each for each in self.drifters if each.kind != "burr"]

    def _follow(self, point: Point | None, dt_s: float) -> None:
        if point is not None:
            # The rougher the tracker, the longer its jitter is averaged.
            half_life_s, look = 0.01 + math.hypot(*self.terms.error) / 1650, np.array(point)
            self._look = look if self._look is None else damp(self._look, look, half_life_s, dt_s)
        if self._look is None:
            self.reacher.step(None, dt_s)
            return
        chosen = lured(self._look, self.drifters, self.chosen, self.terms)
        # A rough look that could mean either is given to the bubble.
        if chosen is not None and chosen.kind == "burr":
            chosen = lured(self._look, self.bubbles(), self.chosen, self.terms) or chosen
        self.chosen = chosen
        x, y = self._look if chosen is None else chosen.position
        if self.time_s - self._popped_s < _FOLLOW_THROUGH_S:
            x, y = self._popped_at
        self.reacher.step(to_metres((x, y)), dt_s)

    def _is_touched(self, drifter: Drifter) -> bool:
        fingertip = to_field(*self.reacher.fingertip[:2])
        return math.dist(fingertip, drifter.position) < 0.75 * self.terms.size * RADIUS

    def _touch(self, drifter: Drifter) -> list[Moment]:
        where = self._remove(drifter)
        if drifter.kind == "burr":
            lost = max(POINTS["burr"], -self.score)
            self.score, self.run = self.score + lost, 0
            return [Moment("miss", where, lost)]
        self._popped_at, self._popped_s = where, self.time_s
        points = POINTS[drifter.kind] * self.multiple
        self.score, self.pops, self.run = self.score + points, self.pops + 1, self.run + 1
        self.best_run = max(self.best_run, self.run)
        levelled = [] if self.pops % POPS_PER_LEVEL else [Moment("level", (FIELD[0] / 2, 70.0))]
        return [Moment("pop", where, points), *levelled]

    def _expire(self, drifter: Drifter) -> list[Moment]:
        where = self._remove(drifter)
        # A star is a bonus, so losing one is no fault.
        if drifter.kind != "bubble":
            return []
        self.run = 0
        return [Moment("miss", where)]

    def _remove(self, drifter: Drifter) -> Point:
        self.drifters.remove(drifter)
        if not self.bubbles():
            self._next_s = min(self._next_s, self.time_s + 0.25)
        return float(drifter.position[0]), float(drifter.position[1])

    def _blow(self) -> None:
        level, bubbles = self.level, len(self.bubbles())
        if self.pops < len(_LESSONS_M):
            if not bubbles:
                self.drifters.append(Drifter("bubble", np.array(to_field(*_LESSONS_M[self.pops])), math.inf))
            return
        if self.time_s >= self._next_s and bubbles < (2 if level < 2 else 3):
            is_star = level >= _STARS_FROM_LEVEL and self._rng.random() < 0.22
            life_s = ramp(level, 7.0, 3.0) * (0.65 if is_star else 1.0) + math.hypot(*self.terms.error) / 125
            if self._add("star" if is_star else "bubble", self.terms.life_s(life_s)):
                self._next_s = self.time_s + ramp(level, 2.2, 0.8) / self.terms.speed
        elif (
            level >= _BURRS_FROM_LEVEL
            and not self.terms.relaxed
            and self.time_s >= self._next_burr_s
            and self._add("burr", _BURR_LIFE_S)
        ):
            self._next_burr_s = self.time_s + _BURR_LIFE_S + ramp(level, 4.0, 0.0)

    def _add(self, kind: str, life_s: float) -> bool:
        """Puts one well apart from the others and from the player's look, if a place is found on this tick."""
        self._heights = self._heights or list(self._rng.permutation(_HEIGHTS_M))
        height = self._rng.uniform(0.6, 2.0) if kind == "burr" else self._heights[-1]
        here = to_field(self.reacher.x_m, 0.0)[0]
        x = here + self._rng.uniform(-1, 1) * ramp(self.level, 520, 900)
        position = np.array([x, to_field(0.0, height)[1]])
        spacing = 230 + 2 * np.array(self.terms.error)
        if abs(x - here) < 110 or not _MARGIN < x < FIELD[0] - _MARGIN:
            return False
        if any(math.hypot(*(position - other.position) / spacing) < 1 for other in self.drifters):
            return False
        look_spacing = np.minimum(spacing, _WIDEST_LOOK)
        if self._look is not None and math.hypot(*(position - self._look) / look_spacing) < 1:
            return False
        if kind != "burr":
            self._heights.pop()
        drift = self._rng.uniform(-1, 1) * ramp(self.level, 0.0, 16.0)
        self.drifters.append(Drifter(kind, position, life_s, drift))
        return True
