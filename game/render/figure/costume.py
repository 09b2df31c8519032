"""The figure from the neck down: a cropped jacket, a scarf, shorts, leggings and boots."""

import numpy as np

from game.render.figure.armature import KNUCKLES_X, SCARF_KNOT
from game.render.figure.loft import Loft, Ring, mirrored
from game.render.figure.palette import Material as M

_UP, _OUT, _AHEAD = (0.0, 1.0, 0.0), (1.0, 0.0, 0.0), (0.0, 0.0, 1.0)
_ARM_Y, _ARM_Z = 1.48, -0.02
_LEG_X, _LEG_Z = 0.089, 0.03


def body_lofts() -> list[Loft]:
    left = [_jacket_edge(), _sleeve(), *_hand(), _leg(), *_boot()]
    return [_torso(), _back_patch(), _hips(), _neck(), *_scarf(), *left, *map(mirrored, left)]


def _torso() -> Loft:
    def open_front(angle_deg: float, material: M) -> M:
        """The jacket hangs open over a striped shirt, whose stripes the rings carry."""
        if material == M.BRASS:
            return M.CREAM if angle_deg < 20 else M.TEAL
        if angle_deg < 20:
            return material
        return M.JACKET

    rows = [
        (1.095, 0.0, 0.0, 0.0, M.BRASS, "pelvis"),
        (1.075, 0.128, 0.1, 0.006, M.BRASS, "pelvis"),
        (1.118, 0.128, 0.101, 0.004, M.TEAL, "pelvis"),
        (1.142, 0.158, 0.126, 0.0, M.CREAM, "pelvis spine"),
        (1.19, 0.166, 0.137, -0.004, M.TEAL, "pelvis spine spine"),
        (1.225, 0.162, 0.138, -0.004, M.CREAM, "spine"),
        (1.275, 0.154, 0.136, 0.0, M.TEAL, "spine chest"),
        (1.31, 0.15, 0.135, 0.002, M.CREAM, "spine chest chest"),
        (1.36, 0.148, 0.127, 0.0, M.TEAL, "chest"),
        (1.395, 0.148, 0.116, -0.005, M.CREAM, "chest"),
        (1.455, 0.14, 0.094, -0.012, M.CREAM, "chest"),
        (1.505, 0.09, 0.066, -0.014, M.CREAM, "chest"),
        (1.515, 0.0, 0.0, -0.014, M.CREAM, "chest"),
    ]
    rings = [Ring((0, y, z), width, depth, material, bones) for y, width, depth, z, material, bones in rows]
    return Loft(rings, sides=16, axis=_UP, panels=open_front)


def _jacket_edge() -> Loft:
    """The thick edge of the opening, which widens into a lapel."""
    rows = [
        (0.05, 1.07, 0.098, 0.0, "pelvis"),
        (0.052, 1.085, 0.102, 0.012, "pelvis"),
        (0.062, 1.15, 0.122, 0.013, "pelvis spine"),
        (0.062, 1.225, 0.127, 0.013, "spine"),
        (0.06, 1.31, 0.13, 0.014, "spine chest chest"),
        (0.078, 1.395, 0.105, 0.036, "chest"),
        (0.07, 1.47, 0.066, 0.028, "chest"),
        (0.06, 1.49, 0.04, 0.0, "chest"),
    ]
    rings = [Ring((x, y, z), r, min(r, 0.012), M.JACKET, bones) for x, y, z, r, bones in rows]
    return Loft(rings, sides=4, front=(0.35, 0.0, 1.0))


def _back_patch() -> Loft:
    rows = [(-0.11, 0.074, M.CREAM), (-0.139, 0.07, M.CREAM), (-0.147, 0.04, M.TEAL), (-0.15, 0.0, M.TEAL)]
    rings = [Ring((0, 1.26, z), r, r, material, "spine chest") for z, r, material in rows]
    return Loft(rings, sides=10, axis=(0.0, 0.0, -1.0), front=_UP)


def _hips() -> Loft:
    rows = [
        (0.865, 0.0, 0.0, "pelvis"),
        (0.885, 0.095, 0.08, "pelvis"),
        (0.95, 0.15, 0.112, "pelvis"),
        (1.03, 0.14, 0.108, "pelvis"),
        (1.11, 0.11, 0.084, "pelvis"),
    ]
    rings = [Ring((0, y, 0.012), width, depth, M.SHORTS, bones) for y, width, depth, bones in rows]
    return Loft(rings, sides=12, axis=_UP)


