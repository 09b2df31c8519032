"""Textures that come analysed, so that the first screen need not wait. `assets.source` builds them."""

from dataclasses import replace
from functools import cache

from game.textures.cache import load_texture
from game.textures.controllers.planning import solve
from game.textures.texture import Texture
from inference.support.folders import ASSETS

KOI_PATH = ASSETS / "sprites" / "koi.npz"


@cache
def koi(view: str = "auto") -> Texture:
    texture = load_texture(KOI_PATH)
    if view in ("auto", texture.view):
        return texture
    return replace(
        texture, view=view, plan=solve(texture.graph, texture.track, texture.durations_s, rotates=False)
    )
