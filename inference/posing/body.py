"""The work sheet of one solve: a batch of poses that share which controls are set."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from inference.posing.controls import Controls
from inference.posing.geometry import Array
from inference.posing.skeleton import ANKLES, INDEX, JOINTS, NECK, PELVIS, Skeleton

# The body that the networks were trained on. Other bodies are scaled to it.
STANDARD = Skeleton()
SIDES = ("l_", "r_")


@dataclass(frozen=True)
class Build:
    """How a body differs from the standard one once their legs are of one length. In proportion, it does not."""

    reach: float  # its arms' length, from the neck, over the standard's
    wrist_shift: Array  # a wrist of the standard body, times `reach`, is this far from one of its own
    ankle_shift: Array  # likewise, after scaling by the legs
    pelvis_shift: Array


@lru_cache(maxsize=8)
def build_of(size: Skeleton) -> Build:
    reach = (size.clavicle + size.arm) / (STANDARD.clavicle + STANDARD.arm)
    shifts = size.rest - STANDARD.rest * (size.leg / STANDARD.leg)
    return Build(reach, size.rest[NECK] - STANDARD.rest[NECK] * reach, shifts[ANKLES], shifts[PELVIS])


class Body:
    """Each step of the cascade reads what the steps before it wrote, and fills in more.

    Everything is in world axes until the facing is known, and from then on in the character's own
    frame: the origin on the floor between the ankles, +Z along the facing.
    """

    views: Array  # (N, 3, 3, 3), the yaws from which the direction network sees the pins
    view_weights: Array  # (N, 3, 1)
    facing: Array  # (N, 2), in the world
    yaw: Array  # (N, 3, 3), from the character's frame to the world
    origin: Array  # (N, 3), in the world
    hanging: Array  # (N, 2, 3), from the neck to each wrist when the arms are left alone
    trunk: Array  # (N, 3, 3), with +Y from the pelvis to the neck
    stance: Array  # (N, 4, 3), what the trunk's networks know of the legs and the floor
    bulge: Array  # (N, 3), the way that the spine bows
    upper: Array  # (N, 3, 3), `trunk` twisted to the line of the shoulders
    clavicles: Array  # (N, 2, 3), from the neck to each shoulder
    arm_view: Array  # (N, 2, 7, 3), what each arm's networks know, with the right arm seen as a left one
    hands: Array  # (N, 2, 3, 3): fingers, thumb and whether the user set them, seen likewise
    leg_view: Array  # (N, 8, 3), what the legs' networks know
    feet: Array  # (N, 2, 3, 3): toes, instep and whether the user set them

    def __init__(
        self,
        skeleton: Skeleton,
        pins: dict[str, Array],
        facing: Array | None,
        turns: dict[str, Array],
        count: int,
    ) -> None:
        self.skeleton = skeleton
        self.scale = skeleton.leg / STANDARD.leg
        self.build = build_of(skeleton)
        self.pinned = frozenset(pins)
        self.given_facing = facing
        self.turns = turns
        # Where joints should be: the pins, and the guesses that stand in for missing ones.
        self.goals = np.zeros((count, len(JOINTS), 3))
        for name, points in pins.items():
            self.goals[:, INDEX[name]] = points
        self.swivels = np.zeros((count, 4, 1))  # of each elbow, then each knee
        # The result: joints with true bone lengths, and their rotations.
        self.rig = np.zeros((count, len(JOINTS), 3))
        self.frames = np.zeros((count, len(JOINTS), 3, 3))

    @staticmethod
    def of(skeleton: Skeleton, alike: Sequence[Controls]) -> "Body":
        first = alike[0]
        return Body(
            skeleton,
            {name: np.array([each.pins[name] for each in alike]) for name in first.pins},
            None if first.facing is None else np.array([each.facing for each in alike]),
            {name: np.array([each.orientations[name] for each in alike]) for name in first.orientations},
            len(alike),
        )

    def __len__(self) -> int:
        return len(self.goals)

    def has_both(self, joint: str) -> bool:
        return "l_" + joint in self.pinned and "r_" + joint in self.pinned

    def pinned_sides(self, joint: str) -> list[int]:
        """0 for the left and 1 for the right."""
        return [index for index, side in enumerate(SIDES) if side + joint in self.pinned]

    def turned_sides(self, joint: str) -> list[tuple[int, Array]]:
        """Each side whose orientation is set, with its rotations (N, 3, 3) or directions (N, 3)."""
        return [(at, self.turns[side + joint]) for at, side in enumerate(SIDES) if side + joint in self.turns]
