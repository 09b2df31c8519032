"""The trip to the in-between editor. What is kept there goes into a copy beside the artist's file."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from game.clips import Clip, SheetOptions
from game.clips.subject.choice import SubjectChoice
from game.core.jobs import Job, Worker
from game.textures.feel import Feel, feel_path, update_feel
from game.tools.lab.session import Session
from game.tools.lab.source import WORK
from game.ui.file_dialog import ask_file
from game.window import Scene
from inference.support.errors import InputError

_SUFFIX = "-inbetweens"


class EditorVisit:
    def __init__(self, session: Session, editor: Callable[..., Scene]) -> None:
        self.saving: Job | None = None
        self._session, self._editor = session, editor
        self._worker = Worker()
        self._kept: Clip | None = None
        self._folder: Path | None = None
        self._origin = session.source, session.tuning

    def begin(self) -> None:
        session = self._session
        if session.source.clip is None or self.saving:
            return
        if session.source.path != self._folder:
            self._folder = None
        frame = (
            session.selection[0]
            if session.selection
            else session.panes.pane.frame
            if session.panes.pane
            else 0
        )
        session.source.stop_baking()  # the editor needs the processor
        session.app.push(self._editor(session.app, session.source.clip, self.keep, frame))

    def keep(self, clip: Clip) -> None:
        """Saves at once, so that the frames outlive the window. A copy made in this sitting is reused."""
        self._kept, self._origin = clip, (self._session.source, self._session.tuning)
        if self._folder:
            self._save(self._folder, force=True)
        else:
            stem = clip.name.split(_SUFFIX)[0] + _SUFFIX
            names = (stem if count == 1 else f"{stem}-{count}" for count in itertools.count(1))
            paths = (self._session.folder / name for name in names)
            self._save(next(path for path in paths if not (path.exists() or feel_path(path).exists())))

    def update(self) -> None:
        """Once the copy is written, the lab carries on with it, unless another clip has been opened since."""
        if not (self.saving and self.saving.done and self._folder):
            return
        job, self.saving, session = self.saving, None, self._session
        source, tuning = self._origin
        try:
            if set_aside := job.result():
                session.app.notify(set_aside, 20)
            # The copy holds the tags and the timing, and its frames have new numbers.
            feel = replace(tuning.feels[0], sheet=SheetOptions(), banned=(), subject=SubjectChoice())
            update_feel(self._folder, source.saved if source.path == self._folder else Feel(), feel)
        except (InputError, OSError) as error:
            session.app.notify(str(error), 8, error=True)
            start, self._folder = Path.home() / self._folder.name, None
            ask_file(session.ui, "Where shall the new frames be kept?", self._save, start, save=True)
            return
        if session.source is source:
            session.open(self._folder)
        session.app.notify(f"The new frames are kept in {self._folder.name}. The original is as it was", 6)

    def close(self) -> None:
        if self.saving:
            self.saving.wait()
        self._worker.close()

    def _save(self, folder: Path, force: bool = False) -> None:
        self._folder = folder
        self.saving = self._worker.submit(f"{WORK}:keep_copy", self._kept, folder, force)
