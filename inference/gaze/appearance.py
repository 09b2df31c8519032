"""Intel's gaze model, which reads a direction from the appearance of both eyes and needs no landmarks."""

import math

import cv2
import numpy as np

from inference.gaze.eyes import Measurement, roll_of
from inference.gaze.face_models import GAZE_GRAPH, GAZE_WEIGHTS, read_model
from inference.gaze.openvino import to_onnx
from inference.gaze.patches import Patch
from inference.support.sessions import open_session

_SIDE_PX, _SIDE_SPANS = 60, 0.75
# The model is shown a face a little darker than the landmark models are.
_EXPOSURE = 0.85
# On a webcam's soft picture the model reads every look down alike. This much unsharp masking restores it.
_SHARPEN, _SHARPEN_PX = 0.7, 3.0
# The model sees part of a turn in the eyes' own shape, and overshoots if it is told all of it. It is told
# no pitch, whose zero differs from face to face.
_YAW_SHARE = 0.55
# The model reads mostly the image's right eye, so a mirrored view gives the left, and their mean halves the
# error. Frames take turns at the views, and only eyes that have moved by this many radians need both at once.
_MOVED = 0.035


class AppearanceModel:
    def __init__(self) -> None:
        self._session = open_session(to_onnx(read_model(GAZE_GRAPH), read_model(GAZE_WEIGHTS)))
        self.forget()

    def forget(self) -> None:
        self._view = 0
        self._by_view = np.full((2, 2), np.inf)

    def read(self, frame: np.ndarray, reading: Measurement, usable: np.ndarray) -> np.ndarray:
        """(2, 2) as `Eyes.appearance`. An eye that alone is `usable` is shown in place of the other too."""
        anchors, yaw = reading.anchors, reading.turn[0]
        scale, roll = _SIDE_SPANS * math.dist(*anchors) / _SIDE_PX, roll_of(anchors)
        cuts = [Patch(anchor, scale, roll, (_SIDE_PX, _SIDE_PX)).cut(frame) for anchor in anchors]
        eyes = cv2.dnn.blobFromImages([_sharpened(cut, _EXPOSURE * reading.gain) for cut in cuts])
        if usable[0] != usable[1]:
            side = int(usable.argmax())
            self._run(eyes[[side, side]], yaw, 1 - side)
            return self._by_view[[1 - side, 1 - side]]
        self._view = 1 - self._view
        before = self._by_view[self._view].copy()
        self._run(eyes, yaw, self._view)
        if np.abs(self._by_view[self._view] - before).max() > _MOVED:
            self._run(eyes, yaw, 1 - self._view)
        return self._by_view[[1, 0]]

    def _run(self, eyes: np.ndarray, yaw: float, view: int) -> None:
        way = -1 if view else 1
        left, right = np.ascontiguousarray(eyes[::way, None, :, :, ::way])
        pose = np.array([way * _YAW_SHARE * math.degrees(yaw), 0, 0], np.float32).reshape(1, 3, 1, 1)
        inputs = {"left_eye_image": left, "right_eye_image": right, "head_pose_angles": pose}
        across, up, forward = self._session.run(None, inputs)[0].ravel()
        self._by_view[view] = np.array([way * across, -up]) / max(abs(forward), 0.3)


def _sharpened(cut: np.ndarray, gain: float) -> np.ndarray:
    soft = cv2.GaussianBlur(cut, (13, 13), _SHARPEN_PX)
    return cv2.addWeighted(cut, gain * (1 + _SHARPEN), soft, -gain * _SHARPEN, 0)
