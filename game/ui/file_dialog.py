"""Picks a file or a folder.

pygame_gui has such a dialog, but its sizes are fixed in pixels, it needs a mouse, and it hides "HERO.PNG"
from a search for ".png".
"""

import os
import re
from collections.abc import Callable, Collection, Hashable
from pathlib import Path

from game.render.canvas import Canvas
from game.ui.containers import Panel, Row
from game.ui.dialogs import Card
from game.ui.field import TextField
from game.ui.look import Look
from game.ui.marks import draw_chevron
from game.ui.root import Ui
from game.ui.widget import Widget
from game.ui.widgets import Button, Label
from inference.support.errors import InputError

_MOST_LISTED = 200  # a folder of frames may hold thousands; typing narrows the list


class _Entry(Widget):
    interactive = True

    def __init__(self, path: Path, is_folder: bool, on_pick: Callable[[Path], None]) -> None:
        super().__init__()
        self.path, self.is_folder, self._on_pick = path, is_folder, on_pick

    def height(self, look: Look, width_px: int) -> int:
        return look.px(32)

    def choose(self, part: Hashable = None) -> None:
        self._on_pick(self.path)

    def draw(self, canvas: Canvas, look: Look) -> None:
        rect = self.rect
        if self.hover > 0.3:
            look.panel(canvas, rect, "raised", 8, 255)
        if self.is_folder:
            draw_chevron(canvas, look, (rect.x + look.px(16), rect.centery), (1, 0), "gold")
        place, ink = (rect.x + look.px(32), rect.centery), "gold" if self.is_folder else "text"
        look.text(canvas, self.path.name, place, 16, ink, "midleft", width=rect.width - look.px(40))


class _Listing(Panel):
    def height(self, look: Look, width_px: int) -> int:
        return look.px(340)


class FileDialog(Card):
    width = 780

    def __init__(
        self,
        owner: Ui,
        title: str,
        on_path: Callable[[Path], object],
        start: Path,
        save: bool,
        folders: bool,
        suffixes: Collection[str] | None,
    ) -> None:
        self._on_path, self._save, self._folders = on_path, save, folders
        self._suffixes = tuple(suffix.lower() for suffix in suffixes or ("",))
        start = start.expanduser().absolute()
        self.folder = next((each for each in (start, *start.parents) if each.is_dir()), Path.home())
        self._found: list[tuple[bool, Path]] = []
        self.listing = _Listing(plain=True, gap=2)
        proposed = start.name if save and start != self.folder else ""
        label = "Name" if save else "Type a path, or part of a name"
        self.name = TextField(label, proposed, self._list, lambda _: self._accept())
        accept = Button(
            self._accept_text, self._accept, primary=True, enabled=lambda: folders or self.name.text.strip()
        )
        places = Row(
            Button("Up", lambda: self._enter(self.folder.parent)),
            Button("Home", lambda: self._enter(Path.home())),
            Button("Working folder", lambda: self._enter(Path.cwd())),
        )
        where = Label(
            lambda: str(self.folder) if len(str(self.folder)) < 80 else f"…{str(self.folder)[-78:]}"
        )
        buttons = Row(Button("Cancel", self.dismiss), accept, gap=14)
        super().__init__(owner, title, places, where, self.listing, self.name, buttons, focus=self.name)
        self._enter(self.folder)

    def _accept_text(self) -> str:
        if self._folders and not self.name.text.strip():
            return "Use this folder"
        return "Save" if self._save else "Open"

    def _enter(self, folder: Path, keep_name: bool = True) -> None:
        with os.scandir(folder) as entries:
            found = [(entry.is_dir(), Path(entry)) for entry in entries if not entry.name.startswith(".")]
        found = [each for each in found if each[0] or each[1].name.lower().endswith(self._suffixes)]
        self._found = sorted(found, key=lambda each: (not each[0], _in_counting_order(each[1].name)))
        self.folder = folder
        if not (self._save and keep_name):
            self.name.value = ""
            self.name.blur()
        self._list("")
        if self.ui.by_keys and isinstance(self.ui.focus, _Entry):
            self.ui.set_focus(self.listing.children[0] if self._found else self.name, by_keys=True)

    def _list(self, typed: str) -> None:
        wanted = "" if self._save else typed.strip().lower()
        matches = [each for each in self._found if wanted in each[1].name.lower()]
        rows: list[Widget] = [_Entry(path, is_dir, self._pick) for is_dir, path in matches[:_MOST_LISTED]]
        if len(matches) > _MOST_LISTED:
            rows.append(Label(f"and {len(matches) - _MOST_LISTED} more"))
        self.listing.children = rows or [Label("" if wanted else "Nothing suitable in this folder")]
        self.listing.scrolled_px = 0
        self.ui.arrange()

    def _pick(self, path: Path) -> None:
        if path.is_dir():
            self._enter(path)
        elif self._save:
            self.name.value = path.name
            self.name.blur()
        else:
            self._finish(path)

    def _accept(self) -> None:
        typed = self.name.text.strip().strip("\"'")
        path = Path(os.path.normpath(self.folder / os.path.expanduser(typed)))  # noqa: PTH111 (never raises)
        matches = [row.path for row in self.listing.children if isinstance(row, _Entry)]
        if not typed:
            if self._folders:
                self._finish(self.folder)
        elif path.is_dir():
            self._enter(path, keep_name=False)
        elif path.is_file() or (self._save and path.parent.is_dir()):
            self._finish(path)
        elif matches and not self._save:
            self._pick(matches[0])
        else:
            raise InputError(f"{path.parent}: no such folder" if self._save else f"{path}: no such file")

    def _finish(self, path: Path) -> None:
        self.dismiss()
        if not self._save:
            self.ui.app.protect(path)
        self._on_path(path)


def _in_counting_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name.lower())]


def ask_file(
    ui: Ui,
    title: str,
    on_path: Callable[[Path], object],
    start: Path | None = None,
    save: bool = False,
    folders: bool = False,
    suffixes: Collection[str] | None = None,
) -> None:
    """`start` is a folder to open in, or a file to propose. Asking before overwriting is the caller's job."""
    ui.dialog = FileDialog(ui, title, on_path, start or Path.cwd(), save, folders, suffixes)
