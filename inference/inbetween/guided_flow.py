"""In-betweens by optical flow alone: the untrained baseline that the network is measured against."""

from collections.abc import Sequence

import cv2
import numpy as np

from inference.inbetween.lines import Style, guide, trace
from inference.support.flow import Search, dense_flow, warp_extended

# Keeps a perfect match from taking all of the weight.
_ERROR_FLOOR = 0.01
_SEARCH = Search(descents=25, refinements=5)


def flow_between(
    keys: Sequence[np.ndarray], times: Sequence[float], sketches: Sequence[np.ndarray | None], style: Style
) -> list[np.ndarray]:
    """float32 frames between two uint8 ink keyframes. The sketches are lines in this `style`."""
    inks = [key.astype(np.float32) for key in keys]
    if any(lines is not None for lines in sketches):
        guides = [guide(trace(key, style)) for key in keys]
    if any(lines is None for lines in sketches):
        greys = [cv2.cvtColor(key, cv2.COLOR_RGBA2GRAY) for key in keys]
        forward, backward = (dense_flow(greys[key], greys[1 - key], _SEARCH) for key in (0, 1))
    frames = []
    for t, lines in zip(times, sketches, strict=True):
        weights = [np.full(keys[0].shape[:2], share, np.float32) for share in (1 - t, t)]
        if lines is None:
            flows = [t * (t * backward - (1 - t) * forward), (1 - t) * ((1 - t) * forward - t * backward)]
        else:
            wanted = guide(lines)
            flows = [dense_flow(wanted, source, _SEARCH) for source in guides]
            for weight, source, motion in zip(weights, guides, flows, strict=True):
                error = cv2.absdiff(warp_extended(source, motion), wanted) / np.float32(255)
                weight /= (cv2.GaussianBlur(error, (0, 0), 3) + _ERROR_FLOOR) ** 1.5
        first, last = map(warp_extended, inks, flows)
        frames.append(first + (weights[1] / (weights[0] + weights[1]))[..., None] * (last - first))
    return frames
