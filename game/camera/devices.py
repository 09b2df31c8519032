"""The cameras that this machine may have."""

import os
import struct
import sys
from pathlib import Path
from typing import NamedTuple

from game.camera.sources import DeviceSource, Source

# Only Linux lists its cameras. Elsewhere they are numbered from 0, and the first that is missing ends them.
_MOST_CAMERAS = 7
# From linux/videodev2.h: the request, its `struct v4l2_capability` down to `device_caps`, and the flags
# VIDEO_CAPTURE and VIDEO_CAPTURE_MPLANE.
_QUERYCAP = 0x80685600
_CAPABILITY = struct.Struct("=16x32s40xI12x")
_CAPTURES_VIDEO = 0x1 | 0x1000


class Camera(NamedTuple):
    number: int
    source: Source
    name: str = ""


def possible_cameras() -> list[Camera]:
    if not sys.platform.startswith("linux"):
        return [Camera(number, DeviceSource(number)) for number in range(_MOST_CAMERAS)]
    cameras = []
    for node in Path("/dev").glob("video[0-9]*"):
        number = node.name.removeprefix("video")
        name, gives_pictures = describe_node(node)
        if gives_pictures and number.isdecimal():
            cameras.append(Camera(int(number), DeviceSource(int(number)), name))
    return sorted(cameras, key=lambda camera: camera.number)


def describe_node(node: Path) -> tuple[str, bool]:
    """A Linux node's name, and whether it may give pictures. A webcam's second node holds only metadata."""
    if sys.platform != "win32":
        import fcntl

        try:
            descriptor = os.open(node, os.O_RDONLY | os.O_NONBLOCK)
            try:
                name, flags = _CAPABILITY.unpack(fcntl.ioctl(descriptor, _QUERYCAP, bytes(_CAPABILITY.size)))
            finally:
                os.close(descriptor)
            return name.partition(b"\0")[0].decode(errors="replace"), bool(flags & _CAPTURES_VIDEO)
        except OSError:
            pass  # opening it as a camera names the cause
    return str(node), True
