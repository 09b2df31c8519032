"""How art drawn in place travels and turns. Which frames it shows meanwhile is for `drawn`.

godot/steering.gd does the same for an exported scene, and a test holds the two together.
"""

import numpy as np

from game.core.easing import damp
from game.textures.context import Context
from game.textures.controllers.controller import Approach
from game.textures.controllers.planning import turn, wrapped
from game.textures.drawn.roles import RUN, TURN, WALK
from game.textures.locomotion.state import Locomotion
from game.textures.rows import staggered

# A resting sprite sets off once the target is this share of its length away, within these bounds.
_SET_OFF_LENGTHS = 0.1
_SET_OFF_RANGE_PX = (6.0, 24.0)
_ARRIVED_PX = 2.0
# Slower than this is standing, so that rounding does not choose between braking and speeding up.
_STANDING_PX_S = 0.1
_LONGEST_TURN_S = 0.25
# Each sprite after the first is slower by up to this share, so that a crowd does not march in step.
_PACE_SPREAD = 0.15
# Another direction must be this much cheaper, which keeps one of four until 12 degrees past the diagonal.
_TURN_COST = 0.3
_DIRECTION_HELD_S = 0.125
# An easing sprite brakes as if to arrive in this long.
_ARRIVAL_S = 0.22
# Slower than this share of its stride, a gait looks like slow motion.
_SLOWEST = 0.55
# Half of a change of speed takes the first at middling responsiveness, and half of a dart the second.
_SPEED_HALF_LIFE_S, _DART_HALF_LIFE_S = 0.08, 0.02


def paces(count: int) -> np.ndarray:
    return 1 - _PACE_SPREAD * staggered(count)


def turn_s(context: Context) -> float:
    """How long the turning frames take, if there are any."""
    gaits = context.gaits
    if not gaits.has(TURN):
        return 0.0
    return min(gaits.drawn_s[TURN], _LONGEST_TURN_S) / context.feel.rate_of(gaits.tags[TURN])


