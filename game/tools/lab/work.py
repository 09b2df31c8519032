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
from game.clips.excerpts import excerpt, tag_excerpt
from game.clips.exports import check_outputs, export_clip, export_paths
from game.clips.formats.sheet import UnclearSheet
from game.clips.images import read_image
from game.clips.seamless_loop import best_loop
from game.textures.analysis.cached import Progress, texture_for
from game.textures.cutout_clip import cutout_clip
from game.textures.drawn.rates import at_tuned_rates
from game.textures.feel import Feel
from game.textures.godot.scene import scene_paths, write_scene
from game.textures.graph_json import write_graph
from game.textures.texture import Texture
from inference.support.errors import InputError
from inference.support.outputs import set_aside_note, writing

_PREVIEW_PX = 800


@dataclass(frozen=True)
class ExportOrder:
    """An export. `frames` is a tag or a range; with `loop`, the best loop among them is written."""

    path: Path
    format: str
    frames: str | range | None = None
    loop: bool = False
    cut_out: bool = False
    force: bool = False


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
    path: Path, feel: Feel, progress: Progress, emit: Callable[[SheetPreview | Frame], None]
) -> tuple[Clip, Texture]:
    """Emits a preview of a plain sheet even if it then fails, as that is when corrections are needed.

    It emits the cut-outs of a subject as they are found.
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
    return clip, texture_for(clip, feel, progress, emit)


def _preview(path: Path) -> SheetPreview:
    sheet = Image.fromarray(read_image(path))
    return SheetPreview(np.asarray(sheet.reduce(math.ceil(max(sheet.size) / _PREVIEW_PX))), sheet.width)


def export(
    clip: Clip | None, texture: Texture | None, feel: Feel, order: ExportOrder, progress: Progress
) -> tuple[str, str]:
    """Returns what to tell the designer: what was written, and what was set aside."""
    return _export(clip, texture, feel, order, progress), set_aside_note()


def _export(
    clip: Clip | None, texture: Texture | None, feel: Feel, order: ExportOrder, progress: Progress
) -> str:
    """A graph, a scene and cut-outs need the texture, and our koi has no clip."""
    if clip is None:
        assert texture
        clip = cutout_clip(texture)
    if texture and order.format == "graph":
        check_outputs(clip, [order.path], order.force)
        with writing(order.path, order.force) as scratch:
            write_graph(scratch, texture, feel)
        return f"Wrote the graph of {len(texture)} frames to {order.path.name}"
    if texture and order.format == "scene":
        check_outputs(clip, scene_paths(order.path), order.force)
        paths = write_scene(order.path, texture, feel, progress, order.force)
        return f"Wrote {', '.join(path.name for path in paths)}. Copy all four into your Godot project"
    check_outputs(clip, export_paths(order.path, order.format), order.force)
    if texture and order.cut_out:
        clip = cutout_clip(texture, clip)
    clip = at_tuned_rates(clip, feel)
    if isinstance(order.frames, str):
        clip = tag_excerpt(clip, order.frames)
    elif order.frames:
        clip = excerpt(clip, order.frames)
    if order.loop:
        loop = best_loop(clip, progress=lambda fraction: progress(fraction, "Finding the loop"))
        clip = excerpt(clip, range(loop.first, loop.last + 1))
    paths = export_clip(
        clip, order.path, order.format, order.force, progress=lambda f: progress(f, "Writing")
    )
    return f"Wrote {len(clip.frames)} frames to {' and '.join(path.name for path in paths)}"


def keep_copy(clip: Clip, folder: Path, force: bool, progress: Callable[[float], None]) -> str:
    export_clip(replace(clip, source=None), folder, "folder", force, progress=progress)
    return set_aside_note()
