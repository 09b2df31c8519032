"""A game whose lead is a steered clip: ours, or the user's, prepared in the background."""

from abc import abstractmethod
from dataclasses import replace
from pathlib import Path

from game.scenes.games.cast import Cast
from game.scenes.games.game import Game
from game.window import App
from game.window.jobs import Job, JobFailed, Worker


class ClipGame(Game):
    def __init__(self, clip: Path | None) -> None:
        self.clip = clip
        self._worker = Worker()
        self._cast: Cast | None = None
        self._baking: Job | None = None

    @abstractmethod
    def start_casting(self, worker: Worker) -> Job:
        """A job that gives the `Cast`."""

    def load(self, app: App) -> None:
        self._casting = self.start_casting(self._worker)

    @property
    def cast(self) -> Cast:
        assert self._cast, "the game is not ready"
        return self._cast

    @property
    def ready(self) -> bool:
        if self._cast is None and self._casting.done:
            self._cast = self._casting.result()
            if self.cast.feel.transitions == "generated":
                self._baking = self._worker.submit("game.textures.bridges:bake", self.cast.texture)
        self.collect_inbetweens()
        # A live window plays with cross-fades until the in-betweens come; a repeatable run waits for them.
        return self._cast is not None and not (self._baking and self.app.exact)

    @property
    def progress(self) -> tuple[float, str]:
        job = self._baking or self._casting
        return job.fraction, job.text

    def collect_inbetweens(self) -> bool:
        """True once, when they have been painted and put in `cast`."""
        if not (self._baking and self._baking.done):
            return False
        job, self._baking = self._baking, None
        self._worker.close()
        try:
            self._cast = replace(self.cast, generated=job.result())
        except JobFailed as error:
            self.app.notify(f"Playing without in-betweens. {error}", error=True)
            return False
        return True

    def close(self) -> None:
        self._worker.close()
