"""The controls of motion, which act on the selected pane."""

from functools import partial
from typing import Any

from game.textures.feel import feel_path
from game.tools.lab.presets import BUILT_IN, load_presets, save_preset
from game.tools.lab.session import Session
from game.tools.lab.tuning import motion_of
from game.tools.lab.wording import CONTROLLER_NAMES, CONTROLS, LETTERS, TRANSITION_NAMES
from game.ui.containers import Row
from game.ui.dialogs import ask_text, confirm
from game.ui.widget import Widget
from game.ui.widgets import Button, Choice, Label, Slider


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


class FeelPage:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._own = load_presets()

    def widgets(self) -> list[Widget]:
        session, panes = self._session, self._session.panes

        speed = setting_slider(session, "speed")
        speed.show, speed.log = self._speed_reading, True
        turn = setting_slider(session, "turn_deg_s")
        turn.enabled = lambda: session.source.texture is not None and session.source.texture.view == "top"
        blend = setting_slider(session, "blend_s")
        blend.enabled = lambda: session.feel.transitions != "cut"
        promote = Button(lambda: f"Make {LETTERS[panes.selected]} the saved pane", self._promote, size=15)
        promote.visible = lambda: panes.selected > 0
        saved = Label(self._saving_note, 13)
        saved.visible = lambda: panes.selected == 0
        delete = Button("Delete", self._delete_preset, size=14)
        delete.enabled = lambda: self._preset_name() in self._own
        letters = {number: f"Pane {letter}" for number, letter in enumerate(LETTERS)}
        return [
            Choice(
                "", lambda: dict(list(letters.items())[: panes.count]), lambda: panes.selected, self._select
            ),
            Choice("Controller", CONTROLLER_NAMES, **bound(session, "controller")),
            speed,
            setting_slider(session, "responsiveness"),
            turn,
            Choice("Across a cut", TRANSITION_NAMES, **bound(session, "transitions")),
            blend,
            Choice("Preset", lambda: list(BUILT_IN | self._own), self._preset_name, self._apply_preset),
            Row(Button("Save as preset…", self._name_preset, size=14), delete),
            promote,
            saved,
        ]

    def _select(self, pane: int) -> None:
        self._session.panes.selected = pane

    def _promote(self) -> None:
        self._session.tuning.promote(self._session.panes.selected)
        self._select(0)

    def _saving_note(self) -> str:
        if path := self._session.source.path:
            return f"Pane A is saved as {feel_path(path).name}, beside the clip. The play command uses it."
        return "Open a clip of your own, and pane A is saved beside it."

    def _speed_reading(self, speed: float) -> str:
        pane = self._session.panes.pane
        return (
            f"{speed:.2f}× · {pane.crowd.top_px_s:.0f} px/s"
            if pane and pane.crowd.top_px_s
            else f"{speed:.2f}×"
        )

    def _preset_name(self) -> str:
        motion = motion_of(self._session.feel)
        presets = reversed((BUILT_IN | self._own).items())
        return next((name for name, preset in presets if preset == motion), "Not saved")

    def _apply_preset(self, name: str) -> None:
        self._session.change(**(BUILT_IN | self._own)[name])

    def _name_preset(self) -> None:
        def named(name: str) -> None:
            if name in load_presets():
                confirm(self._session.ui, f'Replace the preset "{name}"?', partial(save, name), "Replace")
            else:
                save(name)

        def save(name: str) -> None:
            self._own = save_preset(name, self._session.feel)

        ask_text(self._session.ui, "A name for these settings", named)

    def _delete_preset(self) -> None:
        def delete() -> None:
            self._own = save_preset(name, None)

        name = self._preset_name()
        confirm(self._session.ui, f'Delete the preset "{name}"?', delete, "Delete")
