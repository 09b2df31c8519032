"""Offers the face models of the precise tracker."""

import math
from collections.abc import Callable

import pygame

from game.calibration.step import Step
from game.render.canvas import Canvas
from game.ui.model_offer import ModelOffer
from game.window import App
from inference.gaze.face_models import download_models, missing_bytes, models_present

# Without an answer the present tracker plays on.
_WAIT_S = 15.0


class OfferStep(Step):
    def __init__(self, app: App, on_done: Callable[[], None]) -> None:
        super().__init__(app)
        self._on_done = on_done
        self._promise = (
            "A small gaze model from Intel cuts the error by a quarter or more."
            if models_present()
            else "Three small models from Google and Intel about halve the error."
        )
        size_text = f"{missing_bytes() / 1e6:.0f} MB"
        self.offer = self.ui.add(
            ModelOffer(self.jobs, download_models, size_text, self._use_models, on_done, self._countdown)
        )
        self.buttons = self.offer.buttons

    def layout(self) -> None:
        look = self.app.look
        width_px = look.px(476)
        self.offer.rect = pygame.Rect(0, 0, width_px, self.offer.height(look, width_px))
        self.offer.rect.midtop = self.at(0, 50)

    def update(self, dt_s: float) -> None:
        super().update(dt_s)
        self.layout()  # the offer grows by its progress bar, or by its failure
        if self.offer.job.running:
            self.untouched_s = 0.0
        elif self.untouched_s >= _WAIT_S:
            self._on_done()

    def draw(self, canvas: Canvas) -> None:
        look = self.app.look
        look.backdrop(canvas)
        self.say(canvas, "Make eye tracking more precise?", -140, 40, bold=True)
        self.say(canvas, self._promise, -60)
        self.say(canvas, "They run on this computer. No picture is stored or sent.", -24, colour="muted")

    def _countdown(self) -> str:
        return f"Not now ({math.ceil(_WAIT_S - self.untouched_s)})"

    def _use_models(self) -> None:
        self.gaze.reload_tracker()
        self._on_done()
