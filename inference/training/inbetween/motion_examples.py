"""Draws examples for the mover: two or four keys, the frame between, and for renders the true flows."""

from typing import NamedTuple

import cv2
import numpy as np

from inference.inbetween.evidence import WORK_PX
from inference.inbetween.ink import grey, to_ink
from inference.inbetween.motion import CELL_PX, Motion, study
from inference.support.flow import warp
from inference.training.inbetween.renders import Take
from inference.training.inbetween.windows import Shelf, on_scenery, varied_window

# Large enough for a whole figure, which matching needs to see.
SIDE_PX = 96
_SPANS = (2, 2, 2, 2, 2, 2, 2, 2, 3, 4)
_FOUR_KEYS_SHARE = 0.7
# A frame this near to a key is a hold, and would teach the network to stand still.
_HELD_DB = 40


class MotionExample(NamedTuple):
    """The last three hold a move in pixels, how surely it is known, and 1 or -1 if the point shows or is hidden."""

    keys: np.ndarray  # these three are a `Motion`'s
    outer: np.ndarray
    hints: np.ndarray
    time: np.ndarray
    truth: np.ndarray  # uint8 ink (H, W, 4)
    moves: np.ndarray  # (2, H / 4, W / 4, 4): from each key to the other
    paths: np.ndarray  # (2, H / 4, W / 4, 4): from each key to the truth
    flows: np.ndarray  # (2, H / 2, W / 2, 4): from the truth to each key


def draw_motion_example(shelf: Shelf, random: np.random.Generator) -> list[MotionExample]:
    """One example, or none if the window holds still."""
    span = int(random.choice(_SPANS))
    sides = [True, True] if random.random() < _FOUR_KEYS_SHARE else (random.random(2) < 0.15).tolist()
    if random.random() < shelf.rendered_share:
        return [_rendered(shelf, 0.5 if span == 2 else random.uniform(0.15, 0.85), sides, random)]
    reel = shelf.pick(random)
    span = min(span, len(reel.frames) - 1)
    start, step = int(random.integers(len(reel.frames) - span)), int(random.integers(1, span))
    outer = [
        n if side and 0 <= n < len(reel.frames) else None
        for n, side in zip((start - span, start + 2 * span), sides, strict=True)
    ]
    numbers = [start, start + step, start + span, *(n for n in outer if n is not None)]
    frames = varied_window(reel, numbers, span, random)
    if max(cv2.PSNR(frames[1], frames[0]), cv2.PSNR(frames[1], frames[2])) > _HELD_DB:
        return []
    top, left = random.integers(WORK_PX - SIDE_PX + 1, size=2)
    cropped = [frame[top : top + SIDE_PX, left : left + SIDE_PX] for frame in frames]
    motion, truth = _studied(cropped, [n is not None for n in outer], random)
    unknown = (np.zeros((2, SIDE_PX // cell_px, SIDE_PX // cell_px, 4)) for cell_px in (CELL_PX, 2))
    return [_example(motion, step / span, truth, _trusted_hints(motion), *unknown)]


def _rendered(shelf: Shelf, time: float, sides: list[bool], random: np.random.Generator) -> MotionExample:
    take = Take(random, shelf.models, [0, time, 1, -1, 2], SIDE_PX, fill=(0.75, 1.2))
    frames = [take.frame(at) for at, wanted in enumerate([True] * 3 + sides) if wanted]
    motion, truth = _studied(frames, sides, random)
    moves = np.stack([take.flows(key, 2 - key, CELL_PX) for key in (0, 2)])
    paths = np.stack([take.flows(key, 1, CELL_PX) for key in (0, 2)])
    return _example(motion, time, truth, moves, paths, np.stack([take.flows(1, key, 2) for key in (0, 2)]))


def _example(motion: Motion, time: float, truth: np.ndarray, *known: np.ndarray) -> MotionExample:
    halved = (each.astype(np.float16) for each in known)
    return MotionExample(motion.keys, motion.outer, motion.hints, np.array(time, np.float32), truth, *halved)


def _studied(
    frames: list[np.ndarray], sides: list[bool], random: np.random.Generator
) -> tuple[Motion, np.ndarray]:
    if random.random() < 0.03:
        frames = on_scenery(frames, random)
    opaque = random.random() < 0.4 or frames[0][..., 3].min() == 255
    first, truth, last, *others = (to_ink(frame, opaque) for frame in frames)
    return study([first, last], [others.pop(0) if side else None for side in sides]), truth


def _trusted_hints(motion: Motion) -> np.ndarray:
    """Real art has no true moves. Dense flow stands in for them where it makes the keys agree."""
    moves = np.zeros((*motion.hints.shape[:3], 4))
    for key in (0, 1):
        dense, ink, other = motion.hints[key, ..., :2], motion.keys[key], motion.keys[1 - key]
        met = warp(grey(other[..., :4]), cv2.resize(dense, ink.shape[1::-1]))
        miss = cv2.blur(cv2.absdiff(met, grey(ink[..., :4])), (9, 9))
        sure = np.where(ink[..., 5] > 128, np.exp(-np.square(miss / 12)), 0)
        moves[key, ..., :3] = np.dstack([dense, sure[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX]])
    return moves
