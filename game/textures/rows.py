"""State that is held in arrays with a row a sprite, so that one call steps a whole crowd."""

from typing import Self

import numpy as np

# What a clock that counts from an event reads before the first one.
LONG_AGO_S = 1e3
Chosen = slice | list[int]
EVERY = slice(None)


class Rows:
    """Every attribute is such an array. Points and vectors are complex: x + iy in pixels, with y downward."""

    def extend(self, other: Self, sprites: Chosen = EVERY) -> None:
        for name, rows in vars(other).items():
            setattr(self, name, np.concatenate([getattr(self, name), rows[sprites]]))

    def remove(self, sprites: np.ndarray) -> None:
        vars(self).update({name: np.delete(rows, sprites) for name, rows in vars(self).items()})


def staggered(count: int) -> np.ndarray:
    """(count,) in 0..1, from 0: steps of the golden ratio spread evenly, however many there are."""
    return np.arange(count) * 0.618 % 1
