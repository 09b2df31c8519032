"""What lies behind and before the sprites: the pond for koi, and for a clip its own empty scene or a plain one."""

import numpy as np
import pygame

from game.render.surfaces import to_surface
from game.textures.texture import Texture

_LIGHT = ((236, 240, 234), (176, 200, 196))
_DARK = ((30, 74, 84), (10, 32, 42))
# From far to near. They are of middling brightness, since real coats are both dark and pale.
_LAWN = ((186, 214, 196), (150, 192, 146), (118, 168, 112), (98, 150, 96))
_SKY = ((104, 164, 220), (150, 198, 232), (214, 234, 240))
# A subject darker than this is shown against the light backdrop.
_DARK_SUBJECT = 150


def still_backdrop(texture: Texture, size: tuple[int, int]) -> pygame.Surface:
    if texture.plate is not None:
        picture = pygame.transform.smoothscale(to_surface(texture.plate), size)
    elif texture.side and texture.cutout == "subject":
        picture = _gradient(_SKY if texture.side.moves == "flies" else _LAWN, size)
    else:
        rgba = texture.cutouts[int(texture.graph.alive.argmax())]
        brightness = np.average(rgba[..., :3].mean(axis=2), weights=rgba[..., 3] + 1e-6)
        picture = _gradient(
            _LIGHT if brightness < _DARK_SUBJECT and texture.cutout != "none" else _DARK, size
        )
    backdrop = pygame.Surface(size)
    backdrop.blit(picture, (0, 0))
    return backdrop


def _gradient(colours: tuple[tuple[int, int, int], ...], size: tuple[int, int]) -> pygame.Surface:
    return pygame.transform.smoothscale(to_surface(np.array(colours)[:, None]), size)
