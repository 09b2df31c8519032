"""How well the camera sees the player, and what they can do about it."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from inference.gaze.eyes import Eyes

# Nearer than this a face is cropped by small movements; further, the pupils hardly move in the image.
_NEAREST_CM, _FURTHEST_CM = 28.0, 75.0
# How far the face's middle may lie from the frame's, as fractions of its width and height.
_OFF_CENTRE = (0.2, 0.25)
# Mean brightness of the face. Dark skin in good light lies above the lower bound.
_DIMMEST, _BRIGHTEST = 0.16, 0.88
# Dark skin in good light is as dim as a backlit face, so the room must also be burnt out: this white, over
# this share of the frame. On BioID that picks out the sitters with an office window behind them.
_WHITE, _WHITE_SHARE = 0.9, 0.08
_SHADED_FACE = 0.3
# With no face found, a middle of the frame this dark may be somebody's silhouette.
_SILHOUETTE = 0.15
_BACKLIT = "Too much light behind you: turn away from the window or lamp, or cover it"


class Trouble(Enum):
    NO_FACE = "no face"
    TOO_DARK = "too dark"
    TOO_FAR = "too far"
    EYES_HIDDEN = "eyes hidden"

    @property
    def message(self) -> str:
        return {
            Trouble.NO_FACE: "No face in view: sit in front of the camera",
            Trouble.TOO_DARK: "Too dark: put some light on your face",
            Trouble.TOO_FAR: "Too far away: come closer to the camera",
            Trouble.EYES_HIDDEN: "Eyes hidden: check for hair, a hand or glare on your glasses",
        }[self]


@dataclass(frozen=True)
class Sight:
    trouble: Trouble | None = Trouble.NO_FACE
    face: tuple[float, float, float, float] | None = None  # x, y, width, height as fractions of the frame
    distance_cm: float | None = None
    light: float = 0.0  # 0..1, of the face, or of the frame when there is none
    backlit: bool = False
    hidden_eyes: Eyes | None = None  # behind glare or dark glasses: no gaze, but the head's pose holds

    @property
    def distance_ok(self) -> bool:
        return self.distance_cm is not None and self._distance_advice() is None

    @property
    def position_ok(self) -> bool:
        return self.face is not None and self._position_advice() is None

    @property
    def light_ok(self) -> bool:
        return self._light_advice() is None

    @property
    def advice(self) -> str | None:
        """The most useful thing to change, or None. Left and right are the player's own."""
        if self.trouble:
            return _BACKLIT if self.backlit and self.trouble is not Trouble.TOO_FAR else self.trouble.message
        return self._distance_advice() or self._position_advice() or self._light_advice()

    def _distance_advice(self) -> str | None:
        if self.distance_cm is None or _NEAREST_CM <= self.distance_cm <= _FURTHEST_CM:
            return None
        return "Move back a little" if self.distance_cm < _NEAREST_CM else "Come a little closer"

    def _position_advice(self) -> str | None:
        if self.face is None:
            return None
        x, y, width, height = self.face
        right, down = x + width / 2 - 0.5, y + height / 2 - 0.5
        if abs(right) > _OFF_CENTRE[0]:
            return "Move to your right" if right > 0 else "Move to your left"
        if abs(down) > _OFF_CENTRE[1]:
            return "Sit higher, or tilt the camera down" if down > 0 else "Sit lower, or tilt the camera up"
        return None

    def _light_advice(self) -> str | None:
        if self.backlit:
            return _BACKLIT
        if self.light < _DIMMEST:
            return "Put more light on your face"
        return "Your face is too brightly lit" if self.light > _BRIGHTEST else None


def backlit(grey: np.ndarray, face_light: float | None) -> bool:
    """Whether the camera exposes for a window or a lamp. `face_light` is as in `Sight`, or None with no face."""
    levels = grey[::8, ::8] / 255
    if np.mean(levels > _WHITE) < _WHITE_SHARE:
        return False
    if face_light is not None:
        return face_light < _SHADED_FACE
    top, left = (side // 3 for side in levels.shape)
    return bool(np.median(levels[top : 2 * top + 1, left : 2 * left + 1]) < _SILHOUETTE)
