"""Playback of footage seen from the side: it turns by its own frames, rests, and plays actions."""

import numpy as np

from game.core.easing import damp
from game.textures.context import Context
from game.textures.controllers import planning
from game.textures.controllers.controller import Approach
from game.textures.controllers.lookahead import Lookahead
from game.textures.footage.graph_walk import GraphWalk
from game.textures.frame_distance import squared_distances
from game.textures.rows import LONG_AGO_S, Rows
from inference.support.errors import InputError

# In strides: a walker rests within the first, until the target is beyond the second.
_ARRIVED, _SET_OFF = 0.45, 1.1
# At rest it heeds this share of the way to its target, so that it stays near without fidgeting.
_REST_HEED = 0.7
# To and fro, a short stretch is slowed to take this long each way.
_SWAY_S = 0.9
# It rocks by at most this many lengths a second, as any more would look like walking tail first.
_SWAY_LENGTHS_S = 0.07
_DART_HALF_LIFE_S = 0.03
# Few of its frames stand, and under way any boredom would put a turn off for ever.
_REST_BOREDOM = 0.1
# At the room's top and at its foot, a sprite is drawn at these sizes.
_FAR, _NEAR = 0.72, 1.2
# In the body's lengths: it leaps at a target that is within the first to one side, and between the others above.
_LEAP_BESIDE, _LEAP_ABOVE = 0.5, (0.55, 1.3)
_LEAP_AGAIN_S, _LEAP_FROM_REST_S = 4.0, 0.4


class Doings(Rows):
    def __init__(self, count: int) -> None:
        self.step = np.zeros(count, int)  # its place in its action's frames
        self.since_action_s = np.full(count, LONG_AGO_S)
        self.since_rest_s = np.full(count, LONG_AGO_S)
        self.sway = np.zeros(count, int)  # 1 or -1 while it rests to and fro: the way that the frames run