class Steering:
    def __init__(self, context: Context, moving: Locomotion) -> None:
        self._context, self._moving, self._gaits = context, moving, context.gaits
        self._darts = context.controller.approach is Approach.DART
        self._turn_s = 0 if self._darts else turn_s(context)
        # The nearer two directions are, the less there is to gain by either.
        ways = self._gaits.ways
        nearest = (ways * np.conj(np.roll(ways, 1))).real.max()
        self._turn_cost = _TURN_COST * min(1 - nearest, 1) * context.reluctance**0.5

    def step(self, goals: np.ndarray, airborne: np.ndarray, dt_s: float) -> None:
        context, moving, gaits, feel = self._context, self._moving, self._gaits, self._context.feel
        away = goals - moving.points
        distances, rested = np.abs(away), moving.resting
        moving.resting = moving.braking | (distances < np.where(rested, self._set_off_px, _ARRIVED_PX))
        ways = away / np.maximum(distances, 1e-9)
        strides = np.outer(gaits.speeds_px_s * context.scale * feel.speed * feel.travel, paces(len(away)))
        if gaits.points:
            self._pick_directions(away, rested, dt_s)
        elif context.texture.view == "top" and feel.motion == "free":
            ways = self._rotate(ways, dt_s)
        else:
            self._face(away, ways, airborne, dt_s)
        if feel.motion == "ground":
            steps = self._run(away.real, strides[RUN], airborne, dt_s) * dt_s + 0j
        else:
            steps = self._glide(ways, distances, strides, dt_s)
        if self._darts:
            moving.points += np.where(moving.resting, 0, away) * damp(0, 1, _DART_HALF_LIFE_S, dt_s)
        else:
            moving.points += steps
        # What the feet do not keep up with is slide.
        moving.root_motion = steps * np.where(airborne, 1, feel.rate_of(gaits.tags[RUN]) / feel.travel)

    @property
    def _set_off_px(self) -> float:
        low, high = _SET_OFF_RANGE_PX
        return min(max(_SET_OFF_LENGTHS * self._context.length_px, low), high)

    def _glide(self, ways: np.ndarray, distances: np.ndarray, strides: np.ndarray, dt_s: float) -> np.ndarray:
        """Off the ground: each sprite's step. `strides` (gaits, n) is in px/s."""
        moving, feel, speeds = self._moving, self._context.feel, strides[RUN]
        now = np.abs(moving.velocities)
        if self._context.controller.approach is Approach.EASE:
            slowest = _SLOWEST * strides[WALK]
            wanted = np.clip(distances / _ARRIVAL_S, slowest, strides[RUN])
            half_life_s = _SPEED_HALF_LIFE_S * 3.0 ** (1 - 2 * feel.responsiveness)
            speeds = damp(np.clip(now, slowest, wanted), wanted, half_life_s, dt_s)
        speeds = np.where(moving.resting, 0, speeds)
        steps = np.where(moving.turn_s > 0, 0, ways * np.minimum(speeds * dt_s, distances))
        if moving.braking.any():
            slowed = np.maximum(np.minimum(moving.speeds, now) - strides[RUN] * dt_s / feel.brake_s, 0)
            steps = np.where(moving.braking, moving.velocities / np.maximum(now, 1e-9) * slowed * dt_s, steps)
            speeds = np.where(moving.braking, slowed, speeds)
        moving.speeds = speeds
        return steps

    def _run(self, across: np.ndarray, top: np.ndarray, airborne: np.ndarray, dt_s: float) -> np.ndarray:
        """On the ground: the px/s to the right of sprites that speed up, and brake so as to stop on the target."""
        moving, feel = self._moving, self._context.feel
        grip = top * dt_s * np.where(airborne, feel.air_control, 1)
        gain, loss = grip / feel.accelerate_s, grip / feel.brake_s
        stoppable = np.sqrt(2 * loss * np.abs(across) / dt_s + loss**2 / 4) - loss / 2
        wanted = np.where(
            moving.resting | (moving.turn_s > 0), 0, np.sign(across) * np.minimum(top, stoppable)
        )
        now = np.clip(moving.velocities.real, -top, top)
        speeding_up = (np.sign(wanted) * now > -_STANDING_PX_S) & (np.abs(wanted) > np.abs(now))
        most = np.where(speeding_up, gain, loss)
        velocities = now + np.clip(wanted - now, -most, most)
        moving.speeds = np.abs(velocities)
        return velocities

    def _pick_directions(self, away: np.ndarray, rested: np.ndarray, dt_s: float) -> None:
        context, moving = self._context, self._moving
        moving.since_turn_s += dt_s
        sprites = np.flatnonzero(~moving.resting & (rested | (moving.since_turn_s > _DIRECTION_HELD_S)))
        costs = context.controller.direction_costs(self._gaits.ways, away[sprites] / context.length_px)
        # A sprite that sets off has no step to keep, but keeps its way in a tie.
        costs[np.arange(len(sprites)), moving.way[sprites]] -= np.where(
            rested[sprites], 1e-4, self._turn_cost
        )
        best = costs.argmin(axis=1)
        moving.since_turn_s[sprites[best != moving.way[sprites]]] = 0
        moving.way[sprites] = best

    def _face(self, away: np.ndarray, ways: np.ndarray, airborne: np.ndarray, dt_s: float) -> None:
        """Turns side views toward the target, by their turning frames if they have them and are on the ground."""
        moving = self._moving
        moving.end_turns((moving.turn_s < dt_s + 1e-6) | airborne)
        moving.turn_s = np.maximum(moving.turn_s - dt_s, 0)
        ahead = away.real * moving.facing * (self._gaits.forward.real or 1)
        behind = (ahead < -self._set_off_px / 2) & (np.abs(ways.real) > 0.2)
        behind &= ~moving.resting & (moving.turn_s <= 0)
        drawn = ~airborne & bool(self._turn_s)
        moving.turn_s[behind & drawn] = self._turn_s
        moving.facing[behind & ~drawn] *= -1

    def _rotate(self, ways: np.ndarray, dt_s: float) -> np.ndarray:
        """Turns top views toward the target, and returns the way that each then goes, shortened while it turns."""
        moving, forward = self._moving, self._gaits.forward
        errors = wrapped(np.angle(ways / forward) - moving.angles)
        most = np.where(moving.resting, 0, np.radians(self._context.feel.turn_deg_s) * dt_s)
        moving.angles = wrapped(moving.angles + turn(errors, most, 3 * dt_s))
        return forward * np.exp(1j * moving.angles) * np.maximum(np.cos(errors), 0) ** 2
