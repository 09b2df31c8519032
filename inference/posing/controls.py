"""What an animator sets: pins, the facing and the orientation controllers, checked once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from inference.posing.geometry import IDENTITY, MIRROR, Array, from_quaternions, quaternions, unit
from inference.posing.skeleton import CONTROLLERS, INDEX, MIRRORED
from inference.support import arguments
from inference.support.arguments import known
from inference.support.errors import InputError

_ALIASES = {"l_hand": "l_wrist", "r_hand": "r_wrist", "l_foot": "l_ankle", "r_foot": "r_ankle"}
# Beyond this, a millimetre is lost to rounding in the squares that the solver takes.
_LARGEST = 1e6


@dataclass(frozen=True, init=False, eq=False)
class Controls:
    """Pins are points (3,). An orientation is a world rotation from the T-pose (3, 3) or a direction (3,)."""

    pins: dict[str, Array]
    facing: Array | None
    orientations: dict[str, Array]

    def __init__(
        self, pins: Mapping[str, Any], facing: Any = None, orientations: Mapping[str, Any] | None = None
    ) -> None:
        orientations = {} if orientations is None else orientations
        for name, given in (("pins", pins), ("orientations", orientations)):
            arguments.instance(name, given, Mapping, "joint names, each with its numbers")
        points = {known(name, INDEX, "joint"): _point(name, point) for name, point in pins.items()}
        turns = {
            known(_ALIASES.get(name, name), CONTROLLERS, "controller"): _orientation(name, value)
            for name, value in orientations.items()
        }
        if facing is not None:
            facing = _direction("facing", _numbers("facing", facing, [(2,)], "a direction x, z"))
        object.__setattr__(self, "pins", points)
        object.__setattr__(self, "facing", facing)
        object.__setattr__(self, "orientations", turns)

    def mirrored(self) -> "Controls":
        """Left for right, across the plane x = 0."""
        return Controls(
            {MIRRORED[name]: point * MIRROR for name, point in self.pins.items()},
            None if self.facing is None else self.facing * MIRROR[:2],
            {
                MIRRORED[name]: value * (MIRROR if value.ndim == 1 else np.outer(MIRROR, MIRROR))
                for name, value in self.orientations.items()
            },
        )

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"pins": {name: point.tolist() for name, point in self.pins.items()}}
        if self.facing is not None:
            fields["facing"] = self.facing.tolist()
        if self.orientations:
            fields["orientations"] = {
                name: (value if value.ndim == 1 else quaternions(value)).tolist()
                for name, value in self.orientations.items()
            }
        return fields

    @staticmethod
    def from_json(fields: Mapping[str, Any]) -> "Controls":
        return Controls(fields["pins"], fields.get("facing"), fields.get("orientations"))


def _point(name: str, value: Any) -> Array:
    """Three ordinary floats, which is what nearly every pin is, need none of numpy's checks."""
    plain = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(plain, list | tuple) and len(plain) == 3:
        x, y, z = plain
        if type(x) is type(y) is type(z) is float and abs(x) + abs(y) + abs(z) < _LARGEST:
            return np.array(plain)
    return _numbers(name, value, [(3,)], "a point x, y, z")


def _numbers(name: str, value: Any, shapes: list[tuple[int, ...]], expected: str) -> Array:
    return arguments.numbers(
        name, value, f"{expected}, finite and within a million", *shapes, largest=_LARGEST
    ).copy()


def _direction(name: str, vector: Array) -> Array:
    if np.abs(vector).max() < 1e-8:
        raise InputError(f"{name}: {vector.tolist()} has no length, so it points nowhere")
    return unit(vector)


def _orientation(name: str, value: Any) -> Array:
    value = value.as_matrix() if hasattr(value, "as_matrix") else value
    array = _numbers(name, value, [(3,), (4,), (3, 3)], "a direction, a quaternion or a 3x3 rotation")
    if array.ndim == 1:
        return _direction(name, array) if len(array) == 3 else from_quaternions(_direction(name, array))
    error = np.abs(array @ array.T - IDENTITY).max()
    if error > 0.02 or np.linalg.det(array) < 0:
        raise InputError(f"{name}: the matrix scales, shears or mirrors; give a pure rotation")
    if error < 1e-12:
        return array
    left, _, right = np.linalg.svd(array)
    return left @ right
