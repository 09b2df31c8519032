"""How art drawn in place travels and turns. Which frames it shows meanwhile is for `drawn`.

godot/steering.gd does the same for an exported scene, and a test holds the two together.
"""

import numpy as np

from game.core.easing import clamp, damp
from game.textures.context import Context
from game.textures.controllers.controller import Approach
from game.textures.controllers.planning import turn, wrapped
from game.textures.drawn.roles import RUN, TURN, WALK
from game.textures.locomotion.state import Locomotion

# A resting sprite sets off once the target is this share of its length away, within these bounds.
_SET_OFF_LENGTHS = 0.1
_SET_OFF_RANGE_PX = (6.0, 24.0)
_ARRIVED_PX = 2.0
# Slower than this is standing, so that rounding does not choose between braking and speeding up.
_STANDING_PX_S = 0.1
_LONGEST_TURN_S = 0.25
# Another direction must be this much cheaper, which keeps one of four until 12 degrees past the diagonal.
_TURN_COST = 0.3
_DIRECTION_HELD_S = 0.125
# An easing sprite brakes as if to arrive in this long.
_ARRIVAL_S = 0.22
# Slower than this share of its stride, a gait looks like slow motion.
_SLOWEST = 0.55
# Half of a change of speed takes the first at middling responsiveness, and half of a dart the second.
_SPEED_HALF_LIFE_S, _DART_HALF_LIFE_S = 0.08, 0.02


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
        strides = np.outer(gaits.speeds_px_s * context.scale * feel.speed * feel.travel, moving.pace)
        if gaits.points:
            self._pick_directions(away, rested, dt_s)
        elif context.texture.view == "top" and feel.motion == "free":
            ways = self._rotate(ways, dt_s)
        else:
            self._face(away, ways, airborne, dt_s)
        if feel.motion == "ground":
            self._run(away.real, strides[RUN], airborne, dt_s)
        else:
            self._glide(ways, distances, strides, dt_s)
        # Legs answer a key at once, and keep going against a wall.
        pressing = moving.by_hand & ~moving.resting
        moving.speeds = np.maximum(moving.speeds, np.where(pressing, _SLOWEST * strides[WALK], 0))
        steps = moving.drive * dt_s
        # What the feet do not keep up with is slide.
        moving.root_motion = steps * np.where(airborne, 1, feel.rate_of(gaits.tags[RUN]) / feel.travel)
        if self._darts:
            darts = np.where(moving.resting, 0, away) * damp(0, 1, _DART_HALF_LIFE_S, dt_s)
            steps = np.where(moving.by_hand | moving.braking, steps, darts)
        moving.points += steps

    @property
    def _set_off_px(self) -> float:
        return clamp(_SET_OFF_LENGTHS * self._context.length_px, *_SET_OFF_RANGE_PX)

    def _glide(self, ways: np.ndarray, distances: np.ndarray, strides: np.ndarray, dt_s: float) -> None:
        """Off the ground, a target sets the velocity, and a stick the one to reach. `strides` (gaits, n) is px/s."""
        moving, feel, speeds = self._moving, self._context.feel, strides[RUN]
        if self._context.controller.approach is Approach.EASE:
            slowest = _SLOWEST * strides[WALK]
            wanted = np.clip(distances / _ARRIVAL_S, slowest, strides[RUN])
            half_life_s = _SPEED_HALF_LIFE_S * 3.0 ** (1 - 2 * feel.responsiveness)
            speeds = damp(np.clip(np.abs(moving.drive), slowest, wanted), wanted, half_life_s, dt_s)
        speeds = np.where(moving.resting, 0, speeds)
        drive = np.where(moving.turn_s > 0, 0, ways * np.minimum(speeds, distances / dt_s))
        unled = moving.by_hand | moving.braking
        if unled.any():
            throttle = np.where(moving.by_hand, np.minimum(np.abs(moving.stick), 1), 0)
            reached = self._accelerated(ways * throttle * strides[RUN], strides[RUN] * dt_s)
            drive, speeds = np.where(unled, reached, drive), np.where(unled, np.abs(reached), speeds)
        moving.drive, moving.speeds = drive, speeds

    def _run(self, across: np.ndarray, top: np.ndarray, airborne: np.ndarray, dt_s: float) -> None:
        """On the ground a target works the stick, and lets go of it in time to stop there."""
        moving, feel = self._moving, self._context.feel
        grip = top * dt_s * np.where(airborne, feel.air_control, 1)
        loss = grip / feel.brake_s
        stoppable = np.sqrt(2 * loss * np.abs(across) / dt_s + loss**2 / 4) - loss / 2
        stick = np.where(moving.by_hand, moving.stick.real, np.sign(across) * np.minimum(stoppable / top, 1))
        moving.drive.imag = 0
        moving.drive = self._accelerated(np.where(moving.resting | (moving.turn_s > 0), 0, stick * top), grip)
        moving.speeds = np.abs(moving.drive)

    def _accelerated(self, wanted: np.ndarray, grip: np.ndarray) -> np.ndarray:
        """The drive, moved toward `wanted`. `grip` is the top speed times the length of the step."""
        now, feel = self._moving.drive, self._context.feel
        onward = (now * np.conj(wanted)).real > -_STANDING_PX_S * np.abs(wanted)
        speeding_up = onward & (np.abs(wanted) > np.abs(now) - _STANDING_PX_S)
        most = grip / np.where(speeding_up, feel.accelerate_s, feel.brake_s)
        gap = np.abs(wanted - now)
        return np.where(gap <= most + 1e-6, wanted, now + (wanted - now) * most / np.maximum(gap, 1e-9))

    def _pick_directions(self, away: np.ndarray, rested: np.ndarray, dt_s: float) -> None:
        context, moving = self._context, self._moving
        moving.since_turn_s += dt_s
        may_turn = rested | moving.by_hand | (moving.since_turn_s > _DIRECTION_HELD_S)
        sprites = np.flatnonzero(~moving.resting & may_turn)
        costs = context.controller.direction_costs(self._gaits.ways, away[sprites] / context.length_px)
        # A sprite that sets off has no step to keep, but keeps its way in a tie.
        costs[np.arange(len(sprites)), moving.way[sprites]] -= np.where(
            rested[sprites], 1e-4, self._turn_cost
        )
        # On an exact diagonal, as keys give, the earlier of two ways wins, and not rounding.
        best = (costs + 1e-5 * np.arange(costs.shape[1])).argmin(axis=1)
        moving.since_turn_s[sprites[best != moving.way[sprites]]] = 0
        moving.way[sprites] = best

    def _face(self, away: np.ndarray, ways: np.ndarray, airborne: np.ndarray, dt_s: float) -> None:
        """Turns side views toward the target, by any turning frames. A key or a jump does not wait for those."""
        moving = self._moving
        moving.end_turns((moving.turn_s < dt_s + 1e-6) | airborne | moving.by_hand)
        moving.turn_s = np.maximum(moving.turn_s - dt_s, 0)
        ahead = away.real * moving.facing * (self._gaits.forward.real or 1)
        behind = (ahead < -self._set_off_px / 2) & (np.abs(ways.real) > 0.2)
        behind &= ~moving.resting & (moving.turn_s <= 0)
        drawn = ~airborne & ~moving.by_hand & bool(self._turn_s)
        moving.turn_s[behind & drawn] = self._turn_s
        moving.facing[behind & ~drawn] *= -1
        moving.flip = np.where(moving.by_hand, moving.facing, moving.flip)

    def _rotate(self, ways: np.ndarray, dt_s: float) -> np.ndarray:
        """Turns top views toward the target, and returns the way that each then goes, shortened while it turns."""
        moving, forward = self._moving, self._gaits.forward
        errors = wrapped(np.angle(ways / forward) - moving.angles)
        most = np.where(moving.resting, 0, np.radians(self._context.feel.turn_deg_s) * dt_s)
        moving.angles = wrapped(moving.angles + turn(errors, most, 3 * dt_s))
        return forward * np.exp(1j * moving.angles) * np.maximum(np.cos(errors), 0) ** 2
