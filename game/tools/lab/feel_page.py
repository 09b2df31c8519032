"""The controls of motion, which act on the selected pane."""

from functools import partial
from typing import Any

from game.textures.feel import Feel, feel_path
from game.tools.lab.presets import BUILT_IN, load_presets, save_preset
from game.tools.lab.session import Session
from game.tools.lab.tuning import motion_of
from game.tools.lab.wording import CONTROLLER_NAMES, CONTROLS, LETTERS, TRANSITION_NAMES
from game.ui.containers import Row
from game.ui.dialogs import ask_text, confirm
from game.ui.widget import Widget
from game.ui.widgets import Button, Choice, Label, Slider, attribute


def bound(session: Session, name: str) -> dict[str, Any]:
    """The arguments that tie a widget to one of the settings."""
    return {
        "value": lambda: getattr(session.feel, name),
        "on_change": lambda value: session.change(**{name: value}),
    }


def setting_slider(session: Session, name: str) -> Slider:
    label, _, low, high, step, reading = CONTROLS[name]

    def change(value: float) -> None:
        session.change(**{name: round(value) if step >= 1 else value})

    return Slider(label, lambda: getattr(session.feel, name), low, high, change, step=step, show=reading)


def feel_widgets(session: Session) -> list[Widget]:
    panes = session.panes

    def promote() -> None:
        session.tuning.promote(panes.selected)
        panes.selected = 0

    def saving_note() -> str:
        if path := session.source.path:
            return f"Pane A is saved as {feel_path(path).name}, beside the clip. The play command uses it."
        return "Open a clip of your own, and pane A is saved beside it."

    def speed_reading(speed: float) -> str:
        px_s = panes.pane.crowd.top_px_s if panes.pane else 0
        return f"{speed:.2f}× · {px_s:.0f} px/s" if px_s else f"{speed:.2f}×"

    speed = setting_slider(session, "speed")
    speed.show, speed.log = speed_reading, True
    turn = setting_slider(session, "turn_deg_s")
    make_saved = Button(lambda: f"Make {LETTERS[panes.selected]} the saved pane", promote, size=15)
    return [
        Choice(
            "", lambda: {n: f"Pane {LETTERS[n]}" for n in range(panes.count)}, **attribute(panes, "selected")
        ),
        Choice("Controller", CONTROLLER_NAMES, **bound(session, "controller")),
        speed,
        setting_slider(session, "responsiveness"),
        turn.enabled_if(lambda: session.texture and session.texture.view == "top"),
        Choice("Across a cut", TRANSITION_NAMES, **bound(session, "transitions")),
        setting_slider(session, "blend_s").enabled_if(lambda: session.feel.transitions != "cut"),
        *_preset_widgets(session),
        make_saved.shown_if(lambda: panes.selected > 0),
        Label(saving_note, 13).shown_if(lambda: panes.selected == 0),
    ]


def _preset_widgets(session: Session) -> list[Widget]:
    own = load_presets()

    def current() -> str:
        motion, presets = motion_of(session.feel), reversed((BUILT_IN | own).items())
        return next((name for name, preset in presets if preset == motion), "Not saved")

    def store(name: str, feel: Feel | None) -> None:
        nonlocal own
        own = save_preset(name, feel)

    def named(name: str) -> None:
        if name in load_presets():
            confirm(session.ui, f'Replace the preset "{name}"?', lambda: store(name, session.feel), "Replace")
        else:
            store(name, session.feel)

    def ask_delete() -> None:
        confirm(session.ui, f'Delete the preset "{current()}"?', partial(store, current(), None), "Delete")

    save = Button(
        "Save as preset…", lambda: ask_text(session.ui, "A name for these settings", named), size=14
    )
    return [
        Choice(
            "Preset",
            lambda: list(BUILT_IN | own),
            current,
            lambda name: session.change(**(BUILT_IN | own)[name]),
        ),
        Row(save, Button("Delete", ask_delete, size=14, enabled=lambda: current() in own)),
    ]
