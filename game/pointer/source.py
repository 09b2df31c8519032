"""What the pointer needs from a camera."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

Point = tuple[float, float]


class Miss(NamedTuple):
    """A pointer's mean error along each axis. A webcam's gaze is about twice as good across as down."""

    across: float = 0.0
    down: float = 0.0

    def scaled(self, factor: float) -> "Miss":
        return Miss(factor * self.across, factor * self.down)


EXACT = Miss()


@dataclass(frozen=True)
class PointerSample:
    position: Point | None  # drawn pixels
    error_px: Miss = EXACT
    away: bool = False
    device: str = "gaze"  # or "head"
    eyes_shut: bool = False  # in a face that is in view


class GazeSource(Protocol):
    @property
    def status(self) -> str:
        """Why tracking fails, or "" when all is well."""

    def read(self, time_s: float) -> PointerSample | None:
        """Called once a tick. None means that the camera is unusable, and the mouse steers."""

    def confirm(self, point: Point) -> None:
        """The player was surely looking at `point` just now."""

    def close(self) -> None: ...
