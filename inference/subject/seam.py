"""Closes a cycle: its first frames are morphed out of those that followed its last."""

import cv2
import numpy as np

from inference.support.flow import FILMED, dense_flow, warp_extended

_FLOW_PX = 192
_LIGHT_PATCHES = 30  # along the picture


def morph(first: np.ndarray, second: np.ndarray, share: float) -> np.ndarray:
    """Straight RGBA pictures of one size."""
    pictures = [cv2.cvtColor(each, cv2.COLOR_RGBA2mRGBA) for each in (first, second)]
    forward, backward = _flow(*pictures), _flow(*pictures[::-1])
    moved = [_moved(pictures[0], share * forward), _moved(pictures[1], (1 - share) * backward)]
    # A cross-fade would show legs double. So the nearer picture is shown, and takes only its light from the other.
    near, far = (cv2.cvtColor(each, cv2.COLOR_mRGBA2RGBA) for each in moved[:: 1 if share <= 0.5 else -1])
    both = np.minimum(near[..., 3:], far[..., 3:]).astype(np.float32)
    change = np.dstack([(far[..., :3].astype(np.float32) - near[..., :3]) * both, both])
    sums: np.ndarray = cv2.blur(change, (max(near.shape) // _LIGHT_PATCHES + 1,) * 2)
    light = min(share, 1 - share) * sums[..., :3] / (sums[..., 3:] + 1)
    near[..., :3] = np.clip(near[..., :3] + light + 0.5, 0, 255)
    return near


def _flow(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Smooth enough that a leg bends and never tears."""
    size = np.array(first.shape[1::-1])
    small = np.maximum(np.round(size * _FLOW_PX / size.max()), 32).astype(int)
    reduced = [cv2.resize(each, small.tolist(), interpolation=cv2.INTER_AREA) for each in (first, second)]
    greys = [
        cv2.addWeighted(cv2.cvtColor(each, cv2.COLOR_RGBA2GRAY), 0.5, each[..., 3], 0.5, 0)
        for each in reduced
    ]
    weights = reduced[0][..., 3:].astype(np.float32) + 0.01
    sums: np.ndarray = cv2.GaussianBlur(
        np.dstack([dense_flow(greys[0], greys[1], FILMED) * weights, weights]), (0, 0), _FLOW_PX / 50
    )
    return cv2.resize(sums[..., :2] / sums[..., 2:], size.tolist()) * (size / small).astype(np.float32)


def _moved(picture: np.ndarray, flow: np.ndarray) -> np.ndarray:
    back = -flow
    for _ in range(3):
        back = (back - warp_extended(flow, back)) / 2
    return warp_extended(picture, back)
