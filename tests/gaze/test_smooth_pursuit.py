from dataclasses import replace

import numpy as np
import pytest

from inference.gaze.smooth_pursuit import SmoothPursuit, orbit
from tests.gaze.geometry import SimulatedPlayer

PLAYER = SimulatedPlayer(noise_px=0.02)


def chosen(looking):
    """Within 2 s, by eyes that are given the place of the third of four choices."""
    pursuit = SmoothPursuit(4)
    for time_s in np.arange(31) / 15:
        if followed := pursuit.see(looking(orbit(4, time_s - 0.1)[2]), time_s):
            return followed.choice
    return None


@pytest.mark.parametrize("roll_deg", [0, 65, -90])
def test_the_followed_choice_is_taken_however_the_head_lies(roll_deg):
    assert chosen(lambda place: PLAYER.look(place, turn_deg=(0, 0, roll_deg))) == 2


def test_a_pupil_that_glare_throws_about_does_not_drown_the_other_eye():
    rng = np.random.default_rng(0)

    def glaring(place):
        eyes = PLAYER.look(place)
        return replace(eyes, pupils=eyes.pupils + [rng.normal(0, 4, 2), (0, 0)])

    assert chosen(glaring) == 2


def test_a_stare_chooses_nothing():
    assert chosen(lambda _: PLAYER.look((0.4, 0.6))) is None
