"""Camera devices through OpenCV. The window's process never imports this."""

import os
import sys
import threading
import time
from pathlib import Path

import cv2
import numpy as np

from game.camera import v4l2
from game.camera.faults import CameraError, Fault
from inference.support.native_noise import stderr_hidden

# Every webcam offers this mode, and it holds enough pixels for eyes at arm's length.
_WIDTH_PX, _HEIGHT_PX, _RATE_HZ = 640, 480, 30.0
# A camera sets its exposure before the first frame; after that, silence means that it has gone.
_FIRST_FRAME_S = 20.0
_NEXT_FRAME_S = 3.0
# Drivers fail a read now and then, mostly while they start.
_FAILED_READS = 20
_FAILED_READ_PAUSE_S = 0.05
# DirectShow takes a second over each failure, and never starts once it has found the camera taken. So a
# camera that has failed for this long is given up, to be opened again.
_FAILING_S = 8.0
# Long enough for one such failure.
_RELEASE_S = 2.0


class DeviceFeed:
    """A thread empties the driver's queue, so that a slow tracker never works on a stale frame."""

    def __init__(self, device: int | str) -> None:
        # macOS asks the user for access only when the main thread opens the camera.
        self._capture = _open(device)
        if not self._capture.isOpened():
            raise CameraError(_why_closed(device))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WIDTH_PX)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _HEIGHT_PX)
        self._capture.set(cv2.CAP_PROP_FPS, _RATE_HZ)
        self._newest: np.ndarray | None = None
        self._delivered = False
        self._stopped = threading.Event()
        self._change = threading.Condition()
        self._drainer = threading.Thread(target=self._drain, daemon=True)
        self._drainer.start()

    def read(self, time_s: float) -> tuple[np.ndarray, float]:
        with self._change:
            self._change.wait_for(
                lambda: self._newest is not None or self._stopped.is_set(),
                _NEXT_FRAME_S if self._delivered else _FIRST_FRAME_S,
            )
            frame, self._newest = self._newest, None
        if frame is None:
            raise CameraError(Fault.UNPLUGGED if self._delivered else Fault.BUSY)
        self._delivered = True
        return frame, time_s

    def close(self) -> None:
        self._stopped.set()
        # DirectShow keeps one state for each camera, so a late release would stop the next opening.
        self._drainer.join(_RELEASE_S)

    def _drain(self) -> None:
        failures, delivered_s = 0, time.monotonic()
        try:
            while failures < _FAILED_READS and not self._stopped.is_set():
                # `read` ignores what `retrieve` returns, and so passes DirectShow's unfilled buffer as a picture.
                found, frame = self._capture.retrieve() if self._capture.grab() else (False, None)
                if found:
                    failures, delivered_s = 0, time.monotonic()
                    with self._change:
                        self._newest = frame
                        self._change.notify()
                elif time.monotonic() - delivered_s > _FAILING_S:
                    break
                else:
                    failures += 1
                    self._stopped.wait(_FAILED_READ_PAUSE_S)
        finally:
            # Only this thread releases: doing so during a read crashes some drivers.
            self._capture.release()
            with self._change:
                self._stopped.set()
                self._change.notify()


def _open(device: int | str) -> cv2.VideoCapture:
    """Quietly: whatever the log level, a missing camera makes OpenCV print on macOS, and its FFmpeg on Windows."""
    if sys.platform == "win32":
        capture = cv2.VideoCapture(device, cv2.CAP_MSMF)
        return capture if capture.isOpened() else cv2.VideoCapture(device, cv2.CAP_DSHOW)
    with stderr_hidden():
        return cv2.VideoCapture(device)


def _why_closed(device: int | str) -> Fault:
    if not sys.platform.startswith("linux"):
        return Fault.MISSING_OR_DENIED
    node = Path(f"/dev/video{device}" if isinstance(device, int) else device)
    if not node.exists():
        return Fault.MISSING
    if not os.access(node, os.R_OK | os.W_OK):
        return Fault.DENIED
    _, gives_pictures = v4l2.describe(node)
    return Fault.BUSY if gives_pictures else Fault.NO_PICTURES
