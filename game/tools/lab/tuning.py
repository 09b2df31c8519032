"""The settings of every pane, with undo."""

from dataclasses import replace
from typing import Any

from game.core.undo import History
from game.textures.controllers import CONTROLLERS
from game.textures.feel import Feel, merged

MOST_PANES = 4
ON_GROUND = ("jump_height", "tap_height", "rise_s", "fall_speed", "top_fall_speed", "air_control",
             "coyote_s", "buffer_s", "air_jumps")  # fmt: skip
# These may differ between panes. The rest describe the art, and all panes share them.
MOTION = ("controller", "speed", "responsiveness", "turn_deg_s", "blend_s", "transitions", *ON_GROUND,
          "accelerate_s", "brake_s", "knockback_s")  # fmt: skip
# Changes to one control that follow each other within this time are undone as one.
_GESTURE_S = 0.5


class Tuning:
    """`feels[0]` is the one that is saved beside the clip."""

    def __init__(self, feel: Feel) -> None:
        others = [controller for controller in CONTROLLERS if controller != feel.controller]
        rivals = [replace(feel, controller=controller) for controller in others[: MOST_PANES - 2]]
        self.feels = (feel, *rivals, replace(feel, speed=min(1.5 * feel.speed, 4), responsiveness=1.0))
        self.quiet_s = _GESTURE_S
        self.history = History(self._restore)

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

    def adopt(self, saved: Feel) -> None:
        """Takes in edits that were made to the file elsewhere. Undo and redo keep them too."""
        mine = self.feels[0]
        if saved == mine:
            return
        shared = replace(saved, **motion_of(mine))

        def with_edits(feels: tuple[Feel, ...]) -> tuple[Feel, ...]:
            return merged(feels[0], mine, saved), *(merged(feel, mine, shared) for feel in feels[1:])

        self._restore((saved, *with_edits(self.feels)[1:]))
        for steps in (self.history.past, self.history.future):
            for _ in range(len(steps)):
                steps.append(with_edits(steps.popleft()))

    def _move_to(self, feels: tuple[Feel, ...], gesture: object) -> None:
        if feels != self.feels:
            if self.settled:
                self.history.gesture = None
            self.history.record(self._restore(feels), gesture)

    def _restore(self, feels: tuple[Feel, ...]) -> tuple[Feel, ...]:
        replaced, self.feels, self.quiet_s = self.feels, feels, 0.0
        return replaced


def motion_of(feel: Feel) -> dict[str, Any]:
    return {name: getattr(feel, name) for name in MOTION}
