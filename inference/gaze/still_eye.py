"""Notices an eye that stays put while the other looks about: a paralysed or an artificial one.

Its lid stays up too, so the good eye's blinks and looks down would pass for winks. It is told by its gradients
and not by its pupil, which glare moves about.
"""

import numpy as np

# An eye's gradients deviate by over this after one look across half a laptop.
_LOOKED_ABOUT = 0.15
# A still eye's deviate by under this share of the other's. Behind glare a moving one keeps twice that.
_STILL_SHARE = 0.35


class EyeMovement:
    def __init__(self) -> None:
        self._count = 0
        self._sums, self._squares = np.zeros((2, 1)), np.zeros((2, 1))
        self.moving = np.ones(2, bool)

    def note(self, gradients: np.ndarray) -> None:
        """Takes them as in `Eyes`, while both eyes are open."""
        self._count += 1
        self._sums, self._squares = self._sums + gradients, self._squares + gradients**2
        variances = (self._squares / self._count - (self._sums / self._count) ** 2).sum(axis=1)
        self.moving = (variances > _STILL_SHARE**2 * variances.max()) | (variances.max() < _LOOKED_ABOUT**2)
