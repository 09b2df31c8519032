"""Reach: she stretches, crouches and steps to pop the bubbles that you look at."""

from pathlib import Path

from game.scenes.games.game import Game
from game.scenes.games.reach.game import ReachGame


def create(clip: Path | None = None) -> Game:
    return ReachGame()
