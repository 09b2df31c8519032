"""The controls of travel and of the jump."""

from game.textures.drawn.roles import RUN
from game.tools.lab.feel_page import bound, setting_slider
from game.tools.lab.session import Session
from game.tools.lab.tuning import ON_GROUND
from game.ui.widget import Widget
from game.ui.widgets import Choice, Label

_MOTION_NAMES = {"free": "Freely", "ground": "On the ground, and jumps"}


def move_widgets(session: Session) -> list[Widget]:
    travel = setting_slider(session, "travel")
    travel.show, travel.log = lambda times: f"{times:.2f}× · {slide_reading(session)}", True
    drawn = [*(setting_slider(session, name) for name in ("accelerate_s", "brake_s")), travel]
    return [
        Choice("It moves", _MOTION_NAMES, **bound(session, "motion")),
        *(slider.enabled_if(session.gaits) for slider in drawn),
        Label(
            "Travel changes the speed over the ground and not that of the legs. Speed, under Feel, changes both.",
            13,
        ),
        setting_slider(session, "knockback_s"),
        Label("Drive it with the arrow keys or a gamepad. X knocks it back.", 13),
    ]


def jump_widgets(session: Session) -> list[Widget]:
    sliders = (setting_slider(session, name) for name in ON_GROUND)
    return [
        Choice("It moves", _MOTION_NAMES, **bound(session, "motion")).shown_if(
            lambda: session.feel.motion != "ground"
        ),
        *(slider.shown_if(lambda: session.feel.motion == "ground") for slider in sliders),
        Label("On the ground, press Space, or point above its head.", 13),
    ]


def slide_reading(session: Session) -> str:
    feel, gaits = session.feel, session.gaits()
    if gaits is None:
        return ""
    slide = abs(1 - feel.rate_of(gaits.tags[RUN]) / feel.travel)
    px_s = gaits.speeds_px_s[RUN] * feel.speed * feel.travel
    return f"{px_s:.0f} px/s · " + (f"slides {slide:.0%}" if slide > 0.005 else "no slide")
