"""Follows a face with Google's 468-point mesh, which places the eyes and gives the head's turn."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from inference.gaze.eyes import roll_of, rotation
from inference.gaze.face_models import FACE, read_model
from inference.gaze.faces import Face
from inference.gaze.patches import Patch
from inference.gaze.tflite import to_onnx
from inference.support.downloads import PinnedFile
from inference.support.sessions import open_session

_SIDE_PX = 192
# The model was trained on cuts of this many face lengths.
_MARGIN = 1.5
# The models see the face's highlights at this level, whatever the room's light.
_EXPOSURE = 217
# The model's logit. Real faces score over 10.
_LEAST_CONFIDENCE = 2.0
# Mesh points: each eye's corners from left to right in the image, and parts that no expression moves.
_EYE_CORNERS = np.array([[33, 133], [362, 263]])
_FOREHEAD, _CHEEKS = [10, 151, 9, 108, 337, 67, 297], [2, 98, 327, 205, 425, 50, 280]
_LEFT_SIDE, _RIGHT_SIDE = [33, 133, 234, 127, 116, 21, 50], [263, 362, 454, 356, 345, 251, 280]
# A face that moved this many patch pixels is cut and read again, since the mesh leans to the middle.
_RECUT_PX, _MOST_CUTS = 6, 3
# The mesh is kept for a few frames while a thumbnail of the face changes by less than this share of its
# contrast, which a movement of about a hundredth of the face's width exceeds.
_STILL, _MOST_KEPT_FRAMES, _THUMBNAIL_PX = 0.12, 3, 24


@dataclass(frozen=True, eq=False)
class FaceMesh:
    eye_corners: np.ndarray  # (2, 2, 2) frame pixels
    turn: np.ndarray  # as in `Eyes`
    gain: float  # exposes the face well


class LandmarkModel:
    """One of Google's two, ready to run on a cut from a camera frame."""

    def __init__(self, model: PinnedFile) -> None:
        self._session = open_session(to_onnx(read_model(model)))

    def run(self, bgr: np.ndarray, gain: float) -> list[np.ndarray]:
        """The flat outputs. In them the first pixel's centre lies at (0.5, 0.5)."""
        image = cv2.dnn.blobFromImage(cv2.convertScaleAbs(bgr, alpha=gain), 1 / 255, swapRB=True)
        return [output.ravel() for output in self._session.run(None, {"image": image})]


class MeshFollower:
    def __init__(self) -> None:
        self._model = LandmarkModel(FACE)
        self._patch = Patch(np.zeros(2), 1.0, 0.0, (_SIDE_PX, _SIDE_PX))
        self._mesh: FaceMesh | None = None
        self._thumbnail = np.empty(0)
        self._kept_frames = 0

    def start(self, face: Face) -> None:
        centre = face.centre + (0, 0.05 * face.width_px)
        self._patch = Patch(centre, 1.45 * face.width_px / _SIDE_PX, face.roll, self._patch.size)
        self._mesh = None

    def follow(self, frame: np.ndarray, grey: np.ndarray) -> FaceMesh | None:
        if self._mesh and self._kept_frames < _MOST_KEPT_FRAMES:
            change = cv2.norm(self._thumbnail_of(grey), self._thumbnail) / _THUMBNAIL_PX
            if change < _STILL * self._thumbnail.std():
                self._kept_frames += 1
                return self._mesh
        self._mesh = self._fit(frame)
        self._thumbnail, self._kept_frames = self._thumbnail_of(grey), 0
        return self._mesh

    def _fit(self, frame: np.ndarray) -> FaceMesh | None:
        for _ in range(_MOST_CUTS):
            patch = self._patch
            cut = patch.cut(frame)
            levels = np.sort(cut[56:136:4, 56:136:4].max(axis=2), axis=None)
            gain = _EXPOSURE / max(float(levels[len(levels) * 19 // 20]), 8.0)
            points, confidence = self._model.run(cut, gain)
            if confidence[0] < _LEAST_CONFIDENCE:
                return None
            points = points.reshape(-1, 3)
            flat = patch.to_frame(points[:, :2] - 0.5)
            self._patch = _patch_around(flat)
            moved_px = math.dist(patch.centre, self._patch.centre) / patch.scale
            if moved_px + _SIDE_PX / 2 * abs(self._patch.scale / patch.scale - 1) < _RECUT_PX:
                break
        return FaceMesh(flat[_EYE_CORNERS], _turn(points), gain)

    def _thumbnail_of(self, grey: np.ndarray) -> np.ndarray:
        scale = self._patch.scale * _SIDE_PX / 2 / _THUMBNAIL_PX
        return Patch(self._patch.centre, scale, self._patch.roll, (_THUMBNAIL_PX, _THUMBNAIL_PX)).cut(grey)


def _patch_around(points: np.ndarray) -> Patch:
    roll = roll_of(points[_EYE_CORNERS].mean(axis=1))
    upright = rotation(-roll) @ points.T
    low, high = upright.min(axis=1), upright.max(axis=1)
    scale = _MARGIN * float((high - low).max()) / _SIDE_PX
    return Patch(rotation(roll) @ (low + high) / 2, scale, roll, (_SIDE_PX, _SIDE_PX))


def _turn(points: np.ndarray) -> np.ndarray:
    """From (468, 3) points whose z grows away from the camera."""
    across = (points[_RIGHT_SIDE] - points[_LEFT_SIDE]).sum(axis=0)
    down = (points[_CHEEKS] - points[_FOREHEAD]).sum(axis=0)
    return np.arcsin([across[2] / math.hypot(*across), down[2] / math.hypot(*down)], dtype=float)
