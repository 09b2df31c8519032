"""Meadow's rules: run after fireflies before they fade, and light the lanterns with them.

Only left and right steer, since webcam gaze is better across than up and down. The hero jumps by
herself for a high one. Each catch in a row is worth more, and a firefly that fades ends the streak.
"""

from dataclasses import dataclass, replace

import numpy as np

from game.games.cast import Cast
from game.games.lure import lured, ramp
from game.games.rules import FIELD, Moment, Terms

GROUND_Y = 662
LANTERNS = 7
CATCHES_A_LANTERN = 4
_LONGEST_STREAK = 8

# Fireflies keep over the dark hills, where they stand out, and off the edges, where gaze is at its worst.
_LEFT, _RIGHT, _HOVER_Y = 130, 1150, 425
# So many of them hover at the second height once a lantern is lit, out of reach from the ground.
_HIGH_SHARE, _HIGH_Y = 0.35, 270
# Whatever her size and her own tuning, her head gets this far past a high one, in this long.
_CLEARANCE, _RISE_S = 25, 0.32
_APART = 340
_REACH = 48
# A shy firefly bolts once, when the hero comes this near.
_SHY_WITHIN, _BOLT, _BOLT_SPEED = 150, 260, 700
_POINTS = 10
# For each second that is left when the last lantern is lit.
_POINTS_A_SECOND = 50
_FINALE_S = 2.0


@dataclass
class Firefly:
    position: np.ndarray
    home_x: float
    life_s: float
    shy: bool
    age_s: float = 0.0
    home_y: float = _HOVER_Y


