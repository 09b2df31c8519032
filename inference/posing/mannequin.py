"""A plain body of rounded parts, one to a joint, so that an exported file shows something when opened."""

from dataclasses import dataclass

import numpy as np

from inference.posing.body import STANDARD
from inference.posing.geometry import FORWARD, Array, basis
from inference.posing.rig import RIG_INDEX, RIG_PARENTS
from inference.posing.skeleton import BONES, INDEX, Skeleton

_AROUND, _CAP_RINGS = 12, 4
# The radius of each part in metres, at its start and its end, by the point that it ends at.
_RADII = {
    "spine": (0.105, 0.095),
    "chest": (0.095, 0.11),
    "neck": (0.11, 0.11),
    "head": (0.045, 0.04),
    "head_top": (0.09, 0.095),
    "shoulder": (0.07, 0.052),
    "elbow": (0.05, 0.04),
    "wrist": (0.04, 0.028),
    "fingertip": (0.03, 0.022),
    "hip": (0.09, 0.08),
    "knee": (0.078, 0.055),
    "ankle": (0.055, 0.04),
    "toe": (0.045, 0.036),
    "toe_tip": (0.036, 0.025),
}


@dataclass(frozen=True)
class Mannequin:
    """In the T-pose. `joints` gives the rig joint that carries each vertex."""

    vertices: Array
    normals: Array
    joints: np.ndarray
    triangles: np.ndarray


def mannequin(skeleton: Skeleton) -> Mannequin:
    rest, scale = skeleton.rest, skeleton.height / STANDARD.height
    parts = [(RIG_PARENTS[name], rest[INDEX[parent]], rest[INDEX[name]], name) for parent, name in BONES]
    for name, (joint, offset) in skeleton.tips.items():
        if not name.endswith("heel"):
            parts.append((joint, rest[INDEX[joint]], rest[INDEX[joint]] + offset * (1, 0, 1), name))
    pieces: list[tuple[np.ndarray, ...]] = []
    for joint, start, end, name in parts:
        radii = np.array(_RADII[name.removeprefix("l_").removeprefix("r_")]) * scale
        if name == "head_top":
            start, end = start - (end - start) * 0.4, start + (end - start) * 0.1
        vertices, normals = _capsule(start, end, radii)
        triangles = _capsule_triangles() + len(pieces) * len(vertices)
        pieces.append((vertices, normals, np.full(len(vertices), RIG_INDEX[joint]), triangles))
    return Mannequin(*map(np.concatenate, zip(*pieces, strict=True)))


def _capsule(start: Array, end: Array, radii: Array) -> tuple[Array, Array]:
    cap = np.linspace(0.0, np.pi / 2, _CAP_RINGS)
    latitude = np.concatenate([cap - np.pi / 2, cap])[:, None]
    longitude = np.linspace(0.0, 2 * np.pi, _AROUND, endpoint=False)
    ring = np.cos(latitude)
    normals = np.stack(
        np.broadcast_arrays(np.sin(latitude), ring * np.cos(longitude), ring * np.sin(longitude)), -1
    )
    normals = normals @ basis(end - start, FORWARD).T
    centres, sizes = np.repeat([start, end], _CAP_RINGS, axis=0), np.repeat(radii, _CAP_RINGS)
    return (centres[:, None] + normals * sizes[:, None, None]).reshape(-1, 3), normals.reshape(-1, 3)


def _capsule_triangles() -> np.ndarray:
    grid = np.arange(2 * _CAP_RINGS * _AROUND).reshape(-1, _AROUND)
    beside = np.roll(grid, -1, axis=1)
    # The first and last rings are single points, so half of the triangles beside them have no area.
    lower = np.stack([grid[1:-1], beside[1:-1], beside[2:]], -1)
    upper = np.stack([grid[:-2], beside[1:-1], grid[1:-1]], -1)
    return np.concatenate([lower, upper]).reshape(-1, 3)
