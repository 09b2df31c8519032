"""Keeps an editor's work: the user's own file, and an autosave that the next start reopens."""

import hashlib
import itertools
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from filelock import BaseFileLock

from game.character.project_file import KIND, VERSION, project_fields, project_from, save_project
from game.core.documents import Fields, read_or_set_aside, write_document
from game.core.locks import claim, claim_numbered, locked
from inference.support.folders import data_dir

Work = TypeVar("Work")


@dataclass(frozen=True)
class FileType:
    """What an editor saves. `folder` holds its autosaves, within the data folder."""

    kind: str
    version: int
    folder: str
    to_fields: Callable[[Any], Fields]
    from_fields: Callable[[Fields], Any]
    save: Callable[[Path, Any], None]


POSES = FileType(KIND, VERSION, "poses", project_fields, project_from, save_project)


class _Left(NamedTuple):
    work: Any
    path: Path | None
    unsaved: bool
    digest: str | None


class Saving(Generic[Work]):
    """Knows which work was last written, and where. Work is immutable, so identity tells.

    Each open editor claims an autosave of its own. One that nobody claims was left by an editor that has ended.
    """

    def __init__(self, file_type: FileType = POSES) -> None:
        self.path: Path | None = None
        self.rescued: list[Path] = []
        self._type = file_type
        self._folder = data_dir() / file_type.folder
        self._autosave_kind = f"{file_type.kind}-autosave"
        self._digest: str | None = None  # of the file, as it was opened or last saved
        self._saved: Work | None = None
        self._autosaved: Work | None = None
        self._claimed: tuple[Path, BaseFileLock] | None = None

    def resume(self) -> Work | None:
        """The latest work that was left, unsaved before saved. Other unsaved work goes to the `rescued` files."""
        left = sorted(self._left_behind(), key=lambda each: (each[0].unsaved, each[1].stat().st_mtime_ns))
        if not left:
            return None
        (work, self.path, unsaved, self._digest), autosave, lock = left.pop()
        self._claimed = (autosave, lock) if lock else None
        self._saved, self._autosaved = None if unsaved else work, work
        for other, autosave, lock in left:
            if lock:
                # What cannot be rescued now stays for the next start.
                with suppress(OSError):
                    if other.unsaved:
                        self.rescued.append(self._keep(other.work, other.path))
                    autosave.unlink()
                lock.release()
        return work

    def unsaved(self, work: Work | None) -> bool:
        return work is not self._saved

    def leave(self, work: Work) -> Path | None:
        """Before other work takes this one's place: the file that its unsaved changes went to, if any."""
        return self._keep(work, self.path) if self.unsaved(work) else None

    def begin(self, work: Work, path: Path | None) -> None:
        self.path, self._saved, self._autosaved = path and path.resolve(), work, None
        self._digest = _digest_of(path)

    def edited_elsewhere(self, path: Path) -> bool:
        return path.resolve() == self.path and _digest_of(path) not in (None, self._digest)

    def save(self, work: Work, path: Path) -> Path | None:
        """If the file was edited elsewhere, that version is kept beside it, and its name is returned."""
        other = None
        if self.edited_elsewhere(path):
            other = _unused(path.parent, path, "other")
            shutil.copy2(path, other)
        self._type.save(path, work)
        self.begin(work, path)
        return other

    def autosave(self, work: Work) -> None:
        if work is not self._autosaved:
            about = {
                "file": self.path and str(self.path),
                "unsaved": self.unsaved(work),
                "sha256": self._digest,
            }
            self._claimed = self._claimed or claim_numbered(self._folder / "autosave.json", new=True)
            fields = about | self._type.to_fields(work)
            write_document(self._claimed[0], self._autosave_kind, self._type.version, fields)
            self._autosaved = work

    def close(self) -> None:
        if self._claimed:
            self._claimed[1].release()
            self._claimed = None

    def _left_behind(self) -> Iterator[tuple[_Left, Path, BaseFileLock | None]]:
        """The autosaves of no open editor, each claimed, unless the folder is read-only."""
        for path in sorted(self._folder.glob("autosave*.json")):
            lock = None
            with suppress(OSError):
                lock = claim(path) if re.fullmatch(r"autosave(-\d+)?", path.stem) else None
                if lock is None:
                    continue
            if left := read_or_set_aside(path, self._autosave_kind, self._type.version, self._parse):
                yield left, path, lock
            elif lock:
                lock.release()

    def _keep(self, work: Work, own_path: Path | None) -> Path:
        with locked(self._folder / "rescue"):
            path = _unused(self._folder, own_path or Path("untitled"), "unsaved")
            self._type.save(path, work)
        return path

    def _parse(self, fields: Fields) -> _Left:
        path = Path(fields["file"]) if fields["file"] else None
        return _Left(self._type.from_fields(fields), path, bool(fields["unsaved"]), fields.get("sha256"))


def _unused(folder: Path, namesake: Path, word: str) -> Path:
    paths = (folder / f"{namesake.stem}-{word}-{number}.json" for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


def _digest_of(path: Path | None) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path and path.is_file() else None
