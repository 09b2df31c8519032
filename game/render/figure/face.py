"""Paints the features onto the pixels where the face shows, as soft-edged shapes on the head's surface."""

import numpy as np

from game.render.figure.armature import HEAD_CENTRE
from inference.animation.acting import Acting
from inference.raster.ink import INK

_ARC_RADIUS_M = 0.15
_EYE = (0.068, -0.022)  # metres round the head from the nose, and up from its centre
_EYE_RADII = (0.035, 0.037)
_MOUTH_Y = -0.098
_BLUSH, _WHITE, _BROW = (255, 132, 124), (255, 253, 250), (84, 44, 92)
_IRIS, _IRIS_GLOW = (20, 104, 122), (70, 208, 188)
_MOUTH, _TONGUE = (124, 36, 60), (250, 124, 124)


class _Patch:
    """The face's pixels within a box, and a brush for them."""

    def __init__(self, colours: np.ndarray, u: np.ndarray, v: np.ndarray, inside: np.ndarray, soft_m: float):
        self._where = np.flatnonzero(inside)
        self._whole = colours
        self._soft_m = soft_m
        self.colours = colours.take(self._where, 0).T[:3].astype(np.float32, order="C")
        self.u, self.v = u.take(self._where), v.take(self._where)

    def within(self, distance_m: np.ndarray) -> np.ndarray:
        """Coverage of the shape where `distance_m` is positive."""
        return np.minimum(np.maximum(distance_m / self._soft_m + 0.5, 0), 1)

    def oval(self, u: np.ndarray, v: np.ndarray, width_m: float, height_m: float) -> np.ndarray:
        return self.within(width_m - np.hypot(u, v * (width_m / height_m)))

    def paint(self, colour: tuple[int, int, int], cover: np.ndarray) -> None:
        self.colours += (np.array(colour[::-1], np.float32)[:, None] - self.colours) * cover

    def finish(self) -> None:
        self._whole[self._where, :3] = self.colours.T


def paint_face(
    colours: np.ndarray, on_head: np.ndarray, gaze: tuple[float, float], acting: Acting, px_per_m: float
) -> None:
    """Changes BGRA `colours` (N, 4), which lie at `on_head` (3, N) in the bind pose. `gaze` is -1..1 each way."""
    u = np.arctan2(on_head[0], on_head[2] - HEAD_CENTRE[2]) * _ARC_RADIUS_M
    v = on_head[1] - HEAD_CENTRE[1]
    soft_m = 1.15 / px_per_m
    upper = _Patch(colours, u, v, (np.abs(u) < 0.15) & (v > -0.1) & (v < 0.07), soft_m)
    _cheeks_and_brows(upper, acting.smile)
    _eyes(upper, gaze, acting.blink)
    upper.finish()
    lower = _Patch(colours, u, v, (np.abs(u) < 0.055) & (v < -0.07) & (v > -0.14), soft_m)
    _mouth(lower, acting.smile)
    lower.finish()


def _cheeks_and_brows(face: _Patch, smile: float) -> None:
    out = np.abs(face.u)
    face.paint(_BLUSH, 0.6 * np.maximum(1 - ((out - 0.098) / 0.04) ** 2 - ((face.v + 0.076) / 0.022) ** 2, 0))
    along = out - _EYE[0] - 0.002
    arch = 0.04 + 0.008 * smile - 7 * along**2
    face.paint(_BROW, face.within(0.0042 - 4.5 * along**2 - np.abs(face.v - arch)) * (np.abs(along) < 0.034))


def _eyes(face: _Patch, gaze: tuple[float, float], blink: float) -> None:
    side = np.sign(face.u)
    out, up = np.abs(face.u) - _EYE[0], face.v - _EYE[1]
    width, height = _EYE_RADII
    if blink > 0.75:
        lid = up + 0.014 - 13 * out**2
        face.paint(INK, face.within(0.0048 - 2.6 * out**2 - np.abs(lid)) * (np.abs(out) < width + 0.004))
        return
    squeeze = 1 - blink
    lidded = (up + 0.014 * blink) / squeeze
    above_cheek = face.within(lidded + height * 0.84)
    lashes = face.oval(out - 0.002, lidded - 0.007, width + 0.004, height + 0.002) * face.within(
        lidded + 0.008
    )
    flick = face.oval(out - width, lidded - 0.016 - 0.7 * (out - width), 0.014, 0.006)
    face.paint(INK, np.maximum(lashes, flick))
    opening = face.oval(out, lidded, width, height) * above_cheek
    face.paint(_WHITE, opening)
    x, y = (out + 0.003) * side - 0.013 * gaze[0], up - 0.003 - 0.011 * gaze[1]
    face.paint(INK, face.oval(x, y, 0.0275, 0.037) * opening)
    iris = face.oval(x, y, 0.0255, 0.035) * opening
    face.paint(_IRIS, iris)
    face.paint(_IRIS_GLOW, iris * np.minimum(np.maximum(0.15 - y * 36, 0), 1))
    face.paint(INK, face.oval(x, y - 0.003, 0.013, 0.019) * opening)
    glints = face.oval(x - 0.009, y - 0.013, 0.0085, 0.0095) + face.oval(x + 0.011, y + 0.016, 0.004, 0.004)
    face.paint(_WHITE, glints * opening)


def _mouth(face: _Patch, smile: float) -> None:
    half_width = 0.02 + 0.016 * smile
    lip = face.v - _MOUTH_Y - (3 + 14 * min(smile, 0.55)) * face.u**2
    gape = max(smile - 0.6, 0) * 0.075
    if gape > 0.004:
        opening = face.oval(face.u, lip, half_width * 0.9, gape) * face.within(-lip)
        face.paint(_MOUTH, opening)
        face.paint(_TONGUE, opening * face.oval(face.u, lip + gape, half_width * 0.55, gape * 0.5))
    face.paint(_MOUTH, face.within(0.0028 - np.abs(lip)) * face.within(half_width - np.abs(face.u)))
