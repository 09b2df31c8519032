"""The in-betweener: real pictures and sketches in, painted frames out."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from inference.inbetween.crop import Backdrop, shifted
from inference.inbetween.ink import colour_counts
from inference.inbetween.line_art import as_drawn
from inference.inbetween.model import Model
from inference.inbetween.pixel_art import find_pixel_art
from inference.inbetween.request import SHIPPED_MODEL, Request, checked, size_text
from inference.inbetween.scene import Scene
from inference.inbetween.sketches import sketch_lines
from inference.inbetween.travel import travel_shifts
from inference.support import arguments
from inference.support.errors import InputError

_MOST_RETURNED_PIXELS = 500_000_000  # 2 GB of RGBA
# Keys that have under this share of their colours in common are different drawings, and are not blended.
_SHARED_COLOURS = 0.15
# A frame with under this share of the area that is due at its time has lost the figure.
_LEAST_AREA = 0.4


class Inbetweener:
    def __init__(self, model: Path | str | Model = SHIPPED_MODEL, threads: int = 1) -> None:
        """`model` is the shipped network, or one that you fine-tuned."""
        if not isinstance(model, Model):
            threads = arguments.whole_number("threads", threads, 0, 1024)
            model = Model(arguments.file_path("model", model, "the path of an ONNX file"), threads)
        self._model = model

    def between(
        self,
        first: np.ndarray,
        last: np.ndarray | None,
        count: int | None = None,
        sketches: Sequence[np.ndarray | None] | None = None,
        times: Sequence[float] | None = None,
        *,
        before: np.ndarray | None = None,
        after: np.ndarray | None = None,
        align: str | None = None,
        pixel_art: bool | None = None,
    ) -> list[np.ndarray]:
        """Paints RGBA frames between two uint8 keyframes, with straight alpha.

        There is one frame for each of `times` in 0..1, or else `count` evenly spaced: by default one a
        sketch, or three. Any sketch may be None; with all given, `last` may be None. `align` ("bottom",
        "centre", "top-left") allows keyframes of different sizes. `pixel_art` overrides the detection.
        `before` and `after` are the keyframes on either side, evenly spaced; with them, motion follows arcs.
        """
        request = checked(first, last, count, sketches, times, align, before, after)
        arguments.instance("pixel_art", pixel_art, int | np.bool_ | None, "True, False or None")
        if len(request.times) * request.first.size // 4 > _MOST_RETURNED_PIXELS:
            raise InputError(
                f"a count of {len(request.times):,} frames of {size_text(request.first)} is over the limit of "
                f"{_MOST_RETURNED_PIXELS:,} pixels in all; ask for a few times in each call"
            )
        paint = frame_painter(self._model, request, pixel_art)
        return [paint(at) for at in range(len(request.times))]


def frame_painter(model: Model, request: Request, pixel_art: bool | None) -> Callable[[int], np.ndarray]:
    """Studies the keyframes once. The function that it returns paints one of the request's frames, by index."""
    first, size = request.first, (request.first.shape[1], request.first.shape[0])
    last = first if request.last is None else request.last
    drawn = [sketch_lines(sketch, size) for sketch in request.sketches]
    missing = [number for number, lines in enumerate(drawn, 1) if lines is None]
    if request.last is None and missing:
        raise InputError(
            f"sketch {missing[0]} is missing or blank; without a last keyframe every frame needs one"
        )
    still = np.array_equal(first, last)
    grid = None if pixel_art is False else find_pixel_art(first, last, insist=bool(pixel_art))
    backdrop = Backdrop.behind(first, last)
    inks: list = [None if key is None else backdrop.ink(key) for key in (first, last, *request.outer)]
    swapped = _are_other_drawings(*inks[:2])
    sides = [np.sqrt(ink[..., 3].sum()) for ink in inks[:2]]

    @lru_cache(maxsize=1)
    def scene(shifts: tuple, sketched: bool) -> Scene:
        placed = [
            shifted(ink, by) if ink is not None and any(by) else ink
            for ink, by in zip(inks, shifts, strict=True)
        ]
        sketches = [lines for lines in drawn if sketched and lines is not None]
        return Scene(model, placed, sketches, backdrop.scenery)

    def paint(at: int) -> np.ndarray:
        time, lines, sketch = request.times[at], drawn[at], request.sketches[at]
        if lines is None and (still or swapped or time in (0, 1)):
            return (last if time == 1 else first).copy()
        finished = None if sketch is None or lines is None else as_drawn(sketch, inks[:2], backdrop)
        if finished is not None:
            return finished
        time, cell_px = 0.5 if still else time, grid.cell_px if grid else 1
        shifts = np.zeros((4, 2)) if backdrop.scenery else travel_shifts(inks, time, lines, cell_px)
        # With no sketch to hold it on the grid, pixel art moves by parts of a cell.
        astride = grid is not None and lines is None
        ink = scene(tuple(map(tuple, shifts)), lines is not None).painted(time, lines, astride)
        if lines is None and ink[..., 3].sum() < _LEAST_AREA * np.interp(time, (0, 1), sides) ** 2:
            # The mover drops what it cannot match, which is everything if one key is a speck or is scattered.
            return (first if sides[0] > sides[1] else last).copy()
        return grid.snapped(backdrop.rgba(ink), astride) if grid else backdrop.rgba(ink)

    return paint


def _are_other_drawings(first: np.ndarray, last: np.ndarray) -> bool:
    ours, theirs = (colour_counts(ink, ink[..., 3] > 0) for ink in (first, last))
    return bool(np.minimum(ours, theirs).sum() <= _SHARED_COLOURS * min(ours.sum(), theirs.sum()))
