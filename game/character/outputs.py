"""Writes a project as motion or sprites, and painted keys as a sheet. A window runs these as jobs."""

from pathlib import Path

from game.character.baking import bake, write_baked
from game.character.character import Character
from game.character.paint_over import paint_between
from game.clips.exports import export_clip
from game.clips.filming import Progress, Shot
from inference.animation.keys import Project, unused_name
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


def write_painted(folder: Path, progress: Progress | None = None) -> Path:
    """Paints into a sheet in the folder, under a name that is not yet taken."""
    clip = paint_between(folder, progress)
    taken = {each.name.partition(".")[0].lower() for each in folder.iterdir()}
    path = folder / f"{unused_name('painted', taken)}.json"
    export_clip(clip, path)
    return path
