import math

import numpy as np
import pytest

from inference.gaze.smoothing import Smoother
from tests.gaze.scoring import dart_and_jitter


def follow(smoother, points, start_s=0.0, blinking=False):
    return [smoother.update(point, start_s + n / 30, blinking) for n, point in enumerate(points)]


@pytest.fixture
def resting():
    """A smoother whose eyes have rested on the middle until 1 s."""
    smoother = Smoother()
    follow(smoother, [(0.5, 0.5)] * 30)
    return smoother


@pytest.mark.parametrize("noise", [0.005, 0.02])
def test_darts_take_three_frames_and_fixations_keep_a_third_of_the_jitter(noise):
    frames, jitter = dart_and_jitter(Smoother(), noise, darts=20)
    assert np.mean(frames <= 3) >= 0.95 and jitter < 1 / 3


def test_one_stray_frame_moves_nothing(resting):
    assert follow(resting, [(0.9, 0.1), (0.5, 0.5)], 1) == [(0.5, 0.5)] * 2


def test_a_frame_caught_in_flight_does_not_hold_a_dart_back(resting):
    assert follow(resting, [(0.7, 0.5), (0.9, 0.5)], 1)[-1] == (0.9, 0.5)


def test_a_blink_holds_the_point_and_the_falling_lid_does_not_drag_it(resting):
    shown = follow(resting, [(0.5, 0.9)], 1) + follow(resting, [(0.5, 1.4)] * 40, 1.03, blinking=True)
    assert set(shown + follow(resting, [(0.5, 0.9), (0.5, 0.5)], 2.4)) == {(0.5, 0.5)}


@pytest.mark.parametrize("nothing", [None, (math.nan, 0.5)])
def test_lost_eyes_hold_the_point_briefly_and_come_back_at_once(resting, nothing):
    shown = follow(resting, [nothing] * 30 + [(0.2, 0.2)], 1)
    assert (shown[15], shown[29], shown[30]) == ((0.5, 0.5), None, (0.2, 0.2))


def test_a_moving_target_is_followed(resting):
    path = np.linspace((0.5, 0.5), (0.9, 0.5), 60)
    path += np.random.default_rng(0).normal(0, 0.005, path.shape)
    assert np.abs(np.array(follow(resting, map(tuple, path), 1)) - path).max() < 0.07


def test_lids_that_fall_and_rise_slowly_do_not_throw_the_point(resting):
    shown = follow(resting, [(0.5, 0.62), (0.5, 0.8)], 1) + follow(
        resting, [(0.5, 1.5)] * 4, 1.07, blinking=True
    )
    shown += follow(resting, [(0.5, y) for y in (0.85, 0.75, 0.7, 0.68, 0.65, 0.6, 0.55, 0.5)], 1.2)
    assert set(shown) == {(0.5, 0.5)}


@pytest.mark.parametrize(
    ("lidded", "then"), [((0.5, 1.5), (0.9, 0.6)), ((0.5, 0.92), (0.5, 0.9))], ids=["aside", "down"]
)
def test_a_dart_that_comes_with_lowered_lids_arrives_at_once(resting, lidded, then):
    follow(resting, [lidded] * 6, 1, blinking=True)
    assert follow(resting, [then] * 2, 1.2)[-1] == then
