"""Textures that come analysed, so that the first screen need not wait. `assets.source` builds them."""

from dataclasses import replace
from functools import cache

import numpy as np

from game.textures.cache import load_texture
from game.textures.controllers.planning import solve, with_flips
from game.textures.texture import SideView, Texture
from inference.support.folders import ASSETS

KOI_PATH = ASSETS / "sprites" / "koi.npz"


@cache
def koi(view: str = "auto") -> Texture:
    texture = load_texture(KOI_PATH)
    if view in ("auto", texture.view):
        return texture
    side = SideView("walks", turns=False, slip=np.pi / 2, hurry=1.0, sole_px=0.0, rests=np.zeros((0, 2), int))
    distance = replace(texture.frame_distance, mirrored=texture.frame_distance.features)
    texture = replace(texture, view=view, graph=with_flips(texture.graph), frame_distance=distance, side=side)
    return replace(texture, plan=solve(texture))
