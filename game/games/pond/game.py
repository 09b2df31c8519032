"""Puts Pond's rules on the water."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from game.games.cast import Cast, LeadPart, cast_texture
from game.games.clip_game import ClipGame
from game.games.game import FieldView
from game.games.pond.koi_colours import MATRICES
from game.games.pond.marks import Marks
from game.games.pond.round import PondRound
from game.games.pond.school import School
from game.games.pond.water import SHADOW_OFFSET, Pond
from game.games.rules import Moment, Point, Terms
from game.render.canvas import Canvas
from game.render.crowd_view import CrowdView
from game.textures.feel import Feel
from game.textures.shipped import koi

if TYPE_CHECKING:
    from inference.puppet.marionette import Marionette

LEAD = LeadPart(length=150, speed=235)
# What a trial run of our koi measures, over the speed asked of it. Knowing it lets the game start at once.
KOI_PACE = 305 / 235
# A full school then animates at 21 frames a second, for a third of the cost of drawing it.
_YOUNG_A_FRAME = 7


def cast_koi(part: LeadPart = LEAD) -> Cast:
    feel = Feel(responsiveness=0.7, turn_deg_s=300, transitions="fade")
    return cast_texture(koi(), part, feel, KOI_PACE * part.speed)


class PondGame(ClipGame):
    part = koi_part = LEAD
    lilies_above = math.inf
    score_icon = "fish"

    def __init__(self, lead: "Path | Marionette | None" = None) -> None:
        clip, self._creature = lead if isinstance(lead, Path) else None, None
        if not (lead is None or isinstance(lead, Path)):
            from game.games.pond.creature import Creature

            self._creature = Creature(lead, self.part.length)
        super().__init__(clip or cast_koi(self.koi_part), self.part)
        # Only the leader wears the first colouring, and a user's art keeps its own colours.
        self._colourings = (None, None) if clip else (MATRICES[:1], MATRICES[1:])

    def new_round(self, terms: Terms) -> PondRound:
        return PondRound(self.cast, terms)

    def layout(self, view: FieldView) -> None:
        settings, texture = self.app.settings, self.cast.texture
        self._view = view
        self._pond = Pond(
            view.size, self.app.seed, settings.reduced_motion, settings.high_contrast, self.lilies_above
        )
        self._marks = Marks(self.app, view, self.target_size)
        own, others = self._colourings
        x, y = np.divide(SHADOW_OFFSET, self.cast.scale)
        self._leader = CrowdView(texture, own, (x, y))
        self._young = CrowdView(texture, others, (x, y), most_remade=_YOUNG_A_FRAME)

    def update(self, round: PondRound, moments: Sequence[Moment], dt_s: float) -> None:
        self._move_water(round.school, round.splashes, dt_s)

    def _move_water(self, school: School, splashes: Sequence[ArrayLike], dt_s: float) -> None:
        to_px = self._view.to_px
        if self.collect_inbetweens():
            school.leader.generated = school.young.generated = self.cast.generated
        if self._creature:
            self._creature.update(school.leader, dt_s)
        self._pond.update(dt_s, to_px(school.leader.positions))
        for place in splashes:
            self._pond.ripple(tuple(to_px(place)))

    def draw(self, canvas: Canvas, round: PondRound) -> None:
        self._pond.draw_below(canvas)
        self._draw_school(canvas, round.school)
        if round.heron:
            self._marks.draw_shadow(canvas, round.heron)
            self._marks.draw_warning(canvas, round.heron)
        for food in round.foods:
            self._marks.draw_food(canvas, food, food is round.wanted)

    def _draw_school(self, canvas: Canvas, school: School) -> None:
        view = self._view
        self._marks.draw_aura(canvas, school.head)
        self._young.draw(canvas, school.young, view.rect.topleft, school.numbers, view.scale)
        if self._creature:
            self._creature.draw(canvas, school.leader, view)
        else:
            self._leader.draw(canvas, school.leader, view.rect.topleft, zoom=view.scale)
        self._pond.draw_above(canvas)

    def lesson(self, round: PondRound) -> Point | None:
        """Points at the first food, and at the safe one when the heron first comes."""
        first_heron = round.heron is not None and round.strikes == 0
        return round.aim() if round.meals == 0 or first_heron else None

    def summary(self, round: PondRound) -> str:
        school = f"A school of {round.school.size + 1}" if round.school.size else "Swimming alone"
        return f"{school} · {round.dodges} of {round.strikes} strikes dodged" if round.strikes else school
