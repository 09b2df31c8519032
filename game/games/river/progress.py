"""The levels that have been finished on this computer, and the fish brought home from each."""

from pathlib import Path

from game.core.documents import Fields, read_or_set_aside, write_document
from game.core.locks import locked
from inference.support.folders import data_dir

# For each finished level, its fish: each is named by its pool, and by its number there.
Found = dict[int, frozenset[tuple[int, int]]]

_KIND, _VERSION = "river", 1


def load_found() -> Found:
    return read_or_set_aside(_path(), _KIND, _VERSION, _parse) or {}


def save_level(level: int, fish: frozenset[tuple[int, int]]) -> None:
    with locked(_path()):
        found = load_found()
        found[level] = found.get(level, frozenset()) | fish
        levels = {str(number): sorted(found[number]) for number in sorted(found)}
        write_document(_path(), _KIND, _VERSION, {"levels": levels})


def _path() -> Path:
    return data_dir() / "river.json"


def _parse(fields: Fields) -> Found:
    levels = fields["levels"].items()
    return {
        int(level): frozenset((int(pool), int(number)) for pool, number in fish) for level, fish in levels
    }
