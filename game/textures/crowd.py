"""`Crowd`: any number of sprites that play one texture, stepped as arrays."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from game.clips.loading import files_of
from game.textures.context import Context
from game.textures.controllers import CONTROLLERS
from game.textures.drawn.gaits import Gaits
from game.textures.feel import MOTIONS, Feel
from game.textures.footage.root_motion import FootagePlayback
from game.textures.inbetweens.generated import Generated
from game.textures.locomotion import school
from game.textures.locomotion.body import Body
from game.textures.locomotion.terrain import Collisions, Terrain, stage
from game.textures.rows import EVERY, Chosen
from game.textures.stepping import NO_GOAL, Surroundings, advance, start_playback
from game.textures.texture import Texture
from game.textures.tuned import open_tuned
from inference.support import arguments

MAX_SPRITES = 20_000
# One pixel of the clip would fill a screen.
_LARGEST_SCALE = 10_000
_DEAD_ZONE = 0.05  # a stick that is pushed less is at rest


class Crowd:
    """`room` is the width and height that sprites stay inside, if any, and `scale` the size they are drawn at.

    `texture` may be a clip's path, and everything that the lab saved for it then applies.
    """

    def __init__(
        self,
        texture: Texture | str | os.PathLike[str],
        count: int = 1,
        controller: str | None = None,
        seed: int = 0,
        *,
        feel: Feel | None = None,
        room: tuple[float, float] | None = None,
        scale: float = 1.0,
        motion: str | None = None,
    ) -> None:
        self.texture, saved, generated = _opened(texture)
        count = arguments.whole_number("count", count, 0, MAX_SPRITES)
        feel = feel or saved
        if motion is not None:
            feel = replace(feel, motion=arguments.choice("motion", motion, MOTIONS))
        if controller is not None:
            feel = replace(feel, controller=arguments.choice("controller", controller, tuple(CONTROLLERS)))
        try:
            rng = np.random.default_rng(seed)
        except (TypeError, ValueError):
            raise arguments.refusal("seed", "a whole number of 0 or more", seed) from None
        self._context = Context(self.texture, feel, rng)
        self.room, self.scale, self.generated = room, scale, generated
        self.terrain: Collisions | None = None  # on the ground and in a room, None is `stage`
        centre = complex(*self.room) / 2 if self.room else complex(*self.texture.size) * self.scale / 2
        places = school.places_about(centre, count, self._context.length_px, self.room)
        self.playback = playback = start_playback(self._context, places)
        self.cursor, self.locomotion, self.jumps = playback.cursor, playback.locomotion, playback.jumps
        self.keeps_apart = True  # whether sprites that are off the ground push each other away
        self._schools = False  # whether the last target was one for all
        if self.stage:
            self.positions[:, 1] = self.stage.floor_y - self.body.bottom

    def step(self, targets: ArrayLike | None, dt_s: float) -> None:
        """Steers toward one point, which a crowd gathers round, or toward one a sprite. None brakes, and rests."""
        dt_s = arguments.number("dt_s", dt_s, 0)
        arguments.numbers("positions", self.positions, "kept finite")
        self.advance(np.full(len(self), NO_GOAL) if targets is None else self._goals(targets), dt_s)

    def advance(self, goals: np.ndarray, dt_s: float) -> None:
        """As `step`, with no checks. `goals` (n,) is complex, and may hold `NO_GOAL`."""
        around = Surroundings(self.terrain or self.stage, self.keeps_apart, self._schools)
        advance(self.playback, goals, dt_s, around)

    def move(self, stick: tuple[float, float], sprites: Chosen = EVERY) -> None:
        """For the next step that has no target."""
        x, y = (0.0 if abs(axis) < _DEAD_ZONE else min(max(axis, -1.0), 1.0) for axis in stick)
        self.locomotion.stick[sprites] = complex(x, y)

    def push(self, velocity: complex, sprites: Chosen = EVERY) -> None:
        """On the ground, gravity takes over the part that is up or down."""
        moving = self.locomotion
        if self.feel.motion == "ground" and velocity.imag:
            self.jumps.launch(sprites, velocity.imag)
            velocity = velocity.real
        if velocity:
            moving.knockback[sprites], moving.knocked[sprites], moving.drive[sprites] = velocity, 1, 0

    def play(self, tag: str, sprites: Chosen = EVERY, moving: bool = False, hold: bool = False) -> None:
        """They stop, unless `moving`, to play a tag once, and then steer again, unless they `hold` its last frame."""
        if len(self):
            self.playback.play(tag, np.arange(len(self))[sprites], moving, hold)

    def adopt(self, other: "Crowd", sprites: Chosen) -> None:
        """Copies in some of a crowd that has the same texture, feel and scale."""
        for mine, theirs in zip(self.playback.rows, other.playback.rows, strict=True):
            mine.extend(theirs, sprites)

    def __len__(self) -> int:
        return len(self.locomotion.points)

    def add(self, points: ArrayLike) -> None:
        self.playback.add(np.asarray(points, float).reshape(-1, 2) @ np.array([1, 1j]))

    def remove(self, sprites: ArrayLike) -> None:
        for rows in self.playback.rows:
            rows.remove(np.asarray(sprites, int))

    def resize(self, room: tuple[float, float], scale: float) -> None:
        """Moves to another room, in which each sprite keeps its place in proportion."""
        self.positions[:] *= np.divide(room, self.room or room)
        if isinstance(self.playback, FootagePlayback):
            self.playback.forget_darts()
        self.room, self.scale = room, scale

    def candidates(self) -> tuple[np.ndarray, np.ndarray]:
        """The frames that the first sprite last chose among, and their costs, cheapest first."""
        frames, costs = self.playback.weighed
        order = np.argsort(costs)[: np.isfinite(costs).sum()]
        return frames[order], costs[order]

    def painted(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(n,) each: the two frames that a sprite shows a generated picture between, and which one, or -1."""
        cursor = self.cursor
        at_cut = cursor.shows_inbetweens
        first = np.where(at_cut, cursor.previous, cursor.frames)
        last = np.where(at_cut, cursor.frames, cursor.upcoming)
        if self.feel.transitions != "generated" or not self.generated.pictures:
            return first, last, np.full(len(self), -1)
        counts = self.generated.counts(first, last)
        across = cursor.since_cut_s / np.maximum(cursor.inbetweens_s, 1e-9) * counts
        which = np.where(at_cut, across, cursor.phase * (counts + 1) - 1)
        return first, last, np.minimum(np.floor(which).astype(int), counts - 1)

    @property
    def positions(self) -> np.ndarray:
        """(n, 2): each sprite's centre. It is the live array, so copy it to keep it."""
        return _as_pairs(self.locomotion.points)

    @property
    def frames(self) -> np.ndarray:
        """(n,): each sprite's frame, as an index into the clip."""
        return self.cursor.frames.copy()

    @property
    def angles_deg(self) -> np.ndarray:
        """(n,): how far each frame is rotated anticlockwise on the screen, after any mirroring."""
        return 0.0 - np.degrees(self.locomotion.angles)

    @property
    def mirrored(self) -> np.ndarray:
        return self.locomotion.flip < 0

    @property
    def velocities(self) -> np.ndarray:
        return _as_pairs(self.locomotion.velocities)

    @property
    def directions(self) -> np.ndarray:
        return _as_pairs(self.locomotion.headings)

    @property
    def gaits(self) -> Gaits | None:
        return self._context.gaits if self.texture.kind == "cycle" else None

    @property
    def actions(self) -> tuple[str, ...]:
        """The tags that `play` takes."""
        return self.gaits.actions if self.gaits else self.texture.actions

    @property
    def playing(self) -> str | None:
        """The tag that the first sprite is playing once."""
        return self.playback.tags[0] if self.playback.once.action[0] >= 0 else None

    @property
    def body(self) -> Body:
        return self._context.body

    @property
    def top_px_s(self) -> float:
        """At a scale of 1."""
        own_px_s = (
            self.gaits.speeds_px_s[-1] * self.feel.travel if self.gaits else self.texture.track.cruise_px_s
        )
        return float(own_px_s * self.feel.speed)

    @property
    def stage(self) -> Terrain | None:
        """The floor and platforms that sprites on the ground have in a room."""
        return stage(self.room, self.body.height) if self.feel.motion == "ground" and self.room else None

    @property
    def cut(self) -> np.ndarray:
        return self.cursor.cut

    @property
    def feel(self) -> Feel:
        return self._context.feel

    @feel.setter
    def feel(self, feel: Feel) -> None:
        if feel != self._context.feel:
            self._context.tune(feel)
            self.playback.tune()
            if feel.motion != "ground":
                self.jumps.cancel()

    @property
    def controller(self) -> str:
        return self.feel.controller

    @controller.setter
    def controller(self, controller: str) -> None:
        self.feel = replace(self.feel, controller=controller)

    @property
    def room(self) -> tuple[float, float] | None:
        return self._context.room

    @room.setter
    def room(self, room: tuple[float, float] | None) -> None:
        if room is not None:
            wanted = "a width and a height above 0, or None"
            width, height = arguments.numbers("room", room, wanted, (2,)).tolist()
            if min(width, height) <= 0:
                raise arguments.refusal("room", wanted, room)
            room = width, height
        self._context.room = room

    @property
    def scale(self) -> float:
        return self._context.scale

    @scale.setter
    def scale(self, scale: float) -> None:
        if not arguments.number("scale", scale, 0, _LARGEST_SCALE):
            raise arguments.refusal("scale", "above 0", scale)
        self._context.scale = float(scale)

    @property
    def generated(self) -> Generated:
        return self._context.generated

    @generated.setter
    def generated(self, generated: Generated) -> None:
        self._context.generated = generated

    def _goals(self, targets: ArrayLike) -> np.ndarray:
        wanted = f"one finite (x, y) or {len(self)} of them" if len(self) > 1 else "one finite (x, y)"
        points = arguments.numbers("targets", targets, wanted, (2,), (1, 2), (len(self), 2))
        goals = points.reshape(-1, 2) @ np.array([1, 1j])
        self._schools = len(goals) != len(self)
        if self._schools:
            places = school.places_about(goals[0], len(self), self._context.length_px, self.room)
        else:
            places = school.inside(goals, self._context.length_px, self.room)
        return places.real + 1j * goals.imag if self.feel.motion == "ground" else places


def _opened(source: object) -> tuple[Texture, Feel, Generated]:
    if isinstance(source, Texture):
        return source, Feel(), Generated()
    if isinstance(source, str | os.PathLike) and files_of(Path(source)):
        return open_tuned(source)
    raise arguments.refusal("texture", "what analyse(clip) returns, or the path of a clip", source)


def _as_pairs(points: np.ndarray) -> np.ndarray:
    return points.view(np.float64).reshape(-1, 2)
