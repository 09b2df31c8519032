"""Which frames art drawn in place shows for what it is doing: standing, running, jumping or an action."""

from typing import Any

import numpy as np

from game.clips.compass import split_direction
from game.textures.context import Context
from game.textures.drawn.roles import FALL, FIRST_ACTION, IDLE, JUMP, LAND, RUN, TURN, WALK
from game.textures.locomotion.steering import Steering, turn_s
from game.textures.playback import Playback
from game.textures.rows import LONG_AGO_S, Rows
from inference.support import arguments

# In times the walk's stride: a walk is hurried up to the first, and a run slows to the second before it walks.
_FASTEST_WALK, _SLOWEST_RUN = 1.7, 1.3
# With no idle animation, a sprite marks time at this rate.
_MARKING_TIME = 0.4
# An idle drawn with few frames is a slow breath, not a shiver.
_SHORTEST_BREATH_S = 0.7
# A sprite that lands running shows its landing no longer than this, or its feet would slide.
_RUNNING_LANDING_S = 0.075
# A frame is over from this share on, so that rounding does not give one of 100 ms a seventh tick.
_OVER = 0.9999


def gait_rates(context: Context) -> np.ndarray:
    """(gaits,): how fast each plays. Those of the walk and the run are for a sprite that goes at their stride."""
    gaits, feel, drawn_s = context.gaits, context.feel, context.gaits.drawn_s
    rates = np.array([feel.rate_of(tag) for tag in gaits.tags])
    rates[IDLE] *= min(1.0, drawn_s[IDLE] / _SHORTEST_BREATH_S) if gaits.has(IDLE) else _MARKING_TIME
    rates[TURN] = drawn_s[TURN] / (turn_s(context) or drawn_s[TURN])
    # A jump's frames last to the top or, with no fall to follow them, to the landing.
    airtime_s = feel.rise_s if gaits.has(FALL) else feel.rise_s + feel.rise_s / feel.fall_speed
    rates[JUMP] *= max(1.0, drawn_s[JUMP] / airtime_s)
    return rates


def landing_s(context: Context) -> float:
    """How long the landing's frames take, if there are any."""
    gaits = context.gaits
    return gaits.drawn_s[LAND] / context.feel.rate_of(gaits.tags[LAND]) if gaits.has(LAND) else 0.0


class AnimationState(Rows):
    def __init__(self, count: int) -> None:
        self.gait = np.zeros(count, int)
        self.way = np.zeros(count, int)  # the way that is shown, which follows locomotion's
        self.place = np.zeros(count, int)  # among the frames of that gait and way


