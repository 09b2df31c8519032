"""Notices an eye that stays put while the other looks about: a paralysed or an artificial one.

Its lid stays up too, so the good eye's blinks and looks down would pass for winks.
"""

import numpy as np

# A pupil's deviation in spans: over this after one look across half a laptop, and under this in a still eye.
_WIDE_SWEEP, _STILL_SWEEP = 0.014, 0.007


class EyeSweeps:
    def __init__(self) -> None:
        self._count, self._sums, self._squares = 1e-9, np.zeros(2), np.zeros(2)

    @property
    def moving(self) -> np.ndarray:
        """(2,) False for a still eye."""
        sweeps = np.sqrt(np.maximum(self._squares / self._count - (self._sums / self._count) ** 2, 0))
        return (sweeps > _STILL_SWEEP) | (sweeps.max() < _WIDE_SWEEP)

    def note(self, across: np.ndarray) -> None:
        """Takes the (2,) pupils' places in their eyes, in spans, while both are open."""
        self._count += 1
        self._sums += across
        self._squares += across**2
