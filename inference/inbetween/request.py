"""Checks what a caller asks for and puts it in one form. It loads neither cv2 nor the network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from inference.support import arguments
from inference.support.errors import InputError
from inference.support.folders import ASSETS

SHIPPED_MODEL = ASSETS / "models" / "inbetween.onnx"
# Where the smaller keyframe sits, as shares of the spare (height, width).
ALIGNMENTS = {"bottom": (1.0, 0.5), "centre": (0.5, 0.5), "top-left": (0.0, 0.0)}
LONGEST_SIDE_PX = 4096
_KEYS = ("the first keyframe", "the last keyframe", "the keyframe before", "the keyframe after")
_MOST_FRAMES = 10_000
# Sketches are all held, in several forms: 120 of 1920x1080, or 14 of the largest size.
_MOST_SKETCH_PIXELS = 250_000_000
# A scan's sides may be off the keyframes' proportions by this much.
_SHAPE_TOLERANCE = 0.03


@dataclass(frozen=True)
class Request:
    """All pictures are uint8 RGBA, and the keyframes are one size."""

    first: np.ndarray
    last: np.ndarray | None
    times: tuple[float, ...]
    sketches: tuple[np.ndarray | None, ...]
    outer: tuple[np.ndarray | None, ...] = (None, None)  # the keyframes before and after


def checked(
    first: np.ndarray,
    last: np.ndarray | None,
    count: int | None = None,
    sketches: Sequence[np.ndarray | None] | None = None,
    times: Sequence[float] | None = None,
    align: str | None = None,
    before: np.ndarray | None = None,
    after: np.ndarray | None = None,
) -> Request:
    given = zip(_KEYS, (first, last, before, after), strict=True)
    keys = {name: _rgba(key, name) for name, key in given if key is not None or name == _KEYS[0]}
    if align is not None:
        arguments.choice("align", align, ALIGNMENTS)
        shape = np.max([key.shape[:2] for key in keys.values()], 0)
        keys = {name: _aligned(key, shape, align) for name, key in keys.items()}
    first, last = keys[_KEYS[0]], keys.get(_KEYS[1])
    for name, key in keys.items():
        if key.shape != first.shape:
            raise InputError(
                f"the first keyframe is {size_text(first)} and {name.replace('last keyframe', 'last')} is "
                f"{size_text(key)}; make them one size, or pass align= one of {', '.join(ALIGNMENTS)}"
            )
    if sketches is not None:
        sketches = _sketch_list(sketches)
    if count is None:
        count = 3 if sketches is None else len(sketches)
    count = arguments.whole_number("count", count, 0, _MOST_FRAMES)
    moments = tuple((n + 1) / (count + 1) for n in range(count))
    if times is not None:
        listed = arguments.items("times", times, "a list of numbers from 0 to 1", _MOST_FRAMES)
        moments = tuple(arguments.number("each of the times", time, 0, 1) for time in listed)
    if sketches is None:
        sketches = [None] * len(moments)
    if len(sketches) != len(moments):
        raise InputError(
            f"{len(sketches)} sketches for {len(moments)} frames; give one a frame, or None for a gap"
        )
    drawn: list[np.ndarray | None] = []
    for number, sketch in enumerate(sketches, 1):
        drawn.append(None if sketch is None else _rgba(sketch, f"sketch {number}"))
        if sketch is not None:
            check_sketches(drawn, first, f"sketch {number}")
    return Request(first, last, moments, tuple(drawn), (keys.get(_KEYS[2]), keys.get(_KEYS[3])))


def _aligned(key: np.ndarray, shape: np.ndarray, align: str) -> np.ndarray:
    """On a larger canvas: a clear one, or for opaque art the colour of its corner."""
    canvas = np.full((*shape, 4), key[0, 0] if key[..., 3].min() == 255 else 0, np.uint8)
    top, left = ((shape - key.shape[:2]) * ALIGNMENTS[align]).astype(int)
    canvas[top : top + key.shape[0], left : left + key.shape[1]] = key
    return canvas


def check_size(picture: np.ndarray, name: str) -> None:
    if max(picture.shape[:2]) > LONGEST_SIDE_PX:
        raise InputError(f"{name} is {size_text(picture)}; reduce it to at most {LONGEST_SIDE_PX} px a side")


def check_sketches(sketches: Sequence[np.ndarray | None], key: np.ndarray, name: str) -> None:
    """Checks the last, which is `name`. Its lines are enlarged to the key's size, so a small one counts as a key."""
    drawn = [each for each in sketches if each is not None]
    if abs(np.log(drawn[-1].shape[1] / drawn[-1].shape[0] * key.shape[0] / key.shape[1])) > _SHAPE_TOLERANCE:
        raise InputError(
            f"{name} is {size_text(drawn[-1])}, which is not the shape of the {size_text(key)} keyframes; "
            "crop it to their canvas"
        )
    if sum(max(each.size, key.size) // 4 for each in drawn) > _MOST_SKETCH_PIXELS:
        raise InputError(
            f"{name} takes the sketches over the limit of {_MOST_SKETCH_PIXELS:,} pixels in all; "
            "paint fewer frames at a time, or smaller ones"
        )


def size_text(picture: np.ndarray) -> str:
    return f"{picture.shape[1]}x{picture.shape[0]}"


def _sketch_list(sketches: Any) -> list[Any]:
    if isinstance(sketches, np.ndarray) and sketches.ndim in (2, 3) and np.atleast_3d(sketches).shape[2] <= 4:
        raise InputError("sketches is one picture; it must be a list, with a picture or None for each frame")
    return arguments.items("sketches", sketches, "a list of pictures, with None for a gap", _MOST_FRAMES)


def _rgba(given: object, name: str) -> np.ndarray:
    wanted = "a uint8 grey, RGB or RGBA image"
    try:
        picture = np.asarray(given)
    except ValueError as error:
        raise arguments.refusal(name, wanted, given) from error
    layers = np.atleast_3d(picture)
    if picture.dtype != np.uint8 or picture.ndim not in (2, 3) or layers.shape[2] > 4 or not picture.size:
        raise arguments.refusal(name, wanted, given)
    check_size(picture, name)
    return np.array(Image.fromarray(layers[..., 0] if layers.shape[2] == 1 else layers).convert("RGBA"))
