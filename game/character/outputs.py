"""Writes a project as motion, sprites or keys to paint. These run as jobs, so cv2 loads only inside them."""

import itertools
from pathlib import Path

from game.character.baking import bake, write_baked
from game.character.character import Character
from game.clips.exports import export_clip
from game.clips.filming import Progress, Shot
from inference.animation.keys import Project
from inference.support.outputs import set_aside_note, writing


def write_motion(character: Character, project: Project, name: str, path: Path, force: bool) -> Path:
    with writing(path, force) as scratch:
        scratch.write_bytes(character.exported(project, name, path.suffix.lower()))
    return path


def write_sprites(
    character: Character,
    project: Project,
    shot: Shot,
    path: Path,
    force: bool,
    progress: Progress | None = None,
) -> tuple[Path, str]:
    """Also returns what was set aside, for the window to say."""
    write_baked(bake(project, shot, path.stem, progress, character), path, force)
    return path, set_aside_note()


def write_keys(project: Project, shot: Shot, folder: Path, every: int, progress: Progress) -> list[Path]:
    from game.character.paint_over import export_keys

    return export_keys(project, shot, folder, every, progress=progress)


def write_painted(folder: Path, progress: Progress | None = None) -> Path:
    """Paints into a sheet in the folder, under a name that is not yet taken."""
    from game.character.paint_over import paint_between

    clip = paint_between(folder, progress)
    names = itertools.chain(["painted"], (f"painted-{count}" for count in itertools.count(2)))
    path = folder / f"{next(name for name in names if not any(folder.glob(name + '.*')))}.json"
    export_clip(clip, path)
    return path
