"""Draws examples for the painter: a window of a clip, sketched in one of several ways."""

from typing import NamedTuple

import cv2
import numpy as np

from inference.inbetween.evidence import WORK_PX, KeyPair
from inference.inbetween.ink import to_ink
from inference.inbetween.lines import STYLES, Style, trace
from inference.support.flow import pixel_grid, warp
from inference.training.inbetween.renders import Take
from inference.training.inbetween.windows import Shelf, noise, on_scenery, varied_window

_STYLE_SHARES = (0.48, 0.38, 0.14)
CROP_PX = 64
# Frames from key to key. The longer spans skip frames, for large motion.
_SPANS = (2, 2, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 6, 8)


class SketchExample(NamedTuple):
    """An `Evidence`, cropped where things move but for its keys."""

    keys: np.ndarray
    flows: np.ndarray
    sketch: np.ndarray
    facts: np.ndarray
    grid: np.ndarray  # (h, w, 2): each pixel's place in the keys
    truth: np.ndarray  # uint8 ink (h, w, 4)


def draw_sketch_examples(shelf: Shelf, random: np.random.Generator) -> list[SketchExample]:
    """Up to three frames between one pair of keyframes."""
    steps, frames = _window(shelf, random)
    if random.random() < 0.05:
        frames = on_scenery(frames, random)
    if random.random() < 0.5:
        frames = [cv2.flip(frame, 1) for frame in frames]
    if random.random() < 0.15:
        frames = [cv2.transpose(frame) for frame in frames]
    opaque = random.random() < 0.5 or frames[0][..., 3].min() == 255
    first, *truths, last = (to_ink(frame, opaque) for frame in frames)
    style: Style = STYLES[random.choice(len(STYLES), p=_STYLE_SHARES)]
    alone = random.random() < 0.06
    rough = random.random() < {"drawing": 0.7, "outline": 0.12}.get(style, 0)
    pair = KeyPair(first, first if alone else last)
    examples = []
    for step, truth in zip(steps[1:-1], truths, strict=True):
        lines = _roughened(trace(truth, style), random) if rough else trace(truth, style)
        evidence = pair.evidence(0.5 if alone else step / steps[-1], lines, pair.traced(style))
        ys, xs = _busy_crop(truth, evidence.keys[1], random)
        flows, grid = evidence.flows[:, :, ys, xs].astype(np.float16), pixel_grid(WORK_PX, WORK_PX)[ys, xs]
        examples.append(
            SketchExample(evidence.keys, flows, evidence.sketch[ys, xs], evidence.facts, grid, truth[ys, xs])
        )
    return examples


def _busy_crop(truth: np.ndarray, key: np.ndarray, random: np.random.Generator) -> tuple[slice, slice]:
    change = cv2.absdiff(truth[::4, ::4, 1], key[::4, ::4, 1]).ravel() + 0.5
    centre = np.array(divmod(random.choice(change.size, p=change / change.sum()), WORK_PX // 4)) * 4
    top, left = np.clip(centre - CROP_PX // 2 + random.integers(-16, 17, 2), 0, WORK_PX - CROP_PX)
    return slice(top, top + CROP_PX), slice(left, left + CROP_PX)


def _window(shelf: Shelf, random: np.random.Generator) -> tuple[list[int], list[np.ndarray]]:
    reel, span = shelf.pick(random), int(random.choice(_SPANS))
    rendered = random.random() < shelf.rendered_share
    span = span if rendered else min(span, len(reel.frames) - 1)
    steps = [0, *sorted(random.permutation(np.arange(1, span))[:3].tolist()), span]
    if rendered:
        take = Take(random, shelf.models, [step / min(span, 4) for step in steps], WORK_PX, fill=(0.7, 0.98))
        return steps, [take.frame(at) for at in range(len(steps))]
    start = int(random.integers(len(reel.frames) - span))
    return steps, varied_window(reel, [start + step for step in steps], span, random)


def _roughened(lines: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A hand's version: wobbly, broken, sometimes drawn twice, sometimes with a part left out."""
    rough = warp(lines, noise(random, 9, 2) * np.float32(random.uniform(0.3, 1.1)), cv2.INTER_NEAREST)
    if random.random() < 0.3:
        rough = np.maximum(rough, warp(lines, noise(random, 12, 2), cv2.INTER_NEAREST))
    rough[noise(random, 24, 1) > random.uniform(0.9, 2.5)] = 0
    if random.random() < 0.3:
        rough[noise(random, 3, 1) > 0.6] = 0
    return rough
