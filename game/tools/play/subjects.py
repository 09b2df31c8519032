"""What `play` shows of a filmed subject beside the sprite: how long its graph has to grow, and who else is likely."""

import math
from collections.abc import Callable, Hashable
from functools import partial

import pygame

from game.clips.clip import Frame
from game.core.jobs import Job
from game.render.canvas import Canvas
from game.render.surfaces import to_surface
from game.ui.look import Look
from game.ui.root import Ui
from game.ui.widget import Widget
from inference.subject.marks import Mark

_CARD, _GAP = (170, 190), 14
_OFFERED_S = 20.0
# The pace is known after this long.
_ESTIMATE_S = 2.0


class GrowthLine:
    def __init__(self, job: Job, now_s: float, switching: bool = False) -> None:
        self._job, self._start_s, self._start = job, now_s, job.fraction
        self.switching = switching  # another subject was chosen, and has no sprite yet

    def text(self, now_s: float) -> str:
        if self.switching:
            return "Cutting out the one that you chose"
        gained, spent_s = self._job.fraction - self._start, now_s - self._start_s
        if spent_s < _ESTIMATE_S or gained <= 0:
            return "Learning more of its moves"
        left_s = 5 * max(1, math.ceil((1 - self._job.fraction) * spent_s / gained / 5))
        left = f"{left_s} seconds" if left_s < 90 else f"{round(left_s / 60)} minutes"
        return f"Learning more of its moves · about {left} left"

    def draw(self, canvas: Canvas, look: Look, now_s: float) -> None:
        if self._job.running:
            card = pygame.Rect(0, look.px(_GAP), look.px(420), look.px(50))
            card.centerx = canvas.rect.centerx
            look.panel(canvas, card, "deep", 14, 200)
            look.text(canvas, self.text(now_s), (card.centerx, card.y + look.px(19)), 15, anchor="center")
            bar = card.x + look.px(20), card.y + look.px(36), card.width - look.px(40), look.px(5)
            look.bar(canvas, bar, self._job.fraction)


class SubjectCard(Widget):
    interactive = True

    def __init__(self, rgba: Frame, on_press: Callable[[], object]) -> None:
        super().__init__()
        self._picture, self._on_press = to_surface(rgba), on_press

    def choose(self, part: Hashable = None) -> None:
        self._on_press()

    def draw(self, canvas: Canvas, look: Look) -> None:
        look.panel(canvas, self.rect, "raised", 18, 235, "gold" if self.hover > 0.5 else "line")
        room = self.rect.inflate(-look.px(20), -look.px(50)).move(0, -look.px(15))
        place = self._picture.get_rect().fit(room)
        canvas.draw(self._picture, place, size=place.size)
        look.text(
            canvas, "Steer this one", (self.rect.centerx, self.rect.bottom - look.px(20)), 16, anchor="center"
        )


class Rivals:
    """Cards for the likely subjects that are not being steered. One look or click takes one, and they soon go."""

    def __init__(self, ui: Ui, likely: list[tuple[Mark, Frame]], on_chosen: Callable[[Mark], object]) -> None:
        self._ui, self._likely, self._on_chosen = ui, likely, on_chosen
        self._offer(likely[0][0])

    def layout(self) -> None:
        look, (right, bottom) = self._ui.app.look, self._ui.app.size
        for card in self._ui.widgets:
            card.rect = pygame.Rect(0, 0, look.px(_CARD[0]), look.px(_CARD[1]))
            card.rect.bottomright = right - look.px(_GAP), bottom - look.px(_GAP)
            right = card.rect.left

    def update(self, dt_s: float) -> None:
        self._left_s -= dt_s
        if self._left_s < 0:
            self._ui.clear()

    def _offer(self, steered: Mark) -> None:
        self._left_s = _OFFERED_S
        self._ui.clear()
        for mark, picture in self._likely:
            if mark != steered:
                self._ui.add(SubjectCard(picture, partial(self._choose, mark)))
        self.layout()

    def _choose(self, mark: Mark) -> None:
        self._offer(mark)
        self._on_chosen(mark)
