"""A figure is painted on a patch that just holds it."""

import numpy as np


def placed(patch: np.ndarray, corner: tuple[int, int], size: tuple[int, int]) -> np.ndarray:
    """The patch on a clear picture of that size."""
    left, top = corner
    picture = np.zeros((size[1], size[0], *patch.shape[2:]), patch.dtype)
    inside = patch[max(-top, 0) : max(size[1] - top, 0), max(-left, 0) : max(size[0] - left, 0)]
    picture[max(top, 0) :, max(left, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    return picture
