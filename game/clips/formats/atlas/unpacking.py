"""Cuts regions from their pages, and lines them up as frames of one size."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from game.clips.clip import Frame
from game.clips.formats.atlas.regions import Pair, Region
from game.clips.images import read_image
from game.clips.limits import check_held
from inference.raster.patches import placed
from inference.support.errors import InputError


def line_up(path: Path, regions: list[Region]) -> tuple[list[Pair], Pair]:
    """Each frame's corner on a canvas, and its size. Pivots meet; with none, frames stand at the bottom centre."""
    sizes = np.array([region.size for region in regions], np.int64).reshape(-1, 2)
    if any(region.pivot for region in regions):
        pivots = [region.pivot or (region.size[0] / 2, region.size[1]) for region in regions]
        pixels = np.array([[math.floor(value + 0.5) for value in pivot] for pivot in pivots])
        corners = pixels.max(0) - pixels
    else:
        corners = (sizes.max(0, initial=0) - sizes) // (2, 1)
    width, height = (corners + sizes).max(0, initial=1).tolist()
    check_held(path, len(regions), width, height)
    return [(x, y) for x, y in corners.tolist()], (width, height)


def unpack(path: Path, regions: list[Region], pages: dict[str | None, Path]) -> list[Frame]:
    """Pages are read one at a time, and a region that is shown several times is held once."""
    corners, size = line_up(path, regions)
    pictures = [
        (replace(region, name="", duration_ms=0), corner)
        for region, corner in zip(regions, corners, strict=True)
    ]
    on_page: dict[Path, dict[tuple[Region, Pair], Region]] = {}
    for picture, region in zip(pictures, regions, strict=True):
        on_page.setdefault(pages[region.image], {}).setdefault(picture, region)
    frames = {}
    for image, wanted in on_page.items():
        page = read_image(image)
        for picture, region in wanted.items():
            frame = placed(_cut(path, region, page, image), region.offset, region.size)
            frame = frame[:: -1 if region.flipped[1] else 1, :: -1 if region.flipped[0] else 1]
            frames[picture] = placed(frame, picture[1], size)
    return [frames[picture] for picture in pictures]


def _cut(path: Path, region: Region, page: Frame, image: Path) -> Frame:
    x, y = region.corner
    width, height = region.trimmed[:: -1 if region.quarter_turns % 2 else 1]
    if x + width > page.shape[1] or y + height > page.shape[0]:
        raise InputError(f'{path}: "{region.name}" lies outside {image.name}; export the two again together')
    pixels = page[y : y + height, x : x + width]
    if region.premultiplied and pixels.size:
        pixels = np.asarray(Image.frombytes("RGBa", (width, height), pixels.tobytes()).convert("RGBA"))
    if region.mesh and pixels.size:
        # Neighbours that are packed as polygons reach into each other's rectangles.
        inside = Image.new("1", (width, height))
        corners = np.clip(np.reshape(region.mesh, (-1, 3, 2)) - (x, y), -1, (width + 1, height + 1))
        for triangle in corners:
            ImageDraw.Draw(inside).polygon(triangle.ravel().tolist(), 1)
        pixels = pixels * np.asarray(inside)[..., None]
    return np.rot90(pixels, region.quarter_turns)
