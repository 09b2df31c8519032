"""How a visitor comes to steer: by targets, by one look, or by the head."""

import json

import pygame
import pytest

from game.booth.config import BoothConfig
from game.booth.screen_gains import ScreenGains, gains_path
from game.booth.screens.coach import SWITCHING
from inference.gaze import Calibration
from inference.gaze.calibration import FIVE_POINTS
from tests.booth.rehearsal import rehearsal
from tests.booth.stand import CHORD
from tests.camera.simulated import nose_at, willing_look
from tests.gaze.geometry import SimulatedPlayer
from tests.gaze.recordings import needs_gaze_sets, stills
from tests.shared_data import needs_face_models

PATH = ("classic", 0, 0, (256, 144))


@pytest.fixture
def learned():
    """As a booth leaves its file after four good calibrations."""
    screen = ScreenGains(gains_path(*PATH), "classic")
    for seed in range(4):
        player = SimulatedPlayer(0.02, seed, "classic")
        screen.include(Calibration.fit([player.look(point) for point in FIVE_POINTS], FIVE_POINTS))


def test_a_good_calibration_teaches_the_booth_and_only_the_aggregate_is_kept(stand):
    stand.open().until("score")
    assert stand.booth.coach.screen.gains.count == 1 and stand.booth.coach.start == "targets"
    saved = json.loads(gains_path(*PATH).read_text())
    assert set(saved) == {"format", "version", "visitors", "gains"} and "posture" not in str(saved)


@pytest.mark.parametrize("distance_cm", [55, 85], ids=["well placed", "too far back"])
def test_at_a_booth_that_has_learned_a_visitor_steers_within_five_seconds(learned, stand, distance_cm):
    stand.link.distance_cm = distance_cm
    assert stand.open().until("play") < 5
    stand.wait(0.8)
    assert stand.booth.gaze.point == pytest.approx(willing_look(stand.app), abs=0.05)


def test_a_visitor_may_ask_for_the_targets(learned, stand):
    stand.open().until("score")
    stand.choose(stand.app.scene.calibrate, "calibrate")
    assert stand.until("play") > 9 and stand.records.total("good_calibrations") == 1


def test_the_operator_can_make_it_learn_again(learned, stand):
    stand.open().app.press(pygame.K_l, CHORD)
    stand.wait(0.1)
    assert stand.booth.coach.start == "targets" and not ScreenGains(gains_path(*PATH), "classic").learned


def test_ten_visitors_are_enough_however_they_did():
    screen = ScreenGains(gains_path(*PATH), "classic")
    for _ in range(11):
        assert not screen.learned
        screen.count_visitor()
    assert ScreenGains(gains_path(*PATH), "classic").learned
    assert not ScreenGains(gains_path("classic", 1, 0, (256, 144)), "classic").learned


def test_after_poor_targets_the_booth_says_so_and_the_head_steers(stand):
    stand.open().link.look = (0.5, 0.5)
    stand.until("calibrate")
    stand.wait(12.5)
    assert stand.app.scene.heading == SWITCHING
    stand.until("play")
    stand.link.pose = lambda: nose_at(willing_look(stand.app))
    stand.until("score")
    assert stand.app.pointer.device == "head" and len(stand.records.leaders("pond")) == 1
    assert stand.booth.coach.screen.gains.count == 0 and stand.records.total("head_turns") == 1


def test_a_visitor_in_dark_glasses_plays_by_head(stand):
    stand.open().link.dark_glasses = True
    assert 4 < stand.until("position") < 5
    stand.until("play")
    stand.link.pose = nose_at((0.8, 0.5))
    stand.wait(0.7)
    assert stand.booth.gaze.point == pytest.approx((0.8, 0.5), abs=0.05) and not stand.app.scene.paused


def test_a_face_that_never_follows_the_game_is_given_the_head_and_is_not_ranked(learned, stand):
    stand.open(seconds=13).link.look = (0.5, 0.5)
    stand.until("score", 40)
    assert stand.states == ["attract", "position", "calibrate", "play", "calibrate", "play", "score"]
    assert not stand.records.leaders("pond") and stand.records.total("unsteered_rounds") == 1


def test_a_map_that_puts_the_eyes_off_the_screen_does_not_pause_for_ever(learned, stand):
    stand.open(seconds=20).until("play")
    stand.link.look = (2.0, 0.5)
    assert stand.until("calibrate") < 10 and stand.booth.gaze.device == "head"


def test_a_visitor_whose_map_slips_follows_the_light_and_keeps_playing_by_eye(learned, stand):
    stand.open(seconds=30).until("play")
    choices = stand.app.pointer.gaze.moving_choices

    def slipped():
        meant = stand.app.display.to_screen(choices.places_px()[0]) if choices.tiles else (0.2, 0.8)
        return meant[0] - 0.3, meant[1] + 0.25

    stand.link.look = slipped
    stand.wait(8)
    assert stand.booth.gaze.device == "gaze" and stand.booth.gaze.point == pytest.approx((0.2, 0.8), abs=0.06)


def test_a_visitor_teaches_the_booth_once_however_well_they_then_play(stand):
    stand.open(seconds=7).until("play")
    for _ in range(6):
        stand.wait(0.8)
        stand.booth.gaze.confirm(willing_look(stand.app))
        stand.wait(0.2)
    stand.until("score")
    assert stand.booth.gaze.calibration.looks >= 10, "enough looks to teach it again"
    assert stand.records.leaders("pond") and stand.booth.coach.screen.gains.count == 1


@needs_gaze_sets
@needs_face_models
def test_strangers_with_a_moving_head_teach_the_booth_and_the_next_starts_with_one_look(tmp_path):
    sittings = sorted({still.sitting for still in stills("freehead")})
    with rehearsal(tmp_path, BoothConfig(games=("reach",), round_seconds=1), rate_hz=5) as day:

        def visit(sitting):
            return day.turn(lambda: {"sitting": sitting, "look": day.willing_look()})

        for sitting in 2 * sittings[:-1]:
            if day.booth.coach.start == "targets":
                visit(sitting)
        day.booth._config = BoothConfig(games=("reach",), round_seconds=15)
        turn = visit(sittings[-1])
    assert (turn.start, turn.device) == ("one look", "gaze") and turn.steering_s < 5
    assert turn.points >= 50, "it takes four bubbles in four places"
