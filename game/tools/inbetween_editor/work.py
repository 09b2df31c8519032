"""What the editor asks of its worker, which alone loads cv2. Strokes are uint8 (H, W), 255 under the pen."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from game.clips.clip import Clip, Frame
from game.clips.frame_rate import key_gaps
from game.clips.images import read_image
from game.clips.review import Draft, gap_name
from game.tools.inbetween_editor.mending import Grid, blank_of, figure_of
from inference.inbetween.request import check_size, check_sketches
from inference.support.errors import InputError

if TYPE_CHECKING:
    from inference.inbetween import Inbetweener

# Of a long video, only as many gaps are opened as hold this many pixels of keys.
_MOST_GAPS, _MOST_PIXELS = 300, 60e6
_LONGEST_TRACE_PX = 256
_SWATCHES = 24
# A changed stroke is repainted at least this far around, as a share of the sketch.
_REPAINTED_SHARE = 0.03


@dataclass(frozen=True, eq=False)
class OpenGap:
    name: str  # in the review
    numbers: tuple[int, int]
    first: Frame
    last: Frame
    before: Frame | None
    after: Frame | None
    seconds: float


@dataclass(frozen=True, eq=False)
class OpenCycle:
    gaps: list[OpenGap]
    swatches: np.ndarray  # (n, 4): the art's own colours
    grid: Grid
    bounds: tuple[int, int, int, int]  # left, top, width and height of all that the keys show


def open_cycle(clip: Clip, order: list[int], shown: int) -> OpenCycle:
    """The gaps that start at these frames. If they are too many, those from the frame `shown` on."""
    from inference.inbetween.pixel_art import find_pixel_art

    check_size(clip.frames[0], clip.name)
    gaps = [gap for gap in key_gaps(clip) if gap.first in order]
    if not gaps:
        raise InputError(f"{clip.name}: nothing moves in this animation, so it has no gaps to paint")
    most = max(1, min(_MOST_GAPS, int(_MOST_PIXELS / (clip.width * clip.height))))
    start = max(0, min(sum(gap.first < shown for gap in gaps), len(gaps) - most))
    key, opened = cache(lambda number: clip.frames[number]), []
    for gap in gaps[start : start + most]:
        first, last = key(gap.first), key(gap.last)
        before, after = (None if number is None else key(number) for number in (gap.before, gap.after))
        seconds = clip.playback_ms[gap.first] * (len(gap.times) + 1) / 2000
        numbers = (gap.first, gap.last)
        opened.append(OpenGap(gap_name(first, last), numbers, first, last, before, after, seconds))
    art = find_pixel_art(opened[0].first, opened[0].last)
    grid = (art.cell_px, art.offset_px) if art else None
    return OpenCycle(opened, _swatches(opened[0].first), grid, _bounds(opened))


def paint(gap: OpenGap, time: Fraction, draft: Draft | None, repaint: bool) -> tuple[Draft, str | None]:
    """A new draft, or this one painted again around its touch-ups if need be; and the judge's finding."""
    from inference.inbetween.judge import fault

    if draft is None or repaint:
        picture = _painted(gap, time, None)
        if draft and draft.sketch is not None:
            picture = _sketched_over(picture, draft.sketch, lambda sketch: _painted(gap, time, sketch))
        if draft and draft.touched is not None:
            picture = np.where(draft.touched[..., None], draft.picture, picture)
        draft = replace(draft, picture=picture) if draft else Draft(picture)
    return draft, fault(gap.first, [draft.picture], gap.last)


def load_sketch(path: Path, size: tuple[int, int]) -> np.ndarray:
    from inference.inbetween.sketches import sketch_lines

    sketch = read_image(path)
    check_size(sketch, path.name)
    check_sketches([sketch], np.empty(size[::-1], bool), path.name)
    lines = sketch_lines(sketch, size)
    if lines is None:
        raise InputError(f"{path.name}: no lines show on it")
    return _as_strokes(lines)


def trace_gap(gap: OpenGap, time: Fraction, size: tuple[int, int]) -> np.ndarray:
    """The main lines of the frame that is painted with no sketch, for the artist to correct."""
    return _traced(_painted(gap, time, None), size)


def _sketched_over(free: Frame, strokes: np.ndarray, painted: Callable[[np.ndarray], Frame]) -> Frame:
    """Where the strokes are still those of its trace, the `free` frame stays as it is."""
    import cv2

    from inference.inbetween.lines import distance_to

    traced = _traced(free, strokes.shape[::-1])
    if np.array_equal(traced, strokes):
        return free
    reach_px = np.maximum(distance_to(traced & strokes), _REPAINTED_SHARE * max(strokes.shape))
    changed = cv2.resize((distance_to(traced ^ strokes) <= reach_px).astype(np.float32), free.shape[1::-1])
    return np.where(changed[..., None] > 0.5, painted(255 - strokes), free)


def _traced(frame: Frame, size: tuple[int, ...]) -> np.ndarray:
    import cv2

    from inference.inbetween.crop import Backdrop
    from inference.inbetween.lines import trace
    from inference.inbetween.sketches import resized_lines

    ink = Backdrop.behind(frame, frame).ink(frame)
    ink = np.maximum(ink, ink[..., 3:] // 4)
    shrink = min(1, _LONGEST_TRACE_PX / max(frame.shape[:2]))
    small = cv2.resize(ink, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return _as_strokes(resized_lines(trace(small, "drawing"), (size[0], size[1])))


def _as_strokes(lines: np.ndarray) -> np.ndarray:
    import cv2

    return cv2.dilate((lines > 0).astype(np.uint8) * 255, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))


def _bounds(gaps: list[OpenGap]) -> tuple[int, int, int, int]:
    keys = [gaps[-1].last, *(gap.first for gap in gaps)]
    boxes = [figure_of(key, blank_of(key)).getbbox() for key in keys]
    corners = np.reshape(
        [box for box in boxes if box] or [(0, 0, keys[0].shape[1], keys[0].shape[0])], (-1, 2)
    )
    (left, top), (width, height) = corners.min(0).tolist(), np.ptp(corners, 0).tolist()
    return left, top, width, height


def _swatches(key: Frame) -> np.ndarray:
    """The commonest colour of each group of like ones, from dark to light."""
    solid = key[key[..., 3] == key[..., 3].max()][:, :3]
    groups = np.asarray(Image.fromarray(solid[None]).quantize(_SWATCHES, Image.Quantize.MAXCOVERAGE))[0]
    counted = (np.unique(solid[groups == group], axis=0, return_counts=True) for group in np.unique(groups))
    commonest = [[*colours[counts.argmax()].tolist(), 255] for colours, counts in counted]
    return np.array(sorted(commonest, key=sum))


def _painted(gap: OpenGap, time: Fraction, sketch: np.ndarray | None) -> Frame:
    return _model().between(
        gap.first, gap.last, 1, [sketch], [float(time)], before=gap.before, after=gap.after
    )[0]


@cache
def _model() -> "Inbetweener":
    from inference.inbetween import Inbetweener

    return Inbetweener()
