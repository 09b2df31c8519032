"""Keeps the painted frames up with the sketches, through a worker process."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from game.clips import Clip
from game.core.jobs import Job, Jobs
from game.tools.inbetween_editor import work
from inference.inbetween.request import Verdict
from inference.support.errors import InputError

Gap = tuple[int, int]


class Easel:
    def __init__(self, jobs: Jobs) -> None:
        self.keys: list[np.ndarray | None] | None = None  # first, last, before and after
        self.frames: list[np.ndarray | None] = []
        self.verdicts: dict[int, Verdict] = {}  # by slot
        self.survey: dict[Gap, Verdict] = {}
        self._unsurveyed: list[Gap] = []
        self._surveyed_frames: Sequence[np.ndarray] = ()
        self._jobs, self._worker = jobs, jobs.worker()
        # The strokes that each slot was last sent to be painted from.
        self._sent: dict[int, np.ndarray | None] = {}
        self._surveying = self._painting = self._reading = self._errand = Job()

    @property
    def busy(self) -> bool:
        return self._painting.running or self._reading.running or self._errand.running

    @property
    def surveying(self) -> bool:
        return bool(self._unsurveyed)

    def begin_survey(self, clip: Clip, gaps: Sequence[Gap]) -> None:
        """Judges these gaps one at a time, whenever there is nothing to paint."""
        self._surveying.cancel()
        self.survey, self._unsurveyed, self._surveyed_frames = {}, list(gaps), clip.frames

    def set_keys(self, clip: Clip, numbers: Sequence[int | None], count: int) -> None:
        self._painting.cancel()
        self._reading.cancel()
        self._sent, self.verdicts, self.frames = {}, {}, [None] * count
        if isinstance(clip.frames, list):
            self.keys = [None if number is None else clip.frames[number] for number in numbers]
        else:
            # Seeking in a video takes too long for the window to wait.
            read, keep = partial(work.read_keys, clip.frames, numbers), partial(setattr, self, "keys")
            self._reading = self._jobs.start(read, keep, self._lose_keys, worker=self._worker)

    def errand(self, make: Callable[[], np.ndarray], on_strokes: Callable[[np.ndarray], object]) -> None:
        self._errand = self._jobs.start(make, on_strokes, worker=self._worker)

    def update(self, sketches: Sequence[np.ndarray | None], first_slot: int) -> None:
        """Sends what is out of date to be painted, or else the next gap to be judged."""
        if self.keys and not self._painting.running and not self._reading.running:
            self._send(self.keys, sketches, first_slot)
        if self._unsurveyed and not self._surveying.running and not self.busy:
            frames, gap = self._surveyed_frames, self._unsurveyed[0]
            if isinstance(frames, list):
                frames, gap = [frames[number] for number in gap], (0, 1)
            judge = partial(work.judge, frames, *gap)
            self._surveying = self._jobs.start(judge, self._judged, self._end_survey, worker=self._worker)

    def is_current(self, sketches: Sequence[np.ndarray | None]) -> bool:
        return not self.busy and not self._stale(sketches) and all(f is not None for f in self.frames)

    def _judged(self, verdict: Verdict) -> None:
        self.survey[self._unsurveyed.pop(0)] = verdict

    def _end_survey(self, error: InputError) -> None:
        self._unsurveyed = []
        self._jobs.on_error(error)

    def _lose_keys(self, error: InputError) -> None:
        self.keys = None
        self._jobs.on_error(error)

    def _painted(self, painted: tuple[int, np.ndarray, Verdict]) -> None:
        slot, frame, verdict = painted
        self.frames[slot], self.verdicts[slot] = frame, verdict

    def _stale(self, sketches: Sequence[np.ndarray | None]) -> list[int]:
        return [
            n for n, strokes in enumerate(sketches) if n not in self._sent or self._sent[n] is not strokes
        ]

    def _send(self, keys: Sequence, sketches: Sequence[np.ndarray | None], first_slot: int) -> None:
        if stale := sorted(self._stale(sketches), key=lambda slot: slot != first_slot):
            self._sent |= {slot: sketches[slot] for slot in stale}
            wanted = [(slot, (slot + 1) / (len(sketches) + 1), sketches[slot]) for slot in stale]
            paint = partial(work.paint, keys, wanted)
            self._painting = self._jobs.start(paint, on_partial=self._painted, worker=self._worker)
