"""Pond's rules: lead the koi to food, gather a school, and keep it out of the heron's ring.

Food is worth more the larger the school, so the heron costs points to come, never points won.
"""

import math
from dataclasses import dataclass

import numpy as np

from game.games.cast import Cast
from game.games.lure import catch_radii, lured, ramp
from game.games.pond.heron import Heron
from game.games.pond.school import School
from game.games.rules import FIELD, Moment, Terms

# Food falls clear of the score line, the lilies and the edges, where gaze is at its worst.
_FOOD_LOW, _FOOD_HIGH = np.array([190, 170]), np.array([1090, 600])
# Food lies this far apart, or else this many catches, so that a rough look is nearer to the one it was meant for.
_FOOD_APART, _CATCHES_APART = 420, 2.2
_FIRST_FOOD = (920.0, 330.0)
_MEALS_A_LEVEL = 4
_TREAT_EVERY = 5
# A larger share of the error would let a rough gaze outscore an exact pointer, which shares a booth's board.
_BITE_RADIUS, _BITE_ERRORS = 64, 0.05
_POINTS_A_FISH = 5
_GONE_IN_TIME_S = 1.5


@dataclass
class Food:
    """A treat is worth double, and sinks sooner."""

    position: np.ndarray
    life_s: float
    treat: bool = False
    age_s: float = 0.0


class PondRound:
    def __init__(self, cast: Cast, terms: Terms) -> None:
        self.score = 0
        self.over = False
        self.time_s = 0.0
        self.meals = 0
        self.strikes = self.dodges = 0
        # Where the water was broken in the last step.
        self.splashes: list[np.ndarray] = []
        self.school = School(cast, terms.seed)
        self.foods = [Food(np.array(_FIRST_FOOD), np.inf)]
        self.heron: Heron | None = None
        self.wanted: Food | None = None
        self._terms = terms
        self._pace = cast.pace
        self._rng = np.random.default_rng(terms.seed)
        self._point = self.school.head.copy()
        self._dropped = 1
        self._calm_s = 1.0

    @property
    def level(self) -> int:
        return self.meals // _MEALS_A_LEVEL

    def step(self, point: tuple[float, float] | None, dt_s: float) -> list[Moment]:
        self.splashes = []
        if point is not None:
            self._point = np.clip(point, 0, FIELD)
        self.wanted = lured(self._point, self.foods, self.wanted, self._terms)
        self.school.step(self._point if self.wanted is None else self.wanted.position, dt_s)
        moments = self._feed(dt_s)
        if not self._terms.relaxed:
            moments += self._hunt(self._terms.speed * dt_s)
        self.time_s += dt_s
        self.over = self.time_s >= self._terms.seconds
        return moments

    def prizes(self) -> list[np.ndarray]:
        return [food.position for food in self.foods]

    def aim(self) -> tuple[float, float]:
        def effort(food: Food) -> tuple[bool, bool, float]:
            away = float(np.linalg.norm(food.position - self.school.head))
            too_late = away / self._pace > food.life_s - food.age_s
            guarded = self.heron is not None and self.heron.threatens(food.position)
            appeal = (250 if food.treat else 0) + (150 if food is self.wanted else 0)
            return guarded, too_late, away - appeal

        x, y = min(self.foods, key=effort).position
        return float(x), float(y)

    def _feed(self, dt_s: float) -> list[Moment]:
        moments = []
        for food in self.foods:
            food.age_s += dt_s
        reach = self._terms.size * _BITE_RADIUS + _BITE_ERRORS * math.hypot(*self._terms.error)
        eaten = [food for food in self.foods if np.linalg.norm(food.position - self.school.mouth) < reach]
        for food in eaten:
            food.age_s = np.inf
            points = _POINTS_A_FISH * (2 + self.school.size) * (2 if food.treat else 1)
            self.score += points
            self.meals += 1
            self.school.grow()
            self.splashes.append(food.position)
            moments.append(Moment("catch", tuple(food.position), points))
            if self.meals % _MEALS_A_LEVEL == 0:
                moments.append(Moment("level", tuple(food.position)))
        self.foods = [food for food in self.foods if food.age_s < food.life_s]
        # One at a time while the player learns; after that there is always a choice.
        while len(self.foods) < (1 if self.meals < 2 else 2):
            self._drop_food()
        return moments

    def _drop_food(self) -> None:
        spots = self._rng.uniform(_FOOD_LOW, _FOOD_HIGH, (16, 2))
        taken = np.array([self.school.head, *(food.position for food in self.foods)])
        apart = np.maximum(_CATCHES_APART * catch_radii(self._terms.error, self._terms.size), _FOOD_APART)
        room = np.linalg.norm((spots[:, None] - taken) / apart, axis=2).min(1)
        spot = spots[np.argmax(np.minimum(room, 1))]
        self._dropped += 1
        treat = self._dropped % _TREAT_EVERY == 0
        spare_s = ramp(self.level, 5.0, 1.8) * (0.6 if treat else 1)
        swim_s = float(np.linalg.norm(spot - self.school.head)) / self._pace
        self.foods.append(Food(spot, self._terms.life_s(swim_s + spare_s), treat))
        self.splashes.append(spot)

    def _hunt(self, dt_s: float) -> list[Moment]:
        if self.heron is None:
            self._calm_s -= dt_s if self.level else 0
            if self._calm_s <= 0:
                self._send_heron()
            return []
        heron = self.heron
        struck = heron.step(dt_s)
        if heron.gone:
            self.heron = None
            self._calm_s = ramp(self.level, 4.5, 0.6)
        if not struck:
            return []
        self.strikes += 1
        self.splashes += [heron.target + offset for offset in ((0, 0), (-30, 18), (26, -22))]
        if self.school.scare(heron.target, heron.radius, most=(self.school.size + 1) // 2):
            return [Moment("miss", tuple(heron.target))]
        points = _POINTS_A_FISH * self.school.size
        self.score += points
        self.dodges += 1
        return [Moment("pop", tuple(heron.target), points, aimed=False)] if points else []

    def _send_heron(self) -> None:
        """It waits where the koi is heading, and gives a player with rougher tracking longer to see it."""
        target = self.school.head
        if self.wanted is not None:
            # Food that is close will be eaten and left before the strike, so it waits at the next.
            close = np.linalg.norm(self.wanted.position - target) < _GONE_IN_TIME_S * self._pace
            others = [food for food in self.foods if food is not self.wanted]
            target = (others[0] if close and others else self.wanted).position
        warning_s = ramp(self.level - 1, 3.2, 2.2) + math.hypot(*self._terms.error) / 300
        radius = ramp(self.level - 1, 120, 165)
        self.heron = Heron(target.copy(), radius, warning_s, self._rng.uniform(0, 2 * np.pi))
