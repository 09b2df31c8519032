"""Settles a rig's four limbs: by the user's map, then by names that the shape bears out, then by shape."""

from inference.posing.anatomy.joint_map import as_map
from inference.posing.anatomy.names import limbs_by_name, meaning
from inference.posing.anatomy.parts import extremity
from inference.posing.anatomy.shape import deformity, is_whole, limbs_by_shape, shape_cost
from inference.posing.anatomy.tree import Chain, Limbs, Tree
from inference.posing.geometry import cross, dot, unit
from inference.support.errors import InputError

# By how much other joints must make a likelier body before the names are doubted.
_CLEARLY_LIKELIER = 25.0
# Knees and feet overrule the names of the sides only if they say this much; one foot says up to 1.
_CLEARLY_MIRRORED = 0.6


class NotABody(InputError):
    """A map of the joints may mend it."""

    def __init__(self, detail: str = "") -> None:
        super().__init__(f"its skeleton is not a body with a spine, two arms and two legs{detail}")


def choose_limbs(tree: Tree, mapped: dict[str, Chain]) -> tuple[Limbs, list[str]]:
    """The limbs, and any reasons to doubt them."""
    known = limbs_by_name(tree) | mapped
    named = Limbs(**known) if len(known) == len(Limbs._fields) else None
    if named and not is_whole(tree, named):
        if mapped:
            raise NotABody(f": limbs overlap, or a bone has no length, in {as_map(tree, named)}")
        named = None
    if named and mapped:
        return named, _doubts_of_a_map(tree, named)
    # Names may be a joint out, but are never on the wrong branch, where a cartoon's pigtails could pass for arms.
    shaped = limbs_by_shape(tree, along=named)
    if shaped:
        shaped = _sided(tree, shaped, _named_sides(tree, shaped))._replace(**mapped)
    if named:
        return _by_name_if_sound(tree, named, shaped)
    if not shaped or not is_whole(tree, shaped):
        raise NotABody
    if fault := deformity(tree, shaped):
        raise NotABody(f": {fault} in the likeliest joints, {as_map(tree, shaped)}")
    return shaped, ["its joints' names are not known, so the limbs were found by their shape"]


def _by_name_if_sound(tree: Tree, named: Limbs, shaped: Limbs | None) -> tuple[Limbs, list[str]]:
    fault = deformity(tree, named)
    likelier = shaped and shape_cost(tree, shaped) + _CLEARLY_LIKELIER < shape_cost(tree, named)
    on_helpers = any(meaning(tree.names[joint]).part == "helper" for limb in shaped or () for joint in limb)
    if shaped and likelier and not on_helpers and not deformity(tree, shaped):
        reason = fault or "other joints make a far likelier body"
        return shaped, [f"its joints' names do not fit ({reason}), so the limbs were found by their shape"]
    doubts = [fault] if fault else []
    limbs = _sided(tree, named, _CLEARLY_MIRRORED)
    if limbs != named:
        doubts.append("it is mirrored: the joints that it calls left are on the body's right")
    return limbs, doubts


def _doubts_of_a_map(tree: Tree, limbs: Limbs) -> list[str]:
    mirrored = _sided(tree, limbs, _CLEARLY_MIRRORED) != limbs
    doubts = [deformity(tree, limbs), "left and right seem to be swapped" if mirrored else None]
    return [doubt for doubt in doubts if doubt]


def _named_sides(tree: Tree, limbs: Limbs) -> float:
    """Positive if the legs' names agree with their sides, and negative if they have them the other way."""
    sides = meaning(tree.names[limbs.l_leg.middle]).side, meaning(tree.names[limbs.r_leg.middle]).side
    return {("l", "r"): _CLEARLY_MIRRORED, ("r", "l"): -_CLEARLY_MIRRORED}.get(sides, 0)


def _sided(tree: Tree, limbs: Limbs, belief: float) -> Limbs:
    """With left and right put right. Knees bend forward and feet point forward; `belief` is other evidence."""
    arms, legs = limbs[:2], limbs[2:]
    leftward = unit(tree.bone(legs[1].root, legs[0].root))
    for leg in legs:
        shin = unit(tree.bone(leg.middle, leg.end))
        belief += dot(cross(unit(tree.bone(leg.root, leg.middle)), shin), leftward).mean()
        if foot := extremity(tree, leg):
            belief += dot(cross(unit(tree.bone(leg.end, foot[-1])), shin), leftward).mean()
    arms_agree = dot(leftward, tree.bone(arms[1].root, arms[0].root)).mean() >= 0
    return Limbs(*arms[:: 1 if arms_agree == (belief >= 0) else -1], *legs[:: 1 if belief >= 0 else -1])
