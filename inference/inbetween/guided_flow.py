"""In-betweens by optical flow alone: the untrained baseline that the network is measured against."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from inference.inbetween.flow import warp

# Keeps a perfect match from taking all of the weight.
_ERROR_FLOOR = 0.01


def flow_between(
    keys: Sequence[np.ndarray],
    times: Sequence[float],
    sketches: Sequence[np.ndarray | None],
    trace: Callable[[np.ndarray], np.ndarray],
) -> list[np.ndarray]:
    """float32 frames between two uint8 ink keyframes. `trace` draws one in the sketches' style."""
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    search.setFinestScale(0)
    search.setPatchSize(8)
    search.setPatchStride(4)

    def flow(wanted: np.ndarray, source: np.ndarray) -> np.ndarray:
        return search.calc(wanted, source, None)  # type: ignore[call-overload]

    inks = [key.astype(np.float32) for key in keys]
    if any(lines is not None for lines in sketches):
        guides = [_guide(trace(key)) for key in keys]
    if any(lines is None for lines in sketches):
        greys = [cv2.cvtColor(key, cv2.COLOR_RGBA2GRAY) for key in keys]
        forward, backward = flow(greys[0], greys[1]), flow(greys[1], greys[0])
    frames = []
    for t, lines in zip(times, sketches, strict=True):
        weights = [np.full(keys[0].shape[:2], share, np.float32) for share in (1 - t, t)]
        if lines is None:
            flows = [t * (t * backward - (1 - t) * forward), (1 - t) * ((1 - t) * forward - t * backward)]
        else:
            wanted = _guide(lines)
            flows = [flow(wanted, guide) for guide in guides]
            for weight, guide, motion in zip(weights, guides, flows, strict=True):
                error = cv2.absdiff(warp(guide, motion, border=cv2.BORDER_REPLICATE), wanted) / np.float32(
                    255
                )
                weight /= (cv2.GaussianBlur(error, (0, 0), 3) + _ERROR_FLOOR) ** 1.5
        first, last = (warp(i, f, border=cv2.BORDER_REPLICATE) for i, f in zip(inks, flows, strict=True))
        frames.append(first + (weights[1] / (weights[0] + weights[1]))[..., None] * (last - first))
    return frames


def _guide(lines: np.ndarray) -> np.ndarray:
    distance = cv2.distanceTransform((lines == 0).astype(np.uint8), cv2.DIST_L2, 3)
    soft = cv2.GaussianBlur(lines.astype(np.float32), (0, 0), 1)
    return (0.75 * 255 * np.exp(-distance / 6) + 0.25 * soft).astype(np.uint8)