class SideViewPlayback(GraphWalk):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        texture = context.texture
        assert texture.side
        self._side, self._tags = texture.side, list(texture.tags)
        self._tag_lengths = np.array([*map(len, texture.tags.values()), 0])
        self.doings = Doings(0)
        self.rows.append(self.doings)
        self._velocities = texture.track.velocities @ np.array([1, 1j])
        self._facings = np.cos(texture.track.headings)
        self._spans = np.full((len(texture), 2), -1)  # the first and last frames of the rest that each is in
        for first, last in self._side.rests:
            self._spans[first : last + 1] = first, last
        span_s = (np.diff(self._spans)[:, 0] + 1) * texture.durations_s
        self._sway_rates = np.minimum(span_s / _SWAY_S, 1.0)

    @property
    def tags(self) -> list[str]:
        """What each sprite is doing: its action, or else "walk" or "idle"."""
        rests = self.locomotion.resting | (self._side.moves == "sits")
        rows = zip(self.once.action.tolist(), rests.tolist(), strict=True)
        return [self._tags[action] if action >= 0 else "idle" if idle else "walk" for action, idle in rows]

    @property
    def sizes(self) -> np.ndarray:
        context = self.context
        on_a_floor = context.texture.cutout == "subject" and self._side.moves != "flies"
        if not (on_a_floor and context.room and context.feel.motion == "free"):
            return super().sizes
        return np.interp(self.locomotion.points.imag, (0, context.room[1]), (_FAR, _NEAR))

    def add(self, points: np.ndarray) -> None:
        super().add(points)
        self.doings.extend(Doings(len(points)))

    def tune(self) -> None:
        super().tune()
        # To idle is to look ahead to a target underfoot.
        self._idler = Lookahead(self.context.texture, self.context.reluctance)
        # Which end of a flyer is its head is a guess, which the designer may overrule.
        told = {"left": -1, "right": 1}.get(self.context.feel.faces, 0)
        guessed = self._facings[self.context.texture.graph.alive].mean()
        self._overruled = self._side.moves == "flies" and told * guessed < 0

    def play(self, tag: str, sprites: np.ndarray, travels: bool = False, holds: bool = False) -> None:
        if tag not in self._tags:
            known = ", ".join(map(repr, self._tags))
            raise InputError(f"{self.context.texture.name} has no tag {tag!r}; it has {known}")
        frames, doings = self.context.texture.tags[tag], self.doings
        mirrors = self._facings[self.cursor.frames[sprites]] * self._facings[frames].mean() < 0
        self.cut_to(sprites, np.full(len(sprites), frames[0]), mirrors)
        self.once.action[sprites], doings.step[sprites], doings.sway[sprites] = self._tags.index(tag), 0, 0
        self.once.travels[sprites], self.once.holds[sprites] = travels, holds

    def travel(self, goals: np.ndarray, dt_s: float) -> None:
        context, cursor, moving, side = self.context, self.cursor, self.locomotion, self._side
        texture, sizes = context.texture, self.sizes * context.scale
        stride_px = planning.stride_px(texture)
        self._fade_boredom(dt_s)
        away = self._as_guessed(goals - moving.points)
        self._leap_at(away / (texture.length_px * sizes), dt_s)
        strides = np.abs(away) / (stride_px * sizes)
        moving.resting[:] = strides < np.where(moving.resting & (side.moves == "walks"), _SET_OFF, _ARRIVED)
        rates = planning.playback_rate(np.where(moving.resting, 0, strides), side)
        rates = np.where(self.doings.sway != 0, self._sway_rates[cursor.frames], rates)
        playing = self.once.action >= 0
        rates = (
            np.where(playing, 1.0, np.minimum(rates, self._fastest_rate * side.hurry)) * context.feel.speed
        )
        for due in cursor.advance(rates * dt_s, texture.durations_s):
            self._choose(due, (moving.to_frame(away) / (stride_px * sizes))[due])

        own, sway = self._velocities[cursor.frames], self.doings.sway
        rocking = np.maximum(
            np.abs(own) * self._sway_rates[cursor.frames] / (_SWAY_LENGTHS_S * texture.length_px), 1
        )
        own = np.where(sway == 0, own, own * sway / rocking)
        own[playing & self.once.holds & (self.doings.step >= self._tag_lengths[self.once.action])] = 0
        facings = self._facings[cursor.frames]
        unhelped = self.acting | (moving.resting & (side.moves == "walks"))
        offsets = np.where(unhelped, 0, moving.to_frame(away) / (stride_px * sizes))
        velocities = planning.helped(own * rates, facings, offsets, texture, context.feel.speed)
        # An action's own steps do not lead to the target, so one that is played on the move glides there.
        gliding = playing & self.once.travels
        velocities[gliding] = planning.glide(offsets[gliding], texture, context.feel.speed)
        moving.root_motion = moving.to_room(own) * (rates * sizes * dt_s)
        moving.points += self._as_guessed(moving.to_room(velocities)) * (sizes * dt_s)
        if context.controller.approach is Approach.DART:
            darts = np.where(self.acting, 0, self._as_guessed(away))
            moving.points += darts * damp(0, 1, _DART_HALF_LIFE_S, dt_s)
        moving.headings = self._as_guessed(moving.to_room(np.exp(1j * texture.track.headings[cursor.frames])))

    def rejoin(self, sprites: np.ndarray, among: np.ndarray | None = None) -> None:
        """Those that are not at one of the frames `among`, or in the graph, cut to the one that is most like theirs."""
        texture = self.context.texture
        among = texture.graph.alive if among is None else among
        sprites, frames = sprites[~among[self.cursor.frames[sprites]]], np.flatnonzero(among)
        if len(sprites):
            distance = texture.frame_distance
            assert distance.mirrored is not None
            both = np.vstack([distance.features[frames], distance.mirrored[frames]])
            squares = squared_distances(distance.features[self.cursor.frames[sprites]], both)
            facings = np.append(self._facings[frames], -self._facings[frames])
            squares[np.outer(self._facings[self.cursor.frames[sprites]], facings) < -planning.FACES] = np.inf
            nearest = squares.argmin(axis=1)
            self.cut_to(sprites, frames[nearest % len(frames)], nearest >= len(frames))

    def _as_guessed(self, vectors: np.ndarray) -> np.ndarray:
        """Left for right, if the guess of its facing is overruled."""
        return -vectors.conj() if self._overruled else vectors

    def _leap_at(self, away: np.ndarray, dt_s: float) -> None:
        """`away` is in the body's lengths. A sprite that is under way walks on to a target above it."""
        doings = self.doings
        doings.since_action_s = np.where(self.acting, 0, doings.since_action_s + dt_s)
        doings.since_rest_s = np.where(self.locomotion.resting, 0, doings.since_rest_s + dt_s)
        if "leap" in self._tags:
            above = (np.abs(away.real) < _LEAP_BESIDE) & (np.digitize(-away.imag, _LEAP_ABOVE) == 1)
            ready = (doings.since_action_s > _LEAP_AGAIN_S) & (doings.since_rest_s < _LEAP_FROM_REST_S)
            if (above & ready).any():
                self.play("leap", np.flatnonzero(above & ready))

    def _choose(self, due: np.ndarray, offsets: np.ndarray) -> None:
        acting, resting = self.once.action[due] >= 0, self.locomotion.resting[due]
        self._act(due[acting])
        sways = ~acting & (resting | (self._side.moves == "sits")) & bool(len(self._side.rests))
        self._sway(due[sways])
        # A sitter never leaves its rest, nor does an action on the move cut, so they turn here.
        flips = sways | (acting & self.once.travels[due])
        behind = (
            self._facings[self.cursor.frames[due]] * np.clip(offsets.real / _ARRIVED, -1, 1) < -planning.FACES
        )
        self.locomotion.facing[due[flips & ~resting & behind]] *= -1
        free = ~acting & ~sways
        self.doings.sway[due[free]] = 0
        lost = free & ~self.context.texture.graph.alive[self.cursor.frames[due]]
        self.rejoin(due[lost])
        controller = self.context.controller
        idle, going = free & ~lost & resting, free & ~lost & ~resting
        if idle.any():
            self.play_on(self._idler, due[idle], _REST_HEED * offsets[idle], _REST_BOREDOM)
        if going.any():
            # The plan knows nothing of holds, and among short runs of frames one could bar its only way out.
            plans = controller.approach is Approach.EASE
            self.play_on(controller, due[going], offsets[going], boredom=0, holds=not plans)

    def _act(self, sprites: np.ndarray) -> None:
        doings = self.doings
        doings.step[sprites] += 1
        for action in np.unique(self.once.action[sprites]):
            frames = np.array(self.context.texture.tags[self._tags[action]])
            actors = sprites[self.once.action[sprites] == action]
            over = (doings.step[actors] >= len(frames)) & ~self.once.holds[actors]
            self.cursor.frames[actors[~over]] = frames.take(doings.step[actors[~over]], mode="clip")
            self.once.action[actors[over]] = -1
            if frames[-1] + 1 < len(self._spans) and self.context.texture.graph.alive[frames[-1] + 1]:
                self.cursor.frames[actors[over]] = frames[-1] + 1
            self.rejoin(actors[over])

    def _sway(self, sprites: np.ndarray) -> None:
        """To and fro through a rest. It is slow, so each frame fades into the next."""
        cursor, sway = self.cursor, self.doings.sway
        sway[sprites[sway[sprites] == 0]] = 1
        swaying = sprites[self._spans[cursor.frames[sprites], 0] >= 0]
        self.rejoin(sprites, self._spans[:, 0] >= 0)
        frames = cursor.frames[swaying]
        firsts, lasts = self._spans[frames].T
        sway[swaying] = np.where(frames == lasts, -1, np.where(frames == firsts, 1, sway[swaying]))
        cursor.fade_from(swaying[self._sway_rates[frames] < 0.5])
        cursor.frames[swaying] = np.clip(frames + sway[swaying], firsts, lasts)
