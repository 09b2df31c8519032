"""Aseprite's layer blending. It rounds as Aseprite does, so that pixels match the artist's own export."""

from collections.abc import Callable

import numpy as np

from game.clips.clip import Frame

Values = np.ndarray


def blend(backdrop: Frame, source: Frame, mode: int, opacity: int) -> Frame:
    """Both are (height, width, 4) with straight alpha. `mode` indexes MODES, and 0 is normal."""
    below, above = backdrop.astype(np.int32), source.astype(np.int32)
    alpha = scale(above[..., 3:], opacity)
    result = _normal(below, above[..., :3], alpha)
    if mode:
        blended = _normal(below, MODES[mode](below[..., :3], above[..., :3]), alpha)
        # The mode applies only as far as there is a backdrop to blend with.
        for share in (below[..., 3:], scale(below[..., 3:], alpha)):
            result = result + scale(blended - result, share)
    return np.where(result[..., 3:] > 0, result, 0).astype(np.uint8)


def scale(values: Values, by: Values | int) -> Values:
    """values * by / 255, rounded."""
    product = values * by + 128
    return (product + (product >> 8)) >> 8


def _normal(below: Values, colour: Values, alpha: Values) -> Values:
    total = alpha + below[..., 3:] - scale(below[..., 3:], alpha)
    change = (colour - below[..., :3]) * alpha
    mixed = below[..., :3] + np.sign(change) * (np.abs(change) // np.maximum(total, 1))
    return np.concatenate([mixed, total], axis=-1)


def _screen(b: Values, s: Values) -> Values:
    return b + s - scale(b, s)


def _hard_light(b: Values, s: Values) -> Values:
    return np.where(s < 128, scale(b, 2 * s), _screen(b, 2 * s - 255))


def _divide(b: Values, s: Values) -> Values:
    return np.where(b == 0, 0, np.where(b >= s, 255, (b * 255 + s // 2) // np.maximum(s, 1)))


def _soft_light(below: Values, above: Values) -> Values:
    b, s = below / 255, above / 255
    lifted = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    mixed = np.where(s <= 0.5, b - (1 - 2 * s) * b * (1 - b), b + (2 * s - 1) * (lifted - b))
    return (mixed * 255 + 0.5).astype(np.int32)


def _luminosity(colour: Values) -> Values:
    return 0.3 * colour[..., :1] + 0.59 * colour[..., 1:2] + 0.11 * colour[..., 2:]


def _with_luminosity(colour: Values, model: Values) -> Values:
    colour = colour + (_luminosity(model) - _luminosity(colour))
    grey, low, high = _luminosity(colour), colour.min(-1, keepdims=True), colour.max(-1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        colour = np.where(low < 0, grey + (colour - grey) * grey / (grey - low), colour)
        colour = np.where(high > 1, grey + (colour - grey) * (1 - grey) / (high - grey), colour)
    return np.clip(np.nan_to_num(255 * colour), 0, 255).astype(np.int32)


def _with_saturation(colour: Values, model: Values) -> Values:
    """Where channels tie, Aseprite takes one of them for two of the three ranks, and so does this."""
    r, g, b = (colour[..., channel, None] for channel in range(3))
    lowest = np.where(r < np.minimum(g, b), 0, np.where(g < b, 1, 2))
    highest = np.where(r > np.maximum(g, b), 0, np.where(g > b, 1, 2))
    middle = np.where(
        r > g, np.where(g > b, 1, np.where(r > b, 2, 0)), np.where(g > b, np.where(b > r, 2, 0), 1)
    )
    low, mid, high = (np.take_along_axis(colour, rank, -1) for rank in (lowest, middle, highest))
    saturation = np.where(high > low, np.ptp(model, axis=-1, keepdims=True), 0)
    result = colour.copy()
    np.put_along_axis(result, middle, (mid - low) * saturation / np.where(high > low, high - low, 1), -1)
    np.put_along_axis(result, highest, saturation, -1)
    np.put_along_axis(result, lowest, 0, -1)
    return result


# In the order of the file format's numbers.
MODES: tuple[Callable[[Values, Values], Values], ...] = (
    lambda b, s: s,
    scale,
    _screen,
    lambda b, s: _hard_light(s, b),  # overlay
    np.minimum,
    np.maximum,
    lambda b, s: _divide(b, 255 - s),  # colour dodge
    lambda b, s: 255 - _divide(255 - b, s),  # colour burn
    _hard_light,
    _soft_light,
    lambda b, s: np.abs(b - s),
    lambda b, s: b + s - 2 * scale(b, s),  # exclusion
    lambda b, s: _with_luminosity(_with_saturation(s / 255, b / 255), b / 255),  # hue
    lambda b, s: _with_luminosity(_with_saturation(b / 255, s / 255), b / 255),  # saturation
    lambda b, s: _with_luminosity(s / 255, b / 255),  # colour
    lambda b, s: _with_luminosity(b / 255, s / 255),  # luminosity
    lambda b, s: np.minimum(b + s, 255),
    lambda b, s: np.maximum(b - s, 0),
    _divide,
)
