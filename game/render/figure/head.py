"""The figure's head: skull, ears, fringe, ponytail, and a pair of goggles pushed up on her hair."""

import numpy as np

from game.render.figure.armature import HEAD_CENTRE, PONYTAIL_TIE
from game.render.figure.loft import Loft, Point, Ring, mirrored
from game.render.figure.palette import Material as M

_HAIR_RADII = np.array([0.181, 0.182, 0.181])
_HAIR_CENTRE = np.add(HEAD_CENTRE, (0.0, 0.012, -0.012))


def head_lofts() -> list[Loft]:
    left = [_ear(), _goggle(), _lock((56, 34), (70, -4), (64, -50), 0.034), _side_tuft()]
    left += [_combed((112, 8), (138, 26)), _combed((146, -40), (156, 2))]
    fringe = [
        _lock((-6, 66), (2, 36), (14, 2), 0.044),
        _lock((14, 64), (32, 36), (48, 6), 0.046),
        _lock((-22, 64), (-28, 38), (-20, 12), 0.036),
        _lock((-38, 60), (-48, 34), (-52, 4), 0.038),
    ]
    return [_skull(), _nose(), _hair_cap(), _strap(), *fringe, *_ponytail(), *left, *map(mirrored, left)]


def _at(x: float, y: float, z: float) -> Point:
    return (HEAD_CENTRE[0] + x, HEAD_CENTRE[1] + y, HEAD_CENTRE[2] + z)


def _on_hair(around_deg: float, up_deg: float, scale: float = 1.0) -> Point:
    around, up = np.radians([around_deg, up_deg])
    direction = np.array([np.sin(around) * np.cos(up), np.sin(up), np.cos(around) * np.cos(up)])
    x, y, z = _HAIR_CENTRE + direction * _HAIR_RADII * scale
    return (x, y, z)


def _skull() -> Loft:
    rows = [
        (-0.158, 0.0, 0.0, 0.07),
        (-0.15, 0.048, 0.046, 0.066),
        (-0.128, 0.1, 0.094, 0.04),
        (-0.095, 0.138, 0.128, 0.02),
        (-0.055, 0.155, 0.145, 0.007),
        (-0.005, 0.158, 0.15, 0.0),
        (0.05, 0.154, 0.15, 0.0),
        (0.105, 0.12, 0.122, 0.0),
        (0.15, 0.0, 0.0, 0.0),
    ]
    rings = [Ring(_at(0, y, z), width, depth, M.FACE, "head") for y, width, depth, z in rows]
    return Loft(rings, sides=16, axis=(0.0, 1.0, 0.0))


def _nose() -> Loft:
    rows = [(-0.058, 0.14, 0.014, 0.022), (-0.061, 0.16, 0.011, 0.011), (-0.06, 0.169, 0.0, 0.0)]
    rings = [Ring(_at(0, y, z), width, height, M.SKIN, "head") for y, z, width, height in rows]
    return Loft(rings, sides=6, axis=(0.0, 0.0, 1.0), front=(0.0, 1.0, 0.0))


def _ear() -> Loft:
    rows = [(0.14, 0.014, 0.0), (0.168, 0.024, -0.012), (0.184, 0.018, -0.02), (0.188, 0.0, -0.022)]
    rings = [Ring(_at(x, -0.045, z), r * 1.35, r * 0.8, M.SKIN, "head") for x, r, z in rows]
    return Loft(rings, sides=6, axis=(1.0, 0.0, 0.0))


def _hair_cap() -> Loft:
    """A bowl tipped back, so that its rim runs from the forehead past the ears to the nape."""
    axis = np.array([0.0, 0.66, -0.75])
    rings = []
    for up_deg, scale in ((-8, 0.6), (-11, 0.93), (0, 1), (18, 1), (36, 1), (54, 1), (72, 1), (90, 1)):
        up = np.radians(up_deg)
        radius = _HAIR_RADII[0] * scale
        x, y, z = _HAIR_CENTRE + axis * radius * np.sin(up)
        rings.append(Ring((x, y, z), radius * np.cos(up), radius * np.cos(up), M.HAIR, "head"))
    return Loft(rings, sides=16, axis=(0.0, axis[1], axis[2]))


