"""What every editor shares: a key table that also gives the help, undo, and asking before work is lost."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pygame

from game.core.undo import History
from game.ui.dialogs import confirm
from game.ui.file_dialog import ask_file
from game.ui.widgets import Button
from game.window.app import App
from game.window.letter_keys import FUNCTION_KEYS
from game.window.scene import Scene
from inference.support.outputs import guard_outputs, replace_question

Action = Callable[[], object]


class Objection(NamedTuple):
    """What to ask before leaving, and the two answers."""

    question: str
    leave: str = "Leave"
    stay: str = "Cancel"


class _Chord(NamedTuple):
    key: int
    ctrl: bool
    shift: bool


class EditorScene(Scene, ABC):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._actions: dict[_Chord, Action] = {_chord("Ctrl+Shift+Z"): self.redo}
        self.bind("Ctrl+Z, Ctrl+Y", "Undo, redo", self.undo, self.redo)

    @property
    @abstractmethod
    def history(self) -> History: ...

    def objection(self) -> Objection | None:
        """Why leaving now would lose something, if it would."""
        return None

    def let_go(self) -> None:
        """Ends any drag, before a key changes what was being dragged."""

    def undone(self, state: Any) -> None:
        """Follows an undo or a redo, with the state that it replaced."""

    def bind(self, keys: str, meaning: str, *actions: Action) -> None:
        """Adds a line to the help, and gives each of its keys an action: "K", "Ctrl+O, Ctrl+S" or ", / .".

        With no actions it only tells of something that `handle` does, such as a drag.
        """
        self.keys = (*self.keys, (keys, meaning))
        if actions:
            self._actions.update(zip(map(_chord, re.split(r"\b, | / ", keys)), actions, strict=True))

    def handle(self, event: pygame.Event) -> bool:
        if event.type != pygame.KEYDOWN or self.ui.typing:
            return False
        held = getattr(event, "mod", 0)
        chord = _Chord(
            event.key, bool(held & (pygame.KMOD_CTRL | pygame.KMOD_GUI)), bool(held & pygame.KMOD_SHIFT)
        )
        action = self._actions.get(chord) or self._actions.get(chord._replace(shift=False))
        if action:
            self.let_go()
            action()
        return action is not None

    def undo(self) -> None:
        if self.history.past:
            self.undone(self.history.undo())

    def redo(self) -> None:
        if self.history.future:
            self.undone(self.history.redo())

    def undo_buttons(self, size: float = 14) -> tuple[Button, Button]:
        return (
            Button("Undo", self.undo, size=size, enabled=lambda: self.history.past),
            Button("Redo", self.redo, size=size, enabled=lambda: self.history.future),
        )

    def show_help(self) -> None:
        self.app.chrome.helping = True

    def leave(self, then: Action) -> None:
        if objection := self.objection():
            confirm(self.ui, objection.question, then, objection.leave, objection.stay)
        else:
            then()

    def back(self) -> None:
        self.leave(self.app.pop)

    def request_quit(self) -> None:
        self.leave(self.app.quit)

    def replacing(self, path: Path, in_the_way: list[Path], write: Callable[[bool], object]) -> None:
        """Asks first if `guard_outputs` found anything in the way. `write` is told whether it may replace."""
        if in_the_way:
            confirm(self.ui, replace_question(path, in_the_way), lambda: write(True), "Replace")
        else:
            write(False)

    def ask_output(
        self,
        title: str,
        proposed: Path,
        suffixes: tuple[str, ...],
        write: Callable[[Path, bool], object],
        in_the_way: Callable[[Path], list[Path]] = lambda path: guard_outputs([path], force=True),
    ) -> None:
        """A name with none of the suffixes gets the first. `in_the_way` may raise, to refuse the name."""

        def chosen(path: Path) -> None:
            if not path.name.lower().endswith(suffixes):
                path = path.with_name(path.name + suffixes[0])
            self.replacing(path, in_the_way(path), lambda force: write(path, force))

        ask_file(self.ui, title, chosen, proposed, save=True, suffixes=suffixes)


def _chord(name: str) -> _Chord:
    *held, key_name = name.split("+")
    chord = _Chord(pygame.key.key_code(key_name), "Ctrl" in held, "Shift" in held)
    if chord.key in (*FUNCTION_KEYS, pygame.K_m) and not chord.ctrl:
        raise ValueError(f"{name} belongs to the window, on every screen; bind another key")
    return chord
