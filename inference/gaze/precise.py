"""The precise method: Google's face mesh places each eye, and their iris model reads it."""

import math
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from inference.gaze.eyes import rotation
from inference.gaze.face_models import FACE, IRIS, FaceModel, read_model
from inference.gaze.faces import Face
from inference.gaze.occlusion import visible_eyes
from inference.gaze.patches import Patch, roll_of
from inference.gaze.pupils import eye_patches
from inference.gaze.reading import Reading
from inference.gaze.tflite import to_onnx

_FACE_PX, _IRIS_PX = 192, 64
# The face model was trained on cuts of this many face lengths.
_FACE_MARGIN = 1.5
# The iris model was trained on 2.3 eye widths. Its errors on a wider cut differ, so the mean beats either.
_IRIS_MARGINS = (2.3, 2.7)
# Both models see the face's highlights at this level, whatever the room's light, and without sensor grain.
_EXPOSURE, _GRAIN_PX = 0.85, 0.6
# The face model's logit. Real faces score over 10.
_LEAST_CONFIDENCE = 2.0
# An open eye's height, in spans.
_USUAL_OPENING = 0.13
# The iris model's biases in spans, measured on BioID: it puts pupils a little high, and as the opening
# narrows through this range it draws them toward the nose.
_IRIS_DROP, _SHUT_OUTWARD, _SHUTTING = 0.005, 0.028, (0.85, 0.3)
# Mesh points: each eye's corners from left to right in the image, and the rigid middle of the face.
_EYE_CORNERS = np.array([[33, 133], [362, 263]])
_FOREHEAD, _CHEEKS = [10, 151, 9, 108, 337, 67, 297], [2, 98, 327, 205, 425, 50, 280]
_LEFT_SIDE, _RIGHT_SIDE = [33, 133, 234, 127, 116, 21, 50], [263, 362, 454, 356, 345, 251, 280]
# Iris-model points on the eye's outline and its iris.
_CORNERS, _LOWER_LID, _UPPER_LID, _IRIS = [0, 8], slice(3, 6), slice(11, 14), slice(16, 21)
# A face that moved this many face-patch pixels is cut and read again, since the mesh leans to the middle.
_RECUT_PX = 6
_MOST_CUTS = 3


