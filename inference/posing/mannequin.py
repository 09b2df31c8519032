"""A plain body of rounded parts, one to a joint, so that an exported file shows something when opened."""

import numpy as np

from inference.gltf.file import Json
from inference.gltf.nodes import ROTATION, TRANSLATION
from inference.gltf.writing import INDICES, VERTICES, GltfWriter
from inference.posing.body import STANDARD
from inference.posing.geometry import FORWARD, Array, basis, quaternions
from inference.posing.pose import Poses
from inference.posing.rig import (
    EXPORT_NAMES,
    RIG_INDEX,
    RIG_JOINTS,
    RIG_PARENTS,
    children,
    local_rotations,
    rig_frames,
    rig_offsets,
)
from inference.posing.skeleton import BONES, INDEX, NECK, PELVIS, Skeleton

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


def mannequin_gltf(poses: Poses, fps: float) -> GltfWriter:
    """The skinned mannequin, in metres, with one animation."""
    skeleton, offsets = poses.skeleton, rig_offsets(poses.skeleton)
    offsets[PELVIS] = skeleton.rest[PELVIS]
    joints = list(range(len(RIG_JOINTS)))
    scenes = [{"nodes": [PELVIS, len(joints)]}]
    writer = GltfWriter({"asset": {"version": "2.0", "generator": "Gazeling"}, "scene": 0, "scenes": scenes})
    for name, offset in zip(RIG_JOINTS, offsets, strict=True):
        below = {"children": [RIG_INDEX[child] for child in children(name)]} if children(name) else {}
        writer.add("nodes", {"name": EXPORT_NAMES[name], "translation": offset.tolist(), **below})
    writer.add("nodes", {"name": "Mannequin", "mesh": 0, "skin": 0})
    # Matrices are stored by column, so the translation is in the last row here.
    unbind = np.tile(np.eye(4), (len(joints), 1, 1))
    unbind[:, 3, :3] = -np.vstack([skeleton.rest, skeleton.rest[[PELVIS, NECK, NECK]]])
    writer.add(
        "skins", {"joints": joints, "skeleton": PELVIS, "inverseBindMatrices": writer.accessor(unbind)}
    )
    surface = {"baseColorFactor": [0.8, 0.55, 0.35, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.7}
    writer.add("materials", {"name": "Wood", "pbrMetallicRoughness": surface})
    writer.add("meshes", {"name": "Mannequin", "primitives": [_primitive(writer, skeleton)]})

    transforms = np.zeros((len(poses), len(joints), 10))
    transforms[:, PELVIS, TRANSLATION] = poses.rig_points[:, PELVIS]
    transforms[..., ROTATION] = quaternions(local_rotations(rig_frames(poses)))
    writer.animate("Motion", fps, transforms, [(PELVIS, "translation"), *((at, "rotation") for at in joints)])
    return writer


def _primitive(writer: GltfWriter, skeleton: Skeleton) -> Json:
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
    vertices, normals, joints, triangles = map(np.concatenate, zip(*pieces, strict=True))
    first_only = np.array([1, 0, 0, 0])
    attributes = {
        "POSITION": writer.accessor(vertices, target=VERTICES),
        "NORMAL": writer.accessor(normals, target=VERTICES),
        "JOINTS_0": writer.accessor(joints[:, None] * first_only, "<u2", VERTICES),
        "WEIGHTS_0": writer.accessor(np.tile(first_only, (len(joints), 1)), target=VERTICES),
    }
    return {
        "attributes": attributes,
        "indices": writer.accessor(triangles.ravel(), "<u2", INDICES),
        "material": 0,
    }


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
