"""Water, perhaps a bank, and those who wander there. It is your pond, the booth's gallery and the menu's scenery."""

import cmath
import math
from collections.abc import Callable

import numpy as np
import pygame

from game.core.easing import clamp
from game.games.game import FieldView
from game.games.home.flipbook import Flipbook
from game.games.home.resident import Resident
from game.games.pond.koi_colours import MATRICES
from game.games.pond.water import SHADOW_OFFSET, Pond
from game.render.canvas import Canvas
from game.render.crowd_view import CrowdView
from game.textures import Crowd
from game.textures.feel import Feel
from game.textures.shipped import koi
from game.window import App

SHORE_Y = 560
_BANK = pygame.Rect(70, 622, 1140, 84)
_ERRAND_S, _PLACES_TRIED = (4, 11), 8
# Up to this many are shown at their full size, and more share the same room down to the smallest.
_ROOMY, _FULL_SIZE, _SMALLEST = 9, 0.85, 0.5
_GOLDEN_ANGLE_RAD = 2.39996
# Walkers stand this far apart. They stroll only so far at a time, or all would be crossing the middle at once.
_ELBOW_ROOM, _STROLL = 150, 200


class Habitat:
    def __init__(self, app: App, koi_count: int, water: pygame.Rect, has_bank: bool = False) -> None:
        """`water` is the part of the field to which swimmers keep."""
        self._app, self._area, self._has_bank = app, water, has_bank
        self._rng = np.random.default_rng(app.seed)
        self.koi: list[Resident] = []
        self.creatures: list[Resident] = []
        for _ in range(koi_count):
            self.koi.append(Resident(None, self._somewhere_free(swims=True)))
        scale = clamp(math.sqrt(_ROOMY / (koi_count + 1)), 0.6, 1)
        self.crowd = Crowd(koi(), 0, seed=app.seed, feel=Feel(speed=0.7), scale=scale)
        self.crowd.add([(fish.position.real, fish.position.imag) for fish in self.koi])
        self._koi_view = CrowdView(koi(), list(MATRICES), SHADOW_OFFSET, most_remade=7)
        self._built_for: tuple | None = None
        self.layout()

    @property
    def everyone(self) -> list[Resident]:
        return self.koi + self.creatures

    def layout(self) -> None:
        app, settings = self._app, self._app.settings
        wanted = (app.size, settings.reduced_motion, settings.high_contrast)
        if wanted == self._built_for:
            return
        self._built_for, self.view = wanted, FieldView(app.size)
        self.water = Pond(app.size, 0, *wanted[1:], lilies_above=self._area.bottom / 600)
        self._bank: pygame.Surface | None = None
        if self._has_bank:
            from game.games.pond.bank import paint_bank  # loads SciPy, which the menu does without

            rows, columns = np.indices((72, 128))
            bank = paint_bank(10 * rows > SHORE_Y + 14 * np.sin(columns / 13), self.view, 0, wanted[2])
            self._bank = bank.subsurface(bank.get_bounding_rect()).copy()

    def welcome(self, book: Flipbook, name: str = "") -> Resident:
        self.creatures.append(Resident(book, self._somewhere_free(book.swims), name))
        return self.creatures[-1]

    def thin_koi(self, count: int) -> None:
        self.crowd.remove(np.arange(count, len(self.koi)))
        del self.koi[count:]

    def within_reach(self, swims: bool, place: complex) -> complex:
        area = self._area if swims else _BANK
        return complex(clamp(place.real, area.left, area.right), clamp(place.imag, area.top, area.bottom))

    def call(self, residents: list[Resident], place: complex, spacing: float = 90) -> None:
        """They gather round the place, as near to it as each can get."""
        for rank, each in enumerate(residents):
            aside = cmath.rect(spacing * math.sqrt(rank), rank * _GOLDEN_ANGLE_RAD)
            if not each.swims:  # in a row, to the left and right by turns
                aside = _ELBOW_ROOM * math.ceil(rank / 2) * (-1) ** rank
            each.goal, each.hurries, each.errand_s = self.within_reach(each.swims, place + aside), True, 1.0

    def update(self, dt_s: float) -> None:
        calm = self._app.settings.reduced_motion
        for each in self.everyone:
            each.errand_s -= dt_s / (3 if calm else 1)
            if each.errand_s <= 0:
                each.goal, each.hurries = self._somewhere_free(each.swims, each.position), False
                each.errand_s = self._rng.uniform(*_ERRAND_S)
        # In steps, since each change of size remakes every picture.
        share = _FULL_SIZE * math.sqrt(_ROOMY / max(len(self.creatures), 1))
        size = round(clamp(share, _SMALLEST, _FULL_SIZE), 1)
        for each in self.creatures:
            each.step(size, dt_s)
        crowd, area = self.crowd, self._area
        crowd.step([(fish.goal.real, fish.goal.imag) for fish in self.koi], dt_s)
        crowd.positions[:] = crowd.positions.clip(area.topleft, area.bottomright)
        for fish, (x, y) in zip(self.koi, crowd.positions.tolist(), strict=True):
            fish.position = complex(x, y)
        self.water.update(dt_s, self.view.to_px(crowd.positions))

    def draw(self, canvas: Canvas, draw_flowers: Callable[[Canvas], None] | None = None) -> None:
        view, creatures = self.view, self.creatures
        self.water.draw_below(canvas)
        self._koi_view.draw(canvas, self.crowd, view.rect.topleft, zoom=view.scale)
        for each in creatures:
            if each.swims:
                each.draw(canvas, view, tilts=len(creatures) <= _ROOMY or canvas.name != "software")
        self.water.draw_above(canvas)
        if self._bank:
            canvas.draw(self._bank, canvas.rect.bottomleft, "bottomleft")
        if draw_flowers:
            draw_flowers(canvas)
        for each in sorted(creatures, key=lambda each: each.position.imag):
            if not each.swims:
                each.draw(canvas, view, tilts=False)

    def _somewhere_free(self, swims: bool, start: complex | None = None) -> complex:
        """Of a few places, the farthest from where any other is, or is going."""
        area = self._area if swims else _BANK
        if start is not None and not swims:
            area = area.clip(start.real - _STROLL, area.top, 2 * _STROLL, area.height)
        places = self._rng.uniform(area.topleft, area.bottomright, (_PLACES_TRIED, 2)) @ np.array([1, 1j])
        taken = np.array([(each.position, each.goal) for each in self.everyone], complex).ravel()
        return complex(places[np.abs(places[:, None] - taken).min(axis=1, initial=np.inf).argmax()])
