"""What the lab calls the settings and their values."""

from collections.abc import Callable
from typing import NamedTuple

from game.textures.controllers import CONTROLLERS
from game.textures.feel import Feel
from game.tools.lab.presets import BUILT_IN
from game.tools.lab.tuning import ON_GROUND, motion_of

LETTERS = "ABCD"
CONTROLLER_NAMES = {name: controller.label for name, controller in CONTROLLERS.items()}
TRANSITION_NAMES = {"generated": "In-betweens", "fade": "Cross-fade", "cut": "Hard cut"}


class Control(NamedTuple):
    label: str
    brief: str  # in a pane's title
    low: float
    high: float
    step: float
    reading: Callable[[float], str]


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms"


_TIMES, _SHARE = "{:.2f}×".format, "{:.0%}".format
CONTROLS = {
    "speed": Control("Speed", "speed", 0.25, 4, 0.05, _TIMES),
    "responsiveness": Control("Smooth to responsive", "responsive", 0, 1, 0.01, _SHARE),
    "turn_deg_s": Control("Turn rate", "turn", 0, 720, 10, "{:.0f}°/s".format),
    "blend_s": Control("Blend time", "blend", 0, 0.5, 0.01, _ms),
    "travel": Control("Travel", "travel", 0.25, 4, 0.05, _TIMES),
    "accelerate_s": Control("Time to full speed", "start", 0.01, 1, 0.01, _ms),
    "brake_s": Control("Time to stop", "stop", 0.01, 1, 0.01, _ms),
    "knockback_s": Control("Knockback lasts", "knockback", 0.05, 1, 0.01, _ms),
    "jump_height": Control("Jump height", "jump", 0.2, 6, 0.05, "{:.2f} bodies".format),
    "tap_height": Control("Height of the shortest tap", "tap", 0.05, 1, 0.05, _SHARE),
    "rise_s": Control("Time to the top", "top in", 0.1, 1, 0.01, _ms),
    "fall_speed": Control("Fall speed", "fall", 0.4, 3, 0.05, _TIMES),
    "top_fall_speed": Control("Top falling speed", "falls at", 1, 60, 1, "{:.0f} bodies/s".format),
    "air_control": Control("Air control", "air", 0, 1, 0.05, _SHARE),
    "coyote_s": Control("Coyote time", "coyote", 0, 0.3, 0.01, _ms),
    "buffer_s": Control("Jump buffer", "buffer", 0, 0.3, 0.01, _ms),
    "air_jumps": Control("Jumps in the air", "air jumps", 0, 3, 1, "{:.0f}".format),
}


def describe(feel: Feel, first: Feel, view: str) -> str:
    """The controller, and its preset or whatever else differs from the first pane and has an effect."""
    unused = {"turn_deg_s": view != "top", "blend_s": feel.transitions == "cut"}
    unused |= dict.fromkeys(ON_GROUND, feel.motion != "ground")
    parts = [
        f"{control.brief} {control.reading(getattr(feel, name))}"
        for name, control in CONTROLS.items()
        if getattr(feel, name) != getattr(first, name) and not unused.get(name)
    ]
    if feel.transitions != first.transitions:
        parts.append(TRANSITION_NAMES[feel.transitions].lower())
    presets = [
        name
        for name, preset in BUILT_IN.items()
        if parts and preset | {"controller": feel.controller} == motion_of(feel)
    ]
    return " · ".join([CONTROLLER_NAMES[feel.controller], *(presets or parts)])


def span(frames: range) -> str:
    return f"frame {frames[0]}" if len(frames) == 1 else f"frames {frames[0]}–{frames[-1]}"
