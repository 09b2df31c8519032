"""The controls of travel: free or on the ground, the jump, and how fast it goes for its stride."""

from collections.abc import Callable

from game.textures.drawn.roles import RUN
from game.tools.lab.feel_page import bound
from game.tools.lab.session import Session
from game.tools.lab.wording import READINGS
from game.ui.widget import Widget
from game.ui.widgets import Choice, Label, Slider

_MOTION_NAMES = {"free": "Freely", "ground": "On the ground, and jumps"}


def move_widgets(session: Session) -> list[Widget]:
    def slider(label: str, name: str, low: float, high: float, step: float) -> Slider:
        return Slider(label, low=low, high=high, step=step, show=READINGS[name], **bound(session, name))

    def with_more(widget: Slider, more: Callable[[float], str]) -> Slider:
        plain = widget.show
        widget.show = lambda value: f"{plain(value) if plain else ''} · {more(value)}"
        return widget

    def height_px(bodies: float) -> str:
        crowd = session.panes.pane.crowd if session.panes.pane else None
        return f"{bodies * crowd.body.height / crowd.scale if crowd else 0:.0f} px"

    def on_ground() -> bool:
        return session.feel.motion == "ground"

    def is_drawn() -> bool:
        return session.gaits() is not None

    jumping: list[Widget] = [
        with_more(slider("Jump height", "jump_height", 0.2, 4, 0.05), height_px),
        slider("Time to the top", "rise_s", 0.1, 1, 0.01),
        with_more(
            slider("Fall speed", "fall_speed", 0.4, 3, 0.05),
            lambda times: f"down in {READINGS['rise_s'](session.feel.rise_s / times)}",
        ),
    ]
    running = [
        slider("Air control", "air_control", 0, 1, 0.05),
        slider("Time to full speed", "accelerate_s", 0.01, 1, 0.01),
        slider("Time to stop", "brake_s", 0.01, 1, 0.01),
    ]
    hint = Label("Point above its head and it jumps; the dots are the arc of its feet at full speed.", 13)
    for widget in (*jumping, *running, hint):
        widget.visible = on_ground
    travel = with_more(slider("Travel", "travel", 0.25, 4, 0.05), lambda _: slide_reading(session))
    travel.log = True
    note = Label(
        "Travel changes the speed over the ground and not that of the legs. Speed, under Feel, changes both.",
        13,
    )
    travel.visible = note.visible = is_drawn
    for widget in running:
        widget.enabled = is_drawn
    return [
        Choice("It moves", _MOTION_NAMES, **bound(session, "motion")),
        *jumping,
        *running,
        travel,
        hint,
        note,
    ]


def slide_reading(session: Session) -> str:
    feel, gaits = session.feel, session.gaits()
    if gaits is None:
        return ""
    slide = abs(1 - feel.rate_of(gaits.tags[RUN]) / feel.travel)
    px_s = gaits.speeds_px_s[RUN] * feel.speed * feel.travel
    return f"{px_s:.0f} px/s · " + (f"slides {slide:.0%}" if slide > 0.005 else "no slide")
