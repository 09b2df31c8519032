"""The end of a turn: the score, a heat map of where the visitor looked, and today's leaders."""

from collections.abc import Callable

import pygame

from game.booth.records import Score
from game.booth.screens.board import draw_board
from game.calibration.mirror import round_corners
from game.games.heat_map import looks_over
from game.games.hud import Tally
from game.games.scene import Result
from game.render.canvas import Canvas
from game.render.shapes import shadow
from game.ui.tiles import Tile, stage_point
from game.window import App, Scene

# The eyes are still where the round left them, and would start another by accident.
_TILE_AFTER_S = 2.5
_MAP_SIZE, _SMALL_MAP_SIZE = (720, 405), (288, 162)


class ScoreScene(Scene):
    shows_status = False

    def __init__(
        self,
        app: App,
        result: Result,
        last_frame: pygame.Surface,
        score: Score,
        leaders: list[Score],
        on_again: Callable[[], None] | None,
        on_calibrate: Callable[[], None] | None,
        offers: list[Tile] | None,
    ) -> None:
        """`offers` is None unless the visitor has a drawing, which the backdrop shows where the map would be."""
        super().__init__(app)
        self._result, self._score, self._leaders = result, score, leaders
        self._last_frame = self._map = last_frame
        self._age_s = 0.0
        self._did = "pointed" if result.device == "head" else "looked"
        self._tally = Tally(app, score.points, result.steered and score.points > 0, (420, 122))
        self.again = self.calibrate = None
        if on_again:
            verb = "Point" if result.device == "head" or not result.steered else "Look"
            self.again = self.ui.add(Tile("again", f"{verb} here to play again", on_again, primary=True))
        self._offers, self.notices_above = offers, 340 if offers else 70
        self.ui.widgets += offers or []
        if on_calibrate and not offers:
            self.calibrate = self.ui.add(Tile("eye", "Calibrate", on_calibrate, "For finer aim"))
        for tile in self.ui.widgets:
            tile.visible = lambda: self._age_s > _TILE_AFTER_S

    def layout(self) -> None:
        look = self.app.look
        width, height = _MAP_SIZE if self._offers is None else _SMALL_MAP_SIZE
        room_px = look.px(width), look.px(height)
        # A point that has come to rest in the middle agrees to nothing.
        for tile, x in zip(self._offers or (), (274, 20), strict=False):
            tile.rect = pygame.Rect(self._at(x, 400), (look.px(216), look.px(262)))
        picture = looks_over(self._last_frame, self._result.looks, room_px)
        self._map = round_corners(picture, look.px(22))
        if self.again:
            self.again.rect = pygame.Rect(self._at(900, 400), (look.px(350), look.px(247)))
        if self.calibrate:
            self.calibrate.rect = pygame.Rect(self._at(20, 20), (look.px(140), look.px(156)))

    def update(self, dt_s: float) -> None:
        self._age_s += dt_s
        self._tally.update(dt_s)

    def draw(self, canvas: Canvas) -> None:
        look = self.app.look
        self.app.backdrop(canvas)
        canvas.draw(shadow((look.px(760), look.px(340)), look.palette.deep), self._at(420, 120), "center")
        look.text(
            canvas, f"{self._score.nickname}, you scored", self._at(420, 48), 26, anchor="center", bold=True
        )
        self._tally.draw(canvas, 104)
        look.text(canvas, self._result.summary, self._at(420, 204), 22, anchor="center", shadow=True)
        shown = canvas.draw(self._map, self._at(420, 242 if self._offers is None else 226), "midtop")
        words, place = f"Where you {self._did}", shown.move(0, -look.px(6)).midbottom
        words += ": the brighter, the longer" if self._offers is None else ""
        look.text(canvas, words, place, 17, anchor="midbottom", shadow=True)
        draw_board(canvas, look, self._at(870, 70), self._score.game, self._leaders, self._score)
        if self.again is None:
            look.text(canvas, "Thanks for playing!", self._at(1060, 505), 32, anchor="center", bold=True)
            look.text(canvas, "Who is next?", self._at(1060, 550), 22, "muted", "center")

    def _at(self, x: float, y: float) -> tuple[int, int]:
        return stage_point(self.app.look, self.app.size, x, y)
