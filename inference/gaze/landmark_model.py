"""One of Google's landmark models, ready to run on a cut from a camera frame."""

import cv2
import numpy as np
import onnxruntime

from inference.gaze.face_models import FaceModel, read_model
from inference.gaze.tflite import to_onnx


class LandmarkModel:
    def __init__(self, model: FaceModel) -> None:
        options = onnxruntime.SessionOptions()
        # The models are too small to gain from threads, whose spinning would take a core from the window.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            to_onnx(read_model(model)), options, ["CPUExecutionProvider"]
        )

    def run(self, bgr: np.ndarray, gain: float) -> list[np.ndarray]:
        """The flat outputs. In them the first pixel's centre lies at (0.5, 0.5)."""
        image = cv2.dnn.blobFromImage(cv2.convertScaleAbs(bgr, alpha=gain), 1 / 255, swapRB=True)
        return [output.ravel() for output in self._session.run(None, {"image": image})]
