"""Named settings of motion, which suit any clip."""

from pathlib import Path
from typing import Any

from game.core.documents import Fields, read_or_set_aside, write_document
from game.core.locks import locked
from game.textures.feel import Feel
from game.tools.lab.tuning import motion_of
from inference.support.folders import data_dir

Presets = dict[str, dict[str, Any]]

BUILT_IN: Presets = {
    "Balanced": motion_of(Feel()),
    "Smooth": motion_of(
        Feel(
            speed=0.8,
            responsiveness=0.1,
            turn_deg_s=120,
            blend_s=0.2,
            rise_s=0.5,
            fall_speed=1.0,
            accelerate_s=0.35,
            brake_s=0.3,
        )
    ),
    "Snappy": motion_of(
        Feel(
            speed=1.5,
            responsiveness=0.9,
            turn_deg_s=400,
            blend_s=0.06,
            rise_s=0.28,
            fall_speed=1.4,
            air_control=1.0,
            accelerate_s=0.08,
            brake_s=0.06,
        )
    ),
    "Pixel art": motion_of(Feel(responsiveness=0.8, blend_s=0, transitions="cut")),
}
_KIND, _VERSION = "presets", 2


def load_presets() -> Presets:
    """The user's own."""
    return read_or_set_aside(_path(), _KIND, _VERSION, _parse) or {}


def save_preset(name: str, feel: Feel | None) -> Presets:
    """None deletes it. The file is read again first, since another window may have added to it."""
    with locked(_path()):
        presets = {each: motion for each, motion in load_presets().items() if each != name}
        if feel:
            presets[name] = motion_of(feel)
        write_document(_path(), _KIND, _VERSION, {"presets": presets})
    return presets


def _parse(fields: Fields) -> Presets:
    return {name: motion_of(Feel.from_fields(saved)) for name, saved in fields["presets"].items()}


def _path() -> Path:
    return data_dir() / "presets.json"
