"""Finds a figure that turns as a whole, as a wheel or a somersault does, since flow cannot follow that."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from inference.inbetween.lines import LINE_LEVEL, distance_to, trace
from inference.inbetween.travel import centroid, cut_off

# Flow follows a smaller turn. Near half a turn the way round is a guess, and a mirrored figure passes for one.
_LEAST_TURN, _MOST_TURN = np.radians(10), np.radians(155)
# A turn is the body's, and not a limb's, when it leaves at most this share of the mismatch.
_LEFT_OVER, _LEFT_OVER_SKETCHED = 0.5, 0.6
# A sketch this near to a keyframe's lines, in pixels or as a share of its radius, asks for no other turn.
_NEAR_PX, _NEAR_SHARE = 0.6, 0.012
# A shape that is this many times longer than wide swings about an end; a rounder one rolls or tumbles.
_SLENDER = 2.0
_RINGS, _SPOKES, _SKETCH_POINTS = 24, 180, 120
_ANGLES = (np.arange(_SPOKES) * 2 * np.pi / _SPOKES + np.pi) % (2 * np.pi) - np.pi

# A move takes the point x + iy to turn * (x + iy) + shift, where `turn` has length one.
Move = tuple[complex, complex]


def find_spins(
    keys: Sequence[np.ndarray], times: Sequence[float], sketches: Sequence[np.ndarray | None]
) -> list[tuple[Move, Move] | None]:
    """For each wanted frame, the moves that bring both inks into its pose; None where nothing turns."""
    if any(not key[..., 3].any() or cut_off(key).any() for key in keys):
        return [None] * len(times)
    first, last = figures = [_Figure(key) for key in keys]
    whole = _turn_between(first, last)
    spins: list[tuple[Move, Move] | None] = []
    for time, lines in zip(times, sketches, strict=True):
        angle, place = time * whole, _place(first, last, whole, time)
        if lines is not None:
            key = int(time > 0.5)
            angle, place = figures[key].fitted(lines, angle - key * whole, place, bool(whole))
            angle += key * whole
        moves = first.move(angle, place), last.move(angle - whole, place)
        spins.append(moves if whole or abs(angle) >= _LEAST_TURN else None)
    return spins


def moved(ink: np.ndarray, move: Move, crisp: bool) -> np.ndarray:
    turn, shift = move
    matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    how = cv2.INTER_NEAREST if crisp else cv2.INTER_CUBIC
    return cv2.warpAffine(ink, matrix, (ink.shape[1], ink.shape[0]), flags=how)


class _Figure:
    def __init__(self, ink: np.ndarray) -> None:
        self.ink, self.cover = ink, cv2.extractChannel(ink, 3)
        self.centre = complex(*centroid(self.cover))
        contours, _ = cv2.findContours(self.cover, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        self.hull = cv2.convexHull(np.concatenate(contours))[:, 0] @ (1, 1j) - self.centre
        self.radius_px = max(float(np.abs(self.hull).max()), 1.0)

    def move(self, angle: float, place: complex) -> Move:
        turn = complex(np.exp(1j * angle))
        return turn, place - turn * self.centre

    def rings(self, radius_px: float) -> np.ndarray:
        """(spokes, rings, 4): the ink about its centre, weighted so that squares add up by area."""
        zoom = min(1.0, max(2 * _RINGS / radius_px, 1 / min(self.cover.shape)))
        small = cv2.resize(self.ink, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        centre = (self.centre + 0.5 + 0.5j) * zoom - 0.5 - 0.5j
        spots = centre + np.outer(np.exp(1j * _ANGLES), np.linspace(0, radius_px * zoom, _RINGS))
        xs, ys = spots.real.astype(np.float32), spots.imag.astype(np.float32)
        rings = cv2.remap(cv2.blur(small, (3, 3)), xs, ys, cv2.INTER_LINEAR)
        return rings * np.sqrt(np.arange(_RINGS, dtype=np.float32))[:, None]

    def fitted(self, lines: np.ndarray, angle: float, place: complex, turning: bool) -> tuple[float, complex]:
        """The angle and centre at which the figure lies under a sketch, given those expected."""
        ys, xs = np.nonzero(lines >= LINE_LEVEL)
        if not len(xs):
            return angle, place
        points = (xs + 1j * ys)[:: 1 + len(xs) // _SKETCH_POINTS]
        near_px = max(_NEAR_PX, _NEAR_SHARE * self.radius_px)
        if self._gaps(points, np.array([angle]), np.array([place]))[0] < near_px:
            return angle, place
        angles = angle + _ANGLES
        hulls = np.outer(np.exp(1j * angles), self.hull)
        boxed = _box_centre(xs + 1j * ys) - _box_centre(hulls)
        places = np.stack([np.full(_SPOKES, place), boxed])
        # The floor leaves a sketch that fits at any angle, such as a ball's outline, as expected.
        gaps = np.maximum(self._gaps(points, angles, places), 0.8 * near_px)
        gaps *= 1 + 0.15 * np.abs(_ANGLES)
        row, at = np.unravel_index(gaps.argmin(), gaps.shape)
        if not turning and gaps[row, at] > _LEFT_OVER_SKETCHED * gaps[:, 0].min():
            return angle, place
        return float(angles[at]), complex(places[row, at])

    @cached_property
    def _apart(self) -> np.ndarray:
        return np.minimum(distance_to(trace(self.ink, "drawing")), np.float32(self.radius_px / 4))

    def _gaps(self, points: np.ndarray, angles: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The mean distance from `points` to the figure's lines, for each angle and place."""
        back = np.exp(-1j * angles)
        turned = np.outer(back.astype(np.complex64), points.astype(np.complex64))
        spots = turned + (self.centre - places * back).astype(np.complex64)[..., None]
        pairs = spots.view(np.float32).reshape(-1, len(points), 2)
        apart = cv2.remap(
            self._apart, pairs, np.empty(0), cv2.INTER_LINEAR, borderValue=(self.radius_px / 4,)
        )
        return apart.mean(1).reshape(places.shape)


