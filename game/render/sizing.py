"""How large to draw a texture's sprites when nobody has said, and how large they may be."""

import math

from game.textures.pixel_art import is_pixel_art
from game.textures.texture import Texture
from inference.support.errors import InputError

# Shares of the room's shorter side: a figure that needs room to run, and a picture that stays put.
_FIGURE = 0.33
_PICTURE = 0.85
_ROOMY_FIGURE = 0.2
# Soft art is enlarged by at most this much, which is where it starts to blur.
_LARGEST_SOFT_SCALE = 2.5
# A crowd takes at most this share of the room, so that it still has somewhere to go.
_CROWD_SHARE = 0.45
# Every sprite keeps its own picture, and making one takes a few more: flipped, faded, turned and its shadow.
_MOST_PIXELS = 400_000_000
_WORKING_PICTURES = 5
_SIZES_SAMPLED = 16


def fitting_scale(texture: Texture, room: tuple[float, float], count: int = 1, roomy: bool = False) -> float:
    """`roomy` is for a figure that jumps, or walks up and down as well."""
    length_px = max(texture.length_px, 1.0)
    whole = min(room[0] / texture.size[0], room[1] / texture.size[1])
    if texture.kind == "footage" and not (texture.side and texture.cutout == "subject"):
        scale = min(whole, 2 * _FIGURE * min(room) / length_px)
    else:
        scale = _PICTURE * whole if texture.cutout == "none" else _FIGURE * min(room) / length_px
    if roomy:
        scale = min(scale, _ROOMY_FIGURE * min(room) / length_px)
    if count > 1:
        scale = min(scale, math.sqrt(_CROWD_SHARE * room[0] * room[1] / count) / length_px)
    if scale >= 1 and is_pixel_art(texture):
        return float(math.floor(scale))
    return min(scale, _LARGEST_SOFT_SCALE * texture.cutouts.zoom)


def check_scale(texture: Texture, scale: float, count: int) -> None:
    """Refuses a crowd whose pictures would not fit in memory."""
    cutouts, shown = texture.cutouts, texture.track.present.nonzero()[0]
    shapes = [cutouts[frame].shape[:2] for frame in shown[:: len(shown) // _SIZES_SAMPLED + 1]]
    # A turned picture's box is largest at 45 degrees.
    pixels = max(
        (down + across) ** 2 / 2 if texture.view == "top" else down * across for down, across in shapes
    )
    largest = math.sqrt(_MOST_PIXELS / (pixels * (count + _WORKING_PICTURES))) / cutouts.zoom
    if scale > largest:
        raise InputError(
            f"--sprites {count} at --scale {scale:g} is over the limit of {_MOST_PIXELS:,} pixels of sprites; "
            f"use fewer, or a scale of at most {math.floor(largest * 100) / 100:g}"
        )
