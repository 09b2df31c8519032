"""Where to look next. The wordless lesson points there, and the simulated player looks there."""

import math
from typing import Protocol

import numpy as np

from game.games.pond.school import School
from game.games.river.levels import Pool, Ways, cell_of
from game.games.river.wildlife import Stray, Wader

_BESIDE = 150
_WARY = 330
_CELLS_AHEAD = 4


class Situation(Protocol):
    """What the guide reads of a round."""

    pool: Pool
    school: School
    calm_ways: Ways
    waders: list[Wader]
    strays: list[Stray]
    gate: float
    resting_place: np.ndarray | None

    @property
    def ways(self) -> Ways: ...
    @property
    def is_through(self) -> bool: ...
    @property
    def is_gathered(self) -> bool: ...


def advice(river: Situation) -> np.ndarray:
    head, ways, goal = river.school.head, river.calm_ways, _errand(river)
    to_go = ways.lengths[cell_of(goal)]
    for wader in river.waders:
        if math.dist(wader.position, head) < _WARY and to_go[cell_of(wader.position)] < to_go[cell_of(head)]:
            return ways.ahead(wader.position, goal, 1)
    # The koi take the shortest way, even against a current, and in the dark they follow only a near light.
    misled = to_go[cell_of(head)] > river.ways.lengths[cell_of(goal), cell_of(head)] + 1
    if misled or (river.pool.dark and math.dist(head, goal) > _WARY):
        return ways.ahead(head, goal, _CELLS_AHEAD)
    return goal


def _errand(river: Situation) -> np.ndarray:
    head, pool = river.school.head, river.pool
    lilies = sorted(pool.places("L"), key=lambda lily: lily[0])
    if not river.is_through:
        if len(stones := pool.places("S")) and river.resting_place is None:
            return stones[0]
        if river.gate < (1 if math.dist(head, lilies[0]) < _BESIDE else 0.55):
            return lilies[0]
    elif len(lilies) > 1 and not river.is_gathered:
        return lilies[1]
    for stray in river.strays:
        if river.ways.joins(head, stray.position):
            calm = pool.places(".")
            beside = calm[np.abs(np.linalg.norm(calm - stray.position, axis=1) - _BESIDE).argmin()]
            return beside if stray.shy else stray.position
    return pool.outlet
