"""Vectors (..., 3) and rotation matrices (..., 3, 3), in batches and with few numpy calls.

One pose is solved in a few hundred calls on tiny arrays, so their count sets its speed. `np.cross` and
`np.linalg.norm` each cost several times what their stand-ins here do, and for a lone vector plain floats
are quicker still.
"""

import math
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

LEFT, UP, FORWARD = IDENTITY = np.eye(3)
MIRROR = np.array([-1.0, 1.0, 1.0])
_TINY = np.array(1e-60)
# A vector shorter than this needs the care that the general path takes.
_SHORT = 1e-3
# Up to this many numbers, a loop beats numpy's calls.
_FEW = 6
# Added to a vector that may vanish, this gives it some direction without a branch.
_ASKEW = np.array([0.31, 0.83, 0.47]) * 1e-9
_BARELY_UP = UP * 1e-12
# _SKEW[i] is the matrix that crosses the i-th axis with a vector.
_SKEW = np.cross(IDENTITY[:, None], IDENTITY[None]).transpose(0, 2, 1).reshape(3, 9)
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def dot(a: Array, b: Array) -> Array:
    """Shape (..., 1), so that the result scales vectors."""
    return np.vecdot(a, b)[..., None]


def lone_length(a: Array) -> float:
    """The length of an array's only vector, or 0 if it holds several."""
    return math.hypot(*a.ravel().tolist()) if a.size == 3 else 0.0


def length(a: Array) -> Array:
    """Shape (..., 1), and never quite zero."""
    return np.sqrt(np.vecdot(a, a) + _TINY)[..., None]


def unit(a: Array) -> Array:
    size = lone_length(a)
    if size > _SHORT:
        return a / size
    return a / np.sqrt(np.vecdot(a, a) + _TINY)[..., None]


def cross(a: Array, b: Array) -> Array:
    return (a * b.take(_NEXT, -1) - a.take(_NEXT, -1) * b).take(_NEXT, -1)


def across(a: Array, axis: Array) -> Array:
    """The part of `a` at right angles to a unit axis."""
    return a - np.vecdot(a, axis)[..., None] * axis


def clamp(a: Array, low: Array | float, high: Array | float) -> Array:
    return np.minimum(np.maximum(a, low), high)


def smoothstep(a: Array, zero_at: float, one_at: float) -> Array:
    share = clamp((a - zero_at) / (one_at - zero_at), 0.0, 1.0)
    return share * share * (3 - 2 * share)


def turn(rotation: Array, a: Array) -> Array:
    return np.vecdot(rotation, a[..., None, :])


def unturn(rotation: Array, a: Array) -> Array:
    return np.vecdot(rotation.mT, a[..., None, :])


def side_of(axis: Array, hint: Array) -> Array:
    """The unit vector at right angles to a unit axis that is nearest the hint. Any hint gives one."""
    return unit(across(hint + _ASKEW, axis))


def direction_of(a: Array, otherwise: Array = UP) -> Array:
    """As `unit`, but a vector with no length gets a direction too."""
    size = lone_length(a)
    if size > _SHORT:
        return a / size
    return unit(a + (_BARELY_UP if otherwise is UP else otherwise * 1e-12))


def basis(first: Array, hint: Array) -> Array:
    """The rotation whose first column lies along `first` and whose second is nearest the hint."""
    if first.size <= _FEW and hint.size in (3, first.size) and (rows := _few_bases(first, hint)):
        return np.array(rows).reshape(*max(first.shape, hint.shape, key=len), 3)
    first = direction_of(first)
    second = side_of(first, hint)
    columns = np.empty((*second.shape, 3))
    columns[..., 0], columns[..., 1], columns[..., 2] = first, second, cross(first, second)
    return columns


def _few_bases(firsts: Array, hints: Array) -> list[float]:
    """`basis` in plain floats, or nothing if a vector is short or lies along its hint."""
    rows: list[float] = []
    for (x, y, z), (u, v, w) in zip(firsts.reshape(-1, 3).tolist(), cycle(hints.reshape(-1, 3).tolist())):
        size = math.hypot(x, y, z)
        if size < _SHORT:
            return []
        x, y, z = x / size, y / size, z / size
        along = x * u + y * v + z * w
        u, v, w = u - along * x, v - along * y, w - along * z
        size = math.hypot(u, v, w)
        if size < _SHORT:
            return []
        u, v, w = u / size, v / size, w / size
        rows += x, u, y * w - z * v, y, v, z * u - x * w, z, w, x * v - y * u
    return rows


def upright_frames(up: Array, forward: Array) -> Array:
    """The rotation that takes +Y along `up` and +Z nearest `forward`."""
    return basis(up, forward).take(_LAST, -1)


def facing_frames(forward: Array, up: Array) -> Array:
    """The rotation that takes +Z along `forward` and +Y nearest `up`."""
    return basis(forward, up)[..., ::-1] * MIRROR


def yaw_frames(facing: Array) -> Array:
    """The turn about +Y that takes +Z to a unit (x, z)."""
    frames = np.zeros((*facing.shape[:-1], 3, 3))
    frames[..., 0, 0] = frames[..., 2, 2] = facing[..., 1]
    frames[..., 0, 2], frames[..., 2, 0], frames[..., 1, 1] = facing[..., 0], -facing[..., 0], 1.0
    return frames


def _skew(a: Array) -> Array:
    return (a @ _SKEW).reshape(*a.shape, 3)


def from_rotation_vectors(vectors: Array) -> Array:
    angle = length(vectors)
    skew, angle = _skew(vectors / angle), angle[..., None]
    return IDENTITY + np.sin(angle) * skew + (1 - np.cos(angle)) * (skew @ skew)


def swing(start: Array, end: Array) -> Array:
    """The least rotation that takes one unit vector to another."""
    closeness = 1 + dot(start, end)
    if np.count_nonzero(closeness < 1e-6):
        normal = cross(start, end)
        return from_rotation_vectors(side_of(start, normal) * np.arctan2(length(normal), closeness - 1))
    skew = _skew(cross(start, end))
    return IDENTITY + skew + skew @ skew / closeness[..., None]


def quaternions(rotations: Array) -> Array:
    """(..., 4) as x, y, z, w, with w never negative."""
    trace = np.trace(rotations, axis1=-2, axis2=-1)
    products = np.empty((*trace.shape, 4, 4))
    products[..., :3, :3] = rotations + rotations.mT + (1 - trace)[..., None, None] * IDENTITY
    products[..., 3, :3] = products[..., :3, 3] = (rotations - rotations.mT)[..., _LAST, _NEXT]
    products[..., 3, 3] = 1 + trace
    # Every row is the quaternion times one of its own parts; the largest part loses least to rounding.
    best = products.diagonal(axis1=-2, axis2=-1).argmax(-1)
    found = unit(np.take_along_axis(products, best[..., None, None], -2)[..., 0, :])
    return np.where(found[..., 3:] < 0, -found, found)


def from_quaternions(xyzw: Array) -> Array:
    xyzw = unit(xyzw)
    skew = _skew(xyzw[..., :3])
    return IDENTITY + 2 * (xyzw[..., 3, None, None] * skew + skew @ skew)


def rotation_vectors(rotations: Array) -> Array:
    xyzw = quaternions(rotations)
    sine = length(xyzw[..., :3])
    return xyzw[..., :3] / sine * 2 * np.arctan2(sine, xyzw[..., 3:])


def slerp(start: Array, end: Array, share: Array | float) -> Array:
    """The rotation that lies a share, (..., 1), of the shortest way from one to the other."""
    return start @ from_rotation_vectors(rotation_vectors(start.mT @ end) * share)
