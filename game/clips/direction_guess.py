"""Notices a sheet that draws a character in four or eight directions, from which of its lines mirror which."""

import itertools
from dataclasses import dataclass

import numpy as np

from game.clips.clip import Clip
from game.clips.compass import COMPASS
from game.clips.direction_sheets import ORDERS, premultiplied

# Mirrored, a side's outline fits the other side's this much better than it does as drawn.
_MIRROR_GAIN = 0.8
# A first line with this many times the detail of the third is the front, against the habit.
_PLAINER_BACK = 1.5
_FRAMES_A_LINE = 8
_LOOK_PX = 96
_COLUMNS_STEADIER = 0.8  # rows are the habit, so they get the doubt


@dataclass(frozen=True)
class Guess:
    directions: str  # as `--directions` takes them
    directions_in: str

    def __str__(self) -> str:
        columns = " --directions-in columns" if self.directions_in == "columns" else ""
        return f"--directions {self.directions}{columns}"


def guess_directions(clip: Clip) -> Guess | None:
    """For a plain sheet with no tags."""
    if clip.tags or clip.layout is None:
        return None
    columns, rows = clip.layout.grid
    numbers = np.arange(rows * columns).reshape(rows, columns)
    if (columns, rows, clip.layout.cell) == (32, 8, (128, 128)):
        return Guess(ORDERS["flare"], "rows")
    if (columns, rows) == (12, 8):
        numbers = numbers[:4, :3]
    numbers = numbers[:16, :16]
    if min(numbers.shape) < 2 or numbers.max() >= len(clip.frames):
        return None
    step = max(1, max(clip.layout.cell) // _LOOK_PX)
    cells = premultiplied(np.array([[clip.frames[n][::step, ::step] for n in line] for line in numbers]))
    # A step changes a figure less than a turn does, even where its two steps mirror each other.
    in_columns = cells.var(axis=0).sum() < _COLUMNS_STEADIER * cells.var(axis=1).sum()
    lines = cells.swapaxes(0, 1) if in_columns else cells
    if (columns if in_columns else rows) not in (4, 8, 16):
        return None
    looks = lines[:, :_FRAMES_A_LINE].mean(axis=1)
    looks = looks.reshape(min(len(looks), 8), -1, *looks.shape[1:]).mean(axis=1)
    order = _of_four(looks, clip.layout.cell) if len(looks) == 4 else _of_eight(looks)
    return Guess(",".join(order), "columns" if in_columns else "rows") if order else None


def _unlikeness(looks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(lines, lines) each: how much two lines differ as drawn, and with one of them mirrored."""
    # Figures are seldom exactly in the middle of their cells.
    weights = looks[..., 3].sum(axis=(0, 1))
    off_centre = 2 * (weights @ np.arange(len(weights)) / (weights.sum() + 1e-9)) - (len(weights) - 1)
    mirrored = np.roll(looks[:, :, ::-1], round(off_centre), axis=2)
    drawn, flipped = (
        np.array([np.abs(each - look).sum((1, 2, 3)) for look in looks]) for each in (looks, mirrored)
    )
    return drawn, flipped


def _of_four(looks: np.ndarray, cell: tuple[int, int]) -> list[str] | None:
    """The two sides mirror each other."""
    drawn, mirrored = _unlikeness(looks)
    gains = mirrored / (drawn + 1e-9)
    sides = min(itertools.combinations(range(4), 2), key=lambda pair: mirrored[pair] * gains[pair])
    ends = [line for line in range(4) if line not in sides]
    # A front and a back are more like their own mirror images than like a side.
    upright = all(mirrored[end, end] < 1.2 * drawn[end, list(sides)].min() for end in ends)
    # Sides that are drawn nearly alike are still each less like their own mirror images than a front is.
    lopsided, turn = mirrored.diagonal(), drawn[ends][:, sides].min()
    are_profiles = lopsided[list(sides)].min() > 2 * lopsided[ends].max() and mirrored[sides] < turn
    if not (gains[sides] <= _MIRROR_GAIN or are_profiles) or not upright or not drawn[sides]:
        return None
    # The pixels hardly tell left from right, or a beast's front from its back, but sheets have their habits.
    if sides == (1, 3):
        usual = "NWSE" if cell == (64, 64) else "NESW"
        faces_first = _detail(looks[0]) > _PLAINER_BACK * _detail(looks[2])
        return list("SWNE" if faces_first else usual)
    order = dict(zip((*ends, *sides), "SNWE", strict=True))
    return [order[line] for line in range(4)]


def _of_eight(looks: np.ndarray) -> list[str] | None:
    """Lines go round the compass, so those on either side of the front mirror each other."""
    drawn, mirrored = _unlikeness(looks)
    steps = np.arange(1, 4)

    def gain(axis: int) -> float:
        pairs = (axis + steps) % 8, (axis - steps) % 8
        return float(mirrored[pairs].sum() / (drawn[pairs].sum() + 1e-9))

    axis = min(range(4), key=gain)
    if not 0 < gain(axis) <= _MIRROR_GAIN**0.5:
        return None
    if axis == 2:
        return ORDERS["flare"].split(",")
    front = max(axis, axis + 4, key=lambda line: _detail(looks[line]))
    return [COMPASS[(COMPASS.index("S") + line - front) % 8] for line in range(8)]


def _detail(look: np.ndarray) -> float:
    """Contrast across the middle of the figure, of which a face has more than the back of a head."""
    inside = (look[:, 1:, 3] > 0.9) & (look[:, :-1, 3] > 0.9)
    return float((np.square(np.diff(look[..., :3], axis=1)).sum(axis=2) * inside).sum())
