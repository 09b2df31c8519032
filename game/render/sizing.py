"""How large to draw a texture's sprites when nobody has said."""

import math

from game.render.crowd_view import is_pixel_art
from game.textures.texture import Texture

# Shares of the room's shorter side: a figure that needs room to run, and a picture that stays put.
_FIGURE = 0.33
_PICTURE = 0.85
# Soft art is enlarged by at most this much, which is where it starts to blur.
_LARGEST_SOFT_SCALE = 2.5
# A crowd takes at most this share of the room, so that it still has somewhere to go.
_CROWD_SHARE = 0.45


def fitting_scale(texture: Texture, room: tuple[float, float], count: int = 1) -> float:
    length_px = max(texture.length_px, 1.0)
    whole = min(room[0] / texture.size[0], room[1] / texture.size[1])
    if texture.kind == "footage":
        scale = min(whole, 2 * _FIGURE * min(room) / length_px)
    else:
        scale = _PICTURE * whole if texture.cutout == "none" else _FIGURE * min(room) / length_px
    if count > 1:
        scale = min(scale, math.sqrt(_CROWD_SHARE * room[0] * room[1] / count) / length_px)
    if scale >= 1 and is_pixel_art(texture):
        return float(math.floor(scale))
    return min(scale, _LARGEST_SOFT_SCALE * texture.cutouts.zoom)
