"""The classic method: Haar cascades find the eyes, alignment follows the head, Hough circles find the pupils."""

import math

import numpy as np

from inference.gaze.alignment import FaceAlignment, HeadPose, symmetric_pose
from inference.gaze.eyes import Measurement, roll_of, rotation
from inference.gaze.faces import Face
from inference.gaze.haar_eyes import haar_eyes
from inference.gaze.occlusion import visible_eyes
from inference.gaze.pupils import EYE_SIZE, eye_patches, find_pupils, opening, shadow_row, without_glints

# The eyes' place on a new face is the mean of this many runs of the cascades. It is then fixed, since the
# cascades lean with the head and the gaze, and would make the point drift.
_SETTLING_RUNS = 5
# After that they run on one frame in this many, to check that the eyes are still there.
_CHECK_EVERY = 8
# Checks in a row, about a second, that find no eye or find them this many spans away, before the face is let go.
_MOST_MISSES, _ASTRAY_SPANS = 4, 0.14
# Beyond this yaw the cascades lean too far to judge that.
_FACING = 0.3
# A face first seen with its eyes closer than this is a poor picture, and is taken anew when this much nearer.
_SHARP_SPAN_PX, _NEARER = 45, 1.3
# Fewer windows than this are a shut eye or chance.
_SURE_VOTES = 4
# The cascades' windows sink with the lids, which hides this share of the pupil's own drop.
_HAAR_SAG = 0.6


class ClassicReader:
    _alignment: FaceAlignment | None
    _pose: HeadPose
    _eyes_on_face: np.ndarray  # (2, 2) spans

    def __init__(self) -> None:
        self.forget()

    def acquire(self, frame: np.ndarray, grey: np.ndarray, face: Face) -> Measurement | None:
        """Starts on a detected face. None if it turns out not to be one."""
        eyes, votes = haar_eyes(grey, face.eyes)
        if not votes.any():
            return None
        # A second run, now upright and centred, sees the same picture whichever box the face was given.
        eyes, _ = haar_eyes(grey, eyes)
        if not 0.7 < math.dist(*eyes) / math.dist(*face.eyes) < 1.4:
            return None
        self._misses = 0
        pose = symmetric_pose(grey, eyes)
        # A player who was lost for a moment keeps their frame of reference, and so their calibration.
        again = self._alignment.follow(grey, pose) if self._alignment else None
        if again:
            self._pose = again
            return self._read(grey, None)
        self._alignment, self._pose = FaceAlignment(grey, pose), pose
        self._eyes_on_face = np.array([[-0.5, 0.0], [0.5, 0.0]])
        self._first_span_px = pose.span_px
        self._frames = self._runs = 0
        return self._read(grey, eyes)

    def follow(self, frame: np.ndarray, grey: np.ndarray) -> Measurement | None:
        """Reads the face near where it last was. None when it is lost."""
        pose = self._alignment.follow(grey, self._pose) if self._alignment else None
        if pose is None:
            return None
        if self._first_span_px < min(_SHARP_SPAN_PX, pose.span_px / _NEARER):
            self.forget()
            return None
        self._pose = pose
        self._frames += 1
        settling = self._runs < _SETTLING_RUNS
        if self._frames % _CHECK_EVERY and not (settling and self._frames < 2 * _SETTLING_RUNS):
            return self._read(grey, None)
        expected = pose.to_frame(self._eyes_on_face)
        eyes, votes = haar_eyes(grey, expected)
        sure = votes.min() >= _SURE_VOTES
        facing = abs(pose.turn[0]) < _FACING
        apart_spans = np.linalg.norm(eyes - expected, axis=1).max() / pose.span_px
        astray = sure and facing and apart_spans > _ASTRAY_SPANS
        self._misses = self._misses + 1 if astray or not votes.any() else 0
        if self._misses >= _MOST_MISSES:
            if astray:
                self.forget()
            return None
        return self._read(grey, eyes if settling and sure else None)

    def forget(self) -> None:
        self._alignment = None
        self._frames = self._runs = self._misses = 0

    def _read(self, grey: np.ndarray, measured_eyes: np.ndarray | None) -> Measurement:
        patches = eye_patches(self._pose.to_frame(self._eyes_on_face))
        cuts = [patch.cut(grey) for patch in patches]
        visible = visible_eyes(cuts)
        eyes = [without_glints(cut) for cut in cuts]
        found = find_pupils(eyes, visible)
        # An eye in which Hough finds no iris counts as shut.
        openings = np.array([[opening(eye) for eye in eyes]]) * np.isfinite(found[:, 0])
        found = np.where(np.isnan(found), np.array(EYE_SIZE) // 2, found)
        pupils = np.array([patch.to_frame(pupil) for patch, pupil in zip(patches, found, strict=True)])
        if measured_eyes is not None and visible.all():
            self._settle(_without_sag(measured_eyes, pupils))
        anchors = self._pose.to_frame(self._eyes_on_face)
        shadows = [
            patch.to_frame(np.array([0, shadow_row(eye)])) for patch, eye in zip(patches, eyes, strict=True)
        ]
        lids = (anchors - shadows) @ rotation(patches[0].roll)[:, 1] / self._pose.span_px
        return Measurement(pupils, anchors, lids, openings, visible, self._pose.turn)

    def _settle(self, eyes: np.ndarray) -> None:
        places = self._pose.from_frame(eyes)
        # The face's mirror line is surer than the cascades are of the point between the eyes.
        places[:, 0] -= places[:, 0].mean()
        self._runs += 1
        self._eyes_on_face += (places - self._eyes_on_face) / self._runs


def _without_sag(eyes: np.ndarray, pupils: np.ndarray) -> np.ndarray:
    down = rotation(roll_of(eyes))[:, 1]
    return eyes - _HAAR_SAG * ((pupils - eyes).mean(axis=0) @ down) * down
