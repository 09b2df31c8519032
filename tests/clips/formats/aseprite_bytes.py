"""Builds .aseprite files for tests."""

import struct
import zlib

import numpy as np


def sprite(size, frames, depth=32, flags=1, transparent=0):
    """`frames` holds a duration and a list of chunks for each frame."""
    body = b""
    for duration_ms, chunks in frames:
        joined = b"".join(chunks)
        body += (
            struct.pack("<IHHH2xI", 16 + len(joined), 0xF1FA, len(chunks), duration_ms, len(chunks)) + joined
        )
    header = (128 + len(body), 0xA5E0, len(frames), *size, depth, flags, 100, transparent)
    return struct.pack("<IHHHHHIH8xB99x", *header) + body


def layer(flags=1, kind=0, level=0, mode=0, opacity=255):
    tileset = struct.pack("<I", 0) if kind == 2 else b""
    return _chunk(
        0x2004, struct.pack("<HHH4xHB3x", flags, kind, level, mode, opacity) + _text("layer") + tileset
    )


def cel(number, pixels, x=0, y=0, opacity=255, z_index=0):
    pixels = np.asarray(pixels, np.uint8)
    header = struct.pack("<HhhBHh5xHH", number, x, y, opacity, 2, z_index, pixels.shape[1], pixels.shape[0])
    return _chunk(0x2005, header + zlib.compress(pixels.tobytes()))


def linked_cel(number, frame):
    return _chunk(0x2005, struct.pack("<HhhBHh5xH", number, 0, 0, 255, 1, 0, frame))


def tilemap_cel(number, cells):
    cells = np.asarray(cells, "<u4")
    masks = (0x1FFFFFFF, 0x80000000, 0x40000000, 0x20000000)
    header = struct.pack("<HhhBHh5xHHHIIII10x", number, 0, 0, 255, 3, 0, *cells.shape[::-1], 32, *masks)
    return _chunk(0x2005, header + zlib.compress(cells.tobytes()))


def tileset(tiles):
    tiles = np.asarray(tiles, np.uint8)
    data = zlib.compress(tiles.tobytes())
    header = struct.pack("<IIIHH16x", 0, 6, len(tiles), tiles.shape[2], tiles.shape[1])
    return _chunk(0x2023, header + _text("tiles") + struct.pack("<I", len(data)) + data)


def palette(colours):
    entries = b"".join(struct.pack("<HBBBB", 0, *colour) for colour in colours)
    return _chunk(0x2019, struct.pack("<III8x", len(colours), 0, len(colours) - 1) + entries)


def tags(*ranges):
    listed = b"".join(struct.pack("<HHB12x", *numbers) + _text(name) for name, *numbers in ranges)
    return _chunk(0x2018, struct.pack("<H8x", len(ranges)) + listed)


def user_data(text):
    return _chunk(0x2020, struct.pack("<I", 1) + _text(text))


def slice_of(name, *keys, pivoted=False):
    """Each key is a frame, x, y, width and height."""
    listed = b"".join(struct.pack("<IiiII8x" if pivoted else "<IiiII", *key) for key in keys)
    return _chunk(0x2022, struct.pack("<II4x", len(keys), 2 if pivoted else 0) + _text(name) + listed)


def _chunk(kind, body):
    return struct.pack("<IH", 6 + len(body), kind) + body


def _text(text):
    return struct.pack("<H", len(text.encode())) + text.encode()
