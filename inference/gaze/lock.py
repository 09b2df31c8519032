"""Remembers who is playing, so that a passer-by is not picked up when the player is lost for a moment."""

import math
from typing import Any

import dlib
import numpy as np

from inference.gaze.faces import Face
from inference.gaze.patches import Patch

# The correlation tracker costs more than a whole tracked frame, so it only learns the look of the player
# this often. It runs on every frame only while the eyes are lost.
_LEARN_EVERY = 15
_SMALL_PX = 240
# Peak-to-sidelobe ratio above which the tracker still sees the player's head.
_SURE_PEAK = 8.0
# Someone else may take over after the player has been out of sight this long; or, with the head still in
# sight but no eyes in it, after the longer time.
_PATIENCE_S, _LONGEST_S = 1.5, 6.0
# The player's face comes back within this many face widths, and this factor of its size.
_NEAR_WIDTHS, _SIZE_FACTOR = 0.8, 1.4
# Nobody shows through the player's head, so a face of any size this near is theirs, given time to lean.
_WITHIN_WIDTHS, _LEANING_S = 0.35, 0.25


class PersonLock:
    def __init__(self) -> None:
        self._tracker: Any = dlib.correlation_tracker()
        self.release()

    def release(self) -> None:
        self.face: Face | None = None
        self.head_in_sight = False
        self._lesson: tuple[np.ndarray, Patch, Face] | None = None
        self._frames = 0
        self._eyes_s = self._head_s = self._lost_s = 0.0

    def hold(self, grey: np.ndarray, face: Face, time_s: float) -> None:
        """The player's eyes were read here."""
        if self._frames % _LEARN_EVERY == 0:
            view = _small_view(grey)
            self._lesson = view.cut(grey), view, face
        self._frames += 1
        self.face, self.head_in_sight = face, True
        self._eyes_s, self._head_s, self._lost_s = time_s, time_s, 0.0

    def coast(self, grey: np.ndarray, time_s: float) -> None:
        """The eyes are lost: follows the head, turned away or covered, until patience runs out."""
        if self.face is None:
            return
        if self._lesson:
            image, view, face = self._lesson
            self._tracker.start_track(image, _box(face, view))
            self._lesson, self._frames = None, 0
        view = _small_view(grey)
        self.head_in_sight = self._tracker.update(view.cut(grey), _box(self.face, view)) > _SURE_PEAK
        if self.head_in_sight:
            box = self._tracker.get_position()
            centre = np.array([box.left() + box.right(), box.top() + box.bottom()]) / 2
            self.face = Face(view.to_frame(centre), self.face.width_px, self.face.roll)
            self._head_s = time_s
        self._lost_s = abs(time_s - self._eyes_s)
        if abs(time_s - self._head_s) > _PATIENCE_S or self._lost_s > _LONGEST_S:
            self.release()

    def admits(self, face: Face) -> bool:
        if self.face is None:
            return True
        apart = math.dist(face.centre, self.face.centre) / self.face.width_px
        if 1 / _SIZE_FACTOR < face.width_px / self.face.width_px < _SIZE_FACTOR:
            return apart < _NEAR_WIDTHS
        return apart < _WITHIN_WIDTHS and self._lost_s > _LEANING_S


def _small_view(grey: np.ndarray) -> Patch:
    height, width = grey.shape
    scale = max(width, height) / _SMALL_PX
    return Patch(
        np.array([width, height]) / 2, scale, 0.0, (math.ceil(width / scale), math.ceil(height / scale))
    )


def _box(face: Face, view: Patch) -> Any:
    (x, y), half = view.from_frame(face.centre), face.width_px / view.scale / 2
    return dlib.drectangle(x - half, y - half, x + half, y + half)
