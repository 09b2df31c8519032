"""The small file in which a user says which of a rig's joints are which."""

import difflib
import itertools
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from inference.posing.anatomy.tree import Chain, Limbs, Tree
from inference.posing.geometry import IDENTITY, Array
from inference.support.arguments import folded, known
from inference.support.errors import InputError
from inference.support.json_file import check_version, read_json

_FORMAT, _VERSION = "gazeling-joints", 1
_SUFFIX = ".joints.json"
_JOINTS = {
    f"{side}_{limb}": tuple(f"{side}_{joint}" for joint in joints)
    for limb, joints in (("arm", ("shoulder", "elbow", "wrist")), ("leg", ("hip", "knee", "ankle")))
    for side in "lr"
}
_KEYS = (*itertools.chain(*_JOINTS.values()), "head", "up", "format", "version")
_AXES = {
    sign + name: axis * (-1 if sign == "-" else 1)
    for name, axis in zip("xyz", IDENTITY, strict=True)
    for sign in ("", "+", "-")
}


@dataclass(frozen=True)
class JointMap:
    """What is left out is found as usual."""

    limbs: dict[str, Chain] = field(default_factory=dict)
    head: int | None = None
    up: Array | None = None


def map_path(motion: Path) -> Path:
    return motion.with_name(motion.stem + _SUFFIX)


def map_paths(motion: Path) -> tuple[Path, ...]:
    """Where a BVH file's map is looked for: under its own name, or else its folder's."""
    return map_path(motion), motion.with_name(motion.name + _SUFFIX), motion.with_name("all" + _SUFFIX)


def read_joint_map(motion: Path, tree: Tree) -> JointMap:
    path = next((path for path in map_paths(motion) if path.exists()), None)
    return read_json(path, lambda fields: _parse(fields, tree)) if path else JointMap()


def as_map(tree: Tree, limbs: Limbs) -> str:
    """Text that can be saved as a map, and corrected."""
    pairs = zip(itertools.chain(*_JOINTS.values()), itertools.chain(*limbs), strict=True)
    return json.dumps({ours: tree.labels[theirs] for ours, theirs in pairs}, ensure_ascii=False)


def _parse(document: Any, tree: Tree) -> JointMap:
    if not isinstance(document, dict) or document.get("format", _FORMAT) != _FORMAT:
        raise InputError('not a map of joints, such as {"l_hip": "Bone.004", "l_knee": "Bone.005", ...}')
    check_version(document.get("version", _VERSION), _VERSION)
    for key in document:
        known(key, _KEYS, "joint or setting")
    limbs = {limb: _chain(document, keys, tree) for limb, keys in _JOINTS.items() if document.keys() & keys}
    up = folded(str(document.get("up")))
    if "up" in document and up not in _AXES:
        raise InputError(f'up: expected "x", "y" or "z", with a minus if need be, not {document["up"]!r}')
    return JointMap(limbs, _joint(document, "head", tree) if "head" in document else None, _AXES.get(up))


def _chain(document: dict[str, Any], keys: tuple[str, ...], tree: Tree) -> Chain:
    if missing := [key for key in keys if key not in document]:
        raise InputError(f"{missing[0]} is missing; give all of {', '.join(keys)}, or none")
    joints = {key: _joint(document, key, tree) for key in keys}
    for upper, lower in itertools.pairwise(keys):
        if joints[upper] == joints[lower] or not tree.hangs_from(joints[lower], joints[upper]):
            raise InputError(f'{lower}, "{document[lower]}", does not hang from {upper}, "{document[upper]}"')
    return Chain(*joints.values())


def _joint(document: dict[str, Any], key: str, tree: Tree) -> int:
    name = document[key]
    if not isinstance(name, str):
        raise InputError(f"{key}: expected the name of one of the rig's joints, in quotes")
    if name in tree.labels:
        return tree.labels.index(name)
    alike = [joint for joint, label in enumerate(tree.labels) if folded(label) == folded(name)]
    if len(alike) != 1:
        near = difflib.get_close_matches(name[:100], tree.labels, 1)
        raise InputError(f'{key}: the rig has no joint "{name}"' + (f'; is it "{near[0]}"?' if near else ""))
    return alike[0]
