"""What a look does in your pond. A glance ripples, a rest brings flowers and food, and creatures come."""

import math
from dataclasses import dataclass

import numpy as np

from game.core.easing import clamp, ease_out, ease_out_back
from game.games.home.habitat import SHORE_Y, Habitat
from game.games.pond.marks import Marks
from game.games.pond.round import Food
from game.render.canvas import Canvas
from game.render.particles import Particles
from game.render.scenery import glow, load_piece
from game.window import App

# A look has moved on once it is the first from where it rested, and a creature notices one within the second.
_GLANCE, _NOTICED = 80, 100
_BLOOM_AFTER_S, _FOOD_AFTER_S, _FOLLOWS_S, _BETWEEN_NOTES_S = 0.4, 1.5, 7.0, 0.22
_BLOOM_S, _HEART_S, _FOOD_S = 24.0, 1.4, 20.0
_MOST_BLOOMS, _MOST_FOOD, _DINERS, _BITE = 24, 4, 3, 56
_WATER_FLOWERS = ("pond/blossom_pink", "pond/blossom_white")
_BANK_FLOWERS = ("bank/flower_a", "bank/flower_b", "bank/flower_c")
_HEART = (255, 128, 160)


@dataclass
class _Token:
    """A flower, or with no `piece` a heart."""

    place: complex
    piece: str = ""
    width: float = 0.0
    age_s: float = 0.0


