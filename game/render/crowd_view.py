"""Turns a crowd's playback into sprites for a canvas."""

from collections.abc import Sequence

import numpy as np
import pygame
from numpy.typing import ArrayLike

from game.render import stamps
from game.render.canvas import Canvas
from game.render.contact_shadow import draw_contact_shadows
from game.render.software.sprites import SpriteStamps
from game.render.sprites import SpriteArt, Sprites
from game.render.stamps import Stamp
from game.textures.crowd import Crowd
from game.textures.pixel_art import is_pixel_art
from game.textures.texture import Texture

# A sprite that flips is never squeezed to less than this share of its width, or it would blink out.
_NARROWEST = 0.25


class CrowdView:
    """`colourings` are 3x3 colour matrices, and `shadow_px` is where shadows fall at scale 1.

    `most_remade` limits how many sprites get a new picture in one draw, where that is done in software.
    """

    def __init__(
        self,
        texture: Texture,
        colourings: Sequence[np.ndarray] | np.ndarray | None = None,
        shadow_px: tuple[float, float] | None = None,
        crisp: bool | None = None,
        most_remade: int | None = None,
    ) -> None:
        self.texture = texture
        self.shadow_px = shadow_px
        self.crisp = is_pixel_art(texture) if crisp is None else crisp
        self._most_remade = most_remade
        self._art = SpriteArt(texture, colourings)
        self.stamps = SpriteStamps()

    def draw(
        self,
        canvas: Canvas,
        crowd: Crowd,
        offset: tuple[float, float] = (0, 0),
        numbers: ArrayLike | None = None,
        zoom: float = 1.0,
    ) -> None:
        """A sprite's centre is drawn at `position * zoom + offset`.

        `numbers` say who is who in a crowd whose sprites come and go, and pick their colourings.
        """
        if len(crowd):
            draw_contact_shadows(canvas, crowd, complex(*offset), zoom)
            canvas.draw_sprites(self.sprites(crowd, complex(*offset), numbers, zoom))

    def images(self, crowd: Crowd) -> list[Stamp]:
        """Each sprite's picture with straight alpha, for an ordinary blit. Those that look alike share one."""
        return self.stamps.straight(self.sprites(crowd))

    def picture(self, frame: int, scale: float) -> tuple[pygame.Surface, tuple[float, float]]:
        """One frame with straight alpha, and its top left from the sprite's centre."""
        made = self._art.sized(frame, 0, scale, self.crisp)
        return stamps.straight(made), (made.corner.real, made.corner.imag)

    def sprites(
        self, crowd: Crowd, offset: complex = 0j, numbers: ArrayLike | None = None, zoom: float = 1.0
    ) -> Sprites:
        art, cursor, feel, scale = self._art, crowd.cursor, crowd.feel, crowd.scale * zoom
        art.use(crowd.generated)
        frames, following, which = crowd.painted()
        pictures, painted = cursor.frames.copy(), which >= 0
        pictures[painted] = art.inbetweens(frames[painted], following[painted], which[painted])
        blend_s = 0 if feel.transitions == "cut" else feel.blend_s
        fading = (cursor.since_cut_s < blend_s) & (cursor.inbetweens_s == 0) & ~painted
        widths = np.maximum(np.abs(np.sin(crowd.locomotion.flip * np.pi / 2)), _NARROWEST)
        centres, everyone = crowd.locomotion.points * zoom + offset, np.arange(len(crowd))
        numbers = everyone if numbers is None else np.array(numbers)
        return Sprites(
            art,
            scale,
            self.crisp,
            complex(*feel.pivot_px),
            None if self.shadow_px is None else complex(*self.shadow_px) * scale,
            self._most_remade,
            numbers,
            # A side view's lower sprites are nearer.
            order=np.argsort(centres.imag) if self.texture.view == "side" else everyone[::-1],
            centres=centres,
            pictures=pictures,
            ghosts=np.where(fading, cursor.ghost + len(self.texture) * cursor.ghost_mirrored, -1),
            fades=np.where(fading, cursor.since_cut_s / (blend_s or 1), 1),
            widths=np.where(crowd.mirrored, -widths, widths),
            sizes=crowd.playback.sizes,
            angles_deg=crowd.angles_deg,
            colourings=numbers % len(art.colourings),
        )
