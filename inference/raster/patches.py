"""A figure is painted on a patch that just holds it."""

import numpy as np
from PIL import Image


def placed(patch: np.ndarray, corner: tuple[int, int], size: tuple[int, int]) -> np.ndarray:
    """The patch on a clear picture of that size."""
    left, top = corner
    picture = np.zeros((size[1], size[0], *patch.shape[2:]), patch.dtype)
    inside = patch[max(-top, 0) : max(size[1] - top, 0), max(-left, 0) : max(size[0] - left, 0)]
    picture[max(top, 0) :, max(left, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    return picture


def reduced(patch: np.ndarray, factor: int) -> np.ndarray:
    """Each channel's plain average, which suits straight alpha where clear pixels have the outline's colour."""
    if factor == 1:
        return patch
    return np.array(Image.frombuffer("RGBa", patch.shape[1::-1], patch, "raw", "RGBa", 0, 1).reduce(factor))