class PreciseReader:
    def __init__(self, folder: Path | None = None) -> None:
        self._face_model = _load(FACE, folder)
        self._iris_model = _load(IRIS, folder)
        self._patch: Patch | None = None
        self._anchor_offsets = np.zeros((2, 2))

    def acquire(self, frame: np.ndarray, grey: np.ndarray, face: Face) -> Reading | None:
        centre = face.centre + (0, 0.05 * face.width_px)
        self._patch = Patch(centre, 1.45 * face.width_px / _FACE_PX, face.roll, (_FACE_PX, _FACE_PX))
        return self.follow(frame, grey)

    def follow(self, frame: np.ndarray, grey: np.ndarray) -> Reading | None:
        found = self._mesh(frame)
        if found is None:
            return None
        mesh, gain = found
        corners = mesh[_EYE_CORNERS, :2]
        middles = corners.mean(axis=1)
        roll = roll_of(middles)
        outlines = np.array([self._eye(frame, corners[side], roll, side == 1, gain) for side in (0, 1)])
        anchors = outlines[:, _CORNERS].mean(axis=1)
        visible = visible_eyes([patch.cut(grey) for patch in eye_patches(middles)])
        # The iris model invents a hidden eye, so that one's anchor keeps its last place on the mesh.
        self._anchor_offsets[visible] = (anchors - middles)[visible]
        anchors = middles + self._anchor_offsets
        up = np.array([math.sin(roll), -math.cos(roll)]) / math.dist(*anchors)
        upper, lower = outlines[:, _UPPER_LID].mean(axis=1), outlines[:, _LOWER_LID].mean(axis=1)
        openings = (upper - lower) @ up / _USUAL_OPENING
        shut = np.clip((_SHUTTING[0] - openings.mean()) / (_SHUTTING[0] - _SHUTTING[1]), 0, 1)
        bias = np.column_stack([[-shut * _SHUT_OUTWARD, shut * _SHUT_OUTWARD], [_IRIS_DROP] * 2])
        pupils = outlines[:, _IRIS].mean(axis=1) + math.dist(*anchors) * bias @ rotation(roll).T
        return Reading(pupils, anchors, (upper - anchors) @ up, openings, visible, _turn(mesh))

    def forget(self) -> None:
        self._patch = None
        self._anchor_offsets[:] = 0

    def _mesh(self, frame: np.ndarray) -> tuple[np.ndarray, float] | None:
        """(468, 3) frame pixels with z away from the camera, and the gain that exposes the face well."""
        patch = self._patch
        if patch is None:
            return None
        for _ in range(_MOST_CUTS):
            cut = patch.cut(frame)
            gain = _EXPOSURE / max(float(np.percentile(cut[56:136:4, 56:136:4].max(axis=2), 95)), 8.0)
            points, confidence = _run(self._face_model, cut, gain)
            if confidence[0] < _LEAST_CONFIDENCE:
                return None
            points = points.reshape(-1, 3)
            mesh = np.column_stack([patch.to_frame(points[:, :2] - 0.5), points[:, 2] * patch.scale])
            used, patch = patch, _patch_around(mesh[:, :2])
            moved_px = math.dist(used.centre, patch.centre) / patch.scale
            if moved_px + _FACE_PX / 2 * abs(used.scale / patch.scale - 1) < _RECUT_PX:
                break
        self._patch = patch
        return mesh, gain

    def _eye(
        self, frame: np.ndarray, corners: np.ndarray, roll: float, mirrored: bool, gain: float
    ) -> np.ndarray:
        """(21, 2) frame pixels: 16 on the eye's outline, then the iris's middle and 4 on its rim."""
        answers = []
        for margin in _IRIS_MARGINS:
            scale = margin * math.dist(*corners) / _IRIS_PX
            patch = Patch(corners.mean(axis=0), scale, roll, (_IRIS_PX, _IRIS_PX), mirrored)
            outline, iris = _run(
                self._iris_model, cv2.GaussianBlur(patch.cut(frame), (3, 3), _GRAIN_PX), gain
            )
            points = np.vstack([outline.reshape(-1, 3)[:16], iris.reshape(-1, 3)])
            answers.append(patch.to_frame(points[:, :2] - 0.5))
        return np.mean(answers, axis=0)


def _patch_around(mesh: np.ndarray) -> Patch:
    roll = roll_of(mesh[_EYE_CORNERS].mean(axis=1))
    upright = mesh @ rotation(roll)
    low, high = upright.min(axis=0), upright.max(axis=0)
    scale = _FACE_MARGIN * float((high - low).max()) / _FACE_PX
    return Patch(rotation(roll) @ (low + high) / 2, scale, roll, (_FACE_PX, _FACE_PX))


def _turn(mesh: np.ndarray) -> np.ndarray:
    across = mesh[_RIGHT_SIDE].mean(axis=0) - mesh[_LEFT_SIDE].mean(axis=0)
    down = mesh[_CHEEKS].mean(axis=0) - mesh[_FOREHEAD].mean(axis=0)
    return np.arcsin([across[2] / np.linalg.norm(across), down[2] / np.linalg.norm(down)])


def _run(model: onnxruntime.InferenceSession, bgr: np.ndarray, gain: float) -> list[np.ndarray]:
    image = cv2.dnn.blobFromImage(cv2.convertScaleAbs(bgr, alpha=255 * gain), 1 / 255, swapRB=True)
    return [output.ravel() for output in model.run(None, {"image": image})]


def _load(model: FaceModel, folder: Path | None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The models are too small to gain from threads, whose spinning would take a core from the window.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(to_onnx(read_model(model, folder)), options, ["CPUExecutionProvider"])
