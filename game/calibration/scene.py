"""Leads from one calibration screen to the next. Each replaces the last, and the last one pops itself."""

from functools import partial

import numpy as np

from game.calibration.course import TargetCourse
from game.calibration.gaze_source import WindowGaze, window_gaze
from game.calibration.mirror import BRISK
from game.calibration.offer import OfferStep
from game.calibration.result import ResultStep, Sitting
from game.calibration.setup import SetupStep
from game.calibration.targets import NOSE_WORDS, OneLookStep, TargetStep
from game.pointer.gaze_profiles import profile_names, require_profile
from game.ui.dialogs import choose
from game.window import App
from inference.gaze.calibration import FIVE_POINTS, NINE_POINTS, Calibration
from inference.gaze.face_models import missing_bytes
from inference.support.errors import InputError

# Targets in a window smaller than this share of the display turn the eyes too little to measure.
_SMALLEST_WINDOW = 0.85
_FOLLOW_WORDS = "Follow the light with your eyes"


def use_gaze(app: App) -> WindowGaze:
    """The window's gaze, opened if it was not."""
    app.pointer.gaze = app.pointer.gaze or WindowGaze(app, CalibrationScene, RecentreScene)
    return window_gaze(app)


def steer_by(app: App, device: str) -> None:
    """Starts "gaze" or "head": with one look, or with the whole calibration for eyes that have no profile."""
    source = use_gaze(app)
    source.saves_learning, gaze = not app.locked, source.pointer
    if device == "gaze" and not gaze.calibrated:
        app.push(CalibrationScene(app))
    else:
        gaze.steer_by(device)
        app.push(OneLookScene(app))


class OneLookScene(SetupStep):
    """A moment in the mirror, and on to the look that centres a saved profile or the head."""

    patience = BRISK

    def __init__(self, app: App) -> None:
        super().__init__(app)
        if self.gaze.device == "head":
            self.heading, self.all_set = "Let the camera see your face", "That's it. Sit as you like to."
        self.add_button("Skip", app.pop)
        if self.gaze.device == "gaze":
            self.add_button("Calibrate", lambda: app.replace(CalibrationScene(app)))

    def go_on(self) -> None:
        self.app.replace(RecentreScene(self.app))

    def make_way(self) -> None:
        """macOS fails to open the camera for as long as its permission prompt is up, so the look is only put off."""
        self.source.put_off = RecentreScene
        super().make_way()


class CalibrationScene(SetupStep):
    """Unless it `insist`s, it makes way without a camera and a face, and returns when they do."""

    def __init__(
        self, app: App, sitting: Sitting | None = None, insist: bool = False, offer: bool = True
    ) -> None:
        use_gaze(app)
        super().__init__(app, insist)
        self._sitting = sitting or Sitting(self.source.profile)
        options = app.options
        self._offer = offer and options.tracker != "classic" and not options.headless and missing_bytes() > 0
        self.add_button("Cancel" if insist or self._can_steer else "Use the mouse", self._decline)
        if not insist:
            self.add_button("Start with one look", partial(self._look_once, "gaze"))
            self.add_button("Use your head", partial(self._look_once, "head"))
            if profile_names():
                self.add_button("Use a saved profile", self._choose_profile)

    def update(self, dt_s: float) -> None:
        if self._offer:
            self.app.replace(OfferStep(self.app, partial(self._start_over, offer=False)))
        else:
            super().update(dt_s)

    def go_on(self) -> None:
        course = TargetCourse(NINE_POINTS if self._sitting.points == 9 else FIVE_POINTS)
        self.app.replace(_WholeDisplay(self.app, course, _FOLLOW_WORDS, self._show_result))

    def make_way(self) -> None:
        self._sitting.outcome = self.gaze.status
        self.source.put_off = None if self._can_steer else CalibrationScene
        super().make_way()

    @property
    def _can_steer(self) -> bool:
        return self.gaze.calibrated or self.gaze.device == "head"

    def _look_once(self, device: str) -> None:
        self.gaze.steer_by(device)
        self.app.replace(RecentreScene(self.app))

    def _start_over(self, offer: bool = False) -> None:
        self.app.replace(CalibrationScene(self.app, self._sitting, self.insist, offer))

    def _show_result(self, course: TargetCourse) -> None:
        if self.gaze.fault:
            self._start_over()
            return
        self._sitting.tries += 1
        result: Calibration | str
        try:
            result = course.measure()
        except InputError as error:
            result = str(error)
        use_head = None if self.insist else partial(self._look_once, "head")
        self.app.replace(ResultStep(self.app, self._sitting, result, self._start_over, use_head))

    def _decline(self) -> None:
        self.app.pop()
        if not self._can_steer:
            self.app.stop_gaze()

    def _choose_profile(self) -> None:
        choose(self.ui, "Whose eyes?", {name: partial(self._use_profile, name) for name in profile_names()})

    def _use_profile(self, name: str) -> None:
        self.gaze.use(require_profile(name, self.gaze.tracker))
        self.source.profile = name
        self._look_once("gaze")


class _WholeDisplay(TargetStep):
    """Takes a small window to fullscreen for as long as the targets show."""

    _widened = False

    def update(self, dt_s: float) -> None:
        display = self.app.display
        if self.age_s == 0 and not display.fullscreen and not self.app.options.record:
            self._widened = bool(np.divide(self.app.size, display.screen_size_px).min() < _SMALLEST_WINDOW)
            display.set_fullscreen(self._widened)
        super().update(dt_s)

    def close(self) -> None:
        if self._widened:
            self.app.display.set_fullscreen(False)


class RecentreScene(OneLookStep):
    """One look at the window's centre cancels a shift in the chair. Eyes that have no map get one from it."""

    def __init__(self, app: App) -> None:
        by_head = use_gaze(app).pointer.device == "head"
        super().__init__(app, NOSE_WORDS if by_head else "Look at the light", self._recentre)

    def _recentre(self, course: TargetCourse) -> None:
        look, points = course.recorded()
        if not look:
            self.app.notify(f"Not recentred. {self.gaze.status}", error=True)
        elif self.gaze.calibrated or self.gaze.device == "head":
            self.gaze.recentre(look, points[-1])
        else:
            self.gaze.use(Calibration.from_look(look, points[-1]))
        self.app.pop()
