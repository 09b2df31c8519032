"""The settings of every pane, with undo."""

from dataclasses import replace
from typing import Any

from game.textures.feel import CONTROLLERS, Feel

MOST_PANES = 4
# These may differ between panes. The rest describe the art, and all panes share them.
MOTION = ("controller", "speed", "responsiveness", "turn_deg_s", "blend_s", "transitions")
# Changes to one control that follow each other within this time are undone as one.
_GESTURE_S = 0.5


class Tuning:
    """`feels[0]` is the one that is saved beside the clip."""

    def __init__(self, feel: Feel) -> None:
        others = [controller for controller in CONTROLLERS if controller != feel.controller]
        rivals = [replace(feel, controller=controller) for controller in others]
        self.feels = (feel, *rivals, replace(feel, speed=min(1.5 * feel.speed, 4), responsiveness=1.0))
        self.quiet_s = _GESTURE_S
        self._undone: list[tuple[Feel, ...]] = []
        self._done: list[tuple[Feel, ...]] = []
        self._gesture: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def settled(self) -> bool:
        return self.quiet_s >= _GESTURE_S

    def update(self, dt_s: float) -> None:
        self.quiet_s += dt_s

    def change(self, pane: int, **changes: Any) -> None:
        shared = {name: value for name, value in changes.items() if name not in MOTION}
        feels = tuple(
            replace(feel, **(changes if n == pane else shared)) for n, feel in enumerate(self.feels)
        )
        self._move_to(feels, (pane, *changes))

    def promote(self, pane: int) -> None:
        """Swaps a pane's settings with the first's, so that they are the ones saved."""
        feels = list(self.feels)
        feels[0], feels[pane] = feels[pane], feels[0]
        self._move_to(tuple(feels), None)

    def undo(self) -> None:
        self._travel(self._done, self._undone)

    def redo(self) -> None:
        self._travel(self._undone, self._done)

    def _move_to(self, feels: tuple[Feel, ...], gesture: object) -> None:
        if feels == self.feels:
            return
        if gesture is None or gesture != self._gesture or self.settled:
            self._done.append(self.feels)
        self._undone.clear()
        self.feels, self._gesture, self.quiet_s = feels, gesture, 0.0

    def _travel(self, source: list[tuple[Feel, ...]], behind: list[tuple[Feel, ...]]) -> None:
        if source:
            behind.append(self.feels)
            self.feels, self._gesture, self.quiet_s = source.pop(), None, 0.0


def motion_of(feel: Feel) -> dict[str, Any]:
    return {name: getattr(feel, name) for name in MOTION}
