"""Ink: premultiplied RGBA counted from white paper, so that blank paper and clear pixels are both zero.

An ink image is (H, W, 4): one minus the colour on white, then alpha. It is a linear map of premultiplied
RGBA, so warping and blending it leave no fringe.
"""

import cv2
import numpy as np

# A pixel with a channel below this level belongs to the figure, not to the paper.
PAPER_LEVEL = 240
_COLOUR_BITS = np.array([255, 255, 255, 0], np.uint8).view(np.uint32)


def to_ink(rgba: np.ndarray, opaque: bool) -> np.ndarray:
    """uint8 straight RGBA to uint8 ink. An opaque frame's silhouette stands in for its alpha."""
    inverted = (np.ascontiguousarray(rgba).view(np.uint32) ^ _COLOUR_BITS).view(np.uint8)
    ink = cv2.cvtColor(inverted, cv2.COLOR_RGBA2mRGBA)
    if opaque:
        ink[..., 3] = silhouette(ink) * 255
    return ink


def from_ink(ink: np.ndarray, opaque: bool) -> np.ndarray:
    """float32 ink in 0..255 to uint8 straight RGBA, with black under clear pixels."""
    rgba = np.full(ink.shape, 255, np.uint8)
    if opaque:
        rgba[..., :3] = np.clip(255.5 - ink[..., :3], 0, 255)
        return rgba
    colour = np.maximum(ink[..., :3], 0)
    # No pixel can hold more ink than it has coverage.
    alpha = np.clip(np.maximum(ink[..., 3], strongest(colour)), 0, 255)
    rgba[..., :3] = np.clip(255.5 - colour * (255 / np.maximum(alpha, 0.5))[..., None], 0, 255)
    rgba[..., 3] = alpha + 0.5
    rgba[rgba[..., 3] == 0] = 0
    return rgba


def silhouette(ink: np.ndarray) -> np.ndarray:
    """uint8 (H, W), 1 where the frame shows against white."""
    return (strongest(ink) > 255 - PAPER_LEVEL).astype(np.uint8)


def on_white(ink: np.ndarray) -> np.ndarray:
    """uint8 ink to uint8 RGB."""
    return cv2.bitwise_not(cv2.cvtColor(ink, cv2.COLOR_RGBA2RGB))


def grey(ink: np.ndarray) -> np.ndarray:
    """(H, W) for matching. Alpha takes part, or a white figure would not show."""
    return cv2.transform(ink, np.array([[0.25, 0.35, 0.2, 0.2]]))


def colour_counts(ink: np.ndarray, where: np.ndarray) -> np.ndarray:
    """(64,): how many of these pixels have each coarse colour."""
    return cv2.calcHist([ink], [0, 1, 2], where.astype(np.uint8), [4] * 3, [0, 256] * 3).ravel()


def strongest(ink: np.ndarray) -> np.ndarray:
    return np.maximum(np.maximum(ink[..., 0], ink[..., 1]), ink[..., 2])
