"""Writes a project as motion or as a sprite clip. The studio runs these as jobs."""

from functools import partial
from pathlib import Path
from typing import Any

from game.character.baking import Progress, Shot, bake
from game.character.curves import Curves
from game.character.keys import Project
from game.character.puppets.baking import bake_puppet
from game.clips.exports import export_clip
from inference.posing.export import export_motion
from inference.puppet.marionette import Marionette
from inference.support.outputs import set_aside_note, writing

MOTION_SUFFIXES = (".glb", ".gltf", ".bvh", ".json")


def write_motion(project: Project, name: str, path: Path, force: bool) -> Path:
    animation = project.animations[name]
    with writing(path, force) as scratch:
        export_motion(scratch, Curves(animation, project.skeleton).poses(), animation.fps)
    return path


def write_sprites(
    project: Project,
    shot: Shot,
    path: Path,
    force: bool,
    character: Marionette | None = None,
    progress: Progress | None = None,
) -> Path:
    draw = bake if character is None else partial(bake_puppet, character)
    export_clip(draw(project, shot, path.stem, progress), path, force=force)
    return path


def write_sprites_noted(*args: Any, progress: Progress) -> tuple[Path, str]:
    """`write_sprites` for a window, which must say what was set aside."""
    return write_sprites(*args, progress=progress), set_aside_note()  # type: ignore[misc]
