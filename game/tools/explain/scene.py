"""How it works, as a screen of its own."""

import pygame

from game.calibration import steer_by
from game.calibration.gaze_source import window_gaze
from game.camera.messages import Order
from game.pointer.gaze import GazePointer
from game.render.canvas import Canvas
from game.tools.explain.explainer import Explainer
from game.ui.tiles import Tile
from game.window import App, Scene
from inference.gaze.close_up import CloseUp


class ExplainScene(Scene):
    title = "How it works"
    keys = (("Mouse, arrows, gaze", "Move the point"),)
    keys_steer = True

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.explainer = Explainer(app, self.jobs)
        self._eyes = self.ui.add(Tile("eye", "Use my eyes", lambda: steer_by(app, "gaze"), primary=True))
        self._eyes.floating = True
        self._eyes.visible = lambda: app.pointer.gaze is None

    def layout(self) -> None:
        look = self.app.look
        self._eyes.rect = pygame.Rect(0, look.px(8), look.px(156), look.px(122))
        self._eyes.rect.right = self.app.size[0] - look.px(8)

    def update(self, dt_s: float) -> None:
        app = self.app
        close_up = watch_closely(window_gaze(app).pointer) if app.pointer.gaze else None
        self.explainer.update(app.pointer.last, close_up, dt_s)

    def draw(self, canvas: Canvas) -> None:
        self.explainer.draw(canvas)


def watch_closely(gaze: GazePointer) -> CloseUp | None:
    """The latest close-up of the eyes. The camera makes them only for as long as this is being called."""
    if gaze.fresh:
        gaze.link.order(Order.CLOSE_UP)
    return gaze.latest.close_up if gaze.latest and not gaze.fault else None
