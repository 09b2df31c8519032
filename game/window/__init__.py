"""The window, its loop and its scenes.

Names load on first use, so that a worker process can import `game.window.jobs` without pygame.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from game.window.app import App
    from game.window.launch import run_window
    from game.window.options import WindowOptions, add_window_arguments
    from game.window.scene import Scene

__all__ = ["App", "Scene", "WindowOptions", "add_window_arguments", "run_window"]

_HOMES = {
    "App": "app",
    "Scene": "scene",
    "WindowOptions": "options",
    "add_window_arguments": "options",
    "run_window": "launch",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
