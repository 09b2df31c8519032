"""What the games share in their rules: which prize a rough look means, and how levels tighten."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

import numpy as np

from game.games.rules import Terms
from game.pointer.source import Miss

_EXACT_RADIUS = 80
# With the radius above, this takes in nineteen looks in twenty at a webcam's usual error.
_ERRORS = 2.0
# The prize already chosen counts as this much nearer, so that jitter does not flick between two.
_LOYALTY = 0.75


class _Prize(Protocol):
    position: np.ndarray


Prize = TypeVar("Prize", bound=_Prize)


def catch_radii(error: Miss, size: float = 1.0) -> np.ndarray:
    """(2,) the ellipse around a prize in which a look counts, across and down."""
    return size * _EXACT_RADIUS + _ERRORS * np.array(error)


def lured(point: np.ndarray, prizes: Sequence[Prize], chosen: Prize | None, terms: Terms) -> Prize | None:
    """The prize that a look at `point` is meant for."""
    radii = catch_radii(terms.error, terms.size)

    def distance(prize: Prize) -> float:
        return float(np.linalg.norm((prize.position - point) / radii)) * (_LOYALTY if prize is chosen else 1)

    nearest = min(prizes, key=distance, default=None)
    return nearest if nearest is not None and distance(nearest) < 1 else None


def ramp(level: int, easiest: float, hardest: float) -> float:
    """`easiest` at level 0, and three tenths of the remaining way to `hardest` with each level."""
    return float(hardest + (easiest - hardest) * 0.7 ** max(level, 0))
