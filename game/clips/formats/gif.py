"""GIF. Frames are composed here as browsers do it, because Pillow restores to an opaque background."""

import struct
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image
from PIL.GifImagePlugin import getdata

from game.clips.binary import Bytes, reporting_damage
from game.clips.clip import Clip, Frame, Tags
from game.clips.formats.embedded_tags import decode_tags, encode_tags
from game.clips.formats.patches import Patch, composed
from game.clips.images import open_image
from game.clips.limits import check_held, check_image

_EXTENSION, _IMAGE, _TRAILER = 0x21, 0x2C, 0x3B
_CONTROL, _COMMENT = 0xF9, 0xFE
_HAS_PALETTE, _INTERLACED = 0x80, 0x40
_KEEP, _TO_BACKGROUND = 1, 2
_DISPOSALS = {2: "background", 3: "previous", 4: "previous"}  # browsers read 4 as 3, as old encoders meant it
SHORTEST_MS = 20  # browsers play any shorter delay as 100 ms
_CLEAR = 255  # the palette index that is written for transparent pixels


def read_gif(path: Path) -> Clip:
    with reporting_damage(path, "GIF"):
        width, height, patches, comment = _parse(path)
        if patches:
            x, y, first_width, first_height = patches[0].box
            width, height = max(width, x + first_width), max(height, y + first_height)
        check_held(path, len(patches), width, height)
        frames = list(composed(patches, width, height))
    durations = [patch.delay_ms for patch in patches]
    tags = decode_tags(comment, len(frames))
    return Clip.from_frames(frames, durations, tags, path.stem, source=path, kind="gif")


def _parse(path: Path) -> tuple[int, int, list[Patch], bytes]:
    stream = Bytes(path.read_bytes())
    width, height, flags = stream.unpack("6xHHB2x")
    shared_palette = _palette(stream, flags)
    patches, comment, control = [], b"", bytes(4)
    for block in iter(lambda: stream.number("B"), _TRAILER):
        if block == _EXTENSION:
            label, body = stream.number("B"), b"".join(_sub_blocks(stream))
            if label == _CONTROL:
                control = body
            elif label == _COMMENT:
                comment = body
        elif block == _IMAGE:
            patches.append(_patch(path, stream, control, shared_palette))
            control = bytes(4)
            if not stream.left:  # some encoders leave the trailer out
                break
        elif block:
            raise ValueError(f"unknown block at byte {stream.at - 1}")
    return width, height, patches, comment


def _patch(path: Path, stream: Bytes, control: bytes, shared_palette: bytes) -> Patch:
    x, y, width, height, flags = stream.unpack("HHHHB")
    check_image(path, max(width, 1), max(height, 1))
    palette, start = _palette(stream, flags) or shared_palette, stream.at
    stream.take(1)
    _sub_blocks(stream)
    packed, delay_cs, transparent = struct.unpack("<BHB", control[:4])
    # Pillow decompresses the indices, given the patch as a GIF of its own.
    alone = b"GIF89a" + struct.pack("<HH3xB4xHHB", width, height, _IMAGE, width, height, flags & _INTERLACED)
    alone += stream.data[start : stream.at] + bytes([_TRAILER])

    def decode() -> Frame:
        colours = np.full((256, 4), 255, np.uint8)
        colours[:, :3] = np.frombuffer(palette.ljust(768, b"\0"), np.uint8).reshape(256, 3)
        if packed & 1:
            colours[transparent] = 0
        with open_image(path, alone) as image:
            return colours.view(np.uint32)[np.asarray(image)].view(np.uint8)

    return Patch((x, y, width, height), delay_cs * 10, _DISPOSALS.get(packed >> 2 & 7), True, decode)


def _palette(stream: Bytes, flags: int) -> bytes:
    return stream.take(3 << ((flags & 7) + 1)) if flags & _HAS_PALETTE else b""


def _sub_blocks(stream: Bytes) -> list[bytes]:
    blocks = []
    while size := stream.number("B"):
        blocks.append(stream.take(size))
    return blocks


class GifEncoder:
    """Writes each frame as it comes, with a palette of its own. Alpha becomes on or off.

    With `opaque`, only the pixels that changed are stored.
    """

    def __init__(
        self, file: BinaryIO, width: int, height: int, tags: Tags, opaque: bool, loops: bool
    ) -> None:
        self._file = file
        self._opaque = opaque
        self._previous: Frame | None = None
        self._owed_ms = 0.0
        file.write(b"GIF89a" + struct.pack("<HH3x", width, height))
        if loops:
            file.write(b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0")
        if tags:
            text = encode_tags(tags)
            pieces = (text[start : start + 255] for start in range(0, len(text), 255))
            file.write(b"!\xfe" + b"".join(bytes([len(piece)]) + piece for piece in pieces) + b"\0")

    def add(self, frame: Frame, duration_ms: float) -> None:
        shown = frame[..., 3] >= 128
        if self._opaque and self._previous is not None:
            shown = (frame.view(np.uint32) != self._previous.view(np.uint32))[..., 0]
        self._previous = frame
        self._owed_ms += duration_ms
        delay_cs = min(max(round(self._owed_ms / 10), SHORTEST_MS // 10), 0xFFFF) if duration_ms else 0
        self._owed_ms = float(np.clip(self._owed_ms - delay_cs * 10, -5, 5))
        disposal = _KEEP if self._opaque else _TO_BACKGROUND
        control = {"duration": delay_cs * 10, "disposal": disposal, "transparency": _CLEAR}
        self._file.writelines(getdata(_quantise(frame, shown), (0, 0), include_color_table=True, **control))

    def finish(self) -> None:
        self._file.write(bytes([_TRAILER]))


def _quantise(frame: Frame, shown: np.ndarray) -> Image.Image:
    """Exact for up to 255 colours."""
    indices = np.full(shown.shape, _CLEAR, np.uint8)
    palette = b""
    if shown.any():
        pixels = frame.view(np.uint32)[..., 0][shown].view(np.uint8).reshape(1, -1, 4)
        strip = Image.fromarray(pixels).convert("RGB")
        # Median cut keeps few colours exactly and gradients smooth, but is slow on a whole screen.
        careful = strip.width <= 512 * 512 or strip.getcolors(_CLEAR) is not None
        strip = strip.quantize(_CLEAR, Image.Quantize.MEDIANCUT if careful else Image.Quantize.FASTOCTREE)
        indices[shown] = np.asarray(strip)[0]
        palette = bytes(strip.getpalette() or [])[: 3 * _CLEAR]
    image = Image.fromarray(indices)
    image.putpalette(palette.ljust(768, b"\0"))
    return image
