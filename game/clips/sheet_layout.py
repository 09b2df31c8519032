"""How a plain sheet is cut into frames, and the user's corrections to that."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from game.clips.compass import parse_order

Colour = tuple[int, int, int]
TagRange = tuple[str, int, int]

LAYOUTS = ("lpc", "rpgmaker", "rpgmaker2000", "flare")
_FORM = '{"cell": "32x48", "tags": {"run": "0-7"}, "durations_ms": {"3": 120}, "marks": {"3": "hit"}}'
_CHOICES = {"layout": LAYOUTS, "directions_in": ("rows", "columns"), "slot": tuple("12345678")}


@dataclass(frozen=True)
class Layout:
    """A sheet's grid. Pairs are across, then down. `key` is the colour that stands for transparency.

    Sprites that lie on no grid are set in one. `boxes` is where each was: left, top, right and bottom.
    """

    cell: tuple[int, int]
    grid: tuple[int, int]
    margin: int = 0
    spacing: int = 0
    key: Colour | None = None
    boxes: tuple[tuple[int, ...], ...] = ()

    @property
    def cuts(self) -> list[tuple[int, ...]]:
        """The box on the sheet of each sprite or cell."""
        (width, height), (columns, rows) = self.cell, self.grid
        lefts = range(self.margin, self.margin + columns * (width + self.spacing), width + self.spacing)
        tops = range(self.margin, self.margin + rows * (height + self.spacing), height + self.spacing)
        return list(self.boxes) or [(x, y, x + width, y + height) for y in tops for x in lefts]

    def __str__(self) -> str:
        count = f"{len(self.boxes)} loose sprites, in" if self.boxes else "{}x{}".format(*self.grid)
        parts = ["{} cells of {}x{} px".format(count, *self.cell)]
        parts += [f"{name} {px}" for name, px in (("margin", self.margin), ("spacing", self.spacing)) if px]
        return ", ".join(parts + ([f"key {bytes(self.key).hex()}"] if self.key else []))


@dataclass(frozen=True)
class SheetOptions:
    """Corrections to what is detected. None leaves a value to be detected.

    `cell` is a frame's width and height in pixels, and `grid` is columns and rows. `key` is the colour
    to make transparent, or "none". `frames` keeps only the first so many cells. `fps` replaces the timing,
    and each of `tags` adds a name for a first and a last frame: those two apply to a clip of any format.
    So do `durations_ms` and `marks`, which replace those of single frames. Marks are names between commas.

    `directions`, such as "S,W,E,N", is the way that each of the rows or columns (`directions_in`) faces.
    A `layout` stands for a grid and its directions, and `slot` picks one of an RPG Maker sheet's characters.
    """

    cell: tuple[int, int] | None = None
    grid: tuple[int, int] | None = None
    margin: int | None = None
    spacing: int | None = None
    key: Colour | str | None = None
    frames: int | None = None
    fps: float | None = None
    tags: tuple[TagRange, ...] = ()
    layout: str | None = None
    slot: int | None = None
    directions: str | None = None
    directions_in: str | None = None
    durations_ms: tuple[tuple[int, int], ...] = ()
    marks: tuple[tuple[int, str], ...] = ()

    @property
    def cuts(self) -> bool:
        """Whether any of the options is for plain sheets only."""
        return self != self.uncut

    @property
    def uncut(self) -> "SheetOptions":
        """Only those that suit a clip of any format."""
        return SheetOptions(fps=self.fps, tags=self.tags, durations_ms=self.durations_ms, marks=self.marks)

    @classmethod
    def from_pairs(cls, pairs: Iterable[tuple[str, str]]) -> "SheetOptions":
        """From names and text as typed, such as ("cell", "32x32"). Raises ValueError."""
        values: dict[str, Any] = {"tags": ()}
        for typed, text in pairs:
            name = typed.strip().lower()
            if name == "tag":
                values["tags"] += (parse_tag(text),)
            elif name in _BY_FRAME:
                frame, _, value = text.partition("=")
                values[name] = (*values.get(name, ()), (_whole("frame", frame), _BY_FRAME[name](name, value)))
            elif name in _PARSERS:
                values[name] = _PARSERS[name](name, text.strip())
            else:
                raise ValueError(f'"{name}" is not a sheet option; choose from {", ".join(_PARSERS)}, tag')
        return cls(**values)

    @classmethod
    def from_fields(cls, saved: dict[str, Any]) -> "SheetOptions":
        pairs = []
        for name, value in saved.items():
            if name not in ("tags", *_BY_FRAME):
                pairs += [] if value is None else [(name, _text(value))]
            elif isinstance(value, dict) and all(
                isinstance(each, str | int | float) for each in value.values()
            ):
                pairs += [("tag" if name == "tags" else name, f"{key}={each}") for key, each in value.items()]
            else:
                raise ValueError(f"sheet must be of the form {_FORM}")
        return cls.from_pairs(pairs)

    def to_fields(self) -> dict[str, Any]:
        """The options that are set, as they would be typed."""
        saved = {
            name: _text(value) for name, value in vars(self).items() if name in _PARSERS and value is not None
        }
        tables = {name: {str(frame): each for frame, each in getattr(self, name)} for name in _BY_FRAME}
        tables["tags"] = {name: f"{first}-{last}" for name, first, last in self.tags}
        return saved | {name: table for name, table in tables.items() if table}

    def overridden_by(self, other: "SheetOptions") -> "SheetOptions":
        base = replace(self, cell=None, grid=None) if other.cell or other.grid else self
        if other.layout or other.directions:
            base = replace(base, layout=None, directions=None, directions_in=None)
        changes = {name: value for name, value in vars(other).items() if value not in (None, ())}
        return replace(base, **{**changes, "tags": self.tags + other.tags})


def parse_tag(text: str) -> TagRange:
    match = re.fullmatch(r"\s*(\S.*?)\s*[=:]\s*(\d{1,9})(?:\s*(?:-|–|\.\.)\s*(\d{1,9}))?\s*", text)
    if not match:
        raise ValueError(f'tag "{text}" must be a name and frames counted from 0, such as run=0-25')
    return match[1], int(match[2]), int(match[3] or match[2])


def _pair(name: str, text: str) -> tuple[int, int]:
    match = re.fullmatch(r"0*([1-9]\d{0,5})(?:\s*[xX×,]\s*0*([1-9]\d{0,5}))?", text)
    if not match:
        raise ValueError(f'{name} "{text}" must be two whole numbers above 0, such as 32x48')
    return int(match[1]), int(match[2] or (match[1] if name == "cell" else 1))


def _whole(name: str, text: str) -> int:
    least = 1 if name == "frames" else 0
    if not re.fullmatch(r"\d{1,9}", text) or int(text) < least:
        raise ValueError(f'{name} "{text}" must be a whole number, {least} or more')
    return int(text)


def _chosen(name: str, text: str) -> str | int:
    word = re.sub(r"[\s_-]", "", text.lower())
    if word not in _CHOICES[name]:
        raise ValueError(f'{name} "{text}" must be one of {", ".join(_CHOICES[name])}')
    return int(word) if word.isdigit() else word


def _duration(name: str, text: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,4}(\.\d+)?", text):
        raise ValueError(f'each of {name} must be a number from 1 to 99999, not "{text}"')
    return round(float(text))


def _rate(name: str, text: str) -> float:
    rate = float(text.replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+", text) else 0
    if not 0.1 <= rate <= 240:
        raise ValueError(f'{name} "{text}" must be a number from 0.1 to 240')
    return rate


def parse_colour(name: str, text: str) -> Colour:
    from PIL import ImageColor

    try:
        red, green, blue, *_ = ImageColor.getrgb("#" + text if re.fullmatch(r"[\da-fA-F]{6}", text) else text)
        bytes((red, green, blue))
    except ValueError:
        raise ValueError(f'{name} "{text}" must be a colour, such as ff00ff or white') from None
    return red, green, blue


def _key(name: str, text: str) -> Colour | str:
    return "none" if text.lower() == "none" else parse_colour(name, text)


def _text(value: Any) -> str:
    if isinstance(value, tuple) and value and isinstance(value[0], int):
        return bytes(value).hex() if len(value) == 3 else "{}x{}".format(*value)
    return f"{value:g}" if isinstance(value, float) else str(value)


_BY_FRAME: dict[str, Callable[[str, str], Any]] = {"durations_ms": _duration, "marks": lambda _, text: text}
_PARSERS = {
    "cell": _pair,
    "grid": _pair,
    "margin": _whole,
    "spacing": _whole,
    "key": _key,
    "frames": _whole,
    "fps": _rate,
    "layout": _chosen,
    "slot": _chosen,
    "directions": parse_order,
    "directions_in": _chosen,
}
