"""Who else is in the river: the heron that moves only unwatched, and fish that may join the school."""

import math
from dataclasses import dataclass

import numpy as np

from game.core.easing import clamp, damp
from game.games.pond.heron import Heron

# A school that swims straight through the ring takes longer than the strike, and one that starts at its middle less.
_STRIKE_RADIUS, _STRIKE_S = 195, 1.2
_SIGHT, _WADING_SPEED = 560, 80
# A look nearer than the first frightens a shy fish. Trust takes this long to win, or to lose.
STARE_RADIUS, _BESIDE_RADIUS, _TRUST_S = 75, 270, 2.5
_JOINING_RADIUS, _DART = 110, 70


@dataclass(eq=False)
class Wader:
    post: np.ndarray
    position: np.ndarray
    heading: complex = -1
    watched: bool = False
    hunts: bool = False
    puzzled: bool = False  # the prey is near, but hidden
    waded: float = 0.0  # how far, in all
    strike: Heron | None = None

    def step(self, prey: np.ndarray, hidden: bool, strikes: bool, dt_s: float) -> bool:
        """True on the step in which the prey is caught."""
        in_sight = math.dist(prey, self.position) <= _SIGHT
        self.hunts, self.puzzled = in_sight and not hidden, in_sight and hidden
        away = math.inf if hidden else math.dist(prey, self.position)
        if away > _STRIKE_RADIUS:
            self.strike = None
        if self.watched:
            if self.strike:  # it loses its nerve
                self.strike.age_s = max(self.strike.age_s - dt_s, 0)
            return False
        way = (prey if self.hunts else self.post) - self.position
        distance = math.hypot(*way)
        if distance > 5:
            self.heading = damp(self.heading, complex(*way) / distance, 0.15, dt_s)
        if away > _STRIKE_RADIUS and distance > 5:
            self.position = self.position + way / distance * _WADING_SPEED * dt_s
            self.waded += _WADING_SPEED * dt_s
        elif away <= _STRIKE_RADIUS and strikes:
            heading_rad = float(np.angle(self.heading))
            self.strike = self.strike or Heron(self.position, _STRIKE_RADIUS, _STRIKE_S, heading_rad)
            return self.strike.step(dt_s)
        return False


@dataclass(eq=False)
class Stray:
    name: tuple[int, int]  # its pool, and its number there
    position: np.ndarray
    shy: bool
    trust: float = 0.0
    stared_at: bool = False

    def swims_to(self, look: np.ndarray) -> np.ndarray:
        """It darts off from a stare, and comes out toward a look that it trusts."""
        way = (look - self.position) / (math.dist(look, self.position) + 1e-9)
        return self.position + way * (-_DART if self.stared_at else _DART * self.trust)

    def joins(self, look: np.ndarray, lead: np.ndarray, slack: float, dt_s: float) -> bool:
        """`slack` is how far a rough look may stray."""
        near = math.dist(lead, self.position)
        if not self.shy:
            return near < _JOINING_RADIUS
        off = math.dist(look, self.position)
        self.stared_at = off < STARE_RADIUS
        beside = not self.stared_at and off < _BESIDE_RADIUS + slack and near < _BESIDE_RADIUS
        change = 1 if beside else -1 if self.stared_at else -0.2
        self.trust = clamp(self.trust + change * dt_s / _TRUST_S)
        return self.trust == 1
