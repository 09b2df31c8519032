"""A booth with plain games, in front of simulated eyes."""

from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
import pygame
import pytest

from game.booth.config import BoothConfig
from game.booth.records import Records
from game.booth.screens.booth import Booth
from game.camera.messages import Order
from game.camera.showing import Hint, Showing
from game.games.game import Game
from game.window import App
from game.window.options import WindowOptions
from tests.camera.simulated import SimulatedLink, run_until, willing_look

CHORD = pygame.KMOD_LCTRL | pygame.KMOD_LSHIFT


@dataclass
class PlainRound:
    terms: object
    score: int = 7
    time_s: float = 0.0

    @property
    def over(self):
        return self.time_s >= self.terms.seconds

    def step(self, point, dt_s):
        self.time_s += dt_s
        return ()

    def prizes(self):
        return [np.array(self.aim())]

    def aim(self):
        return (240, 200) if self.time_s % 2 < 1 else (1040, 520)


class PlainGame(Game):
    def __init__(self, name, lead=None):
        self.name, self.lead = name, lead

    def new_round(self, terms):
        return PlainRound(terms)

    def layout(self, view):
        pass

    def draw(self, surface, round):
        if self.name == "meadow":
            raise RuntimeError("a broken game")


CORNERS = np.array([(0.3, 0.1), (0.7, 0.1), (0.7, 0.9), (0.3, 0.9)])


class Paper:
    """Adds a sheet to a simulated link's reports, as the worker would."""

    def __init__(self, link):
        self.is_up, self.puppet, poll = False, None, link.poll
        self._link = link
        link.poll = lambda time_s: [replace(each, showing=self._showing()) for each in poll(time_s)]

    def _showing(self):
        orders = [order for order in self._link.orders if order.name.endswith(("PAPER", "DRAWING"))]
        if orders[-1:] in ([], [Order.IGNORE_PAPER]):
            return None
        if not self.is_up:
            return Showing(Hint.NO_PAPER)
        return Showing(
            Hint.HOLD_STILL, CORNERS, 0.5, self.puppet if orders[-1] is Order.TAKE_DRAWING else None
        )


class Stand:
    def __init__(self, app, link, records):
        self.app, self.link, self.records, self.states = app, link, records, []

    def open(self, games=("pond",), seconds=2):
        config = BoothConfig(games=games, round_seconds=seconds)
        self.booth = Booth(self.app, config, self.records, lambda _, state: self.states.append(state))
        self.app.push(self.booth.attract())
        self.link.look = lambda: willing_look(self.app)
        return self

    def until(self, state, seconds=30):
        return run_until(self.app, lambda: self.booth.state == state, seconds)

    def choose(self, tile, state):
        look, self.link.look = self.link.look, self.app.display.to_screen(tile.rect.center)
        took_s, self.link.look = self.until(state), look
        return took_s

    def wait(self, seconds):
        self.app.step(round(60 * seconds))


@pytest.fixture
def stand(monkeypatch, tmp_path):
    link = SimulatedLink().install(monkeypatch)
    monkeypatch.setattr("game.booth.screens.shelf.open_game", PlainGame)
    monkeypatch.setattr("game.booth.screens.gallery.LivingPond", lambda *_, **__: None)
    with (
        App(WindowOptions(size=(256, 144), headless=True, seed=0)) as app,
        closing(Records(tmp_path)) as records,
    ):
        yield Stand(app, link, records)
