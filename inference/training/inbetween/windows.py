"""Draws random windows of clips, and varies them: turned, scaled, drifting, or in front of scenery."""

from collections.abc import Sequence

import cv2
import numpy as np

from inference.gltf.model import Model
from inference.inbetween.evidence import WORK_PX
from inference.training.inbetween.corpus import Reel, on_canvas

# Pixel art is most of the corpus but one style among several; the rest is shared evenly among the others.
_PIXEL_SHARE = 0.55
# Only renders have true flows, so where there are models they make most of the examples.
_RENDERED_SHARE = 0.58
# Turns a colour a quarter of the way round the grey axis.
_QUARTER_TURN = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]) / np.sqrt(3)
_GREY = np.full((3, 3), 1 / 3)


class Shelf:
    """Clips, each with its chance of being drawn, and rigged models to render in their place."""

    def __init__(self, reels: Sequence[Reel], models: Sequence[Model] = ()) -> None:
        self._reels, self.models = reels, models
        self.rendered_share = _RENDERED_SHARE if models else 0
        styles = np.array([reel.style for reel in reels])
        others = set(styles) - {"pixel"}
        self._chances = np.sqrt([len(reel.frames) - 2.0 for reel in reels])
        for style in set(styles):
            share = _PIXEL_SHARE if style == "pixel" else (1 - _PIXEL_SHARE) / len(others)
            self._chances[styles == style] *= share / self._chances[styles == style].sum()
        self._chances /= self._chances.sum()

    def pick(self, random: np.random.Generator) -> Reel:
        return self._reels[random.choice(len(self._reels), p=self._chances)]


def varied_window(
    reel: Reel, numbers: Sequence[int], span: int, random: np.random.Generator
) -> list[np.ndarray]:
    """These frames of a clip, on a square of WORK_PX. `span` is the number of frames from key to key."""
    frames = [on_canvas(reel.frames[number], reel.style == "pixel") for number in numbers]
    if random.random() < (0.12 if reel.style == "pixel" else 0.7):
        return _moved(frames, ((np.array(numbers) - np.mean(numbers)) / span).tolist(), random)
    return frames


def _moved(frames: list[np.ndarray], times: list[float], random: np.random.Generator) -> list[np.ndarray]:
    """The same window turned and scaled, and half of the time drifting as well."""
    angle, scale = random.normal(0, 15), random.uniform(0.7, 1.15)
    spin, *drift = random.normal(0, [6, 3, 3]) * random.integers(2)
    moved = []
    for frame, time in zip(frames, times, strict=True):
        matrix = cv2.getRotationMatrix2D((WORK_PX, WORK_PX), angle + spin * time, scale)
        matrix[:, 2] += 2 * time * np.array(drift)
        double = cv2.resize(cv2.cvtColor(frame, cv2.COLOR_RGBA2mRGBA), None, fx=2, fy=2, interpolation=0)
        double = cv2.warpAffine(double, matrix, (2 * WORK_PX, 2 * WORK_PX))
        small = cv2.resize(double, (WORK_PX, WORK_PX), interpolation=cv2.INTER_AREA)
        moved.append(cv2.cvtColor(small, cv2.COLOR_mRGBA2RGBA))
    return moved


def noise(random: np.random.Generator, cells: int, channels: int, side_px: int = WORK_PX) -> np.ndarray:
    coarse = random.standard_normal((cells, cells, channels), np.float32)
    return cv2.resize(coarse, (side_px, side_px), interpolation=cv2.INTER_CUBIC)


def on_scenery(frames: list[np.ndarray], random: np.random.Generator) -> list[np.ndarray]:
    scenery = random.uniform(30, 220, 3) + noise(
        random, int(random.integers(2, 24)), 3, len(frames[0])
    ) * random.uniform(0, 30)
    covered = []
    for frame in frames:
        alpha = frame[..., 3:] / 255
        rgb = np.clip(frame[..., :3] * alpha + scenery * (1 - alpha), 0, 255).astype(np.uint8)
        covered.append(cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA))
    return covered


def recolouring(random: np.random.Generator) -> np.ndarray:
    """(3, 3): a change of hue and saturation, which leaves greys and so the paper alone."""
    hue, saturation = random.uniform(-np.pi, np.pi), random.uniform(0.5, 1.2)
    return _GREY + saturation * (np.cos(hue) * (np.eye(3) - _GREY) + np.sin(hue) * _QUARTER_TURN)
