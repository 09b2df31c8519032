"""Takes a picture with each of several cameras. They take turns, since two may not fit through one USB port."""

from collections.abc import Callable
from functools import partial

from game.camera.devices import Camera
from game.camera.faults import Fault
from game.camera.trial import Trial, try_camera
from game.core.jobs import Job, Jobs

# A phone that is asleep, or a virtual camera with no program behind it, may never answer.
_PATIENCE_S = 25.0


class Survey:
    def __init__(
        self, jobs: Jobs, cameras: list[Camera], on_found: Callable[[Camera, Trial | Fault], None]
    ) -> None:
        self._waiting, self._on_found = cameras, on_found
        self._jobs, self._job = jobs, Job()
        self._waited_s = 0.0

    @property
    def searching(self) -> bool:
        return bool(self._waiting)

    def update(self, dt_s: float) -> None:
        self._waited_s += dt_s
        if self._waiting and not self._job.running:
            work = partial(try_camera, self._waiting[0].source)
            self._job = self._jobs.start(work, self._note, lambda _: self._note(Fault.STALLED))
            self._waited_s = 0.0
        elif self._job.running and self._waited_s > _PATIENCE_S:
            self._job.cancel()
            self._note(Fault.STALLED)

    def _note(self, outcome: Trial | Fault) -> None:
        camera = self._waiting.pop(0)
        if outcome is Fault.MISSING_OR_DENIED and camera.number > 0:
            self._waiting = []
        else:
            self._on_found(camera, outcome)
