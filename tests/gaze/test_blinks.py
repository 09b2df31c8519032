import numpy as np
import pytest

from inference.gaze.blinks import BlinkDetector
from tests.gaze.scoring import blink_counts

OPEN = [1.0] * 30
BLINK = [0.6, 0.3, 0.1, 0.1, 0.4, 0.7]

pytestmark = pytest.mark.parametrize("tracker", ["classic", "precise"])


def judge(tracker, openings, visible=(True, True), rate_hz=30):
    """For each frame, which eyes can be read and whether it is a blink. An opening broadcasts to (cues, 2)."""
    detector = BlinkDetector(tracker)
    verdicts = [
        detector.judge(np.ones((1, 2)) * opening, np.array(visible), n / rate_hz)
        for n, opening in enumerate(openings)
    ]
    return [usable.tolist() for usable, _ in verdicts], [blinking for _, blinking in verdicts]


@pytest.mark.parametrize("size", [0.6, 1.0, 1.4], ids=["narrow", "usual", "wide"])
def test_a_blink_is_found_once_and_read_from_its_first_frame_as_shut(tracker, size):
    usable, blinking = judge(tracker, size * np.array(OPEN + BLINK + OPEN))
    assert blink_counts(blinking, [(30, 35)]).tolist() == [1, 0, 0]
    assert usable == [[True, True]] * 30 + [[False, False]] * 6 + [[True, True]] * 30


def test_two_blinks_count_twice_though_the_lids_never_fully_open_between_them(tracker):
    blinking = judge(tracker, OPEN + BLINK + BLINK[1:] + OPEN)[1]
    assert blink_counts(blinking, [(30, 35), (36, 40)]).tolist() == [2, 0, 0]


@pytest.mark.parametrize(("cues", "is_blink"), [((0.87, 1.0), False), ((0.87, 0.78), True)])
def test_a_light_blink_counts_when_a_second_cue_agrees(tracker, cues, is_blink):
    openings = np.array([(1.0, 1.0)] * 30 + [cues] * 4 + [(1.0, 1.0)] * 5)
    assert any(judge(tracker, openings[..., None])[1]) == is_blink


def test_one_noisy_frame_is_no_blink(tracker):
    assert not any(judge(tracker, [*OPEN, 0.65, *OPEN])[1])


def test_a_look_down_is_read_again_within_a_third_of_a_second(tracker):
    usable, blinking = judge(tracker, OPEN + [0.65] * 40)
    assert all(map(all, usable[40:])) and not any(blinking[40:])


def test_eyes_kept_shut_stay_a_blink(tracker):
    assert all(judge(tracker, OPEN + [0.2] * 60)[1][33:])


def test_a_wink_leaves_the_other_eye_steering(tracker):
    usable, blinking = judge(tracker, OPEN + [(0.1, 1.0)] * 20)
    assert usable[30:] == [[False, True]] * 20 and not any(blinking)


def test_one_eye_is_enough_to_see_a_blink(tracker):
    openings = [(opening, 1.0) for opening in OPEN + BLINK + OPEN]
    assert blink_counts(judge(tracker, openings, visible=(True, False))[1], [(30, 35)]).tolist() == [1, 0, 0]


def test_a_start_with_shut_eyes_does_not_hide_the_next_blink(tracker):
    assert judge(tracker, [0.2] * 5 + OPEN + BLINK)[1][-1]


def test_half_shut_lids_are_read_again_within_a_second(tracker):
    usable, _ = judge(tracker, OPEN + [0.42] * 40)
    assert not any(usable[35]) and all(map(all, usable[50:]))
