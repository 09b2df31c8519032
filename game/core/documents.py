"""The user's JSON files: versioned, written atomically, and set aside when they are damaged."""

import errno
import itertools
import json
import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

from game.core.locks import locked
from inference.support.atomic import atomic_path
from inference.support.errors import InputError
from inference.support.json_file import check_version, reading_json

T = TypeVar("T")
Fields = dict[str, Any]

_log = logging.getLogger("gazeling")
# A virus scanner or a sync client holds a file for a moment after each save.
_READ_PAUSES_S = (0.01, 0.04, 0.15)
# Files that are there, but whose last read failed. Their reader went on with defaults, which must not replace them.
_unread: set[Path] = set()


def write_document(path: Path, kind: str, version: int, fields: Fields) -> None:
    if path in _unread:
        raise OSError(errno.EBUSY, "It could not be read, so it is left as it is", str(path))
    text = json.dumps(
        {"format": f"gazeling-{kind}", "version": version, **fields}, indent=2, ensure_ascii=False
    )
    with atomic_path(path) as scratch:
        # What is not UTF-8 in a file's name becomes a JSON escape, which reads back as the same name.
        scratch.write_text(text + "\n", encoding="utf-8", errors="backslashreplace")


def read_document(path: Path, kind: str, version: int, parse: Callable[[Fields], T]) -> T:
    """Reads a file of at most `version`. `parse` gets its fields and may raise on any that are wrong."""
    with reading_json(path):
        fields = json.loads(_read_patiently(path))
        if not isinstance(fields, dict) or fields.get("format") != f"gazeling-{kind}":
            raise InputError(f"not a Gazeling {kind} file")
        check_version(fields["version"], version)
        return parse(fields)


def read_or_set_aside(path: Path, kind: str, version: int, parse: Callable[[Fields], T]) -> T | None:
    """For files that Gazeling saves unasked. None if it is missing, damaged and so moved aside, or will not open."""
    if not path.exists():
        _unread.discard(path)
        return None
    with ExitStack() as stack:
        # Windows cannot read a file and replace it at once, and what is set aside must be what was read.
        with suppress(OSError):
            stack.enter_context(locked(path))
        _unread.discard(path)
        try:
            return read_document(path, kind, version, parse)
        except InputError as error:
            may_be_sound = isinstance(error.__cause__, OSError) and not path.is_dir()
            kept = path if may_be_sound else _set_aside(path)
            if kept == path:
                _unread.add(path)
            _log.warning("%s. It is kept as %s", error, kept.name)
            return None


def _read_patiently(path: Path) -> bytes:
    for pause_s in _READ_PAUSES_S:
        try:
            return path.read_bytes()
        except FileNotFoundError:
            raise
        except OSError:
            time.sleep(pause_s)
    return path.read_bytes()


def _set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.unreadable-{n}") for n in itertools.count(1))
    try:
        return path.rename(next(name for name in names if not name.exists()))
    except OSError:
        return path
