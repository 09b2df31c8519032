"""A JSON file that a person may have typed."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from inference.support import arguments
from inference.support.errors import InputError
from inference.support.outputs import reading
from inference.support.text import decode_text

T = TypeVar("T")


def read_json(path: Path, parse: Callable[[Any], T]) -> T:
    """For a file whose keys are all our own words. They are folded, and none may come twice."""
    with reading_json(path):
        return parse(json.loads(decode_text(path.read_bytes()), object_pairs_hook=_without_repeats))


@contextmanager
def reading_json(path: Path) -> Iterator[None]:
    """Whatever goes wrong with the file or its fields in the block becomes one line that starts with the path."""
    reading(path)
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: line {error.lineno} is not valid JSON ({error.msg})") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: it is not UTF-8 text; save the file as UTF-8") from error
    except RecursionError as error:
        raise InputError(f"{path}: it is nested too deeply") from error
    except KeyError as error:
        raise InputError(f"{path}: {error} is missing") from error
    except (ValueError, TypeError, IndexError, AttributeError, OverflowError) as error:
        raise InputError(f"{path}: {error}") from error


def check_version(given: Any, newest: int) -> None:
    if isinstance(given, bool) or not isinstance(given, int | float) or given % 1:
        raise arguments.refusal("version", f"a whole number such as {newest}", given)
    if given > newest:
        raise InputError(f"saved by a newer Gazeling (version {given}); upgrade to open it")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for typed, value in pairs:
        name = arguments.folded(typed)
        if name in fields:
            raise InputError(f"{name} is given twice; keep one")
        fields[name] = value
    return fields
