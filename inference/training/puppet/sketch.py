"""Lines and shapes that know which part of a figure they belong to. Points are x + iy, with y down."""

import colorsys
import random
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from inference.puppet.network import BODY

Colour = tuple[float, ...]


class Dice(random.Random):
    def __call__(self, low: float = 0.0, high: float = 1.0) -> float:
        return low + (high - low) * self.random()

    def odds(self, share: float) -> bool:
        return self.random() < share

    def size(self, low: float, high: float) -> float:
        """As likely to be doubled as halved."""
        return low * (high / low) ** self.random()

    def pick(self, **weights: float) -> str:
        return self.choices(list(weights), list(weights.values()))[0]

    def side(self) -> int:
        return self.choice((-1, 1))

    def offset(self, reach: float) -> complex:
        return complex(self(-reach, reach), self(-reach, reach))

    def scatter(self, count: int) -> np.ndarray:
        """That many points in the square from -1 - 1j to 1 + 1j."""
        return (np.frombuffer(self.randbytes(4 * count), np.int16) / 2**15).view(complex)

    def colour(self) -> Colour:
        if self.odds(0.17):
            return (self(10, 140),) * 3
        hue = self(0.02, 0.13) if self.odds(0.25) else self()
        return tuple(255 * each for each in colorsys.hsv_to_rgb(hue, self(0.15, 1), 1 - 0.7 * self() ** 2))


class Mark(NamedTuple):
    points: np.ndarray
    part: int
    is_shape: bool
    colour: Colour | None  # without one, a line is in the pen's colour and a shape is left blank
    weight: float  # of its line, over the pen's


@dataclass
class Sketch:
    """Marks from back to front. Each new one belongs to `part`."""

    dice: Dice
    part: int = BODY
    marks: list[Mark] = field(default_factory=list)
    joints: dict[str, Any] = field(default_factory=dict)
    facing: int = 0  # 1 is to the right

    def line(self, points: ArrayLike, colour: Colour | None = None, weight: float = 1) -> None:
        self.marks.append(Mark(np.asarray(points, complex), self.part, False, colour, weight))

    def shape(self, points: ArrayLike, colour: Colour | None = None, weight: float = 1) -> None:
        self.marks.append(Mark(np.asarray(points, complex), self.part, True, colour, weight))


def oval(centre: complex, across: float, down: float, start: float = 0, end: float = 1) -> np.ndarray:
    """From `start` to `end` of a turn, clockwise from the right."""
    angles = 2 * np.pi * np.linspace(start, end, 20)
    return centre + across * np.cos(angles) + 1j * down * np.sin(angles)


def box(centre: complex, across: float, down: float) -> np.ndarray:
    return centre + across * np.array([-1, 1, 1, -1]) + 1j * down * np.array([-1, -1, 1, 1])


def star(centre: complex, radius: float, points: int, inner: float) -> np.ndarray:
    steps = np.arange(2 * points)
    return centre - 1j * radius * np.where(steps % 2, inner, 1) * np.exp(1j * np.pi * steps / points)


def rounded(points: ArrayLike, closed: bool = False) -> np.ndarray:
    """Chaikin's corner cutting, twice."""
    path = np.asarray(points, complex)
    for _ in range(2):
        ends = np.append(path, path[0]) if closed else path
        cut = (ends[:-1, None] + np.diff(ends)[:, None] * (0.25, 0.75)).ravel()
        path = cut if closed else np.concatenate([path[:1], cut, path[-1:]])
    return path


def blob(dice: Dice, centre: complex, across: float, down: float) -> np.ndarray:
    """Any closed shape of about that size: a potato, a box, a cloud, a slice, a star."""
    kind, turns = dice.pick(potato=6, box=1.5, polygon=1.5, cloud=1, star=0.7), np.arange(48) / 48
    if kind == "box":
        unit = rounded(box(0, 1.1, 1.1), True) if dice.odds(0.3) else box(0, 0.9, 0.9) + 0.1 * dice.scatter(4)
    elif kind == "polygon":
        corners = dice.randint(3, 6)
        unit = star(0, 1.15, corners, 1)[::2] * dice.choice((1, 1, -1)) + 0.15 * dice.scatter(corners)
    elif kind == "star":
        unit = star(0, 1.15, dice.randint(7, 14), dice(0.7, 0.85))
    elif kind == "cloud":
        unit = np.exp(2j * np.pi * turns) * (0.85 + 0.2 * np.abs(np.sin(dice.randint(5, 10) * np.pi * turns)))
    else:
        unit = rounded(1.08 * np.exp(2j * np.pi * turns[::6]) + dice(0, 0.25) * dice.scatter(8), True)
    return centre + across * unit.real + 1j * down * unit.imag


def tube(path: np.ndarray, radii: ArrayLike, is_blunt: bool = False) -> np.ndarray:
    """The outline of a limb, whose radii are spread evenly along it."""
    widths = np.interp(np.linspace(0, 1, len(path)), np.linspace(0, 1, np.size(radii)), np.ravel(radii))
    onward = np.gradient(path)
    aside = 1j * widths * onward / (np.abs(onward) + 1e-9)
    cap = np.exp(-1j * np.linspace(0.5, np.pi - 0.5, 0 if is_blunt else 4))
    return np.concatenate([path + aside, path[-1] + aside[-1] * cap, (path - aside)[::-1]])


def scribble(dice: Dice, path: np.ndarray, reach: float) -> np.ndarray:
    """Loops or zigzags along a path."""
    steps = np.arange(dice.randint(30, 90))
    middle = np.interp(steps / len(steps) * (len(path) - 1), np.arange(len(path)), path)
    loops = np.exp(1j * dice.choice((0.9, 1.2, 3.0)) * steps + 1j * dice(0, 6))
    return middle + reach * (loops + 0.4 * dice.scatter(len(steps)))
