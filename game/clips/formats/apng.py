"""Animated PNG. Frames are composed here, because neither library gets them right.

Pillow's blending loses partial transparency. PyAV cannot blend 16-bit RGBA, clears a picture that has no alpha
to black, turns a delay of 0 into 67 ms, and gives a cut-off file's first frames as if they were all.
"""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from game.clips.binary import Bytes, reporting_damage
from game.clips.clip import Clip, Frame, Tags
from game.clips.formats.embedded_tags import decode_tags, encode_tags
from game.clips.formats.patches import Patch, composed
from game.clips.images import encode_image, open_image, to_rgba
from game.clips.limits import check_held

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_DISPOSALS = {1: "background", 2: "previous"}
_TAGS_KEYWORD = b"gazeling\0"
_CONTROL = ">IIIIIHHBB"


def is_animated_png(path: Path) -> bool:
    with reporting_damage(path, "PNG"):
        names = (name for name, _ in _chunks(path.read_bytes()) if name in (b"acTL", b"IDAT"))
        return next(names, None) == b"acTL"


def read_apng(path: Path) -> Clip:
    header, colours, text, promised = b"", b"", b"", 0
    stored: list[list[bytes]] = []  # each frame's control chunk, and then its data
    with reporting_damage(path, "animated PNG"):
        for name, body in _chunks(path.read_bytes()):
            if name == b"IHDR":
                header = body
            elif name == b"acTL":
                promised = struct.unpack(">II", body)[0]
            elif name in (b"PLTE", b"tRNS"):
                colours += _chunk(name, body)
            elif name == b"tEXt" and body.startswith(_TAGS_KEYWORD):
                text = body.removeprefix(_TAGS_KEYWORD)
            elif name == b"fcTL":
                stored.append([body])
            elif name in (b"IDAT", b"fdAT") and stored:  # an image before any fcTL is only a poster
                stored[-1].append(body if name == b"IDAT" else body[4:])
        width, height = struct.unpack(">II5x", header)
        check_held(path, len(stored), width, height)
        if len(stored) < promised:
            raise EOFError
        patches = [_patch(path, header, colours, control, b"".join(data)) for control, *data in stored]
        frames = list(composed(patches, width, height))
    durations = [patch.delay_ms for patch in patches]
    tags = decode_tags(text, len(frames))
    return Clip.from_frames(frames, durations, tags, path.stem, source=path, kind="apng")


def _patch(path: Path, header: bytes, colours: bytes, control: bytes, data: bytes) -> Patch:
    _, width, height, x, y, ticks, ticks_a_second, disposal, blends = struct.unpack(_CONTROL, control)
    if np.greater((x + width, y + height), struct.unpack(">II5x", header)).any():
        raise ValueError("a frame lies outside the image")

    def decode() -> Frame:
        alone = PNG_SIGNATURE + _chunk(b"IHDR", struct.pack(">II", width, height) + header[8:])
        with open_image(path, alone + colours + _chunk(b"IDAT", data) + _chunk(b"IEND", b"")) as image:
            return to_rgba(image)

    delay_ms = 1000 * ticks / (ticks_a_second or 100)
    return Patch((x, y, width, height), delay_ms, _DISPOSALS.get(disposal), blends, decode)


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    stream = Bytes(data, ">")
    stream.take(len(PNG_SIGNATURE))
    while True:
        size, name = stream.unpack("I4s")
        body = stream.take(size)
        critical = name in (b"IHDR", b"PLTE", b"IDAT", b"fcTL", b"fdAT")
        if stream.number("I") != zlib.crc32(name + body) and critical:
            raise ValueError("a checksum is wrong")
        if name == b"IEND":
            return
        yield name, body


def _chunk(name: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


class ApngEncoder:
    """Writes each frame whole as it comes, so that held frames stay separate frames."""

    def __init__(self, file: BinaryIO, width: int, height: int, tags: Tags, loops: bool) -> None:
        self._file = file
        self._plays = 0 if loops else 1
        self._size = (width, height)
        self._count = 0
        self._sequence = 0
        file.write(PNG_SIGNATURE + _chunk(b"IHDR", struct.pack(">IIBB3x", width, height, 8, 6)))
        self._count_at = file.tell()
        file.write(_chunk(b"acTL", bytes(8)))
        if tags:
            file.write(_chunk(b"tEXt", _TAGS_KEYWORD + encode_tags(tags)))

    def add(self, frame: Frame, duration_ms: float) -> None:
        whole = round(duration_ms)
        delay = (whole, 1000) if whole <= 0xFFFF else (min(round(whole / 1000), 0xFFFF), 1)
        control = struct.pack(_CONTROL, self._sequence, *self._size, 0, 0, *delay, 0, 0)
        data = b"".join(body for name, body in _chunks(encode_image(frame, "PNG")) if name == b"IDAT")
        self._file.write(_chunk(b"fcTL", control))
        if self._count:
            self._sequence += 1
            self._file.write(_chunk(b"fdAT", struct.pack(">I", self._sequence) + data))
        else:
            self._file.write(_chunk(b"IDAT", data))
        self._sequence += 1
        self._count += 1

    def finish(self) -> None:
        self._file.write(_chunk(b"IEND", b""))
        self._file.seek(self._count_at)
        self._file.write(_chunk(b"acTL", struct.pack(">II", self._count, self._plays)))
