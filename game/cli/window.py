"""Runs a command's first scene in a window, from options to exit code."""

import argparse
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pygame

from game.window.app import App
from game.window.options import WindowOptions
from game.window.pictures import write_picture
from game.window.remembered import as_left, remember
from game.window.scene import Scene
from inference.support.errors import InputError
from inference.support.outputs import writing


def run_for_players(args: argparse.Namespace, first_scene: Callable[[App], Scene]) -> int:
    """Opens as the last such run was left."""

    def start(app: App) -> Scene:
        remember(app)
        return first_scene(app)

    return run_window(as_left(args), start)


def run_window(args: argparse.Namespace | WindowOptions, first_scene: Callable[[App], Scene]) -> int:
    options = args if isinstance(args, WindowOptions) else WindowOptions.from_args(args)
    with App(options) as app, _quit_on_terminate(app):
        if options.input in ("gaze", "head"):
            from game.calibration import use_gaze

            use_gaze(app)
        scene = first_scene(app)
        app.push(scene)
        # Nobody can look at a headless run's targets.
        if app.pointer.gaze and not (scene.calibrates or options.headless):
            from game.calibration import steer_by

            steer_by(app, options.input)
        app.run()
        if options.screenshot:
            _save_picture(app.surface, options.screenshot, options.force)
    return 0


def _save_picture(surface: pygame.Surface, path: Path, force: bool) -> None:
    try:
        with writing(path, force) as scratch:
            write_picture(surface, scratch)
    except pygame.error as error:
        raise InputError(f"{path}: could not be saved ({error})") from error


@contextmanager
def _quit_on_terminate(app: App) -> Iterator[None]:
    """SDL would turn the signal into a request to close, which a locked booth ignores."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda *_: app.quit())
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before or signal.SIG_DFL)
