"""The choice as it is being made, and the pictures and masks that workers bring for it."""

from dataclasses import replace
from functools import partial

from game.clips.subject.choice import MOST_CLICKS, SMALLEST_BOX_PX, SubjectChoice
from game.core.jobs import Job, Jobs, give_up, ignore
from game.core.undo import History
from game.tools.lab.chooser import work
from game.tools.lab.chooser.work import Overlay, ShownFrame, Source
from inference.subject.marks import Box, Mark, Point
from inference.subject.weights import ModelMissing
from inference.support.errors import InputError


class Choosing:
    def __init__(self, jobs: Jobs, source: Source, choice: SubjectChoice) -> None:
        self.choice = choice
        self.history = History(self._restore)
        self.frame = choice.marks[0].frame if choice.marks else choice.trim[0] if choice.trim else 0
        self.picture: ShownFrame | None = None
        self.proposed: Mark | None = None
        self.following = self.outlining = self._reading = Job()
        self.problem: InputError | None = None
        self._jobs, self._source = jobs, source
        # Scrubbing must not wait for the network.
        self._reader, self._cutter = jobs.worker(), jobs.worker()
        self._overlays: dict[tuple[Mark | None, int], Overlay] = {}
        self._watching = False  # the frame shown is the one just found

    @property
    def count(self) -> int:
        return self.picture.count if self.picture else 1

    @property
    def kept(self) -> range:
        return self.choice.frames(self.count)

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self.choice.marks or ((self.proposed,) if self.proposed else ())

    @property
    def adopted(self) -> SubjectChoice:
        """With the proposal as its own mark."""
        return replace(self.choice, marks=self.marks)

    @property
    def complete(self) -> bool:
        return all(map(self.overlay, self.kept))

    @property
    def needs_model(self) -> bool:
        return isinstance(self.problem, ModelMissing)

    def mark_for(self, frame: int) -> Mark | None:
        """The one that decides this frame's mask."""
        marks = self.marks
        return next((mark for mark in reversed(marks) if mark.frame <= frame), marks[0] if marks else None)

    def overlay(self, frame: int) -> Overlay | None:
        return self._overlays.get((self.mark_for(frame), frame)) if frame in self.kept else None

    def go_to(self, frame: int) -> None:
        self.frame, self._watching = max(0, min(frame, self.count - 1)), False

    def draw_box(self, frame: int, box: Box) -> None:
        """It replaces a proposal, which may have been of something else."""
        if min(box[2:]) >= SMALLEST_BOX_PX:
            self._mark(self.choice, Mark(frame, box))

    def click(self, frame: int, point: Point, keep: bool) -> None:
        """On a frame with no mark, it corrects the mask that is there."""
        choice, overlay = self.adopted, self.overlay(frame)
        mark = choice.mark_at(frame) or Mark(frame, _usable_box(overlay))
        if not (keep or mark.box or mark.keep):
            raise InputError("There is no mask here to take that from. Drag a box round the subject first")
        if len(mark.keep) + len(mark.leave_out) >= MOST_CLICKS:
            raise InputError(
                f"A frame takes {MOST_CLICKS} clicks at most. Drag its box again to start afresh"
            )
        if keep:
            self._mark(choice, replace(mark, keep=(*mark.keep, point)))
        else:
            self._mark(choice, replace(mark, leave_out=(*mark.leave_out, point)))

    def unmark(self) -> None:
        self._change(self.choice.with_mark(Mark(self.frame)))

    def start_again(self) -> None:
        self._change(replace(self.choice, marks=()))

    def trim(self, first: int, last: int) -> None:
        """A subject whose marks are all cut away is marked again, where its mask is known."""
        if first > last:
            raise InputError("The start must come before the end")
        marks = tuple(mark for mark in self.choice.marks if first <= mark.frame <= last)
        if self.choice.marks and not marks:
            known = (Mark(at, _usable_box(self.overlay(at))) for at in range(first, last + 1))
            moved = next((mark for mark in known if mark.box), None)
            if moved is None:
                raise InputError("That would cut away the box. Drag one in the part to keep, and then trim")
            marks = (moved,)
        self._change(SubjectChoice(marks, None if (first, last) == (0, self.count - 1) else (first, last)))

    def follow(self) -> None:
        self._stop_cutting()
        self._watching = True
        follow = partial(work.follow, self._source, self.choice)
        self.following = self._jobs.start(follow, ignore, self._fail, self._found, self._cutter)

    def update(self) -> None:
        """Asks for the picture of the frame that is to be shown, one at a time."""
        if not self._reading.running and not (self.picture and self.picture.frame == self.frame):
            read = partial(work.picture, self._source, self.frame)
            self._reading = self._jobs.start(read, self._show, give_up, worker=self._reader)

    def _stop_cutting(self) -> None:
        self.following.cancel()
        self.outlining.cancel()
        self.problem = None

    def _fail(self, error: InputError) -> None:
        self.problem = error

    def _show(self, picture: ShownFrame) -> None:
        self.picture, self.frame = picture, min(self.frame, picture.count - 1)

    def _found(self, found: Mark | Overlay) -> None:
        if isinstance(found, Mark):
            self.proposed = found
        else:
            self._keep(found)
        if self._watching:
            self.frame = found.frame

    def _keep(self, overlay: Overlay) -> None:
        self._overlays[self.mark_for(overlay.frame), overlay.frame] = overlay

    def _mark(self, choice: SubjectChoice, mark: Mark) -> None:
        self.go_to(mark.frame)
        if mark.frame not in self.kept:
            raise InputError("This frame is trimmed away. Go to one that is kept, or keep the whole clip")
        self._change(choice.with_mark(mark))

    def _change(self, choice: SubjectChoice) -> None:
        if choice != self.choice:
            self.history.record(self._restore(choice))

    def _restore(self, choice: SubjectChoice) -> SubjectChoice:
        self._stop_cutting()
        before, self.choice = self.choice, choice
        if choice.trim != before.trim:
            self.proposed = None
        mark = choice.mark_at(self.frame)
        if mark and not self.overlay(self.frame):
            outline = partial(work.outline, self._source, mark)
            self.outlining = self._jobs.start(outline, self._keep, self._fail, worker=self._cutter)
        return before


def _usable_box(overlay: Overlay | None) -> Box | None:
    return overlay.box if overlay and overlay.box and min(overlay.box[2:]) >= SMALLEST_BOX_PX else None
