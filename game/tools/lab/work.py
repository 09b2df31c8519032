"""What the lab has done in worker processes."""

import importlib
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from game.clips import Clip, load_clip
from game.clips.clip import Frame
from game.clips.direction_guess import Guess, guess_directions
from game.clips.formats.sheet import UnclearSheet
from game.clips.images import read_image
from game.textures import exporting
from game.textures.analysis.cached import Progress, texture_for
from game.textures.cutout_clip import cutout_clip
from game.textures.exporting import ExportOrder
from game.textures.feel import Feel
from game.textures.texture import Texture
from inference.support.errors import InputError
from inference.support.outputs import set_aside_note

_PREVIEW_PX = 800


@dataclass(frozen=True, eq=False)
class SheetPreview:
    pixels: Frame  # reduced
    width: int  # of the sheet itself
    guess: Guess | None = None


def warm_up() -> None:
    """Pays for the imports before the first clip is dropped."""
    for module in ("game.textures.analysis.pipeline", "game.clips.formats.video"):
        importlib.import_module(module)


def open_clip(
    path: Path,
    feel: Feel,
    progress: Progress,
    emit: Callable[[SheetPreview | Frame | Texture], None],
    grows: bool = False,
) -> tuple[Clip, Texture]:
    """Emits a preview of a plain sheet even if it then fails, as that is when corrections are needed.

    It emits the cut-outs of a subject as they are found, and if it `grows`, textures to play meanwhile.
    """
    progress(0, "Reading")
    try:
        clip = load_clip(path, feel.sheet)
    except InputError as error:
        if isinstance(error, UnclearSheet) or feel.sheet.cuts:
            with suppress(InputError):
                emit(_preview(path))
        raise
    # A still GIF is taken as one picture until it is given a grid.
    if (clip.layout or (clip.kind == "gif" and len(clip.frames) == 1)) and path.is_file():
        emit(replace(_preview(path), guess=guess_directions(clip)))
    return clip, texture_for(clip, feel, progress, emit, emit if grows else None)


def _preview(path: Path) -> SheetPreview:
    sheet = Image.fromarray(read_image(path))
    return SheetPreview(np.asarray(sheet.reduce(math.ceil(max(sheet.size) / _PREVIEW_PX))), sheet.width)


def export(
    clip: Clip | None, texture: Texture | None, feel: Feel, order: ExportOrder, progress: Progress
) -> tuple[str, str]:
    """Returns what to tell the designer: what was written, and what was left out or set aside. Our koi has no clip."""
    if clip is None:
        assert texture
        clip = cutout_clip(texture)
    count, _ = exporting.export(clip, texture, feel, order, progress)
    names = [path.name for path in order.paths]
    waiting = exporting.review_note(clip, texture, feel, order)
    notes = ". ".join(filter(None, (waiting, set_aside_note())))
    if order.format == "scene":
        return f"Wrote {', '.join(names)}. Copy all four into your Godot project", notes
    what = "the graph of " if order.format == "graph" else ""
    return f"Wrote {what}{count} frames to {' and '.join(names)}", notes
