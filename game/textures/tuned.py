"""A clip as the lab left it, for a program of the user's own: its texture, settings and in-betweens."""

import os
import warnings
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.clips.loading import files_of, states_of
from game.core import apart
from game.textures.feel import Feel, feel_path, load_feel
from game.textures.inbetweens import baking
from game.textures.inbetweens.generated import Generated
from game.textures.opening import open_texture
from game.textures.texture import Texture
from inference.support import arguments
from inference.support.errors import InputError

_MOST_REMEMBERED = 32


class Tuned(NamedTuple):
    texture: Texture
    feel: Feel = Feel()
    generated: Generated = Generated()


# A game makes many sprites of one clip. Each entry has the files that were read, and how they were then.
_remembered: dict[Path, tuple[list[Path], object, Tuned]] = {}


def open_tuned(source: str | os.PathLike[str]) -> Tuned:
    path = arguments.file_path("source", source, "a texture, a clip or a path")
    files, state, tuned = _remembered.pop(path.absolute(), ([], None, None))
    if tuned is None or state != states_of(files):
        files = [path, path.parent, feel_path(path), *files_of(path)]
        state, feel = states_of(files), load_feel(path)
        texture = open_texture(path, feel)
        tuned = Tuned(
            texture, feel, _inbetweens(texture, feel) if feel.transitions == "generated" else Generated()
        )
    _remembered[path.absolute()] = files, state, tuned
    if len(_remembered) > _MOST_REMEMBERED:
        del _remembered[next(iter(_remembered))]
    return tuned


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
