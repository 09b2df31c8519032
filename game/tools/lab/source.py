"""The open clip: it is analysed in a worker, opened again when it changes, and its settings are saved."""

from functools import partial
from pathlib import Path

from game.clips import Clip
from game.core.workers import Worker
from game.textures.feel import Feel, feel_path, load_feel, update_feel
from game.textures.inbetweens.generated import Generated
from game.textures.shipped import koi
from game.textures.texture import Texture
from game.tools.lab.watcher import Watcher
from game.tools.lab.work import SheetPreview, open_clip
from game.window import Scene
from game.window.clip_loading import ClipLoading
from inference.subject.weights import ModelMissing
from inference.support.errors import InputError


class OpenClip(ClipLoading):
    """With no path it is our koi, which has a texture and no clip.

    When opening fails, `problem` says why and the last good texture stays.
    """

    def __init__(self, path: Path | None, worker: Worker, scene: Scene) -> None:
        super().__init__(scene.jobs)
        self.path = path
        self.clip: Clip | None = None
        self.texture: Texture | None = None if path else koi()
        self.generated = Generated()
        self.sheet: SheetPreview | None = None
        self.problem = ""
        self.lacks_model = False  # is what the problem is
        self.saved = Feel()
        self.guess: Feel | None = None  # the settings with guessed directions, until they are saved
        self._refused: Feel | None = None
        self._worker, self._app = worker, scene.app
        self._complain = partial(scene.app.notify, seconds=8, error=True)
        self._watcher = Watcher(path) if path else None
        self._opened_as: tuple[object, ...] = ()
        self._baked_for: tuple[object, ...] = ()
        self._reloading = False
        try:
            self.saved = load_feel(path) if path else self.saved
        except InputError as error:
            self._complain(f"{error}. The lab starts from the usual settings")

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
                work = partial(open_clip, self.path, feel, grows=not self._app.exact)
                self.open(work, self._opened, self._failed, self._found, self._worker)
        painted_for = (self.texture, feel.idle_tag, feel.run_tag)
        if paints and self.texture and painted_for != self._baked_for and not self.opening.running:
            self._baked_for = painted_for
            self.bake(self.texture, feel, partial(setattr, self, "generated"), thorough=not self._app.exact)

    def is_open_as(self, feel: Feel) -> bool:
        return feel.sheet in self._opened_as and not self.opening.running and not self.problem

    def reopen(self) -> None:
        """On the next `update`."""
        self._opened_as = ()

    def pause(self) -> None:
        """Stops all work until the next `update`."""
        self.stop_baking()
        if self.opening.running:
            self.opening.cancel()
            self.reopen()

    def stop_baking(self) -> None:
        """The next `update` takes it up again, from what is cached."""
        self.baking.cancel()
        self._baked_for = ()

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
                self._complain(f"{error}. It is set aside, with .unreadable added to its name")
        try:
            self.saved, self.guess, self._refused = update_feel(self.path, before, feel), None, None
        except OSError as error:
            self._refused = feel
            cause = f"{feel_path(self.path).name} cannot be saved ({error.strerror})"
            self._complain(f"{cause}. Copy the clip to a folder of your own, or save a preset")
            return feel
        if self.saved != feel:
            self._app.notify(f"{feel_path(self.path).name} was also edited elsewhere. Both edits are kept", 6)
        return self.saved

    def close(self) -> None:
        self.pause()
        if self._watcher:
            self._watcher.close()

    def _found(self, found: SheetPreview | Texture) -> None:
        if isinstance(found, Texture):
            self.stop_baking()
            self.texture, self.generated = found, Generated()
        else:
            self.sheet = found

    def _opened(self, result: tuple[Clip, Texture]) -> None:
        self.clip, texture = result
        self.problem, self.lacks_model = "", False
        if self.texture is None or texture.key != self.texture.key:
            self.stop_baking()
            self.texture, self.generated = texture, Generated()
        elif texture.marks != self.texture.marks:
            self.texture = texture
        if self._reloading:
            self._app.notify(f"Reloaded {self.name}", 2)

    def _failed(self, error: InputError) -> None:
        self.problem, self.lacks_model = str(error), isinstance(error, ModelMissing)
