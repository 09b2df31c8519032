"""The mirror outside a booth, where the camera may be the wrong one and the mouse can take over."""

from game.calibration.camera_picker import CameraPicker
from game.calibration.mirror import MirrorStep
from game.camera.faults import Fault
from game.window import App

# Time to read why the camera does not work, before the mouse takes over.
_FAULT_SHOWN_S = 2.0
# Longer than a camera takes to open.
_NOBODY_S = 25.0
# With no face in its picture for this long, the other cameras are tried.
_FACELESS_S = 4.0
# Time to choose among the other cameras' pictures.
_CHOOSING_S = 15.0


class SetupStep(MirrorStep):
    """With `insist` it waits for a camera and a face. Otherwise it makes way when there is none."""

    def __init__(self, app: App, insist: bool = False) -> None:
        super().__init__(app)
        self.insist = insist
        self.picker = CameraPicker(self)
        self._fault_s = self._faceless_s = 0.0

    def go_on(self) -> None:
        """The player is placed."""
        raise NotImplementedError

    def make_way(self) -> None:
        self.app.pop()

    def layout(self) -> None:
        super().layout()
        self.picker.layout()

    def update(self, dt_s: float) -> None:
        super().update(dt_s)
        self._watch_camera(dt_s)
        picker = self.picker
        choosing = bool(picker.cards) and self.untouched_s < _CHOOSING_S
        lost = self._fault_s > _FAULT_SHOWN_S or self.unseen_s > _NOBODY_S
        waits = self.insist and not self.app.options.headless or choosing or picker.searching or self.ui.modal
        if (
            self.readiness >= 1
            and self.untouched_s > self.patience.placed_s
            and not (picker.asked and choosing)
        ):
            self.go_on()
        elif lost and not waits:
            self.make_way()

    def _watch_camera(self, dt_s: float) -> None:
        options, fault, sight = self.app.options, self.gaze.fault, self.gaze.sight
        self._fault_s = self._fault_s + dt_s if fault not in (None, Fault.OPENING) else 0.0
        self._faceless_s = self._faceless_s + dt_s if sight and not sight.face else 0.0
        failing = self._fault_s > _FAULT_SHOWN_S / 2 or self._faceless_s > _FACELESS_S
        if failing and options.camera is None and not options.headless:
            self.picker.search()
        self.picker.update(dt_s)
        if self.picker.searching and (self.picker.asked or failing):
            self.untouched_s = 0.0
