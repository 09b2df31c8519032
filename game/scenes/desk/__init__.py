"""The in-between desk. The scene loads on first use, so that its worker process needs no pygame."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from game.scenes.desk.scene import DeskScene

__all__ = ["DeskScene"]


def __getattr__(name: str) -> Any:
    if name == "DeskScene":
        from game.scenes.desk.scene import DeskScene

        return DeskScene
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
