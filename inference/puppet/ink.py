"""Tells ink from what lies round a figure, under shadows and among ruled lines. Colours are floats in 0..1."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from inference.puppet.masks import from_nearest, points_of, resized

# The light is judged on a grid this coarse, past any stroke that is fewer than this many of its cells wide.
_COARSE_PX, _STROKE_CELLS = 4, 5
# The faintest pencil, as a share of the paper's brightness, and how far above the paper's grain it must be.
_FAINTEST, _GRAINS = 0.05, 3.0
# Paper is no more vivid or dark than this. Its shadows are of its own hue, within the last.
_MOST_VIVID, _DARKEST, _SAME_HUE = 0.42, 0.22, 0.05
_FLAT = 0.012  # a backdrop that varies by less is digital, and its colour is no lamp's
_ROUGHEST = 0.02  # the grain of coloured paper
# Ruled paper has this many parallel lines, each inked over this share of the picture's shorter side.
_FEWEST_RULES, _SHORTEST_RULE = 4, 0.3
_RULE_PX = 3  # to either side of its middle


@dataclass(frozen=True)
class Ink:
    marked: np.ndarray  # (H, W) bool: unlike the backdrop
    strength: np.ndarray  # (H, W), from 0 for the backdrop to 1
    light: np.ndarray | None  # (H, W, 3), if it is on paper: dividing by it makes the paper white
    rules: np.ndarray  # (H, W) bool: where there is a printed line and no ink
    is_textured: bool  # the backdrop is crayoned in, and its own strokes count as marks


def find_ink(rgb: np.ndarray, clear: np.ndarray) -> Ink:
    """`clear` is where the figure surely is not."""
    smooth = ndimage.gaussian_filter(rgb, (0.7, 0.7, 0), truncate=2) + 0.02
    coarse, known = smooth[::_COARSE_PX, ::_COARSE_PX], clear[::_COARSE_PX, ::_COARSE_PX]
    known = known if known.any() else ~known
    blank = ndimage.grey_closing(from_nearest(coarse, known), (_STROKE_CELLS, _STROKE_CELLS, 1))
    backdrop = _spread(blank, known, rgb.shape)
    gaps = np.abs(smooth - backdrop) / np.maximum(backdrop, 0.3)
    strength = np.maximum(np.maximum(gaps[..., 0], gaps[..., 1]), gaps[..., 2])
    grain = float(np.median(strength[::_COARSE_PX, ::_COARSE_PX][known]))
    faintest = max(_FAINTEST, _GRAINS * grain)
    printed = _ruled_lines(strength, clear & (strength > 0.7 * faintest))
    rules = (printed > 0) & (strength < 1.2 * printed + faintest)

    usual, hues = np.median(blank[known], axis=0), blank / blank.sum(axis=2, keepdims=True)
    is_paper = known & (np.abs(hues - usual / usual.sum()).max(axis=2) < _SAME_HUE)
    is_paper &= blank.sum(axis=2) > 0.35 * usual.sum()
    is_digital = np.median(np.abs(coarse[known] - usual)) < _FLAT / 4 and np.ptp(usual) > 0.08
    is_plain = np.ptp(usual) < _MOST_VIVID * usual.max() and usual.max() > _DARKEST
    is_white = np.ptp(usual) < _MOST_VIVID / 5 * usual.max()
    light = None
    if is_plain and not is_digital and is_paper.sum() > (0.55 if is_white else 0.85) * known.sum():
        paper = backdrop if is_paper.sum() > 0.99 * known.sum() else _spread(blank, is_paper, rgb.shape)
        light = np.maximum(paper * (1 - grain) - 0.02, 0.03)
    is_textured = light is None and grain > _ROUGHEST
    return Ink((strength > faintest) & ~rules, strength.clip(0, 1), light, rules, is_textured)


def without_shadows(image: Image.Image) -> Image.Image | None:
    """The light is the picture with every dark basin filled to its brim. None if that is scenery, not paper."""
    coarse = np.asarray(image.reduce(max(image.size) // 180 + 1), np.float32)
    floor = ndimage.grey_closing(coarse, (9, 9, 1), mode="nearest")
    level = floor.copy()
    level[1:-1, 1:-1] = 255
    for turns in range(12):
        rows, floors = np.rot90(level, turns), np.rot90(floor, turns)
        for row in range(1, len(rows)):
            rows[row] = np.maximum(np.minimum(rows[row], rows[row - 1]), floors[row])
    hues = level / (level.sum(axis=2, keepdims=True) + 1)
    if np.ptp(np.percentile(hues, (15, 85), axis=(0, 1)), axis=0).max() > _SAME_HUE:
        return None
    light = np.asarray(Image.fromarray(level.astype(np.uint8)).resize(image.size, Image.Resampling.BILINEAR))
    even = np.asarray(image) * np.float32(245) / np.maximum(light, 8)
    return Image.fromarray(even.clip(0, 255).astype(np.uint8))


def _spread(coarse: np.ndarray, known: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """At full size, and carried on smoothly from where it is known."""
    whole = from_nearest(coarse, known)
    near, far = (ndimage.gaussian_filter(whole, (cells, cells, 0)) for cells in (1, 5))
    whole = far + (near - far) * ndimage.uniform_filter(known * np.float32(1), 5)[..., None]
    return np.dstack([resized(whole[..., channel], shape) for channel in range(3)])


def _ruled_lines(strength: np.ndarray, marked: np.ndarray) -> np.ndarray:
    """How strongly a line is printed at each pixel, if at all.

    It is a Hough transform of thin marks. Lines count only as a family that is spread over the page.
    """
    thin = marked & (strength > 2 * ndimage.grey_opening(strength, (7, 7)))
    ridges = [thin & (strength >= ndimage.maximum_filter1d(strength, 5, axis)) for axis in (0, 1)]
    shortest_px = _SHORTEST_RULE * min(marked.shape)
    families = [_straight_lines(ridges[0], shortest_px), _straight_lines(ridges[1].T, shortest_px)]
    printed = np.zeros(marked.shape, np.float32)
    ruled = [len(lines) >= _FEWEST_RULES and np.ptp(lines[:, 0]) > 1.3 * shortest_px for lines in families]
    views = ((printed, strength), (printed.T, strength.T))
    for lines, is_ruled, (view, seen) in zip(families, ruled, views, strict=True):
        columns = np.arange(len(view.T))
        for start, slope, length_px in lines if any(ruled) else ():
            if is_ruled or length_px > 2 * shortest_px:  # a margin
                rows = (start + slope * columns + np.arange(-_RULE_PX, _RULE_PX + 1)[:, None]).astype(int)
                band = rows.clip(0, len(view) - 1), columns
                view[band] = np.maximum(view[band], max(np.percentile(seen[band].max(axis=0), 45), 0.01))
    return printed


def _straight_lines(ridge: np.ndarray, shortest_px: float) -> np.ndarray:
    """(N, 3): the height at the left edge, the slope and the inked length of each line within 25° of level."""
    points = points_of(ridge)
    stride = len(points) // 12_000 + 1
    points, slopes, reach = points[::stride], np.arange(-0.46, 0.46, 0.004), max(ridge.shape)
    starts = (points.imag - slopes[:, None] * points.real + reach).astype(np.int32)
    cells = starts + 3 * reach * np.arange(len(slopes))[:, None]
    votes = np.bincount(cells.ravel(), minlength=3 * reach * len(slopes))
    lines: list[tuple[float, float, float]] = []
    while len(lines) < 150:
        threes = votes[:-2] + votes[1:-1] + votes[2:]
        row, start = divmod(int(threes.argmax()) + 1, 3 * reach)
        length_px = stride * threes.max()
        # Once the paper is known to be ruled, lines that the figure hides or the edge cuts short count too.
        if length_px < shortest_px * (0.4 if len(lines) >= _FEWEST_RULES else 1):
            break
        taken = np.abs(starts[row] - start) <= 2
        np.subtract.at(votes, cells[:, taken].ravel(), 1)
        starts, cells = starts[:, ~taken], cells[:, ~taken]
        if length_px >= shortest_px or abs(slopes[row] - np.median([line[1] for line in lines])) < 0.06:
            lines.append((start - reach + 0.5, slopes[row], length_px))
    return np.array(lines).reshape(-1, 3)
