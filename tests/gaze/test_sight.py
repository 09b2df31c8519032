from dataclasses import replace

import pytest

from inference.gaze.sight import Sight, Trouble

PLACED = Sight(None, (0.35, 0.3, 0.3, 0.4), 55.0, 0.5)


@pytest.mark.parametrize(
    ("change", "advice", "ticks"),
    [
        ({}, None, (True, True, True)),
        ({"distance_cm": 20.0}, "Move back a little", (False, True, True)),
        ({"distance_cm": 90.0}, "Come a little closer", (False, True, True)),
        # The camera faces the player, so the image's right is their left.
        ({"face": (0.7, 0.3, 0.3, 0.4)}, "Move to your right", (True, False, True)),
        ({"face": (0.35, 0.6, 0.3, 0.4)}, "Sit higher, or tilt the camera down", (True, False, True)),
        ({"light": 0.1}, "Put more light on your face", (True, True, False)),
        ({"light": 0.1, "trouble": Trouble.EYES_HIDDEN}, Trouble.EYES_HIDDEN.message, (True, True, False)),
    ],
)
def test_the_advice_names_the_one_thing_to_change(change, advice, ticks):
    sight = replace(PLACED, **change)
    assert sight.advice == advice
    assert (sight.distance_ok, sight.position_ok, sight.light_ok) == ticks
