"""The puppet being edited, its undo, and the worker that rigs and meshes it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.character.puppets.file import (
    KIND,
    SUFFIX,
    VERSION,
    open_puppet,
    puppet_fields,
    puppet_from,
    save_puppet,
)
from game.character.puppets.preview import Preview
from game.character.saving import FileType, Saving
from game.core.jobs import Job, Jobs
from game.core.undo import History
from inference.puppet.marionette import Marionette, make_marionette
from inference.puppet.puppet import Puppet
from inference.puppet.rigging import jointed

# A step may hold a picture of its own, of about 2 MB.
_UNDO_STEPS = 60
PUPPETS = FileType(KIND, VERSION, "puppets", puppet_fields, puppet_from, save_puppet)


class RigSession:
    def __init__(self, jobs: Jobs, saving: Saving[Puppet]) -> None:
        self.saving = saving
        self.puppet: Puppet | None = None
        self.preview: Preview | None = None
        self.source: Path | None = None
        self.history = History(self._restore, _UNDO_STEPS)
        self._doing = ""
        self._jobs, self._worker = jobs, jobs.worker()
        self._job = self._meshing = Job()
        self._meshed: Puppet | None = None  # the last to be sent for meshing

    @property
    def busy_with(self) -> str:
        return self._doing if self._job.running else ""

    @property
    def unsaved(self) -> bool:
        """A rig that nobody has touched can be made again from its drawing."""
        return self.puppet is not None and self.saving.unsaved(self.puppet)

    @property
    def marionette(self) -> Marionette | None:
        """Only while it matches the latest edit."""
        return self.preview.marionette if self.preview and self.is_meshed else None

    @property
    def proposed_path(self) -> Path:
        source = self.source or Path.cwd() / "hero"
        return self.saving.path or source.with_name(source.stem + SUFFIX)

    def open(self, path: Path) -> None:
        work = partial(open_puppet, path, insist=True)
        self._start(f"Rigging {path.name}", work, lambda puppet: self.begin(puppet, path))

    def begin(self, puppet: Puppet, source: Path | None) -> None:
        if self.puppet:
            self.saving.leave(self.puppet)
        self.puppet, self.source = puppet, source
        self.saving.begin(puppet, source if source and source.suffix.lower() == ".json" else None)
        self._meshing.cancel()
        self.preview = self._meshed = None
        self.history.clear()

    def edit(self, puppet: Puppet, gesture: object = None) -> None:
        if self.puppet and puppet is not self.puppet:
            self.history.record(self.puppet, gesture)
            self.puppet = puppet

    def find_joints(self, kind: str) -> None:
        assert self.puppet
        self._start("Finding the joints", partial(jointed, self.puppet, kind), self.edit)

    def update(self) -> None:
        """Has the latest edit meshed, once the one before is."""
        if self.puppet and self.puppet is not self._meshed and not self._meshing.running:
            self._meshed = self.puppet
            mesh = partial(make_marionette, self.puppet)
            self._meshing = self._jobs.start(mesh, self._show, worker=self._worker)

    @property
    def is_meshed(self) -> bool:
        return self.puppet is self._meshed and not self._meshing.running

    def close(self) -> None:
        if self.puppet:
            self.saving.autosave(self.puppet)
        self.saving.close()

    def _show(self, marionette: Marionette) -> None:
        self.preview = Preview(marionette)

    def _start(self, doing: str, work: Callable[[], Puppet], on_done: Callable[[Puppet], object]) -> None:
        self._job.cancel()
        self._job, self._doing = self._jobs.start(work, on_done, worker=self._worker), doing

    def _restore(self, puppet: Puppet) -> Puppet:
        assert self.puppet
        replaced, self.puppet = self.puppet, puppet
        return replaced
