"""Animated WebP."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from game.clips.binary import Bytes, reporting_damage
from game.clips.clip import Clip, Frame, Tags
from game.clips.formats.embedded_tags import decode_tags, encode_tags
from game.clips.images import encode_image, open_image, to_rgba
from game.clips.limits import check_held
from inference.support.errors import InputError

_MOST_BYTES = 2**32 - 2**20  # the file's size has 32 bits, and the tags come last
_TAGS_CHUNK = b"GZTG"  # readers skip the chunks that they do not know
_ANIMATED, _HAS_ALPHA = 0x02, 0x10
_REPLACES = 0x02


def is_animated_webp(head: bytes) -> bool:
    return head[12:16] == b"VP8X" and len(head) > 20 and bool(head[20] & _ANIMATED)


def read_webp(path: Path) -> Clip:
    with reporting_damage(path, "WebP"):
        data = path.read_bytes()
        chunks = list(_chunks(data))
        durations = [int.from_bytes(body[12:15], "little") for name, body in chunks if name == b"ANMF"]
        width, height = (int.from_bytes(data[at : at + 3], "little") + 1 for at in (24, 27))
        check_held(path, len(durations), width, height)
        frames = []
        with open_image(path, data) as image:
            for index in range(len(durations)):
                image.seek(index)
                frames.append(to_rgba(image))
    tags = decode_tags(dict(chunks).get(_TAGS_CHUNK, b""), len(frames))
    return Clip.from_frames(frames, durations, tags, path.stem, source=path, kind="webp")


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    whole = Bytes(data)
    stream = Bytes(whole.take(whole.number("4xI4x") - 4))
    while stream.left:
        name, size = stream.unpack("4sI")
        yield name, stream.take(size)
        stream.take(min(size % 2, stream.left))


def _chunk(name: bytes, body: bytes) -> bytes:
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def _u24(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


class WebpEncoder:
    """Writes each frame whole as it comes. It is lossless unless a `quality` in 0..100 is given."""

    def __init__(
        self, file: BinaryIO, width: int, height: int, tags: Tags, quality: int | None, loops: bool
    ) -> None:
        self._file = file
        self._extent = _u24(width - 1, height - 1)
        self._tags = tags
        self._options = (
            # Any harder search takes three to seven times as long, for a file that is a quarter smaller.
            {"lossless": True, "exact": True, "quality": 0, "method": 0}
            if quality is None
            else {"quality": quality, "method": 1}
        )
        file.write(b"RIFF\0\0\0\0WEBP")
        file.write(_chunk(b"VP8X", struct.pack("<I", _ANIMATED | _HAS_ALPHA) + self._extent))
        file.write(_chunk(b"ANIM", struct.pack("<4xH", 0 if loops else 1)))

    def add(self, frame: Frame, duration_ms: float) -> None:
        still = _chunks(encode_image(frame, "WEBP", **self._options))
        picture = b"".join(_chunk(name, body) for name, body in still if name in (b"ALPH", b"VP8 ", b"VP8L"))
        header = _u24(0, 0) + self._extent + _u24(round(duration_ms)) + bytes([_REPLACES])
        self._file.write(_chunk(b"ANMF", header + picture))
        if self._file.tell() > _MOST_BYTES:
            raise InputError("the animation is over WebP's limit of 4 GB; use .png or .webm")

    def finish(self) -> None:
        if self._tags:
            self._file.write(_chunk(_TAGS_CHUNK, encode_tags(self._tags)))
        size = self._file.tell() - 8
        self._file.seek(4)
        self._file.write(struct.pack("<I", size))