class MeadowRound:
    def __init__(self, cast: Cast, terms: Terms) -> None:
        self.score = 0
        self.over = False
        self.time_s = 0.0
        self.caught = 0
        self.streak = 0
        self.hero = cast.crowd(terms.seed)
        body = self.hero.body
        jump_height = min(max((GROUND_Y - _HIGH_Y + _CLEARANCE) / body.height - 1, 0.3), 20)
        self.hero.feel = replace(
            self.hero.feel, jump_height=jump_height, rise_s=_RISE_S, fall_speed=1.2, air_control=1
        )
        self._centre_y = GROUND_Y - body.bottom
        self.hero.positions[0] = (400, self._centre_y)
        self.fireflies = [Firefly(np.array([900.0, _HOVER_Y]), 900, np.inf, shy=False)]
        self.wanted: Firefly | None = None
        self._terms = terms
        self._pace = cast.pace
        self._rng = np.random.default_rng(terms.seed)
        self._look_x = self.hero_x
        self._end_s = terms.seconds

    @property
    def hero_x(self) -> float:
        return float(self.hero.positions[0, 0])

    @property
    def hero_lift(self) -> float:
        return self._centre_y - float(self.hero.positions[0, 1])

    @property
    def lit(self) -> int:
        return min(self.caught // CATCHES_A_LANTERN, LANTERNS)

    def step(self, point: tuple[float, float] | None, dt_s: float) -> list[Moment]:
        if point is not None:
            self._look_x = float(np.clip(point[0], 60, FIELD[0] - 60))
        look = np.array([self._look_x, _HOVER_Y])
        terms = self._terms
        self.wanted = lured(
            look, self.fireflies, self.wanted, replace(terms, error=terms.error._replace(down=np.inf))
        )
        target_x = self._look_x if self.wanted is None else self.wanted.home_x
        jumps = self.wanted is not None and self.wanted.home_y == _HIGH_Y and not self.wanted.shy
        self.hero.step((target_x, _HIGH_Y if jumps else self._centre_y), dt_s)
        head_y = self.hero.positions[0, 1] + self.hero.body.top
        moments = []
        for firefly in self.fireflies[:]:
            self._fly(firefly, dt_s)
            near = abs(firefly.position[0] - self.hero_x) < terms.size * _REACH + 0.25 * terms.error.across
            reached = firefly.home_y == _HOVER_Y or head_y < firefly.position[1] + _REACH
            if near and reached and firefly is self.wanted and not firefly.shy:
                moments += self._catch(firefly)
            elif firefly.age_s >= firefly.life_s:
                self.streak = 0
                moments.append(Moment("miss", tuple(firefly.position)))
            else:
                continue
            self.fireflies = [other for other in self.fireflies if other is not firefly]
        if self.lit == LANTERNS:
            self.fireflies = []
        while self.lit < LANTERNS and len(self.fireflies) < (1 if self.lit == 0 else 2):
            self._release_firefly()
        self.time_s += dt_s
        self.over = self.time_s >= self._end_s
        return moments

    def prizes(self) -> list[np.ndarray]:
        return [firefly.position for firefly in self.fireflies]

    def aim(self) -> tuple[float, float]:
        if not self.fireflies:
            return self.hero_x, _HOVER_Y
        x, y = min(self.fireflies, key=lambda firefly: firefly.life_s - firefly.age_s).position
        return float(x), float(y)

    def _fly(self, firefly: Firefly, dt_s: float) -> None:
        firefly.age_s += dt_s
        away = firefly.home_x - self.hero_x
        if firefly.shy and firefly is self.wanted and abs(away) < _SHY_WITHIN:
            firefly.shy = False
            onward = firefly.home_x + np.copysign(_BOLT, away)
            firefly.home_x = onward if _LEFT <= onward <= _RIGHT else self.hero_x - np.copysign(_BOLT, away)
            for each in self.fireflies:
                each.life_s += _BOLT / self._pace
        drift = self._terms.speed * firefly.age_s + firefly.home_x
        wanted = np.array(
            [firefly.home_x + 22 * np.sin(1.7 * drift), firefly.home_y + 34 * np.sin(2.3 * drift)]
        )
        fastest = self._terms.speed * _BOLT_SPEED
        firefly.position += np.clip(7 * (wanted - firefly.position), -fastest, fastest) * dt_s

    def _catch(self, firefly: Firefly) -> list[Moment]:
        self.caught += 1
        self.streak = min(self.streak + 1, _LONGEST_STREAK)
        moments = [Moment("catch", tuple(firefly.position), _POINTS * self.streak)]
        if self.caught % CATCHES_A_LANTERN == 0:
            bonus = 0
            if self.lit == LANTERNS:
                left_s = 0 if self._terms.relaxed else max(self._terms.seconds - self.time_s, 0)
                bonus = round(left_s * _POINTS_A_SECOND)
                self._end_s = min(self._end_s, self.time_s + _FINALE_S)
            moments.append(Moment("level", (self.hero_x, _HOVER_Y - 120), bonus))
        self.score += sum(moment.points for moment in moments)
        return moments

    def _release_firefly(self) -> None:
        """It lives long enough to be caught after those already out, with less to spare at each lantern."""
        route = [self.hero_x, *(firefly.home_x for firefly in self.fireflies)]
        spots = self._rng.uniform(_LEFT, _RIGHT, 12)
        x = float(spots[np.argmax(np.minimum(np.abs(spots[:, None] - route).min(1), _APART))])
        run_s = float(np.abs(np.diff([*route, x])).sum()) / self._pace
        spare_s = len(route) * (ramp(self.lit, 3.0, 0.35) + self._terms.error.across / 380)
        shy = bool(self._rng.random() < ramp(self.lit - 1, 0, 0.45)) and not self._terms.relaxed
        high = self.lit > 0 and not shy and self._rng.random() < _HIGH_SHARE
        start, home_y = np.array([x, GROUND_Y - 90.0]), _HIGH_Y if high else _HOVER_Y
        jumps = [home_y, *(each.home_y for each in self.fireflies)].count(_HIGH_Y)
        life_s = run_s + spare_s + _RISE_S * jumps
        self.fireflies.append(Firefly(start, x, self._terms.life_s(life_s), shy, home_y=home_y))
