"""A crowd as a school: each sprite hurries to its own place in it, and neighbours push each other off."""

import math
from functools import lru_cache

import numpy as np

from game.core.easing import damp

# Places stray from their lattice by this share of the spacing, so that a school does not look drilled.
_JITTER = 0.1
# Sprites nearer than this share of the spacing push apart, undoing half of the overlap in `_PUSH_HALF_LIFE_S`.
_PERSONAL = 0.8
_PUSH_HALF_LIFE_S = 0.06
# Up to this many sprites, looking at every pair is quicker than a grid.
_ALL_PAIRS = 64
_ROW = 3**0.5 / 2
# A school is at most this share of the room's shorter side across, so that it always has somewhere to go.
_WIDEST = 0.56
# Smaller sprites would take half a minute to cross the room, so they hurry as if this share of its shorter side.
_HURRIED_LENGTH = 1 / 6
# Up to this many are watched one by one, and would be seen to slide.
_UNHURRIED = 16
# A lone sprite's centre may come this near to the room's edge; a crowd keeps its bodies inside.
_EDGE_PX = 12.0
Room = tuple[float, float] | None


@lru_cache(maxsize=16)
def lattice(count: int, body_px: float, room: Room) -> tuple[np.ndarray, float]:
    """(count,) complex places about 0, nearest first, and their spacing: a body's length, if `room` allows."""
    body_px, rng = max(body_px, 1.0), np.random.default_rng(count)
    across = 2 * math.sqrt(count * _ROW / math.pi)  # in spacings
    spacing = body_px if room is None else min(body_px, _WIDEST * min(room) / across)
    columns = rows = math.ceil(across / _ROW) + 3
    row, column = np.divmod(np.arange(rows * columns), columns)
    places = (column + 0.5 * (row % 2) + 1j * _ROW * row) * spacing
    places -= places[np.abs(places - places.mean()).argmin()]
    places = places[np.argsort(np.abs(places), kind="stable")[:count]]
    places[1:] += (rng.uniform(-_JITTER, _JITTER, (count - 1, 2)) @ np.array([1, 1j])) * spacing
    return places, spacing


def places_about(centre: complex, count: int, body_px: float, room: Room) -> np.ndarray:
    """A school about `centre`, moved as little as it takes to be inside the room."""
    if count < 2:
        return np.full(count, centre)
    places = lattice(count, body_px, room)[0]
    corners = centre + np.array([complex(end(places.real), end(places.imag)) for end in (np.min, np.max)])
    shift = (inside(corners, body_px, room) - corners).sum()
    return inside(centre + places + shift, body_px, room)


def inside(points: np.ndarray, body_px: float, room: Room) -> np.ndarray:
    if room is None:
        return points
    margin = body_px / 2 if len(points) > 1 else min(body_px / 2, _EDGE_PX)
    x, y = min(margin, room[0] / 4), min(margin, room[1] / 4)
    return np.clip(points.real, x, room[0] - x) + 1j * np.clip(points.imag, y, room[1] - y)


def hurry(away: np.ndarray, body_px: float, room: tuple[float, float]) -> np.ndarray:
    """(n,): how many times its own motion each sprite adds, fading to none as it nears its place."""
    body_px, hurried_px = max(body_px, 1.0), _HURRIED_LENGTH * min(room)
    most = max(1.0, min(hurried_px / body_px, math.sqrt(len(away) / _UNHURRIED)))
    return (most - 1) * np.clip((np.abs(away) - body_px) / (2 * hurried_px), 0, 1)


def pushes(points: np.ndarray, spacing_px: float, dt_s: float, rng: np.random.Generator) -> np.ndarray:
    """(n,) complex: how far each sprite is moved by those that crowd it."""
    reach, count = _PERSONAL * spacing_px, len(points)
    sprites, others = (
        np.nonzero(~np.eye(count, dtype=bool)) if count <= _ALL_PAIRS else _near(points, reach, rng)
    )
    # Sprites on the very same spot part along a direction of their own.
    apart = (
        points[sprites] - points[others] + 1e-3 * np.sign(sprites - others) * np.exp(1j * (sprites + others))
    )
    distances = np.abs(apart)
    push = apart / distances * np.maximum(reach - distances, 0) * damp(0.0, 0.5, _PUSH_HALF_LIFE_S, dt_s)
    return np.bincount(sprites, push.real, count) + 1j * np.bincount(sprites, push.imag, count)


def _near(points: np.ndarray, reach: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Pairs from a grid that remembers one sprite a cell, a different one each time."""
    side = 256
    cell = reach * 0.75
    # The grid wraps round, which only adds pairs too far apart to push.
    cells = (points.imag // cell).astype(np.int64) * side + (points.real // cell).astype(np.int64)
    grid = np.full(side * side, -1, np.int32)
    order = rng.permutation(len(points))
    grid[cells[order] % grid.size] = order
    around = (np.arange(-1, 2)[:, None] * side + np.arange(-1, 2)).ravel()
    others = grid[(cells[:, None] + around) % grid.size]
    sprites, column = np.nonzero((others >= 0) & (others != np.arange(len(points))[:, None]))
    return sprites, others[sprites, column]
