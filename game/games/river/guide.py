"""Where to look next. The wordless lesson points there, and the simulated player looks there."""

import math
from typing import TYPE_CHECKING

import numpy as np

from game.games.river.levels import cell_of

if TYPE_CHECKING:
    from game.games.river.round import RiverRound

_BESIDE = 150
_WARY = 330
_CELLS_AHEAD = 4


def advice(river: "RiverRound") -> np.ndarray:
    head, ways, goal = river.school.head, river.calm_ways, _errand(river)
    to_go = ways.lengths[cell_of(goal)]
    for wader in river.waders:
        if math.dist(wader.position, head) < _WARY and to_go[cell_of(wader.position)] < to_go[cell_of(head)]:
            return ways.ahead(wader.position, goal, 1)
    # The koi take the shortest way, even against a current, and in the dark they follow only a near light.
    misled = to_go[cell_of(head)] > river.ways.between(head, goal) + 1
    if misled or (river.pool.dark and math.dist(head, goal) > _WARY):
        return ways.ahead(head, goal, _CELLS_AHEAD)
    return goal


def _errand(river: "RiverRound") -> np.ndarray:
    head, pool = river.school.head, river.pool
    lilies = sorted(pool.places("L"), key=lambda lily: lily[0])
    if not river.is_through:
        if pool.has("S").any() and river.resting_place is None:
            return pool.places("S")[0]
        if river.gate < (1 if math.dist(head, lilies[0]) < _BESIDE else 0.55):
            return lilies[0]
    elif len(lilies) > 1 and not river.is_gathered:
        return lilies[1]
    for stray in sorted(river.strays, key=lambda stray: float(river.calm_ways.between(head, stray.position))):
        if river.ways.joins(head, stray.position):
            calm = pool.places(".")
            beside = calm[np.abs(np.linalg.norm(calm - stray.position, axis=1) - _BESIDE).argmin()]
            return beside if stray.shy else stray.position
    return pool.outlet
