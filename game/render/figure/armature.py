"""The bones that carry the figure's mesh, placed from a pose.

The mesh is modelled in a bind pose: arms out, palms down, legs straight, feet flat. Every long bone
stretches to its two joints, so the same mesh dresses any proportions.
"""

from collections.abc import Mapping

import numpy as np

from inference.animation.acting import Acting
from inference.posing.geometry import swing, turn

_LEFT_BIND = {
    "shoulder": (0.19, 1.48, -0.02),
    "elbow": (0.5, 1.48, -0.02),
    "wrist": (0.79, 1.48, -0.02),
    "hip": (0.089, 0.946, 0.03),
    "knee": (0.089, 0.52, 0.03),
    "ankle": (0.089, 0.07, 0.03),
    "toe": (0.089, 0.03, 0.155),
}
BIND = {
    "pelvis": (0.0, 1.05, 0.0),
    "spine": (0.0, 1.172, -0.01),
    "chest": (0.0, 1.293, -0.011),
    "neck": (0.0, 1.416, -0.01),
    "head": (0.0, 1.616, -0.013),
    **{f"l_{name}": (x, y, z) for name, (x, y, z) in _LEFT_BIND.items()},
    **{f"r_{name}": (-x, y, z) for name, (x, y, z) in _LEFT_BIND.items()},
}
HEAD_SCALE = 1.16
HEAD_CENTRE = (0.0, 1.725, 0.012)
PONYTAIL_TIE = (0.0, 1.865, -0.16)
SCARF_KNOT = (0.0, 1.53, -0.115)
KNUCKLES_X = (0.885, 0.92)

_SIDED = ("collar", "shoulder", "elbow", "wrist", "hip", "knee", "ankle", "toe")
# A "bend" bone turns half as far as its joint, which keeps an elbow or a knee from pinching.
_BENDS = {"elbow_bend": ("shoulder", "elbow"), "knee_bend": ("hip", "knee"), "hip_bend": ("pelvis", "hip")}
_JOINTED = ("pelvis", "spine", "chest", "neck", "head", *(f"{s}_{name}" for s in "lr" for name in _SIDED))
BONES = (
    *_JOINTED,
    *(f"{side}_{name}" for side in "lr" for name in _BENDS),
    *("l_finger", "l_fingertip", "r_finger", "r_fingertip", "tail", "tail_tip", "scarf", "scarf_tip"),
)
_INDEX = {name: index for index, name in enumerate(BONES)}
_FROM = [name.replace(name[:2] + "collar", "neck") for name in _JOINTED]
_TURNED_BY = [name.replace(name[:2] + "collar", "chest") for name in _JOINTED]
_AIMS = {"pelvis": "spine", "spine": "chest", "chest": "neck", "neck": "head"} | {
    f"{side}_{bone}": f"{side}_{end}"
    for side in "lr"
    for bone, end in {
        "collar": "shoulder",
        "shoulder": "elbow",
        "elbow": "wrist",
        "hip": "knee",
        "knee": "ankle",
    }.items()
}
_AIMED = [_INDEX[name] for name in _AIMS]
_BIND_FROM = np.array([BIND[name] for name in _FROM])
_BIND_RUN = np.array([BIND[end] for end in _AIMS.values()]) - _BIND_FROM[_AIMED]
_BIND_LENGTH = np.linalg.norm(_BIND_RUN, axis=1, keepdims=True)
_BIND_ALONG = _BIND_RUN / _BIND_LENGTH
_BEND_PAIRS = np.array(
    [[_INDEX.get(f"{side}_{bone}", 0) for bone in pair] for side in "lr" for pair in _BENDS.values()]
).T
# Air at this speed blows a loose end halfway out.
_HALF_LIFT_M_S = 2.7


def bone_matrices(
    positions: Mapping[str, np.ndarray], turns: Mapping[str, np.ndarray], acting: Acting
) -> np.ndarray:
    """(bones, 3, 4), from the bind pose to the world. `turns` are each joint's world rotation matrix."""
    starts = np.array([positions[name] for name in _FROM])
    rotations = np.array([turns[name] for name in _TURNED_BY])
    runs = np.array([positions[end] for end in _AIMS.values()]) - starts[_AIMED]
    lengths = np.maximum(np.linalg.norm(runs, axis=1, keepdims=True), 1e-6)
    aimed = rotations[_AIMED]
    rotations[_AIMED] = swing(turn(aimed, _BIND_ALONG), runs / lengths) @ aimed
    linear = rotations.copy()
    linear[_AIMED] += (runs / lengths * (lengths / _BIND_LENGTH - 1))[:, :, None] * _BIND_ALONG[:, None]
    linear[_INDEX["head"]] *= HEAD_SCALE
    jointed = _placed(linear, _BIND_FROM, starts)

    left, _, right = np.linalg.svd(rotations[_BEND_PAIRS].sum(axis=0))
    bends = _placed(left @ right, _BIND_FROM[_BEND_PAIRS[1]], starts[_BEND_PAIRS[1]])
    fingers = [
        knuckle
        for side, sign, grip in zip("lr", (1, -1), acting.grip, strict=True)
        for knuckle in _fingers(jointed[_INDEX[f"{side}_wrist"]], sign, grip)
    ]
    loose = _loose_ends(jointed[[_INDEX["head"], _INDEX["chest"]]], acting)
    return np.concatenate([jointed, bends, fingers, loose])


def _placed(linear: np.ndarray, pivots: np.ndarray, places: np.ndarray) -> np.ndarray:
    return np.concatenate([linear, places[..., None] - linear @ pivots[..., None]], axis=-1)


def _fingers(hand: np.ndarray, sign: int, grip: float) -> list[np.ndarray]:
    cos, sin = np.cos(grip * 1.6), sign * np.sin(grip * 1.6)
    y = BIND["l_wrist"][1] - 0.006
    bones = [hand]
    for x in (sign * KNUCKLES_X[0], sign * KNUCKLES_X[1]):
        curl = [[cos, sin, 0, x - cos * x - sin * y], [-sin, cos, 0, y + sin * x - cos * y], [0, 0, 1, 0]]
        bones.append(bones[-1] @ np.array([*curl, [0, 0, 0, 1]]))
    return bones[1:]


def _loose_ends(carriers: np.ndarray, acting: Acting) -> np.ndarray:
    """The ponytail and the scarf hang with gravity and the wind, but never forward into the body."""
    carriers = np.repeat(carriers, 2, axis=0)
    rotations = carriers[:, :, :3]
    pivots = np.repeat([PONYTAIL_TIE, SCARF_KNOT], 2, axis=0)
    pull = np.array([[0.5], [1.0], [1.1], [1.9]]) * np.array(acting.wind) / _HALF_LIFT_M_S + (0, -1, 0)
    local = (pull[:, None] @ rotations)[:, 0]
    local[:, 1] = np.minimum(local[:, 1], 0.3) - 0.15
    local[:, 2] = np.minimum(local[:, 2], 0) - 0.02
    local /= np.linalg.norm(local, axis=1, keepdims=True)
    swung = rotations @ swing(np.tile([0.0, -1.0, 0.0], (4, 1)), local)
    return _placed(swung, pivots, turn(rotations, pivots) + carriers[:, :, 3])
