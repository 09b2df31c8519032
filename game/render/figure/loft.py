"""Models a skinned mesh out of lofts: closed tubes drawn through a list of oval rings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from game.render.figure.armature import BONES
from game.render.figure.palette import Material
from inference.posing.geometry import unit
from inference.raster.ink import Edges, shared_edges

Point = tuple[float, float, float]
Panels = Callable[[float, Material], Material]


@dataclass(frozen=True)
class Ring:
    """A cross-section in the bind pose. `material` covers the band from here to the next ring.

    `bones` names the bones that carry it in equal shares; name one twice to give it more.
    """

    centre: Point
    width_m: float
    depth_m: float
    material: Material
    bones: str


@dataclass(frozen=True)
class Loft:
    """A ring's depth is its radius toward `front`; without one, that is away from `around`.

    Rings are square to `axis`, or to the path when there is none. `squareness` above 2 makes them boxy.
    `panels` may change a band's material by its angle in degrees from the front.
    """

    rings: Sequence[Ring]
    sides: int = 8
    front: Point = (0.0, 0.0, 1.0)
    around: Point | None = None
    axis: Point | None = None
    squareness: float = 2.0
    panels: Panels | None = None


@dataclass(frozen=True)
class Skin:
    points: np.ndarray  # (V, 3)
    normals: np.ndarray  # (V, 3)
    blends: np.ndarray  # (K, bones): each distinct set of bone weights
    blend_of_point: np.ndarray  # (V,)
    quads: np.ndarray  # (4, Q), counter-clockwise from outside
    materials: np.ndarray  # (Q,)
    edges: Edges  # with a seam wherever the material changes


def mirrored(loft: Loft) -> Loft:
    """The right-hand twin of a left-hand part."""

    def flip(point: Point) -> Point:
        return (-point[0], point[1], point[2])

    rings = [
        replace(ring, centre=flip(ring.centre), bones=" ".join(map(_twin, ring.bones.split())))
        for ring in loft.rings
    ]
    axis, around = loft.axis and flip(loft.axis), loft.around and flip(loft.around)
    return replace(loft, rings=rings, front=flip(loft.front), axis=axis, around=around)


def _twin(bone: str) -> str:
    return "r_" + bone[2:] if bone.startswith("l_") else bone


def build_mesh(lofts: Sequence[Loft], subdivisions: int) -> Skin:
    """Each subdivision doubles every loft's rings and sides."""
    points, weights, quads, materials = [], [], [], []
    first = 0
    for loft in lofts:
        grid, ring_weights, band_materials = _sweep(loft, subdivisions)
        index = first + np.arange(grid.shape[0] * grid.shape[1]).reshape(grid.shape[:2])
        beside = np.roll(index, -1, axis=1)
        quads.append(np.stack([index[:-1], beside[:-1], beside[1:], index[1:]]).reshape(4, -1))
        points.append(grid.reshape(-1, 3))
        weights.append(np.repeat(ring_weights, grid.shape[1], axis=0))
        materials.append(band_materials.ravel())
        first += index.size
    all_points, all_quads = np.concatenate(points), np.concatenate(quads, axis=1)
    all_materials = np.concatenate(materials)
    all_weights = np.concatenate(weights)
    # A random projection tells rows apart far faster than sorting them would.
    marks = all_weights @ np.random.default_rng(0).random(len(BONES))
    _, example, blend_of_point = np.unique(marks, return_index=True, return_inverse=True)
    ends, edge_quads, _ = shared_edges(all_quads)
    plain = np.where(all_materials == Material.FACE, Material.SKIN, all_materials)
    return Skin(
        all_points.astype(np.float32),
        _normals(all_points, all_quads).astype(np.float32),
        all_weights[example].astype(np.float32),
        blend_of_point,
        all_quads,
        all_materials,
        Edges(ends, edge_quads, plain[edge_quads[0]] != plain[edge_quads[1]]),
    )


def _sweep(loft: Loft, subdivisions: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points (rings, sides, 3), weights (rings, bones) and materials (rings - 1, sides)."""
    shape = np.array([(*ring.centre, ring.width_m, ring.depth_m) for ring in loft.rings])
    weights = np.array([[ring.bones.split().count(bone) for bone in BONES] for ring in loft.rings], float)
    table = np.column_stack([shape, weights / weights.sum(axis=1, keepdims=True)])
    for _ in range(subdivisions):
        table = _with_midpoints(table)
    centres, weights = table[:, :3], table[:, 5:] / table[:, 5:].sum(axis=1, keepdims=True)
    along = unit(np.gradient(centres, axis=0) if loft.axis is None else np.array([loft.axis]))
    front = np.array(loft.front) if loft.around is None else centres - loft.around
    across = unit(np.cross(along, front))
    front = np.cross(across, along)
    sides = loft.sides << subdivisions
    angles = np.arange(sides) * 2 * np.pi / sides
    oval = np.stack([np.sin(angles), np.cos(angles)])
    oval /= (np.abs(oval) ** loft.squareness).sum(axis=0) ** (1 / loft.squareness)
    grid = (
        centres[:, None]
        + (table[:, 3:4] * across)[:, None] * oval[0][:, None]
        + (table[:, 4:5] * front)[:, None] * oval[1][:, None]
    )
    from_front = np.abs((np.degrees(angles) + 180 / sides + 180) % 360 - 180)
    paint = loft.panels or (lambda _, material: material)
    bands = np.array([[paint(angle, ring.material) for angle in from_front] for ring in loft.rings[:-1]])
    return grid, weights, np.repeat(bands, 1 << subdivisions, axis=0)


def _with_midpoints(table: np.ndarray) -> np.ndarray:
    """Cubic midpoints with harmonic-mean slopes, which round a curve and never overshoot a hem."""
    steps = np.diff(table, axis=0)
    before, after = steps[:-1], steps[1:]
    inner = 2 * np.maximum(before * after, 0) / np.where(before * after > 0, before + after, 1)
    slopes = np.concatenate([steps[:1], inner, steps[-1:]])
    finer = np.repeat(table, 2, axis=0)[:-1]
    finer[1::2] = (table[:-1] + table[1:]) / 2 + (slopes[:-1] - slopes[1:]) / 8
    return finer


def _normals(points: np.ndarray, quads: np.ndarray) -> np.ndarray:
    a, b, c, d = points[quads]
    normals = np.zeros_like(points)
    for corner in quads:
        np.add.at(normals, corner, np.cross(c - a, d - b))
    return unit(normals)
