"""What the classic and the precise method both report, before blinks are judged."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from inference.gaze.faces import Face


@dataclass(frozen=True, eq=False)
class Measurement:
    """Shapes and units are those of `Eyes`."""

    pupils: np.ndarray
    anchors: np.ndarray
    lids: np.ndarray
    openings: np.ndarray  # (cues, 2) about 1 for a usual open eye, and falls as it shuts; the surest first
    visible: np.ndarray  # (2,) False behind glare or a hand, True for an eye that is merely shut
    turn: np.ndarray
    gain: float = 1.0  # exposes the face well


class Reader(Protocol):
    def acquire(self, frame: np.ndarray, grey: np.ndarray, face: Face) -> Measurement | None:
        """Starts on a detected face. None if it turns out not to be one."""

    def follow(self, frame: np.ndarray, grey: np.ndarray) -> Measurement | None:
        """Reads the face near where it last was. None when it is lost."""

    def forget(self) -> None:
        """Drops what was learned about the person."""
