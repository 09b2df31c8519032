"""What a pane shows behind the sprite. Each brings out another fault: fringes, holes or sliding feet."""

from functools import lru_cache

import pygame

from game.render.surfaces import to_surface
from game.textures.texture import Texture

_CHECKERS = {
    "pond": ((20, 74, 83), (23, 80, 89)),
    "checker": ((204, 204, 204), (238, 238, 238)),
    "black": ((0, 0, 0), (0, 0, 0)),
    "white": ((255, 255, 255), (255, 255, 255)),
    "magenta": ((255, 0, 255), (255, 0, 255)),
}


def backdrop_names(texture: Texture | None) -> dict[str, str]:
    names = {name: name.capitalize() for name in _CHECKERS}
    return names | ({"filmed": "The filmed scene"} if texture and texture.plate is not None else {})


@lru_cache(maxsize=2)
def backdrop(name: str, size: tuple[int, int], square_px: int, texture: Texture) -> pygame.Surface:
    surface = pygame.Surface(size)
    if name == "filmed" and texture.plate is not None:
        plate = to_surface(texture.plate)
        covering = max(size[0] / plate.width, size[1] / plate.height) + 0.01
        plate = pygame.transform.smoothscale_by(plate, covering)
        surface.blit(plate, plate.get_rect(center=surface.get_rect().center))
        return surface
    dark, light = _CHECKERS.get(name, _CHECKERS["pond"])
    surface.fill(dark)
    for y in range(0, size[1], square_px):
        for x in range(y // square_px % 2 * square_px, size[0], 2 * square_px):
            surface.fill(light, (x, y, square_px, square_px))
    return surface
