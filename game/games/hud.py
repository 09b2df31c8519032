"""What is drawn over a round: the score, the time, floating points, the wordless lesson and the tally."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pygame

from game.core.easing import clamp, damp, ease_in_out, ease_out
from game.games.game import FieldView
from game.games.rules import Moment, Point
from game.render.canvas import Canvas, Place
from game.render.particles import Particles
from game.render.shapes import rounded, shadow
from game.ui.icons import draw_icon
from game.ui.look import Look
from game.ui.tiles import stage_point
from game.window import App

_FLOAT_S = _COUNT_UP_S = 1.0
_STREAK_S = 4.0  # catches closer together than this climb the scale
_HURRY_S = 5
_LESSON_BEAT_S = 1.8
_LESSON_PATIENCE_S = 12.0  # after this long without a point, a player is shown where to look again
_DEVICE_ICONS = {"gaze": "eye", "head": "head"}
_SPARKS = {"catch": ("gold", 18), "pop": ("text", 22), "miss": ("bad", 10), "level": ("good", 40)}


@dataclass
class _RisingText:
    text: str
    position: Point
    colour: str
    age_s: float = 0.0


class Hud:
    def __init__(self, app: App, seconds: float, score_icon: str) -> None:
        self._app, self._score_icon = app, score_icon
        self._particles = Particles(app.seed)
        self._seconds = self._left_s = seconds
        self._score = 0.0
        self._floaters: list[_RisingText] = []
        self._streak = 0
        self._since_points_s = 0.0
        self._lesson: pygame.Vector2 | None = None
        self._lesson_shown = 0.0

    @property
    def stuck(self) -> bool:
        return self._since_points_s > _LESSON_PATIENCE_S

    def celebrate(self, moment: Moment, view: FieldView) -> None:
        app = self._app
        colour, count = _SPARKS.get(moment.kind, _SPARKS["catch"])
        if not app.settings.reduced_motion:
            where, ink = view.to_px(moment.position), app.look.colour(colour)
            self._particles.burst(where, ink, count, 240 * view.scale, 7 * view.scale)
        if moment.points:
            text = f"{moment.points:+d}".replace("-", "−")
            self._floaters.append(_RisingText(text, moment.position, "gold" if moment.points > 0 else "bad"))
        if moment.kind in ("catch", "pop"):
            self._streak = self._streak + 1 if self._since_points_s < _STREAK_S else 0
            self._since_points_s = 0.0
            app.sound.play(moment.kind, self._streak % 8)
        else:
            self._streak = 0
            app.sound.play("miss" if moment.kind == "miss" else "start")

    def update(self, score: int, time_s: float, lesson: Point | None, dt_s: float) -> None:
        left_s = max(0.0, self._seconds - time_s)
        if left_s <= _HURRY_S and math.ceil(left_s) < math.ceil(self._left_s):
            self._app.sound.play("tick")
        self._left_s = left_s
        self._score = damp(self._score, score, 0.07, dt_s)
        self._since_points_s += dt_s
        self._particles.update(dt_s)
        for floater in self._floaters:
            floater.age_s += dt_s
        self._floaters = [floater for floater in self._floaters if floater.age_s < _FLOAT_S]
        self._lesson_shown = damp(self._lesson_shown, lesson is not None, 0.1, dt_s)
        if lesson is not None:
            goal = pygame.Vector2(float(lesson[0]), float(lesson[1]))
            fresh = self._lesson is None or self._lesson_shown < 0.15
            self._lesson = goal if fresh else damp(self._lesson or goal, goal, 0.06, dt_s)

    def draw(self, canvas: Canvas, view: FieldView) -> None:
        app, look = self._app, self._app.look
        if self._lesson is not None and self._lesson_shown > 0.05:
            self._draw_lesson(canvas, view.to_px(self._lesson))
        self._particles.draw(canvas)
        for floater in self._floaters:
            x, y = view.to_px(floater.position)
            age = floater.age_s / _FLOAT_S
            y -= look.px(30 if app.settings.reduced_motion else 20 + 50 * ease_out(age))
            alpha = round(255 * clamp(3 * (1 - age)))
            shade = shadow((look.px(150), look.px(84)), look.palette.deep)
            canvas.draw(shade, (x, y), "center", alpha=alpha)
            look.text(
                canvas, floater.text, (x, y), 30, floater.colour, "center", True, shadow=True, alpha=alpha
            )
        right_px = canvas.width - look.px(18)
        if math.isfinite(self._seconds):
            seconds = math.ceil(self._left_s - 1e-6)
            right_px, dial = self._draw_pill(canvas, f"{seconds // 60}:{seconds % 60:02d}", right_px)
            look.ring(canvas, dial, look.px(12), 1, "line", 2)
            ink = "accent" if seconds <= _HURRY_S else "good"
            look.ring(canvas, dial, look.px(12), self._left_s / self._seconds, ink)
        _, badge = self._draw_pill(canvas, str(round(self._score)), right_px)
        draw_icon(canvas, look, self._score_icon, badge, 15, "gold")

    def _draw_pill(self, canvas: Canvas, text: str, right_px: int) -> tuple[int, tuple[int, int]]:
        """Returns where the next pill ends, and the middle of this one's badge."""
        look = self._app.look
        pill = pygame.Rect(0, look.px(14), look.px(72 + 15 * max(2, len(text))), look.px(48))
        pill.right = right_px
        look.panel(canvas, pill, radius=24, alpha=190)
        look.text(canvas, text, (pill.x + look.px(54), pill.centery), 26, anchor="midleft", bold=True)
        return pill.x - look.px(10), (pill.x + look.px(28), pill.centery)

    def _draw_lesson(self, canvas: Canvas, goal: Sequence[float]) -> None:
        """An eye or a cursor glides from the middle of the window to the goal, where a ring closes in."""
        app, look = self._app, self._app.look
        calm = app.settings.reduced_motion
        beat = 0.7 if calm else self._since_points_s / _LESSON_BEAT_S % 1
        alpha = round(255 * self._lesson_shown * clamp(8 * min(beat, 1 - beat)))
        for radius, strength in ((46, 1.0), (46 + 8 * round(6 * (1 - ease_out(beat))), 0.45)):
            look.ring(canvas, goal, look.px(radius), 1, "text", 3, round(255 * self._lesson_shown * strength))
        end = pygame.Vector2(goal[0], goal[1])
        inwards = pygame.Vector2(canvas.width / 2, canvas.height * 0.4) - end
        way = inwards.normalize() if inwards.length() > look.px(40) else pygame.Vector2(0, -1)
        place = end + way * look.px(82 + 130 * (1 - ease_in_out(beat / 0.6)))
        draw_badge(canvas, look, _DEVICE_ICONS.get(app.pointer.device, "cursor"), place, 29, "text", alpha)


