"""The mirror that helps a player with distance, position and light."""

from typing import NamedTuple

import numpy as np
import pygame

from game.calibration.step import Step
from game.camera.messages import CameraReport
from game.render.canvas import Canvas
from game.render.shapes import rounded
from game.render.surfaces import to_surface
from game.ui.look import Look
from game.window import App


class Patience(NamedTuple):
    """A player is ready once well placed for the first time. One who cannot tick every box waits the second."""

    placed_s: float
    anyhow_s: float


THOROUGH = Patience(1.2, 6.0)
# Before a single look, which is cheap to repeat: just long enough to read one line of advice.
BRISK = Patience(0.8, 1.5)


class MirrorStep(Step):
    heading = "Let the camera see your eyes"
    all_set = "That's it. Keep your head still."
    patience = THOROUGH
    shows_camera = True

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.readiness = 0.0
        self.unseen_s = 0.0
        self._mirror = Mirror()

    def update(self, dt_s: float) -> None:
        super().update(dt_s)
        sight, (placed_s, anyhow_s) = self.gaze.sight, self.patience
        if sight is None or sight.trouble:
            self.unseen_s += dt_s
            self.readiness = max(0.0, self.readiness - dt_s / placed_s)
        else:
            self.unseen_s = 0.0
            self.readiness = min(1.0, self.readiness + dt_s / (anyhow_s if sight.advice else placed_s))

    def draw(self, canvas: Canvas) -> None:
        look, gaze, sight = self.app.look, self.gaze, self.gaze.sight
        self.app.backdrop(canvas)
        self.say(canvas, self.heading, -300, 36, bold=True)
        frame = self.box((500, 375), 0, -70)
        self._mirror.draw(canvas, look, frame, None if gaze.fault else gaze.latest, self.readiness)
        checks = {
            "Distance": bool(sight and sight.distance_ok),
            "Position": bool(sight and sight.position_ok),
            "Light": bool(sight and sight.light_ok),
        }
        for index, (name, ok) in enumerate(checks.items()):
            _draw_check(canvas, look, self.box((158, 44), (index - 1) * 170, 158), name, ok)
        advice = sight.advice if sight else gaze.status
        self.say(canvas, advice or self.all_set, 220, 22, "gold" if advice else "text")


class Mirror:
    """Draws a camera's preview, scaled once for each camera frame."""

    def __init__(self) -> None:
        self._preview: np.ndarray | None = None
        self._picture = pygame.Surface((0, 0))

    def show(
        self, canvas: Canvas, look: Look, room: pygame.Rect, preview: np.ndarray | None, alpha: float = 255
    ) -> pygame.Rect:
        """The picture alone. Returns the part of `room` that it fills."""
        radius = min(room.width / look.scale / 22, 22)
        if preview is None:
            look.panel(canvas, room, "deep", radius, outline="line")
            look.text(canvas, "No picture", room.center, 20, "muted", "center")
            return room
        frame = pygame.Rect((0, 0), preview.shape[1::-1]).fit(room)
        if preview is not self._preview or frame.size != self._picture.size:
            scaled = pygame.transform.smoothscale(to_surface(preview), frame.size)
            self._preview, self._picture = preview, round_corners(scaled, look.px(radius))
        return canvas.draw(self._picture, frame, alpha=alpha)

    def draw(
        self,
        canvas: Canvas,
        look: Look,
        room: pygame.Rect,
        reading: CameraReport | None,
        readiness: float | None,
    ) -> None:
        """With the pupils ringed. With a `readiness`, it also shows where the face belongs."""
        frame = self.show(canvas, look, room, reading.preview if reading else None)
        if reading is None or reading.preview is None:
            return
        if readiness is not None:
            radius = round(0.4 * min(frame.size))
            # Dark under light, so that the ring shows against a white wall and a dark room alike.
            look.ring(canvas, frame.center, radius, 1, "deep", width=7, alpha=150)
            look.ring(canvas, frame.center, radius, 1, "text", width=2)
            look.ring(canvas, frame.center, radius, readiness, colour=look.palette.good, width=7)
        if eyes := reading.eyes:
            for (x, y), usable in zip((eyes.pupils + 0.5) / eyes.frame_size, eyes.usable, strict=True):
                if usable:
                    centre = frame.right - x * frame.width, frame.top + y * frame.height
                    canvas.circle(look.palette.accent, centre, look.px(9), max(1, look.px(2)))


def round_corners(picture: pygame.Surface, radius_px: int) -> pygame.Surface:
    card = pygame.Surface(picture.size, pygame.SRCALPHA)
    card.blit(picture)
    mask = rounded(picture.size, radius_px, (255, 255, 255), 255, None, 0)
    card.blit(mask, special_flags=pygame.BLEND_RGBA_MIN)
    return card


def _draw_check(canvas: Canvas, look: Look, chip: pygame.Rect, name: str, ok: bool) -> None:
    look.panel(canvas, chip, radius=22)
    x, y, r = chip.left + look.px(24), chip.centery, look.px(12)
    if ok:
        canvas.circle(look.palette.good, (x, y), r)
        tick = [(x - 0.5 * r, y), (x - 0.1 * r, y + 0.4 * r), (x + 0.5 * r, y - 0.4 * r)]
        canvas.lines(look.palette.deep, tick, max(2, look.px(3)))
    else:
        canvas.circle(look.palette.muted, (x, y), r, max(1, look.px(2)))
    look.text(canvas, name, (x + look.px(22), y), 19, "text" if ok else "muted", "midleft")
