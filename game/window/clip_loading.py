"""How every screen opens a clip and bakes its in-betweens, without making the window wait."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from game.clips.clip import Frame
from game.core.jobs import Job, Jobs, OnError, Result, give_up, ignore
from game.core.workers import Worker
from game.textures.feel import Feel
from game.textures.inbetweens.baking import QUICK, THOROUGH, bake
from game.textures.inbetweens.generated import Generated
from game.textures.texture import Texture
from inference.support.errors import InputError


class ClipLoading:
    def __init__(self, jobs: Jobs) -> None:
        self.opening = self.baking = Job()
        self._jobs = jobs
        self._glimpse: Frame | None = None
        self._grew = False

    @property
    def busy(self) -> bool:
        return self.opening.running or self.baking.running

    @property
    def job(self) -> Job:
        """The one whose progress to show."""
        return self.baking if self.baking.running else self.opening

    @property
    def growing(self) -> bool:
        """Whether the latest texture is of part of the clip, and more is to come."""
        return self._grew and self.opening.running

    @property
    def glimpse(self) -> Frame | None:
        """The latest cut-out of a subject that is being followed, until there is a texture to play."""
        return self._glimpse if self.opening.running and not self._grew else None

    def open(
        self,
        work: Callable[..., Result],
        on_opened: Callable[[Result], object],
        on_error: OnError = give_up,
        on_found: Callable[[Any], object] = ignore,
        worker: Worker | None = None,
    ) -> None:
        """`work` reads the clip as the screen needs it. What it emits goes to `on_found`, unless it is a cut-out."""

        def note(found: object) -> None:
            if isinstance(found, np.ndarray):
                self._glimpse = found
            else:
                self._grew = self._grew or isinstance(found, Texture)
                on_found(found)

        self.opening.cancel()
        self._glimpse, self._grew = None, False
        self.opening = self._jobs.start(work, on_opened, on_error, note, worker)

    def bake(
        self,
        texture: Texture,
        feel: Feel,
        on_baked: Callable[[Generated], object],
        thorough: bool = False,
        worker: Worker | None = None,
    ) -> None:
        """A thorough bake takes minutes, so it hands over what it has as it goes."""
        self.baking.cancel()
        work = partial(bake, texture, feel, THOROUGH if thorough else QUICK)
        self.baking = self._jobs.start(work, on_baked, self._fade, on_baked if thorough else ignore, worker)

    def _fade(self, error: InputError) -> None:
        self._jobs.on_error(InputError(f"Cuts are cross-faded, as no in-betweens could be painted: {error}"))
