"""Renders the visible layers of an .aseprite or .ase file."""

import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from game.clips.binary import reporting_damage
from game.clips.clip import Clip, Frame
from game.clips.formats.aseprite_file import (
    ASEPRITE_MAGIC,
    AsepriteLayer,
    Cel,
    CelImage,
    Sprite,
    parse_sprite,
)
from game.clips.formats.aseprite_marks import hitbox_of, marks_of
from game.clips.formats.blend_modes import blend, scale
from game.clips.images import overlap
from game.clips.limits import check_image
from game.clips.tag_ranges import named_apart
from inference.support.errors import InputError


def is_aseprite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(6)[4:] == ASEPRITE_MAGIC


def read_aseprite(path: Path) -> Clip:
    with reporting_damage(path, "Aseprite file"):
        sprite = parse_sprite(path, path.read_bytes())
        frames = [
            _render(path, sprite, frame, range(len(sprite.layers))) for frame in range(len(sprite.cels))
        ]
    tags = named_apart(sprite.tags)
    clip = Clip.from_frames(frames, sprite.durations_ms, tags, path.stem, source=path, kind="aseprite")
    texts = [(frame, text) for (frame, _), text in sprite.texts.items()]
    return replace(clip, marks=marks_of(texts, sprite.slices, len(frames)), hitbox=hitbox_of(sprite.slices))


def _render(path: Path, sprite: Sprite, frame: int, numbers: range) -> Frame:
    canvas = np.zeros((sprite.height, sprite.width, 4), np.uint8)
    cels = sprite.cels[frame]

    def depth(entry: tuple[int, range]) -> tuple[int, int]:
        z_index = cels[entry[0]].z_index if entry[0] in cels else 0
        return entry[0] + z_index, z_index

    for number, children in sorted(_drawn_layers(sprite, numbers), key=depth):
        layer = sprite.layers[number]
        if layer.is_group:
            canvas = blend(canvas, _render(path, sprite, frame, children), layer.mode, layer.opacity)
        elif cel := cels.get(number):
            below, above = overlap(canvas, _pixels(path, sprite, frame, layer, cel), cel.x, cel.y)
            opacity = int(scale(np.array(cel.opacity), layer.opacity))
            if opacity == 255 and not below[..., 3].any():
                np.copyto(below, above, where=above[..., 3:] > 0)
            else:
                inked = above[..., 3] > 0
                below[inked] = blend(below[inked], above[inked], layer.mode, opacity)
    return canvas


def _drawn_layers(sprite: Sprite, numbers: range) -> list[tuple[int, range]]:
    """The layers to draw, each with its children. A group is among them only if it is composed apart."""
    drawn = []
    number = numbers.start
    while number < numbers.stop:
        layer, end = sprite.layers[number], number + 1
        while layer.is_group and end < numbers.stop and sprite.layers[end].level > layer.level:
            end += 1
        opened = layer.is_group and not sprite.composes_groups
        if layer.shown and not opened:
            drawn.append((number, range(number + 1, end)))
        number = number + 1 if layer.shown and opened else end
    return drawn


def _pixels(path: Path, sprite: Sprite, frame: int, layer: AsepriteLayer, cel: Cel) -> Frame:
    if cel.picture.tile_masks:
        stored = _tiled(path, sprite, layer, cel.picture)
    else:
        stored = _unpack(cel.picture, sprite.pixel_bytes)
    if sprite.pixel_bytes == 2:
        return stored[..., [0, 0, 0, 1]]
    if sprite.pixel_bytes == 1:
        palette = sprite.palettes[frame].copy()
        if not layer.is_background:
            palette[sprite.transparent_index] = 0
        return np.asarray(palette[stored[..., 0]])
    return stored


def _unpack(picture: CelImage, pixel_bytes: int) -> Frame:
    size = picture.width * picture.height * pixel_bytes
    data = zlib.decompressobj().decompress(picture.data, size) if picture.compressed else picture.data
    if len(data) < size:
        raise ValueError("a cel has too few pixels")
    return np.frombuffer(data, np.uint8, size).reshape(picture.height, picture.width, pixel_bytes)


def _tiled(path: Path, sprite: Sprite, layer: AsepriteLayer, picture: CelImage) -> Frame:
    if layer.tileset not in sprite.tilesets:
        raise InputError(f"{path}: a tilemap's tileset is not in the file; embed it and save again")
    count, column = sprite.tilesets[layer.tileset]
    width, height = column.width, column.height // count
    check_image(path, picture.width * width, picture.height * height)
    tiles = _unpack(column, sprite.pixel_bytes).reshape(count, height, width, -1)
    cells = _unpack(picture, picture.tile_bytes).view(f"<u{picture.tile_bytes}")[..., 0].astype(np.uint32)
    numbers, across, down, diagonal = (cells & mask for mask in picture.tile_masks)
    placed = tiles[np.where(numbers < count, numbers, 0)]
    if width == height:
        placed[diagonal > 0] = placed[diagonal > 0].swapaxes(1, 2)
    placed[across > 0] = placed[across > 0][:, :, ::-1]
    placed[down > 0] = placed[down > 0][:, ::-1]
    return np.asarray(placed.swapaxes(1, 2).reshape(picture.height * height, picture.width * width, -1))
