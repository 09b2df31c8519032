"""Finds a model's trunk and limbs, in the pose that its skin was modelled in."""

import re
from dataclasses import dataclass

import numpy as np

from inference.gltf.file import Json
from inference.gltf.model import Model, Stance
from inference.gltf.nodes import Nodes
from inference.posing.anatomy import find_anatomy
from inference.posing.anatomy.choice import NotABody
from inference.posing.anatomy.joint_map import JointMap, read_joint_map
from inference.posing.anatomy.names import limbs_by_name, meaning
from inference.posing.anatomy.tree import Chain, Tree
from inference.posing.geometry import unit

_MOST_BONES = 2000
_VRM_LIMBS = {"arm": ("UpperArm", "LowerArm", "Hand"), "leg": ("UpperLeg", "LowerLeg", "Foot")}
_LOWER_BONES = {"ankle": ("knee", "leg"), "wrist": ("elbow", "arm")}
_HAND = re.compile("palm|fist", re.IGNORECASE)
FINGER = re.compile(
    "^(?!.*(thumb|carpal|finger0)).*(finger|index|middle(?!hand)|ring|pinky|little)", re.IGNORECASE
)
# The least share of a person's trunk that is upright. An animal's lies level.
_UPRIGHT = 0.75


@dataclass(frozen=True)
class Limbs:
    """Nodes. Limbs are in the order left arm, right arm, left leg, right leg."""

    parents: np.ndarray  # (N,): as in the file, but that a foot or hand on an IK bone hangs from its limb
    hips: int  # what carries the whole body
    back: list[int]  # above the legs, up to what carries the arms
    neck: list[int]  # above that, up to the skull
    chains: np.ndarray  # (4, 3): the root, the middle and the end
    collars: list[int | None]
    toes: list[int | None]
    grips: list[int]  # what holds each hand's props: its wrist, or a bone of the hand below that


def bind_transforms(model: Model) -> np.ndarray:
    """(N, 10). A file's own rest may be any frame of an animation, but its skin was bound standing."""
    nodes, skins = model.nodes, model.file.all("skins")
    skin = max(skins, key=lambda skin: len(skin["joints"]), default={})
    if "inverseBindMatrices" not in skin or _vrm_bones(model.file.document):
        return nodes.rest
    joints, rest = np.array(skin["joints"]), model.rest.matrices
    inverse_binds = model.file.array(skin["inverseBindMatrices"])[: len(joints)].reshape(-1, 4, 4).mT
    if not np.linalg.det(inverse_binds).all():
        return nodes.rest
    # Bones whose rest is the bind pose agree on where the mesh's own space is. Others are near that.
    spaces = rest[joints] @ inverse_binds
    scale = np.median(np.linalg.norm(spaces[:, :3, 0], axis=1))
    if np.ptp(spaces[:, :3, :3], axis=0).max() < 0.01 * scale:
        return nodes.rest
    trunk = np.isin(joints, nodes.parents[joints]) & [not meaning(nodes.names[at]).side for at in joints]
    axes = np.median(spaces[trunk if trunk.any() else slice(None), :3, :3], axis=0)
    space = np.eye(4)
    space[:3, :3] = np.where(np.abs(axes) == np.abs(axes).max(axis=0), np.sign(axes) * scale, 0)
    if not np.linalg.det(space):
        return nodes.rest
    bound = rest.copy()
    bound[joints] = space @ np.linalg.inv(inverse_binds)
    # It stands where its rest does. Near the origin, any difference is the rest's own stride or leap.
    wanted, found = (_bottom(model, _with_joints_at(nodes, joints, each)) for each in (rest, bound))
    wanted_far, found_far = np.abs([wanted, found]) > model.size / 4
    bound[joints, :3, 3] += np.select([wanted_far, found_far], [wanted - found, -found])
    return _with_joints_at(nodes, joints, bound)