def _neck() -> Loft:
    rows = [(1.48, "chest"), (1.56, "neck"), (1.66, "head")]
    return Loft([Ring((0, y, -0.01), 0.044, 0.044, M.SKIN, bones) for y, bones in rows], axis=_UP)


def _scarf() -> list[Loft]:
    rows = [
        (1.47, 0.0, 0.018, "chest"),
        (1.462, 0.085, 0.02, "chest"),
        (1.488, 0.116, 0.008, "chest"),
        (1.518, 0.112, 0.0, "chest neck"),
        (1.526, 0.094, -0.002, "chest neck"),
        (1.548, 0.102, -0.004, "chest neck neck"),
        (1.572, 0.084, -0.008, "neck"),
        (1.565, 0.0, -0.01, "neck"),
    ]
    rings = [Ring((0, y, z), radius, radius, M.SCARF, bones) for y, radius, z, bones in rows]
    lofts = [Loft(rings, sides=12, axis=(0.0, 1.0, 0.22))]
    _, top, back = SCARF_KNOT
    for sway, length in ((0.13, 0.4), (-0.11, 0.3)):
        tail = [
            (0.0, 0.02, 0.0, 0.0, M.SCARF, "chest"),
            (0.02, -0.005, 0.03, 0.022, M.SCARF, "chest"),
            (0.25, -0.045, 0.04, 0.018, M.SCARF, "scarf"),
            (0.55, -0.06, 0.05, 0.02, M.SCARF, "scarf scarf_tip"),
            (0.76, -0.064, 0.054, 0.022, M.CREAM, "scarf scarf_tip scarf_tip"),
            (0.86, -0.068, 0.055, 0.022, M.SCARF, "scarf_tip"),
            (0.99, -0.075, 0.054, 0.018, M.SCARF, "scarf_tip"),
            (1.0, -0.076, 0.0, 0.0, M.SCARF, "scarf_tip"),
        ]
        rings = [
            Ring((sway * along, top - length * along, back + z + sway * along / 4), wide, thick, paint, bones)
            for along, z, wide, thick, paint, bones in tail
        ]
        lofts.append(Loft(rings, sides=6, axis=(0.0, -1.0, 0.0), front=(0.5, 0.0, 1.0)))
    return lofts


def _sleeve() -> Loft:
    rows = [
        (0.06, 0.0, -0.03, M.JACKET, "chest"),
        (0.1, 0.052, -0.035, M.JACKET, "chest l_collar"),
        (0.17, 0.058, -0.04, M.JACKET, "l_collar l_shoulder"),
        (0.24, 0.06, -0.034, M.JACKET, "l_shoulder"),
        (0.3, 0.063, -0.026, M.CREAM, "l_shoulder"),
        (0.335, 0.064, -0.022, M.JACKET, "l_shoulder"),
        (0.44, 0.065, -0.006, M.JACKET, "l_shoulder"),
        (0.485, 0.067, 0.0, M.JACKET, "l_shoulder l_elbow_bend"),
        (0.515, 0.068, 0.0, M.JACKET, "l_elbow_bend l_elbow"),
        (0.56, 0.071, 0.0, M.JACKET, "l_elbow"),
        (0.645, 0.076, 0.0, M.JACKET, "l_elbow"),
        (0.69, 0.048, 0.0, M.TEAL, "l_elbow"),
        (0.732, 0.044, 0.0, M.SKIN, "l_elbow"),
        (0.734, 0.031, 0.0, M.SKIN, "l_elbow"),
        (0.78, 0.028, 0.0, M.SKIN, "l_elbow l_elbow l_wrist"),
        (0.81, 0.0, 0.0, M.SKIN, "l_wrist"),
    ]
    rings = [Ring((x, _ARM_Y + y, _ARM_Z), r, r, material, bones) for x, r, y, material, bones in rows]
    return Loft(rings, sides=10, axis=_OUT)


