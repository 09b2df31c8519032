"""Opens a camera for a moment, to see what it shows. The window runs this as a job, since it loads cv2."""

import os
import time
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from game.camera.faults import CameraError, Fault
from game.camera.options import Rotation
from game.camera.sources import OPENCV_SETTINGS, Source
from inference.gaze.sight import Sight

# Long enough for a webcam to set its exposure.
_FRAMES = 20


@dataclass(frozen=True, eq=False)
class Trial:
    frame_size: tuple[int, int]
    rate_hz: float
    sight: Sight
    tracker: str
    rotation: int
    preview: np.ndarray  # (height, width, 3) RGB, mirrored


def try_camera(source: Source, rotation: Rotation = "auto") -> Trial | Fault:
    os.environ.update(OPENCV_SETTINGS | os.environ)
    from game.camera.station import preview_of
    from inference.gaze import EyeTracker
    from inference.gaze.orientation import upright

    try:
        frame, rate_hz = _settled_frame(source)
    except CameraError as error:
        return error.fault
    tracker = EyeTracker(rotation=rotation)
    tracker.process(frame)
    size, preview = (frame.shape[1], frame.shape[0]), preview_of(upright(frame, tracker.rotation))
    return Trial(size, rate_hz, tracker.sight, tracker.kind, tracker.rotation, preview)


def _settled_frame(source: Source) -> tuple[np.ndarray, float]:
    """With the frames a second that led up to it."""
    with closing(source.open()) as feed:
        frame, next_s = feed.read(0.0)
        start_s, frames = time.monotonic(), 0
        try:
            while frames < _FRAMES:
                frame, next_s = feed.read(next_s)
                frames += 1
        except CameraError as error:
            if error.fault is not Fault.ENDED:
                raise
        took_s = max(time.monotonic() - start_s, 1e-3)
    return frame, (frames + 1) / next_s if source.recorded else frames / took_s
