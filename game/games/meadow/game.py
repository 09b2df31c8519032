"""Puts Meadow's rules in the dusk."""

from collections.abc import Sequence

import pygame

from game.games.cast import LeadPart
from game.games.clip_game import ClipGame
from game.games.game import FieldView, Lead
from game.games.meadow.landscape import Landscape
from game.games.meadow.lights import Lights, Swarm
from game.games.meadow.round import GROUND_Y, LANTERNS, MeadowRound
from game.games.rules import Moment, Terms
from game.render.canvas import Canvas
from game.render.crowd_view import CrowdView
from game.render.scenery import glow, stamp
from inference.support.folders import ASSETS

HERO = ASSETS / "sprites" / "hero.json"
LEAD = LeadPart(length=230, speed=520, motion="ground")


class MeadowGame(ClipGame):
    across_only = True
    score_icon = "firefly"

    def __init__(self, lead: Lead = None) -> None:
        super().__init__(lead or HERO, LEAD)
        self._swarm = Swarm()

    def new_round(self, terms: Terms) -> MeadowRound:
        self._swarm = Swarm()
        return MeadowRound(self.cast, terms)

    def layout(self, view: FieldView) -> None:
        self._view = view
        self._landscape = Landscape(view, self.app.look.high_contrast)
        self._lights = Lights(self.app, view, self.target_size)
        self._hero = CrowdView(self.cast.texture)
        self._shadow = pygame.transform.smoothscale_by(glow((2, 12, 22), 95 * view.scale + 3, 1.3), (1, 0.2))

    def update(self, round: MeadowRound, moments: Sequence[Moment], dt_s: float) -> None:
        if self.collect_inbetweens():
            round.hero.generated = self.cast.generated
        for moment in moments:
            if moment.kind == "catch":
                self._swarm.join(round.caught - 1, moment.position)
        self._swarm.update(round, dt_s)

    def draw(self, canvas: Canvas, round: MeadowRound) -> None:
        view, swarm, lights = self._view, self._swarm, self._lights
        self._landscape.draw_behind(canvas, float(swarm.flames.mean()))
        lights.draw_distant(canvas, swarm)
        stamp(canvas, self._shadow, view.to_px((round.hero_x, GROUND_Y - 2)), 1 - round.hero_lift / 400)
        self._hero.draw(canvas, round.hero, view.rect.topleft, zoom=view.scale)
        self._landscape.draw_before(canvas, 0 if self.app.settings.reduced_motion else swarm.time_s)
        lights.draw_followers(canvas, swarm)
        for firefly in round.fireflies:
            lights.draw_firefly(canvas, firefly, firefly is round.wanted)

    def summary(self, round: MeadowRound) -> str:
        fireflies = "1 firefly" if round.caught == 1 else f"{round.caught} fireflies"
        lanterns = "every lantern lit" if round.lit == LANTERNS else f"{round.lit} of {LANTERNS} lanterns lit"
        return f"{fireflies} · {lanterns}"
