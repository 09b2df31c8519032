"""Heads on pillows, masks, and faces with one good eye."""

import cv2
import numpy as np
import pytest

from inference.gaze import EyeTracker
from tests.gaze import recordings
from tests.shared_data import needs_shared

pytestmark = needs_shared


@pytest.fixture(scope="module")
def face():
    frame = recordings.cleardepth("small", slice(1))[0].frame
    return frame, EyeTracker("classic").process(frame).anchors


@pytest.mark.parametrize("degrees", [65, -135])
def test_a_head_on_a_pillow_is_found(face, degrees):
    eyes = EyeTracker("classic", rotation=0).process(recordings.rolled(face[0], degrees))
    assert np.degrees(eyes.roll) == pytest.approx(-degrees, abs=8)


def test_eyes_are_found_above_a_mask(face):
    assert EyeTracker("classic").process(recordings.masked(*face)).anchors == pytest.approx(face[1], abs=8)


@pytest.mark.parametrize(("eye", "usable"), [("left", [False, True]), ("right", [True, False])])
def test_the_players_own_left_or_right_eye_is_read_alone(face, eye, usable):
    assert EyeTracker("classic", eye=eye).process(face[0]).usable.tolist() == usable


@pytest.mark.parametrize("bgr", [(150, 50, 0), (30, 130, 10)], ids=["blue", "green"])
def test_an_eye_behind_coloured_glare_gives_way_to_the_other(face, bgr):
    tracker, (frame, anchors) = EyeTracker("classic"), face
    tracker.process(frame)
    glaring, lens = frame.copy(), recordings.eye_area(anchors, 0)
    glaring[lens] = cv2.add(frame[lens], (*bgr, 0))
    assert tracker.process(glaring, 2.5).usable.tolist() == [False, True]


@pytest.mark.parametrize("still", [0, 1])
def test_an_eye_that_stays_put_while_the_other_looks_about_is_left_out(face, still):
    tracker, (first, anchors) = EyeTracker("classic"), face
    area = recordings.eye_area(anchors, still)
    for index, shot in enumerate(recordings.cleardepth("small", slice(0, 10))):
        shot.frame[area] = first[area]
        eyes = tracker.process(shot.frame, index / 30)
    assert eyes.usable.tolist() == [still == 1, still == 0]
