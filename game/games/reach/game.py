"""The pictures of Reach: the jetty, the character, the bubbles and the flames that fly to the lanterns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pygame

from game.character.character import Character
from game.character.opening import character_of
from game.core.easing import clamp, damp, ease_in_out, ease_out, ease_out_back
from game.games import tokens
from game.games.game import FieldView, Game
from game.games.lanterns import draw_flame
from game.games.reach.placement import STRING, camera_for, jetty_for
from game.games.reach.round import HIGHEST_MULTIPLE, POPS_PER_MULTIPLE, RADIUS, Drifter, ReachRound
from game.games.rules import Moment, Point, Terms
from game.render.canvas import Canvas
from inference.puppet.marionette import Marionette

_FLIGHT_S, _BURST_S = 0.8, 0.3
# A bubble shrinks and trembles for this long before it bursts.
_WARNING_S = 1.8
# A full string of lanterns burns this long before it is dimmed for the next level.
_FULL_STRING_S = 1.4


@dataclass
class _Flight:
    start: Point
    lantern: int
    age_s: float = 0.0


class ReachGame(Game):
    score_icon = "bubbles"

    def __init__(self, lead: Character | Marionette | None = None) -> None:
        self._performer = character_of(lead).performer()
        self._flights: list[_Flight] = []
        self._lights = [0.0] * STRING.count
        self._lit = 0
        self._since_lit_s = 0.0

    def new_round(self, terms: Terms) -> ReachRound:
        round = ReachRound(terms)
        self._flights, self._lights, self._lit = [], [0.0] * STRING.count, 0
        self._performer.update(round.reacher, 0.0)
        return round

    def layout(self, view: FieldView) -> None:
        self._view = view
        self._jetty = jetty_for(view, self.app.look.high_contrast)
        self._radius_px = max(round(self.target_size * RADIUS * view.scale), 4)

    def update(self, round: ReachRound, moments: Sequence[Moment], dt_s: float) -> None:
        for moment in moments:
            if moment.kind == "pop":
                self._flights.append(_Flight(moment.position, (round.pops - 1) % STRING.count))
                self._performer.cheer()
            elif moment.kind == "miss":
                self._performer.wince()
        self._performer.update(round.reacher, dt_s)
        self._since_lit_s += dt_s
        for flight in self._flights:
            flight.age_s += dt_s
            if flight.age_s >= _FLIGHT_S:
                self._lit, self._since_lit_s = flight.lantern + 1, 0.0
        self._flights = [flight for flight in self._flights if flight.age_s < _FLIGHT_S]
        if self._lit == STRING.count and self._since_lit_s > _FULL_STRING_S:
            self._lit = 0
        self._lights = [damp(light, at < self._lit, 0.09, dt_s) for at, light in enumerate(self._lights)]

    def summary(self, round: ReachRound) -> str:
        lanterns = "1 lantern" if round.pops == 1 else f"{round.pops} lanterns"
        return f"{lanterns} lit" + (f", {round.best_run} in a row" if round.best_run > 1 else "")

    def draw(self, canvas: Canvas, round: ReachRound) -> None:
        view = self._view
        time_s = 0.0 if self.app.settings.reduced_motion else round.time_s
        self._jetty.draw(canvas, time_s)
        STRING.draw(canvas, view, self._lights, time_s)
        for drifter in round.drifters:
            if drifter.kind == "burr":
                self._draw_drifter(canvas, drifter, time_s)
        self._performer.draw(canvas, camera_for(view), self.app.exact)
        for drifter in round.bubbles():
            self._draw_drifter(canvas, drifter, time_s)
        for flight in self._flights:
            self._draw_flight(canvas, flight, time_s)
        if round.run:
            self._draw_run(canvas, round)

    def _draw_drifter(self, canvas: Canvas, drifter: Drifter, time_s: float) -> None:
        view, look, radius_px = self._view, self.app.look, self._radius_px
        x, y = drifter.position
        beat = time_s + drifter.drift
        centre = view.to_px((x, y + 4 * math.sin(1.9 * beat)))
        if drifter.kind == "burr":
            size = ease_out(drifter.growth) * ease_out(drifter.left_s / 0.4)
            tilt_deg = 9 * math.sin(3 * beat)
            canvas.draw(tokens.burr(radius_px), centre, "center", scale=0.85 * size, angle_deg=tilt_deg)
        else:
            fading = clamp(1 - drifter.left_s / _WARNING_S)
            size = ease_out_back(drifter.growth) * (1 - 0.38 * fading)
            wobble = 0.025 * math.sin(3.4 * beat) + 0.07 * fading * math.sin(19 * time_s)
            if drifter.kind == "star":
                star = tokens.star(max(round(0.58 * radius_px), 2))
                canvas.draw(star, centre, "center", scale=size, angle_deg=14 * math.sin(2 * beat))
            else:
                draw_flame(canvas, centre, self.target_size * size * view.scale, beat if time_s else 0.0)
            film = tokens.bubble(radius_px, look.high_contrast)
            shape = [max(round(film.width * size * (1 + sign * wobble)), 1) for sign in (1, -1)]
            canvas.draw(film, centre, "center", size=shape)
        if drifter.resolve > 0.08:
            colour = "bad" if drifter.kind == "burr" else "gold"
            look.ring(canvas, centre, radius_px + look.px(13), round(drifter.resolve * 24) / 24, colour)

    def _draw_flight(self, canvas: Canvas, flight: _Flight, time_s: float) -> None:
        view = self._view
        if self.app.settings.reduced_motion:
            return
        if flight.age_s < _BURST_S:
            done = flight.age_s / _BURST_S
            film = tokens.bubble(self._radius_px, self.app.look.high_contrast)
            spread, alpha = 1 + 0.6 * ease_out(done), 255 * (1 - done) ** 2
            canvas.draw(film, view.to_px(flight.start), "center", scale=spread, alpha=alpha)
        (x, y), (end_x, end_y) = flight.start, STRING.centre(flight.lantern)
        for lag, size in ((0.09, 0.3), (0.06, 0.45), (0.03, 0.6), (0.0, 1.0)):
            done = ease_in_out(flight.age_s / _FLIGHT_S - lag)
            place = x + (end_x - x) * done**2, y + (end_y - y) * done
            draw_flame(canvas, view.to_px(place), size * view.scale, time_s)

    def _draw_run(self, canvas: Canvas, round: ReachRound) -> None:
        """The multiple, inside a ring that fills toward the next one."""
        look = self.app.look
        disc = pygame.Rect(canvas.width - look.px(82), look.px(72), look.px(64), look.px(64))
        is_highest = round.multiple == HIGHEST_MULTIPLE
        filled = 1 if is_highest else round.run % POPS_PER_MULTIPLE / POPS_PER_MULTIPLE
        look.panel(canvas, disc, radius=32, alpha=190)
        look.ring(canvas, disc.center, look.px(27), 1, "line", 2)
        look.ring(canvas, disc.center, look.px(27), filled, "gold", 4)
        look.text(canvas, f"×{round.multiple}", disc.center, 24, "gold", "center", bold=True)
