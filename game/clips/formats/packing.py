"""Packs a clip's frames on one sheet, and describes that sheet as Aseprite does."""

import hashlib
import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from game.clips.clip import Clip, Frame
from game.clips.limits import MAX_IMAGE_PIXELS
from game.clips.tag_ranges import direction_of, repeats_of
from inference.support.errors import InputError
from inference.support.printable import encodable

_PADDING_PX = 2  # keeps a filtering engine from sampling the neighbour


@dataclass(frozen=True)
class Placement:
    """Where a trimmed frame lies on the sheet, and where that part lies in the whole frame."""

    x: int
    y: int
    width: int
    height: int
    left: int
    top: int


def pack(clip: Clip, path: Path) -> tuple[Frame, list[Placement]]:
    """Trims each frame, stores equal ones once, and lays them in rows from the tallest down."""
    if encodable(path.name) != path.name:
        raise InputError(f"{path}: a sheet names its picture in UTF-8, and this name is not; choose another")
    pieces: dict[bytes, Frame] = {}
    uses = []
    area = 0
    for frame in clip.frames:
        piece, left, top = _trimmed(frame)
        key = hashlib.sha256(repr(piece.shape).encode() + piece.tobytes()).digest()
        if key not in pieces:
            pieces[key] = piece
            area += (piece.shape[0] + _PADDING_PX) * (piece.shape[1] + _PADDING_PX)
        if area > MAX_IMAGE_PIXELS:
            raise _too_large(path)
        uses.append((key, left, top))
    widest = max(piece.shape[1] for piece in pieces.values()) + _PADDING_PX
    room = widest * math.ceil(math.sqrt(area) / widest)
    corners = {}
    x = y = width = height = 0
    for key, piece in sorted(pieces.items(), key=lambda item: -item[1].shape[0]):
        if x + piece.shape[1] > room:
            x, y = 0, height + _PADDING_PX
        corners[key] = (x, y)
        width, height = max(width, x + piece.shape[1]), max(height, y + piece.shape[0])
        x += piece.shape[1] + _PADDING_PX
    if width * height > MAX_IMAGE_PIXELS:
        raise _too_large(path)
    sheet = np.zeros((height, width, 4), np.uint8)
    for key, (x, y) in corners.items():
        sheet[y : y + pieces[key].shape[0], x : x + pieces[key].shape[1]] = pieces[key]
    return sheet, [
        Placement(*corners[key], pieces[key].shape[1], pieces[key].shape[0], left, top)
        for key, left, top in uses
    ]


def aseprite_json(clip: Clip, sheet: Frame, placements: list[Placement], image_name: str) -> str:
    frames = [
        {
            "filename": f"{encodable(clip.name)} {index}",
            "frame": {"x": at.x, "y": at.y, "w": at.width, "h": at.height},
            "rotated": False,
            "trimmed": (at.width, at.height) != (clip.width, clip.height),
            "spriteSourceSize": {"x": at.left, "y": at.top, "w": at.width, "h": at.height},
            "sourceSize": {"w": clip.width, "h": clip.height},
            "duration": duration_ms,
        }
        for index, (at, duration_ms) in enumerate(zip(placements, clip.durations_ms, strict=True))
    ]
    tags = [
        {
            "name": encodable(name),
            "from": min(order),
            "to": max(order),
            "direction": direction_of(order) or "forward",
        }
        | ({} if direction_of(order) else {"order": order})
        | ({"repeat": str(repeats_of(order))} if repeats_of(order) else {})
        for name, order in clip.tags.items()
    ]
    meta = {
        "app": "Gazeling",
        "version": "1",
        "image": image_name,
        "format": "RGBA8888",
        "size": {"w": sheet.shape[1], "h": sheet.shape[0]},
        "scale": "1",
        "frameTags": tags,
    }
    if clip.marks:
        cels = [{"frame": frame, "data": encodable(name)} for frame, name in clip.marks]
        meta["layers"] = [{"name": "marks", "cels": cels}]
    if clip.hitbox:
        bounds = dict(zip("xywh", clip.hitbox, strict=True))
        meta["slices"] = [{"name": "hitbox", "keys": [{"frame": 0, "bounds": bounds}]}]
    rows = ",\n".join("  " + json.dumps(frame) for frame in frames)
    return f'{{"frames": [\n{rows}\n],\n"meta": {json.dumps(meta, indent=1)}}}\n'


def _trimmed(frame: Frame) -> tuple[Frame, int, int]:
    # Colour under zero alpha is kept: artists bleed it there on purpose, against dark fringes.
    left, top, right, bottom = Image.fromarray(frame).getbbox(alpha_only=False) or (0, 0, 1, 1)
    return frame[top:bottom, left:right].copy(), left, top


def _too_large(path: Path) -> InputError:
    return InputError(
        f"{path}: the frames do not fit on a sheet of 8192x8192; export one tag, a loop or a folder"
    )
