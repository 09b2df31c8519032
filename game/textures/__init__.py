"""Video textures: a clip is analysed once, and any number of sprites are then steered through it."""

from game.textures.analysis.cached import analyse
from game.textures.crowd import Crowd

__all__ = ["Crowd", "analyse"]
