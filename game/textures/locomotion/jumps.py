"""Gravity and jumps, for any kind of texture. Its playback moves the sprite across."""

from typing import NamedTuple

import numpy as np

from game.textures.context import Context
from game.textures.controllers.controller import Approach
from game.textures.feel import Feel
from game.textures.locomotion.state import BLOCKED_PX, Locomotion
from game.textures.locomotion.terrain import TOUCHING_PX, Collisions
from game.textures.rows import LONG_AGO_S, Chosen, Rows

# A sprite that has run off an edge does not look as if it fell until after this long.
_FALLS_AFTER_S = 0.075
# Led by a target, it stands this long between two jumps, so that a landing can be seen.
_RECOVERY_S = 0.125
# In body heights: a point this far below the feet calls a sprite down through its platform, and one
# further across than the second is worth a jump from an edge.
_BELOW, _BEYOND = 0.25, 0.5
# A stick that is this far down drops a sprite through its platform. It sinks past Godot's one-way margin at once.
_DOWN, _SINK_PX = 0.7, 1.5
# Sums of ticks miss a time such as 0.1 s by rounding alone.
_ROUNDING_S = 1e-6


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
        self.held = np.zeros(count, bool)  # the button
        self.since_press_s = np.full(count, LONG_AGO_S)  # of a press that has not become a jump
        self.by_button = np.zeros(count, bool)  # the button began this jump, so letting go ends it
        self.took_off = np.zeros(count, bool)
        self.air_jumps = np.zeros(count, int)  # since it last stood

    def press(self, sprites: Chosen, held: bool) -> None:
        if held:
            self.since_press_s[sprites] = np.where(self.held[sprites], self.since_press_s[sprites], 0)
        self.held[sprites] = held

    def launch(self, sprites: Chosen | np.ndarray, fall_px_s: float) -> None:
        self.fall_px_s[sprites], self.by_button[sprites] = fall_px_s, False
        if fall_px_s < 0:
            self.airborne[sprites], self.air_s[sprites] = True, LONG_AGO_S

    def cancel(self) -> None:
        self.airborne[:], self.fall_px_s[:], self.landed[:] = False, 0, False

    def take_off(
        self, context: Context, moving: Locomotion, goals: np.ndarray, acting: np.ndarray, dt_s: float
    ) -> np.ndarray:
        """Starts the jumps that a button or a target asks for, and returns which sprites drop through a platform."""
        feel, body, away = context.feel, context.body, goals - moving.points
        led, across = ~moving.braking & ~moving.by_hand, np.abs(away.real)
        overhead = (away.imag < body.top) & (self.blocked | (across < _reach_px(context, moving, away)))
        over_a_gap = (self.air_s > 0) & (away.imag < body.bottom) & (across > _BEYOND * body.height)
        called = led & (overhead | over_a_gap) & ~self.airborne & (self.since_landing_s > _RECOVERY_S)
        footed = self.air_s < feel.coyote_s + _ROUNDING_S
        from_ground = footed & (self.since_press_s < feel.buffer_s + _ROUNDING_S)
        from_air = ~footed & (self.since_press_s == 0) & (self.air_jumps < feel.air_jumps)
        pressed = (from_ground | from_air) & ~acting
        self.ground_y = np.where(self.airborne, self.ground_y, moving.points.imag)
        self.took_off = called | pressed
        self.since_press_s += dt_s
        if self.took_off.any():
            self.launch(self.took_off, -2 * feel.jump_height * body.height / feel.rise_s)
            self.air_jumps[pressed & from_air] += 1
            self.by_button[pressed], self.since_press_s[pressed] = True, LONG_AGO_S
        called_down = led & (away.imag > body.bottom + _BELOW * body.height) & (across < body.height)
        return (called_down | (moving.by_hand & (moving.stick.imag > _DOWN))) & (self.air_s == 0)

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
        feel, height_px, rising = context.feel, context.body.height, self.fall_px_s < 0
        arc = Arc.of(feel, height_px)
        gravity = 2 * arc.height_px / np.where(rising, arc.rise_s, arc.fall_s) ** 2
        gravity[rising & self.by_button & ~self.held] /= feel.tap_height
        # What ends a rise does not also hurry the fall.
        fastest = np.where(rising, 2 * arc.height_px / arc.fall_s**2 * dt_s, feel.top_fall_speed * height_px)
        speeds = np.minimum(self.fall_px_s + gravity * dt_s, fastest)
        down = (self.fall_px_s + speeds) / 2 * dt_s
        # With round settings a fall ends exactly on the floor, and rounding must not choose the tick that lands.
        probe = np.where(down > 0, TOUCHING_PX, 0)
        wanted = across + 1j * (np.where(dropping, np.maximum(down, _SINK_PX), down) + probe)
        if terrain is None:
            steps = across + 1j * np.minimum(wanted.imag, self.ground_y - before.imag)
        else:
            steps = terrain(context.body.boxes(before), wanted, dropping)
        stands = (steps.imag < wanted.imag - BLOCKED_PX) & (wanted.imag > 0)
        self.fall_px_s = np.where(stands | (steps.imag > wanted.imag + BLOCKED_PX), 0, speeds)
        self.blocked = np.abs(steps.real - wanted.real) > BLOCKED_PX
        self.landed = stands & self.airborne
        self.since_landing_s = np.where(self.landed, 0, self.since_landing_s + dt_s)
        self.air_s = np.where(stands, 0, self.air_s + dt_s)
        self.airborne = ~stands & (self.airborne | (self.air_s > _FALLS_AFTER_S))
        self.air_jumps[stands] = 0
        return steps - 1j * np.where(stands, 0, probe)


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
