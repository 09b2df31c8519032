"""Pond: lead a koi to food, gather a school, and keep it from the heron."""

from game.scenes.games.pond.game import PondGame as create

__all__ = ["create"]
