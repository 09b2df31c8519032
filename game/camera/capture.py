"""Devices and video files through OpenCV. The window's process never imports this."""

import math
import os
import sys
import threading
from pathlib import Path

import cv2
import numpy as np

from game.camera.faults import CameraError, Fault

# Every webcam offers this mode, and it holds enough pixels for eyes at arm's length.
_WIDTH_PX, _HEIGHT_PX, _RATE_HZ = 640, 480, 30.0
# A camera sets its exposure before the first frame; after that, silence means that it has gone.
_FIRST_FRAME_S = 20.0
_NEXT_FRAME_S = 3.0
# Drivers fail a read now and then, mostly while they start.
_FAILED_READS = 20
_FAILED_READ_PAUSE_S = 0.05


class DeviceFeed:
    """A thread empties the driver's queue, so that a slow tracker never works on a stale frame."""

    def __init__(self, device: int | str) -> None:
        # macOS asks the user for access only when the main thread opens the camera.
        self._capture = cv2.VideoCapture(device)
        if not self._capture.isOpened():
            raise CameraError(_why_closed(device))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WIDTH_PX)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _HEIGHT_PX)
        self._capture.set(cv2.CAP_PROP_FPS, _RATE_HZ)
        self._newest: np.ndarray | None = None
        self._delivered = False
        self._stopped = threading.Event()
        self._change = threading.Condition()
        threading.Thread(target=self._drain, daemon=True).start()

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

    def _drain(self) -> None:
        failures = 0
        try:
            while failures < _FAILED_READS and not self._stopped.is_set():
                found, frame = self._capture.read()
                if found:
                    failures = 0
                    with self._change:
                        self._newest = frame
                        self._change.notify()
                else:
                    failures += 1
                    self._stopped.wait(_FAILED_READ_PAUSE_S)
        finally:
            # Only this thread releases: doing so during a read crashes some drivers.
            self._capture.release()
            with self._change:
                self._stopped.set()
                self._change.notify()


def _why_closed(device: int | str) -> Fault:
    if not sys.platform.startswith("linux"):
        return Fault.MISSING_OR_DENIED
    node = Path(f"/dev/video{device}" if isinstance(device, int) else device)
    if not node.exists():
        return Fault.MISSING
    return Fault.BUSY if os.access(node, os.R_OK | os.W_OK) else Fault.DENIED


class VideoFeed:
    """Plays a file against the caller's clock from the first read on, and skips frames as a camera would."""

    def __init__(self, path: Path, loop: bool) -> None:
        self._path, self._loop = path, loop
        self._capture = self._open()
        rate_hz = self._capture.get(cv2.CAP_PROP_FPS)
        self._rate_hz = rate_hz if 0.1 <= rate_hz <= 480 else _RATE_HZ
        self._start_s: float | None = None
        self._taken = 0

    def read(self, time_s: float) -> tuple[np.ndarray, float]:
        if self._start_s is None:
            self._start_s = time_s
        due = max(self._taken + 1, math.floor((time_s - self._start_s) * self._rate_hz + 1e-4) + 1)
        while self._taken < due:
            self._grab()
        found, frame = self._capture.retrieve()
        if not found:
            raise CameraError(Fault.UNREADABLE)
        return frame, self._start_s + self._taken / self._rate_hz

    def close(self) -> None:
        self._capture.release()

    def _open(self) -> cv2.VideoCapture:
        capture = cv2.VideoCapture(str(self._path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        if not capture.isOpened():
            raise CameraError(Fault.UNREADABLE)
        return capture

    def _grab(self) -> None:
        if not self._capture.grab():
            if not self._loop:
                raise CameraError(Fault.ENDED)
            self._capture.release()
            self._capture = self._open()
            if not self._capture.grab():
                raise CameraError(Fault.UNREADABLE)
        self._taken += 1
