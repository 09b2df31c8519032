"""Playback of footage seen from above, which rotates, and travels by its root motion: the way that it moved."""

import numpy as np

from game.core.easing import damp
from game.textures.context import Context
from game.textures.controllers import planning
from game.textures.controllers.angle import COURSE_S
from game.textures.controllers.controller import Approach
from game.textures.controllers.lookahead import Lookahead
from game.textures.footage.graph_walk import GraphWalk, without_banned
from game.textures.rows import Rows

# Darts closer together than this flicker.
_DART_HOLD_S = 0.1
# In strides: a straight approach rests within the first, until the target is beyond the second.
_ARRIVED, _SET_OFF = 1.0, 2.0
# In strides: a dart is due once the target has moved by the first, and is made if it gains the second.
_DART_MOVED, _DART_GAIN = 0.3, 0.2
_DART_OPTIONS = 8
# After a dart, a sprite idles on a leash about where it landed.
_LEASH_HALF_LIFE_S = 0.15
# Filmed places are stretched by at most this much to fill a room of another shape.
_MOST_STRETCH = 1.5


class Darts(Rows):
    def __init__(self, points: np.ndarray) -> None:
        self.home = points.copy()  # where the last dart landed
        self.asked = np.full(len(points), complex(np.inf))  # the target that it landed for


class FootagePlayback(GraphWalk):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        texture = context.texture
        self._darts = Darts(self.locomotion.points)
        self.rows.append(self._darts)
        self._velocities = texture.track.velocities @ np.array([1, 1j])
        self._filmed_stride_px = planning.stride_px(texture)

    def add(self, points: np.ndarray) -> None:
        super().add(points)
        self._darts.extend(Darts(points))

    def tune(self) -> None:
        super().tune()
        context, graph = self.context, self.context.texture.graph
        # To idle is to look ahead to a target underfoot.
        self._idler = Lookahead(context.texture, context.reluctance)
        if context.controller.approach is Approach.STRAIGHT:
            self._with_swerves = without_banned(
                np.hstack([graph.options, graph.swerves]), context.feel.banned
            )

    def forget_darts(self) -> None:
        self._darts.home[:], self._darts.asked[:] = self.locomotion.points, np.inf

    def travel(self, goals: np.ndarray, dt_s: float) -> None:
        context, cursor, moving = self.context, self.cursor, self.locomotion
        texture, approach = context.texture, context.controller.approach
        stride_px = self._filmed_stride_px * context.scale
        self._fade_boredom(dt_s)
        if approach is Approach.DART:
            self._dart(goals, stride_px)
            goals = self._darts.home
        else:
            self.forget_darts()
        away = goals - moving.points
        offsets = moving.to_frame(away) / stride_px
        rates = np.minimum(planning.playback_rate(np.abs(offsets)), self._fastest_rate) * context.feel.speed
        for due in cursor.advance(rates * dt_s, texture.durations_s):
            self._choose(due, offsets[due, None])
        moving.root_motion = moving.to_room(self._velocities[cursor.frames]) * (rates * context.scale * dt_s)
        moving.points += moving.root_motion
        # What root motion cannot give is added.
        if approach is Approach.DART:
            moving.points += away * damp(0, 1, _LEASH_HALF_LIFE_S, dt_s)
        elif approach is Approach.EASE:
            self._rotate(offsets, dt_s)
        moving.headings = moving.to_room(np.exp(1j * texture.track.headings[cursor.frames]))

    def _choose(self, due: np.ndarray, offsets: np.ndarray) -> None:
        controller, resting = self.context.controller, self.locomotion.resting
        if controller.approach is Approach.EASE:
            self.play_on(controller, due, offsets[:, 0])
            return
        idle = due
        if controller.approach is Approach.STRAIGHT:
            resting[due] = np.abs(offsets[:, 0]) < np.where(resting[due], _SET_OFF, _ARRIVED)
            idle, going = due[resting[due]], due[~resting[due]]
            if len(going):
                frames = self.cursor.frames[going]
                options = self._with_swerves[frames]
                costs = controller.frame_costs(frames, options, offsets[~resting[due]])
                self.go_to(going, options, costs, COURSE_S)
        if len(idle):
            self.play_on(self._idler, idle, np.zeros(len(idle), complex))

    def _rotate(self, offsets: np.ndarray, dt_s: float) -> None:
        """A top view turns toward the target, as the plan expects."""
        track, frames, moving = self.context.texture.track, self.cursor.frames, self.locomotion
        pace = np.abs(self._velocities[frames]) / track.cruise_px_s
        most = np.radians(self.context.feel.turn_deg_s) * dt_s * planning.turning_share(np.abs(offsets), pace)
        error = planning.wrapped(np.angle(offsets) - track.headings[frames])
        moving.angles = planning.wrapped(moving.angles + moving.facing * planning.turn(error, most, dt_s))

    def _dart(self, goals: np.ndarray, stride_px: float) -> None:
        """Cuts to the cheapest of the frames filmed nearest each goal, if that brings the sprite nearer."""
        context, cursor, moving, darts = self.context, self.cursor, self.locomotion, self._darts
        just_darted = (cursor.since_cut_s < _DART_HOLD_S) & np.isfinite(darts.asked)
        sprites = np.flatnonzero((np.abs(goals - darts.asked) > _DART_MOVED * stride_px) & ~just_darted)
        if not len(sprites):
            return
        goals, frames = goals[sprites], np.flatnonzero(context.texture.graph.alive)
        # A large crowd looks through a share of the frames, and its spacing does the rest.
        frames = frames[:: 1 + len(sprites) * len(frames) // 400_000]
        places = self._in_room(context.texture.track.positions[frames]) @ np.array([1, 1j])
        misses = np.abs(places.astype(np.complex64) - goals[:, None].astype(np.complex64))
        nearest = np.argpartition(misses, min(_DART_OPTIONS, len(frames)) - 1, axis=1)[:, :_DART_OPTIONS]
        offsets = (goals[:, None] - places[nearest]) / stride_px
        costs = context.controller.frame_costs(cursor.frames[sprites], frames[nearest], offsets)
        if sprites[0] == 0:
            self.weighed = frames[nearest[0]], costs[0]
        best = nearest[np.arange(len(sprites)), costs.argmin(axis=1)]
        gains = np.abs(darts.home[sprites] - goals) - np.abs(places[best] - goals) > _DART_GAIN * stride_px
        going, best = sprites[gains], best[gains]
        cursor.cut_to(going, frames[best], context)
        darts.asked[sprites] = goals
        moving.points[going] = darts.home[going] = places[best]
        moving.angles[going], cursor.phase[going], moving.facing[going], moving.flip[going] = 0, 0, 1, 1

    def _in_room(self, positions: np.ndarray) -> np.ndarray:
        if self.context.room is None:
            return positions * self.context.scale
        room, size = np.array(self.context.room), np.array(self.context.texture.size)
        return room / 2 + (positions - size / 2) * np.minimum(room / size, _MOST_STRETCH * self.context.scale)
