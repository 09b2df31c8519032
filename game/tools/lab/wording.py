"""What the lab calls the settings and their values."""

from collections.abc import Callable
from typing import Any

from game.textures.controllers import CONTROLLERS
from game.textures.feel import Feel
from game.tools.lab.tuning import ON_GROUND

LETTERS = "ABCD"
CONTROLLER_NAMES = {name: controller.label for name, controller in CONTROLLERS.items()}
TRANSITION_NAMES = {"generated": "In-betweens", "fade": "Cross-fade", "cut": "Hard cut"}
READINGS: dict[str, Callable[[Any], str]] = {
    "speed": "{:.2f}×".format,
    "responsiveness": "{:.0%}".format,
    "turn_deg_s": "{:.0f}°/s".format,
    **dict.fromkeys(
        ("blend_s", "rise_s", "accelerate_s", "brake_s"), lambda seconds: f"{1000 * seconds:.0f} ms"
    ),
    "travel": "{:.2f}×".format,
    "jump_height": "{:.2f} bodies".format,
    "fall_speed": "{:.2f}×".format,
    "air_control": "{:.0%}".format,
    "transitions": lambda name: TRANSITION_NAMES[name].lower(),
}
_LABELS = {
    "speed": "speed ",
    "responsiveness": "responsive ",
    "turn_deg_s": "turn ",
    "blend_s": "blend ",
    "jump_height": "jump ",
    "rise_s": "top in ",
    "fall_speed": "fall ",
    "air_control": "air ",
    "accelerate_s": "start ",
    "brake_s": "stop ",
}


def describe(feel: Feel, first: Feel, view: str) -> str:
    """The controller, and whatever else differs from the first pane and has an effect."""
    unused = {"turn_deg_s": view != "top", "blend_s": feel.transitions == "cut"}
    unused |= dict.fromkeys(ON_GROUND, feel.motion != "ground")
    differing = [name for name in READINGS if getattr(feel, name) != getattr(first, name)]
    parts = [
        _LABELS.get(name, "") + READINGS[name](getattr(feel, name))
        for name in differing
        if not unused.get(name)
    ]
    return " · ".join([CONTROLLER_NAMES[feel.controller], *parts])


def span(frames: range) -> str:
    return f"frame {frames[0]}" if len(frames) == 1 else f"frames {frames[0]}–{frames[-1]}"
