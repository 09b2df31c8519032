"""Says how good a calibration is, shows it at work, and offers another try."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from game.calibration.step import Step
from game.calibration.targets import NIGHT
from game.pointer.gaze_profiles import profile_path, save_profile
from game.render.canvas import Canvas
from game.ui.dialogs import ask_text
from game.window import App
from inference.gaze.calibration import Calibration, verdict

# Time to read the verdict, and longer where there is advice to read as well.
_GOOD_WAIT_S, _POOR_WAIT_S = 4.0, 7.0
_RETRY, _HEAD = "Try again", "Use your head"


@dataclass
class Sitting:
    """One visit to the calibration, which may take several tries."""

    profile: str
    points: int = 5
    tries: int = 0
    saved: Calibration | None = None
    outcome: str = ""


class ResultStep(Step):
    """A good result is saved unless the player tries again. A poor one is saved only on request."""

    def __init__(
        self,
        app: App,
        sitting: Sitting,
        result: Calibration | str,
        on_retry: Callable[[], None],
        on_head: Callable[[], None] | None = None,
    ) -> None:
        super().__init__(app)
        self._sitting, self._on_retry = sitting, on_retry
        self._measured = result if isinstance(result, Calibration) else None
        self._words = verdict(result.error).words if isinstance(result, Calibration) else result
        self._good = self._keep = bool(self._measured and verdict(self._measured.error).good)
        sitting.outcome = self._words
        # A poor calibration still beats the direct mapping, but not an earlier one.
        self._before = self.gaze.calibration if self.gaze.calibrated else None
        go_on = "Continue" if self._good else "Keep it anyway" if self._measured else "Go on without"
        self._choices: dict[str, Callable[[], object]] = {
            go_on: self._accept,
            _RETRY: self._retry,
            "Try nine targets": partial(self._retry, 9),
        }
        if self._measured:
            self._choices["Save under a name"] = self._ask_name
            self.gaze.use(self._measured)
        if on_head and not self._good:
            self._choices[_HEAD] = on_head
        self._default = go_on if self._good else self._after_a_poor_one()
        for name, action in self._choices.items():
            self.add_button(partial(self._label, name), action, name == self._default)

    def _after_a_poor_one(self) -> str | None:
        """What happens by itself. A player whose gaze cannot choose may have no other way to ask for the head."""
        if self._sitting.tries < 2:
            return _RETRY
        gaze_will_do = self._before and verdict(self._before.error).good and self.gaze.device == "gaze"
        return _HEAD if _HEAD in self._choices and not gaze_will_do else None

    def update(self, dt_s: float) -> None:
        super().update(dt_s)
        if self._seconds_left <= 0:
            self._choices.get(self._default or "", self.app.pop)()

    def close(self) -> None:
        if self._measured is None:
            return
        if not self._keep:
            if self._before or self.gaze.device == "head":
                self.gaze.use(self._before)
            return
        self.gaze.steer_by("gaze")
        try:
            save_profile(self._sitting.profile, self._measured)
        except OSError as error:
            self._sitting.outcome = f"{error.filename}: {error.strerror}"
            self.app.notify(f"The profile could not be saved: {self._sitting.outcome}", error=True)
        else:
            self._sitting.saved = self._measured
            self.source.profile = self._sitting.profile

    def draw(self, canvas: Canvas) -> None:
        look, display, point = self.app.look, self.app.display, self.gaze.gaze_point
        canvas.fill(NIGHT)
        if self._measured is None:
            self.say(canvas, "That did not work", -60, 40, bold=True)
            self.say(canvas, self._words, 0, 18, "gold")
            return
        if point:
            radius_px = max(min(self._measured.error, 0.2) * sum(display.screen_size_px) / 2, look.px(30))
            canvas.circle(look.palette.accent, display.from_screen(point), radius_px, look.px(2))
        self.say(canvas, self._words, -60, 40, bold=True)
        if self._good:
            self.say(canvas, "Look around: the ring follows.", 0)
            self.say(canvas, f'It is saved as the profile "{self._sitting.profile}".', 38, colour="muted")
            return
        advice = "Light your face from the front, keep your head still and move only your eyes."
        self.say(canvas, advice, 0, colour="gold")
        if _HEAD in self._choices:
            self.say(canvas, "Or point with your nose, which works where eyes are hard to read.", 38)

    @property
    def _seconds_left(self) -> float:
        return (_GOOD_WAIT_S if self._good else _POOR_WAIT_S) - self.untouched_s

    def _label(self, text: str) -> str:
        return f"{text} ({math.ceil(self._seconds_left)})" if text == self._default else text

    def _accept(self) -> None:
        self._keep = True
        self.app.pop()

    def _retry(self, points: int | None = None) -> None:
        self._keep = False
        self._sitting.points = points or self._sitting.points
        self._on_retry()

    def _ask_name(self) -> None:
        def save_as(name: str) -> None:
            profile_path(name)
            self._sitting.profile = name.strip()
            self._accept()

        ask_text(self.ui, "Profile name", save_as)
