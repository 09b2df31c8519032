"""Explains a plain sheet: as one picture, a grid, sprites set out by hand, a packer's page, or none of these.

Every explanation is scored by the same weighted sum of its evidence, which is the logarithm of its odds.
"""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from game.clips.clip import Frame
from game.clips.formats.sheet.art import MOST_SPRITES, Pieces
from game.clips.formats.sheet.axis import Axis, Evidence
from game.clips.formats.sheet.loose import LooseSprites
from game.clips.formats.sheet.weights import WEIGHTS
from game.clips.sheet_layout import Layout

_WIDEST_GUTTER_PX = 16
_PITCHES_PAIRED = 5
_FIGURE_PX = 100  # a piece of so many pixels could be a sprite, however large the others are
_MOST_LEFT_OUT = 0.03  # a larger share of the art is not strays, but shots or sparks of unknown frames
_MOST_CELLS = 10_000
_SURE = 0.75  # asking any more often than this spared no further wrong cuts


@dataclass(frozen=True)
class Explanation:
    """With neither a grid nor loose sprites, it gives no way to cut the sheet."""

    frames: int
    evidence: Evidence
    grid: Layout | None = None
    loose: LooseSprites | None = None

    def agrees_with(self, other: "Explanation") -> bool:
        if self.grid and other.grid and self.grid.grid != other.grid.grid:
            return False
        return self.frames == other.frames and bool(other.grid or other.loose)


def score(evidence: Evidence) -> float:
    return sum(WEIGHTS.get(name, 0) * value for name, value in evidence.items())


def ranked_explanations(sheet: Frame, art: np.ndarray, pieces: Pieces) -> list[Explanation]:
    return sorted(explanations(sheet, art, pieces), key=lambda each: -score(each.evidence))


def clear_explanation(ranked: list[Explanation]) -> Explanation:
    """The best, unless others that cut the sheet differently are nearly as likely. Then it explains nothing."""
    best, scores = ranked[0], np.array([score(each.evidence) for each in ranked])
    odds = np.exp(scores - scores[0])
    if odds[[best.agrees_with(each) for each in ranked]].sum() < _SURE * odds.sum():
        return Explanation(max(each.frames for each in ranked[:3]), {})
    return best


def explanations(sheet: Frame, art: np.ndarray, pieces: Pieces) -> Iterator[Explanation]:
    axes = Axis(sheet, art), Axis(sheet.swapaxes(0, 1), art.T)
    totals = np.pad(art, ((1, 0), (1, 0))).cumsum(0, np.int32).cumsum(1, np.int32)
    along = [cache(axis.evidence) for axis in axes]

    def likeliest(axis: int) -> list[int]:
        whole, *pitches = axes[axis].pitches()
        return [
            whole,
            *sorted(pitches, key=lambda pitch: -score(along[axis](0, pitch, False)))[:_PITCHES_PAIRED],
        ]

    plain = [
        Layout((across, down), (axes[0].count(0, across), axes[1].count(0, down)))
        for across, down in itertools.product(likeliest(0), likeliest(1))
    ]
    for grid in [*plain, *_guttered(axes)]:
        if grid.grid[0] * grid.grid[1] <= _MOST_CELLS:
            frames, found = _cell_evidence(grid, axes, totals, pieces)
            if frames == 1 and grid.grid != (1, 1):
                continue
            summed, has_gutters = Counter(found), bool(grid.margin or grid.spacing)
            for axis in (0, 1):
                summed.update(along[axis](grid.margin, grid.cell[axis] + grid.spacing, has_gutters))
            yield Explanation(frames, dict(summed), grid)
    loose = LooseSprites.of(pieces)
    yield Explanation(len(loose.boxes), {"unclear": 1, "unclear: sprites": np.log(len(loose.boxes))})
    if len(loose.boxes) > 1:
        found = loose.evidence(sheet, pieces)
        is_whole = pieces.bodies < MOST_SPRITES and found["left out"] < _MOST_LEFT_OUT**0.5
        for kind, kept in (("loose", loose if is_whole else None), ("packed", None)):
            named = {f"{kind}: {name}": value for name, value in found.items()}
            yield Explanation(len(loose.boxes), {kind: 1, **named}, loose=kept)


