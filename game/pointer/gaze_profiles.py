"""Saved calibrations. A profile belongs to one person and holds a calibration for each tracker."""

import re
import unicodedata
from pathlib import Path

from game.core.documents import Fields, read_document, read_or_set_aside, write_document
from game.core.locks import locked
from inference.gaze import Calibration
from inference.support.errors import InputError
from inference.support.folders import data_dir

DEFAULT_PROFILE = "default"
_KIND, _VERSION = "gaze-profile", 3
# The prefix keeps names such as "aux" and "con" legal on Windows.
_PREFIX = "gaze-"


def profile_path(name: str) -> Path:
    plain = unicodedata.normalize("NFC", name).strip().lower()
    if not re.fullmatch(r'[^<>:"/\\|?*\x00-\x1f]{1,40}', plain):
        raise InputError(
            f'"{name}" cannot name a profile: use 1 to 40 characters, and none of < > : " / \\ | ? *'
        )
    return data_dir() / "profiles" / f"{_PREFIX}{plain}.json"


def profile_names() -> list[str]:
    files = (data_dir() / "profiles").glob(f"{_PREFIX}*.json")
    return sorted(file.stem.removeprefix(_PREFIX) for file in files)


def read_profile(name: str) -> dict[str, Calibration]:
    """The profile's calibrations by tracker. A profile that is missing or unreadable has none."""
    return read_or_set_aside(profile_path(name), _KIND, _VERSION, _parse) or {}


def require_profile(name: str, tracker: str) -> Calibration:
    """For runs that cannot calibrate on the spot."""
    path = profile_path(name)
    if not path.exists():
        known = ", ".join(profile_names()) or "none"
        raise InputError(f"{name}: no such profile (saved: {known}); make it with 'gazeling calibrate'")
    by_tracker = read_document(path, _KIND, _VERSION, _parse)
    if tracker not in by_tracker:
        raise InputError(
            f"{path}: not calibrated for the {tracker} tracker; run 'gazeling calibrate' with it"
        )
    return by_tracker[tracker]


def save_profile(name: str, calibration: Calibration) -> Path:
    path = profile_path(name)
    with locked(path):
        by_tracker = read_profile(name) | {str(calibration.tracker): calibration}
        entries = [{"error": each.error, "calibration": each.to_fields()} for each in by_tracker.values()]
        write_document(path, _KIND, _VERSION, {"calibrations": entries})
    return path


def _parse(fields: Fields) -> dict[str, Calibration]:
    entries = (entry["calibration"] | {"error": entry["error"]} for entry in fields["calibrations"])
    return {str(each.tracker): each for each in map(Calibration.from_fields, entries)}
