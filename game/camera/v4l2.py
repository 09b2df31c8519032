"""What Linux says of a /dev/video node."""

import os
import struct
import sys
from pathlib import Path

# From linux/videodev2.h: the request, its `struct v4l2_capability` down to `device_caps`, and the flags
# VIDEO_CAPTURE and VIDEO_CAPTURE_MPLANE.
_QUERYCAP = 0x80685600
_CAPABILITY = struct.Struct("=16x32s40xI12x")
_CAPTURES_VIDEO = 0x1 | 0x1000


def describe(node: Path) -> tuple[str, bool]:
    """Its name, and whether it may give pictures. A webcam has a second node that carries only metadata."""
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
