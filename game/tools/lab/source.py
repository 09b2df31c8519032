"""The open clip: it is analysed in a worker, opened again when it changes, and its settings are saved."""

from pathlib import Path

from game.clips import Clip
from game.clips.clip import Frame
from game.core.jobs import Job, Worker, start_job
from game.textures.feel import Feel, feel_path, load_feel, update_feel
from game.textures.inbetweens.baking import QUICK, THOROUGH
from game.textures.inbetweens.generated import Generated
from game.textures.shipped import koi
from game.textures.texture import Texture
from game.tools.lab.watcher import Watcher
from game.tools.lab.work import SheetPreview
from game.window import App
from inference.subject.weights import ModelMissing
from inference.support.errors import InputError

WORK = "game.tools.lab.work"


class OpenClip:
    """With no path it is our koi, which has a texture and no clip.

    When opening fails, `problem` says why and the last good texture stays.
    """

    def __init__(self, path: Path | None, worker: Worker, app: App) -> None:
        self.path = path
        self.clip: Clip | None = None
        self.texture: Texture | None = None if path else koi()
        self.generated = Generated()
        self.sheet: SheetPreview | None = None
        self.problem = ""
        self.lacks_model = False  # is what the problem is
        self.glimpse: Frame | None = None  # of the subject that is being followed
        self.opening: Job | None = None
        self.baking: Job | None = None
        self.saved = Feel()
        self.guess: Feel | None = None  # the settings with guessed directions, until they are saved
        self._refused: Feel | None = None
        self._worker = worker
        self._notify = app.notify
        self._watcher = Watcher(path) if path else None
        self._opened_as: tuple[object, ...] = ()
        self._baked_for: tuple[object, ...] = ()
        self._budget = QUICK if app.exact else THOROUGH
        self._reloading = False
        try:
            self.saved = load_feel(path) if path else self.saved
        except InputError as error:
            app.notify(f"{error}. The lab starts from the usual settings", 8, error=True)

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Koi"

    def update(self, feel: Feel, paints: bool) -> None:
        """`paints` is whether any pane shows in-betweens."""
        if self.path and self._watcher:
            wanted = (self._watcher.saves, feel.sheet, feel.cutout, feel.view, feel.subject)
            if wanted != self._opened_as:
                self._reloading = bool(self._opened_as) and wanted[0] != self._opened_as[0]
                self._opened_as = wanted
                self.opening = self._worker.latest(f"{WORK}:open_clip", self.path, feel)
        if self.opening:
            self._collect_opened(self.opening)
        painted_for = (self.texture, feel.idle_tag, feel.run_tag)
        if paints and self.texture and painted_for != self._baked_for and not self.opening:
            self.stop_baking()
            self._baked_for = painted_for
            self.baking = start_job("game.textures.inbetweens.baking:bake", self.texture, feel, self._budget)
        if self.baking:
            self._collect_inbetweens(self.baking)

    def is_open_as(self, feel: Feel) -> bool:
        return feel.sheet in self._opened_as and not self.opening and not self.problem

    def reopen(self) -> None:
        """On the next `update`."""
        self._opened_as = ()

    def pause(self) -> None:
        """Stops all work until the next `update`."""
        self.stop_baking()
        if self.opening:
            self.opening.cancel()
            self.opening = None
            self.reopen()

    def stop_baking(self) -> None:
        """The next `update` takes it up again, from what is cached."""
        if self.baking:
            self.baking.cancel()
        self.baking, self._baked_for = None, ()

    def save(self, feel: Feel) -> Feel:
        """Returns `feel` with whatever else has been changed in the file."""
        if not self.path or feel in (self.guess or self.saved, self._refused):
            return feel
        before = self.saved
        try:
            # A guess gives way to a layout that somebody has saved since.
            if load_feel(self.path).sheet.cuts and self.guess:
                before = self.guess
        except InputError as error:
            if not isinstance(error.__cause__, OSError):
                self._notify(f"{error}. It is set aside, with .unreadable added to its name", 8, error=True)
        try:
            self.saved, self.guess, self._refused = update_feel(self.path, before, feel), None, None
        except OSError as error:
            self._refused = feel
            cause = f"{feel_path(self.path).name} cannot be saved ({error.strerror})"
            self._notify(f"{cause}. Copy the clip to a folder of your own, or save a preset", 8, error=True)
            return feel
        if self.saved != feel:
            self._notify(f"{feel_path(self.path).name} was also edited elsewhere. Both edits are kept", 6)
        return self.saved

    def close(self) -> None:
        self.pause()
        if self._watcher:
            self._watcher.close()

    def _collect_opened(self, job: Job) -> None:
        done = job.done
        for found in job.take():
            if isinstance(found, SheetPreview):
                self.sheet = found
            else:
                self.glimpse = found
        if not done:
            return
        self.opening, self.glimpse, self.lacks_model = None, None, False
        try:
            self.clip, texture = job.result()
        except InputError as error:
            self.problem, self.lacks_model = str(error), isinstance(error, ModelMissing)
            return
        self.problem = ""
        if self.texture is None or texture.key != self.texture.key:
            self.stop_baking()
            self.texture, self.generated = texture, Generated()
        if self._reloading:
            self._notify(f"Reloaded {self.name}", 2)

    def _collect_inbetweens(self, job: Job) -> None:
        for partial in job.take():
            self.generated = partial
        if job.done:
            self.baking = None
            try:
                self.generated = job.result()
            except InputError as error:
                self._notify(f"Cuts are cross-faded, as no in-betweens could be painted: {error}", error=True)
