"""The parts that follow from the limbs: collar bones, hands, feet, the back and the head."""

from dataclasses import dataclass

import numpy as np

from inference.posing.anatomy.names import meaning
from inference.posing.anatomy.tree import Chain, Limbs, Tree
from inference.posing.geometry import Array, across, length, unit

# As shares of the forearm or shin: what reaches further is a prop, and what stays nearer is part of the joint.
_FARTHEST_TIP, _NEAREST_KNUCKLE = 1.0, 0.15
# A root this share of the trunk below the hips, as MMD's centre is, is no part of the back.
_BELOW_THE_HIPS = 0.25


@dataclass(frozen=True)
class LimbChain:
    """Joints of the source rig. Each is the last of those at its place, which turns the bone below it."""

    base: int  # what turns the limb's root about the trunk: a collar bone or the pelvis
    root: int
    middle: int
    end: int
    beyond: list[int]  # the joints from the end to the tip of the hand or foot


def limb_of(tree: Tree, chain: Chain, fork: int) -> LimbChain:
    beyond = extremity(tree, chain)
    path = tree.span(fork, beyond[-1] if beyond else chain.end)
    places = tree.places(path)
    root, middle, end = (next(place for place in places if place >= joint) for joint in chain)
    return LimbChain(places[max(places.index(root) - 1, 0)], root, middle, end, beyond)


def extremity(tree: Tree, chain: Chain) -> list[int]:
    """The joints of the longest finger or toe."""
    lower = tree.distance(chain.middle, chain.end)

    def reach(joint: int) -> float:
        return tree.distance(chain.end, joint) / lower

    def parts(tip: int) -> set[str]:
        return {meaning(tree.names[joint]).part for joint in tree.span(chain.end, tip)[1:]}

    tips = [tip for tip in tree.below(chain.end) if _NEAREST_KNUCKLE < reach(tip) < _FARTHEST_TIP]
    tips = [tip for tip in tips if "helper" not in parts(tip)]
    if not tips:
        return []
    tip = max(tips, key=lambda tip: (bool(parts(tip) & {"toe", "finger"}), reach(tip)))
    return [joint for joint in tree.places(tree.span(chain.end, tip)) if reach(joint) > _NEAREST_KNUCKLE]


def backbone(tree: Tree, limbs: Limbs, skull: int | None) -> tuple[list[int], int | None]:
    """The places from the pelvis to the top of the head, and the skull if it is known."""
    hips, shoulders = (tree.points[:, [a.root, b.root]].mean(1) for a, b in (limbs[:2], limbs[2:])[::-1])
    chest = tree.fork(limbs.l_arm.root, limbs.r_arm.root)
    base = tree.fork(chest, tree.fork(limbs.l_leg.root, limbs.r_leg.root))
    upward = unit(shoulders - hips)[:, None]
    from_hips = (tree.points - hips[:, None]) / length(shoulders - hips)[:, None]
    heights: Array = np.vecdot(from_hips, upward).mean(0)
    free = [joint for joint in tree.below(base) if not any(_on_limb(tree, joint, limb) for limb in limbs)]
    if skull is None:
        skull = next((joint for joint in free if meaning(tree.names[joint]).part == "head"), None)
    if skull is None:
        asides = length(across(from_hips, upward)).mean(0)[:, 0]
        above = [chest, *(joint for joint in free if tree.hangs_from(joint, chest))]
        top = max(above, key=lambda joint: heights[joint] - asides[joint] / 2)
        # Eyes, a jaw and hair all hang from the skull.
        skull = next((joint for joint in tree.span(chest, top)[1:] if len(tree.children[joint]) > 1), None)
    if skull is not None:
        top = next((joint for joint in tree.children[skull] if not tree.names[joint]), skull)
    line = tree.places(tree.span(tree.fork(base, top), top))
    while len(line) > 2 and heights[line[0]] < -_BELOW_THE_HIPS:
        line.pop(0)
    return line, skull


def _on_limb(tree: Tree, joint: int, limb: Chain) -> bool:
    """On it, or on the way to it."""
    return tree.hangs_from(joint, limb.root) or tree.hangs_from(limb.root, joint)
