"""What the editor asks of its worker, which alone loads cv2. Strokes are uint8 (H, W), 255 under the pen."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from game.clips.images import read_image
from inference.inbetween.request import (
    SHIPPED_MODEL,
    Request,
    Verdict,
    check_size,
    check_sketch_shape,
    checked,
)
from inference.support.errors import InputError

if TYPE_CHECKING:
    from inference.inbetween.model import Model

_LONGEST_TRACE_PX = 256


def read_keys(frames: Sequence[np.ndarray], numbers: Sequence[int | None]) -> list[np.ndarray | None]:
    return [None if number is None else frames[number] for number in numbers]


def paint(
    keys: Sequence,
    wanted: Sequence[tuple[int, float, np.ndarray | None]],
    emit: Callable[[tuple[int, np.ndarray, Verdict]], None],
    progress: Callable[[float], None],
) -> None:
    """Emits (slot, frame, verdict) for each (slot, time, strokes). `keys` are first, last, before and after."""
    first, last, before, after = keys
    for done, (slot, time, strokes) in enumerate(wanted):
        progress(done / len(wanted))
        request = checked(
            first, last, 1, [None if strokes is None else 255 - strokes], [time], None, before, after
        )
        emit((slot, *_painted(request)))


def judge(frames: Sequence[np.ndarray], first: int, last: int) -> Verdict:
    return _painted(checked(frames[first], frames[last], 1))[1]


def load_sketch(path: Path, size: tuple[int, int]) -> np.ndarray:
    from inference.inbetween.sketches import sketch_lines

    sketch = read_image(path)
    check_size(sketch, path.name)
    check_sketch_shape(sketch, np.empty(size[::-1], bool), path.name)
    lines = sketch_lines(sketch, size)
    if lines is None:
        raise InputError(f"{path.name}: no lines show on it")
    return _as_strokes(lines)


def trace_frame(frame: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """A frame's main lines, for the artist to correct instead of starting from nothing."""
    import cv2

    from inference.inbetween.crop import Backdrop
    from inference.inbetween.lines import trace
    from inference.inbetween.sketches import resized_lines

    ink = Backdrop.behind(frame, frame).ink(frame)
    ink = np.maximum(ink, ink[..., 3:] // 4)
    shrink = min(1, _LONGEST_TRACE_PX / max(frame.shape[:2]))
    small = cv2.resize(ink, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return _as_strokes(resized_lines(trace(small, "drawing"), size))


def _as_strokes(lines: np.ndarray) -> np.ndarray:
    import cv2

    return cv2.dilate((lines > 0).astype(np.uint8) * 255, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))


def _painted(request: Request) -> tuple[np.ndarray, Verdict]:
    from inference.inbetween.inbetweener import frame_painter

    return frame_painter(_model(), request, None)(0)


@cache
def _model() -> "Model":
    from inference.inbetween.model import Model

    return Model(SHIPPED_MODEL)
