"""Mouse, touch, keys, gamepad, gaze and replay behind one interface."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from game.pointer.gaze import GazePointer

__all__ = ["GazePointer"]


def __getattr__(name: str) -> Any:
    if name != "GazePointer":
        raise AttributeError(name)
    from game.pointer.gaze import GazePointer

    return GazePointer
