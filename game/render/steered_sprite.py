"""`SteeredSprite`: a clip as an ordinary pygame sprite that goes where it is told."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from os import PathLike
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
import pygame
from numpy.typing import ArrayLike

from game.clips import Clip
from game.render.crowd_view import CrowdView
from game.render.sprite_world import FARTHEST_PX, collisions_of
from game.textures import Crowd, analyse
from game.textures.drawn.animation_state import DrawnPlayback
from game.textures.stepping import NO_GOAL
from game.textures.texture import Texture
from game.textures.tuned import Tuned, open_tuned
from inference.support import arguments

# An 8K screen's width. Each new picture of this size takes 250 MB.
_LONGEST_PX = 7680
# Sprites of one clip, feel and scale share a view, and so their pictures, for as long as any of them lives.
_views: WeakValueDictionary[object, CrowdView] = WeakValueDictionary()
_analysed = lru_cache(maxsize=8)(analyse)


class _KindAndTag(NamedTuple):
    kind: str  # "began", "ended", "landed" or "mark"
    tag: str  # less its direction


class Event(_KindAndTag):
    name = ""  # of a mark


class SteeredSprite(pygame.sprite.Sprite):
    """`source` is a texture, a clip, or a clip's path, whose settings from the lab are then used.

    `solids` stop it on every side, and `platforms` only from above; both hold rectangles or sprites. For any
    other world, `collide(hitbox, step)` is given an `FRect` and a `Vector2`, and returns the step that is allowed.
    """

    def __init__(
        self,
        source: Texture | Clip | str | PathLike[str],
        position: tuple[float, float] | None = None,
        *,
        controller: str | None = None,
        scale: float = 1.0,
        seed: int = 0,
        motion: str | None = None,
    ) -> None:
        super().__init__()
        source = _analysed(source) if isinstance(source, Clip) else source
        texture, feel, generated = Tuned(source) if isinstance(source, Texture) else open_tuned(source)
        # It is a row of a crowd: its own, or that of the sprites with which it was last stepped.
        self._crowd, self._row = Crowd(texture, 1, controller, seed, feel=feel, scale=scale, motion=motion), 0
        self._crowd.generated, self._seed = generated, seed
        arguments.number("scale", scale, 0, max(1.0, _LONGEST_PX / max(texture.length_px, 1)))
        self.solids: Iterable[Any] = []
        self.platforms: Iterable[Any] = []
        self.collide: Callable[[pygame.FRect, pygame.Vector2], ArrayLike] | None = None
        self.events: list[Event] = []
        self._unreported: list[Event] = []
        self._doing = _doings(self._crowd)[0]
        alike = texture, self._crowd.feel, self._crowd.scale
        self._view = _views.get(alike) or _views.setdefault(alike, CrowdView(texture))
        self._corner = 0j
        self._show()
        self.position = self.position if position is None else position

    def update(self, target: ArrayLike | None, dt_s: float) -> None:
        """Steers toward `target`. With None it follows `move`, or else brakes and rests."""
        step_together([self], np.array([as_goal(target)]), arguments.number("dt_s", dt_s, 0))

    def move(self, stick: ArrayLike) -> None:
        """Keys or a stick, from -1 to 1 each way, for the next update that has no target."""
        self._crowd.move(arguments.point("stick", stick), [self._row])

    def jump(self, held: bool) -> None:
        """The state of the button. A press jumps, and letting go ends the rise."""
        arguments.instance("held", held, int | np.integer | np.bool_, "true or false")
        self._crowd.jumps.press([self._row], bool(held))

    def push(self, velocity: ArrayLike) -> None:
        """Knocks it back at this many px/s. Control returns as the push fades."""
        self._crowd.push(complex(*arguments.point("velocity", velocity, FARTHEST_PX)), [self._row])

    def play(self, tag: str, moving: bool = False, hold: bool = False) -> None:
        """Plays a tag once, or as often as its repeat count says, in place of any other that is playing.

        It stops to do so unless `moving`. With `hold` it stays on the last frame, until `stop` or another `play`.
        """
        self._crowd.play(tag, [self._row], bool(moving), bool(hold))
        self._note(_doings(self._crowd)[self._row])
        self._show()

    def stop(self) -> None:
        """Ends what `play` began."""
        self._crowd.playback.once.action[self._row] = -1

    @property
    def position(self) -> tuple[float, float]:
        """The sprite's centre. Set it to place the sprite at once."""
        x, y = self._crowd.positions[self._row].tolist()
        return x, y

    @position.setter
    def position(self, position: tuple[float, float]) -> None:
        x, y = arguments.point("position", position, FARTHEST_PX)
        jumps, row = self._crowd.jumps, self._row
        # A game that only keeps a jump inside its screen does not mean to raise the floor.
        if y != self.position[1] and jumps.fall_px_s[row] >= 0:
            jumps.ground_y[row] = y
        self._crowd.positions[row] = x, y
        self._place(complex(x, y))

    @property
    def tag(self) -> str:
        """The tag whose frames are showing, or "" if the clip has none."""
        playback, row = self._crowd.playback, self._row
        if not isinstance(playback, DrawnPlayback):
            return playback.tags[row]
        return playback.context.gaits.drawn[playback.state.gait[row]][playback.state.way[row]].tag

    @property
    def facing(self) -> tuple[float, float]:
        """Of length 1."""
        heading = complex(self._crowd.locomotion.headings[self._row]) or 1
        return heading.real / abs(heading) + 0.0, heading.imag / abs(heading) + 0.0

    @property
    def velocity(self) -> tuple[float, float]:
        """In px/s."""
        x, y = self._crowd.velocities[self._row].tolist()
        return x, y

    @property
    def hitbox(self) -> pygame.Rect:
        """The body, at one size whatever the frame or the facing."""
        (x, y), body = self.position, self._crowd.body
        # Rounding the size down keeps a sprite that stands against a solid from overlapping it.
        size = max(1, int(2 * body.half_width)), max(1, int(body.height))
        return pygame.Rect(round(x - size[0] / 2), round(y + body.bottom) - size[1], *size)

    def _note(self, doing: tuple[str, bool]) -> None:
        self._unreported += [Event("ended", self._doing[0]), Event("began", doing[0])]
        self._doing = doing

    def _show(self) -> None:
        alone = self._crowd if len(self._crowd) == 1 else _crowd_of([self])
        self.image, self._corner = self._view.images(alone)[0]
        self._place(complex(*self.position))

    def _place(self, point: complex) -> None:
        assert self.image
        corner = point + self._corner
        self.rect = pygame.Rect(round(corner.real), round(corner.imag), *self.image.size)


