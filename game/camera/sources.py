"""What can stand for a camera. A source is a picklable description; the worker opens it into a feed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np

from inference.support.errors import InputError

# For the environment of a process that opens cameras, unless the user has set them. Windows opens some webcams
# ten times faster without the transforms, and OpenCV's own complaints repeat ours.
OPENCV_SETTINGS = {"OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS": "0", "OPENCV_LOG_LEVEL": "OFF"}


class Feed(Protocol):
    def read(self, time_s: float) -> tuple[np.ndarray, float]:
        """The newest BGR frame at `time_s`, and when the next one is due. Raises `CameraError`."""

    def close(self) -> None: ...


@runtime_checkable
class Source(Protocol):
    @property
    def recorded(self) -> bool:
        """Whether it can follow a simulated clock, as a file can and a device cannot."""

    def open(self) -> Feed:
        """Raises `CameraError`."""


@dataclass(frozen=True)
class DeviceSource:
    device: int | str
    recorded = False

    def open(self) -> Feed:
        from game.camera.capture import DeviceFeed

        return DeviceFeed(self.device)


@dataclass(frozen=True)
class VideoSource:
    path: Path
    loop: bool = False
    recorded = True

    def open(self) -> Feed:
        from game.camera.recordings import VideoFeed

        return VideoFeed(self.path, self.loop)


def parse_source(camera: int | str | Path, loop: bool = False) -> DeviceSource | VideoSource:
    """A camera's number, a Linux device path or a video file."""
    text = str(camera).strip()
    if text.isascii() and text.isdigit() and len(text) <= 3:
        return DeviceSource(int(text))
    if text.startswith(("/dev/video", "/dev/v4l/")):
        return DeviceSource(text)
    path = Path(str(camera)).expanduser()
    if not path.is_file():
        raise InputError(f"{camera}: no such video or photo; a real camera is a number from 0")
    from game.camera.recordings import read_recording

    read_recording(path)  # refuses a bad one now, by name
    return VideoSource(path.resolve(), loop)
