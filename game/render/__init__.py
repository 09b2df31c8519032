"""Sprite surfaces, the drawn character and effects."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from game.render.steered_sprite import SteeredSprite

__all__ = ["SteeredSprite"]


def __getattr__(name: str) -> Any:
    # Loaded on request, so that a screen which draws no texture does not pay for the engine.
    if name == "SteeredSprite":
        from game.render.steered_sprite import SteeredSprite

        return SteeredSprite
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
