"""The precise method: Google's face mesh places each eye, and their iris model reads it."""

import math

import cv2
import numpy as np

from inference.gaze.eyes import Measurement, roll_of, rotation
from inference.gaze.face_models import IRIS
from inference.gaze.faces import Face
from inference.gaze.mesh import FaceMesh, LandmarkModel, MeshFollower
from inference.gaze.occlusion import visible_eyes
from inference.gaze.patches import Patch
from inference.gaze.pupils import eye_patches, opening, without_glints

_SIDE_PX = 64
# The iris model was trained on cuts of 2.3 eye widths. It errs differently on a wider one, so the mean of
# the two beats either. Frames take turns at them, and only an eye that has moved needs both at once.
_MARGINS = (2.3, 2.7)
_MOVED_SPANS = 0.007
# A blur that takes off sensor grain, on which the model was not trained.
_GRAIN_PX = 0.6
# The model's points whose means are the eye's middle, the pupil, the upper lid and the lower lid.
_MIDDLE, _PUPIL, _UPPER_LID, _LOWER_LID = [0, 8], range(71, 76), range(11, 14), range(3, 6)
_MEANS = np.array(
    [np.isin(range(76), part) / len(part) for part in (_MIDDLE, _PUPIL, _UPPER_LID, _LOWER_LID)]
)
# An open eye's height, in spans.
_USUAL_OPENING = 0.13
# The model's biases in spans, measured on BioID: it puts pupils a little high, and as the opening narrows
# through this range it draws them toward the nose.
_IRIS_DROP, _SHUT_OUTWARD, _SHUTTING = 0.005, 0.028, (0.3, 0.85)


class PreciseReader:
    """It is used as `ClassicReader` is."""

    _margin: int
    _anchor_offsets: np.ndarray
    # For each eye and margin: the pupil and both lids from the eye's middle, in spans, upright.
    _shapes: np.ndarray

    def __init__(self) -> None:
        self._mesh = MeshFollower()
        self._model = LandmarkModel(IRIS)
        self.forget()

    def acquire(self, frame: np.ndarray, grey: np.ndarray, face: Face) -> Measurement | None:
        self._mesh.start(face)
        self._shapes[:] = np.inf
        return self.follow(frame, grey)

    def follow(self, frame: np.ndarray, grey: np.ndarray) -> Measurement | None:
        mesh = self._mesh.follow(frame, grey)
        if mesh is None:
            return None
        middles = mesh.eye_corners.mean(axis=1)
        span_px, axes = math.dist(*middles), rotation(roll_of(middles))
        cuts = [patch.cut(grey) for patch in eye_patches(middles)]
        visible = visible_eyes(cuts)
        self._margin = 1 - self._margin
        for side in (0, 1):
            before = self._shapes[side, self._margin].copy()
            middle = self._read_eye(frame, mesh, side, self._margin)
            if np.abs(self._shapes[side, self._margin] - before)[:2].max() > _MOVED_SPANS:
                middle = (middle + self._read_eye(frame, mesh, side, 1 - self._margin)) / 2
            # The model invents a hidden eye, so that one's anchor keeps its last place on the mesh.
            if visible[side]:
                self._anchor_offsets[side] = middle - middles[side]

        anchors = middles + self._anchor_offsets
        pupils, upper, lower = self._shapes.mean(axis=1).transpose(1, 0, 2)
        openings = (lower - upper)[:, 1] / _USUAL_OPENING
        shut = np.interp(openings.mean(), _SHUTTING, (1, 0))
        pupils = pupils + [[-shut * _SHUT_OUTWARD, _IRIS_DROP], [shut * _SHUT_OUTWARD, _IRIS_DROP]]
        # The model can paint a half-open eye over a shut one, which the iris's own shading gives away.
        cues = np.array([openings, [opening(without_glints(cut)) for cut in cuts]])
        pupils_px = anchors + span_px * pupils @ axes.T
        return Measurement(pupils_px, anchors, -upper[:, 1], cues, visible, mesh.turn, mesh.gain)

    def forget(self) -> None:
        self._margin = 0
        self._anchor_offsets = np.zeros((2, 2))
        self._shapes = np.full((2, len(_MARGINS), 3, 2), np.inf)

    def _read_eye(self, frame: np.ndarray, mesh: FaceMesh, side: int, margin: int) -> np.ndarray:
        """Notes the eye's shape, and returns its middle in frame pixels."""
        middles = mesh.eye_corners.mean(axis=1)
        scale = _MARGINS[margin] * math.dist(*mesh.eye_corners[side]) / _SIDE_PX
        # The model knows one eye, and sees the other in a mirror.
        patch = Patch(middles[side], scale, roll_of(middles), (_SIDE_PX, _SIDE_PX), mirrored=side == 1)
        outputs = self._model.run(cv2.GaussianBlur(patch.cut(frame), (3, 3), _GRAIN_PX), mesh.gain)
        points = patch.to_frame(_MEANS @ np.concatenate(outputs).reshape(-1, 3)[:, :2] - 0.5)
        self._shapes[side, margin] = (points[1:] - points[0]) @ rotation(patch.roll) / math.dist(*middles)
        return points[0]
