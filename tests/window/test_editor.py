import pygame
import pytest

from game.core.undo import History
from game.ui.widget import read
from game.ui.widgets import Button
from game.window.editor import EditorScene, Objection
from tests.window.harness import Blank


class Counter(EditorScene):
    def __init__(self, app):
        super().__init__(app)
        self.count, self._history = 0, History(self._restore)
        self.bind(", / .", "Less, more", lambda: self.add(-1), lambda: self.add(1))
        self.bind("Shift+.", "Ten more", lambda: self.add(10))

    @property
    def history(self):
        return self._history

    def objection(self):
        return Objection("Lose the count?") if self.count else None

    def add(self, more):
        self.history.record(self._restore(self.count + more))

    def _restore(self, count):
        replaced, self.count = self.count, count
        return replaced


@pytest.fixture
def counter(app):
    app.push(Blank(app))
    app.push(Counter(app))
    return app.scene


def answer(editor, text):
    buttons = (each for each, *_ in editor.ui.dialog.ui._placed() if isinstance(each, Button))
    next(each for each in buttons if read(each.text) == text).choose()


def test_one_table_gives_the_keys_and_their_help(app, counter):
    ctrl, shift = pygame.KMOD_LCTRL, pygame.KMOD_LSHIFT
    for key, held, count in (
        (".", 0, 1),
        (".", shift, 11),
        (",", shift, 10),
        (".", ctrl, 10),
        ("z", pygame.KMOD_LGUI, 11),
        ("z", ctrl, 1),
        ("z", ctrl | shift, 11),
        ("y", ctrl, 10),
    ):
        app.press(ord(key), held)
        app.step()
        assert counter.count == count
    assert list(dict(counter.keys)) == ["Ctrl+Z, Ctrl+Y", ", / .", "Shift+."]


def test_a_letter_of_the_windows_cannot_be_bound(counter):
    with pytest.raises(ValueError, match="G belongs to the window"):
        counter.bind("G", "Grid", print)


def test_leaving_asks_only_while_something_would_be_lost(app, counter):
    counter.add(1)
    counter.request_quit()
    answer(counter, "Cancel")
    assert app.running
    counter.undo()
    counter.back()
    assert app.depth == 1


def test_a_file_is_replaced_only_when_the_user_says_so(app, counter, tmp_path):
    def save(text):
        counter.ask_output("Save", tmp_path / "count", (".txt",), lambda path, force: path.write_text(text))
        answer(counter, "Save")

    save("first")
    for choice, text in (("Cancel", "first"), ("Replace", "second")):
        save("second")
        answer(counter, choice)
        assert (tmp_path / "count.txt").read_text() == text
