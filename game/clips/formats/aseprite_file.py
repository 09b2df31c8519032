"""Parses .aseprite files into layers, cels, palettes, tilesets, tags and slices. Pixels stay compressed."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from game.clips.binary import Bytes
from game.clips.formats.aseprite_marks import SliceKey
from game.clips.formats.blend_modes import MODES
from game.clips.limits import check_held, check_image
from game.clips.tag_ranges import DIRECTIONS, playing_order, repeated

ASEPRITE_MAGIC = b"\xe0\xa5"
_FRAME_MAGIC = 0xF1FA
_OLD_PALETTE, _SIX_BIT_PALETTE, _PALETTE = 0x0004, 0x0011, 0x2019
_LAYER, _CEL, _TAGS, _TILESET = 0x2004, 0x2005, 0x2018, 0x2023
_CEL_EXTRA, _USER_DATA, _SLICE = 0x2006, 0x2020, 0x2022
_RAW_CEL, _LINKED_CEL, _TILEMAP_CEL = 0, 1, 3
_GROUP_LAYER, _TILEMAP_LAYER = 1, 2
_DEEPEST_GROUP = 64


@dataclass(frozen=True)
class AsepriteLayer:
    shown: bool
    is_background: bool
    is_group: bool
    level: int
    mode: int
    opacity: int
    tileset: int | None


@dataclass(frozen=True)
class CelImage:
    """Pixels in the file's colour depth or, if `tile_masks` is set, references to tiles."""

    width: int
    height: int
    data: bytes
    compressed: bool = True
    tile_bytes: int = 0
    tile_masks: tuple[int, ...] = ()  # the tile's number, and its flips across, down and diagonally


@dataclass(frozen=True)
class Cel:
    x: int
    y: int
    opacity: int
    z_index: int
    picture: CelImage


@dataclass
class Sprite:
    width: int
    height: int
    pixel_bytes: int
    transparent_index: int
    composes_groups: bool
    layers: list[AsepriteLayer] = field(default_factory=list)
    cels: list[dict[int, Cel]] = field(default_factory=list)  # for each frame, by layer
    palettes: list[np.ndarray] = field(default_factory=list)  # for each frame, (256, 4)
    durations_ms: list[int] = field(default_factory=list)
    tags: list[tuple[str, list[int]]] = field(default_factory=list)
    tilesets: dict[int, tuple[int, CelImage]] = field(default_factory=dict)  # the count, and all in a column
    texts: dict[tuple[int, int], str] = field(default_factory=dict)  # a cel's user data, by frame and layer
    slices: list[SliceKey] = field(default_factory=list)