class DrawnPlayback(Playback):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.state = AnimationState(0)
        self.rows.append(self.state)

    @property
    def tags(self) -> list[str]:
        return [self._gaits.tags[gait] for gait in self.state.gait.tolist()]

    def add(self, points: np.ndarray) -> None:
        """New sprites stand, facing the viewer if they can, and all but the first are part-way through the idle."""
        gaits, count, new = self._gaits, len(points), slice(len(self.state.gait), None)
        super().add(points)
        self.state.extend(AnimationState(count))
        way = int(gaits.ways.imag.argmax()) if self.context.feel.motion == "free" else 0
        places = self.context.rng.integers(gaits.lengths[IDLE, way], size=count)
        self.locomotion.way[new] = self.state.way[new] = way
        self.state.place[new] = np.append(0, places)[:count]
        self._show()

    def tune(self) -> None:
        """The new feel may give other gaits, so each sprite is put where its frame is in them."""
        context, state, moving, frames = self.context, self.state, self.locomotion, self.cursor.frames
        gaits = self._gaits = context.gaits
        self._steering = Steering(context, moving)
        self._rates, self._landing_s = gait_rates(context), landing_s(context)
        moving.end_turns()
        self.once.action[:] = -1
        if gaits.points or context.feel.motion == "ground":
            moving.angles[:] = 0
        state.gait[state.gait >= FIRST_ACTION] = IDLE
        moving.way[:] = state.way[:] = np.minimum(moving.way, len(gaits.ways) - 1)
        state.place %= gaits.lengths[state.gait, state.way]
        lost = (gaits.frames_at(state.gait, state.way, state.place) != frames) & (state.gait <= RUN)
        state.place[lost] = gaits.entries[state.gait[lost], state.way[lost], frames[lost]]
        self._show()

    def play(self, tag: str, sprites: np.ndarray, travels: bool = False, holds: bool = False) -> None:
        """Starts an action from its first frame. A tag such as `attack_left` also turns the sprites its way."""
        gaits, state = self._gaits, self.state
        actions = {name: gait for gait, name in enumerate(gaits.tags) if gait >= FIRST_ACTION}
        tags = {each.tag: gait for gait in actions.values() for each in gaits.drawn[gait]} | actions
        if not isinstance(tag, str) or tag not in tags:
            raise arguments.refusal("tag", f"one of {', '.join(actions)}" if actions else "in the clip", tag)
        point = None if tag in actions else split_direction(tag)[1]
        if point in gaits.points:
            self.locomotion.way[sprites] = state.way[sprites] = gaits.points.index(point)
        self.locomotion.end_turns(np.isin(np.arange(len(state.gait)), sprites))
        self.once.action[sprites] = tags[tag]
        self.once.travels[sprites], self.once.holds[sprites] = travels, holds
        self._enter(sprites, self.once.action[sprites])
        self._show()

    def travel(self, goals: np.ndarray, dt_s: float) -> None:
        self._steering.step(goals, self.jumps.airborne, dt_s)

    def animate(self, dt_s: float) -> None:
        feel, state, speeds = self.context.feel, self.state, self.locomotion.speeds
        self.raise_marks()
        if self._gaits.points:
            self._keep_step_through_turns()
        strides = self._gaits.speeds_px_s * self.context.scale * feel.travel
        self._change(strides[WALK] * feel.speed)
        self.jumps.took_off[:] = False
        # The legs keep time with the ground, so that feet stay planted at any speed.
        timing: list[Any] = [self.locomotion.pace, speeds / strides[WALK], speeds / strides[RUN], 1]
        if self._advance(np.choose(state.gait, timing, mode="clip") * self._rates[state.gait] * dt_s):
            self._change(strides[WALK] * feel.speed)
        self._show()

    def _first_frames(self, count: int) -> np.ndarray:
        return np.zeros(count)

    def _keep_step_through_turns(self) -> None:
        state, cursor, lengths = self.state, self.cursor, self._gaits.lengths
        sprites = np.flatnonzero(self.locomotion.way != state.way)
        if not len(sprites):
            return
        gait, way = state.gait[sprites], self.locomotion.way[sprites]
        share = (state.place[sprites] + cursor.phase[sprites]) / lengths[gait, state.way[sprites]]
        places, cursor.phase[sprites] = np.divmod(share * lengths[gait, way], 1)
        state.place[sprites], state.way[sprites] = np.minimum(places, lengths[gait, way] - 1), way
        frames = self._gaits.frames_at(gait, way, state.place[sprites])
        cursor.marked[sprites] = cursor.frames[sprites] = frames
        # What was fading out faced another way.
        cursor.since_cut_s[sprites] = LONG_AGO_S

    def _change(self, walk_px_s: float) -> None:
        gaits, state, moving, jumps = self._gaits, self.state, self.locomotion, self.jumps
        wanted = np.where(moving.resting & (moving.speeds == 0), IDLE, RUN)
        if gaits.has(WALK):
            limits = np.where(state.gait == RUN, _SLOWEST_RUN, _FASTEST_WALK) * walk_px_s
            wanted[(wanted == RUN) & (moving.speeds < limits)] = WALK
        if self.context.feel.motion == "ground":
            shown_s = np.where(wanted == IDLE, self._landing_s, min(self._landing_s, _RUNNING_LANDING_S))
            wanted[jumps.since_landing_s < shown_s] = LAND
            rising = (jumps.fall_px_s < 0) | ((state.gait == JUMP) & (not gaits.has(FALL)))
            wanted = np.where(jumps.airborne, np.where(rising, JUMP, FALL), wanted)
        wanted[moving.turn_s > 0] = TURN
        wanted = np.where(self.once.action >= 0, self.once.action, wanted)
        sprites = np.flatnonzero((wanted != state.gait) | (jumps.took_off & (wanted == JUMP)))
        if len(sprites):
            self._enter(sprites, wanted[sprites])
            self.raise_marks()

    def _enter(self, sprites: np.ndarray, wanted: np.ndarray) -> None:
        """A gait that loops is joined where it looks most alike. Any other begins at its first frame, at once."""
        gaits, state, cursor, ways = self._gaits, self.state, self.cursor, self.state.way[sprites]
        # The last turning frame faces the other way, as the first one's mirror image does.
        turned = state.gait[sprites] == TURN
        left = np.where(turned, gaits.drawn[TURN][0].frames[0], cursor.frames[sprites])
        joins = wanted <= RUN
        state.place[sprites] = np.where(joins, gaits.entries[np.minimum(wanted, RUN), ways, left], 0)
        frames = gaits.frames_at(wanted, ways, state.place[sprites])
        # A jump or an action is too unlike its neighbours to be faded: that would show two bodies.
        blends = (state.gait[sprites] <= RUN) & (wanted <= TURN)
        differs = frames != cursor.frames[sprites]
        cursor.cut_to(sprites[differs & blends], frames[differs & blends], self.context)
        cursor.inbetweens_s[sprites[~joins]] = 0
        cursor.since_cut_s[sprites[~blends]] = LONG_AGO_S
        cursor.phase[sprites[differs | ~joins]] = 0
        cursor.marked[sprites[~joins]] = -1
        state.gait[sprites], cursor.frames[sprites] = wanted, frames
        if sprites[0] == 0:
            cycle = np.array(gaits.drawn[wanted[0]][ways[0]].frames)
            self.weighed = cycle, self.context.texture.frame_distance.between(cycle, cursor.previous[0])

    def _advance(self, played_s: np.ndarray) -> bool:
        """Returns whether an action ended. Any other gait that does not loop holds its last frame."""
        gaits, state, cursor = self._gaits, self.state, self.cursor
        durations_s = self.context.texture.durations_s
        cursor.phase += played_s / durations_s[cursor.frames]
        ended = False
        while (cursor.phase >= _OVER).any():
            due = np.flatnonzero(cursor.phase >= _OVER)
            gait, way = state.gait[due], state.way[due]
            places, lengths = state.place[due] + 1, gaits.lengths[gait, way]
            plays_on = gaits.loops[gait] | (places < lengths)
            overrun = np.where(plays_on, np.maximum(cursor.phase[due] - 1, 0), 0)
            left_over_s = overrun * durations_s[cursor.frames[due]]
            state.place[due] = np.where(plays_on, places % lengths, lengths - 1)
            cursor.frames[due] = gaits.frames_at(gait, way, state.place[due])
            cursor.phase[due] = left_over_s / durations_s[cursor.frames[due]]
            # A cut's in-betweens take their time from the frame that they lead to, so marks keep theirs.
            cursor.since_cut_s[due[cursor.shows_inbetweens[due]]] = LONG_AGO_S
            cursor.marked[due[plays_on]] = -1
            self.raise_marks()
            over = due[~plays_on & (gait >= FIRST_ACTION) & ~self.once.holds[due]]
            self.once.action[over] = -1
            ended |= len(over) > 0
        return ended

    def _show(self) -> None:
        gaits, moving, gait, way = self._gaits, self.locomotion, self.state.gait, self.state.way
        self.cursor.frames = gaits.frames_at(gait, way, self.state.place)
        following = (self.state.place + 1) % gaits.lengths[gait, way]
        plays_on = gaits.loops[gait] | (following > 0)
        self.cursor.upcoming = np.where(plays_on, gaits.frames_at(gait, way, following), -1)
        if gaits.points:
            moving.facing = gaits.facings[gait, way]
            moving.flip, moving.headings = moving.facing.astype(float), gaits.ways[way]
        else:
            facing = gaits.forward.real * moving.facing + 1j * gaits.forward.imag
            moving.headings = facing * np.exp(1j * moving.angles) if moving.angles.any() else facing
