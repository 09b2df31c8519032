"""What one camera frame says about a pair of eyes."""

import math
from dataclasses import dataclass

import numpy as np

Point = tuple[float, float]  # as fractions of the display

# The adult mean distance between the eyes. Lengths on the face are measured in these "spans".
_SPAN_CM = 6.3
# Focal length over the frame's longer side, for the 60 degrees that most webcams see.
_FOCAL_LENGTH = 0.87
GRADIENT_CELLS, GRADIENT_BINS = (5, 3), 8
GRADIENT_COUNT = math.prod(GRADIENT_CELLS) * GRADIENT_BINS


@dataclass(frozen=True, eq=False)
class Eyes:
    """Arrays hold the image's left eye first. Pixel (0, 0) is the centre of the top left pixel."""

    pupils: np.ndarray  # (2, 2) x, y in pixels
    anchors: np.ndarray  # (2, 2) in pixels: the middle of each eye, fixed to the head and not to the gaze
    lids: np.ndarray  # (2,) the upper lid's height, in spans
    usable: np.ndarray  # (2,) False for an eye that is shut or hidden
    turn: np.ndarray  # (2,) radians by which the head points right of and below the camera, in the image
    blinking: bool
    frame_size: tuple[int, int]
    tracker: str
    time_s: float
    # (2, 2) how far right of and below the camera each eye's gaze passes by Intel's model, over the distance
    appearance: np.ndarray | None = None
    gradients: np.ndarray | None = None  # (2, GRADIENT_COUNT) how each eye looks

    @property
    def lids_down(self) -> bool:
        """True from the first frame of a blink, a moment before `blinking` is sure of it."""
        return self.blinking or not self.usable.any()

    @property
    def span_px(self) -> float:
        """The distance between the eyes as it would look from straight ahead."""
        return math.dist(*self.anchors) / math.cos(self.turn[0])

    @property
    def roll(self) -> float:
        """The head's clockwise tilt in the image, in radians."""
        return roll_of(self.anchors)

    @property
    def distance_cm(self) -> float:
        return distance_cm(self.span_px, self.frame_size)

    @property
    def nose(self) -> np.ndarray:
        """(2,) radians that the head points toward the display's right and bottom, from an arbitrary zero."""
        return self.turn * (-1, 1)

    @property
    def pupil_in_eye(self) -> np.ndarray:
        """(2, 2) each pupil's offset from its anchor, in spans, along the head's own axes."""
        return (self.pupils - self.anchors) @ rotation(self.roll) / self.span_px


@dataclass(frozen=True, eq=False)
class Measurement:
    """What the classic and the precise method both report, before blinks are judged. Arrays are as in `Eyes`."""

    pupils: np.ndarray
    anchors: np.ndarray
    lids: np.ndarray
    openings: np.ndarray  # (cues, 2) about 1 for a usual open eye, and falls as it shuts; the surest first
    visible: np.ndarray  # (2,) False behind glare or a hand, True for an eye that is merely shut
    turn: np.ndarray
    gain: float = 1.0  # exposes the face well


def distance_cm(span_px: float, frame_size: tuple[int, int]) -> float:
    """From the camera, for an average face and lens."""
    return _SPAN_CM * _FOCAL_LENGTH * max(frame_size) / span_px


def rotation(angle: float) -> np.ndarray:
    """(2, 2) turns column vectors clockwise in an image, whose y points down."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])


def roll_of(pair: np.ndarray) -> float:
    """The slope of the line from the first of two points to the second."""
    return math.atan2(pair[1, 1] - pair[0, 1], pair[1, 0] - pair[0, 0])
