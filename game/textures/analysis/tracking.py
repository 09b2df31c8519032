"""From silhouettes to smooth motion: where the subject is, which way it points, and how it is seen."""

import numpy as np

from game.textures.analysis.extraction import Silhouettes
from game.textures.texture import Track

# Removes the centroid's jitter and keeps a dart.
_POSITION_SIGMA_S = 0.04
# Evens out the sway of a gait.
_HEADING_SIGMA_S = 0.12
# A subject travels if it ranges over this many of its own lengths.
_TRAVEL_LENGTHS = 1.0
# From this elongation on, the long axis says more about the heading than the motion does.
_ELONGATED = 0.3


def travels(shapes: Silhouettes, lengths: float = _TRAVEL_LENGTHS) -> bool:
    found = shapes.areas > 0.3 * _usual_area(shapes) if shapes.areas.any() else shapes.areas > 0
    if found.sum() < 4:
        return False
    low, high = np.percentile(shapes.centroids[found], [4, 96], axis=0)
    return bool(np.hypot(*(high - low)) > lengths * np.median(shapes.lengths[found]))


def is_whole_subject(shapes: Silhouettes) -> bool:
    """Against a fixed background, what stays in one place is part of the empty scene, and only slivers of it
    are cut out. They come and go within a small range, where a whole subject keeps its size or goes far."""
    if not travels(shapes):
        return False
    small, large = np.percentile(shapes.areas[shapes.areas > 0], [25, 75])
    return travels(shapes, 3.0) or small > 0.7 * large


def whole_frames(shapes: Silhouettes, size: tuple[int, int]) -> np.ndarray:
    """(N,) bool: the frames in which filmed footage shows its subject, and not a part or something else."""
    usual = _usual_area(shapes)
    at_edges = np.column_stack([shapes.boxes[:, :2] <= 0, shapes.boxes[:, 2:] >= size])
    # A bust always meets the bottom edge; only an edge that the subject seldom meets cuts it off.
    seldom = at_edges[shapes.areas > 0].mean(axis=0) < 0.5
    clipped = (at_edges & seldom).any(axis=1) & (shapes.areas < 0.85 * usual)
    present = (shapes.areas > 0.4 * usual) & (shapes.areas < 2.5 * usual) & ~clipped
    steps = np.hypot(*np.diff(shapes.centroids, axis=0).T)
    paired = present[1:] & present[:-1]
    if paired.any():
        teleport_px = max(np.median(shapes.lengths[present]), 4 * np.percentile(steps[paired], 90))
        present[1:] &= ~(paired & (steps > teleport_px))
    return present


def follow(shapes: Silhouettes, present: np.ndarray, durations_s: np.ndarray, zoom: float) -> Track:
    frame_s = float(np.median(durations_s))
    positions = shapes.centroids * zoom
    velocities = np.zeros_like(positions)
    headings, turn_rates = np.zeros(len(present)), np.zeros(len(present))
    for run in runs(present):
        positions[run] = smoothed(positions[run], _POSITION_SIGMA_S / frame_s)
        velocities[run] = _rates(positions[run], durations_s[run, None])
    cruise = cruising_speed(np.hypot(*velocities.T))
    along_axis = _moves_along_axis(shapes.axes[present], velocities[present])
    for run in runs(present):
        course = smoothed(velocities[run], _HEADING_SIGMA_S / frame_s) @ np.array([1, 1j])
        angles = _axis_headings(shapes.axes[run], course) if along_axis else _course_headings(course, cruise)
        headings[run] = smoothed(angles, _HEADING_SIGMA_S / frame_s)
        turn_rates[run] = _rates(headings[run], durations_s[run])
    return Track(positions, velocities, headings, turn_rates, positions, present, cruise)


def cruising_speed(speeds: np.ndarray) -> float:
    """The median by distance covered, which keeps long pauses from counting."""
    ordered = np.sort(speeds)
    return max(float(ordered[np.searchsorted(np.cumsum(ordered), ordered.sum() / 2)]), 1.0)


