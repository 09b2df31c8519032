"""The order of a solve: twelve networks, and the rules between them. Training walks the same list."""

from collections.abc import Callable
from dataclasses import dataclass

from inference.posing import foot_contact, head, heading, hinges, limbs, tethers, trunk
from inference.posing.body import Body
from inference.posing.geometry import Array

Rule = Callable[[Body], None]


@dataclass(frozen=True)
class Stage:
    """One network. It takes and gives vectors, shaped (poses, ..., count, 3)."""

    name: str
    inputs: Callable[[Body], Array]
    take: Callable[[Body, Array], None]
    is_needed: Callable[[Body], bool] = lambda body: True


CASCADE: tuple[Stage | Rule, ...] = (
    Stage("direction", heading.direction_inputs, heading.take_direction, heading.needs_direction),
    heading.enter_own_frame,
    Stage("wrists", trunk.ankle_inputs, trunk.take_wrists, trunk.needs_wrists),
    Stage("pelvis", trunk.limb_inputs, trunk.take_pelvis, trunk.needs_pelvis),
    Stage("neck", trunk.limb_inputs, trunk.take_neck, trunk.needs_neck),
    Stage("pelvis_orientation", trunk.stance_inputs, trunk.take_hips),
    Stage("spine", trunk.spine_inputs, trunk.take_spine),
    Stage("hands", limbs.hand_inputs, limbs.take_hands),
    Stage("shoulders", limbs.shoulder_inputs, limbs.take_shoulders),
    tethers.tighten,
    trunk.build_trunk,
    limbs.build_shoulders,
    Stage("elbows", limbs.elbow_inputs, limbs.take_elbows),
    Stage("feet", limbs.foot_inputs, limbs.take_feet),
    Stage("knees", limbs.knee_inputs, limbs.take_knees),
    hinges.build_limbs,
    foot_contact.place_feet,
    foot_contact.place_hands,
    Stage("head", head.head_inputs, head.take_head, head.needs_head),
    head.build_head,
)
NETWORKS = tuple(step.name for step in CASCADE if isinstance(step, Stage))
