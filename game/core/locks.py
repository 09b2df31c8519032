"""Keeps two running copies of Gazeling from writing over each other. The system frees a dead one's locks."""

import errno
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

# A save holds its lock for milliseconds, so a longer wait means that the holder has hung.
_WAIT_S = 2.0
_POLL_S = 0.005


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Goes round reading, changing and writing a shared file. It may be nested, and fails as an OSError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_name(f".{path.name}.lock"), is_singleton=True)
    try:
        lock.acquire(_WAIT_S, _POLL_S)
    except Timeout as error:
        raise OSError(errno.EBUSY, "Another Gazeling is still saving it", str(path)) from error
    try:
        yield
    finally:
        lock.release()


def claim(path: Path) -> BaseFileLock | None:
    """Makes the file ours until the lock is released. None if it is another's."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_name(f".{path.name}.claim"), thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        return None
    return lock


def claim_numbered(first: Path, new: bool = False) -> tuple[Path, BaseFileLock]:
    """Claims the first of NAME, NAME-2, NAME-3... that is nobody's and, if `new`, does not exist."""
    numbers, path = itertools.count(2), first
    while True:
        if lock := claim(path):
            if not (new and path.exists()):
                return path, lock
            lock.release()
        path = first.with_stem(f"{first.stem}-{next(numbers)}")
