"""The worker's job for one frame: keep the source open, track the eyes, and say what is wrong."""

import math
import time
from typing import TYPE_CHECKING

import cv2
import numpy as np

from game.camera.faults import CameraError, Fault
from game.camera.messages import CameraReport, Order, Setup
from game.camera.sources import Feed
from inference.gaze import EyeTracker
from inference.gaze.orientation import upright
from inference.gaze.workings import close_up_of

if TYPE_CHECKING:
    from game.camera.paper_watch import PaperWatch

_RETRY_S = 1.0
# Video black is 16. A dark room has brighter noise than this, and the tracker calls it too dark.
_BLACK_LEVEL = 16
_PREVIEW_PX = 400
# One order for a close-up lasts this many frames, which covers the time that the next takes to come.
_CLOSE_UPS = 10


class Station:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._tracker = EyeTracker(setup.tracker, setup.rotation, setup.eye)
        self._feed: Feed | None = None
        self._paper: PaperWatch | None = None
        self._close_ups_due = 0
        self._unplugged = False

    def obey(self, order: Order | Setup) -> None:
        if isinstance(order, Setup):
            self._setup, self._tracker.eye = order, order.eye
        elif order is Order.FORGET_PERSON:
            self._tracker.reset()
        elif order is Order.RELOAD_TRACKER:
            self._tracker = EyeTracker(self._setup.tracker, self._setup.rotation, self._setup.eye)
        elif order is Order.CLOSE_UP:
            self._close_ups_due = _CLOSE_UPS
        elif order is Order.IGNORE_PAPER:
            self._paper = None
        else:
            from game.camera.paper_watch import PaperWatch

            self._paper = self._paper or PaperWatch()
            self._paper.takes = order is Order.TAKE_DRAWING

    def step(self, time_s: float) -> CameraReport:
        try:
            if self._feed is None:
                self._feed = self._setup.source.open()
            frame, next_s = self._feed.read(time_s)
        except CameraError as error:
            return self._lose_feed(error.fault, time_s)
        self._unplugged = False
        if frame[::8, ::8].max() <= _BLACK_LEVEL:
            return CameraReport(time_s, next_s, Fault.BLACK)
        started_s = time.perf_counter()
        eyes = self._tracker.process(frame, time_s)
        frame = upright(frame, self._tracker.rotation)
        self._close_ups_due -= 1
        return CameraReport(
            time_s,
            next_s,
            eyes=eyes,
            sight=self._tracker.sight,
            notice=self._tracker.notice,
            close_up=close_up_of(frame, eyes) if eyes and self._close_ups_due >= 0 else None,
            cost_ms=1000 * (time.perf_counter() - started_s),
            rotation=self._tracker.rotation,
            preview=preview_of(frame) if self._setup.previewing else None,
            showing=self._paper.see(frame, time_s) if self._paper else None,
        )

    def _lose_feed(self, fault: Fault, time_s: float) -> CameraReport:
        if self._feed is not None:
            self._feed.close()
            self._feed = None
            self._tracker.reset()
        if self._unplugged and fault in (Fault.MISSING, Fault.MISSING_OR_DENIED):
            fault = Fault.UNPLUGGED
        self._unplugged = fault is Fault.UNPLUGGED
        return CameraReport(time_s, math.inf if fault is Fault.ENDED else time_s + _RETRY_S, fault)


def preview_of(frame: np.ndarray) -> np.ndarray:
    """Small, mirrored and RGB."""
    height, width = frame.shape[:2]
    scale = min(1.0, _PREVIEW_PX / max(width, height))
    small = cv2.resize(frame, (max(1, round(width * scale)), max(1, round(height * scale))))
    return cv2.cvtColor(cv2.flip(small, 1), cv2.COLOR_BGR2RGB)