def _hand() -> list[Loft]:
    rows = [(0.765, 0.0, 0.0), (0.785, 0.026, 0.03), (0.83, 0.026, 0.049), (0.885, 0.02, 0.052), (0.9, 0, 0)]
    palm = [Ring((x, _ARM_Y, _ARM_Z), thick, wide, M.SKIN, "l_wrist") for x, thick, wide in rows]
    lofts = [Loft(palm, axis=_OUT, squareness=2.5)]
    base, middle = KNUCKLES_X
    for across, tip in ((0.037, 0.962), (0.012, 0.97), (-0.013, 0.964), (-0.037, 0.95)):
        joints = [
            (base - 0.02, 0.0145, "l_wrist"),
            (base, 0.0155, "l_wrist l_finger"),
            (middle, 0.0148, "l_finger l_fingertip"),
            (tip - 0.008, 0.0125, "l_fingertip"),
            (tip, 0.0, "l_fingertip"),
        ]
        rings = [
            Ring((x, _ARM_Y, _ARM_Z + across * (1 + 2.5 * (x - base))), r, r, M.SKIN, bones)
            for x, r, bones in joints
        ]
        lofts.append(Loft(rings, sides=5, axis=_OUT))
    thumb = [
        (0.8, -0.002, 0.012, 0.018, "l_wrist"),
        (0.832, -0.014, 0.052, 0.018, "l_wrist"),
        (0.868, -0.026, 0.07, 0.014, "l_wrist l_wrist l_finger"),
        (0.878, -0.029, 0.074, 0.0, "l_wrist l_wrist l_finger"),
    ]
    rings = [Ring((x, _ARM_Y + y, _ARM_Z + z), r, r, M.SKIN, bones) for x, y, z, r, bones in thumb]
    return [*lofts, Loft(rings, sides=6, front=_UP)]


def _leg() -> Loft:
    rows = [
        (1.03, 0.0, -0.02, M.SHORTS, "pelvis"),
        (1.0, 0.05, -0.018, M.SHORTS, "pelvis"),
        (0.94, 0.084, -0.014, M.SHORTS, "l_hip_bend"),
        (0.86, 0.097, -0.006, M.SHORTS, "l_hip"),
        (0.775, 0.103, 0.0, M.CREAM, "l_hip"),
        (0.772, 0.11, 0.0, M.CREAM, "l_hip"),
        (0.732, 0.11, 0.0, M.CREAM, "l_hip"),
        (0.738, 0.076, 0.0, M.LEGGINGS, "l_hip"),
        (0.58, 0.058, 0.002, M.LEGGINGS, "l_hip"),
        (0.535, 0.057, 0.002, M.LEGGINGS, "l_hip l_knee_bend"),
        (0.505, 0.056, 0.002, M.LEGGINGS, "l_knee_bend l_knee"),
        (0.46, 0.053, -0.003, M.LEGGINGS, "l_knee"),
        (0.38, 0.058, -0.01, M.LEGGINGS, "l_knee"),
        (0.3, 0.05, -0.006, M.SCARF, "l_knee"),
        (0.298, 0.062, -0.006, M.SCARF, "l_knee"),
        (0.245, 0.064, -0.004, M.LEATHER, "l_knee"),
        (0.25, 0.076, -0.004, M.LEATHER, "l_knee"),
        (0.175, 0.066, -0.002, M.BRASS, "l_knee"),
        (0.153, 0.063, 0.0, M.LEATHER, "l_knee"),
        (0.08, 0.058, 0.0, M.LEATHER, "l_knee l_ankle"),
        (0.04, 0.0, 0.0, M.LEATHER, "l_ankle"),
    ]
    rings = [Ring((_LEG_X, y, _LEG_Z + z), r, r, material, bones) for y, r, z, material, bones in rows]
    return Loft(rings, sides=10, axis=(0.0, -1.0, 0.0))


def _boot() -> list[Loft]:
    # Along the foot from the ankle: half-width, height, and the bones, which bend it at the ball.
    stations = [
        (-0.078, 0.0, 0.07, "l_ankle"),
        (-0.066, 0.044, 0.11, "l_ankle"),
        (-0.02, 0.06, 0.145, "l_ankle"),
        (0.05, 0.062, 0.135, "l_ankle"),
        (0.115, 0.068, 0.104, "l_ankle l_toe"),
        (0.165, 0.064, 0.102, "l_toe"),
        (0.198, 0.042, 0.082, "l_toe"),
        (0.208, 0.0, 0.06, "l_toe"),
    ]
    upper, sole = [], []
    for z, width, height, bones in stations:
        half = (height - 0.012) / 2 * np.sign(width)
        upper.append(Ring((_LEG_X, (height + 0.012) / 2, _LEG_Z + z), width, half, M.LEATHER, bones))
        rim = np.sign(width)
        sole.append(
            Ring((_LEG_X, 0.018, _LEG_Z + z * 1.04), width + 0.005 * rim, 0.018 * rim, M.CREAM, bones)
        )
    return [
        Loft(upper, sides=8, axis=_AHEAD, front=_UP, squareness=2.6),
        Loft(sole, sides=8, axis=_AHEAD, front=_UP, squareness=8),
    ]
