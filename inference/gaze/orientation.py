"""Finds out whether the camera stands on its side or on its head, by which way up it sees a face."""

import cv2
import numpy as np

from inference.gaze.faces import face_votes
from inference.support import arguments

DEGREES = (0, 90, 180, 270)
_CODES = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
# An upright face gets about 25 of Haar's windows, and the best of the other three ways up about 3.
_SURE_VOTES, _CLEAR_LEAD = 12, 2.5
# Trying all four costs several frames, so an empty room is tried about once a second.
_FRAMES_BETWEEN = 30
# A weak face that is being followed may be part of one on its side. It is doubted this many times.
_MOST_DOUBTS = 3


class Orientation:
    """`degrees` is the clockwise turn that stands the camera's frames upright."""

    def __init__(self, rotation: int | str) -> None:
        arguments.choice("rotation", str(rotation), ("auto", *map(str, DEGREES)))
        self._searching = rotation == "auto"
        self.degrees = 0 if self._searching else int(rotation)
        self.reset()

    def reset(self) -> None:
        """Keeps `degrees`, and checks it on the next frame."""
        self._wait_frames, self._doubts = 0, _MOST_DOUBTS

    def check(self, grey: np.ndarray, face_held: bool) -> bool:
        """Takes each frame as the camera gave it. True if `degrees` has just changed."""
        self._wait_frames -= 1
        if not self._searching or self._wait_frames > 0 or (face_held and self._doubts <= 0):
            return False
        self._wait_frames = _FRAMES_BETWEEN
        self._doubts = self._doubts - 1 if face_held else _MOST_DOUBTS
        present = face_votes(upright(grey, self.degrees))
        if present >= _SURE_VOTES:
            self._doubts = 0
            return False
        votes, degrees = max((face_votes(upright(grey, way)), way) for way in DEGREES if way != self.degrees)
        # Most cameras are upright, so going back to that needs less.
        needed = max(_SURE_VOTES if degrees else _SURE_VOTES / 2, _CLEAR_LEAD * present)
        if votes >= needed:
            self.degrees = degrees
        return votes >= needed


def upright(frame: np.ndarray, degrees: int) -> np.ndarray:
    return cv2.rotate(frame, _CODES[degrees]) if degrees else frame


def to_camera(points: np.ndarray, degrees: int, upright_size: tuple[int, int]) -> np.ndarray:
    """(N, 2) pixels of the upright frame, whose (width, height) is given, in the camera's own frame."""
    x, y = np.asarray(points, float).T
    from_right, from_bottom = upright_size[0] - 1 - x, upright_size[1] - 1 - y
    ways = {0: (x, y), 90: (y, from_right), 180: (from_right, from_bottom), 270: (from_bottom, x)}
    return np.stack(ways[degrees], axis=-1)
