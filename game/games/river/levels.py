"""Reads the levels in assets/river, and finds ways through their pools. docs/games.md lists the signs."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

from game.textures.locomotion.terrain import Terrain
from inference.support.folders import ASSETS

LEVELS = 12
CELL = 80
ROWS, COLUMNS = 9, 16
BANK, GATES = "#", "Gg"
_CURRENTS = {">": 1, "v": 1j, "<": -1, "^": -1j}
# (cells, 2) in field units, row by row.
CENTRES = (np.indices((ROWS, COLUMNS))[::-1].reshape(2, -1).T + 0.5) * CELL
# Any step into a wall costs more than this, which is longer than any way round.
_WALLED = 1e5


def cell_of(points: np.ndarray) -> np.ndarray:
    column, row = np.minimum(np.maximum(points, 0) // CELL, (COLUMNS - 1, ROWS - 1)).astype(int).T
    return row * COLUMNS + column


@dataclass(frozen=True, eq=False)
class Pool:
    """One screen of a level. `signs` has a letter for each cell."""

    signs: np.ndarray
    dark: bool
    hue_deg: float  # of its banks, from summer's green

    def has(self, letters: str) -> np.ndarray:
        return _cells_with(self, letters)

    def places(self, letters: str) -> np.ndarray:
        return CENTRES[self.has(letters)]

    @cached_property
    def outlet(self) -> np.ndarray:
        return self.places("O").mean(axis=0)

    @cached_property
    def flow(self) -> np.ndarray:
        """(cells,) complex: the way that the water runs, or 0."""
        return np.array([_CURRENTS.get(sign, 0) for sign in self.signs], complex)


@cache
def _cells_with(pool: Pool, letters: str) -> np.ndarray:
    return np.isin(pool.signs, list(letters))


@cache
def read_level(number: int) -> tuple[Pool, ...]:
    fields = tomllib.loads((ASSETS / "river" / f"{number:02}.toml").read_text(encoding="utf-8"))
    pools = zip(*(row.split() for row in fields["pools"].splitlines()), strict=True)
    dark, hue_deg = fields.get("dark", False), fields.get("hue_deg", 0)
    return tuple(Pool(np.array(list("".join(rows))), dark, hue_deg) for rows in pools)


class Ways:
    """The shortest ways between all cells, round those that are `walls` and never against a `flow`."""

    def __init__(self, walls: np.ndarray, flow: np.ndarray | complex = 0j) -> None:
        self.terrain = Terrain(solids=np.hstack([CENTRES[walls] - CELL / 2, CENTRES[walls] + CELL / 2]))
        moves = (CENTRES - CENTRES[:, None]) @ np.array([1, 1j])
        apart = np.abs(moves)
        row, column = np.divmod(np.arange(len(CENTRES)), COLUMNS)
        cuts_corner = walls[row[:, None] * COLUMNS + column] | walls[row * COLUMNS + column[:, None]]
        blocked = walls | (cuts_corner & (apart > CELL)) | ((moves * np.conj(flow)).real < 0)
        steps = np.where(apart < 1.5 * CELL, apart + np.where(blocked, _WALLED, 0), 0)
        self.lengths, before = shortest_path(steps.T, return_predecessors=True)
        # [goal, cell]: the next cell on the way.
        self._next = np.where(before < 0, np.arange(len(CENTRES)), before)

    def between(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """How long the way is, from one point or each of (n, 2) to another."""
        return self.lengths[cell_of(ends), cell_of(starts)]

    def joins(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return self.between(starts, ends) < _WALLED

    def ahead(self, start: np.ndarray, end: np.ndarray, cells: int) -> np.ndarray:
        """The place that many cells along the way."""
        cell, goal = cell_of(start), cell_of(end)
        for _ in range(cells):
            cell = self._next[goal, cell]
        return CENTRES[cell]

    def steer(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """(n, 2) targets that take fish at `starts` toward `ends`, or as near to them as water goes."""
        misses = cdist(ends, CENTRES)
        nearest = np.where(self.lengths[:, cell_of(starts)].T < _WALLED, misses, np.inf).argmin(axis=1)
        ends = np.where((nearest == cell_of(ends))[:, None], ends, CENTRES[nearest])
        left = self.lengths[nearest, cell_of(starts)][:, None]
        way = self.ahead(starts, ends, 1) + self.ahead(starts, ends, 2) - 2 * starts
        # A koi slows as it nears its target, so the target is put as far off as the way is long.
        far = starts + way / (np.linalg.norm(way, axis=1, keepdims=True) + 1e-9) * left
        return np.where(left < 1.5 * CELL, ends, far)