def _turn_between(first: _Figure, last: _Figure) -> float:
    """Radians, clockwise on the screen; zero unless the whole figure turns."""
    radius_px = max(first.radius_px, last.radius_px)
    a, b = first.rings(radius_px), last.rings(radius_px)
    spectrum = (np.fft.rfft(a, axis=0).conj() * np.fft.rfft(b, axis=0)).sum((1, 2))
    energy = (a * a + b * b).sum()
    misses = energy - 2 * np.fft.irfft(spectrum, _SPOKES)
    # What is added makes the shortest turn win among those that a wheel's spokes allow.
    angle = float(_ANGLES[((misses + energy / 200) * (1 + 0.3 * np.abs(_ANGLES))).argmin()])
    if not _LEAST_TURN <= abs(angle) <= _MOST_TURN:
        return 0.0
    tries = first.move(angle, last.centre), first.move(0, last.centre), first.move(0, first.centre)
    turned, *unturned = (cv2.norm(moved(first.ink, move, False), last.ink) ** 2 for move in tries)
    return angle if turned < _LEFT_OVER * min(unturned) else 0.0


def _place(first: _Figure, last: _Figure, angle: float, time: float) -> complex:
    """Where the centre is at `time`: on an arc for what swings about a point near it, or else on a line."""
    if angle and _is_slender(first.cover):
        turn, shift = first.move(angle, last.centre)
        pivot = shift / (1 - turn)
        if abs(pivot - first.centre) < 1.25 * first.radius_px:
            return complex(pivot + (first.centre - pivot) * np.exp(1j * angle * time))
    return first.centre + time * (last.centre - first.centre)


def _is_slender(cover: np.ndarray) -> bool:
    moments = cv2.moments(cover)
    across, along = np.linalg.eigvalsh(
        [[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]
    )
    return bool(along > _SLENDER**2 * across)


def _box_centre(points: np.ndarray) -> np.ndarray:
    xs, ys = points.real, points.imag
    return (xs.min(-1) + xs.max(-1) + 1j * (ys.min(-1) + ys.max(-1))) / 2
