"""Starting from one look, refining from catches, a booth's gains, and profiles of version 1."""

import json
import math
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from inference.gaze import Calibration
from inference.gaze.calibration import FIVE_POINTS, NINE_POINTS
from inference.gaze.eyes import GRADIENT_COUNT
from inference.gaze.gains import Gains
from inference.support.errors import InputError
from tests.gaze.geometry import SimulatedPlayer

PLAYER = SimulatedPlayer()
CATCHES = [tuple(point) for point in np.random.default_rng(0).uniform(0.1, 0.9, (70, 2))]


def look(point, size=1.0):
    """At a display that is `size` times the usual one."""
    return PLAYER.look(0.5 + size * (np.array(point) - 0.5))


def small(point):
    return look(point, 0.6)


def miss(calibration, looking=look):
    return np.mean([math.dist(calibration.point(looking(point)), point) for point in NINE_POINTS])


def fitted(looking=look):
    return Calibration.fit([looking(point) for point in FIVE_POINTS], FIVE_POINTS)


def played(calibration, looking=look, catches=12):
    for point in CATCHES[:catches]:
        calibration = calibration.refined([looking(point)], point)
    return calibration


def saved(thing):
    return type(thing).from_fields(json.loads(json.dumps(thing.to_fields(), allow_nan=False)))


def test_one_look_steers_and_needs_eyes():
    assert miss(Calibration.from_look([None, look((0.5, 0.5))])) < 0.15
    with pytest.raises(InputError, match="not seen"):
        Calibration.from_look([None])


def test_catches_mend_the_gains_of_one_look_and_its_stated_error_falls():
    start = Calibration.from_look([small((0.5, 0.5))])
    later = played(start, small)
    assert miss(start, small) > 0.15 and miss(later, small) < 0.05 and later.error < start.error


def test_a_catch_made_while_looking_elsewhere_teaches_nothing():
    calibration = fitted()
    after = calibration.refined([look((0.1, 0.1))], (0.9, 0.9))
    assert miss(after) == miss(calibration) and after.error > calibration.error


def test_catches_follow_a_player_who_has_shifted():
    def shifted(point):
        return look(np.add(point, (0.1, -0.1)))

    assert miss(played(fitted(), shifted, 20), shifted) < 0.04


def test_long_play_in_one_corner_keeps_the_rest_of_the_map():
    calibration = fitted()
    for point in np.array(CATCHES) / 10:
        calibration = calibration.refined([look(point)], point)
    assert calibration.looks == 60 and miss(calibration) < 0.03


def test_a_moving_target_calibrates_with_one_frame_at_each_point():
    calibration = Calibration.fit([look(point) for point in CATCHES], CATCHES)
    assert calibration.error < 0.02 and played(calibration, catches=1).looks == 60


def test_play_calibrates_the_direct_mapping():
    assert miss(played(Calibration.direct())) < 0.04 < miss(Calibration.direct())


def test_a_booths_gains_serve_the_next_visitor_at_another_distance():
    gains, visitor = Gains.usual("precise"), fitted(small)
    for _ in range(10):
        gains = saved(visitor.added_to(gains))

    def further(point):
        return PLAYER.look(0.5 + 0.6 * (np.array(point) - 0.5), slide_mm=(0, 0, 120))

    learned, usual = (Calibration.from_look([further((0.5, 0.5))], gains=each) for each in (gains, None))
    assert gains.count == 10 and miss(learned, further) < 0.5 * miss(usual, further)
    assert Calibration.direct().added_to(gains) is gains


def test_a_stranger_is_not_pulled_toward_the_one_person_that_a_booth_knows():
    gains, operator = Gains.usual("precise"), fitted()
    for _ in range(10):
        gains = operator.added_to(gains)

    def stranger(point):
        eyes = look(point)
        return replace(eyes, pupils=eyes.pupils + (0.5, 0.2), lids=eyes.lids + 0.015)

    assert miss(operator, stranger) > 0.15
    assert miss(Calibration.from_look([stranger((0.5, 0.5))], gains=gains), stranger) < 0.06


@pytest.mark.parametrize(
    "damage", [{"noise": [0] * 7}, {"slopes": [[0, 0]] * 7}, {"count": None}, {"tracker": 1}]
)
def test_damaged_gains_are_named(damage):
    with pytest.raises(ValueError, match=next(iter(damage))):
        Gains.from_fields(Gains.usual("classic").to_fields() | damage)


