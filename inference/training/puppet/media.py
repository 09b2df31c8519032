"""Draws a sketch in pen, pencil, crayon or paint, with an unsteady hand."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from inference.puppet.network import HAND_PARTS, L_ARM
from inference.training.puppet.sketch import Colour, Dice, Mark, Sketch

_SHIFT = 3  # OpenCV takes points in eighths of a pixel
_STEP_PX = 7
WHITE = (255.0, 255.0, 255.0)
# Smooth noise, from which each line takes a stretch.
_TREMOR = np.convolve(Dice(0).scatter(20_000), np.hanning(11) / 2.2)


@dataclass(frozen=True)
class Medium:
    pen: Colour
    width_px: float
    tremor_px: float
    fill: str
    coloured: float  # the share of shapes that are filled
    paleness: float
    outline: str  # in the "pen", in each shape's "own" colour, "none", or one "merged" line round everything
    is_opaque: bool  # a blank shape hides what is behind it
    passes: int
    gaps: float  # the share of outlines that do not close


def medium(dice: Dice, size_px: float) -> Medium:
    pen = dice.choice(((dice(0, 60),) * 3, (dice(0, 90),) * 3, (dice(70, 190),) * 3, dice.colour()))
    fill = dice.pick(none=13, flat=4, crayon=4, hatched=3, speckled=1, shaded=1.3, inked=1.5, patterned=1.3)
    outline = dice.pick(pen=7, own=1.5, merged=1.5, none=0 if fill in ("none", "hatched") else 1)
    return Medium(
        _paler(pen, 0.3) if dice.odds(0.1) else pen,
        max(size_px * dice.size(0.0025, 0.02), 0.7),
        size_px * dice.size(0.0005, 0.008),
        fill,
        1 if outline == "none" else dice.choice((1, 1, 0.8, 0.5)),
        dice.choice((0, 0, dice(0, 0.5), dice(0.4, 0.8))),
        outline,
        dice.odds(0.65),
        dice.choice((1, 1, 1, 1, 1, 1, 2, 3)),
        dice.choice((0, 0, 0.2, 0.6)),
    )


def _paler(colour: Colour, share: float) -> Colour:
    return tuple(each + (255 - each) * share for each in colour)


def _fixed(points: np.ndarray) -> list[np.ndarray]:
    return [(np.ascontiguousarray(points).view(float).reshape(-1, 2) * 2**_SHIFT).astype(np.int32)]


def placed(sketch: Sketch, centre: complex, size_px: float, turn: complex = 1) -> Sketch:
    """Bent out of true, and fitted to a square of that size. Lines are cut into short steps, to bend too."""
    dice = sketch.dice
    waves, phases, pushes = 5 * dice.scatter(3), 3 * dice.scatter(3).real, dice(0, 0.05) * dice.scatter(3)
    wide, shear = dice.size(0.8, 1.25), dice(-0.12, 0.12)
    paths = []
    for mark in sketch.marks:
        path = np.append(mark.points, mark.points[0]) if mark.is_shape else mark.points
        cuts = min(int(np.abs(np.diff(path)).max() * size_px / _STEP_PX) + 1, 300 // len(path) + 1)
        paths.append(np.interp(np.arange(cuts * (len(path) - 1) + 1) / cuts, np.arange(len(path)), path))
    points = np.concatenate([*paths, np.array(list(sketch.joints.values()), complex)])
    points = points + np.sin((points[:, None] * waves).real + phases) @ pushes
    points = (wide * points.real + shear * points.imag + 1j * points.imag) * turn
    low, high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
    points = centre + (points - (low + high) / 2) * size_px / max((high - low).real, (high - low).imag)
    *paths, joints = np.split(points, np.cumsum([len(path) for path in paths]))
    marks = [mark._replace(points=path) for mark, path in zip(sketch.marks, paths, strict=True)]
    return replace(sketch, marks=marks, joints=dict(zip(sketch.joints, joints, strict=True)))


class Page:
    """White paper, and two planes of labels: the parts other than arms, and the arms that lie over them."""

    def __init__(self, dice: Dice, side_px: int, noise: np.ndarray) -> None:
        self.dice, self.noise = dice, noise
        self.pixels = np.full((side_px, side_px, 3), 255, np.uint8)
        self.labels = np.zeros((2, side_px, side_px), np.uint8)

    def draw(self, sketch: Sketch, how: Medium, is_labelled: bool = False) -> None:
        marks = [mark._replace(points=self._shaken(mark.points, how.tremor_px)) for mark in sketch.marks]
        is_merged = how.outline == "merged"
        for mark in marks if is_merged else ():
            self._stroke(mark.points, how.pen, 2 * how.width_px * mark.weight)
        for index, mark in enumerate(marks):
            if mark.is_shape:
                self._fill(mark, how)
            # An arm over the body, and an eye, keep their own outlines.
            is_inner = mark.weight < 1 or (mark.part >= L_ARM and index > 0.7 * len(marks))
            if not mark.is_shape or how.outline in ("pen", "own") or (is_merged and is_inner):
                self._outline(mark, how)
            if is_labelled:
                self._label(mark, how.width_px * mark.weight * (2 if is_merged else 1))

    def _shaken(self, points: np.ndarray, reach_px: float) -> np.ndarray:
        start = self.dice.randrange(len(_TREMOR) - len(points))
        return points + reach_px * _TREMOR[start : start + len(points)]

    def _stroke(self, points: np.ndarray, colour: Colour, width_px: float) -> None:
        colour = _paler(colour, max(1 - width_px / 1.3, 0))
        cv2.polylines(
            self.pixels, _fixed(points), False, colour, max(round(width_px), 1), cv2.LINE_AA, _SHIFT
        )

    def _outline(self, mark: Mark, how: Medium) -> None:
        if not mark.weight:
            return
        dice, points = self.dice, mark.points
        has_own = how.outline == "own" or (not mark.is_shape and how.fill not in ("none", "inked"))
        colour = mark.colour if mark.colour and has_own and mark.colour != WHITE else how.pen
        if mark.is_shape and dice.odds(how.gaps):
            points = np.roll(points, dice.randrange(len(points)))[: int(len(points) * dice(0.85, 0.98))]
        for again in range(how.passes):
            path = self._shaken(points, 1 + how.width_px) if again else points
            self._stroke(path, _paler(colour, 0.3 * dice() ** 3), how.width_px * mark.weight * dice(0.8, 1.2))

    def _fill(self, mark: Mark, how: Medium) -> None:
        dice, outline = self.dice, _fixed(mark.points)
        is_blank = how.fill == "none" or not mark.colour or not dice.odds(how.coloured)
        if how.is_opaque or how.outline == "merged" or not is_blank:
            cv2.fillPoly(self.pixels, outline, WHITE, cv2.LINE_8, _SHIFT)
        if is_blank or mark.colour is None or (how.fill == "inked" and dice.odds(0.45)):
            return
        colour = how.pen if how.fill == "inked" else _paler(mark.colour, how.paleness)
        left, top, width, height = cv2.boundingRect((outline[0] >> _SHIFT).clip(0, len(self.pixels) - 1))
        patch, corner = self.pixels[top : top + height, left : left + width], complex(left, top)
        paint: np.ndarray = np.empty_like(patch)
        cover = np.zeros((height, width), np.uint8)
        is_streaked = how.fill in ("crayon", "hatched") or (how.fill == "inked" and dice.odds(0.5))
        paint[:] = _paler(colour, dice(0.15, 0.6) if how.fill == "crayon" else float(is_streaked))
        if is_streaked:
            reach, gap_px = (width + height) / 2, dice(1.5, 5)
            steps = np.arange(-reach, reach + 2 * gap_px, gap_px)
            jitter = self.noise[dice.randrange(len(self.noise)), : len(steps), 0]
            zigzag = np.resize([reach, -reach], len(steps)) + 1j * (
                steps + np.resize(jitter, len(steps)) * gap_px
            )
            zigzag = zigzag * np.exp(1j * dice(0, 3)) + complex(width, height) / 2
            cv2.polylines(paint, _fixed(zigzag), False, colour, dice.randint(1, 3), cv2.LINE_8, _SHIFT)
        elif how.fill == "speckled":
            paint = cv2.add(paint, dice(10, 45) * self.noise[:height, :width], dtype=cv2.CV_8U)
        elif how.fill == "patterned":  # spots, stripes or fur
            cells = self.noise[: height // dice.randint(3, 30) + 1, : width // dice.randint(3, 30) + 1, 0]
            is_marked = cv2.resize(cells, (width, height), interpolation=cv2.INTER_CUBIC) > dice(0, 1)
            paint[is_marked] = dice.choice((how.pen, WHITE, dice.colour()))
        elif how.fill == "shaded":
            shade = cv2.resize(
                self.noise[top : top + 3, left : left + 3, :1].repeat(3, axis=2), (width, height)
            )
            paint = cv2.add(paint, 30 * shade, dtype=cv2.CV_8U)
        # Colouring strays over the line.
        edge = self._shaken(mark.points, 2 * how.tremor_px) if is_streaked else mark.points
        cv2.fillPoly(cover, _fixed(edge - corner), (1,), cv2.LINE_8, _SHIFT)
        cv2.copyTo(paint, cover, patch)

    def _label(self, mark: Mark, width_px: float) -> None:
        outline, (under, arms) = _fixed(mark.points), self.labels
        is_arm = L_ARM <= mark.part <= HAND_PARTS[-1]
        for plane, label in ((arms, mark.part - L_ARM + 1),) if is_arm else ((under, mark.part), (arms, 0)):
            if mark.is_shape:
                cv2.fillPoly(plane, outline, (label,), cv2.LINE_8, _SHIFT)
            cv2.polylines(plane, outline, False, (label,), max(round(width_px) + 1, 3), cv2.LINE_8, _SHIFT)
