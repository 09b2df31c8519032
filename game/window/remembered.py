"""The menu and the games open as they were left, since a player who cannot click cannot type options either."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from game.core.settings import load_settings
from game.window.app import App
from game.window.options import WindowOptions


def as_left(args: argparse.Namespace) -> WindowOptions:
    """The command line wins, and a size asks for a window. A headless run or a replay opens no camera unasked."""
    options, settings = WindowOptions.from_args(args), load_settings()
    device = "dwell" if settings.pointer_dwells else "mouse"
    if settings.camera_device != "none" and not (options.headless or options.pointer):
        device = settings.camera_device
    fullscreen = options.fullscreen or (settings.fullscreen and options.size is None)
    return replace(options, input=args.input or device, fullscreen=fullscreen)


def remember(app: App) -> None:
    """Saves the device, the camera and fullscreen as they change."""
    options, settings, pointer = app.options, app.settings, app.pointer
    # The pointer steers whenever the camera cannot, and must still be able to choose.
    pointer.mouse_dwells |= settings.pointer_dwells and options.input != "mouse"
    noted: dict[str, Any] = vars(settings) | ({"fullscreen": False} if options.size else {})

    def save_changes() -> None:
        now: dict[str, Any] = {"pointer_dwells": pointer.mouse_dwells, "fullscreen": app.display.fullscreen}
        if pointer.gaze is None:
            now["camera_device"] = "none"
        elif pointer.camera_device and not isinstance(options.camera, Path):
            now["camera_device"] = pointer.camera_device
            if isinstance(options.camera, int):
                now["camera"] = options.camera
        changes = {name: value for name, value in now.items() if value != noted[name]}
        if changes and not app.scene.calibrates:
            noted.update(changes)
            app.change_settings(**changes)

    if not (options.headless or options.pointer):
        app.on_tick.append(save_changes)
