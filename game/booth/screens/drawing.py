"""Visitors' drawings at the booth: noticing a sheet, the screen that takes it, and the games that it plays."""

import numpy as np

from game.booth.config import BoothConfig
from game.booth.screens.shelf import GameShelf
from game.camera.messages import CameraReport, Order
from game.character.puppets.preview import Preview
from game.menu.showing import ShowingScene
from game.pointer.gaze import GazePointer
from game.ui.tiles import Tile
from game.window import App
from inference.puppet.marionette import Marionette

# The screen gives up after this long with no paper, or this long in all.
_WAIT_S, _LONGEST_S = 3.0, 25.0
# A sheet that came to nothing, such as a poster, is let be until it moves by this share of the picture.
_SAME_PLACE = 0.04
_NOWHERE = np.full((4, 2), np.inf)


class DrawingScene(ShowingScene):
    gaze_steers = False

    def __init__(self, app: App, camera: GazePointer) -> None:
        super().__init__(app, camera)
        self._age_s = 0.0

    @property
    def is_over(self) -> bool:
        gave_up = not self.is_taken and (self.unseen_s > _WAIT_S or self._age_s > _LONGEST_S)
        return gave_up or self.character is not None

    @property
    def advice(self) -> str:
        return "Put the paper down, and look at the screen" if self.is_over else super().advice

    def update(self, dt_s: float) -> None:
        self._age_s += dt_s
        super().update(dt_s)


class Drawings:
    """It holds a visitor's drawing only until `forget`."""

    def __init__(self, app: App, config: BoothConfig, gaze: GazePointer) -> None:
        self._app, self._config, self._gaze = app, config, gaze
        self.shelf: GameShelf | None = None
        self._report: CameraReport | None = None
        self._tried = _NOWHERE
        self._adopted = 0
        self.preview: Preview | None = None
        self.offers: list[Tile] | None = None  # made at its first score

    def notices_paper(self, welcome: bool) -> bool:
        """True once, when a sheet is held up at a moment when one is `welcome`."""
        gaze, report = self._gaze, self._gaze.latest
        if not self._config.drawings or gaze.fault or report is None or report is self._report:
            return False
        self._report, welcome = report, welcome and self.shelf is None
        if welcome != (report.showing is not None):
            gaze.link.order(Order.NOTICE_PAPER if welcome else Order.IGNORE_PAPER)
        corners = report.showing.corners if welcome and report.showing else None
        if corners is None or np.abs(corners - self._tried).max() < _SAME_PLACE:
            return False
        self._tried = corners
        return True

    def adopt(self, character: Marionette) -> None:
        """A creature swims in Pond and a figure plays the others, as far as the booth has them."""
        games, swims = self._config.games, character.puppet.kind == "creature"
        suited = tuple(name for name in games if (name == "pond") == swims) or games
        first = self._adopted % len(suited)
        self.shelf = GameShelf(self._app, suited[first:] + suited[:first], character)
        self.preview = Preview(character)
        self._adopted, self._tried = self._adopted + 1, _NOWHERE

    def forget(self) -> None:
        if self.shelf:
            self.shelf.close()
        self.shelf = self._report = self.preview = self.offers = None
