"""The three panels of How it works. Its own screen and the booth's attract loop both show them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame

from game.calibration.mirror import round_corners
from game.core.jobs import Jobs
from game.render.canvas import Canvas
from game.render.scenery import load_piece
from game.render.surfaces import to_surface
from game.tools.explain.chaser import ROOM, Chaser, frame_picture
from game.ui.icons import draw_icon
from game.ui.tiles import stage_point
from game.window import App
from inference.gaze.close_up import CloseUp

# The panels' left edges, and the picture at the top of each, in design units.
_PANELS, _WIDTH, _SCREEN = (22, 442, 862), 396, (372, 209)
_HEADINGS = {
    "distance": ("2  Chase it by distance", "This koi jumps to the frame filmed nearest"),
    "angle": ("or by angle", "This one takes the frame that heads that way"),
}
# The pair of eyes that stands in when there is no camera.
_DRAWN_EYES, _DRAWN_IRIS, _SKIN = np.array([(105, 120), (295, 120)]), 22, (214, 164, 132)
_HAAR = (40, 130, 255)  # far from any skin


class Explainer:
    def __init__(self, app: App, jobs: Jobs) -> None:
        self._app, worker = app, jobs.worker()
        self.chasers = [Chaser(name, jobs, worker, app.seed) for name in _HEADINGS]
        self._point = np.array([0.5, 0.5])
        self._close_up: CloseUp | None = None

    def update(self, point_px: Sequence[float], close_up: CloseUp | None, dt_s: float) -> None:
        self._point, self._close_up = np.divide(point_px, self._app.size).clip(0.03, 0.97), close_up
        for chaser in self.chasers:
            chaser.update(self._point * ROOM, dt_s)

    def draw(self, canvas: Canvas) -> None:
        look = self._app.look
        self._app.backdrop(canvas)
        look.dim(canvas, 0.3)
        look.text(canvas, "How it works", self._at(640, 48), 44, anchor="center", bold=True, shadow=True)
        words = "These koi are a film, cut as it plays so that they go where you look"
        look.text(canvas, words, self._at(640, 100), 21, anchor="center", shadow=True)
        self._draw_eyes(canvas, _PANELS[0])
        for chaser, left in zip(self.chasers, _PANELS[1:], strict=True):
            self._draw_chaser(canvas, chaser, left)

    def _draw_eyes(self, canvas: Canvas, left: float) -> None:
        look, close_up = self._app.look, self._close_up or self._drawn_eyes()
        words = "Your eyes, live" if self._close_up else "These drawn eyes stand in for yours"
        frame = self._draw_panel(canvas, left, "1  Find where you look", words)
        canvas.draw(_framed(close_up, frame.size), frame)
        zoom = frame.width / close_up.picture.shape[1]
        for box in close_up.boxes * zoom:
            canvas.outline(_HAAR, pygame.Rect(*box).move(frame.topleft), look.px(3))
        for centres, width, alpha in ((close_up.circles, 1, 60), (close_up.pupils, 4, 255)):
            for centre in centres:
                place = centre * zoom + frame.topleft
                look.ring(canvas, place, close_up.iris_px * zoom, 1, "good", width, alpha)
        canvas.outline(_HAAR, (self._at(left + 24, 432), (look.px(24),) * 2), look.px(3))
        canvas.circle(look.palette.good, self._at(left + 36, 478), look.px(12), look.px(3))
        for y, words in ((444, "Haar boxes find the eyes"), (478, "Hough circles find the pupils")):
            look.text(canvas, words, self._at(left + 62, y), 19, anchor="midleft")
        screen = pygame.Rect(self._at(left + 82, 504), (look.px(232), look.px(130)))
        look.panel(canvas, screen, "deep", 10, 255, "muted", 3)
        self._draw_point(canvas, screen)
        self._label(canvas, "The pupils give a point on the screen", left + _WIDTH / 2, 654)

    def _drawn_eyes(self) -> CloseUp:
        pupils = _DRAWN_EYES + np.rint((self._point - 0.5) * (52, 22))
        face = pygame.Surface((400, 225))
        face.fill(_SKIN)
        for (x, y), pupil in zip(_DRAWN_EYES.tolist(), pupils.tolist(), strict=True):
            pygame.draw.arc(face, (86, 52, 36), (x - 70, y - 66, 140, 70), 0.6, 2.54, 9)
            pygame.draw.ellipse(face, (86, 52, 36), (x - 58, y - 38, 116, 72))
            pygame.draw.ellipse(face, (252, 248, 242), (x - 55, y - 33, 110, 66))
            for colour, radius in (((70, 104, 120), _DRAWN_IRIS), ((12, 14, 20), 11)):
                pygame.draw.aacircle(face, colour, pupil, radius)
            pygame.draw.aacircle(face, "white", np.add(pupil, (-6, -7)).tolist(), 4)
        boxes = np.hstack([_DRAWN_EYES - (72, 80), np.full((2, 2), 144)])
        return CloseUp(pygame.surfarray.array3d(face).swapaxes(0, 1), boxes, pupils, pupils, _DRAWN_IRIS + 3)

    def _draw_chaser(self, canvas: Canvas, chaser: Chaser, left: float) -> None:
        look = self._app.look
        frame = self._draw_panel(canvas, left, *_HEADINGS[chaser.crowd.controller])
        canvas.draw(_water(frame.size), frame)
        zoom = frame.width / ROOM[0]
        with canvas.clipped(frame):
            place = chaser.place * zoom + frame.topleft
            self._draw_measure(canvas, chaser, place, self._point * frame.size + frame.topleft)
            canvas.draw(to_surface(chaser.picture), place, "center", scale=zoom * 1.15)
            look.ring(canvas, place, 85 * zoom, 1, "accent", 2, 255 if chaser.painted_s else 0)
        self._draw_point(canvas, frame)
        self._label(canvas, "Frames it could show. The smallest miss wins", left + _WIDTH / 2, 434)
        dearest = max((cost for _, cost in chaser.candidates), default=0) or 1
        for rank, (number, cost) in enumerate(chaser.candidates):
            ink = "gold" if rank == 0 else None
            card = self._draw_card(canvas, _thumbnail(number), left + 14 + 94 * rank, 450, ink)
            bar = card.move(0, look.px(6)).bottomleft, (card.width, look.px(10))
            look.bar(canvas, bar, max(cost / dearest, 0.01), ink or "muted")
        for at, picture in enumerate(chaser.cut):
            ink = "accent" if at == 1 else None
            self._draw_card(canvas, to_surface(picture), left + 40 + 115 * at, 560, ink)
            if at:
                draw_icon(canvas, look, "play", self._at(left + 26 + 115 * at, 600), 9, "muted")
        self._label(canvas, "A network paints a frame to hide each cut", left + _WIDTH / 2, 654)

    def _draw_measure(self, canvas: Canvas, chaser: Chaser, koi: np.ndarray, point: np.ndarray) -> None:
        """The miss that its cost measures: the way to the point, or the wedge between that and its heading."""
        look = self._app.look
        canvas.line(look.palette.gold, koi, point, look.px(2))
        if chaser.crowd.controller == "angle":
            heading = complex(*chaser.crowd.directions[0])
            miss_rad = np.angle(complex(*(point - koi)) / heading)
            rim = look.px(56) * heading * np.exp(1j * np.linspace(0, miss_rad, 12))
            wedge = [koi, *(koi + np.column_stack([rim.real, rim.imag]))]
            canvas.lines(look.palette.gold, wedge, look.px(2), closed=True)

    def _draw_panel(self, canvas: Canvas, left: float, heading: str, words: str) -> pygame.Rect:
        """Returns the place of its picture."""
        look = self._app.look
        card = self._at(left, 136), (look.px(_WIDTH), look.px(538))
        look.panel(canvas, card, radius=22, outline="raised")
        look.text(canvas, heading, self._at(left + _WIDTH / 2, 160), 26, "gold", "center", True)
        self._label(canvas, words, left + _WIDTH / 2, 189)
        return pygame.Rect(self._at(left + 12, 208), (look.px(_SCREEN[0]), look.px(_SCREEN[1])))

    def _draw_card(
        self, canvas: Canvas, picture: pygame.Surface, x: float, y: float, ink: str | None
    ) -> pygame.Rect:
        look = self._app.look
        card = pygame.Rect(self._at(x, y), (look.px(86), look.px(80)))
        look.panel(canvas, card, "water", 12, 255, ink, 3)
        canvas.draw(picture, card.center, "center", size=(card.width, card.width))
        return card

    def _draw_point(self, canvas: Canvas, screen: pygame.Rect) -> None:
        look, place = self._app.look, self._point * screen.size + screen.topleft
        canvas.circle(look.palette.gold, place, look.px(7))
        look.ring(canvas, place, look.px(13), 1, "gold", 2)

    def _label(self, canvas: Canvas, words: str, x: float, y: float) -> None:
        self._app.look.text(canvas, words, self._at(x, y), 17, anchor="center")

    def _at(self, x: float, y: float) -> tuple[int, int]:
        return stage_point(self._app.look, self._app.size, x, y)


@lru_cache(maxsize=1)
def _framed(close_up: CloseUp, size: tuple[int, int]) -> pygame.Surface:
    return round_corners(pygame.transform.smoothscale(to_surface(close_up.picture), size), size[0] // 28)


@lru_cache(maxsize=1)
def _water(size: tuple[int, int]) -> pygame.Surface:
    return round_corners(pygame.transform.smoothscale(load_piece("pond/bed.jpg"), size), size[0] // 28)


@lru_cache(maxsize=16)
def _thumbnail(frame: int) -> pygame.Surface:
    return to_surface(frame_picture(frame))
