"""The studio's jobs that need cv2, which only a worker may load."""

from pathlib import Path

from game.clips.filming import Progress, Shot
from inference.animation.keys import Project


def export_keys(project: Project, shot: Shot, folder: Path, every: int, progress: Progress) -> list[Path]:
    from game.character import paint_over

    return paint_over.export_keys(project, shot, folder, every, progress=progress)


def write_painted(folder: Path, progress: Progress) -> Path:
    from game.character import paint_over

    return paint_over.write_painted(folder, progress)
