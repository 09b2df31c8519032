"""Saving as the studio and the rig editor show it: the autosave's clock, the notices and the one question."""

import logging
from collections.abc import Callable
from pathlib import Path

from game.character.saving import FileType, Saving, Work
from game.ui.dialogs import choose
from game.window import Scene

_AUTOSAVE_S = 1.0


class Keeper(Saving[Work]):
    def __init__(self, scene: Scene, file_type: FileType) -> None:
        super().__init__(file_type)
        self._ui, self._notify = scene.ui, scene.app.notify
        self._since_autosave_s = 0.0
        self._autosave_failed = False

    def resume(self) -> Work | None:
        work = super().resume()
        for rescued in self.rescued:
            self._notify(f"Another window's unsaved work is kept as {rescued}", 15)
        return work

    def leave(self, work: Work) -> Path | None:
        if kept := super().leave(work):
            self._notify(f"Your unsaved work is kept as {kept}", 8)
        return kept

    def update(self, work: Work, dt_s: float, busy: bool) -> None:
        self._since_autosave_s += dt_s
        if self._since_autosave_s >= _AUTOSAVE_S and not busy:
            self.autosave(work)

    def autosave(self, work: Work) -> None:
        self._since_autosave_s = 0.0
        try:
            super().autosave(work)
        except OSError as error:
            if not self._autosave_failed:
                message = f"Autosave is failing ({error.strerror}); save your work elsewhere"
                logging.getLogger("gazeling").warning(message)
                self._notify(message, 10, error=True)
            self._autosave_failed = True

    def save_or_ask(
        self, work: Work, path: Path, save_as: Callable[[], object], then: Callable[[], object] | None = None
    ) -> None:
        def save() -> None:
            if other := self.save(work, path):
                self._notify(f"Saved {path.name}. The other version is kept as {other.name}", 10)
            else:
                self._notify(f"Saved {path.name}", 2)
            if then:
                then()

        if self.edited_elsewhere(path):
            answers = {"Save mine under another name": save_as, "Replace it, and keep a copy of it": save}
            choose(self._ui, f"{path.name} has been changed since you opened it.", answers)
        else:
            save()
