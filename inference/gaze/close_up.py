"""What `workings` makes. It is apart, so that a window can read one without loading cv2."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class CloseUp:
    """Everything is in the pixels of `picture`, which is mirrored RGB."""

    picture: np.ndarray
    boxes: np.ndarray  # (n, 4) left, top, width and height: the middle one of each eye's Haar windows
    circles: np.ndarray  # (n, 2) every Hough circle that could be an iris
    pupils: np.ndarray  # (n, 2) those that the tracker settled on
    iris_px: float
