"""The creatures that live in your pond, a file each. One that is removed waits in a folder, to be brought back."""

import base64
import hashlib
from dataclasses import asdict
from pathlib import Path

import pygame

from game.core.documents import Fields, read_or_set_aside, write_document
from game.games.home.flipbook import Flipbook
from inference.support.arguments import number, switch, whole_number
from inference.support.folders import data_dir

_KIND, _VERSION = "creature", 1
_MOST_FRAMES = 1000


def load_creatures() -> list[Flipbook]:
    books = (read_or_set_aside(path, _KIND, _VERSION, _parse) for path in _oldest_first(_folder()))
    return [book for book in books if book]


def keep(book: Flipbook) -> None:
    """Keeping the same pictures again replaces their file."""
    fields = asdict(book) | {"sheet": base64.b64encode(book.sheet).decode()}
    write_document(_path(book), _KIND, _VERSION, fields)


def remove(book: Flipbook) -> None:
    _removed().mkdir(exist_ok=True)
    _path(book).replace(_removed() / _path(book).name).touch()


def any_removed() -> bool:
    return bool(_oldest_first(_removed()))


def bring_back() -> Flipbook | None:
    """The one that was removed last, in this run or an earlier one."""
    for path in reversed(_oldest_first(_removed())):
        if book := read_or_set_aside(path, _KIND, _VERSION, _parse):
            path.replace(_path(book))
            return book
    return None


def _folder() -> Path:
    return data_dir() / "home"


def _removed() -> Path:
    return _folder() / "removed"


def _path(book: Flipbook) -> Path:
    return _folder() / f"{hashlib.sha256(book.sheet).hexdigest()[:16]}.json"


def _oldest_first(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.json"), key=lambda path: path.stat().st_mtime_ns)


def _parse(fields: Fields) -> Flipbook:
    frames = whole_number("frames", fields["frames"], 2, _MOST_FRAMES)
    book = Flipbook(
        base64.b64decode(fields["sheet"]),
        frames,
        whole_number("travelling", fields["travelling"], 1, frames - 1),
        number("speed_px_s", fields["speed_px_s"], 1, 10_000),
        switch("swims", fields["swims"]),
        switch("from_above", fields["from_above"]),
    )
    try:
        if book.pictures()[0].height:
            return book
    except pygame.error:
        pass
    raise ValueError('"sheet" is not a picture of that many frames')
