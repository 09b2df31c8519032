import json
import math

import numpy as np
import pytest

from inference.gaze import Calibration
from inference.gaze.calibration import FIVE_POINTS, NINE_POINTS, verdict
from inference.support.errors import InputError
from tests.gaze.geometry import SimulatedPlayer

GRID = [(x, y) for x in (0.2, 0.5, 0.8) for y in (0.2, 0.5, 0.8)]


@pytest.fixture(params=["classic", "precise"])
def player(request):
    return SimulatedPlayer(tracker=request.param)


def fitted(player, points=FIVE_POINTS):
    return Calibration.fit([player.look(point) for point in points], points)


def miss(calibration, look):
    """The mean miss over the display, for a function from a point to the eyes that look at it."""
    return np.mean([math.dist(calibration.point(look(point)), point) for point in GRID])


@pytest.mark.parametrize("points", [FIVE_POINTS, NINE_POINTS], ids=["five", "nine"])
def test_points_that_were_not_fitted_are_right(player, points):
    assert miss(fitted(player, points), player.look) < 0.02


def test_blinks_misses_and_eyes_on_their_way_are_dropped(player):
    samples, points = [], []
    for before, point in zip(((0.3, 0.8), *FIVE_POINTS), FIVE_POINTS, strict=False):
        look = [player.look(before)] * 3 + [player.look(np.add(before, point) / 2)]
        look += [player.look(point)] * 5 + [None, player.look((0.5, 2.0), blinking=True)]
        look += [player.look(point)] * 5
        samples += look
        points += [point] * len(look)
    np.testing.assert_allclose(Calibration.fit(samples, points).weights, fitted(player).weights, atol=1e-6)


def test_a_target_that_was_not_looked_at_is_left_out(player):
    looks = [*FIVE_POINTS[:2], (0.1, 0.9), *FIVE_POINTS[3:]]
    calibration = Calibration.fit([player.look(point) for point in looks], FIVE_POINTS)
    assert miss(calibration, player.look) < 0.03


def test_the_error_tells_a_steady_player_from_a_stare(player):
    assert verdict(fitted(player).error).words.startswith("Excellent")
    player.noise_px = 0.05
    stare = Calibration.fit([player.look((0.5, 0.5)) for _ in range(100)], FIVE_POINTS * 20)
    assert not verdict(
        stare.erring(stare.misses_on([player.look((0.5, 0.5)) for _ in GRID], GRID)).error
    ).good


@pytest.mark.parametrize("usable", [(True, False), (False, True)])
def test_a_hidden_eye_is_not_read(player, usable):
    def look(point):
        eyes = player.look(point, usable=usable)
        eyes.pupils[usable.index(False)] += 9
        return eyes

    assert miss(fitted(player), look) < 0.03


def test_another_trackers_profile_gives_way_to_the_direct_mapping():
    eyes = SimulatedPlayer(tracker="classic").look((0.2, 0.7))
    assert fitted(SimulatedPlayer(tracker="precise")).point(eyes) == Calibration.direct().point(eyes)


@pytest.mark.parametrize(
    ("points", "seen", "message"),
    [
        (FIVE_POINTS, 2, "seen at 2 targets"),
        (FIVE_POINTS, 0, "seen at 0 targets"),
        (((0.1, 0.1), (0.5, 0.5), (0.9, 0.9)), 3, "not in a line"),
        (((math.nan, 0.5),), 0, "points must be a finite"),
    ],
)
def test_too_little_to_fit_is_refused(points, seen, message):
    samples = [SimulatedPlayer().look(point) if n < seen else None for n, point in enumerate(points)]
    with pytest.raises(InputError, match=message):
        Calibration.fit(samples, points)


def test_each_sample_needs_its_point():
    with pytest.raises(InputError, match="1 samples came with 5 points"):
        Calibration.fit([None], FIVE_POINTS)


def test_saved_fields_give_the_same_points(player):
    calibration = fitted(player).recentred([player.look((0.6, 0.4))])
    again = Calibration.from_fields(json.loads(json.dumps(calibration.to_fields())))
    eyes = player.look((0.8, 0.1), slide_mm=(0, 0, 90))
    assert again.point(eyes) == calibration.point(eyes)


@pytest.mark.parametrize(
    "damage", [{"weights": [1, 2]}, {"shift": [math.nan, 0]}, {"keystone": "wide"}, {"tracker": "fast"}]
)
def test_a_damaged_field_is_named(damage):
    with pytest.raises(ValueError, match=f'{next(iter(damage))}"? must be'):
        Calibration.from_fields(fitted(SimulatedPlayer()).to_fields() | damage)


@pytest.mark.parametrize(
    ("move", "helps"),
    [
        ({"slide_mm": (80, 0, 0)}, False),
        ({"slide_mm": (0, 0, 150)}, True),
        ({"turn_deg": (15, 0, 0)}, True),
        ({"turn_deg": (0, 10, 0)}, True),
        ({"turn_deg": (0, 0, 15)}, True),
    ],
    ids=["sideways", "back", "turned", "nodding", "tilted"],
)
def test_the_point_stays_right_when_a_simulated_head_moves(player, move, helps):
    calibration, still = fitted(player), player.look((0.5, 0.5))
    compensated = miss(calibration, lambda point: player.look(point, **move))
    assert compensated < 0.075
    if helps:
        assert compensated < 0.6 * miss(
            calibration, lambda p: player.as_if_posed(player.look(p, **move), still)
        )


@pytest.mark.parametrize("roll_deg", [-15, 15])
def test_a_tilt_of_the_head_or_of_the_camera_is_undone(roll_deg):
    player = SimulatedPlayer()
    calibration = Calibration.fit([player.look(point) for point in FIVE_POINTS], FIVE_POINTS)
    tilted = [player.look(point, turn_deg=(0, 0, roll_deg)) for point in GRID]
    assert np.hypot(*calibration.misses_on(tilted, GRID).T).mean() < 0.04


@pytest.mark.parametrize("roll_deg", [-65, 90])
def test_a_head_on_a_pillow_calibrates(roll_deg):
    def lying(points):
        return [SimulatedPlayer().look(point, turn_deg=(0, 0, roll_deg)) for point in points]

    calibration = Calibration.fit(lying(FIVE_POINTS), FIVE_POINTS)
    assert np.hypot(*calibration.misses_on(lying(GRID), GRID).T).mean() < 0.06
