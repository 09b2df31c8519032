"""Generated training art: cartoon creatures of random build, whose limbs swing, bend and cross."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from inference.inbetween.evidence import WORK_PX

_OVERSAMPLING = 3
_SUBPIXEL_BITS = 4
_TURN = np.linspace(0, 2 * np.pi, 28, endpoint=False)
_CAP = np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 6))[1:-1]

# Points are complex numbers in body lengths, +y down. A shape maps the cycle's phase to a polygon.
Shape = Callable[[float], np.ndarray]


@dataclass(frozen=True)
class _Part:
    shape: Shape
    colour: np.ndarray
    outlined: bool = True


def puppet_frames(
    random: np.random.Generator, steps: Sequence[int], side_px: int = WORK_PX
) -> list[np.ndarray]:
    """Straight RGBA frames of one new creature, at these frame numbers of its cycle."""
    parts, canvas_px = _creature(random), _OVERSAMPLING * side_px
    start, frames_a_cycle = random.uniform(0, 7), np.exp(random.uniform(np.log(8), np.log(48)))
    phases = [start + 2 * np.pi * step / frames_a_cycle for step in steps]
    bob, rock, lag = random.uniform(0, 0.06), random.uniform(0, 0.12), random.uniform(0, 7)
    beat = random.integers(1, 3)
    poses = [
        [p.shape(at) * np.exp(1j * rock * np.sin(at + lag)) + 1j * bob * np.sin(beat * at) for p in parts]
        for at in phases
    ]
    points = np.concatenate([polygon for pose in poses for polygon in pose])
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    span, fill = high - low, random.uniform(0.7, 0.98) * canvas_px
    across = down = fill / max(span.real, span.imag)
    if random.random() < 0.3:
        across, down = fill / span.real, fill / span.imag
    line_px = int(random.choice([0, 0, 0, 2, 3, 5]))
    line_colour = (*(random.uniform(0, 70, 3)), 255)
    frames = []
    for pose in poses:
        canvas = np.zeros((canvas_px, canvas_px, 4), np.uint8)
        for part, polygon in zip(parts, pose, strict=True):
            centred = polygon - (low + high) / 2
            place = np.column_stack([centred.real * across, centred.imag * down]) + canvas_px / 2
            fixed = [(place * 2**_SUBPIXEL_BITS).astype(np.int32)]
            cv2.fillPoly(canvas, fixed, (*part.colour, 255), shift=_SUBPIXEL_BITS)
            if line_px and part.outlined:
                cv2.polylines(canvas, fixed, True, line_colour, line_px, shift=_SUBPIXEL_BITS)
        small = cv2.resize(canvas, (side_px, side_px), interpolation=cv2.INTER_AREA)
        frames.append(cv2.cvtColor(small, cv2.COLOR_mRGBA2RGBA))
    return frames


def _creature(random: np.random.Generator) -> list[_Part]:
    uniform = random.uniform
    grey = uniform(20, 235)
    coat = np.clip(grey + random.normal(0, uniform(5, 70), 3), 0, 250)
    accent, shade = uniform(0, 255, 3), coat * random.choice([1, 0.85, 0.7, 0.5])
    upright = random.random() < 0.25
    girth = uniform(0.15, 0.38)
    body = _blob(random, *((girth, 0.45) if upright else (0.5, girth)))
    hips = [0.3j, -0.25j] if upright else [-0.32 + 0.05j, 0.3 + 0.05j]
    leg, thick, swing = uniform(0.35, 0.95), uniform(0.04, 0.16), uniform(0.15, 0.8)
    far: list[_Part] = []
    near: list[_Part] = []
    for hip in hips:
        lag, apart = uniform(0, 7), random.choice([np.pi, np.pi, uniform(0.4, 1.5)])
        bends = np.array([np.pi / 2, uniform(-0.6, 0.6), uniform(-0.9, 0.4)])
        swings = swing * np.array([1, uniform(0.4, 1.3), uniform(0.3, 1.3)])
        radii = thick * np.array([uniform(1, 1.5), uniform(0.5, 0.9), uniform(0.3, 0.6), uniform(0.25, 0.6)])
        sock = uniform(0, 255, 3) if random.random() < 0.5 else None
        for side, colour, offset in ((far, shade, apart), (near, coat, 0.0)):
            spine = _chain(
                hip + uniform(-0.05, 0.05), leg * np.array([0.45, 0.4, 0.17]), bends, swings, lag + offset
            )
            side.append(_Part(_limb(spine, radii), colour))
            if sock is not None:
                side.append(_Part(_limb(spine, radii, first=2), sock))
    for _ in range(random.integers(1, 3)):
        bends = np.append(uniform(2.4, 4.8), random.normal(0, 0.3, 4))
        root = -0.1j if upright else uniform(-0.45, -0.1) - 0.08j
        tail = _chain(
            root, np.full(5, uniform(0.05, 0.16)), bends, np.full(5, uniform(0, 0.3)), uniform(0, 7)
        )
        radii = uniform(0.015, 0.1) * np.interp(range(6), [0, 3, 5], [1, uniform(0.5, 1.8), 0.3])
        far.append(_Part(_limb(tail, radii), coat if random.random() < 0.6 else accent))
    middle = [_Part(lambda _: body, coat)]
    mark_size, mark_colour = uniform(0.03, 0.15), np.clip(coat + random.normal(0, 60), 0, 255)
    for _ in range(random.choice([0, 1, 3, 8, 16])):
        mark = _blob(random, mark_size * uniform(0.3, 1), mark_size) + random.choice(body) * uniform(0, 0.75)
        middle.append(_Part(_carried(mark, lambda _: np.array([-1, 0j])), mark_colour, False))
    layers = far + middle + near if random.random() < 0.6 else far + near + middle
    return layers + _head(random, -0.35j if upright else 0.35 - 0.05j, coat, accent)


def _head(random: np.random.Generator, root: complex, coat: np.ndarray, accent: np.ndarray) -> list[_Part]:
    uniform = random.uniform
    size, lift = uniform(0.12, 0.33), uniform(-1.4, -0.2)
    lengths, bends = np.array([uniform(0.15, 0.45), 0.01]), np.array([lift, uniform(-0.2, 0.5) - lift])
    neck = _chain(root, lengths, bends, uniform(0, 0.2, 2), uniform(0, 7))
    parts = [_Part(_limb(neck, size * np.array([0.8, 0.5, 0.5])), coat)]
    eye = size * (0.3 - 0.2j)
    features = [
        (_blob(random, size * 0.25, size * uniform(0.3, 0.9)) - size * (0.4 + 0.9j), accent),
        (_blob(random, size * 0.25, size * uniform(0.3, 0.9)) + size * (0.2 - 0.9j), coat),
        (_blob(random, size, size * uniform(0.6, 1)), coat),
        (_blob(random, size * uniform(0.3, 0.9), size * 0.35) + size * (0.8 + 0.3j), (coat + accent) / 2),
        (_blob(random, size * 0.24, size * 0.24) + eye, np.full(3, 255.0)),
        (_blob(random, size * 0.12, size * 0.12) + eye, np.full(3, 15.0)),
    ]
    return parts + [_Part(_carried(polygon, neck), colour) for polygon, colour in features]


def _blob(random: np.random.Generator, across: float, down: float) -> np.ndarray:
    bumps = sum(random.uniform(0, 0.25 / k) * np.sin(k * _TURN + random.uniform(0, 7)) for k in (2, 3, 5, 9))
    return (across * np.cos(_TURN) + 1j * down * np.sin(_TURN)) * (1 + bumps)


def _chain(root: complex, lengths: np.ndarray, bends: np.ndarray, swings: np.ndarray, lag: float) -> Shape:
    """Joints whose swing travels down the chain."""
    lags = lag - 1.1 * np.arange(len(lengths))

    def joints(phase: float) -> np.ndarray:
        bones = lengths * np.exp(1j * np.cumsum(bends + swings * np.sin(phase + lags)))
        return root + np.append(0, np.cumsum(bones))

    return joints


def _limb(spine: Shape, radii: np.ndarray, first: int = 0) -> Shape:
    def polygon(phase: float) -> np.ndarray:
        joints = spine(phase)
        ahead = (radii * np.exp(1j * np.angle(np.gradient(joints))))[first:]
        joints = joints[first:]
        tip, base = joints[-1] + ahead[-1] * _CAP, joints[0] - ahead[0] * _CAP
        return np.concatenate([joints - 1j * ahead, tip, (joints + 1j * ahead)[::-1], base])

    return polygon


def _carried(polygon: np.ndarray, spine: Shape) -> Shape:
    """A rigid piece on the end of a chain."""

    def placed(phase: float) -> np.ndarray:
        *_, before, end = spine(phase)
        return end + polygon * (end - before) / abs(end - before)

    return placed