class Tally:
    """A final score, which counts up under confetti if it was `won`. `centre` is in design units."""

    def __init__(self, app: App, score: int, won: bool, centre: Point) -> None:
        self._app, self._score, self._centre = app, score, centre
        self._confetti, self._age_s = Particles(app.seed), 0.0
        if app.settings.reduced_motion:
            self._age_s = _COUNT_UP_S
        elif won:
            look, (x, y) = app.look, centre
            for aside, ink in ((-180, "accent"), (0, "gold"), (180, "good")):
                place = stage_point(look, app.size, x + aside, y)
                self._confetti.burst(place, look.colour(ink), 36, 520 * look.scale, 8 * look.scale)

    def update(self, dt_s: float) -> None:
        self._age_s += dt_s
        self._confetti.update(dt_s)

    def draw(self, canvas: Canvas, size: float) -> None:
        look, counted = self._app.look, round(self._score * ease_out(self._age_s / _COUNT_UP_S))
        self._confetti.draw(canvas)
        look.text(
            canvas, str(counted), stage_point(look, canvas.size, *self._centre), size, "gold", "center", True
        )


def draw_badge(
    canvas: Canvas, look: Look, icon: str, centre_px: Place, radius: float, ink: str, alpha: float = 255
) -> None:
    """An icon on a dark disc, which reads over any scenery."""
    disc = rounded((2 * look.px(radius),) * 2, look.px(radius), look.palette.deep, 220, None, 0)
    canvas.draw(disc, centre_px, "center", alpha=alpha)
    draw_icon(canvas, look, icon, centre_px, 0.7 * radius, ink, alpha)
