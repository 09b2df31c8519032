import gc
import weakref
from dataclasses import replace

import numpy as np
import pygame

from game.booth.config import BoothConfig
from game.booth.screens.booth import Booth
from game.camera.messages import Order
from game.camera.showing import Hint, Showing
from game.games.scene import GameScene
from game.menu.your_drawing import YourDrawingScene
from tests.booth.stand import CHORD
from tests.camera.simulated import run_until, willing_look
from tests.puppet.samples import sample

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


def opened(stand, drawings=True):
    config = BoothConfig(games=("reach", "pond"), round_seconds=2, drawings=drawings)
    stand.booth = Booth(stand.app, config, stand.records, lambda _, state: stand.states.append(state))
    stand.app.push(stand.booth.attract())
    stand.link.look = None
    return Paper(stand.link)


def test_a_drawing_plays_its_round_and_is_forgotten_when_the_operator_ends_the_turn(stand):
    paper = opened(stand)
    paper.is_up, paper.puppet = True, sample("fish").puppet
    stand.until("drawing")
    stand.link.look = lambda: willing_look(stand.app)
    for _ in range(60):
        if stand.booth.state != "play":
            stand.app._frame(30)
    paper.is_up = False
    assert stand.app.scene.name == "pond" and stand.app.scene.game.lead.puppet is paper.puppet
    kept = weakref.ref(stand.app.scene.game.lead)
    stand.app.press(pygame.K_n, CHORD)
    stand.link.look = None
    stand.wait(1)
    gc.collect()
    assert stand.booth.state == "attract" and kept() is None


def test_a_sheet_that_comes_to_nothing_does_not_hold_the_booth(stand):
    opened(stand).is_up = True
    stand.until("drawing")
    stand.app._frame(60 * 40)
    assert stand.states == ["attract", "drawing", "attract"]


def test_paper_is_not_looked_for_unless_the_operator_turns_it_on(stand):
    opened(stand, drawings=False).is_up = True
    stand.wait(1)
    assert stand.states == ["attract"] and Order.NOTICE_PAPER not in stand.link.orders


def test_from_the_menu_a_drawing_jumps_into_a_game_and_the_camera_stops(stand, monkeypatch):
    monkeypatch.setattr("game.menu.samples.open_character", lambda _: sample("fish"))
    paper, app = Paper(stand.link), stand.app
    app.push(YourDrawingScene(app))
    paper.is_up, paper.puppet = True, sample("girl").puppet
    run_until(app, lambda: isinstance(app.scene, GameScene), 4)
    assert app.scene.name == "reach" and not stand.link.running
