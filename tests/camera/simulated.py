"""A camera link with no process and no picture: its eyes come from simulated geometry."""

import math
from dataclasses import replace

import numpy as np

from game.camera.messages import CameraReport
from game.games.game import FieldView
from inference.gaze.sight import Sight, Trouble
from tests.gaze.geometry import SimulatedPlayer

RATE_HZ = 15


class SimulatedLink:
    """Set `look` to display fractions, to a function that gives them, or to None for an empty chair."""

    pid = None
    restarts = 0

    def __init__(self):
        self.player = SimulatedPlayer(noise_px=0.02, tracker="classic")
        self.look = (0.5, 0.5)
        self.pose = {}
        self.face = (0.37, 0.3, 0.26, 0.35)
        self.distance_cm = 55.0
        self.trouble = Trouble.NO_FACE
        self.fault = None
        self.dark_glasses = False
        self.orders = []
        self.cameras, self.source = [], None
        self.running = self.previewing = False
        self._due_s = -math.inf

    def install(self, monkeypatch):
        monkeypatch.setattr("game.pointer.gaze.CameraLink", lambda *_, **__: self)
        monkeypatch.setattr("game.pointer.gaze.models_present", lambda: False)
        monkeypatch.setattr("game.calibration.camera_picker.possible_cameras", lambda: self.cameras)
        return self

    def start(self):
        self.running = True

    def close(self):
        self.running = False

    def switch(self, source):
        self.source = source

    def set_up(self, **changes):
        vars(self).update(changes)

    def order(self, order):
        self.orders.append(order)

    def poll(self, time_s):
        if self.fault or not self.running or time_s < self._due_s - 1e-6:
            return []
        self._due_s = time_s + 1 / RATE_HZ
        look = self.look() if callable(self.look) else self.look
        eyes, sight = None, Sight(self.trouble, light=0.5)
        if look is not None:
            eyes = self.player.look(
                look, time_s=time_s, **(self.pose() if callable(self.pose) else self.pose)
            )
            sight = Sight(None, self.face, self.distance_cm, 0.5)
            if self.dark_glasses:
                hidden = replace(eyes, usable=np.zeros(2, bool))
                eyes, sight = None, replace(sight, trouble=Trouble.EYES_HIDDEN, hidden_eyes=hidden)
        preview = np.full((30, 40, 3), 90, np.uint8) if self.previewing else None
        return [CameraReport(time_s, self._due_s, None, eyes, sight, preview=preview)]


def nose_at(point):
    """The pose of a head that points at these display fractions."""
    return {"turn_deg": (-30 * (point[0] - 0.5), 19 * (point[1] - 0.5), 0)}


def target_on_display(app, otherwise=(0.5, 0.5)):
    """Where a willing player looks."""
    target = getattr(app.scene, "target_px", None)
    return otherwise if target is None else app.display.to_screen(target)


def willing_look(app):
    """At the target, or at what is best in the round."""
    playing = getattr(app.scene, "round", None)
    if playing is None:
        return target_on_display(app, (0.3, 0.5))
    return app.display.to_screen(FieldView(app.size).to_px(playing.aim()))


def run_until(app, condition, seconds, each_tick=None):
    """Returns how long it took."""
    start_s = app.time_s
    while not condition():
        assert app.running and app.time_s - start_s < seconds, f"still in {type(app.scene).__name__}"
        if each_tick:
            each_tick()
        app.step()
    return app.time_s - start_s
