"""The controls of travel and of the jump."""

from game.textures.drawn.roles import RUN
from game.tools.lab.feel_page import bound, setting_slider
from game.tools.lab.session import Session
from game.ui.widget import Widget
from game.ui.widgets import Choice, Label

_MOTION_NAMES = {"free": "Freely", "ground": "On the ground, and jumps"}


def move_widgets(session: Session) -> list[Widget]:
    travel = setting_slider(session, "travel")
    travel.show, travel.log = lambda times: f"{times:.2f}× · {slide_reading(session)}", True
    drawn = [*(setting_slider(session, name) for name in ("accelerate_s", "brake_s")), travel]
    for widget in drawn:
        widget.enabled = lambda: session.gaits() is not None
    return [
        Choice("It moves", _MOTION_NAMES, **bound(session, "motion")),
        *drawn,
        Label(
            "Travel changes the speed over the ground and not that of the legs. Speed, under Feel, changes both.",
            13,
        ),
        setting_slider(session, "knockback_s"),
        Label("Drive it with the arrow keys or a gamepad. X knocks it back.", 13),
    ]


def jump_widgets(session: Session) -> list[Widget]:
    names = ("jump_height", "tap_height", "rise_s", "fall_speed", "top_fall_speed", "air_control")
    sliders = [setting_slider(session, name) for name in (*names, "coyote_s", "buffer_s", "air_jumps")]
    for slider in sliders:
        slider.visible = lambda: session.feel.motion == "ground"
    motion = Choice("It moves", _MOTION_NAMES, **bound(session, "motion"))
    motion.visible = lambda: session.feel.motion != "ground"
    return [motion, *sliders, Label("On the ground, press Space, or point above its head.", 13)]


def slide_reading(session: Session) -> str:
    feel, gaits = session.feel, session.gaits()
    if gaits is None:
        return ""
    slide = abs(1 - feel.rate_of(gaits.tags[RUN]) / feel.travel)
    px_s = gaits.speeds_px_s[RUN] * feel.speed * feel.travel
    return f"{px_s:.0f} px/s · " + (f"slides {slide:.0%}" if slide > 0.005 else "no slide")
