"""Named settings of motion, which suit any clip."""

from pathlib import Path
from typing import Any

from game.core.documents import Fields, read_or_set_aside, write_document
from game.core.locks import locked
from game.textures.feel import Feel
from game.tools.lab.tuning import motion_of
from inference.support.folders import data_dir

Presets = dict[str, dict[str, Any]]

# A floaty glider and a darting fighter. Each pair is a setting's value in the first, and in the second.
_CONTRASTS = {
    "speed": (0.8, 1.5),
    "responsiveness": (0.1, 0.9),
    "turn_deg_s": (120, 400),
    "blend_s": (0.2, 0.04),
    "accelerate_s": (0.5, 0.05),
    "brake_s": (0.45, 0.04),
    "knockback_s": (0.55, 0.18),
    "jump_height": (1.7, 1.3),
    "tap_height": (0.5, 0.15),
    "rise_s": (0.6, 0.25),
    "fall_speed": (0.85, 1.5),
    "top_fall_speed": (5, 24),
    "air_control": (0.5, 1.0),
}
BUILT_IN: Presets = {
    "Balanced": motion_of(Feel()),
    "Smooth": motion_of(Feel()) | {name: pair[0] for name, pair in _CONTRASTS.items()},
    "Snappy": motion_of(Feel()) | {name: pair[1] for name, pair in _CONTRASTS.items()},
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
