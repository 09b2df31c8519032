"""Puts the river's rules on Pond's water, and saves each level that is finished."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pygame

from game.games.cast import LeadPart
from game.games.game import FieldView
from game.games.pond.game import PondGame
from game.games.river.features import Features
from game.games.river.levels import LEVELS, read_level
from game.games.river.progress import load_found, save_level
from game.games.river.round import RiverRound
from game.games.river.wildlife import Stray
from game.games.rules import Moment, Point, Terms
from game.render.canvas import Canvas
from game.render.crowd_view import CrowdView
from game.render.scenery import glow
from game.textures import Crowd
from game.ui.icons import draw_icon
from game.ui.tiles import stage_point
from inference.support.arguments import whole_number

if TYPE_CHECKING:
    from inference.puppet.marionette import Marionette

# The first pool of these levels brings in an idea, and the lesson shows it.
_TEACHING_LEVELS = (1, 3, 4, 5, 6, 7, 8, 9)


class RiverGame(PondGame):
    # Our koi hurries at twice its cruising speed, and the heron's timing is made for that.
    part, koi_part = LeadPart(length=120, speed=180), LeadPart(length=120, speed=98)
    timed = False
    lilies_above = 0

    def __init__(self, lead: "Path | Marionette | None" = None, level: int | None = None) -> None:
        """With no `level`, it starts at the first that is unfinished, or else that still has a fish to find."""
        if level is not None:
            whole_number("--level", level, 1, LEVELS)
        super().__init__(lead)
        self._found = found = load_found()
        numbers = range(1, LEVELS + 1)
        unfinished = [number for number in numbers if number not in found]
        self.level = level or (unfinished or [n for n in numbers if len(found[n]) < _fish_in(n)] or [1])[0]
        self.reached = max([self.level, *found, *unfinished[:1]])
        self._entered: object = None
        self._shown: list[Stray] = []
        self._strays: Crowd

    @property
    def heeds_shut_eyes(self) -> bool:
        return self.app.pointer.eyes_shut

    def new_round(self, terms: Terms) -> Any:
        river = RiverRound(self.cast, terms, self.level, self._found)
        self._enter(river)
        return river

    def layout(self, view: FieldView) -> None:
        super().layout(view)
        self._features: Features | None = None
        self._stray_view = CrowdView(self.cast.texture, self._colourings[1])
        self._light = glow((255, 246, 214), 130 * view.scale, 0.5)

    def update(self, round: Any, moments: Sequence[Moment], dt_s: float) -> None:
        round.eyes_shut = self.heeds_shut_eyes
        self.level = 1 if round.over else self.level
        if round.school is not self._entered:
            self.app.chrome.begin_fade()
            self._enter(round)
        self._move_water(round.school, [moment.position for moment in moments], dt_s)
        if gone := [at for at, stray in enumerate(self._shown) if stray not in round.strays]:
            self._strays.remove(gone)
            self._shown = list(round.strays)
        if self._shown:
            self._strays.step([stray.swims_to(round.look) for stray in self._shown], dt_s)
        if any(moment.kind == "level" for moment in moments):
            self._found = round.found
            self.app.sound.play("win")
            try:
                save_level(round.level, round.found[round.level])
            except OSError as error:
                self.app.notify(f"Your progress could not be saved: {error.strerror}", error=True)

    def _enter(self, river: RiverRound) -> None:
        self._entered, self._features, self.level = river.school, None, river.level
        self.reached = max(self.reached, river.level)
        self._shown, self._strays = list(river.strays), self.cast.crowd(river.level, 0, 0.62)
        self._strays.add([stray.position for stray in self._shown])

    def draw(self, canvas: Canvas, round: Any) -> None:
        view, seed = self._view, LEVELS * round.pool_number + round.level
        self._features = features = self._features or Features(self.app, view, round.pool, seed, self._marks)
        self._pond.draw_below(canvas)
        features.draw_below(canvas, round)
        for stray in round.strays:
            self._marks.draw_aura(canvas, stray.position)
        numbers = [round.level + sum(stray.name) for stray in self._shown]
        self._stray_view.draw(canvas, self._strays, view.rect.topleft, numbers, view.scale)
        self._draw_school(canvas, round.school)
        features.draw_above(canvas, round)
        canvas.draw(self._light, view.to_px(round.light), "center")
        self._draw_journey(canvas, round)

    def _draw_journey(self, canvas: Canvas, river: RiverRound) -> None:
        """A bead for each level. The present one shows its number, and fills as its pools are crossed."""
        look = self.app.look
        strip = pygame.Rect(0, 0, look.px(44 * LEVELS + 20), look.px(48))
        strip.midtop = canvas.width // 2, look.px(14)
        look.panel(canvas, strip, radius=24, alpha=190)
        for level in range(1, LEVELS + 1):
            centre = strip.x + look.px(44 * level - 12), strip.centery
            if level == river.level:
                crossed = river.pool_number + int(river.ending == "arrived")
                look.ring(canvas, centre, look.px(18), 1, "line", 3)
                look.ring(canvas, centre, look.px(18), crossed / len(read_level(level)), "gold", 4)
                look.text(canvas, str(level), centre, 19, anchor="center", bold=True)
            elif level in river.found:
                every_fish = len(river.found[level]) >= _fish_in(level)
                draw_icon(canvas, look, "fish", centre, 14, "gold" if every_fish else "muted")
            else:
                canvas.circle(look.palette.line, centre, look.px(5))
        if river.ending == "arrived" and river.is_last_pool and not river.over:
            self._draw_catch(canvas, len(river.found[river.level]), _fish_in(river.level))

    def _draw_catch(self, canvas: Canvas, found: int, hidden: int) -> None:
        look = self.app.look
        card = pygame.Rect(0, 0, look.px(130 * hidden + 60), look.px(150))
        card.center = stage_point(look, canvas.size, 640, 340)
        look.panel(canvas, card, radius=75, outline="gold")
        for number in range(hidden):
            centre = card.x + look.px(95 + 130 * number), card.centery
            draw_icon(canvas, look, "fish", centre, 54, "gold" if number < found else "line")

    def lesson(self, round: Any) -> Point | None:
        is_new = round.level in _TEACHING_LEVELS and round.pool_number == 0 and round.level not in round.found
        return round.aim() if is_new and not round.ending else None

    def summary(self, round: Any) -> str:
        home = sum(map(len, round.found.values()))
        return f"{home} of {sum(map(_fish_in, range(1, LEVELS + 1)))} fish are home in your pond"


def _fish_in(level: int) -> int:
    return sum(len(pool.places("fs")) for pool in read_level(level))