def _lock(
    root: tuple[float, float],
    middle: tuple[float, float],
    tip: tuple[float, float],
    width_m: float,
    tuck: float = 0.97,
    lift: float = 1.0,
) -> Loft:
    """A pointed lock that lies on the hair through three places, each degrees round and degrees up."""
    path = np.polyfit([0, 0.5, 1], [root, middle, tip], 2)
    profile = [
        (0, 0.3, 0.92),
        (0.22, 0.85, 0.98),
        (0.45, 1, 1.01),
        (0.66, 0.88, 1.02),
        (0.85, 0.5, 1),
        (1, 0, tuck),
    ]
    rings = []
    for along, girth, height in profile:
        around_deg, up_deg = np.polyval(path, along)
        rings.append(
            Ring(_on_hair(around_deg, up_deg, height * lift), width_m * girth, 0.016 * girth, M.HAIR, "head")
        )
    return Loft(rings, sides=6, around=_at(0, 0, 0))


def _side_tuft() -> Loft:
    return _lock((116, -8), (120, -34), (126, -62), 0.045, tuck=1.06)


def _combed(root: tuple[float, float], middle: tuple[float, float]) -> Loft:
    """A low ridge of hair that is drawn back to the ponytail."""
    return _lock(root, middle, (176, 38), 0.04, lift=0.965)


def _ponytail() -> list[Loft]:
    _, y, z = PONYTAIL_TIE
    band = [(-0.03, 0.03), (-0.012, 0.05), (0.014, 0.05), (0.026, 0.03)]
    rings = [Ring((0, y + 0.6 * t, z - 0.8 * t), r, r, M.SCARF, "head") for t, r in band]
    lofts = [Loft(rings, front=(1.0, 0.0, 0.0))]
    main = [
        (0.0, 0.0, 0.028, "head"),
        (0.034, -0.034, 0.046, "head"),
        (0.044, -0.08, 0.062, "head head tail"),
        (0.02, -0.126, 0.074, "head tail tail"),
        (-0.04, -0.156, 0.08, "tail"),
        (-0.09, -0.165, 0.078, "tail tail tail_tip"),
        (-0.15, -0.163, 0.068, "tail tail_tip"),
        (-0.23, -0.145, 0.046, "tail_tip"),
        (-0.3, -0.15, 0.022, "tail_tip"),
        (-0.345, -0.185, 0.0, "tail_tip"),
    ]
    rings = [Ring((0, y + dy, z + dz), r, r, M.HAIR, bones) for dy, dz, r, bones in main]
    lofts.append(Loft(rings, sides=10, front=(1.0, 0.0, 0.0)))
    wisp = [
        (0.0, 0.02, -0.07, 0.02, "head tail"),
        (0.045, -0.04, -0.115, 0.042, "tail"),
        (0.06, -0.13, -0.11, 0.034, "tail"),
        (0.062, -0.2, -0.09, 0.018, "tail tail_tip"),
        (0.075, -0.25, -0.06, 0.0, "tail tail_tip"),
    ]
    rings = [Ring((dx, y + dy, z + dz), r, r, M.HAIR, bones) for dx, dy, dz, r, bones in wisp]
    left = Loft(rings, sides=6, front=(1.0, 0.0, 0.0))
    return [*lofts, left, mirrored(left)]


def _strap() -> Loft:
    axis = np.array([0.0, 0.79, -0.61])
    rings = []
    for along, radius in ((0.008, 0.165), (0.008, 0.201), (0.044, 0.197), (0.046, 0.16)):
        x, y, z = _HAIR_CENTRE + axis * along + (0, 0.005, 0.006)
        rings.append(Ring((x, y, z), radius, radius, M.TEAL, "head"))
    return Loft(rings, sides=16, axis=(0.0, axis[1], axis[2]))


def _goggle() -> Loft:
    rows = [
        (0.95, 0.056, M.BRASS),
        (1.2, 0.058, M.BRASS),
        (1.24, 0.052, M.BRASS),
        (1.22, 0.041, M.LENS),
        (1.27, 0.026, M.LENS),
        (1.29, 0.0, M.LENS),
    ]
    rings = [Ring(_on_hair(23, 44, lift), r, r, material, "head") for lift, r, material in rows]
    x, y, z = np.subtract(_on_hair(23, 44), _HAIR_CENTRE)
    return Loft(rings, sides=10, axis=(x, y, z), front=(0.0, 1.0, 0.0))
