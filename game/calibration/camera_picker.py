"""The other cameras, as pictures beside the mirror. Camera 0 is often a phone or a virtual one."""

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np

from game.calibration.mirror import Mirror, MirrorStep
from game.camera.devices import Camera, possible_cameras
from game.camera.faults import Fault
from game.camera.survey import Survey
from game.camera.trial import Trial
from game.render.canvas import Canvas
from game.ui.look import Look
from game.ui.widget import Widget
from game.ui.widgets import Button

# Two columns of three, in design units from the window's centre.
_CARD, _COLUMN_X, _FIRST_Y, _PITCH = (200, 146), 440, -184, 158
_MOST_CARDS = 6


class CameraCard(Widget):
    interactive = True

    def __init__(self, camera: Camera, preview: np.ndarray | None, on_press: Callable[[], object]) -> None:
        super().__init__()
        self.camera, self._preview, self._on_press = camera, preview, on_press
        self._mirror = Mirror()

    def choose(self, part: Hashable = None) -> None:
        self._on_press()

    def draw(self, canvas: Canvas, look: Look) -> None:
        look.panel(canvas, self.rect, "panel", 14, 255, "gold" if self.hover > 0.5 else "line", 2)
        room = self.rect.inflate(-look.px(12), -look.px(38)).move(0, -look.px(13))
        self._mirror.show(canvas, look, room, self._preview)
        name = self.camera.name or f"Camera {self.camera.number}"
        place = self.rect.centerx, self.rect.bottom - look.px(17)
        look.text(canvas, name, place, 15, anchor="center", width=room.width)


class CameraPicker:
    """No other camera is switched on until `search`."""

    def __init__(self, step: MirrorStep) -> None:
        self.cards: list[CameraCard] = []
        self.asked = False
        self._step = step
        self._survey: Survey | None = None
        self._cameras = possible_cameras()
        self._button = step.ui.add(Button(self._label, self._ask, size=18))
        self._button.enabled = lambda: not self.searching
        self._button.visible = lambda: bool(self._others) and (self.searching or not self.cards)

    @property
    def searching(self) -> bool:
        return self._survey is not None and self._survey.searching

    def search(self) -> None:
        """Tries the other cameras, once. Unless the player asked, one that shows a face takes over."""
        self._survey = self._survey or Survey(self._step.jobs, self._others, self._show)

    def update(self, dt_s: float) -> None:
        if self._survey:
            self._survey.update(dt_s)

    def layout(self) -> None:
        for index, widget in enumerate((*self.cards, self._button)):
            column, row = divmod(index % _MOST_CARDS, _MOST_CARDS // 2)
            height = 50 if widget is self._button else _CARD[1]
            x = -_COLUMN_X if column else _COLUMN_X
            widget.rect = self._step.box((_CARD[0], height), x, _FIRST_Y + row * _PITCH)

    @property
    def _others(self) -> list[Camera]:
        return [camera for camera in self._cameras if camera.number != self._step.gaze.camera]

    def _label(self) -> str:
        return "Looking…" if self.searching else "No other camera" if self._survey else "Other cameras"

    def _ask(self) -> None:
        self.asked, self._survey = True, None
        self.search()

    def _show(self, camera: Camera, outcome: Trial | Fault) -> None:
        step, sight = self._step, self._step.gaze.sight
        if isinstance(outcome, Trial) and outcome.sight.face and not (self.asked or sight and sight.face):
            step.app.notify(f"Switched to camera {camera.number}, which sees a face")
            # A camera that was chosen before may only be unplugged today.
            self._switch(camera, remember=step.app.settings.camera is None)
        else:
            self._add_card(camera, outcome.preview if isinstance(outcome, Trial) else None)

    def _add_card(self, camera: Camera, preview: np.ndarray | None) -> None:
        if len(self.cards) < _MOST_CARDS:
            self.cards.append(self._step.ui.add(CameraCard(camera, preview, partial(self._switch, camera))))
            self.layout()

    def _switch(self, camera: Camera, remember: bool = True) -> None:
        """The camera that was in use becomes a card, so that the player can go back to it."""
        step, latest = self._step, self._step.gaze.latest
        for card in [card for card in self.cards if card.camera == camera]:
            self.cards.remove(card)
            step.ui.remove(card)
        for left in self._cameras:
            if left.number == step.gaze.camera:
                self._add_card(left, latest.preview if latest else None)
        self.asked = False
        self.layout()
        step.gaze.switch_camera(camera)
        step.readiness = step.unseen_s = 0.0
        if remember:
            step.app.change_settings(camera=camera.number)
