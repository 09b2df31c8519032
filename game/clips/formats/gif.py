"""GIF. Frames are composed here as browsers do it, because Pillow restores to an opaque background."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from game.clips.binary import Bytes, reporting_damage
from game.clips.clip import Clip, Frame, Tags
from game.clips.formats.embedded_tags import decode_tags, encode_tags
from game.clips.images import open_image, overlap
from game.clips.limits import check_held, check_image

_EXTENSION, _IMAGE, _TRAILER = 0x21, 0x2C, 0x3B
_CONTROL, _COMMENT = 0xF9, 0xFE
_HAS_PALETTE, _INTERLACED = 0x80, 0x40
_KEEP, _TO_BACKGROUND, _TO_PREVIOUS = 1, 2, 3
SHORTEST_MS = 20  # browsers play any shorter delay as 100 ms
_CLEAR = 255  # the palette index that is written for transparent pixels


@dataclass(frozen=True)
class _Patch:
    box: tuple[int, int, int, int]
    interlaced: bool
    palette: bytes
    compressed: bytes
    disposal: int
    delay_ms: int
    transparent: int | None


def read_gif(path: Path) -> Clip:
    with reporting_damage(path, "GIF"):
        width, height, patches, comment = _parse(path.read_bytes())
        if patches:
            x, y, first_width, first_height = patches[0].box
            width, height = max(width, x + first_width), max(height, y + first_height)
        check_held(path, len(patches), width, height)
        for patch in patches:
            check_image(path, max(patch.box[2], 1), max(patch.box[3], 1))
        frames = list(_compose(path, patches, width, height))
    durations = [patch.delay_ms for patch in patches]
    tags = decode_tags(comment, len(frames))
    return Clip.from_frames(frames, durations, tags, path.stem, source=path, kind="gif")


def _parse(data: bytes) -> tuple[int, int, list[_Patch], bytes]:
    stream = Bytes(data)
    width, height, flags = stream.unpack("6xHHB2x")
    shared_palette = _palette(stream, flags)
    patches: list[_Patch] = []
    comment = b""
    control = (0, 0, 0)
    for block in iter(lambda: stream.number("B"), _TRAILER):
        if block == _EXTENSION:
            label, body = stream.number("B"), b"".join(_sub_blocks(stream))
            if label == _CONTROL:
                control = struct.unpack("<BHB", body[:4])
            elif label == _COMMENT:
                comment = body
        elif block == _IMAGE:
            x, y, patch_width, patch_height, flags = stream.unpack("HHHHB")
            palette = _palette(stream, flags) or shared_palette
            start = stream.at
            stream.take(1)
            _sub_blocks(stream)
            packed, delay_cs, transparent = control
            patches.append(
                _Patch(
                    (x, y, patch_width, patch_height),
                    bool(flags & _INTERLACED),
                    palette,
                    data[start : stream.at],
                    packed >> 2 & 7,
                    delay_cs * 10,
                    transparent if packed & 1 else None,
                )
            )
            control = (0, 0, 0)
            if not stream.left:  # some encoders leave the trailer out
                break
        elif block:
            raise ValueError(f"unknown block at byte {stream.at - 1}")
    return width, height, patches, comment


def _palette(stream: Bytes, flags: int) -> bytes:
    return stream.take(3 << ((flags & 7) + 1)) if flags & _HAS_PALETTE else b""


def _sub_blocks(stream: Bytes) -> list[bytes]:
    blocks = []
    while size := stream.number("B"):
        blocks.append(stream.take(size))
    return blocks


def _compose(path: Path, patches: list[_Patch], width: int, height: int) -> Iterator[Frame]:
    canvas = np.zeros((height, width, 4), np.uint8)
    for patch in patches:
        shown = canvas.copy()
        x, y, patch_width, patch_height = patch.box
        if patch_width and patch_height:
            target, pixels = overlap(shown, _decode(path, patch), x, y)
            np.copyto(target, pixels, where=pixels[..., 3:] > 0)
        yield shown
        if patch.disposal == _TO_BACKGROUND:
            canvas = shown.copy()
            canvas[y : y + patch_height, x : x + patch_width] = 0
        elif patch.disposal not in (_TO_PREVIOUS, 4):  # browsers read 4 as 3, as old encoders meant it
            canvas = shown


def _decode(path: Path, patch: _Patch) -> Frame:
    """Pillow decompresses the indices, given the patch as a GIF of its own."""
    size = patch.box[2:]
    alone = b"GIF89a" + struct.pack("<HH3x", *size)
    alone += struct.pack("<B4xHHB", _IMAGE, *size, _INTERLACED * patch.interlaced)
    with open_image(path, alone + patch.compressed + bytes([_TRAILER])) as image:
        indices = np.asarray(image)
    colours = np.full((256, 4), 255, np.uint8)
    colours[:, :3] = np.frombuffer(patch.palette.ljust(768, b"\0"), np.uint8).reshape(256, 3)
    if patch.transparent is not None:
        colours[patch.transparent] = 0
    return colours.view(np.uint32)[indices].view(np.uint8)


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
        indexed = _quantise(frame, shown)
        encoded = io.BytesIO()
        indexed.save(encoded, "GIF", optimize=False, interlace=False)
        patch = _parse(encoded.getvalue())[2][0]
        self._owed_ms += duration_ms
        delay_cs = min(max(round(self._owed_ms / 10), SHORTEST_MS // 10), 0xFFFF) if duration_ms else 0
        self._owed_ms = float(np.clip(self._owed_ms - delay_cs * 10, -5, 5))
        disposal = _KEEP if self._opaque else _TO_BACKGROUND
        self._file.write(b"!\xf9\x04" + struct.pack("<BHBx", disposal << 2 | 1, delay_cs, _CLEAR))
        self._file.write(struct.pack("<B4xHHB", _IMAGE, *indexed.size, _HAS_PALETTE | 7))
        self._file.write(patch.palette.ljust(768, b"\0") + patch.compressed)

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
