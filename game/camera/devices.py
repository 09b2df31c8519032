"""The cameras that this machine may have."""

import sys
from pathlib import Path
from typing import NamedTuple

from game.camera import v4l2
from game.camera.sources import DeviceSource, Source

# Only Linux lists its cameras. Elsewhere they are numbered from 0, and the first that is missing ends them.
_MOST_CAMERAS = 7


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
        name, gives_pictures = v4l2.describe(node)
        if gives_pictures and number.isdecimal():
            cameras.append(Camera(int(number), DeviceSource(int(number)), name))
    return sorted(cameras, key=lambda camera: camera.number)
