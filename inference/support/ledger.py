"""What Gazeling last wrote into a folder, by hash.

It is kept in the cache, so a user's folders hold only what they asked for. A file that it has forgotten counts
as somebody's work.
"""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from inference.support.atomic import atomic_path
from inference.support.folders import cache_dir

# The lock is held while finished files move in, so a longer wait means that its holder has hung.
_WAIT_S = 30.0


def digest_of(path: Path) -> str | None:
    """None for a link, a folder, or a file that cannot be read."""
    if path.is_file() and not path.is_symlink():
        with suppress(OSError), path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def recorded(folder: Path) -> dict[Path, str]:
    try:
        return {folder / name: digest for name, digest in json.loads(_page(folder).read_bytes()).items()}
    except (OSError, ValueError, AttributeError):
        return {}


def record(folder: Path, digests: Mapping[Path, str | None]) -> None:
    present = {path: digest for path, digest in {**recorded(folder), **digests}.items() if path.exists()}
    with suppress(OSError), atomic_path(_page(folder)) as scratch:
        names = {path.relative_to(folder).as_posix(): digest for path, digest in present.items() if digest}
        scratch.write_text(json.dumps(names), encoding="ascii")


@contextmanager
def one_writer() -> Iterator[None]:
    """Makes running copies of Gazeling take turns. A cache that cannot be written stops no export."""
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(FileLock(cache_dir() / "written" / ".lock", _WAIT_S))
        yield


def _page(folder: Path) -> Path:
    name = os.fsencode(os.path.normcase(os.path.realpath(folder)))
    return cache_dir() / "written" / f"{hashlib.sha256(name).hexdigest()[:32]}.json"