def parse_sprite(path: Path, data: bytes) -> Sprite:
    """Raises EOFError if the file is cut off and ValueError if it is damaged."""
    stream = Bytes(data)
    count, width, height, depth, flags, speed_ms, transparent = stream.unpack("6xHHHHIH8xB99x")
    if depth not in (8, 16, 32):
        raise ValueError(f"a colour depth of {depth}")
    check_held(path, count, width, height)
    sprite = Sprite(width, height, depth // 8, transparent, composes_groups=bool(flags & 2))
    palette = np.zeros((256, 4), np.uint8)
    has_new_palette = False
    for _ in range(count):
        size, magic, old_chunks, duration_ms, chunks = stream.unpack("IHHH2xI")
        if magic != _FRAME_MAGIC or size < 16:
            raise ValueError(f"frame {len(sprite.cels) + 1} has no header")
        frame = Bytes(stream.take(size - 16))
        sprite.cels.append({})
        sprite.durations_ms.append(duration_ms or speed_ms)
        cel = None  # the one that user data would belong to
        for _ in range(chunks or old_chunks):
            size, kind = frame.unpack("IH")
            chunk = Bytes(frame.take(size - 6))
            cel = cel if kind in (_CEL_EXTRA, _USER_DATA) else None
            if kind == _LAYER:
                sprite.layers.append(_layer(chunk, has_opacity=bool(flags & 1)))
            elif kind == _CEL:
                cel = len(sprite.cels) - 1, chunk.number("H")
                _add_cel(path, chunk, sprite, *cel)
            elif kind == _USER_DATA and cel and chunk.number("I") & 1:
                sprite.texts[cel] = _text(chunk)
            elif kind == _SLICE:
                sprite.slices += _slice_keys(chunk)
            elif kind == _PALETTE:
                palette, has_new_palette = _palette(chunk, palette.copy()), True
            elif kind in (_OLD_PALETTE, _SIX_BIT_PALETTE) and not has_new_palette:
                palette = _old_palette(chunk, palette.copy(), six_bit=kind == _SIX_BIT_PALETTE)
            elif kind == _TAGS:
                sprite.tags += _tags(chunk, count)
            elif kind == _TILESET:
                _add_tileset(path, chunk, sprite)
        sprite.palettes.append(palette)
    return sprite


def _text(chunk: Bytes) -> str:
    return chunk.take(chunk.number("H")).decode("utf-8", "replace")


def _layer(chunk: Bytes, has_opacity: bool) -> AsepriteLayer:
    flags, kind, level, mode, opacity = chunk.unpack("HHH4xHB3x")
    name = _text(chunk)
    if mode >= len(MODES) or level > _DEEPEST_GROUP:
        raise ValueError(f"layer {name!r} has an unknown blend mode or depth")
    visible, background, reference = flags & 1, flags & 8, flags & 64
    tileset = chunk.number("I") if kind == _TILEMAP_LAYER else None
    opacity = opacity if has_opacity and not background else 255
    shown = bool(visible and not reference)
    return AsepriteLayer(shown, bool(background), kind == _GROUP_LAYER, level, mode, opacity, tileset)


def _add_cel(path: Path, chunk: Bytes, sprite: Sprite, at: int, layer: int) -> None:
    x, y, opacity, kind, z_index = chunk.unpack("hhBHh5x")
    if kind == _LINKED_CEL:
        frame = chunk.number("H")
        if frame >= len(sprite.cels) or layer not in sprite.cels[frame]:
            raise ValueError("a cel is linked to one that is missing")
        sprite.cels[-1][layer] = Cel(x, y, opacity, z_index, sprite.cels[frame][layer].picture)
        # A link shares its cel's user data, but one that only holds the cel for longer is no new mark.
        before = sprite.cels[at - 1].get(layer)
        if (frame, layer) in sprite.texts and not (
            before and before.picture is sprite.cels[at][layer].picture
        ):
            sprite.texts[at, layer] = sprite.texts[frame, layer]
        return
    width, height = chunk.unpack("HH")
    if not width or not height:
        return
    check_image(path, width, height)
    bits, *masks = chunk.unpack("HIIII10x") if kind == _TILEMAP_CEL else (0,)
    if kind > _TILEMAP_CEL or (kind == _TILEMAP_CEL and bits not in (8, 16, 32)):
        raise ValueError("a cel is of an unknown kind")
    picture = CelImage(width, height, chunk.take(chunk.left), kind != _RAW_CEL, bits // 8, tuple(masks))
    sprite.cels[-1][layer] = Cel(x, y, opacity, z_index, picture)


def _palette(chunk: Bytes, palette: np.ndarray) -> np.ndarray:
    first, last = chunk.unpack("4xII8x")
    for index in range(first, min(last + 1, len(palette))):
        named, *colour = chunk.unpack("HBBBB")
        palette[index] = colour
        if named & 1:
            _text(chunk)
    return palette


def _old_palette(chunk: Bytes, palette: np.ndarray, six_bit: bool) -> np.ndarray:
    index = 0
    for _ in range(chunk.number("H")):
        skipped, count = chunk.unpack("BB")
        index += skipped
        colours = np.frombuffer(chunk.take(3 * (count or 256)), np.uint8).reshape(-1, 3)
        entries = palette[index : index + len(colours)]
        entries[:, :3] = (colours << 2 | colours >> 4 if six_bit else colours)[: len(entries)]
        entries[:, 3] = 255
        index += len(colours)
    return palette


def _tags(chunk: Bytes, frames: int) -> list[tuple[str, list[int]]]:
    tags = []
    for _ in range(chunk.number("H8x")):
        first, last, direction, times = chunk.unpack("HHBH10x")
        name = _text(chunk)
        # Aseprite itself keeps tags that reach past frames since deleted.
        if order := playing_order(
            first, min(last, frames - 1), DIRECTIONS[direction if direction < 4 else 0]
        ):
            tags.append((name, repeated(order, times)))
    return tags


def _slice_keys(chunk: Bytes) -> list[SliceKey]:
    count, flags = chunk.unpack("II4x")
    name = _text(chunk)
    nine_patch, pivot = "16x" if flags & 1 else "", "8x" if flags & 2 else ""
    rows = (chunk.unpack(f"IiiII{nine_patch}{pivot}") for _ in range(count))
    return [SliceKey(name, frame, tuple(box)) for frame, *box in rows]


def _add_tileset(path: Path, chunk: Bytes, sprite: Sprite) -> None:
    number, flags, count, width, height = chunk.unpack("IIIHH16x")
    _text(chunk)
    if flags & 1:
        chunk.take(8)  # the link to another file
    if flags & 2:
        check_held(path, count, width, height)
        sprite.tilesets[number] = (count, CelImage(width, height * count, chunk.take(chunk.number("I"))))
