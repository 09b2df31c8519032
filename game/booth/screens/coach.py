"""Gets each visitor steering by the quickest way that works here, and changes to head pointing if gaze fails.

a new booth:      mirror -> targets -> play
one that learned: mirror -> one look -> play
poor targets, or a round that the gaze does not follow: -> one look to centre the head -> play
"""

import logging
from collections.abc import Callable
from functools import partial

from game.booth.records import Records
from game.booth.screen_gains import ScreenGains, gains_path
from game.calibration.course import TargetCourse
from game.calibration.gaze_source import window_gaze
from game.calibration.mirror import BRISK, THOROUGH, MirrorStep, Patience
from game.calibration.targets import NOSE_WORDS, OneLookStep, TargetStep
from game.games.scene import GameScene, Result
from game.pointer.gaze import GazePointer
from game.window import App, Scene
from game.window.clock import TICK_S
from inference.gaze import Calibration
from inference.gaze.calibration import FIVE_POINTS, verdict
from inference.support.errors import InputError

_log = logging.getLogger("gazeling")

SWITCHING = "Your eyes are hard to read here, so steer with your head"
# A booth where this many have calibrated poorly, and nobody well, starts with the head until it is restarted.
_HOPELESS_TRIES = 5
# A round shows by now whether the gaze follows it, and there is not yet much of a score to lose.
TRIAL_S = 12.0
# A pause this long in front of a face would never end: from glare, or from a map that is far out and that the
# moving light has not mended.
_GLARE_S, _STUCK_S = 4.0, 9.0
# A map that rests on this many looks knows the screen as well as the targets would.
_LOOKS_TO_TEACH = 10


class PositioningScene(MirrorStep):
    """The booth's mirror: no buttons, and on to the calibration once the visitor is placed."""

    def __init__(self, app: App, nickname: str, patience: Patience, on_ready: Callable[[], None]) -> None:
        super().__init__(app)
        self.heading, self.all_set = f"Hello, {nickname}! Put your face in the ring", "That's it!"
        self.patience, self._on_ready = patience, on_ready

    def update(self, dt_s: float) -> None:
        super().update(dt_s)
        if self.readiness >= 1:
            self._on_ready()


class Coach:
    """`show` takes the booth's state and its scene. `on_ready` starts a round."""

    def __init__(
        self,
        app: App,
        gaze: GazePointer,
        records: Records,
        show: Callable[[str, Scene], None],
        on_ready: Callable[[], None],
    ) -> None:
        self._app, self._gaze, self._records, self._show, self._on_ready = app, gaze, records, show, on_ready
        path = gains_path(gaze.tracker, gaze.camera, app.options.display, app.display.screen_size_px)
        self.screen = ScreenGains(path, gaze.tracker)
        self.did_targets = False  # the present visitor
        self._poor_tries = 0
        self._taught = self._on_trial = self._uncentred = False
        self._stuck_s = 0.0

    @property
    def start(self) -> str:
        """How the next visitor begins: "targets", "one look" or "head"."""
        hopeless = self._poor_tries >= _HOPELESS_TRIES and not self.screen.gains.count
        if hopeless or self._app.options.input == "head":
            return "head"
        return "one look" if self.screen.learned else "targets"

    def forget_screen(self) -> None:
        self._poor_tries = 0
        self.screen.forget()

    def welcome(self, nickname: str) -> None:
        self.screen.count_visitor()
        self.did_targets = self._taught = self._uncentred = False
        start = self.start
        first = {"targets": self.calibrate, "one look": self._look, "head": self._centre_head}[start]
        if start != "head" and self._eyes_hidden:
            start, first = "head", partial(self._centre_head, SWITCHING)
        if start == "head":
            self._use_head()
        patience = THOROUGH if start == "targets" else BRISK
        self._show("position", PositioningScene(self._app, nickname, patience, first))

    def calibrate(self) -> None:
        self.did_targets = True
        step = TargetStep(self._app, TargetCourse(FIVE_POINTS), "Pop the bubbles with your eyes", self._judge)
        self._show("calibrate", step)

    def play(self) -> None:
        if self._uncentred:
            self._centre_head()
        else:
            self._on_trial, self._stuck_s = self._gaze.device == "gaze", 0.0
            self._on_ready()

    def watch(self, scene: GameScene) -> None:
        """Called on each tick of a round."""
        if not (self._on_trial and scene.round and self._app.pointer.device == "gaze"):
            return
        offered = bool(window_gaze(self._app).moving_choices.tiles)
        stuck = offered or (scene.paused and (self._gaze.point is not None or self._eyes_hidden))
        self._stuck_s = self._stuck_s + TICK_S if stuck else 0.0
        self._on_trial = scene.round.time_s < TRIAL_S
        patience_s = _GLARE_S if self._eyes_hidden else _STUCK_S
        if self._stuck_s > patience_s or not self._on_trial and scene.pursuit.adrift:
            _log.info("The gaze does not follow the round")
            self._centre_head(SWITCHING)

    def review(self, result: Result) -> None:
        """Learns from a round that the eyes steered, and gives up on eyes that did not."""
        gaze = self._gaze
        if result.device != "gaze":
            return
        if not result.steered:
            self._use_head()
            self._uncentred = True
            self._app.notify(SWITCHING, 6)
        elif gaze.calibration.looks >= _LOOKS_TO_TEACH and verdict(gaze.error).good:
            self._teach(gaze.calibration)

    @property
    def _eyes_hidden(self) -> bool:
        return bool(self._gaze.sight and self._gaze.sight.hidden_eyes)

    def _judge(self, course: TargetCourse) -> None:
        measured: Calibration | None
        try:
            measured = course.measure(self.screen.gains)
        except InputError:
            measured = None
        _log.info("A calibration: %s", verdict(measured.error).words if measured else "no eyes")
        if measured and verdict(measured.error).good:
            self._records.count("good_calibrations")
            self._gaze.use(measured)
            self._gaze.steer_by("gaze")
            self._teach(measured)
            self._uncentred = False
            self.play()
        else:
            self._records.count("poor_calibrations")
            self._poor_tries += 1
            self._centre_head(SWITCHING)

    def _teach(self, calibration: Calibration) -> None:
        """Each visitor counts once."""
        if not self._taught:
            self._taught = True
            self.screen.include(calibration)

    def _look(self) -> None:
        self._show("calibrate", OneLookStep(self._app, "Look at the light", self._start_from_look))

    def _start_from_look(self, course: TargetCourse) -> None:
        look, points = course.recorded()
        if look:
            self._gaze.use(Calibration.from_look(look, points[-1], self.screen.gains))
            self._records.count("one_look_starts")
            self.play()
        elif self._eyes_hidden:
            self._centre_head(SWITCHING)
        else:
            self._look()

    def _use_head(self) -> None:
        if self._gaze.device != "head":
            self._gaze.steer_by("head")
            self._records.count("head_turns")

    def _centre_head(self, reason: str = "") -> None:
        self._use_head()
        self._show("calibrate", OneLookStep(self._app, NOSE_WORDS, self._start_head, reason))

    def _start_head(self, course: TargetCourse) -> None:
        look, points = course.recorded()
        if look:
            self._gaze.recentre(look, points[-1])
        self._uncentred = False
        self.play()
