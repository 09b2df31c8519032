"""Poses as glTF 2.0: a skinned mannequin with one animation, in metres."""

import base64
import json
import struct
from typing import Any

import numpy as np

from inference.posing.geometry import quaternions
from inference.posing.mannequin import mannequin
from inference.posing.pose import Poses
from inference.posing.rig import (
    EXPORT_NAMES,
    RIG_INDEX,
    RIG_JOINTS,
    children,
    local_rotations,
    rig_frames,
    rig_offsets,
)
from inference.posing.skeleton import NECK, PELVIS, Skeleton

_COMPONENTS = {"<f4": 5126, "<u2": 5123}
_KINDS = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_VERTICES, _INDICES = 34962, 34963


class _Buffer:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[dict[str, Any]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, array: np.ndarray, dtype: str = "<f4", target: int | None = None) -> int:
        rows = array.reshape(len(array), -1).astype(dtype)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes}
        self.views.append(view if target is None else view | {"target": target})
        self.data += rows.tobytes() + bytes(-rows.nbytes % 4)
        self.accessors.append(
            {
                "bufferView": len(self.views) - 1,
                "componentType": _COMPONENTS[dtype],
                "count": len(rows),
                "type": _KINDS[rows.shape[1]],
                "min": rows.min(0).tolist(),
                "max": rows.max(0).tolist(),
            }
        )
        return len(self.accessors) - 1


def gltf_text(poses: Poses, fps: float) -> str:
    """One file, with its data inside."""
    document, data = _document(poses, fps)
    document["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps(document) + "\n"


def glb_bytes(poses: Poses, fps: float) -> bytes:
    document, data = _document(poses, fps)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def _document(poses: Poses, fps: float) -> tuple[dict[str, Any], bytes]:
    buffer, skeleton = _Buffer(), poses.skeleton
    offsets = rig_offsets(skeleton)
    offsets[PELVIS] = skeleton.rest[PELVIS]
    nodes: list[dict[str, Any]] = []
    for name, offset in zip(RIG_JOINTS, offsets, strict=True):
        below = {"children": [RIG_INDEX[child] for child in children(name)]} if children(name) else {}
        nodes.append({"name": EXPORT_NAMES[name], "translation": offset.tolist(), **below})
    # Matrices are stored by column, so the translation is in the last row here.
    unbind = np.tile(np.eye(4), (len(RIG_JOINTS), 1, 1))
    unbind[:, 3, :3] = -np.vstack([skeleton.rest, skeleton.rest[[PELVIS, NECK, NECK]]])
    skin = {"joints": list(range(len(nodes))), "skeleton": PELVIS, "inverseBindMatrices": buffer.add(unbind)}
    surface = {"baseColorFactor": [0.8, 0.55, 0.35, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.7}
    document = {
        "asset": {"version": "2.0", "generator": "Gazeling"},
        "scene": 0,
        "scenes": [{"nodes": [PELVIS, len(nodes)]}],
        "nodes": [*nodes, {"name": "Mannequin", "mesh": 0, "skin": 0}],
        "skins": [skin],
        "materials": [{"name": "Wood", "pbrMetallicRoughness": surface}],
        "meshes": [{"name": "Mannequin", "primitives": [_primitive(buffer, skeleton)]}],
        "animations": [_animation(buffer, poses, fps)],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    return document, bytes(buffer.data)


def _primitive(buffer: _Buffer, skeleton: Skeleton) -> dict[str, Any]:
    mesh, first_only = mannequin(skeleton), np.array([1, 0, 0, 0])
    attributes = {
        "POSITION": buffer.add(mesh.vertices, target=_VERTICES),
        "NORMAL": buffer.add(mesh.normals, target=_VERTICES),
        "JOINTS_0": buffer.add(mesh.joints[:, None] * first_only, "<u2", _VERTICES),
        "WEIGHTS_0": buffer.add(np.tile(first_only, (len(mesh.joints), 1)), target=_VERTICES),
    }
    return {
        "attributes": attributes,
        "indices": buffer.add(mesh.triangles.ravel(), "<u2", _INDICES),
        "material": 0,
    }


def _animation(buffer: _Buffer, poses: Poses, fps: float) -> dict[str, Any]:
    turns = quaternions(local_rotations(rig_frames(poses)))
    # q and -q are the same turn; keeping neighbours on one side stops a player going the long way round.
    turns[1:] *= np.cumprod(np.where(np.vecdot(turns[1:], turns[:-1]) < 0, -1, 1), axis=0)[..., None]
    tracks = [(PELVIS, "translation", poses.rig_points[:, PELVIS])]
    tracks += [(joint, "rotation", turns[:, joint]) for joint in range(len(RIG_JOINTS))]
    times = buffer.add(np.arange(len(poses)) / fps)
    return {
        "name": "Motion",
        "samplers": [{"input": times, "output": buffer.add(keys)} for _, _, keys in tracks],
        "channels": [
            {"sampler": index, "target": {"node": joint, "path": path}}
            for index, (joint, path, _) in enumerate(tracks)
        ],
    }
