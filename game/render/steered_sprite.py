"""`SteeredSprite`: a clip as an ordinary pygame sprite that goes where it is told."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pygame
from numpy.typing import ArrayLike

from game.clips import Clip
from game.render import stamps
from game.render.crowd_view import CrowdView
from game.textures import Crowd, analyse
from game.textures.drawn.animation_state import DrawnPlayback
from game.textures.locomotion.terrain import Terrain
from game.textures.texture import Texture
from game.textures.tuned import Tuned, open_tuned
from inference.support import arguments

# A pygame.Rect holds 32-bit numbers.
_FARTHEST_PX = 1e9
# An 8K screen's width. Each new picture of this size takes 250 MB.
_LONGEST_PX = 7680


class Event(NamedTuple):
    kind: str  # "began", "ended" or "landed"
    tag: str  # less its direction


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
        source = analyse(source) if isinstance(source, Clip) else source
        texture, feel, generated = Tuned(source) if isinstance(source, Texture) else open_tuned(source)
        self._crowd = Crowd(texture, 1, controller, seed, feel=feel, scale=scale, motion=motion)
        self._crowd.generated = generated
        largest = max(1.0, _LONGEST_PX / max(texture.length_px, 1))
        arguments.number("scale", scale, 0, largest)
        self.solids: Iterable[Any] = []
        self.platforms: Iterable[Any] = []
        self.collide: Callable[[pygame.FRect, pygame.Vector2], ArrayLike] | None = None
        self.events: list[Event] = []
        self._unreported: list[Event] = []
        self._doing = self._action()
        self._view = CrowdView(texture)
        self._shown: pygame.Surface | None = None
        self.position = self.position if position is None else position

    def update(self, target: ArrayLike | None, dt_s: float) -> None:
        """Steers toward `target`, or brakes and rests if it is None."""
        crowd = self._crowd
        crowd.terrain = self._terrain()
        crowd.jumps.landed[:] = False
        crowd.step(None if target is None else arguments.point("target", target), dt_s)
        if self._action() != self._doing:
            self._note_change()
        self.events, self._unreported = self._unreported, []
        if crowd.jumps.landed[0]:
            self.events.append(Event("landed", self._doing[0]))
        self._show()

    def play(self, tag: str) -> None:
        """Stops to play a tag once, or as often as its repeat count says, and then steers again."""
        self._crowd.play(tag)
        self._note_change()
        self._show()

    @property
    def position(self) -> tuple[float, float]:
        """The sprite's centre. Set it to place the sprite at once."""
        x, y = self._crowd.positions[0].tolist()
        return x, y

    @position.setter
    def position(self, position: tuple[float, float]) -> None:
        x, y = arguments.point("position", position, _FARTHEST_PX)
        jumps = self._crowd.jumps
        # A game that only keeps a jump inside its screen does not mean to raise the floor.
        if y != self.position[1] and jumps.fall_px_s[0] >= 0:
            jumps.ground_y[:] = y
        self._crowd.positions[0] = x, y
        self._show()

    @property
    def tag(self) -> str:
        """The tag whose frames are showing, or "" if the clip has none."""
        playback = self._crowd.playback
        if not isinstance(playback, DrawnPlayback):
            return ""
        return playback.context.gaits.drawn[playback.state.gait[0]][playback.state.way[0]].tag

    @property
    def facing(self) -> tuple[float, float]:
        """Of length 1."""
        heading = complex(self._crowd.locomotion.headings[0]) or 1
        return heading.real / abs(heading) + 0.0, heading.imag / abs(heading) + 0.0

    @property
    def velocity(self) -> tuple[float, float]:
        """In px/s."""
        x, y = self._crowd.velocities[0].tolist()
        return x, y

    @property
    def hitbox(self) -> pygame.Rect:
        """The body, at one size whatever the frame or the facing."""
        (x, y), body = self.position, self._crowd.body
        # Rounding the size down keeps a sprite that stands against a solid from overlapping it.
        size = max(1, int(2 * body.half_width)), max(1, int(body.height))
        return pygame.Rect(round(x - size[0] / 2), round(y + body.bottom) - size[1], *size)

    def _action(self) -> tuple[str, bool]:
        """Its name, and whether `play` began it."""
        playback = self._crowd.playback
        if not isinstance(playback, DrawnPlayback):
            return "", False
        return playback.context.gaits.tags[playback.state.gait[0]], bool(playback.acting[0])

    def _note_change(self) -> None:
        ended, self._doing = self._doing, self._action()
        self._unreported += [Event("ended", ended[0]), Event("began", self._doing[0])]

    def _terrain(self) -> Callable[..., np.ndarray] | None:
        if not (self.collide is None or callable(self.collide)):
            raise arguments.refusal("collide", "a function of a hitbox and a step", self.collide)
        solids, platforms = _boxes("solids", self.solids), _boxes("platforms", self.platforms)
        terrain, collide = Terrain(platforms=platforms, solids=solids), self.collide
        if collide is None:
            return terrain if len(solids) or len(platforms) else None

        def allowed(boxes: np.ndarray, steps: np.ndarray, dropping: np.ndarray) -> np.ndarray:
            (left, top, right, bottom), step = boxes[0].tolist(), complex(terrain(boxes, steps, dropping)[0])
            wanted = pygame.Vector2(step.real, step.imag)
            given = collide(pygame.FRect(left, top, right - left, bottom - top), wanted)
            return np.array([complex(*arguments.point("what collide returns", given, _FARTHEST_PX))])

        return allowed

    def _show(self) -> None:
        self._view.refresh(self._crowd)
        stamp = self._view.stamp_of(0)
        if stamp.surface is not self._shown:
            self._shown, self.image = stamp.surface, stamps.straight(stamp)
        corner = complex(*self.position) + stamp.corner
        self.rect = stamp.surface.get_rect(topleft=(round(corner.real), round(corner.imag)))


def _boxes(name: str, things: Iterable[Any]) -> np.ndarray:
    """(n, 4): left, top, right and bottom."""
    wanted = "a list of rectangles or a group of sprites"
    try:
        rects = [
            pygame.FRect(getattr(each, "hitbox", each)) for each in arguments.items(name, things, wanted)
        ]
    except TypeError:
        raise arguments.refusal(name, wanted, things) from None
    return np.array([(*rect.topleft, *rect.bottomright) for rect in rects]).reshape(-1, 4)
