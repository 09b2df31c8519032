"""`SteeredSprite`: a clip as an ordinary pygame sprite that goes where it is told."""

from os import PathLike
from pathlib import Path

import pygame
from numpy.typing import ArrayLike

from game.clips import Clip, load_clip
from game.render import stamps
from game.render.crowd_view import CrowdView
from game.textures import Crowd, analyse
from game.textures.feel import Feel, load_feel
from game.textures.texture import Texture


class SteeredSprite(pygame.sprite.Sprite):
    """`source` is a texture, a clip, or a clip's path, whose settings from the lab are then used."""

    def __init__(
        self,
        source: Texture | Clip | str | PathLike[str],
        position: tuple[float, float] | None = None,
        *,
        controller: str | None = None,
        scale: float = 1.0,
        seed: int = 0,
    ) -> None:
        super().__init__()
        feel = Feel()
        if not isinstance(source, Texture | Clip):
            feel = load_feel(Path(source))
            source = load_clip(Path(source), feel.sheet)
        texture = (
            source if isinstance(source, Texture) else analyse(source, cutout=feel.cutout, view=feel.view)
        )
        self._crowd = Crowd(texture, 1, controller, seed, feel=feel, scale=scale)
        self._view = CrowdView(texture)
        self._shown: pygame.Surface | None = None
        self.position = self.position if position is None else position

    @property
    def position(self) -> tuple[float, float]:
        """The sprite's centre. Set it to place the sprite at once."""
        x, y = self._crowd.positions[0].tolist()
        return x, y

    @position.setter
    def position(self, position: tuple[float, float]) -> None:
        self._crowd.positions[0] = position
        self._show()

    def update(self, target: ArrayLike | None, dt_s: float) -> None:
        """Steers toward `target`, or rests if it is None."""
        self._crowd.step(target, dt_s)
        self._show()

    def _show(self) -> None:
        self._view.refresh(self._crowd)
        stamp = self._view.stamp_of(0)
        if stamp.surface is not self._shown:
            self._shown, self.image = stamp.surface, stamps.straight(stamp)
        corner = complex(*self.position) + stamp.corner
        self.rect = stamp.surface.get_rect(topleft=(round(corner.real), round(corner.imag)))
