"""What the window and the camera's worker send each other."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from game.camera.faults import Fault
from game.camera.options import Rotation
from game.camera.showing import Showing
from game.camera.sources import Source
from inference.gaze import Eyes
from inference.gaze.close_up import CloseUp
from inference.gaze.sight import Sight


@dataclass(frozen=True)
class Setup:
    """The worker's first message. A later one changes `eye` or `previewing`."""

    source: Source
    tracker: str
    lockstep: bool = False  # it reads a frame only when it is sent a time
    rotation: Rotation = "auto"
    eye: str = "both"
    previewing: bool = False


class Order(Enum):
    FORGET_PERSON = auto()
    RELOAD_TRACKER = auto()
    NOTICE_PAPER = auto()
    TAKE_DRAWING = auto()
    IGNORE_PAPER = auto()
    CLOSE_UP = auto()  # for the next few frames


@dataclass(frozen=True, eq=False)
class CameraReport:
    """One frame's result, or the fault that stands in its place."""

    time_s: float
    next_s: float
    fault: Fault | None = None
    eyes: Eyes | None = None
    sight: Sight | None = None
    notice: str | None = None
    preview: np.ndarray | None = None  # (height, width, 3) RGB, mirrored
    cost_ms: float = 0.0
    rotation: int = 0  # degrees by which the frame was turned clockwise
    showing: Showing | None = None  # only between an order about paper and IGNORE_PAPER
    close_up: CloseUp | None = None
