"""A depth-buffered triangle rasteriser in NumPy: triangles to rows of pixels, and rows to pixels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

# Whether each fragment is drawn, from its triangle and its pixel in the flattened picture.
AlphaTest = Callable[[np.ndarray, np.ndarray], np.ndarray]

# Short keys are faster. Past this many bits of triangle they would leave too few for the depth.
_SHORT_KEY_TRIANGLE_BITS = 12
_LONG_KEY_DEPTH_BITS = 24
# Three corners from the top down, by the three comparisons of their heights. It is far quicker than a sort.
_TOP_DOWN = np.array(
    [(0, 1, 2), (1, 0, 2), (0, 1, 2), (1, 2, 0), (0, 2, 1), (0, 1, 2), (2, 0, 1), (2, 1, 0)]
).T


@dataclass(frozen=True)
class Coverage:
    """Which triangle is nearest at each pixel.

    A key is a pixel's depth in its high bits and its triangle in the low ones, so that one integer maximum
    does the depth test and remembers the winner. Zero is the background.
    """

    keys: np.ndarray  # (height, width) integers
    triangle_bits: int
    far_m: float
    keys_per_m: float

    def depth_m(self, keys: np.ndarray) -> np.ndarray:
        """Metres toward the camera. The background is a little behind the farthest triangle."""
        return keys.astype(np.float32) / np.float32(self.keys_per_m) + np.float32(self.far_m)

    def triangle(self, keys: np.ndarray) -> np.ndarray:
        return keys & ((1 << self.triangle_bits) - 1)


def planes(x: np.ndarray, y: np.ndarray, value: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For corners (3, T): a, b and c such that a * column + b * row + c is the value at a pixel's centre."""
    x1, x2, y1, y2 = x[1] - x[0], x[2] - x[0], y[1] - y[0], y[2] - y[0]
    v1, v2 = value[1] - value[0], value[2] - value[0]
    area = x1 * y2 - x2 * y1
    a, b = (v1 * y2 - v2 * y1) / area, (v2 * x1 - v1 * x2) / area
    return a, b, value[0] - a * (x[0] - 0.5) - b * (y[0] - 0.5)


def counting(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For counts [2, 3]: whose each item is, [0, 0, 1, 1, 1], and its place there, [0, 1, 0, 1, 2]."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts).take(owner)


def begin_raster(
    x: np.ndarray, y: np.ndarray, depth_m: np.ndarray, size: tuple[int, int]
) -> Callable[..., Coverage]:
    """Finds the rows of pixels. Calling the result fills them, which is the larger part of the work.

    Corners are (3, T) float32, in pixels and metres toward the camera. No triangle may have zero area.
    """
    width, height = size
    triangle_bits = x.shape[1].bit_length()
    far_m, near_m = float(depth_m.min(initial=0)) - 0.5, float(depth_m.max(initial=0)) + 0.5
    short = triangle_bits <= _SHORT_KEY_TRIANGLE_BITS
    key = np.int32 if short else np.int64
    levels = 1 << (31 - triangle_bits if short else _LONG_KEY_DEPTH_BITS)
    levels_per_m = levels / (near_m - far_m)
    a, b, c = planes(x, y, (depth_m - np.float32(far_m)) * np.float32(levels_per_m))

    triangle, row, left, length = spans(x, y, size)
    slope = a.take(triangle)
    start = slope * left + b.take(triangle) * row + c.take(triangle)
    start_key = (start.clip(1, levels - 1).astype(key) << triangle_bits) | triangle.astype(key)
    key_step = np.rint(slope.clip(-levels, levels)).astype(key) << triangle_bits
    start_pixel = row.astype(np.intp) * width + left.astype(np.intp)

    def fill(alpha_test: AlphaTest | None = None) -> Coverage:
        # Both pixel and key advance evenly along a span, so one running sum, with a jump where each span
        # begins, writes out every fragment.
        firsts = np.cumsum(length) - length
        pixels = np.ones(length.sum(), np.intp)
        pixels[firsts] = start_pixel
        pixels[firsts[1:]] -= (start_pixel + length - 1)[:-1]
        fragments = np.repeat(key_step, length)
        fragments[firsts] = start_key
        fragments[firsts[1:]] -= (start_key + key_step * (length - 1).astype(key))[:-1]
        np.cumsum(pixels, out=pixels)
        np.cumsum(fragments, out=fragments)
        if alpha_test:
            fragments[~alpha_test(np.repeat(triangle, length), pixels)] = 0
        keys = np.zeros(width * height, key)
        np.maximum.at(keys, pixels, fragments)
        return Coverage(
            keys.reshape(height, width), triangle_bits, far_m, levels_per_m * (1 << triangle_bits)
        )

    return fill


def spans(x: np.ndarray, y: np.ndarray, size: tuple[int, int]) -> tuple[np.ndarray, ...]:
    """The triangle, row, first column and length of every run of covered pixel centres."""
    count = x.shape[1]
    comparisons = (
        (y[0] > y[1]).view(np.uint8) + 2 * (y[0] > y[2]).view(np.uint8) + 4 * (y[1] > y[2]).view(np.uint8)
    )
    order = (_TOP_DOWN * count).take(comparisons, 1) + np.arange(count)
    (x0, x1, x2), (y0, y1, y2) = x.take(order) - np.float32(0.5), y.take(order) - np.float32(0.5)
    top, middle, bottom = (np.ceil(edge).clip(0, size[1]) for edge in (y0, y1, y2))
    long, upper, lower = (
        run / np.maximum(rise, np.float32(1e-4))
        for run, rise in ((x2 - x0, y2 - y0), (x1 - x0, y1 - y0), (x2 - x1, y2 - y1))
    )
    # Each triangle is an upper and a lower half, and each half lies between two straight edges.
    first_row = np.concatenate([top, middle])
    half, step = counting(np.concatenate([middle - top, bottom - middle]).astype(np.intp))
    down = step.astype(np.float32)
    on_long = np.concatenate([x0 + long * (top - y0), x0 + long * (middle - y0)])
    on_short = np.concatenate([x0 + upper * (top - y0), x1 + lower * (middle - y1)])
    one = on_long.take(half) + np.concatenate([long, long]).take(half) * down
    other = on_short.take(half) + np.concatenate([upper, lower]).take(half) * down
    left = np.ceil(np.minimum(one, other)).clip(0, size[0])
    length = np.ceil(np.maximum(one, other)).clip(0, size[0]) - left
    kept = np.flatnonzero(length > 0)
    half = half.take(kept)
    row = first_row.take(half) + down.take(kept)
    return (
        np.where(half >= count, half - count, half),
        row,
        left.take(kept),
        length.take(kept).astype(np.intp),
    )
