"""A map that slips is noticed, and mended by the choice that the eyes follow or by the prizes that they miss."""

import math
from dataclasses import replace

import numpy as np
import pygame
import pytest

from game.calibration import use_gaze
from game.camera.showing import Hint, Showing
from game.menu.living_pond import LivingPond
from game.menu.preferences import SettingsScene
from game.menu.your_drawing import YourDrawingScene
from game.ui.tiles import Tile
from game.window import App, Scene, WindowOptions
from inference.gaze import Calibration
from inference.gaze.calibration import FIVE_POINTS
from tests.camera.simulated import SimulatedLink, run_until

SIZE = (320, 180)
SLIP = np.array([-0.18, 0.18])


@pytest.fixture
def link(monkeypatch):
    return SimulatedLink().install(monkeypatch)


@pytest.fixture
def app(link):
    with App(WindowOptions(size=SIZE, headless=True, seed=0)) as app:
        app.push(Scene(app))
        use_gaze(app).pointer.use(
            Calibration.fit([link.player.look(point) for point in FIVE_POINTS], FIVE_POINTS)
        )
        yield app


def offer(app, titles):
    chosen = []
    for index, title in enumerate(titles):
        tile = app.scene.ui.add(Tile("play", title, lambda title=title: chosen.append(title)))
        tile.rect = pygame.Rect(50 * index, 0, 40, 20)
    return chosen


def following(app, title, slip):
    choices = app.pointer.gaze.moving_choices
    titles = [tile.title for tile in choices.tiles]
    return (
        tuple(choices.places_px()[titles.index(title) if title in titles else -1] / SIZE + slip)
        if titles
        else (0.5, 0.6)
    )


def miss(app, link, slip):
    return math.dist(
        app.pointer.gaze.pointer.calibration.point(link.player.look((0.4, 0.6) + slip)), (0.4, 0.6)
    )


def test_a_stare_at_nothing_sets_the_choices_moving_and_the_followed_one_mends_the_map(app, link):
    chosen = offer(app, "ABCD")
    link.look = lambda: following(app, "C", SLIP)
    assert run_until(app, lambda: chosen, 10) < 5.5
    assert chosen == ["C"] and miss(app, link, SLIP) < 0.04


def test_with_no_calibration_any_of_many_choices_can_be_followed(app, link):
    app.pointer.gaze.pointer.use(None)
    chosen = offer(app, "ABCDEF")
    link.look = lambda: following(app, "E", SLIP)
    run_until(app, lambda: chosen, 6)
    assert chosen == ["E"] and miss(app, link, SLIP) < 0.05


def test_an_offer_that_is_not_followed_chooses_nothing_and_goes_away(app, link):
    chosen, choices = offer(app, "ABCD"), app.pointer.gaze.moving_choices
    run_until(app, lambda: choices.tiles, 4)
    run_until(app, lambda: not choices.tiles, 10)
    assert not chosen


@pytest.mark.parametrize("seeking", [True, False])
def test_two_prizes_that_are_missed_alike_teach_the_map_if_the_game_is_to_look_at_them(app, link, seeking):
    prizes = [(0.3, 0.3), (0.8, 0.4)]
    app.scene.seeks_prizes, app.scene.prizes_px = seeking, lambda: np.multiply(prizes, SIZE).tolist()
    for prize in prizes:
        link.look = tuple(prize + SLIP * 1.3)
        app.step(70)
    assert (miss(app, link, SLIP * 1.3) < 0.04) == seeking


def test_a_rectangle_on_the_wall_does_not_switch_gaze_off_for_good(app, link, monkeypatch):
    wall = Showing(Hint.NO_FIGURE, np.array([(0.1, 0.1), (0.4, 0.1), (0.4, 0.5), (0.1, 0.5)]))
    poll = link.poll
    monkeypatch.setattr(link, "poll", lambda time_s: [replace(each, showing=wall) for each in poll(time_s)])
    app.push(YourDrawingScene(app))
    link.look = (0.06, 0.09)
    assert run_until(app, lambda: app.depth == 1, 10) > 6


@pytest.mark.parametrize("slip", [0.25, -0.25])
def test_after_a_sideways_slip_going_back_brings_the_moving_choices_and_the_meant_tile(app, link, slip):
    app.push(SettingsScene(app, LivingPond(app, 1, pygame.Rect(200, 200, 800, 200))))
    choices, before = app.pointer.gaze.moving_choices, app.settings
    app.scene.ui.widgets[0].choose()
    link.look = lambda: following(app, "Back", (slip, 0)) if choices.tiles else (0.07 + slip, 0.1)
    run_until(app, lambda: app.scene.ui.widgets[0].title == "Pace", 9)
    if slip < 0:
        link.look = lambda: following(app, "Picture", (slip, 0)) if choices.tiles else (0.7 + slip, 0.66)
        run_until(app, lambda: app.scene.ui.widgets[0].title != "Pace", 4)
        assert app.scene.ui.widgets[0].title == "Fullscreen"
    assert miss(app, link, np.array([slip, 0])) < 0.04 and app.settings == before
