"""Gravity and jumps, for any kind of texture. Its playback moves the sprite across."""

from typing import NamedTuple

import numpy as np

from game.textures.context import Context
from game.textures.controllers.controller import Approach
from game.textures.feel import Feel
from game.textures.locomotion.state import Locomotion
from game.textures.locomotion.terrain import Collisions
from game.textures.rows import LONG_AGO_S, Rows

# A sprite that has run off an edge can still jump for this long, and does not yet look as if it fell.
_COYOTE_S = 0.075
# It stands this long between two jumps, so that a landing can be seen.
_RECOVERY_S = 0.125
# In body heights: a point this far below the feet calls a sprite down through its platform, and one
# further across than the second is worth a jump from an edge.
_BELOW, _BEYOND = 0.25, 0.5
# A long drop goes no faster than this many times the speed at which a jump lands.
_TERMINAL = 2.0


class Arc(NamedTuple):
    """A jump as two half parabolas, from what a designer tunes."""

    height_px: float
    rise_s: float
    fall_s: float

    @classmethod
    def of(cls, feel: Feel, body_px: float) -> "Arc":
        return cls(feel.jump_height * body_px, feel.rise_s, feel.rise_s / feel.fall_speed)

    def heights_px(self, times_s: np.ndarray) -> np.ndarray:
        from_top_s = times_s - self.rise_s
        return self.height_px * (1 - (from_top_s / np.where(from_top_s < 0, self.rise_s, self.fall_s)) ** 2)


class Jumps(Rows):
    def __init__(self, heights: np.ndarray) -> None:
        count = len(heights)
        self.airborne = np.zeros(count, bool)
        self.fall_px_s = np.zeros(count)  # below 0 on the way up
        self.air_s = np.zeros(count)  # since its feet were last held up
        self.blocked = np.zeros(count, bool)  # whether the last step ran into a wall
        self.landed = np.zeros(count, bool)  # whether the last step ended a jump or a fall
        self.since_landing_s = np.full(count, LONG_AGO_S)
        self.ground_y = heights.copy()  # where it last stood

    def cancel(self) -> None:
        self.airborne[:], self.fall_px_s[:], self.landed[:] = False, 0, False

    def take_off(self, context: Context, moving: Locomotion, goals: np.ndarray) -> np.ndarray:
        """Starts the jumps that are due, and returns which sprites want to drop through their platform."""
        body, away = context.body, goals - moving.points
        arc, across = Arc.of(context.feel, body.height), np.abs(away.real)
        overhead = (away.imag < body.top) & (self.blocked | (across < _reach_px(context, moving, away)))
        over_a_gap = (self.air_s > 0) & (away.imag < body.bottom) & (across > _BEYOND * body.height)
        ready = ~moving.braking & ~self.airborne & (self.since_landing_s > _RECOVERY_S)
        going = (overhead | over_a_gap) & ready
        self.ground_y = np.where(self.airborne, self.ground_y, moving.points.imag)
        self.fall_px_s[going] = -2 * arc.height_px / arc.rise_s
        self.airborne |= going
        return ~moving.braking & (away.imag > body.bottom + _BELOW * body.height) & (across < body.height)

    def fall(
        self,
        context: Context,
        before: np.ndarray,
        across: np.ndarray,
        dropping: np.ndarray,
        terrain: Collisions | None,
        dt_s: float,
    ) -> np.ndarray:
        """The steps that gravity and the terrain allow. With none, the floor is where each sprite stood."""
        arc = Arc.of(context.feel, context.body.height)
        gravity = 2 * arc.height_px / np.where(self.fall_px_s < 0, arc.rise_s, arc.fall_s) ** 2
        landing_px_s = 2 * arc.height_px / arc.fall_s
        speeds = np.minimum(self.fall_px_s + gravity * dt_s, _TERMINAL * landing_px_s)
        wanted = across + 0.5j * (self.fall_px_s + speeds) * dt_s
        if terrain is None:
            steps = across + 1j * np.minimum(wanted.imag, self.ground_y - before.imag)
        else:
            steps = terrain(context.body.boxes(before), wanted, dropping)
        stands = (steps.imag < wanted.imag - 1e-6) & (wanted.imag > 0)
        self.fall_px_s = np.where(np.abs(steps.imag - wanted.imag) > 1e-6, 0, speeds)
        self.blocked = np.abs(steps.real - wanted.real) > 1e-6
        self.landed = stands & self.airborne
        self.since_landing_s = np.where(self.landed, 0, self.since_landing_s + dt_s)
        self.air_s = np.where(stands, 0, self.air_s + dt_s)
        self.airborne = ~stands & (self.airborne | (self.air_s > _COYOTE_S))
        return steps


def _reach_px(context: Context, moving: Locomotion, away: np.ndarray) -> np.ndarray | float:
    """How far across a target above it may be when a sprite takes off."""
    height_px = context.body.height
    match context.controller.approach:
        case Approach.EASE:  # early, so that the top of the arc meets the target
            closing_px = np.maximum(moving.velocities.real * np.sign(away.real), 0) * context.feel.rise_s
            return height_px / 2 + 0.7 * closing_px
        case Approach.STRAIGHT:  # once the target is more up than across
            return np.minimum(-away.imag, 2 * height_px)
    return height_px / 2
