"""The puppet being edited, its undo, and the worker that rigs and meshes it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from game.character.puppets.file import KIND, SUFFIX, VERSION, puppet_fields, puppet_from
from game.character.puppets.preview import Preview
from game.character.saving import FileType, Saving
from game.core.jobs import Job, Worker
from game.core.undo import History
from inference.puppet.marionette import Marionette
from inference.puppet.puppet import Puppet

# A step may hold a picture of its own, of about 2 MB.
_UNDO_STEPS = 60
PUPPETS = FileType(KIND, VERSION, "puppets", puppet_fields, puppet_from)


class RigSession:
    def __init__(self, saving: Saving[Puppet]) -> None:
        self.saving = saving
        self.puppet: Puppet | None = None
        self.preview: Preview | None = None
        self.source: Path | None = None
        self.history = History(self._restore, _UNDO_STEPS)
        self.busy_with = ""
        self._worker = Worker()
        self._job: Job | None = None
        self._on_done: Callable[[Any], object] = print
        self._meshing: tuple[Puppet, Job] | None = None
        self._meshed: Puppet | None = None

    @property
    def unsaved(self) -> bool:
        """A rig that nobody has touched can be made again from its drawing."""
        return self.puppet is not None and self.saving.unsaved(self.puppet)

    @property
    def marionette(self) -> Marionette | None:
        """Only while it matches the latest edit."""
        return self.preview.marionette if self.preview and self._meshed is self.puppet else None

    @property
    def proposed_path(self) -> Path:
        source = self.source or Path.cwd() / "hero"
        return self.saving.path or source.with_name(source.stem + SUFFIX)

    def open(self, path: Path) -> None:
        self._start(
            f"Rigging {path.name}",
            lambda puppet: self.begin(puppet, path),
            "game.character.puppets.file:open_puppet",
            path,
        )

    def begin(self, puppet: Puppet, source: Path | None) -> None:
        if self.puppet:
            self.saving.leave(self.puppet)
        self.puppet, self.source = puppet, source
        self.saving.begin(puppet, source if source and source.suffix.lower() == ".json" else None)
        self.preview = self._meshing = self._meshed = None
        self.history.clear()

    def edit(self, puppet: Puppet, gesture: object = None) -> None:
        if self.puppet and puppet is not self.puppet:
            self.history.record(self.puppet, gesture)
            self.puppet = puppet

    def find_joints(self, kind: str) -> None:
        self._start("Finding the joints", self.edit, "inference.puppet.rigging:jointed", self.puppet, kind)

    def poll(self) -> None:
        """Takes in finished work, and raises its InputError."""
        if self._job and self._job.done:
            job, self._job, self.busy_with = self._job, None, ""
            self._on_done(job.result())
        if self._meshing and self._meshing[1].done:
            (self._meshed, job), self._meshing = self._meshing, None
            self.preview = Preview(job.result())
        if self.puppet and self.puppet is not self._meshed and not self._meshing:
            self._meshing = (
                self.puppet,
                self._worker.submit("inference.puppet.marionette:make_marionette", self.puppet),
            )

    @property
    def is_settled(self) -> bool:
        return not self._job and self.puppet is self._meshed

    def close(self) -> None:
        if self.puppet:
            self.saving.autosave(self.puppet)
        self.saving.close()
        self._worker.close()

    def _start(self, text: str, on_done: Callable[[Any], object], function: str, *args: Any) -> None:
        self._job, self._on_done, self.busy_with = self._worker.submit(function, *args), on_done, text

    def _restore(self, puppet: Puppet) -> Puppet:
        assert self.puppet
        replaced, self.puppet = self.puppet, puppet
        return replaced
