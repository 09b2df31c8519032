"""Textures that come analysed, so that the first screen need not wait. `assets.source` builds them."""

from functools import cache

from game.textures.cache import load_texture
from game.textures.texture import Texture
from inference.folders import ASSETS

KOI_PATH = ASSETS / "sprites" / "koi.npz"


@cache
def koi() -> Texture:
    return load_texture(KOI_PATH)
