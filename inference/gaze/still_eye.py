"""Notices an eye that stays put while the other looks about: a paralysed or an artificial one."""

import numpy as np

# Once a pupil has swept this many spans, about half a laptop's width, one with under this share of that is still.
_WIDE_SWEEP, _STILL_SHARE = 0.035, 0.3


class EyeSweeps:
    def __init__(self) -> None:
        self._least, self._most = np.full(2, np.inf), np.full(2, -np.inf)

    @property
    def moving(self) -> np.ndarray:
        """(2,) False for a still eye."""
        sweeps = np.maximum(self._most - self._least, 0)
        return (sweeps >= _STILL_SHARE * sweeps.max()) | (sweeps.max() < _WIDE_SWEEP)

    def note(self, across: np.ndarray) -> None:
        """Takes the (2,) pupils' places in their eyes, in spans, while both are open."""
        self._least, self._most = np.minimum(self._least, across), np.maximum(self._most, across)
