"""Draws what stands in a pool: currents, reeds, lilies and their gate, stones, herons, and the dark."""

import math
from functools import cache

import numpy as np
import pygame

from game.games.game import FieldView
from game.games.hud import draw_badge
from game.games.pond.bank import paint_bank
from game.games.pond.marks import Marks
from game.games.river.levels import BANK, CELL, CENTRES, COLUMNS, GATES, ROWS, Pool
from game.games.river.round import LILY_RADIUS, RiverRound
from game.games.river.wildlife import Wader
from game.games.rules import FIELD
from game.render.canvas import Canvas
from game.render.scenery import glow, load_piece, scaled, tinted
from game.render.shapes import shadow
from game.ui.icons import draw_icon
from game.window import App

_GOLD, _FOAM, _NIGHT = (255, 214, 120), (150, 226, 236), (1, 6, 16)
_HERON_LENGTH = 250
# The dark is worked out at this spacing, and enlarged.
_DARK_STEP = 16
_LOOK_LIGHT, _KOI_LIGHT, _LAMP_LIGHT = 300, 150, 120


class Features:
    def __init__(self, app: App, view: FieldView, pool: Pool, seed: int, marks: Marks) -> None:
        self._look, self._view, self._pool, self._marks = app.look, view, pool, marks
        self._still, self._piece = app.settings.reduced_motion, cache(self._sized)
        land = pool.has(BANK).reshape(ROWS, COLUMNS)
        self._bank = paint_bank(land, view, seed, app.look.high_contrast, pool.hue_deg)
        rng = np.random.default_rng(seed)
        for place in np.repeat(pool.places("r"), 2, axis=0):
            tuft = pygame.transform.rotozoom(self._piece("bank/reeds", 118), rng.uniform(-40, 40), 1)
            self._bank.blit(tuft, tuft.get_rect(center=view.to_px(place + rng.uniform(-30, 30, 2))))
        self._starts = rng.random((len(CENTRES), 2))
        self._halo = glow(_GOLD, 170 * view.scale, 0.8)
        self._foam = shadow((round(2.6 * CELL * view.scale),) * 2, _FOAM)
        is_upright = len(set(pool.places(GATES)[:, 0])) == 1
        row = np.outer((-27, 0, 27), (0, 1) if is_upright else (1, 0))
        self._posts = (pool.places(GATES)[:, None] + row).reshape(-1, 2)

    def draw_below(self, canvas: Canvas, river: RiverRound) -> None:
        pool, to_px = self._pool, self._view.to_px
        time_s = 0.0 if self._still else river.time_s
        for place in to_px(pool.places("<>^v")):
            canvas.draw(self._foam, place, "center", alpha=80)
        for cell in np.flatnonzero(pool.flow):
            flow, (start, aside) = pool.flow[cell], self._starts[cell]
            along = 0.5 if self._still else (1.5 * time_s + start) % 1
            drift = flow * CELL * (2 * along - 1 + 0.6j * (aside - 0.5))
            place, alpha = to_px(CENTRES[cell] + (drift.real, drift.imag)), 420 * math.sin(math.pi * along)
            angle_deg = -math.degrees(np.angle(flow))
            canvas.draw(self._piece("bank/chevron", 76), place, "center", alpha=alpha, angle_deg=angle_deg)
        canvas.draw(self._halo, to_px(pool.outlet), "center")
        for number in range(3):
            along = (number + 0.5 + 1.2 * time_s) / 3 % 1
            place, alpha = to_px(pool.outlet + (150 * along - 110, 0)), 400 * math.sin(math.pi * along)
            canvas.draw(self._piece("bank/chevron", 104), place, "center", alpha=alpha, tint=_GOLD)
        for lily, held in zip(pool.places("L"), river.held, strict=True):
            self._draw_stem(canvas, lily, held)

    def draw_above(self, canvas: Canvas, river: RiverRound) -> None:
        look, pool, to_px = self._look, self._pool, self._view.to_px
        opened = round(8 * river.gate) / 8
        for post in self._posts:
            sunk = self._piece("bank/post", 50 - 24 * opened)
            canvas.draw(sunk, to_px(post), "center", alpha=np.interp(river.gate, (0.3, 0.55), (255, 60)))
        canvas.draw(self._bank)
        for lily, held in zip(to_px(pool.places("L")), river.held, strict=True):
            canvas.draw(self._piece("pond/pad_a", 150), lily, "center", alpha=190 if held else 255)
            canvas.draw(self._piece("pond/blossom_pink", 44 + 64 * opened), lily, "center")
            look.ring(canvas, lily, 0.8 * LILY_RADIUS * self._view.scale, river.gate, "gold", 6)
        for stone in to_px(pool.places("S")):
            canvas.draw(self._piece("bank/slab", 124), stone, "center")
            draw_icon(canvas, look, "moon", stone, 26, "deep")
            look.ring(canvas, stone, look.px(54), river.stay, "text", 5)
        for wader in river.waders:
            self._draw_heron(canvas, wader, river.ending == "caught")
        if pool.dark:
            self._draw_dark(canvas, river)
        for wader in river.waders:
            if wader.strike and not river.ending:
                self._marks.draw_warning(canvas, wader.strike)
            if wader.watched:
                look.ring(canvas, to_px(wader.position), look.px(128), 1, "gold", 3, 200)
            if wader.watched or wader.hunts:
                self._draw_badge(canvas, "eye", wader.position - (0, 128), "gold" if wader.watched else "bad")
            elif wader.puzzled:
                self._draw_badge(canvas, "question", wader.position - (0, 128), "text")
        if river.resting_place is not None:
            self._draw_badge(canvas, "moon", river.resting_place - (0, 100))
        for stray in river.strays:
            look.ring(canvas, to_px(stray.position), look.px(54), 1, "good", 2, 150)
            look.ring(canvas, to_px(stray.position), look.px(54), stray.trust, "good", 6)
            if stray.shy:
                self._draw_badge(
                    canvas, "unseen", stray.position - (0, 78), "bad" if stray.stared_at else "text"
                )

    def _sized(self, name: str, width: float) -> pygame.Surface:
        piece = load_piece(f"{name}.webp")
        return scaled(piece, width * self._view.scale / piece.width)

    def _draw_stem(self, canvas: Canvas, lily: np.ndarray, held: bool) -> None:
        """A string of beads from a lily to its gate, which lights up while the lily holds it."""
        gate = self._pool.places(GATES).mean(axis=0)
        along = np.linspace(0, 1, round(math.dist(lily, gate) / 22))[:, None]
        corner = np.array([lily[0], gate[1]])
        beads = (1 - along) ** 2 * lily + 2 * along * (1 - along) * corner + along**2 * gate
        for bead in self._view.to_px(beads):
            canvas.circle(_GOLD if held else (92, 160, 96), bead, (6 if held else 4) * self._view.scale)

    def _draw_heron(self, canvas: Canvas, wader: Wader, striking: bool) -> None:
        sway_deg = 0 if self._still else 6 * math.sin(wader.waded / 12)
        angle_deg = 3 * round((sway_deg - math.degrees(np.angle(wader.heading))) / 3)
        if wader.strike and wader.strike.has_struck and striking:
            self._marks.draw_shadow(canvas, wader.strike)
        place, bird = self._view.to_px(wader.position), self._piece("bank/heron", _HERON_LENGTH)
        below = place + np.multiply((16, 26), self._view.scale)
        canvas.draw(bird, below, "center", angle_deg=angle_deg, tint=_NIGHT, alpha=90)
        canvas.draw(bird, place, "center", angle_deg=angle_deg)

    def _draw_badge(self, canvas: Canvas, icon: str, place: np.ndarray, ink: str = "gold") -> None:
        draw_badge(canvas, self._look, icon, self._view.to_px(place), 26, ink)

    def _draw_dark(self, canvas: Canvas, river: RiverRound) -> None:
        view = self._view
        x, y = (np.arange(0, side / view.scale, _DARK_STEP) + _DARK_STEP / 2 for side in view.size)
        places = x[:, None] + 1j * y - (complex(x[-1], y[-1]) - complex(*FIELD)) / 2
        lights = [(river.light, _LOOK_LIGHT + river.slack / 2), (river.school.head, _KOI_LIGHT)]
        lights += [(lamp.position, _LAMP_LIGHT) for lamp in river.landmarks]
        lights += [(stray.position, _LAMP_LIGHT) for stray in river.strays]
        dark = np.prod(
            [1 - np.exp(-((abs(places - complex(*at)) / (0.7 * reach)) ** 3)) for at, reach in lights], 0
        )
        canvas.draw(tinted(_NIGHT, 0.94 * dark), size=view.size)
