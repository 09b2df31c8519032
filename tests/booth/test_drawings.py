import gc
import weakref

import pygame

from game.booth.config import BoothConfig
from game.booth.screens.booth import Booth
from game.camera.messages import Order
from game.games.scene import GameScene
from game.menu.your_drawing import YourDrawingScene
from tests.booth.stand import CHORD, Paper
from tests.camera.simulated import run_until, willing_look
from tests.puppet.samples import sample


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
