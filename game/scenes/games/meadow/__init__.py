"""Meadow: run after fireflies, and light the lanterns with them."""

from game.scenes.games.meadow.game import MeadowGame as create

__all__ = ["create"]
