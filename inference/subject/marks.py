"""What somebody pointed at, in the pixels of a frame as it is displayed."""

from dataclasses import dataclass

Box = tuple[float, float, float, float]  # left, top, width, height
Point = tuple[float, float]


@dataclass(frozen=True)
class Mark:
    """A box round the subject, places that are part of it, and places that are not."""

    frame: int
    box: Box | None = None
    keep: tuple[Point, ...] = ()
    leave_out: tuple[Point, ...] = ()

    def scaled(self, by: float) -> "Mark":
        keep, leave_out = (tuple((by * x, by * y) for x, y in each) for each in (self.keep, self.leave_out))
        return Mark(self.frame, self.box and scaled_box(self.box, by), keep, leave_out)


def scaled_box(box: Box, by: float) -> Box:
    return by * box[0], by * box[1], by * box[2], by * box[3]
