"""Draws generated creatures, in flat colour or as line art, and knows exactly where each pixel goes."""

from collections.abc import Sequence

import cv2
import numpy as np

from inference.training.inbetween.creatures import creature

_OVERSAMPLING = 3
_SUBPIXEL_BITS = 4
# Frames in a cycle. With keys two frames apart, the shortest are runs of five drawings.
_CYCLE_FRAMES = (10, 32)


def cycle_phases(random: np.random.Generator, steps: Sequence[float]) -> np.ndarray:
    frames_a_cycle = np.exp(random.uniform(*np.log(_CYCLE_FRAMES)))
    return np.exp(1j * (random.uniform(0, 7) + 2 * np.pi * np.array(steps) / frames_a_cycle))


class Puppet:
    """One new creature in the poses of `phases`, whose size is a share of the side within the range `fill`.

    Line art is dark strokes with gaps, on opaque white.
    """

    def __init__(
        self,
        random: np.random.Generator,
        phases: np.ndarray,
        side_px: int,
        line_art: bool = False,
        fill: tuple[float, float] = (0.7, 0.98),
    ) -> None:
        uniform = random.uniform
        self._parts, self._side_px, self._line_art = creature(random), side_px, line_art
        bob, rock, squash = uniform(0, [0.1, 0.15, 0.06]) * np.exp(1j * uniform(0, 7, 3))
        lean, wobble = random.normal(0, 0.15), uniform(0, 0.025) * np.exp(1j * uniform(0, 7))
        self._ends = np.cumsum([len(part.shape(1)) for part in self._parts])[:-1]
        poses = []
        for at in phases:
            points = np.concatenate([part.shape(at) for part in self._parts])
            # No hand draws a shape the same way twice.
            points += (wobble * at * np.exp(7j * points.imag)).imag + 1j * points.imag * (squash * at).imag
            poses.append(points * np.exp(1j * (lean + (rock * at).imag)) + 1j * (bob * at).imag)
        places = np.stack(poses)[..., None].view(float)
        low, high = places.min((0, 1)), places.max((0, 1))
        span = high - low if random.random() < 0.25 else (high - low).max()
        self._places = ((places - (low + high) / 2) / span * uniform(*fill) + 0.5) * side_px
        self._line_px = int(random.choice([1, 1, 1, 2, 3] if line_art else [0, 0, 0, 1, 1, 2, 3]))
        self._line_colour = (*uniform(0, 70, 3), 255)
        self._gaps = uniform(0, side_px * _OVERSAMPLING, (len(phases), 40 * line_art, 2)).astype(int)

    def frame(self, at: int) -> np.ndarray:
        """Straight RGBA."""
        paper = (255,) * 4
        canvas = np.full((_OVERSAMPLING * self._side_px,) * 2 + (4,), 255 * self._line_art, np.uint8)
        for part, polygon in zip(self._parts, self._polygons(at, _OVERSAMPLING), strict=True):
            colour = paper if self._line_art else (*part.colour, 255)
            cv2.fillPoly(canvas, [polygon], colour, shift=_SUBPIXEL_BITS)
            if self._line_art or (self._line_px and part.outlined):
                cv2.polylines(canvas, [polygon], True, self._line_colour, self._line_px, shift=_SUBPIXEL_BITS)
        for gap in self._gaps[at].tolist():
            cv2.circle(canvas, gap, 5, paper, cv2.FILLED)
        small = cv2.resize(canvas, (self._side_px,) * 2, interpolation=cv2.INTER_AREA)
        return cv2.cvtColor(small, cv2.COLOR_mRGBA2RGBA)

    def flows(self, at: int, toward: int, cell_px: int) -> np.ndarray:
        """(h, w, 4): each cell's move in pixels to that pose; 1 on the figure; and 0, as what hides it is unknown."""
        labels = np.zeros((self._side_px // cell_px,) * 2, np.uint8)
        for number, polygon in enumerate(self._polygons(at, 1 / cell_px), 1):
            cv2.fillPoly(labels, [polygon], (number,), shift=_SUBPIXEL_BITS)
        here, moves = self._places[at], self._places[toward] - self._places[at]
        flows = np.zeros((*labels.shape, 4), np.float32)
        for number, corners in enumerate(np.split(np.arange(len(here)), self._ends), 1):
            ys, xs = np.nonzero(labels == number)
            if len(xs):
                cells = (np.column_stack([xs, ys]) + 0.5) * cell_px
                flows[ys, xs, :2] = _spread(here[corners], moves[corners], cells)
        flows[..., 2] = labels > 0
        return flows

    def _polygons(self, at: int, zoom: float) -> list[np.ndarray]:
        return np.split(((self._places[at] * zoom - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32), self._ends)


def _spread(corners: np.ndarray, moves: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The moves of points in a polygon: an affine fit to its corners' moves, and the near corners' residue."""
    known, wanted = (np.column_stack([p - corners[0], np.ones(len(p))]) for p in (corners, points))
    affine = np.linalg.solve(known.T @ known + 1e-3 * np.eye(3), known.T @ moves)
    nearness = (np.square(points[:, None] - corners).sum(2) + 0.5) ** -2
    return wanted @ affine + nearness @ (moves - known @ affine) / nearness.sum(1, keepdims=True)
