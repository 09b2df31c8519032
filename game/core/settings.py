"""The player's preferences."""

from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from game.core.documents import Fields, read_or_set_aside, write_document
from game.core.locks import locked
from inference.support import arguments
from inference.support.folders import data_dir

DWELL_RANGE_S = (0.4, 3.0)  # any shorter, and merely reading a button presses it
_VERSION = 1


@dataclass(frozen=True)
class Settings:
    dwell_s: float = 1.0
    reduced_motion: bool = False
    high_contrast: bool = False
    muted: bool = False
    gaze_dot: bool = False
    camera: int | None = None  # the one that was chosen by its picture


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
    values = {field.name: saved.get(field.name, field.default) for field in fields(Settings)}
    dwell_s = arguments.number("dwell_s", values.pop("dwell_s"), *DWELL_RANGE_S)
    camera = values.pop("camera")
    if camera is not None:
        camera = arguments.whole_number("camera", camera, 0, 999)
    return Settings(
        dwell_s, camera=camera, **{name: arguments.switch(name, on) for name, on in values.items()}
    )
