"""The canvas and its two back ends, sprites, the drawn character and effects."""

from typing import TYPE_CHECKING

from inference.support.lazy import lazy

if TYPE_CHECKING:
    from game.render.steered_group import SteeredGroup
    from game.render.steered_sprite import SteeredSprite

__all__ = ["SteeredGroup", "SteeredSprite"]
# A screen with no texture skips the engine.
__getattr__ = lazy("game.render.steered_group:SteeredGroup", "game.render.steered_sprite:SteeredSprite")
