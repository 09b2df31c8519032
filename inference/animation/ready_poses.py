"""Poses to start from, as controls for the standard skeleton at the origin."""

from typing import Any

from inference.animation.keys import Key
from inference.posing.controls import Controls


def _pose(
    ankles: Any,
    wrists: Any,
    pelvis: Any = None,
    neck: Any = None,
    *,
    smile: float = 0.45,
    grip: Any = Key.grip,
    **aims: Any,
) -> Key:
    """`ankles` and `wrists` are each a left and a right point."""
    pins = dict(zip(("l_ankle", "r_ankle", "l_wrist", "r_wrist"), (*ankles, *wrists), strict=True))
    pins |= {name: point for name, point in (("pelvis", pelvis), ("neck", neck)) if point}
    return Key(0, Controls(pins, (0, 1), aims), smile, grip=grip)


_APART = ((0.14, 0.07, 0.02), (-0.14, 0.07, -0.02))

READY_POSES = {
    "Stand": _pose(_APART, ((0.29, 0.92, 0.05), (-0.29, 0.92, 0.03)), head=(0, 0, 1)),
    "Wave": _pose(
        _APART,
        ((0.29, 0.91, 0.02), (-0.58, 1.7, 0.1)),
        (0.02, 1.038, -0.03),
        smile=0.9,
        grip=(0.3, 0),
        head=(-0.15, 0.03, 1),
    ),
    "Cheer": _pose(
        ((0.2, 0.42, -0.3), (-0.16, 0.24, 0.0)),
        ((0.5, 2.08, 0.1), (-0.5, 2.08, 0.1)),
        (0, 1.17, 0.02),
        smile=1,
        grip=(1, 1),
        head=(0, 0.25, 1),
    ),
    "Reach": _pose(
        ((0.14, 0.2, -0.48), (-0.12, 0.07, 0.28)),
        ((0.2, 1.72, 0.74), (-0.42, 1.02, -0.2)),
        (0, 0.99, 0.14),
        smile=0.75,
        grip=(0, 0.3),
        head=(0, 0.4, 1),
    ),
    "Sprint": _pose(
        ((0.1, 0.36, 0.36), (-0.1, 0.42, -0.66)),
        ((0.27, 1.06, -0.26), (-0.16, 1.36, 0.5)),
        (0, 1.04, 0),
        (0, 1.382, 0.12),
        smile=0.8,
        grip=(1, 1),
        head=(0, 0, 1),
    ),
    "Crouch": _pose(
        ((0.24, 0.07, 0.14), (-0.22, 0.14, -0.2)),
        ((0.46, 0.62, 0.3), (-0.16, 0.14, 0.4)),
        (0, 0.46, -0.14),
        (-0.03, 0.67, 0.15),
        head=(0, 0, 1),
    ),
    "Sit": _pose(
        ((0.16, 0.07, 0.4), (-0.2, 0.07, 0.72)),
        ((0.3, 0.06, -0.44), (-0.3, 0.06, -0.44)),
        (0, 0.17, -0.14),
        (0, 0.5, -0.3),
        grip=(0, 0),
        head=(0, 0.1, 1),
    ),
    "Kick": _pose(
        ((0.04, 0.07, -0.04), (-0.14, 1.16, 0.84)),
        ((0.18, 1.36, 0.22), (-0.42, 1.06, -0.3)),
        (0, 1.02, 0),
        (0.03, 1.36, -0.13),
        smile=0.1,
        grip=(1, 1),
        head=(0, 0, 1),
    ),
    "Balance": _pose(
        ((0.04, 0.07, 0.0), (-0.12, 0.98, -0.94)),
        ((0.7, 1.36, 0.44), (-0.72, 1.36, 0.3)),
        (0, 1.01, -0.04),
        (0, 1.2, 0.27),
        grip=(0.1, 0.1),
        head=(0, -0.05, 1),
    ),
}