def _cell_evidence(
    grid: Layout, axes: tuple[Axis, Axis], totals: np.ndarray, pieces: Pieces
) -> tuple[int, Evidence]:
    pitch = np.add(grid.cell, grid.spacing)
    xs, ys = (
        np.minimum(grid.margin + pitch[n] * np.arange(grid.grid[n] + 1), axes[n].length) for n in (0, 1)
    )
    cells = np.diff(np.diff(totals[np.ix_(ys, xs)], axis=0), axis=1)
    masses, bodies = cells[cells > 0], pieces.boxes[: pieces.bodies]
    starts, ends = bodies[:, :2] - grid.margin, bodies[:, 2:] - grid.margin
    homes = (starts + ends) // 2 // pitch
    overhang = np.maximum(homes * pitch - starts, ends - (homes + 1) * pitch) / pitch
    cell_of = homes @ (1, _MOST_CELLS)
    whole = cell_of[(ends - starts).prod(1) > np.median((ends - starts).prod(1)) * 0.7]
    crowding = np.log(len(whole) / len(np.unique(whole)))
    if len(masses) <= 1:
        width, height = (axis.end - axis.begin for axis in axes)
        return 1, {
            "picture": 1,
            "picture: crowding": crowding,
            "picture: pieces": np.log(1 + (pieces.masses[1:] > _FIGURE_PX).sum()),
            "picture: oblong": abs(np.log(width / height)),
        }
    # A figure may have a shadow under it or a head of its own, but seldom another figure beside it.
    order = np.lexsort((starts[:, 0], cell_of))
    is_beside = (np.diff(cell_of[order]) == 0) & (starts[order[1:], 0] >= ends[order[:-1], 0])
    side_by_side = min(1, is_beside.sum() / len(masses))
    rows = np.array([row[row > 0].mean() for row in cells if row.any()])
    extents = [len(np.trim_zeros(axes[n].bands(grid.margin, pitch[n]).sum(0))) for n in (0, 1)]
    return len(masses), {
        "shadows": np.log(rows.max() / rows.min()) ** 2 if len(rows) == 2 and cells.all() else 0,
        "two lengths": len(rows) == 2 and not cells.all(),
        "one each": len(masses) == len(bodies),
        "side by side": side_by_side,
        "stacked": max(0, crowding - 0.4) * (1 - side_by_side),  # a cloud of sparks is both
        "severed": ((overhang > 0.1).any(1) & (ends - starts <= 1.2 * pitch).all(1)).mean(),
        "blanks": 1 - len(masses) / cells.size,
        "pair": len(masses) == 2,
        "square": grid.cell[0] == grid.cell[1],
        "oblong": abs(np.log(extents[0] / extents[1])),
        "round": all(side % 8 == 0 for side in grid.cell),
        "rounder": all(side % 16 == 0 for side in grid.cell),
        "gutters": bool(grid.margin or grid.spacing),
        "even gutters": grid.margin == grid.spacing > 0,
        "margin alone": grid.margin > 0 and not grid.spacing,
        "unlike gutters": grid.margin not in (0, grid.spacing),
    }


def _guttered(axes: tuple[Axis, Axis]) -> list[Layout]:
    """For each pitch, the likeliest margin and spacing that fill the sheet with nothing drawn in the gutters."""
    widest = min(_WIDEST_GUTTER_PX, *(min(axis.begin, axis.length - axis.end) for axis in axes))
    found = [
        Layout((width, height), (columns, rows), margin, spacing)
        for margin, spacing in itertools.product(range(widest + 1), range(_WIDEST_GUTTER_PX + 1))
        for columns, width in axes[0].guttered(margin, spacing)
        for rows, height in axes[1].guttered(margin, spacing)
        if (margin or spacing) and columns * rows > 1
    ]
    found.sort(
        key=lambda grid: (np.any(np.mod(grid.cell, 8)), grid.margin not in (0, grid.spacing), grid.spacing)
    )
    by_pitch: dict[tuple[int, ...], Layout] = {}
    for grid in found:
        pitches = np.add(grid.cell, grid.spacing) * np.greater(grid.grid, 1)
        by_pitch.setdefault((*grid.grid, *pitches), grid)
    return list(by_pitch.values())
