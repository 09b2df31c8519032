"""Keeps the studio's work: the user's own file, and an autosave that the next start reopens."""

import itertools
from pathlib import Path

from game.animation.keys import Project
from game.animation.project_file import VERSION, project_fields, project_from, save_project
from game.documents import Fields, read_or_set_aside, write_document
from inference.folders import data_dir

_KIND = "poses-autosave"


def poses_dir() -> Path:
    return data_dir() / "poses"


class Saving:
    """Knows which project was last written, and where. Projects are immutable, so identity tells."""

    def __init__(self) -> None:
        self.path: Path | None = None
        self._saved: Project | None = None
        self._autosaved: Project | None = None
        self._autosave_path = poses_dir() / "autosave.json"

    def resume(self) -> Project | None:
        """The work that was open last, saved or not."""
        found = read_or_set_aside(self._autosave_path, _KIND, VERSION, _parse)
        if found is None:
            return None
        project, self.path, unsaved = found
        self._saved, self._autosaved = None if unsaved else project, project
        return project

    def unsaved(self, project: Project) -> bool:
        return project is not self._saved

    def leave(self, project: Project) -> Path | None:
        """Before other work takes this one's place: the file that its unsaved changes went to, if any."""
        if not self.unsaved(project):
            return None
        stem = self.path.stem if self.path else "untitled"
        names = (poses_dir() / f"{stem}-unsaved-{number}.json" for number in itertools.count(1))
        path = next(name for name in names if not name.exists())
        save_project(path, project)
        return path

    def begin(self, project: Project, path: Path | None) -> None:
        self.path, self._saved, self._autosaved = path and path.resolve(), project, None

    def save(self, project: Project, path: Path) -> None:
        save_project(path, project)
        self.begin(project, path)

    def autosave(self, project: Project) -> None:
        if project is not self._autosaved:
            about = {"file": self.path and str(self.path), "unsaved": self.unsaved(project)}
            write_document(self._autosave_path, _KIND, VERSION, about | project_fields(project))
            self._autosaved = project


def _parse(fields: Fields) -> tuple[Project, Path | None, bool]:
    return project_from(fields), Path(fields["file"]) if fields["file"] else None, bool(fields["unsaved"])
