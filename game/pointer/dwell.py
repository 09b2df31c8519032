"""Selecting something by looking at it for a while."""

from collections.abc import Hashable

_DRAIN = 1.5  # a glance elsewhere empties the ring this much faster than looking fills it


class Dwell:
    """Each target has its own charge, so a jittery gaze that slips off for a moment loses little."""

    def __init__(self) -> None:
        self.target: Hashable | None = None
        self._charges: dict[Hashable, float] = {}
        self._spent: Hashable | None = None

    @property
    def fraction(self) -> float:
        return 0.0 if self.target == self._spent else self._charges.get(self.target, 0.0)

    def update(self, target: Hashable | None, dt_s: float, dwell_s: float, repeats: bool = False) -> bool:
        """True on the tick that `target` is selected. Unless it `repeats`, the gaze must then leave it."""
        step = dt_s / dwell_s
        self.target = target
        charge = min(1.0, self._charges.get(target, 0.0) + step)
        drain = _DRAIN * step
        self._charges = {key: was - drain for key, was in self._charges.items() if was > drain}
        if target is not None:
            self._charges[target] = charge
        if self._charges.get(self._spent, 0.0) < 0.5:
            self._spent = None
        if target is None or target == self._spent or charge < 1 - 1e-9:
            return False
        self._charges, self._spent = ({}, None) if repeats else ({target: 1.0}, target)
        return True
