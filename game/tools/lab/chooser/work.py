"""What the chooser has done in worker processes, which keep the clip and the network between requests."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from game.clips import Clip, SheetOptions, load_clip
from game.clips.subject.choice import SubjectChoice
from inference.subject.marks import Box, Mark

if TYPE_CHECKING:
    from game.clips.subject.cutter import Cutter
    from inference.subject.masks import Mask

Source = tuple[Path, SheetOptions]
_PICTURE_PX = 1280
LEVELS_PER_LOGIT = 10


@dataclass(frozen=True, eq=False)
class ShownFrame:
    frame: int
    rgb: np.ndarray  # perhaps reduced
    size: tuple[int, int]  # the clip's own
    count: int


@dataclass(frozen=True, eq=False)
class Overlay:
    """A mask, in a form that needs no cv2."""

    frame: int
    window: Box
    levels: np.ndarray  # uint8, above 128 on the subject
    box: Box | None  # None where the subject does not show


def picture(source: Source, frame: int) -> ShownFrame:
    clip = _clip(source)
    frame = min(frame, len(clip.frames) - 1)
    image = Image.fromarray(clip.frames[frame]).convert("RGB")
    image.thumbnail((_PICTURE_PX, _PICTURE_PX), Image.Resampling.BILINEAR)
    return ShownFrame(frame, np.asarray(image), (clip.width, clip.height), len(clip.frames))


def outline(source: Source, mark: Mark) -> Overlay:
    return _overlay(mark.frame, _cutter(source).outline(mark))


def follow(
    source: Source,
    choice: SubjectChoice,
    progress: Callable[[float, str], None],
    emit: Callable[[Mark | Overlay], None],
) -> None:
    """Emits the mark that it proposes, if there is none, and then each frame's mask."""
    cutter = _cutter(source)
    if not choice.marks:
        choice.check(cutter.clip)
        emit(cutter.proposal(choice.frames(len(cutter.clip.frames)), progress))
    for frame, mask in cutter.masks(choice, progress):
        emit(_overlay(frame, mask))


@lru_cache(maxsize=1)
def _clip(source: Source) -> Clip:
    return load_clip(*source)


@lru_cache(maxsize=1)
def _cutter(source: Source) -> "Cutter":
    from game.clips.subject.cutter import Cutter

    return Cutter(_clip(source))


def _overlay(frame: int, mask: "Mask") -> Overlay:
    levels = (128 + LEVELS_PER_LOGIT * mask.logits).clip(0, 255).astype(np.uint8)
    return Overlay(frame, mask.window, levels, mask.box if mask.shows else None)
