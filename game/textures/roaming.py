"""The three controllers for footage whose subject travels by itself."""

import numpy as np

from game.textures import planning
from game.textures.playback import Boredom, Playback, Setting, without_banned

# A cut to frames shown lately costs up to this much more, so that idling does not settle into one loop.
_BOREDOM = 2.0
_WHIM = 0.02
# After a cut, look-ahead makes another within this long only at a dead end.
_HOLD_S = 0.25
# A side view mirrors when the plan gains this much by it.
_MIRROR_COST = 0.6
# The angle controller keeps a direction this long, which is what stops it from flickering.
_ANGLE_HOLD_S = 0.3
_COURSE_S = 0.3
_ANGLE_COST_PER_JUMP = 0.012
_ANGLE_CUT_COST = 0.2
# It rests within the first distance, in strides, until the target is beyond the second.
_ANGLE_REST = (1.0, 2.0)
# The distance controller trades this many strides of nearness for a frame that looks the same.
_LOOKS_STRIDES = 0.25
_DART_HOLD_S = 0.1
_LEASH_HALF_LIFE_S = 0.15
# Filmed places are stretched by at most this much to fill a room of another shape.
_MOST_STRETCH = 1.5
_TICK_S = 1 / 60


class Roaming:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        texture = setting.texture
        track = texture.track
        self._stride_px = planning.stride_px(track)
        self._velocities = track.velocities @ np.array([1, 1j])
        self._cut_costs = planning.cut_costs(texture.graph.jumps)
        frame_s = float(np.median(texture.durations_s))
        ahead = np.arange(len(texture))[:, None] + np.arange(max(1, round(_COURSE_S / frame_s)))
        course = self._velocities[np.minimum(ahead, len(texture) - 1)].mean(axis=1)
        self._courses = course / np.maximum(np.abs(course), track.cruise_px_s)
        # Playing faster than a frame a tick would skip frames, and a skip is a cut.
        self._fastest_rate = max(1.0, 0.999 * frame_s / _TICK_S)
        self._boredom = Boredom(len(texture))
        self.retune()

    def retune(self) -> None:
        graph, banned = self._setting.texture.graph, self._setting.feel.banned
        self._options = without_banned(graph.options, banned)
        self._angle_options = without_banned(np.hstack([graph.options, graph.swerves]), banned)
        self._reluctance = 4.0 ** (1 - 2 * self._setting.feel.responsiveness)

    def first_frames(self, count: int) -> np.ndarray:
        texture = self._setting.texture
        alive = np.flatnonzero(texture.graph.alive)
        calm = alive[np.argsort(texture.plan[alive, 0, 0], kind="stable")[: max(1, len(alive) // 2)]]
        return self._setting.rng.choice(calm, count)

    def step(self, state: Playback, goals: np.ndarray, dt_s: float) -> None:
        setting = self._setting
        feel, texture = setting.feel, setting.texture
        darts = feel.controller == "distance"
        if darts:
            self._dart(state, goals)
        else:
            state.home[:], state.asked[:] = state.points, np.inf
        away = (state.home if darts else goals) - state.points
        offsets = state.to_frame(away) / (setting.scale * self._stride_px)
        if texture.view == "side":
            offsets = offsets.real + 0j
        strides = np.abs(offsets)
        rates = np.minimum(planning.playback_rate(strides), self._fastest_rate) * feel.speed
        self._boredom.fade(dt_s)
        due = setting.due(state, rates * dt_s)
        while len(due):
            self._choose(state, due, np.zeros_like(offsets) if darts else offsets)
            due = setting.due(state, 0.0)
        state.own_motion = state.to_room(self._velocities[state.frames]) * (rates * setting.scale * dt_s)
        state.points += state.own_motion
        if darts:
            state.points += away * (1 - 0.5 ** (dt_s / _LEASH_HALF_LIFE_S))
        elif texture.view == "side":
            self._mirror_and_glide(state, offsets, away, dt_s)
        elif feel.controller == "lookahead":
            self._rotate(state, offsets, dt_s)
        state.headings = state.to_room(np.exp(1j * texture.track.headings[state.frames]))

    def _choose(self, state: Playback, due: np.ndarray, offsets: np.ndarray) -> None:
        setting = self._setting
        if setting.feel.controller == "angle":
            strides = np.abs(offsets[due])
            state.resting[due] = strides < np.where(state.resting[due], *_ANGLE_REST[::-1])
            going, due = due[~state.resting[due]], due[state.resting[due]]
            if len(going):
                setting.go_to(state, going, *self._angle_costs(state, going, offsets[going]))
            offsets = np.zeros_like(offsets)
        if len(due):
            setting.go_to(state, due, *self._planned_costs(state, due, offsets[due]))
            self._boredom.add(state.frames[due], len(offsets))

    def _planned_costs(
        self, state: Playback, due: np.ndarray, offsets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Look-ahead: the cut's own cost, and the plan's for all that follows it."""
        frames = state.frames[due]
        options = self._options[frames]
        costs = planning.look_up(self._setting.texture.plan, options, offsets)
        costs += self._cut_costs[frames] * self._reluctance
        costs[:, 1:] += _BOREDOM * self._boredom.levels[options[:, 1:]] ** 2
        costs += _WHIM * self._setting.rng.random(costs.shape, np.float32)
        costs[state.since_cut_s[due] < _HOLD_S, 1:] += 100
        return options, np.where(options < 0, np.inf, costs)

    def _angle_costs(
        self, state: Playback, due: np.ndarray, offsets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """How far each option's course is off the way to the target, against -log of its probability."""
        frames, graph = state.frames[due], self._setting.texture.graph
        options = self._angle_options[frames]
        costs = 1 - (self._courses[options] * np.conj(offsets / np.abs(offsets))[:, None]).real
        jumps = np.hstack([graph.jumps[frames, 1:], graph.swerve_jumps[frames]])
        costs[:, 1:] += (_ANGLE_CUT_COST + _ANGLE_COST_PER_JUMP * jumps) * self._reluctance
        costs[state.since_cut_s[due] < _ANGLE_HOLD_S, 1:] += 100
        return options, np.where(options < 0, np.inf, costs)

    def _dart(self, state: Playback, goals: np.ndarray) -> None:
        """Distance: when the target moves, go at once to the frame that was filmed nearest to it."""
        setting = self._setting
        stride = self._stride_px * setting.scale
        moved = np.flatnonzero((np.abs(goals - state.asked) > 0.3 * stride) & ~self._just_darted(state))
        if not len(moved):
            return
        frames = np.flatnonzero(setting.texture.graph.alive)
        places = self._filmed_places()[frames]
        # A large crowd looks through a share of the frames, and its spacing does the rest.
        share = slice(None, None, 1 + len(moved) * len(frames) // 400_000)
        frames, places = frames[share], places[share]
        distances = np.abs(places.astype(np.complex64) - goals[moved, None].astype(np.complex64))
        nearest = np.argpartition(distances, min(7, len(frames) - 1), axis=1)[:, :8]
        jumps = setting.texture.looks.jump(state.frames[moved, None], frames[nearest])
        costs = np.take_along_axis(distances, nearest, axis=1) + _LOOKS_STRIDES * stride * jumps / (jumps + 5)
        best = nearest[np.arange(len(moved)), costs.argmin(axis=1)]
        if moved[0] == 0:
            setting.weighed = frames[nearest[0]], costs[0]
        state.asked[moved] = goals[moved]
        gains = np.abs(state.home[moved] - goals[moved]) - np.abs(places[best] - goals[moved]) > 0.2 * stride
        going, best = moved[gains], best[gains]
        setting.cut_to(state, going, frames[best])
        state.points[going] = state.home[going] = places[best]
        state.angles[going], state.phase[going], state.facing[going], state.flip[going] = 0, 0, 1, 1

    @staticmethod
    def _just_darted(state: Playback) -> np.ndarray:
        return (state.since_cut_s < _DART_HOLD_S) & np.isfinite(state.asked)

    def _filmed_places(self) -> np.ndarray:
        setting = self._setting
        positions, size = setting.texture.track.positions, np.array(setting.texture.size)
        if setting.room is None:
            return positions @ np.array([1, 1j]) * setting.scale
        room = np.array(setting.room)
        return (
            room / 2 + (positions - size / 2) * np.minimum(room / size, _MOST_STRETCH * setting.scale)
        ) @ np.array([1, 1j])

    def _rotate(self, state: Playback, offsets: np.ndarray, dt_s: float) -> None:
        track, strides = self._setting.texture.track, np.abs(offsets)
        pace = np.abs(self._velocities[state.frames]) / track.cruise_px_s
        most = np.radians(self._setting.feel.turn_deg_s) * dt_s * planning.turning_share(strides, pace)
        error = planning.wrapped(np.angle(offsets) - track.headings[state.frames])
        state.angles = planning.wrapped(state.angles + state.facing * planning.turn(error, most, dt_s))

    def _mirror_and_glide(self, state: Playback, offsets: np.ndarray, away: np.ndarray, dt_s: float) -> None:
        """Seen from the side, nothing in the frames goes up or down the screen, so that part is slide."""
        setting = self._setting
        plan, frames = setting.texture.plan, state.frames[:, None]
        gain = (planning.look_up(plan, frames, offsets) - planning.look_up(plan, frames, -offsets))[:, 0]
        state.facing[(gain > _MIRROR_COST * self._reluctance) & (state.flip == state.facing)] *= -1
        most = setting.texture.track.cruise_px_s * setting.scale * setting.feel.speed * dt_s
        state.points += 1j * np.clip(away.imag * 3 * dt_s, -most, most)
