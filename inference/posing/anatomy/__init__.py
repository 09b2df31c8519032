"""Finds the trunk, head, arms and legs in a stranger's rig."""

from dataclasses import dataclass

import numpy as np

from inference.posing.anatomy.choice import NotABody, choose_limbs
from inference.posing.anatomy.joint_map import JointMap, as_map
from inference.posing.anatomy.parts import LimbChain, backbone, limb_of
from inference.posing.anatomy.tree import Tree
from inference.posing.geometry import length


@dataclass(frozen=True)
class Anatomy:
    """Pairs are left, then right."""

    pelvis: int
    chest: int
    back: list[int]  # from the pelvis to the base of the neck
    head: list[int]  # from the base of the neck to the top of the head
    skull: int
    arms: tuple[LimbChain, LimbChain]
    legs: tuple[LimbChain, LimbChain]
    chosen: str  # the limbs' joints by name, as a map would give them
    doubts: list[str]


def find_anatomy(tree: Tree, given: JointMap | None = None) -> Anatomy:
    given = given or JointMap()
    limbs, doubts = choose_limbs(tree, given.limbs)
    chest, pelvis = (tree.fork(a.root, b.root) for a, b in (limbs[:2], limbs[2:]))
    arms = limb_of(tree, limbs.l_arm, chest), limb_of(tree, limbs.r_arm, chest)
    legs = limb_of(tree, limbs.l_leg, pelvis), limb_of(tree, limbs.r_leg, pelvis)
    line, skull = backbone(tree, limbs, given.head)
    if len(line) < 2:
        raise NotABody
    # The neck starts at the joint nearest the collar bones.
    collars = tree.points[:, [arm.base for arm in arms]].mean(1, keepdims=True)
    neck = 1 + int(np.median(length(tree.points[:, line[1:]] - collars), axis=0).argmin())
    back, head = line[: neck + 1], line[neck:]
    if skull is None:
        skull = ([joint for joint in head if tree.names[joint]] or [tree.parents[head[0]]])[:3][-1]
    return Anatomy(pelvis, chest, back, head, skull, arms, legs, as_map(tree, limbs), doubts)