def _with_joints_at(nodes: Nodes, joints: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    transforms = nodes.rest.copy()
    transforms[joints] = nodes.local(matrices, joints)
    return transforms


def _bottom(model: Model, transforms: np.ndarray) -> np.ndarray:
    x, y, z = model.points(Stance(model.nodes.world(transforms), np.zeros(0)))
    return np.array([np.median(x), y.min(), np.median(z)])


def find_limbs(model: Model, points: np.ndarray) -> Limbs:
    """From each node's place (N, 3): by a joint map, VRM's map, names or shape. Raises NotABody."""
    bones, vrm = _bones(model), _vrm_bones(model.file.document)
    parents = _with_ik_bones_attached(model.nodes, bones)
    order = _parents_first(bones, parents)
    if not 0 < len(order) <= _MOST_BONES:
        raise NotABody
    place = {node: at for at, node in enumerate(order)}
    names = [model.nodes.names[node] for node in order]
    above = [place.get(parents[node], -1) for node in order]
    given = read_joint_map(model.file.path, Tree(names, above, points[order][None]))
    mapped = {
        f"{side[0]}_{limb}": Chain(*(place[vrm[side + bone]] for bone in joints))
        for side in ("left", "right")
        for limb, joints in _VRM_LIMBS.items()
        if all(vrm.get(side + bone) in place for bone in joints)
    }
    head = place.get(vrm.get("head", -1)) if given.head is None else given.head
    tree = Tree([_HAND.sub("Hand", name) for name in names], above, points[order][None])
    # Names are believed whatever the proportions, which a cartoon stretches, unless they have the sides swapped.
    body = find_anatomy(tree, JointMap(limbs_by_name(tree) | mapped | given.limbs, head))
    if any("swapped" in doubt for doubt in body.doubts):
        body = find_anatomy(tree, JointMap(mapped | given.limbs, head))

    chains = np.array(
        [[order[at] for at in (limb.root, limb.middle, limb.end)] for limb in body.arms + body.legs]
    )
    hips = tree.fork(body.chest, body.pelvis)
    rising = unit(points[chains[:2, 0]].mean(axis=0) - points[chains[2:, 0]].mean(axis=0))
    if hips < 0 or rising[1] < _UPRIGHT:
        raise NotABody(" that stands upright")

    def is_grip(at: int) -> bool:
        name = names[at]
        return meaning(name).part == "wrist" and not FINGER.search(name) and "end" not in name.lower()

    above_chest = tree.hangs_from(body.skull, body.chest)
    return Limbs(
        parents,
        order[hips],
        [order[at] for at in tree.span(hips, body.chest)[1:]],
        [order[at] for at in tree.span(body.chest, body.skull)[1:]] if above_chest else [],
        chains,
        [None if arm.base in (body.chest, arm.root) else order[arm.base] for arm in body.arms],
        [
            next((order[at] for at in tree.below(leg.end) if meaning(names[at]).part == "toe"), None)
            for leg in body.legs
        ],
        [order[[arm.end, *filter(is_grip, tree.below(arm.end))][-1]] for arm in body.arms],
    )


def _vrm_bones(document: Json) -> dict[str, int]:
    """VRM 1 has a table of them, and VRM 0 a list."""
    extensions = document.get("extensions", {})
    vrm = extensions.get("VRMC_vrm") or extensions.get("VRM", {})
    bones = vrm.get("humanoid", {}).get("humanBones", [])
    if isinstance(bones, dict):
        return {name: bone["node"] for name, bone in bones.items()}
    return {bone["bone"]: bone["node"] for bone in bones}


def _bones(model: Model) -> list[int]:
    """From the top down. Where there is a skin, a mesh with nothing below it is no bone, though it be called Foot."""
    sources, skins = model.file.all("nodes"), model.file.all("skins")
    joints = {joint for skin in skins for joint in skin["joints"]}
    return [
        node
        for node in np.concatenate(model.nodes.generations).tolist()
        if not skins or node in joints or "mesh" not in sources[node] or sources[node].get("children")
    ]


def _with_ik_bones_attached(nodes: Nodes, bones: list[int]) -> np.ndarray:
    """A limb that has no foot or hand below it takes the one of its side that hangs elsewhere."""
    parents = nodes.parents.copy()
    meanings = [meaning(name) for name in nodes.names]
    for end, lower_parts in _LOWER_BONES.items():
        for side in "lr":
            ends = [node for node in bones if meanings[node] == (end, side)]
            lowers = [node for part in lower_parts for node in bones if meanings[node] == (part, side)]
            if ends and lowers and not nodes.below(np.isin(np.arange(len(parents)), lowers))[ends].any():
                is_plain = meanings[lowers[0]].part == lower_parts[0]
                if not nodes.below(np.arange(len(parents)) == ends[0])[lowers].any():
                    parents[ends[0]] = lowers[0] if is_plain else lowers[-1]
    return parents


def _parents_first(bones: list[int], parents: np.ndarray) -> list[int]:
    children: dict[int, list[int]] = {}
    for node in sorted(bones):
        children.setdefault(parents[node], []).append(node)
    order = children.get(-1, [])
    for node in order:
        order.extend(children.get(node, ()))
    return order