class Delights:
    def __init__(self, app: App, habitat: Habitat) -> None:
        self._app, self._habitat = app, habitat
        self.foods: list[Food] = []
        self.blooms: list[_Token] = []
        self._hearts: list[_Token] = []
        self._sparks = Particles(app.seed)
        self._spot = self._look = complex(640, 360)
        self._rested_s = self._quiet_s = 0.0

    def layout(self) -> None:
        app, view = self._app, self._habitat.view
        self._marks = Marks(app, view, 0.8)
        self._light = glow((255, 246, 214), 120 * view.scale, 0.5)

    def update(self, dt_s: float) -> None:
        pointer, view = self._app.pointer, self._habitat.view
        if pointer.position and not pointer.away:
            self._look = complex(*view.to_field(pointer.position))
            slack = min(math.hypot(*pointer.error_px) / view.scale, 100) / 2
            self._answer(slack, pointer.pressed, dt_s)
            self._be_noticed(slack + _NOTICED * self._app.settings.target_size, dt_s)
        self._feed(dt_s)
        self._sparks.update(dt_s)
        for token in self.blooms + self._hearts:
            token.age_s += dt_s
        self.blooms = [bloom for bloom in self.blooms if bloom.age_s < _BLOOM_S][-_MOST_BLOOMS:]
        self._hearts = [heart for heart in self._hearts if heart.age_s < _HEART_S]

    def cheer(self, place: complex, tune: str = "catch") -> None:
        self._hearts.append(_Token(place))
        self._sparkle(place, 16, tune)

    def _answer(self, slack: float, pressed: bool, dt_s: float) -> None:
        look, rng, before_s = self._look, self._app.rng, self._rested_s
        self._rested_s, self._quiet_s = before_s + dt_s, self._quiet_s + dt_s
        if abs(look - self._spot) > _GLANCE + slack:
            self._spot, self._rested_s = look, 0.0
            if self._quiet_s > _BETWEEN_NOTES_S:
                self._sparkle(look, 7, "tick")
        # A walker's head is over the water, but its food belongs at its feet.
        under_look = [each for each in self._habitat.creatures if abs(each.middle - look) < _NOTICED]
        in_water = under_look[0].swims if under_look else look.imag < SHORE_Y
        if before_s < _BLOOM_AFTER_S <= self._rested_s and not under_look:
            piece, width = rng.choice(_WATER_FLOWERS if in_water else _BANK_FLOWERS), rng.uniform(40, 60)
            self.blooms.append(_Token(look, piece, width * (1.5 if in_water else 1)))
            self._sparkle(look, 12, "pop")
        if pressed or self._rested_s > _FOOD_AFTER_S:
            self._rested_s = _BLOOM_AFTER_S
            place = self._habitat.within_reach(in_water, look + complex(*rng.normal(0, 30, 2)))
            has_diner = any(each.swims == in_water for each in self._habitat.everyone)
            if has_diner and all(abs(complex(*food.position) - place) > 2 * _GLANCE for food in self.foods):
                self.foods = [*self.foods, Food(np.array([place.real, place.imag]), _FOOD_S)][-_MOST_FOOD:]
                self._sparkle(place, 0, "select")

    def _be_noticed(self, reach: float, dt_s: float) -> None:
        """One that is looked at stops and turns to the look. After a dwell it follows the look about."""
        everyone = self._habitat.everyone
        nearest = min(everyone, key=lambda each: abs(each.middle - self._look))
        for each in everyone:
            seen = each is nearest and abs(each.middle - self._look) < reach and each.follows_s <= 0
            if seen and not each.noticed_s:
                each.hop()
            each.noticed_s = max(each.noticed_s + (dt_s if seen else -dt_s), 0.0)
            each.follows_s -= dt_s
            if seen:
                each.goal, each.errand_s = each.position, 0.8
                each.face(self._look)
            if each.noticed_s > self._app.settings.dwell_s:
                each.noticed_s, each.follows_s = 0.0, _FOLLOWS_S
                each.hop()
                self.cheer(each.middle)
        self._habitat.call([each for each in everyone if each.follows_s > 0], self._look)

    def _feed(self, dt_s: float) -> None:
        for food in self.foods:
            food.age_s += dt_s
            place = complex(*food.position)
            able = [each for each in self._habitat.everyone if each.swims == (place.imag < SHORE_Y)]
            diners = sorted(able, key=lambda each: abs(each.position - place))[:_DINERS]
            self._habitat.call(diners, place, spacing=40)
            if diners and food.age_s > 0.6 and abs(diners[0].position - place) < _BITE:
                food.age_s = math.inf
                diners[0].hop()
                self.cheer(diners[0].middle)
        self.foods = [food for food in self.foods if food.age_s < food.life_s]

    def _sparkle(self, place: complex, count: int, tune: str) -> None:
        """The note rises from left to right, so that looking about plays the pond."""
        app, view, self._quiet_s = self._app, self._habitat.view, 0.0
        place_px = view.to_px(place)
        app.sound.play(tune, round(place.real / 160) - 3)
        if place.imag < SHORE_Y:
            self._habitat.water.ripple(place_px)
        if not app.settings.reduced_motion:
            self._sparks.burst(place_px, app.look.palette.gold, count, 170 * view.scale, 7 * view.scale)

    def draw_flowers(self, canvas: Canvas) -> None:
        view, calm = self._habitat.view, self._app.settings.reduced_motion
        for bloom in self.blooms:
            opened = 1 if calm else ease_out_back(bloom.age_s / 0.7)
            width_px = bloom.width * view.scale * opened * clamp(_BLOOM_S - bloom.age_s)
            place = view.to_px(bloom.place)
            canvas.draw(load_piece(f"{bloom.piece}.webp"), place, "center", size=(width_px, width_px))

    def draw(self, canvas: Canvas) -> None:
        view, look, calm = self._habitat.view, self._app.look, self._app.settings.reduced_motion
        canvas.draw(self._light, view.to_px(self._look), "center")
        for food in self.foods:
            self._marks.draw_food(canvas, food, True)
        for each in self._habitat.everyone:
            centre = view.to_px(each.middle)
            look.ring(canvas, centre, look.px(72), each.noticed_s / self._app.settings.dwell_s, _HEART, 5)
        self._sparks.draw(canvas)
        for heart in self._hearts:
            age = heart.age_s / _HEART_S
            place = view.to_px(heart.place - 60j * (1 if calm else 1 + ease_out(age)))
            alpha = 255 * clamp(3 * (1 - age))
            canvas.draw(load_piece("bank/heart.webp"), place, "center", scale=0.3 * view.scale, alpha=alpha)
