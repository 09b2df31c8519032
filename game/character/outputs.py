"""Writes a project as motion or as a sprite clip. The studio runs these as jobs."""

from pathlib import Path

from game.character.baking import bake, write_baked
from game.character.character import Character
from game.clips.filming import Progress, Shot
from inference.animation.keys import Project
from inference.support.outputs import set_aside_note, writing

MOTION_SUFFIXES = (".glb", ".gltf", ".bvh", ".json")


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
