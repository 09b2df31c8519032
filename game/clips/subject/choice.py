"""Which subject to cut out of a clip, and from which of its frames."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from game.clips.clip import Clip
from game.clips.limits import MAX_FRAMES, MAX_SIDE_PX
from inference.subject.marks import Box, Mark
from inference.support import arguments
from inference.support.errors import InputError

# A minute at 30 frames a second, which takes a processor about ten.
MAX_SUBJECT_FRAMES = 1800
MOST_CLICKS = 24
SMALLEST_BOX_PX = 4


class TooLong(InputError):
    """The clip must be trimmed first."""


@dataclass(frozen=True)
class SubjectChoice:
    """With no marks, a subject is proposed. The first mark holds both ways, and a later one from its frame on."""

    marks: tuple[Mark, ...] = ()  # in the order of their frames
    trim: tuple[int, int] | None = None  # the first and last frames

    def frames(self, count: int) -> range:
        return range(self.trim[0], self.trim[1] + 1) if self.trim else range(count)

    def mark_at(self, frame: int) -> Mark | None:
        return next((mark for mark in self.marks if mark.frame == frame), None)

    def with_mark(self, mark: Mark) -> "SubjectChoice":
        """In place of its frame's. One that points at nothing removes that."""
        marks = [each for each in self.marks if each.frame != mark.frame]
        if mark.box or mark.keep:
            marks.append(mark)
        return replace(self, marks=tuple(sorted(marks, key=lambda each: each.frame)))

    def check(self, clip: Clip) -> None:
        name, count = clip.source or clip.name, len(clip.frames)
        frames = self.frames(count)
        if frames.stop > count:
            raise InputError(f"{name}: the trim reaches frame {frames[-1]}, but the last is {count - 1}")
        for mark in self.marks:
            if mark.frame not in frames:
                raise InputError(
                    f"{name}: the subject is marked in frame {mark.frame}, "
                    f"but the frames{' kept' if self.trim else ''} are {frames[0]} to {frames[-1]}"
                )
            if not _fits(mark, clip.width, clip.height):
                raise InputError(
                    f"{name}: the subject's box or clicks lie outside the picture, which is "
                    f"{clip.width}x{clip.height}; give X,Y,W,H in its pixels"
                )
        if len(frames) > MAX_SUBJECT_FRAMES:
            raise TooLong(
                f"{name}: {len(frames):,} frames are over the limit of {MAX_SUBJECT_FRAMES:,} for cutting out a "
                "subject; trim it in the lab or with --trim FIRST-LAST. A few seconds are enough"
            )

    def to_fields(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_fields(cls, saved: Any) -> "SubjectChoice":
        try:
            return cls._parsed(**saved)
        except (TypeError, ValueError) as error:
            raise InputError(
                'subject must be of the form {"marks": [{"frame": 0, "box": [X, Y, W, H]}], "trim": [0, 99]}'
            ) from error

    @classmethod
    def _parsed(cls, marks: Any = (), trim: Any = None) -> "SubjectChoice":
        if trim is not None:
            first, last = map(_frame_number, trim)
            trim = (first, last)
        if len(marks) > MAX_SUBJECT_FRAMES or (trim and trim[0] > trim[1]):
            raise ValueError
        choice = cls(trim=trim)
        for fields in marks:
            choice = choice.with_mark(_mark(**fields))
        return choice


def parse_box(text: str) -> Box:
    try:
        return _box([float(part) for part in text.split(",")])
    except ValueError as error:
        raise InputError(
            f"--subject takes X,Y,W,H in pixels, at least {SMALLEST_BOX_PX} wide and high, "
            f"such as 120,40,300,200, not {text!r}"
        ) from error


def _fits(mark: Mark, width: int, height: int) -> bool:
    """A box may overhang the edge, as long as most of it is in the picture."""
    points = [*mark.keep, *mark.leave_out]
    if mark.box:
        points.append((mark.box[0] + mark.box[2] / 2, mark.box[1] + mark.box[3] / 2))
    return all(0 <= x <= width and 0 <= y <= height for x, y in points)


def _mark(frame: Any, box: Any = None, keep: Any = (), leave_out: Any = ()) -> Mark:
    if len(keep) + len(leave_out) > MOST_CLICKS or not (box or keep):
        raise ValueError
    kept, left_out = (tuple((_pixels(x), _pixels(y)) for x, y in points) for points in (keep, leave_out))
    return Mark(_frame_number(frame), None if box is None else _box(box), kept, left_out)


def _box(values: Any) -> Box:
    left, top, width, height = map(_pixels, values)
    if min(width, height) < SMALLEST_BOX_PX:
        raise ValueError
    return left, top, width, height


def _pixels(value: Any) -> float:
    return arguments.number("a pixel", value, -MAX_SIDE_PX, MAX_SIDE_PX)


def _frame_number(value: Any) -> int:
    return arguments.whole_number("frame", value, 0, MAX_FRAMES - 1)
