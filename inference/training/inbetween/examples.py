"""Draws random training examples: a window of a clip, moved about and sketched in one of several ways."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from inference.inbetween.evidence import WORK_PX, Evidence, KeyPair
from inference.inbetween.flow import warp
from inference.inbetween.ink import to_ink
from inference.inbetween.lines import Style, trace
from inference.training.inbetween.corpus import Reel, on_canvas
from inference.training.inbetween.puppets import puppet_frames

# Pixel art is most of the corpus but one style among several; the rest is shared evenly among the others.
_PIXEL_SHARE = 0.55
_SKETCHES = {"edges": 0.36, "outline": 0.28, "none": 0.26, "drawing": 0.1}
# Frames from key to key. The longer spans skip frames, for large motion.
_SPANS = (2, 2, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 6, 8)


@dataclass(frozen=True)
class Example:
    evidence: Evidence
    truth: np.ndarray  # uint8 ink (H, W, 4)


class ExampleSource:
    def __init__(self, reels: Sequence[Reel], generated_share: float) -> None:
        self._reels = reels
        self._generated_share = generated_share
        styles = np.array([reel.style for reel in reels])
        others = set(styles) - {"pixel"}
        self._chances = np.sqrt([len(reel.frames) - 2.0 for reel in reels])
        for style in set(styles):
            share = _PIXEL_SHARE if style == "pixel" else (1 - _PIXEL_SHARE) / len(others)
            self._chances[styles == style] *= share / self._chances[styles == style].sum()
        self._chances /= self._chances.sum()

    def draw(self, random: np.random.Generator) -> list[Example]:
        """Up to three frames between one pair of keyframes."""
        steps, frames = self._window(random)
        if random.random() < 0.05:
            frames = _on_scenery(frames, random)
        if random.random() < 0.5:
            frames = [cv2.flip(frame, 1) for frame in frames]
        if random.random() < 0.15:
            frames = [cv2.transpose(frame) for frame in frames]
        opaque = random.random() < 0.5
        first, *truths, last = (to_ink(frame, opaque) for frame in frames)
        kind = random.choice(list(_SKETCHES), p=list(_SKETCHES.values()))
        style: Style = "edges" if kind == "none" else kind
        alone = kind != "none" and random.random() < 0.06
        rough = random.random() < {"drawing": 0.7, "outline": 0.12}.get(kind, 0)
        pair = KeyPair(first, first if alone else last)
        examples = []
        for step, truth in zip(steps[1:-1], truths, strict=True):
            lines = None if kind == "none" else trace(truth, style)
            if lines is not None and rough:
                lines = _roughened(lines, random)
            evidence = pair.evidence(0.5 if alone else step / steps[-1], lines, pair.traced(style))
            examples.append(Example(replace(evidence, flows=evidence.flows.astype(np.float16)), truth))
        return examples

    def _window(self, random: np.random.Generator) -> tuple[list[int], list[np.ndarray]]:
        reel = self._reels[random.choice(len(self._reels), p=self._chances)]
        generated = random.random() < self._generated_share
        span = int(random.choice(_SPANS))
        span = span if generated else min(span, len(reel.frames) - 1)
        steps = [0, *sorted(random.permutation(np.arange(1, span))[:3].tolist()), span]
        if generated:
            return steps, puppet_frames(random, steps)
        start = random.integers(len(reel.frames) - span)
        frames = [on_canvas(reel.frames[start + step], reel.style == "pixel") for step in steps]
        if random.random() < (0.12 if reel.style == "pixel" else 0.7):
            frames = _moved(frames, [step / span - 0.5 for step in steps], random)
        return steps, frames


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


def _noise(random: np.random.Generator, cells: int, channels: int) -> np.ndarray:
    coarse = random.standard_normal((cells, cells, channels), np.float32)
    return cv2.resize(coarse, (WORK_PX, WORK_PX), interpolation=cv2.INTER_CUBIC)


def _on_scenery(frames: list[np.ndarray], random: np.random.Generator) -> list[np.ndarray]:
    scenery = random.uniform(30, 220, 3) + _noise(random, int(random.integers(2, 24)), 3) * random.uniform(
        0, 30
    )
    covered = []
    for frame in frames:
        alpha = frame[..., 3:] / 255
        rgb = np.clip(frame[..., :3] * alpha + scenery * (1 - alpha), 0, 255).astype(np.uint8)
        covered.append(cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA))
    return covered


def _roughened(lines: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A hand's version: wobbly, broken, sometimes drawn twice, sometimes with a part left out."""
    rough = warp(lines, _noise(random, 9, 2) * np.float32(random.uniform(0.3, 1.1)), cv2.INTER_NEAREST)
    if random.random() < 0.3:
        rough = np.maximum(rough, warp(lines, _noise(random, 12, 2), cv2.INTER_NEAREST))
    rough[_noise(random, 24, 1) > random.uniform(0.9, 2.5)] = 0
    if random.random() < 0.3:
        rough[_noise(random, 3, 1) > 0.6] = 0
    return rough
