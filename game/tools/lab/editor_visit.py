"""The trip to the in-between editor. What is kept there goes into a copy beside the artist's file."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from game.clips import Clip, SheetOptions
from game.clips.subject.choice import SubjectChoice
from game.core.jobs import Job
from game.textures.feel import Feel, feel_path, update_feel
from game.tools.lab.session import Session
from game.tools.lab.work import keep_copy
from game.ui.file_dialog import ask_file
from game.window import Scene
from inference.support.errors import InputError

_SUFFIX = "-inbetweens"


class EditorVisit:
    def __init__(self, session: Session, editor: Callable[..., Scene]) -> None:
        self.saving = Job()
        self._session, self._editor = session, editor
        self._worker = session.scene.jobs.worker()
        self._kept: Clip | None = None
        self._folder: Path | None = None
        self._origin = session.source, session.tuning

    @property
    def possible(self) -> bool:
        clip = self._session.source.clip
        return clip is not None and len(clip.frames) > 1 and not self.saving.running

    def begin(self) -> None:
        session = self._session
        if session.source.clip is None:
            return
        if session.source.path != self._folder:
            self._folder = None
        shown = session.panes.pane.frame if session.panes.pane else 0
        frame = session.selection[0] if session.selection else shown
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

    def _save(self, folder: Path, force: bool = False) -> None:
        assert self._kept
        self._folder = folder
        self.saving = self._session.scene.jobs.start(
            partial(keep_copy, self._kept, folder, force),
            partial(self._carry_on, folder),
            partial(self._ask_elsewhere, folder),
            worker=self._worker,
        )

    def _carry_on(self, folder: Path, set_aside: str) -> None:
        """With the last copy to be written, unless another clip has been opened since."""
        if set_aside:
            self._session.app.notify(set_aside, 20)
        if self.saving.running:
            return
        session, (source, tuning) = self._session, self._origin
        # The copy holds the tags and the timing, and its frames have new numbers.
        feel = replace(tuning.feels[0], sheet=SheetOptions(), banned=(), subject=SubjectChoice())
        try:
            update_feel(folder, source.saved if source.path == folder else Feel(), feel)
        except OSError as error:
            raise InputError(str(error)) from error
        if session.source is source:
            session.open(folder)
        session.app.notify(f"The new frames are kept in {folder.name}. The original is as it was", 6)

    def _ask_elsewhere(self, folder: Path, error: InputError) -> None:
        if not self.saving.running:
            self._session.app.show_error(error)
            start, self._folder = Path.home() / folder.name, None
            ask_file(self._session.ui, "Where shall the new frames be kept?", self._save, start, save=True)
