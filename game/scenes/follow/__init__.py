"""The posed character, live: she looks at, leans toward, steps to and reaches for the pointer."""

from game.scenes.follow.scene import FollowScene

__all__ = ["FollowScene"]
