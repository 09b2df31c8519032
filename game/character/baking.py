"""Draws a character's animations into one tagged sprite clip, and writes it with its strides."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from game.character.character import Character
from game.character.heroine import HEROINE
from game.clips import Clip
from game.clips.exports import export_clip
from game.clips.filming import HEIGHT_RANGE_PX, Progress, Shot, film
from game.clips.limits import MAX_IMAGE_PIXELS
from game.textures.feel import load_feel, save_feel
from inference.animation.keys import Project
from inference.posing.body import STANDARD

# What a frame may take of a sheet, in squares of the height, when a sword or a tail sticks out.
_FRAME_AREA = 1.6


def bake(
    project: Project | None,
    shot: Shot,
    name: str = "baked",
    progress: Progress | None = None,
    character: Character = HEROINE,
    own: Sequence[str] = (),
    shrinks: bool = False,
) -> Clip:
    """The project's animations, then those of the character's that `own` names. With neither, all of its own.

    With `shrinks`, a bake that would not fit on a sheet is drawn smaller.
    """
    project = project and character.adopt(project)
    takes = character.takes(project, shot) if project else {}
    if own or not project:
        takes |= character.own_takes(own, shot)
    count = shot.directions * sum(take.frames for take in takes.values())
    fitting_px = max(math.isqrt(int(MAX_IMAGE_PIXELS / _FRAME_AREA / count)), HEIGHT_RANGE_PX[0])
    if shrinks and fitting_px < shot.height_px:
        shot = replace(shot, height_px=fitting_px)
        logging.getLogger("gazeling").warning(
            "%s frames are drawn %s px tall, to fit one sheet", count, fitting_px
        )
    return film(takes, shot, character.height_m(project.skeleton if project else STANDARD), name, progress)


def write_baked(clip: Clip, path: Path, force: bool) -> Path:
    """The strides go into the feel file beside it, and whatever else was tuned there stays."""
    feel = load_feel(path)
    export_clip(clip, path, force=force)
    strides = {tag: px_s for tag, px_s in feel.strides if tag not in clip.tags} | dict(clip.strides)
    if strides != dict(feel.strides):
        save_feel(path, replace(feel, strides=tuple(strides.items())))
    return path
