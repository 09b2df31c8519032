"""The seven readings that say where a player looks, each as a rough angle in the camera's image.

Each has a gain and an offset of the player's own, which calibration finds. One that a frame lacks is NaN.
"""

import numpy as np

from inference.gaze.eyes import Eyes
from inference.gaze.head import Posture

COUNT = 7
PUPIL_X, APPEARANCE_X, HEAD_X, PUPIL_Y, LID, APPEARANCE_Y, HEAD_Y = range(COUNT)
LANDMARKS, APPEARANCE, HEAD = [PUPIL_X, PUPIL_Y, LID], [APPEARANCE_X, APPEARANCE_Y], [HEAD_X, HEAD_Y]
AXIS = np.array([0, 0, 0, 1, 1, 1, 1])

# Spans that the pupil (across, down) and the lid travel from the anchor for a radian of gaze. An eyeball
# gives 0.17; the rest is lost because anchors follow the gaze a little. Measured on ClearDepth.
_TRAVEL = {"classic": np.array([0.145, 0.17, 0.17]), "precise": np.array([0.077, 0.032, 0.082])}
# The same three readings for an average person who looks at the middle of a monitor. Measured on BioID.
_AT_REST = {"classic": np.array([0.0, -0.015, -0.015]), "precise": np.array([0.0, -0.02, -0.083])}
# The share of a turn of the head that each cue lacks. Landmarks give the eye's angle in the head, so they
# lack all of it. The appearance model is told the yaw, and sees most of a nod in the eyes' own shape.
_PARALLAX = np.array([1.0, 0.0, 1.0, 1.0, 1.0, 0.15, 1.0])
# The appearance model's reading flattens once the eyes look this far down, and is stretched again.
_FLATTENS, _STRETCH = 0.25, 3.0


def read_cues(eyes: Eyes, posture: Posture) -> np.ndarray:
    """(2, COUNT) by each eye, with the head's turn since `posture` put back."""
    cues = np.zeros((2, COUNT))
    landmarks = np.column_stack([eyes.pupil_in_eye, -eyes.lids])
    cues[:, LANDMARKS] = (landmarks - _AT_REST[eyes.tracker]) / _TRAVEL[eyes.tracker]
    cues[:, APPEARANCE] = np.nan if eyes.appearance is None else eyes.appearance
    cues[:, APPEARANCE_Y] += _STRETCH * np.maximum(cues[:, APPEARANCE_Y] - _FLATTENS, 0) ** 2
    if eyes.usable[0] != eyes.usable[1]:
        cues[~eyes.usable] = np.nan
    return cues + _PARALLAX * posture.turned(eyes)[AXIS]


def posture_offsets(posture: Posture) -> np.ndarray:
    """(COUNT,) what the cues would gain if the turn were counted from facing the camera."""
    return _PARALLAX * np.sin([posture.yaw, posture.pitch])[AXIS]


def mean_present(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """The mean of those that are not NaN, and NaN where all are."""
    counts = np.isfinite(values).sum(axis)
    return np.where(counts, np.nansum(values, axis) / np.maximum(counts, 1), np.nan)
