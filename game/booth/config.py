"""The operator's TOML file. Every mistake is reported with its line."""

import json
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from game.camera.options import ROTATIONS, Rotation
from game.camera.sources import DeviceSource, parse_source
from inference.support.arguments import folded, suggestion
from inference.support.errors import InputError
from inference.support.json_file import check_version

GAMES = ("pond", "meadow", "reach")
_VERSION = 1
_LONGEST_TITLE = 60
_ROTATIONS = {str(rotation): rotation for rotation in ROTATIONS}
_LINES_SEARCHED = 500  # for a syntax mistake

TEMPLATE = """\
# Gazeling booth. Every line is optional. Paths are relative to this file.
version = 1

title = "Play with your eyes"
# logo = 'logo.png'

# Rounds take these in turn.
games = ["pond", "meadow", "reach"]
round_seconds = 45

# Let visitors hold up a drawing and play as it. It is kept in memory for their turn alone.
drawings = false
# Either of the next two turns drawings on as well.
# Visitors may set their drawing free, and the latest forty live on the screen until the booth quits.
gallery = false
# Visitors may have a card and a GIF of their drawing saved in this folder.
# keepsakes = 'keepsakes'

# A camera's number, as 'gazeling doctor' lists them, or a video file for a rehearsal.
# Without it, the camera is the one chosen by its picture in 'gazeling calibrate', or else 0.
# camera = 0
camera_rotation = "auto"  # or 0, 90, 180 or 270: degrees to turn its picture clockwise
input = "gaze"  # or head, for every visitor to point with their nose
tracker = "auto"  # auto, classic or precise

display = 0
fullscreen = true

# Where the leaderboard, totals and log go, in place of the user's data folder.
# records = 'records'
"""


@dataclass(frozen=True)
class BoothConfig:
    title: str = "Play with your eyes"
    logo: Path | None = None
    games: tuple[str, ...] = GAMES
    round_seconds: float = 45.0
    drawings: bool = False
    gallery: bool = False
    keepsakes: Path | None = None
    camera: int | Path | None = None
    camera_rotation: Rotation = "auto"
    input: str = "gaze"
    tracker: str = "auto"
    display: int = 0
    fullscreen: bool = True
    records: Path | None = None


def read_config(path: Path, displays: int | None = None) -> BoothConfig:
    """`displays`, where it is known, is how many screens the machine has."""
    text = _read_text(path)
    try:
        fields = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {_explain_syntax(text)}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not a booth file; 'gazeling booth --setup NEW.toml' writes one") from error
    checks: dict[str, Callable[[Any], Any]] = {
        "version": lambda value: check_version(value, _VERSION),
        "title": _title,
        "logo": lambda value: _logo(_path(value, path.parent)),
        "games": _games,
        "round_seconds": _round_seconds,
        "camera": lambda value: _camera(value, path.parent),
        "camera_rotation": lambda value: _ROTATIONS[_one_of(value, tuple(_ROTATIONS))],
        "input": lambda value: _one_of(value, ("gaze", "head")),
        "tracker": lambda value: _one_of(value, ("auto", "classic", "precise")),
        "display": lambda value: _display(value, displays),
        "drawings": _switch,
        "gallery": _switch,
        "keepsakes": lambda value: _folder(_path(value, path.parent)),
        "fullscreen": _switch,
        "records": lambda value: _folder(_path(value, path.parent)),
    }
    values, mistakes = {}, []
    for key, value in fields.items():
        try:
            if isinstance(value, dict):
                raise ValueError("this file has no [sections]; write each setting as name = value")
            name = folded(key)
            if name not in checks:
                raise ValueError(f"no such setting; {suggestion(key, tuple(checks))}")
            values[name] = checks[name](value)
        except (ValueError, OSError) as error:
            mistakes.append(f"line {_line_of(text, key, getattr(error, 'word', ''))}: {key}: {error}")
    if mistakes:
        raise InputError(f"{path}: " + ". Also ".join(mistakes))
    values.pop("version", None)
    if values.get("gallery") or values.get("keepsakes"):
        values["drawings"] = True
    return BoothConfig(**values)


def _read_text(path: Path) -> str:
    try:
        raw = path.read_bytes()
    except FileNotFoundError as error:
        raise InputError(f"{path}: no such file; 'gazeling booth --setup {path}' writes one") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    text = raw.decode(json.detect_encoding(raw), "replace")  # TOML is Unicode, as JSON is
    if "\ufffd" in text:
        line = text.partition("\ufffd")[0].count("\n") + 1
        raise InputError(f"{path}: line {line} is not UTF-8 text; save the file as UTF-8")
    return re.sub(r"\r\n?", "\n", text)