def stand(centre: np.ndarray, present: np.ndarray) -> Track:
    """The track of a subject that goes nowhere."""
    count = len(present)
    positions = np.tile(centre, (count, 1))
    return Track(positions, np.zeros((count, 2)), np.zeros(count), np.zeros(count), positions, present, 0.0)


def motion_centroids(thumbnails: np.ndarray, centres: np.ndarray, cell_px: float) -> np.ndarray:
    """(N, 2): the mean place of each frame's squared change from the one before, about the sprite's centre."""
    offsets = (np.arange(thumbnails.shape[1]) - (thumbnails.shape[1] - 1) / 2) * cell_px
    result = centres.copy()
    for at in range(1, len(thumbnails), 512):
        change = np.diff(thumbnails[at - 1 : at + 512].astype(np.float32), axis=0)
        change = np.einsum("nyxc,nyxc->nyx", change, change)
        moments = np.column_stack([change.sum(axis=1) @ offsets, change.sum(axis=2) @ offsets])
        result[at : at + 512] += moments / (change.sum(axis=(1, 2))[:, None] + 1)
    return result


def guess_view(shapes: Silhouettes, present: np.ndarray, durations_s: np.ndarray) -> str:
    """Seen from above, a body turns with its course; seen from the side it stays upright."""
    axes, velocities = shapes.axes[present], follow(shapes, present, durations_s, 1.0).velocities[present]
    across, down = np.abs(velocities).sum(axis=0)
    upright = np.median(np.abs(axes)) > _ELONGATED and abs(axes.sum()) > 0.85 * np.abs(axes).sum()
    level = down < 0.25 * across
    return "side" if level or (upright and not _moves_along_axis(axes, velocities)) else "top"


def _usual_area(shapes: Silhouettes) -> float:
    return float(np.median(shapes.areas[shapes.areas > 0]))


def _moves_along_axis(axes: np.ndarray, velocities: np.ndarray) -> bool:
    course = velocities @ np.array([1, 1j])
    agreement = np.cos(np.angle(axes) - 2 * np.angle(course)) @ np.abs(course) / (np.abs(course).sum() + 1e-9)
    return bool(np.median(np.abs(axes)) > _ELONGATED and agreement > 0.4)


def _axis_headings(axes: np.ndarray, course: np.ndarray) -> np.ndarray:
    """An axis has two ends. The head is the one that has led lately, which mends a wrong unwrapping."""
    angles = np.unwrap(np.angle(axes)) / 2
    lead = smoothed((course * np.exp(-1j * angles)).real, 20)
    sure = np.flatnonzero(np.abs(lead) >= 0.1 * np.abs(lead).max())
    lead = np.interp(np.arange(len(lead)), sure, lead[sure])
    return np.unwrap(np.where(lead < 0, angles + np.pi, angles))


def _course_headings(course: np.ndarray, cruise_px_s: float) -> np.ndarray:
    """While it rests, a subject is taken to turn from the way that it came to the way that it will go."""
    going = np.flatnonzero(np.abs(course) > 0.2 * cruise_px_s)
    if not len(going):
        return np.zeros(len(course))
    return np.interp(np.arange(len(course)), going, np.unwrap(np.angle(course[going])))


def _rates(values: np.ndarray, durations_s: np.ndarray) -> np.ndarray:
    steps = np.diff(values, axis=0)
    return np.concatenate([steps, steps[-1:]]) / durations_s if len(steps) else np.zeros_like(values)


def runs(present: np.ndarray) -> list[slice]:
    edges = np.flatnonzero(np.diff(present, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2)]


def smoothed(values: np.ndarray, sigma: float) -> np.ndarray:
    """Gaussian along the first axis. The ends are continued straight, so that a path keeps its speed."""
    radius = min(int(3 * sigma), len(values) - 1)
    kernel = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    padded = np.pad(values, [(radius, radius)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type="odd")
    return np.apply_along_axis(np.convolve, 0, padded, kernel / kernel.sum(), "valid")
