"""What lies behind and before the sprites: the pond for koi, and for a clip its own empty scene or a plain one."""

import numpy as np
import pygame

from game.textures.texture import Texture

_LIGHT = ((236, 240, 234), (176, 200, 196))
_DARK = ((30, 74, 84), (10, 32, 42))
# A subject darker than this is shown against the light backdrop.
_DARK_SUBJECT = 150


def still_backdrop(texture: Texture, size: tuple[int, int]) -> pygame.Surface:
    if texture.plate is not None:
        plate = pygame.image.frombytes(texture.plate.tobytes(), texture.plate.shape[1::-1], "RGB")
        picture = pygame.transform.smoothscale(plate, size)
    else:
        rgba = texture.cutouts[int(texture.graph.alive.argmax())]
        brightness = np.average(rgba[..., :3].mean(axis=2), weights=rgba[..., 3] + 1e-6)
        colours = _LIGHT if brightness < _DARK_SUBJECT and texture.cutout != "none" else _DARK
        ends = pygame.image.frombytes(bytes(colours[0] + colours[1]), (1, 2), "RGB")
        picture = pygame.transform.smoothscale(ends, size)
    backdrop = pygame.Surface(size)
    backdrop.blit(picture, (0, 0))
    return backdrop
