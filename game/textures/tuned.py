"""A clip as the lab left it, for a program of the user's own: its texture, settings and in-betweens."""

import os
import warnings
from functools import partial
from typing import NamedTuple

from game.core import apart
from game.textures.feel import Feel, load_feel
from game.textures.inbetweens import baking
from game.textures.inbetweens.generated import Generated
from game.textures.opening import open_texture
from game.textures.texture import Texture
from inference.support import arguments
from inference.support.errors import InputError

_MOST_REMEMBERED = 32
# A game makes many sprites of one clip.
_remembered: dict[tuple[str, Feel], Generated] = {}


class Tuned(NamedTuple):
    texture: Texture
    feel: Feel = Feel()
    generated: Generated = Generated()


def open_tuned(source: str | os.PathLike[str]) -> Tuned:
    path = arguments.file_path("source", source, "a texture, a clip or a path")
    feel = load_feel(path)
    texture = open_texture(path, feel)
    if feel.transitions != "generated":
        return Tuned(texture, feel)
    if (texture.key, feel) not in _remembered:
        if len(_remembered) >= _MOST_REMEMBERED:
            del _remembered[next(iter(_remembered))]
        _remembered[texture.key, feel] = _inbetweens(texture, feel)
    return Tuned(texture, feel, _remembered[texture.key, feel])


def _inbetweens(texture: Texture, feel: Feel) -> Generated:
    """All that the lab has painted, and at least those that are most seen."""
    generated = baking.baked_before(texture, feel)
    if generated:
        return generated
    doing = f"{texture.name}: painting its in-betweens"
    try:
        return apart.call(partial(baking.bake, texture, feel), lambda fraction, text: None, doing)
    except InputError as error:
        warnings.warn(f"{error}; cuts are cross-faded instead", stacklevel=4)
        return Generated()
