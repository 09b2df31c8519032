"""Brushes for the painted scenery. A picture is premultiplied RGBA floats in 0..1."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image


def rgb(red: float, green: float, blue: float) -> np.ndarray:
    return np.array([red, green, blue], np.float32) / 255


def mix(first: np.ndarray, second: np.ndarray, share: np.ndarray) -> np.ndarray:
    return np.asarray(first + (second - first) * np.clip(share, 0, 1)[..., None], np.float32)


def layer(colour: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    alpha = np.clip(alpha, 0, 1)
    return np.dstack([np.clip(colour, 0, 1) * alpha[..., None], alpha]).astype(np.float32)


def over(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """`bottom` may be opaque RGB."""
    return np.asarray(top[..., : bottom.shape[-1]] + bottom * (1 - top[..., 3:]))


def blur(picture: np.ndarray, sigma_px: float) -> np.ndarray:
    return cv2.GaussianBlur(picture.astype(np.float32), (0, 0), sigma_px)


def clouds(
    rng: np.random.Generator, size: tuple[int, int], cell_px: tuple[float, float], octaves: int = 4
) -> np.ndarray:
    """Smooth noise [height, width] of about unit spread, with features of about `cell_px`."""
    total = np.zeros(size[::-1], np.float32)
    for octave in range(octaves):
        shape = [int(length / cell * 2**octave) + 2 for length, cell in zip(size, cell_px, strict=True)]
        coarse = rng.standard_normal(shape[::-1]).astype(np.float32)
        total += cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC) / 2**octave
    return total


def fill(mask: np.ndarray, outline: np.ndarray | Sequence[complex]) -> None:
    """Fills a polygon of x + iy points into a uint8 mask, with soft edges."""
    points = np.asarray(outline) * 16
    cv2.fillPoly(mask, [np.stack([points.real, points.imag], 1).astype(np.int32)], (255,), cv2.LINE_AA, 4)


def blade(root: complex, angle_rad: float, length_px: float, width_px: float, curl_rad: float) -> np.ndarray:
    """The outline of a curved, tapering leaf."""
    run = np.linspace(0, 1, 14)
    directions = np.exp(1j * (angle_rad + curl_rad * run**1.5))
    rib = root + (np.cumsum(directions) - directions) * length_px / 13
    edge = 0.5j * directions * width_px * np.sin(np.pi * (0.15 + 0.85 * run)).clip(0) ** 0.8
    return np.concatenate([rib + edge, (rib - edge)[::-1]])


def to_image(picture: np.ndarray) -> Image.Image:
    """An 8-bit image with straight alpha."""
    if picture.shape[2:] == (4,):
        picture = np.dstack([picture[..., :3] / np.maximum(picture[..., 3:], 1e-4), picture[..., 3]])
    return Image.fromarray((np.clip(picture, 0, 1) * 255 + 0.5).astype(np.uint8))
