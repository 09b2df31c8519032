"""Checks for arguments, options and the fields of files. Each returns the value as the code works with it."""

import difflib
import math
import os
import unicodedata
from collections.abc import Collection, Mapping
from itertools import islice
from pathlib import Path
from types import UnionType
from typing import Any

import numpy as np

from inference.support.errors import InputError

# Beyond any coordinate or time, even in nanoseconds since 1970, yet its square is a finite float32.
LARGEST = 1e19


def refusal(name: str, wanted: str, value: object) -> InputError:
    """The error for an argument that is not what is wanted, in one short line whatever the value."""
    if isinstance(value, np.ndarray) and value.size > 9:
        return InputError(f"{name} must be {wanted}, not a {value.dtype} array of shape {value.shape}")
    if isinstance(value, str) and "number" in wanted and value.strip().replace(".", "", 1).isdigit():
        wanted += ", without quotes"
    shown = " ".join(repr(value).split())
    return InputError(f"{name} must be {wanted}, not {shown if len(shown) <= 60 else shown[:57] + '...'}")


def number(name: str, value: Any, low: float = -LARGEST, high: float = LARGEST) -> float:
    try:
        if not isinstance(value, bool) and math.isfinite(value) and low <= value <= high:
            return float(value)
    except (TypeError, OverflowError):
        pass
    if high < LARGEST:
        raise refusal(name, f"a finite number from {low:g} to {high:g}", value)
    raise refusal(name, f"a finite number of {low:g} or more" if low > -LARGEST else "a finite number", value)


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    try:
        if (
            not isinstance(value, bool)
            and math.isfinite(value)
            and low <= value <= high
            and value == int(value)
        ):
            return int(value)
    except (TypeError, OverflowError):
        pass
    raise refusal(name, f"a whole number from {low} to {high}", value)


def switch(name: str, value: object) -> bool:
    instance(name, value, bool | np.bool_, "true or false")
    return bool(value)


def numbers(
    name: str, value: Any, wanted: str, *shapes: tuple[int, ...], largest: float = LARGEST
) -> np.ndarray:
    """A float array of finite numbers that has one of `shapes`, or any shape if none is given."""
    try:
        given = np.asarray(value)
        if given.dtype.kind not in "cSU":  # complex numbers and text would convert
            array = given.astype(float, copy=False)
            if (not shapes or array.shape in shapes) and (np.abs(array) <= largest).all():
                return array
    except (TypeError, ValueError, OverflowError):
        pass
    raise refusal(name, wanted, value)


def point(name: str, value: object, farthest: float = LARGEST) -> tuple[float, float]:
    x, y = numbers(name, value, "a finite (x, y)", (2,), (1, 2)).ravel().tolist()
    if max(abs(x), abs(y)) > farthest:
        raise refusal(name, f"within {farthest:g} of 0", value)
    return x, y


def items(name: str, value: Any, wanted: str, most: int | None = None) -> list[Any]:
    """What any iterable but a text or a mapping holds."""
    if not np.iterable(value) or isinstance(value, str | bytes | Mapping):
        raise refusal(name, wanted, value)
    listed = list(value if most is None else islice(value, most + 1))
    if most is not None and len(listed) > most:
        raise InputError(f"{name} is over the limit of {most:,}; give fewer at a time")
    return listed


def choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise refusal(name, f"one of {', '.join(choices)}", value)
    return value


def folded(word: Any) -> Any:
    """One of our own words as a person may type it, with any case or stray spaces. Anything but text is as it was."""
    return unicodedata.normalize("NFKC", word).strip().casefold() if isinstance(word, str) else word


def known(name: str, names: Collection[str], kind: str) -> str:
    """The name, if it is one of `names`."""
    if name not in names:
        raise InputError(f"{name}: no such {kind}; {suggestion(str(name), names)}")
    return name


def suggestion(word: str, words: Collection[str]) -> str:
    near = difflib.get_close_matches(word.lower()[:100], list(words), n=1)
    return f"did you mean {near[0]}?" if near else f"choose from {', '.join(words)}"


def instance(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    if not isinstance(value, kind):
        raise refusal(name, wanted, value)


def file_path(name: str, value: object, wanted: str = "a path") -> Path:
    if not isinstance(value, str | os.PathLike) or "\0" in os.fsdecode(value):
        raise refusal(name, wanted, value)
    return Path(os.fsdecode(value))
