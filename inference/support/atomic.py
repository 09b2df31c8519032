"""Writing files so that a crash, a full disk or a power cut leaves the old ones or the new ones."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

_SCRATCH = ".part-"
# Windows will not move a file that is open, and a virus scanner or a thumbnailer opens a new one for a moment.
_RETRIES_S = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)

# Told of each scratch path before it is made, for whoever must clear up after a process that is killed.
scratch_listeners: list[Callable[[Path], None]] = []


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yields a scratch path with the same suffix, which becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with naming(path), _scratch(path.parent, path.suffix) as scratch:
        yield scratch
        flush(scratch)
        _move(scratch, path)
        _sync_folder(path.parent)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yields a hidden folder in `parent`, which is removed afterwards with whatever is left in it."""
    parent.mkdir(parents=True, exist_ok=True)
    with _scratch(parent) as scratch:
        scratch.mkdir()
        yield scratch


def atomic_files(moves: Sequence[tuple[Path, Path]], replacing: Path | None = None) -> None:
    """Makes every move, each from a source to a target, or none.

    No target may exist but `replacing`. That move cannot be taken back, so it must be the last.
    """
    begun = []
    try:
        for source, target in moves:
            if target != replacing and os.path.lexists(target):
                raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
            begun.append((source, target))
            with naming(source if _is_scratch(target) else target):
                target.parent.mkdir(parents=True, exist_ok=True)
                _move(source, target)
    except BaseException:
        finished = len(begun) == len(moves) and not os.path.lexists(begun[-1][0])
        for source, target in [] if finished else reversed(begun):
            if not os.path.lexists(source):
                with suppress(OSError):
                    _move(target, source)
        raise
    for folder in {target.parent for _, target in moves}:
        _sync_folder(folder)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A full disk's error names no file, and others name a scratch file. Both are made to name `path`."""
    try:
        yield
    except OSError as error:
        if error.filename and not _is_scratch(Path(str(error.filename))):
            raise
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def flush(path: Path) -> None:
    with path.open("rb+") as written:
        os.fsync(written.fileno())


def remove_scratch(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


@contextmanager
def _scratch(folder: Path, suffix: str = "") -> Iterator[Path]:
    """A hidden name on the same disk as `folder`, so that moving from it is atomic."""
    scratch = folder / f"{_SCRATCH}{secrets.token_hex(4)}{suffix}"
    for listener in scratch_listeners:
        listener(scratch.absolute())
    try:
        yield scratch
    finally:
        remove_scratch(scratch)


def _is_scratch(path: Path) -> bool:
    return any(part.startswith(_SCRATCH) for part in path.parts)


def _move(source: Path, target: Path) -> None:
    for wait_s in _RETRIES_S:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(wait_s)
    try:
        source.replace(target)
    except PermissionError as error:
        reason = f"{error.strerror}; close any program that has it open"
        raise PermissionError(error.errno, reason, error.filename) from error


def _sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and commits a rename without being asked.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
