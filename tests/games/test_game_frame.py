import math
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

from game.games.game import FieldView, Game
from game.games.rules import GAZE_ERROR, Moment
from game.games.scene import NOT_STEERED, GameScene
from game.games.scores import best_scores, record_score
from tests.benchmarks.player import SimulatedPlayer
from tests.window.harness import Blank, Eyes, app  # noqa: F401


class Touching:
    """A point for every half second spent near one spot. It ends after two seconds."""

    def __init__(self, terms):
        self.terms, self.score, self.time_s, self.over, self.near_ticks = terms, 0, 0.0, False, 0

    def aim(self):
        return 900, 400

    def prizes(self):
        return [np.array(self.aim())]

    def step(self, point, dt_s):
        self.time_s += dt_s
        self.over = self.time_s >= 2
        self.near_ticks += bool(point and math.dist(point, self.aim()) < 50)
        gained, self.score = self.near_ticks // 30 - self.score, self.near_ticks // 30
        return [Moment("catch", self.aim(), 1)] if gained else []


class Plain(Game):
    def new_round(self, terms):
        return Touching(terms)

    def layout(self, view):
        pass

    def draw(self, surface, round):
        surface.fill("black")


@pytest.fixture(name="window")
def over_a_menu(app):  # noqa: F811
    app.push(Blank(app))
    return app


def start(window, **more):
    window.push(GameScene(window, "pond", game=Plain(), **more))
    window.step()
    return window.scene


def dwell_on(window, eyes, title):
    eyes.look(next(tile for tile in window.scene.ui.widgets if tile.title == title).rect.center)
    offered = window.scene.ui.widgets
    for _ in range(200):
        window.step()
        if window.scene.ui.widgets is not offered:
            return window.step()
    raise AssertionError(f"{title} was never chosen")


def test_a_round_is_played_scored_replayed_and_left_by_gaze_alone(window):
    eyes = Eyes(window, (450, 200), error_px=(20, 30))
    scene = start(window)
    window.step(125)
    assert scene.result.score == 4 and best_scores("pond", "gaze") == [4]
    assert best_scores("pond", "mouse") == [] and eyes.confirmed[0] == (450, 200)
    dwell_on(window, eyes, "Play again")
    assert scene.result is None and scene.round.time_s < 0.2
    window.step(125)
    dwell_on(window, eyes, "Menu")
    assert window.depth == 1


@pytest.mark.parametrize("by_gaze", [True, False])
def test_at_a_booth_a_point_that_merely_rests_on_the_prize_scores_but_is_not_ranked(window, by_gaze):
    if by_gaze:
        Eyes(window, (450, 200))
    window.pointer.move_to((450, 200))
    scene = start(window, on_finish=lambda result: None)
    window.step(125)
    assert scene.result.score == 4 and scene.result.summary == NOT_STEERED and not scene.result.steered


def test_at_home_a_slow_player_gets_no_verdict(window):
    Eyes(window, (450, 200))
    scene = start(window)
    window.step(125)
    assert scene.result.summary != NOT_STEERED and best_scores("pond", "gaze") == [4]


def test_looking_away_pauses_and_a_blink_does_not(window):
    eyes = Eyes(window, (10, 10))
    scene = start(window)
    eyes.look(None, away=True)
    window.step(15)
    assert not scene.paused
    window.step(20)
    paused_at_s = scene.round.time_s
    window.step(20)
    assert scene.paused and scene.round.time_s == paused_at_s
    dwell_on(window, eyes, "Carry on")
    assert scene.round.time_s > paused_at_s


def test_escape_pauses_and_then_leaves(window):
    scene = start(window)
    window.press(pygame.K_ESCAPE)
    window.step()
    assert scene.paused and window.scene is scene
    window.press(pygame.K_ESCAPE)
    window.step()
    assert window.depth == 1


def test_a_booth_round_resumes_by_itself_and_reports_once(window):
    eyes, results = Eyes(window, (450, 200), error_px=(20, 30)), []
    scene = start(window, seconds=2, on_finish=results.append)
    assert scene.round.terms.error == (40, 60)
    eyes.look(None, away=True)
    window.step(40)
    assert scene.paused
    eyes.look((450, 200))
    window.step(130)
    assert len(results) == 1 and np.allclose(results[0].looks, (450 / 640, 200 / 360))
    assert best_scores("pond", "gaze") == []


def test_the_lesson_marks_the_goal_until_the_first_point(window):
    def marked():
        return pygame.surfarray.array3d(window.surface)[400:500, 150:250].any()

    start(window)
    window.step(30)
    assert marked()
    window.scene.round.near_ticks = 30
    window.step(75)
    assert not marked()


def test_only_the_five_best_scores_are_kept():
    for score in (3, 9, 0, 4, 1, 7, 5):
        record_score("reach", "mouse", score)
    assert best_scores("reach", "mouse") == [9, 7, 5, 4, 3]


def test_the_field_is_centred_in_a_window_of_another_shape():
    view = FieldView((640, 600))
    assert view.to_px((640, 360)) == (320, 300)
    assert view.to_field((0, 0)) == (0, 0) and view.to_field((320, 300)) == (640, 360)


def test_the_simulated_player_has_the_measured_error_and_a_tenth_of_a_second_late():
    still = SimpleNamespace(aim=lambda: (640, 360))
    points = [SimulatedPlayer(seed).point(still) for seed in range(2500)]
    assert np.abs(np.array(list(filter(None, points))) - (640, 360)).mean(0) == pytest.approx(
        np.array(GAZE_ERROR), rel=0.06
    )
    exact = SimulatedPlayer(error=(0, 0))
    seen = [exact.point(SimpleNamespace(aim=lambda tick=tick: (tick, 0))) for tick in range(1200)]
    assert all(point[0] == max(0, tick - 6) for tick, point in enumerate(seen) if point)
    assert None in seen
