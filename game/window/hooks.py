"""What the window asks of the screen that it shows."""

from collections.abc import Sequence
from pathlib import Path

import pygame

from game.core.jobs import Jobs
from game.render.canvas import Canvas
from game.ui.root import Ui


class Hooks:
    """The app calls these, and sees to `ui` and `jobs` itself. A screen overrides them through `Scene`."""

    ui: Ui
    jobs: Jobs
    title: str = "Gazeling"
    keys: Sequence[tuple[str, str]] = ()  # (key, what it does), for the help overlay
    keys_steer: bool = False  # arrows, WASD and the stick move the pointer instead of the focus
    shows_status: bool = True  # the pointer's status line appears at the foot of the window
    help_pauses: bool = False  # `update` is not called while the help overlay is up
    in_play: bool = False  # the point steers a game, and a "Pause" tile in the corner calls `back`
    seeks_prizes: bool = False  # and eyes that are long away from every prize have drifted
    exit_tile: bool = True  # otherwise a pointer that dwells gets a "Back" tile there, over another scene
    rest_tile: bool = False  # and a "Rest" tile in the other corner
    offers_dwell: bool = False  # where a plain mouse gets the tile that makes it dwell
    notices_above: float = 0  # units kept clear at the foot of the window
    calibrates: bool = False  # sees to gaze calibration itself

    @property
    def ready(self) -> bool:
        """While false the clock stands still, and `prepare` runs instead of `update`."""
        return True

    def prepare(self) -> None:
        """Does what must go on while the clock stands still."""

    @property
    def state(self) -> str:
        """Its name in a trace: "menu" for `MenuScene`."""
        return type(self).__name__.removesuffix("Scene").lower()

    def prizes_px(self) -> Sequence[Sequence[float]]:
        """The places, other than widgets, that are worth a look now."""
        return ()

    def layout(self) -> None:
        """Places things. Called on entering, and when the window's size or the settings change."""

    def handle(self, event: pygame.Event) -> bool:
        """Returns true if the event was used. Positions are in drawn pixels."""
        return False

    def update(self, dt_s: float) -> None:
        """Advances one fixed tick."""

    def draw(self, canvas: Canvas) -> None:
        """Covers the whole canvas, below the widgets."""

    def draw_over(self, canvas: Canvas) -> None:
        """Draws above the widgets."""

    def drop(self, path: Path) -> None:
        """Takes a file that was dropped on the window."""

    def back(self) -> None:
        """Escape, or the gamepad's B."""

    def request_quit(self) -> None:
        """The window's close button. A scene with unsaved work may ask first."""

    def resume(self) -> None:
        """The scene above this one has closed."""

    def close(self) -> None:
        """Closes files. Called once, however the scene ends."""
