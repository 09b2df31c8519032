"""Takes head movement out of the eyes' measurements.

Seen from the camera, a pupil sits over the middle of its eyeball exactly when it looks at the camera,
wherever the head is. So sliding the head needs no correction of its own, and three things do: a turn moves
the anchors against the eyeballs, distance scales the point about the camera, and a tilt rotates it there.
"""

from dataclasses import dataclass

import numpy as np

from inference.gaze.eyes import Eyes, rotation

# Most webcams sit above the middle of the display, and most displays have this shape.
_CAMERA = np.array([0.5, -0.03])
_DISPLAY_SHAPE = np.array([16 / 9, 1.0])
# Changes of turn (radians), tilt (radians) and log distance about this small are mostly the tracker's noise.
_TURN_NOISE, _ROLL_NOISE, _DISTANCE_NOISE = 0.02, 0.03, 0.04
# A head that is rolled further than this is lying down, and not just seen by a crooked camera.
LYING_ROLL = 0.4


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

    def turned(self, eyes: Eyes) -> np.ndarray:
        """(2,) radians by which the head has turned from this posture, rightward and downward in the image."""
        return _beyond_noise(np.sin(eyes.turn) - np.sin([self.yaw, self.pitch]), _TURN_NOISE)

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
