"""The pose studio."""

from game.scenes.studio.scene import StudioScene

__all__ = ["StudioScene"]
