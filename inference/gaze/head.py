"""Takes head movement out of the eyes' measurements.

Seen from the camera, a pupil sits over the middle of its eyeball exactly when it looks at the camera,
wherever the head is. So sliding the head needs no correction of its own, and three things do: a turn moves
the anchors against the eyeballs, distance scales the point about the camera, and a tilt rotates it there.
"""

from dataclasses import dataclass

import numpy as np

from inference.gaze.eyes import Eyes, rotation

# Spans that the pupil (across, down) and the lid travel from the anchor for a radian of gaze. An eyeball
# gives 0.17; the rest is lost because anchors follow the gaze a little. Measured on ClearDepth.
TRAVEL = {"classic": np.array([0.145, 0.17, 0.17]), "precise": np.array([0.077, 0.032, 0.082])}
# The same three readings for an average person who looks at the middle of a monitor. Measured on BioID.
_AT_REST = {"classic": np.array([0.0, -0.015, -0.015]), "precise": np.array([0.0, -0.02, -0.083])}
# The anchors stand in front of the eyeball's centre by this share of the pupil's distance, so a turn of the
# head with the gaze held reads as this share of the opposite look.
_PARALLAX = 0.62
# Most webcams sit above the middle of the display, and most displays have this shape.
_CAMERA = np.array([0.5, -0.03])
_DISPLAY_SHAPE = np.array([16 / 9, 1.0])
# Changes of turn (radians), tilt (radians) and log distance about this small are mostly the tracker's noise.
_TURN_NOISE, _ROLL_NOISE, _DISTANCE_NOISE = 0.06, 0.03, 0.04


@dataclass(frozen=True)
class Posture:
    """How the head was held during calibration."""

    yaw: float
    pitch: float
    roll: float
    distance_cm: float

    @classmethod
    def of(cls, samples: list[Eyes]) -> "Posture":
        values = np.median([[*eyes.turn, eyes.roll, eyes.distance_cm] for eyes in samples], axis=0)
        return cls(*map(float, values))

    def gaze_angles(self, eyes: Eyes) -> np.ndarray:
        """(2, 3) for each eye: radians rightward, downward by the pupil, and downward by the lid.

        They are rough, and each has an offset of the player's own, which calibration finds.
        """
        yaw, pitch = _beyond_noise(np.sin(eyes.turn) - np.sin([self.yaw, self.pitch]), _TURN_NOISE)
        readings = np.column_stack([eyes.pupil_in_eye, -eyes.lids]) - _AT_REST[eyes.tracker]
        return readings / TRAVEL[eyes.tracker] + _PARALLAX * np.array([yaw, pitch, pitch])

    def moved(self, point: np.ndarray, eyes: Eyes) -> np.ndarray:
        """Where eyes look now that would have looked at `point` from this posture."""
        return _CAMERA + self._change(eyes) @ (point - _CAMERA)

    def unmoved(self, point: np.ndarray, eyes: Eyes) -> np.ndarray:
        """The inverse of `moved`."""
        return _CAMERA + np.linalg.solve(self._change(eyes), point - _CAMERA)

    def _change(self, eyes: Eyes) -> np.ndarray:
        scale = np.exp(_beyond_noise(np.log(eyes.distance_cm / self.distance_cm), _DISTANCE_NOISE))
        # The display faces the camera's subject, so a tilt in the image is the opposite one on it.
        tilt = rotation(-float(_beyond_noise(np.array(eyes.roll - self.roll), _ROLL_NOISE)))
        return scale * tilt * _DISPLAY_SHAPE / _DISPLAY_SHAPE[:, None]


def _beyond_noise(change: np.ndarray, noise: float) -> np.ndarray:
    """Keeps a large change whole and fades a small one out."""
    return change**3 / (change**2 + noise**2)
