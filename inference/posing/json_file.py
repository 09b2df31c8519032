"""A JSON file that a person typed."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from inference.support.errors import InputError
from inference.support.outputs import reading
from inference.support.text import decode_text

T = TypeVar("T")


def read_json(path: Path, parse: Callable[[Any], T]) -> T:
    """`parse` gets the document, and may raise InputError. Every message starts with the path."""
    reading(path)
    try:
        return parse(json.loads(decode_text(path.read_bytes()), object_pairs_hook=_without_repeats))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: line {error.lineno} is not valid JSON ({error.msg})") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not a JSON text file; save it as UTF-8") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise InputError(f"{name} is given twice; keep one")
        fields[name] = value
    return fields
