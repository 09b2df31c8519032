"""Stands a subject seen from the side on a ground plane, at one size, as Schödl and Essa (2002) do.

Points are complex, x + iy. The *world* is the picture with the camera's own motion taken out.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import grey_closing, median_filter

from game.textures.analysis.builder import Sightings
from game.textures.analysis.tracking import runs, smoothed

# The sprite's centre follows the body this slowly, so that the sway of a step or a wingbeat stays in the picture.
_SWAY_S, _BOB_S = 0.08, 0.25
# Feet are off the ground for at most the first in a stride, and the second in a leap.
_FLIGHT_S, _LEAP_S = 0.3, 1.0
# The lowest foot hops from near side to far, so the ground under it is evened out over this long.
_GROUND_S = 0.15
# Those times are for this many heights a second. A slower walker has longer steps, by up to the second factor.
_USUAL_HEIGHTS_S, _SLOWEST = 1.2, 4.0
# In a leap the body rises to the first share of its usual height, and in a roll it sinks to the third. Either
# lasts until it is back within the second and the fourth.
_LEAP, _LEAP_ENDS, _ROLL, _ROLL_ENDS = 1.27, 1.1, 0.55, 0.85
_USUAL_S = 3.0
# Changes of size and tilt slower than this are approach and slope. Quicker ones are the gait, or the camera's shake.
_TREND_S = 0.9
# A camera that ranges over less than this share of the subject's size is on a tripod.
_TRIPOD = 0.15
# With no evidence, the horizon is this far down the picture. The guess weighs as much as this many seconds in
# which the subject is a tenth nearer than usual.
_HORIZON, _HORIZON_WEIGHT_S = 0.3, 4.0
# A phone's focal length in widths of its picture, and how far the room's floor is foreshortened.
_FOCAL, _ROOM_SLANT = 0.9, 0.55
# Motion in depth is magnified by at most this much, and its errors with it.
_MOST_DEPTH_GAIN = 2.2
# Wings make the lowest point stray from its course by the first share of the height, and the area by the second.
# Walkers that come at the camera do the first, but change their area by under .055, and birds by over .1.
_FLAPS = (0.035, 0.075)


@dataclass(frozen=True, eq=False)
class Footing:
    """One row a frame. A frame's pixel p lies at `(p - anchors) * steadying` from the sprite's centre."""

    anchors: np.ndarray  # complex, in the frame
    steadying: np.ndarray  # complex: the scale and the turn that undo distance, zoom and roll
    steps: np.ndarray  # complex: its way over the room's floor to the next frame, at its usual size
    actions: dict[str, list[slice]]  # the leaps and rolls
    sole_px: float  # how far the ground lies below the sprite's centre
    flies: bool


def find_footing(seen: Sightings) -> Footing:
    shapes, clear, camera, frame_s = seen.shapes, seen.clear, seen.camera, seen.frame_s
    size = seen.clip.width / seen.zoom, seen.clip.height / seen.zoom
    zooms, rolls = camera.zooms, camera.rolls
    centres = _bridged(shapes.centroids @ np.array([1, 1j]), shapes.areas > 0)
    body = np.cumsum((np.diff(centres, prepend=centres[0]) - camera.shifts) / zooms)
    tops, soles = (body.imag + (shapes.boxes[:, edge] - centres.imag) / zooms for edge in (1, 3))
    height = float(np.median((soles - tops)[clear]))
    flaps = (_flutter(each, clear, frame_s) for each in (soles / height, np.log(shapes.areas + 1)))
    flies = all(flap > least for flap, least in zip(flaps, _FLAPS, strict=True))
    actions = {} if flies else _leaps_and_rolls(body.imag, soles, clear, frame_s)
    plain = clear.copy()
    for span in actions.get("leap", ()):
        plain[span] = False
    speeds = np.abs(np.diff(smoothed(body, _BOB_S / frame_s), append=body[-1]))[clear] / frame_s
    slowness = np.clip(_USUAL_HEIGHTS_S * height / (np.percentile(speeds, 75) + 1e-9), 1, _SLOWEST)
    ground = _bridged(_lowest(soles, clear, slowness * _FLIGHT_S / frame_s), plain)
    ground = _in_runs(ground, clear, slowness * _GROUND_S / frame_s)

    # The top alone jumps with a raised tail, and the centre alone with a lowered head.
    talls = np.sqrt(np.maximum((ground - tops) * (ground - body.imag), 1))
    talls = np.sqrt(shapes.areas + 1) / zooms if flies else talls
    below_horizon = max(float(np.median(shapes.boxes[clear, 3])) - _HORIZON * size[1], height)
    if not flies and np.abs(np.cumsum(camera.shifts)).max() < _TRIPOD * height:
        nearer = ground - np.median(ground[plain])
        below_horizon = _below_horizon(nearer[plain], talls[plain], below_horizon, frame_s)
        sizes = zooms * np.maximum(1 + nearer / below_horizon, 0.2)
    else:
        sizes = zooms * _trend(talls, plain, _TREND_S / frame_s)
    scales = np.median(sizes[plain]) / sizes

    sole_px = float(np.median(((ground - body.imag) * zooms * scales)[plain]))
    across = _in_runs(body.real, clear, (_BOB_S if flies else _SWAY_S) / frame_s)
    down = _in_runs(body.imag, clear, _BOB_S / frame_s) if flies else ground - sole_px / (zooms * scales)
    anchors = centres + np.where(clear, across + 1j * down - body, 0) * zooms
    depth_gain = np.clip(_ROOM_SLANT * _FOCAL * max(size) / below_horizon, 1, _MOST_DEPTH_GAIN)
    path, steps = across + 1j * depth_gain * ground, np.zeros(len(clear), complex)
    for run in runs(clear):
        if run.stop - run.start > 1:
            steps[run] = np.pad(np.diff(path[run]), (0, 1), "edge") * (zooms * scales)[run]
    tilts = rolls - smoothed(rolls, _TREND_S / frame_s)
    return Footing(anchors, scales * np.exp(-1j * tilts), steps, actions, sole_px, flies)


def _flutter(values: np.ndarray, clear: np.ndarray, frame_s: float) -> float:
    return float(np.median(np.abs(values - _in_runs(values, clear, _BOB_S / frame_s))[clear]))


def _trend(sizes: np.ndarray, known: np.ndarray, sigma: float) -> np.ndarray:
    """The slow change of the sizes that are `known`, held level before the first of them and after the last."""
    first, last = np.flatnonzero(known)[[0, -1]]
    logs = smoothed(_bridged(np.log(sizes), known)[first : last + 1], sigma)
    return np.exp(np.pad(logs, (first, len(sizes) - last - 1), "edge"))


def _below_horizon(nearer: np.ndarray, talls: np.ndarray, guess: float, frame_s: float) -> float:
    """How far below the horizon the subject usually stands. Its size is in proportion to that."""
    growth = talls / np.median(talls) - 1
    doubt = _HORIZON_WEIGHT_S / frame_s * (0.1 * guess) ** 2
    slope = (nearer @ growth + doubt / guess) / (nearer @ nearer + doubt)
    return float(1 / np.clip(slope, 0.05 / guess, 4 / guess))


def _leaps_and_rolls(
    body_y: np.ndarray, soles: np.ndarray, clear: np.ndarray, frame_s: float
) -> dict[str, list[slice]]:
    heights = _bridged(_lowest(soles, clear, _LEAP_S / frame_s) - body_y, clear)
    heights /= np.maximum(median_filter(heights, round(_USUAL_S / frame_s) + 1, mode="nearest"), 1)
    found = {
        "leap": [run for run in runs(clear & (heights > _LEAP_ENDS)) if heights[run].max() > _LEAP],
        "roll": [run for run in runs(clear & (heights < _ROLL_ENDS)) if heights[run].min() < _ROLL],
    }
    return {
        name: [run for run in spans if run.stop - run.start > _FLIGHT_S / frame_s]
        for name, spans in found.items()
    }


def _lowest(soles: np.ndarray, clear: np.ndarray, frames: float) -> np.ndarray:
    """The soles' height with every rise that is shorter than `frames` filled in."""
    result, size = soles.copy(), round(frames) + 1
    for run in runs(clear):
        # Without the margins, a walk toward the camera would seem to begin in the air.
        result[run] = grey_closing(np.pad(soles[run], size, "edge"), size)[size:-size]
    return result


def _in_runs(values: np.ndarray, clear: np.ndarray, sigma: float) -> np.ndarray:
    result = values.copy()
    for run in runs(clear):
        result[run] = smoothed(values[run], sigma)
    return result


def _bridged(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    return np.interp(np.arange(len(values)), np.flatnonzero(known), values[known])
