"""Draws examples for the mover: two or four keys, the frame between, and for generated art the true flows."""

from dataclasses import dataclass

import cv2
import numpy as np

from inference.inbetween.evidence import WORK_PX
from inference.inbetween.ink import grey, to_ink
from inference.inbetween.motion import CELL_PX, Motion, study
from inference.support.flow import warp
from inference.training.inbetween.puppets import Puppet, cycle_phases
from inference.training.inbetween.windows import Shelf, on_scenery, varied_window

# Large enough for a whole creature, which matching needs to see.
SIDE_PX = 80
_SPANS = (2, 2, 2, 2, 2, 2, 2, 3, 4, 4)
_LINE_ART_SHARE = 0.22
# A frame this near to a key is a hold, and would teach the network to stand still.
_HELD_DB = 40


@dataclass(frozen=True)
class MotionExample:
    motion: Motion
    time: float
    truth: np.ndarray  # uint8 ink (H, W, 4)
    moves: np.ndarray  # (2, H / 4, W / 4, 3): from each key to the other, and how surely that is known
    flows: np.ndarray  # (H / 2, W / 2, 5): from the truth to each key, and 1 where that is known


def draw_motion_example(shelf: Shelf, random: np.random.Generator) -> list[MotionExample]:
    """One example, or none if the window holds still."""
    span = int(random.choice(_SPANS))
    sides = [True, True] if random.random() < 0.45 else (random.random(2) < 0.12).tolist()
    if random.random() < shelf.generated_share:
        return [_generated(span, sides, random)]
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
    change = cv2.moments(cv2.absdiff(frames[0], frames[2])[..., 1:].max(2))
    centre = np.array([change["m01"], change["m10"]]) / max(change["m00"], 1) + random.normal(0, 8, 2)
    top, left = np.clip(centre - SIDE_PX / 2, 0, WORK_PX - SIDE_PX).astype(int)
    cropped = [frame[top : top + SIDE_PX, left : left + SIDE_PX] for frame in frames]
    first, truth, last, *others = _inks(cropped, random.random() < 0.5, random)
    motion = study([first, last], [None if n is None else others.pop(0) for n in outer])
    unknown = np.zeros((SIDE_PX // 2, SIDE_PX // 2, 5), np.float32)
    return [MotionExample(motion, step / span, truth, _trusted_hints(motion), unknown)]


def _generated(span: int, sides: list[bool], random: np.random.Generator) -> MotionExample:
    time = 0.5 if span == 2 else random.uniform(0.15, 0.85)
    phases = cycle_phases(random, 2 * np.array([0, time, 1, -1, 2]))
    if not any(sides):
        # Two keys say nothing of the timing between them, so the joints turn evenly.
        phases[1] = phases[0] + time * (phases[2] - phases[0])
    line_art = random.random() < _LINE_ART_SHARE
    puppet = Puppet(random, phases[: 5 if any(sides) else 3], SIDE_PX, line_art, fill=(0.9, 1.35))
    frames = [puppet.frame(at) for at, wanted in enumerate([True] * 3 + sides) if wanted]
    first, truth, last, *others = _inks(frames, line_art or random.random() < 0.5, random)
    motion = study([first, last], [others.pop(0) if side else None for side in sides])
    moves = np.stack([puppet.flows(0, [2], CELL_PX), puppet.flows(2, [0], CELL_PX)])
    return MotionExample(motion, time, truth, moves, puppet.flows(1, [0, 2], 2))


def _inks(frames: list[np.ndarray], opaque: bool, random: np.random.Generator) -> list[np.ndarray]:
    if random.random() < 0.03:
        frames = on_scenery(frames, random)
    return [to_ink(frame, opaque) for frame in frames]


def _trusted_hints(motion: Motion) -> np.ndarray:
    """Real art has no true moves. Dense flow stands in for them where it makes the keys agree."""
    moves = []
    for key in (0, 1):
        dense, ink, other = motion.hints[key, ..., :2], motion.keys[key], motion.keys[1 - key]
        met = warp(grey(other[..., :4]), cv2.resize(dense, ink.shape[1::-1]))
        miss = cv2.blur(cv2.absdiff(met, grey(ink[..., :4])), (9, 9))
        sure = np.exp(-np.square(miss / 12)) * (ink[..., 5] > 128)
        moves.append(np.dstack([dense, sure[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX]]))
    return np.array(moves, np.float32)
