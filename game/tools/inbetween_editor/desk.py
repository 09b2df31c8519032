"""The new frames of one cycle: a worker paints and judges them, and every change is saved and can be undone."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from game.clips.clip import Clip, Frame
from game.clips.review import Draft, even_times, latest, load_review, review_path, save_gap
from game.core.jobs import Job, Jobs, give_up
from game.core.undo import History
from game.tools.inbetween_editor import work
from game.tools.inbetween_editor.work import OpenCycle, OpenGap
from inference.support.errors import InputError

_UNDO_STEPS = 100


class Slot(NamedTuple):
    gap: OpenGap
    time: Fraction


# What some slots held. None is a frame that the user has not touched.
Changes = dict[Slot, Draft | None]


class Desk:
    def __init__(self, clip: Clip, jobs: Jobs) -> None:
        self.clip, self.review = clip, load_review(clip)
        self.cycle: OpenCycle | None = None
        self.count = 1
        self.faults: dict[Slot, str | None] = {}
        self.history = History(self._restore, _UNDO_STEPS)
        self.unsaved: set[str] = set()
        self._guesses: dict[Slot, Draft] = {}
        self._resketched: set[Slot] = set()
        self._jobs, self._worker = jobs, jobs.worker()
        self._opening = self._painting = Job()

    @property
    def slots(self) -> list[Slot]:
        gaps = [(gap, self.review.get(gap.name, {})) for gap in (self.cycle.gaps if self.cycle else ())]
        return [Slot(gap, at) for gap, own in gaps for at in sorted({*own, *even_times(own, self.count)})]

    def open(self, order: list[int], shown: int, then: Callable[[], object]) -> None:
        def opened(cycle: OpenCycle) -> None:
            self.cycle, self.faults, self._guesses = cycle, {}, {}
            self.history.clear()
            then()

        self._opening.cancel()
        read, failed = partial(work.open_cycle, self.clip, order, shown), None if self.cycle else give_up
        self._opening = self._jobs.start(read, opened, failed, worker=self._worker)

    def draft(self, slot: Slot) -> Draft | None:
        return self._own(slot) or self._guesses.get(slot)

    def passed(self) -> list[Slot]:
        """Those that await review, and in which the judge found no fault."""
        return [slot for slot in self.slots if self.mark(slot) == "passed"]

    def mark(self, slot: Slot) -> str:
        """The user's choice, or else the judge's."""
        draft = self.draft(slot)
        if draft and draft.choice != "waiting":
            return draft.choice
        if slot not in self.faults:
            return "painting…"
        return "doubtful" if self.faults[slot] else "passed"

    def playing(self, time_s: float) -> Frame:
        """The loop as it would be if all that is not rejected were accepted."""
        gaps = self.cycle.gaps if self.cycle else []
        ends_s = np.cumsum([gap.seconds for gap in gaps])
        at = int(np.searchsorted(ends_s, time_s % ends_s[-1]))
        time = 1 - (ends_s[at] - time_s % ends_s[-1]) / gaps[at].seconds
        drafts = {slot.time: draft for slot, draft in self._drafts(self.slots) if slot.gap is gaps[at]}
        shown = latest(drafts, time, ("waiting", "accepted"))
        return gaps[at].first if shown is None else drafts[shown].picture

    def choose(self, slots: list[Slot], choice: str) -> None:
        self.change({slot: replace(draft, choice=choice) for slot, draft in self._drafts(slots)})

    def change(self, changes: Changes, gesture: object = None) -> None:
        if changes:
            self.history.record(self._restore(changes), gesture)

    def sketch_from(self, slot: Slot, make: Callable[[], np.ndarray]) -> None:
        def sketched(strokes: np.ndarray) -> None:
            if draft := self.draft(slot):
                self.change({slot: replace(draft, sketch=strokes)})

        self._jobs.start(make, sketched, worker=self._worker)

    def update(self, selected: Slot | None) -> None:
        """Sends the next frame that is out of date to be painted or judged, the selected one first."""
        stale = [slot for slot in [*self._resketched, *self.slots] if slot not in self.faults]
        if stale and not self._painting.running:
            slot = selected if selected in stale else stale[0]
            paint = partial(work.paint, *slot, self.draft(slot), slot in self._resketched)
            painted = partial(self._painted, slot, self.draft(slot))
            self._painting = self._jobs.start(paint, painted, give_up, worker=self._worker)

    def save(self) -> None:
        try:
            for name in list(self.unsaved):
                save_gap(self.clip, name, self.review[name])
                self.unsaved.remove(name)
        except OSError as error:
            assert self.clip.source
            cause = f"{review_path(self.clip.source).name} cannot be saved ({error.strerror})"
            raise InputError(f"{cause}. Copy the clip to a folder of your own") from error

    def _drafts(self, slots: list[Slot]) -> list[tuple[Slot, Draft]]:
        return [(slot, draft) for slot, draft in zip(slots, map(self.draft, slots), strict=True) if draft]

    def _own(self, slot: Slot) -> Draft | None:
        return self.review.get(slot.gap.name, {}).get(slot.time)

    def _painted(self, slot: Slot, sent: Draft | None, result: tuple[Draft, str | None]) -> None:
        now, (draft, fault) = self.draft(slot), result
        if now and not (sent and now.picture is sent.picture and now.sketch is sent.sketch):
            return  # It was changed meanwhile, and is sent again.
        if now is None or self._own(slot) is None:
            self._guesses[slot] = draft
        elif slot in self._resketched:
            self._restore({slot: replace(now, picture=draft.picture)})
        self._resketched.discard(slot)
        self.faults[slot] = fault

    def _restore(self, changes: Changes) -> Changes:
        replaced = {slot: self._own(slot) for slot in changes}
        for slot, draft in changes.items():
            before, own = self.draft(slot), self.review.setdefault(slot.gap.name, {})
            own.pop(slot.time, None)
            own.update({slot.time: draft} if draft else {})
            self.unsaved.add(slot.gap.name)
            if before and draft and before.sketch is not draft.sketch:
                self._resketched.add(slot)
            if not (before and draft) or slot in self._resketched or before.picture is not draft.picture:
                self.faults.pop(slot, None)
        return replaced
