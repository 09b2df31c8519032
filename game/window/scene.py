"""What every screen is made from."""

from pathlib import Path

from game.core.jobs import Jobs
from game.render.canvas import Canvas
from game.ui.root import Ui
from game.window.app import App
from game.window.hooks import Hooks


class Scene(Hooks):
    """One screen in a window, with the usual answer to each hook."""

    def __init__(self, app: App) -> None:
        self.app = app
        self.ui = Ui(app)
        self.jobs = Jobs(app.show_error)

    @property
    def ready(self) -> bool:
        """Somebody at the window carries on while jobs run. A repeatable run waits for them."""
        return not (self.app.exact and self.jobs.busy)

    def draw(self, canvas: Canvas) -> None:
        self.app.look.backdrop(canvas)

    def drop(self, path: Path) -> None:
        self.app.notify("To steer your own art, drop it on the menu or in the lab")

    def back(self) -> None:
        self.app.pop()

    def request_quit(self) -> None:
        self.app.quit()