def as_goal(target: ArrayLike | None) -> complex:
    return NO_GOAL if target is None else complex(*arguments.point("target", target))


def step_together(sprites: Sequence[SteeredSprite], goals: np.ndarray, dt_s: float) -> None:
    """Of sprites that share a view."""
    crowd = sprites[0]._crowd
    in_order = all(each._crowd is crowd and each._row == row for row, each in enumerate(sprites))
    if not in_order or len(crowd) != len(sprites):
        crowd = _crowd_of(sprites)
        for row, sprite in enumerate(sprites):
            sprite._crowd, sprite._row = crowd, row
    to_feet = crowd.body.bottom if crowd.feel.motion == "ground" else np.inf
    crowd.terrain = collisions_of(sprites, lambda: crowd.jumps.ground_y + to_feet)
    crowd.advance(goals, dt_s)
    shown = sprites[0]._view.images(crowd)
    for sprite, doing, stamp, point in zip(
        sprites, _doings(crowd), shown, crowd.locomotion.points.tolist(), strict=True
    ):
        if doing != sprite._doing:
            sprite._note(doing)
        sprite.events, sprite._unreported = sprite._unreported, []
        sprite.image, sprite._corner = stamp
        sprite._place(point)
    for row in np.flatnonzero(crowd.jumps.landed).tolist():
        sprites[row].events.append(Event("landed", sprites[row]._doing[0]))
    for row, name in crowd.playback.marks:
        mark = Event("mark", sprites[row]._doing[0])
        mark.name = name
        sprites[row].events.append(mark)


def _crowd_of(sprites: Sequence[SteeredSprite]) -> Crowd:
    """A new crowd with a copy of each one's row."""
    like = sprites[0]._crowd
    crowd = Crowd(like.texture, 0, seed=sprites[0]._seed, feel=like.feel, scale=like.scale)
    crowd.generated, crowd.keeps_apart = like.generated, False
    for _, neighbours in groupby(sprites, lambda sprite: id(sprite._crowd)):
        run = list(neighbours)
        crowd.adopt(run[0]._crowd, [sprite._row for sprite in run])
    return crowd


def _doings(crowd: Crowd) -> list[tuple[str, bool]]:
    """For each sprite: the name of its action, and whether `play` began it."""
    return list(zip(crowd.playback.tags, (crowd.playback.once.action >= 0).tolist(), strict=True))