def _is_toml(lines: list[str]) -> bool:
    try:
        tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError):
        return False
    return True


def _explain_syntax(text: str) -> str:
    """The mistake is on the line after the most that can be read."""
    lines = text.split("\n")[:_LINES_SEARCHED]
    good = next(count for count in reversed(range(len(lines))) if _is_toml(lines[:count]))
    line = lines[good]
    if _is_toml([line]):
        advice = "this setting is given twice"
    elif re.search("[“”‘’„]", line):
        advice = 'use plain quotes ("), not curly ones'
    elif "\xa0" in line:
        advice = "it holds a non-breaking space; type the line again"
    elif "\\" in line:
        advice = "put a Windows path in single quotes, as in 'C:\\booth\\logo.png'"
    elif "[" in line:
        advice = 'check the quotes, commas and closing bracket of this list, as in ["pond", "reach"]'
    else:
        advice = 'write name = "text", name = 30 or name = true'
    return f"line {good + 1}: {advice}"


def _line_of(text: str, key: str, word: str) -> int:
    """tomllib keeps no positions, so this finds the key again, and `word` after it in a long list."""
    start = re.search(rf"""^[ \t\[]*["']?{re.escape(key)}["']?[ \t]*[=.\]]""", text, re.MULTILINE)
    offset = start.start() if start else 0
    inside = re.compile(rf"""^[^#\n]*["']{re.escape(word)}["']""", re.MULTILINE).search(text, offset)
    if word and inside:
        offset = inside.start()
    return text.count("\n", 0, offset) + 1


class _UnknownWord(ValueError):
    def __init__(self, word: str, known: tuple[str, ...]) -> None:
        super().__init__(f'"{word}" is unknown; {suggestion(word, known)}')
        self.word = word


def _one_of(value: Any, known: tuple[str, ...]) -> str:
    word = str(value).strip().lower()
    if word not in known:
        raise _UnknownWord(str(value), known)
    return word


def _title(value: Any) -> str:
    title = " ".join(value.split()) if isinstance(value, str) else ""
    if not 0 < len(title) <= _LONGEST_TITLE:
        raise ValueError(f"must be 1 to {_LONGEST_TITLE} characters in quotes")
    if re.search("[\x00-\x1f]", title):
        raise ValueError("holds a control character")
    return title


def _games(value: Any) -> tuple[str, ...]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list) or not names:
        raise ValueError('must list at least one game, as in ["pond", "reach"]')
    return tuple(_one_of(name, GAMES) for name in names)


def _round_seconds(value: Any) -> float:
    if type(value) not in (int, float) or not 1 <= value <= 600:
        raise ValueError("must be a number from 1 to 600, without quotes")
    return float(value)


def _display(value: Any, displays: int | None) -> int:
    if type(value) is not int or value < 0:
        raise ValueError("must be a screen's number from 0, without quotes")
    if displays is not None and value >= displays:
        raise ValueError(f"there is no screen {value}; this machine has {displays}, numbered from 0")
    return value


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false, without quotes")
    return value


def _path(value: Any, beside: Path) -> Path:
    if not isinstance(value, str) or not value.strip():
        raise ValueError("must be a path in quotes")
    if re.search("[\x00-\x1f]", value):
        raise ValueError("put a Windows path in single quotes, as in 'C:\\booth\\logo.png'")
    return beside / Path(value).expanduser()


def _folder(path: Path) -> Path:
    if path.exists() and not path.is_dir():
        raise ValueError(f"{path} is a file, not a folder")
    return path


def _logo(path: Path) -> Path:
    if not path.is_file():
        raise ValueError(f"{path} is missing")
    try:
        with Image.open(path) as picture:
            picture.load()
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(f"{path} cannot be read as a picture; use PNG, JPEG or WebP") from error
    return path


def _camera(value: Any, beside: Path) -> int | Path:
    if type(value) is int and 0 <= value <= 999 or isinstance(value, str) and re.fullmatch(r"\d{1,3}", value):
        return int(value)
    if not isinstance(value, str):
        raise ValueError("must be a camera's number from 0, or a video file in quotes")
    source = parse_source(_path(value, beside))
    return Path(str(source.device)) if isinstance(source, DeviceSource) else source.path
