"""The player's preferences."""

from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from game.core.documents import Fields, read_or_set_aside, write_document
from game.core.locks import locked
from inference.support import arguments
from inference.support.folders import data_dir

_VERSION = 1
RANGES = {
    "dwell_s": (0.4, 3.0),  # any shorter, and merely reading a button presses it
    "target_size": (0.75, 2.0),
    "target_speed": (0.25, 1.5),
    "head_range_deg": (10, 50),
}
OPTIONS = {"eye": ("both", "left", "right"), "camera_device": ("none", "gaze", "head")}


@dataclass(frozen=True)
class Settings:
    dwell_s: float = 1.0
    reduced_motion: bool = False
    high_contrast: bool = False
    muted: bool = False
    gaze_dot: bool = False
    relaxed: bool = False
    target_size: float = 1.0
    target_speed: float = 1.0
    head_range_deg: float = 30  # the turn that crosses the display
    eye: str = "both"  # the player's own left or right
    # As the menu or a game was left.
    camera: int | None = None
    camera_device: str = "none"
    pointer_dwells: bool = False
    fullscreen: bool = False


def load_settings() -> Settings:
    return read_or_set_aside(_path(), "settings", _VERSION, _parse) or Settings()


def default_camera() -> int:
    return load_settings().camera or 0


def save_settings(**changes: Any) -> None:
    """The other settings stay as they are in the file, where another window may have changed them."""
    with locked(_path()):
        write_document(_path(), "settings", _VERSION, asdict(replace(load_settings(), **changes)))


def _path() -> Path:
    return data_dir() / "settings.json"


def _parse(saved: Fields) -> Settings:
    names = [field.name for field in fields(Settings) if field.name in saved]
    return Settings(**{name: _checked(name, saved[name]) for name in names})


def _checked(name: str, value: Any) -> Any:
    if name in RANGES:
        return arguments.number(name, value, *RANGES[name])
    if name in OPTIONS:
        return arguments.choice(name, value, OPTIONS[name])
    if name == "camera":
        return None if value is None else arguments.whole_number(name, value, 0, 999)
    return arguments.switch(name, value)
