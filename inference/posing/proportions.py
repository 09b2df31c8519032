"""Makes a Skeleton from the ways in which people write a body's proportions down."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from inference.posing.controls import Controls
from inference.posing.skeleton import BONE_NAMES, PARENTS, Skeleton
from inference.support import arguments
from inference.support.arguments import known

_FIELDS = [field.name for field in dataclasses.fields(Skeleton)]


def skeleton_from(source: Skeleton | Mapping[str, Any] | None) -> Skeleton:
    """Takes lengths by name with an optional "height", or joints' places in a rest pose."""
    if source is None or isinstance(source, Skeleton):
        return source or Skeleton()
    arguments.instance("skeleton", source, Mapping, 'lengths by name, such as {"height": 1.5}')
    if "pelvis" in source:
        return _measured(Controls(source).pins)
    lengths = {known(name, [*_FIELDS, "height"], "length"): size for name, size in source.items()}
    height = lengths.pop("height", None)
    skeleton = Skeleton(**lengths)
    if height is None:
        return skeleton
    return skeleton.scaled(arguments.number("height", height, 0.01, 1000) / skeleton.height)


def _measured(places: Mapping[str, np.ndarray]) -> Skeleton:
    """Left and right are averaged. What the places do not give is scaled with the legs."""
    found: dict[str, list[float]] = {}
    for joint, parent in PARENTS.items():
        if joint in places and parent in places:
            found.setdefault(BONE_NAMES[joint], []).append(
                float(np.linalg.norm(places[joint] - places[parent]))
            )
    lengths = {name: sum(sizes) / len(sizes) for name, sizes in found.items()}
    return dataclasses.replace(Skeleton().scaled(Skeleton(**lengths).leg / Skeleton().leg), **lengths)
