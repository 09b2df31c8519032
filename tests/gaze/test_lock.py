import cv2
import numpy as np
import pytest

from inference.gaze.faces import Face
from inference.gaze.lock import PersonLock

_HEAD = cv2.resize(np.random.default_rng(0).integers(0, 255, (12, 12), np.uint8), (80, 80))


def room(head_x=None):
    grey = cv2.resize(np.random.default_rng(1).integers(100, 140, (24, 32), np.uint8), (320, 240))
    if head_x is not None:
        grey[80:160, head_x - 40 : head_x + 40] = _HEAD
    return grey


def face(x, width_px=80):
    return Face(np.array([x, 120.0]), width_px)


@pytest.fixture
def lock():
    lock = PersonLock()
    lock.hold(room(80), face(80), 0.0)
    return lock


def test_only_a_face_of_the_players_place_and_size_is_admitted(lock):
    assert lock.admits(face(100, 90))
    assert not lock.admits(face(220)) and not lock.admits(face(80, 45))
    lock.release()
    assert lock.admits(face(220))


def test_a_head_whose_eyes_are_hidden_is_followed_across_the_frame(lock):
    for step in range(1, 21):
        lock.coast(room(80 + 6 * step), step / 10)
    assert lock.head_in_sight and lock.face.centre == pytest.approx((200, 120), abs=6)
    assert lock.admits(face(200)) and not lock.admits(face(80))


def test_an_empty_chair_is_kept_for_a_moment_and_then_given_up(lock):
    lock.coast(room(), 1.0)
    assert not lock.head_in_sight and not lock.admits(face(220))
    lock.coast(room(), 2.0)
    assert lock.admits(face(220))


def test_a_head_that_never_shows_eyes_again_is_given_up(lock):
    for second in range(1, 8):
        assert lock.face is not None
        lock.coast(room(80), second)
    assert lock.face is None


def test_a_player_who_has_leaned_far_back_is_admitted_after_a_moment(lock):
    lock.coast(room(80), 0.3)
    assert lock.admits(face(85, 45)) and not lock.admits(face(130, 45))
