"""Your drawing, as it is opened from your pond: what is shown or chosen goes to live there."""

from collections.abc import Callable
from pathlib import Path

from game.games.home.scene import HomeScene
from game.menu.your_drawing import YourDrawingScene
from game.window import App, Scene
from inference.puppet.marionette import Marionette


class PondDrawingScene(YourDrawingScene):
    keys = (("Hold up a drawing", "It jumps into your pond"), ("Drop a picture", "So does that"))

    def __init__(self, home: HomeScene) -> None:
        super().__init__(home.app)
        self._home, self._game.visible = home, False

    def _rig(self, path: Path | None = None) -> None:
        self.app.pop()
        if path:
            self._home.drop(path)
        else:
            self._home.ask_for_file()

    def _play(self, character: Marionette) -> None:
        self.app.pop()
        self._home.add_drawing(character)


def open_home(app: App, menu: Callable[[App], Scene] | None = None) -> HomeScene:
    return HomeScene(app, PondDrawingScene, menu)