def test_a_saved_calibration_goes_on_learning_as_it_would_have():
    calibration = Calibration.from_look([small((0.5, 0.5))])
    assert miss(played(saved(calibration), small, 3), small) == miss(played(calibration, small, 3), small)


@pytest.mark.parametrize("faithful", ["appearance", "landmarks"])
def test_the_cue_that_fits_this_player_steers(faithful):
    rng = np.random.default_rng(1)

    def looking(point):
        wrong = np.add(point, (0, rng.normal(0, 0.3)))
        by_model, by_landmarks = (point, wrong) if faithful == "appearance" else (wrong, point)
        return replace(look(by_landmarks), appearance=np.subtract(by_model, 0.5) * (-0.6, 0.25))

    assert miss(played(fitted(looking), looking, 20), looking) < 0.08


def test_a_profile_steers_whether_intels_model_comes_or_goes():
    def with_model(point):
        return replace(look(point), appearance=np.subtract(point, 0.4) * (-0.6, 0.25))

    assert miss(fitted(with_model), look) < 0.03 and miss(fitted(look), with_model) < 0.03


def test_a_version_1_profile_gives_its_points_and_play_refits_it():
    weights = [[-1.2, 0], [0, 1.0], [0, 1.0], [0.5, -0.2]]
    posture = {"yaw": 0, "pitch": 0.036, "roll": 0, "distance_cm": 50}
    fields = {"tracker": "precise", "error": 0.1, "keystone": 0, "shift": [0.02, 0], "posture": posture}
    old = Calibration.from_fields(fields | {"weights": [weights] * 3})
    # What the first release gave for these eyes.
    assert old.point(look((0.3, 0.7))) == pytest.approx((0.383, 0.548), abs=0.005)
    assert miss(played(saved(old))) < 0.04 < miss(old)


def test_the_nose_points_where_the_head_turns_whatever_the_eyes_do():
    ahead = PLAYER.look((0.5, 0.5)).nose
    assert PLAYER.look((0.9, 0.1)).nose == pytest.approx(ahead)
    # A turn to the image's left is to the player's right.
    assert (PLAYER.look((0.5, 0.5), turn_deg=(-10, 10, 0)).nose - ahead > 0.15).all()


def test_two_looks_that_are_missed_alike_move_a_map_that_has_slipped():
    def slipped(point):
        return look(np.add(point, (0, 0.3)))

    assert (
        miss(played(fitted(), slipped, 1), slipped) > 0.25
        and miss(played(fitted(), slipped, 2), slipped) < 0.05
    )


def test_a_few_wrong_looks_do_no_harm():
    calibration = fitted()
    for index, point in enumerate(CATCHES[:40]):
        calibration = calibration.refined([look(point if index % 8 else CATCHES[-index])], point)
    assert miss(calibration) < 0.04


def test_the_look_of_the_eyes_explains_a_miss_that_comes_and_goes():
    def seen(point, glare):
        gradients = np.full((2, GRADIENT_COUNT), 0.05) + 0.1 * glare * (np.arange(GRADIENT_COUNT) % 2)
        return replace(look(np.add(point, (0.12 * glare, 0))), gradients=gradients)

    calibration = fitted(partial(seen, glare=0))
    for index, point in enumerate(CATCHES[:20]):
        calibration = calibration.refined([seen(point, index % 2)], point)
    assert max(miss(saved(calibration), partial(seen, glare=glare)) for glare in (0, 1)) < 0.035


@pytest.mark.parametrize("side", [0, 1])
def test_an_eye_that_does_not_move_is_left_out(side):
    def squinting(point):
        eyes, ahead = look(point), look((0.5, 0.5))
        still = np.arange(2) == side
        pupils = np.where(still[:, None], eyes.anchors + ahead.pupils - ahead.anchors, eyes.pupils)
        return replace(eyes, pupils=pupils, lids=np.where(still, ahead.lids, eyes.lids))

    calibration = saved(fitted(squinting))
    assert calibration.side == 1 - side and miss(calibration, squinting) < 0.04


def test_a_version_2_profile_gives_its_points_and_goes_on_learning():
    calibration = fitted()
    fields = calibration.to_fields()
    (both, left, right), (every_cue, _, _) = fields.pop("weights")
    del fields["side"], fields["looks"]["gradients"]
    old = Calibration.from_fields(fields | {"weights": [every_cue, both, left, right]})
    assert miss(old) == miss(calibration) and miss(played(old)) < 0.03
