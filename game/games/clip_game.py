"""A game whose lead is a steered clip, which is analysed and given in-betweens in the background."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from game.core.jobs import Jobs
from game.games.cast import Cast, LeadPart, cast_clip
from game.games.game import Game, Lead
from game.textures.inbetweens.generated import Generated
from game.window import App
from game.window.clip_loading import ClipLoading


class ClipGame(Game):
    def __init__(self, lead: "Lead | Cast", part: LeadPart) -> None:
        """`lead` is a clip or a character to fit to the part, or one that is ready to play."""
        self._lead, self._part = lead, part
        self._newest: Cast | None = None  # of a filmed lead, it may have grown past the one in play
        # A game may outlive its scene, as in the booth, so its jobs are its own.
        self._jobs = Jobs(lambda error: self.app.show_error(error))
        self._loading, self._worker = ClipLoading(self._jobs), self._jobs.worker()

    def load(self, app: App) -> None:
        super().load(app)
        if isinstance(self._lead, Path):
            work = partial(cast_clip, self._lead, self._part)
        elif self._lead and not isinstance(self._lead, Cast):
            from game.games.character_cast import cast_character

            work = partial(cast_character, self._lead, self._part)
        else:
            return
        self._loading.open(work, self._take, on_found=self._note, worker=self._worker)

    @property
    def cast(self) -> Cast:
        assert isinstance(self._lead, Cast), "the game is not ready"
        return self._lead

    @property
    def ready(self) -> bool:
        self.collect_inbetweens()
        # A live window plays with cross-fades until the in-betweens come; a repeatable run waits for them.
        return isinstance(self._lead, Cast) and not (self._loading.busy and self.app.exact)

    @property
    def progress(self) -> tuple[float, str]:
        return self._loading.job.fraction, self._loading.job.text

    def collect_inbetweens(self) -> bool:
        """True once, when they have been painted and put in `cast`."""
        before = self._lead
        if self._loading.busy:
            self._jobs.deliver()
            if not self._loading.busy:
                self._worker.close()
        return self._lead is not before

    def recast(self) -> bool:
        before, self._lead = self._lead, self._newest or self._lead
        return self._lead is not before

    def close(self) -> None:
        self._jobs.close()

    def _note(self, cast: Cast) -> None:
        """A round keeps the texture that it began with."""
        self._newest = cast
        if not isinstance(self._lead, Cast) or self._lead.texture is cast.texture:
            self._lead = cast

    def _take(self, cast: Cast) -> None:
        def add(generated: Generated) -> None:
            self._note(replace(cast, generated=generated))

        self._note(cast)
        if cast.feel.transitions == "generated":
            self._loading.bake(cast.texture, cast.feel, add, worker=self._worker)
