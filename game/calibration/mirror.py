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
        frame = pygame.Rect(0, 0, look.px(500), look.px(375))
        frame.center = self.at(0, -70)
        self._mirror.draw(canvas, look, frame, None if gaze.fault else gaze.latest, self.readiness)
        checks = {
            "Distance": bool(sight and sight.distance_ok),
            "Position": bool(sight and sight.position_ok),
            "Light": bool(sight and sight.light_ok),
        }
        for index, (name, ok) in enumerate(checks.items()):
            _draw_check(canvas, look, self.at((index - 1) * 170, 158), name, ok)
        advice = sight.advice if sight else gaze.status
        self.say(canvas, advice or self.all_set, 220, 22, "gold" if advice else "text")


class Mirror:
    """Draws the camera's preview, scaled once for each camera frame."""

    def __init__(self) -> None:
        self._made_for: tuple[CameraReport, tuple[int, int]] | None = None
        self._picture: pygame.Surface | None = None

    def draw(
        self,
        canvas: Canvas,
        look: Look,
        room: pygame.Rect,
        reading: CameraReport | None,
        readiness: float | None,
    ) -> None:
        """With a `readiness`, it also shows where the face belongs."""
        if reading is None or reading.preview is None:
            look.panel(canvas, room, colour=look.palette.deep, radius=22, outline=look.palette.line)
            look.text(canvas, "No picture", room.center, size=22, colour=look.palette.muted, anchor="center")
            return
        height, width = reading.preview.shape[:2]
        frame = pygame.Rect(0, 0, width, height).fit(room)
        if self._picture is None or self._made_for != (reading, frame.size):
            self._made_for = reading, frame.size
            self._picture = framed_preview(reading.preview, room, look.px(22))
        canvas.draw(self._picture, frame)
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


def framed_preview(preview: np.ndarray, room: pygame.Rect, radius_px: int) -> pygame.Surface:
    picture = to_surface(preview)
    return round_corners(pygame.transform.smoothscale(picture, picture.get_rect().fit(room).size), radius_px)


def round_corners(picture: pygame.Surface, radius_px: int) -> pygame.Surface:
    card = pygame.Surface(picture.size, pygame.SRCALPHA)
    card.blit(picture)
    card.blit(
        rounded(picture.size, radius_px, (255, 255, 255), 255, None, 0), special_flags=pygame.BLEND_RGBA_MIN
    )
    return card


def _draw_check(canvas: Canvas, look: Look, centre: tuple[int, int], name: str, ok: bool) -> None:
    chip = pygame.Rect(0, 0, look.px(158), look.px(44))
    chip.center = centre
    look.panel(canvas, chip, radius=22)
    x, y, r = chip.left + look.px(24), chip.centery, look.px(12)
    if ok:
        canvas.circle(look.palette.good, (x, y), r)
        tick = [(x - 0.5 * r, y), (x - 0.1 * r, y + 0.4 * r), (x + 0.5 * r, y - 0.4 * r)]
        canvas.lines(look.palette.deep, tick, max(2, look.px(3)))
    else:
        canvas.circle(look.palette.muted, (x, y), r, max(1, look.px(2)))
    colour = look.palette.text if ok else look.palette.muted
    look.text(canvas, name, (x + look.px(22), y), size=19, colour=colour, anchor="midleft")
