"""A puppet made ready to move: its mesh, and the cascade on a skeleton with its proportions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from inference.posing.body import STANDARD
from inference.posing.geometry import Array, unit
from inference.posing.skeleton import NECK, SHOULDERS, Skeleton
from inference.puppet.build import Build, measure
from inference.puppet.layers import seen_parts
from inference.puppet.mesh import Mesh, creature_mesh, figure_mesh
from inference.puppet.parts import divide
from inference.puppet.puppet import LIMBS, Puppet
from inference.puppet.stance import trunk_joints


@dataclass(frozen=True, eq=False)
class Marionette:
    puppet: Puppet
    mesh: Mesh
    swimming_mesh: Mesh
    build: Build

    def fitted(self, pins: Mapping[str, Array], facing: Array, made_for: Skeleton) -> dict[str, Array]:
        """The same posture for its own skeleton. The six main joints are among the pins."""
        own, scale = self.build.skeleton, STANDARD.leg / made_for.leg
        pins = {name: point * scale for name, point in pins.items()}
        neck, back = pins["neck"], pins["neck"] - pins["pelvis"]
        pins["neck"] = pins["pelvis"] + back * own.back / (made_for.back * scale)
        up, left = unit(back), np.array([facing[1], 0, -facing[0]])
        for at, side in enumerate(("l_", "r_")):
            before, after = (
                origin + size * (left * offset[0] + up * offset[1])
                for origin, size, body in ((neck, scale, made_for), (pins["neck"], 1, own))
                for offset in [body.rest[SHOULDERS][at] - body.rest[NECK]]
            )
            for name in {side + "elbow", side + "wrist"} & set(pins):
                pins[name] = after + (pins[name] - before) * own.arm / (made_for.arm * scale)
        return pins


def make_marionette(puppet: Puppet) -> Marionette:
    """Either kind can do both: a figure swims head first, and a creature on land waddles."""
    figure = puppet
    if puppet.kind == "creature":
        figure = replace(puppet, kind="figure", joints=trunk_joints(puppet.mask), fixed=frozenset(LIMBS))
    parts = seen_parts(figure) or divide(figure)
    return Marionette(puppet, figure_mesh(figure, parts), creature_mesh(puppet), measure(figure, parts))
