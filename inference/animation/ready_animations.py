"""Idle, walk, run, turn and a jump, as controls for the standard skeleton on the spot.

A planted foot moves backward at exactly the animation's `speed_m_s`, so it stands still on the ground when
the sprite travels at that speed.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from inference.animation.control_edits import aimed, moved, pinned
from inference.animation.keys import Animation, Key, Project
from inference.animation.ready_poses import READY_POSES
from inference.posing.controls import Controls
from inference.posing.geometry import IDENTITY, UP, from_rotation_vectors

# Where a flat foot's ankle is from the back of its heel, and from the ball that it rolls off.
_FROM_HEEL = np.array([0.0, 0.07, 0.065])
_BALL, _FROM_BALL = np.array([0.0, 0.039, 0.1245]), np.array([0.0, 0.031, -0.1245])
_UPPER_ARM_M, _FOREARM_M, _BACK_M = 0.3, 0.28, 0.364


@dataclass(frozen=True)
class _Gait:
    frames: int
    keyed: tuple[int, ...]  # the frames of the first step that have keys: contact, down, passing and up
    fps: float
    speed_m_s: float
    stance: float  # the share of the cycle that a foot is planted
    lands_m: float  # how far ahead of the pelvis
    roll_deg: tuple[float, float]  # toes up on landing, heel up on leaving
    swing: tuple[tuple[float, ...], ...]  # share of the swing; ankle z and y; degrees toes down
    pelvis_m: tuple[float, float, float]  # mean height, bounce, and the phase where it is highest
    lean_deg: float
    twist_deg: float
    arm_deg: tuple[float, float, float, float]  # mean and swing, at the shoulder and then the elbow
    grip: float
    smile: float


_WALK = _Gait(
    26, (0, 3, 6, 9), 25, 1.25, 0.58, 0.36, (15, 36),
    ((0.2, -0.3, 0.25, 52), (0.5, 0.01, 0.17, 14), (0.8, 0.32, 0.135, -10)),
    (1.024, 0.021, 0.28), 3, 8, (-8, 24, 24, 12), 0.45, 0.5,
)  # fmt: skip
_RUN = _Gait(
    26, (0, 2, 5, 8), 40, 3.4, 0.32, 0.3, (6, 44),
    ((0.17, -0.58, 0.42, 80), (0.42, -0.33, 0.54, 90), (0.68, 0.2, 0.37, 22), (0.86, 0.4, 0.2, -6)),
    (1.003, 0.04, 0.43), 13, 14, (-14, 44, 90, 14), 1.0, 0.85,
)  # fmt: skip


def repertoire(yaw_deg: float = -70.0) -> Project:
    """What a character does when it is given no motion. It turns from that yaw to its mirror image."""
    on_foot = {"idle": idle(), "walk": walk(), "run": run(), "turn": turn(2 * yaw_deg)}
    return Project(on_foot | {"jump": jump(), "fall": fall(), "land": land(), "wave": wave()})


def walk() -> Animation:
    return _cycle(_WALK)


def run() -> Animation:
    return _cycle(_RUN)


def idle() -> Animation:
    """She breathes, and blinks once."""
    keys = [_standing(frame, (1 - np.cos(2 * np.pi * frame / 24)) / 2) for frame in (0, 6, 12, 17, 18, 19)]
    return Animation(tuple(replace(key, blink=float(key.frame == 18)) for key in keys), frames=24, fps=10)


def wave() -> Animation:
    """Her right hand swings twice a second."""
    start = READY_POSES["Wave"]
    wrists = {0: (-0.66, 1.66, 0.08), 6: (-0.4, 1.85, 0.1)}
    keys = (
        replace(start, frame=frame, controls=pinned(start.controls, "r_wrist", at))
        for frame, at in wrists.items()
    )
    return Animation(tuple(keys), frames=12, fps=24)


def turn(by_deg: float = -180.0) -> Animation:
    """Two quick steps to her right, from the first frame of `idle` to its mirror image."""
    start = _standing(0, 0)
    angle = np.radians(by_deg)
    end = moved(start.controls.mirrored(), angle)
    keys = [start]
    for frame, share, lifts in ((2, 0.2, (0, 0.09)), (4, 0.5, (0.02, 0.02)), (6, 0.8, (0.09, 0))):
        controls = moved(start.controls if share <= 0.5 else start.controls.mirrored(), angle * share)
        for joint, point in controls.pins.items():
            if joint.endswith("wrist"):
                controls = pinned(controls, joint, point * (1.2, 1, 1.2) + (0, 0.06, 0))
            elif joint in ("pelvis", "neck"):
                controls = pinned(controls, joint, point - (0, 0.025, 0))
        for joint, lift in zip(("l_ankle", "r_ankle"), lifts, strict=True):
            controls = pinned(controls, joint, controls.pins[joint] + (0, lift, 0))
        looking = angle * min(share * 1.2, 0.92)
        keys.append(Key(frame, aimed(controls, "head", (np.sin(looking), 0, np.cos(looking))), start.smile))
    return Animation((*keys, replace(start, frame=8, controls=end)), frames=9, fps=25, loop=False)


def jump() -> Animation:
    """She pushes off, throws an arm up and draws one knee after it. The engine lifts the sprite."""
    rows = (
        (0, ((0.09, 0.08, 0.1), (-0.1, 0.12, -0.14)), ((0.27, 1.05, 0.3), (-0.3, 0.92, -0.2)), 0.97, 14),
        (2, ((0.09, 0.3, 0.14), (-0.09, 0.13, -0.26)), ((0.24, 1.7, 0.42), (-0.32, 1.0, -0.28)), 1.05, 6),
        (7, ((0.09, 0.5, 0.16), (-0.09, 0.3, -0.42)), ((0.26, 1.92, 0.3), (-0.36, 1.12, -0.32)), 1.05, 1),
    )
    return Animation(tuple(_leaping(*row) for row in rows), frames=8, fps=25, loop=False)


def fall() -> Animation:
    """Arms out, and feet feeling for the ground."""
    keys = []
    for frame, sway in ((0, 0.03), (3, -0.03)):
        ankles = ((0.1, 0.24 + sway, 0.2), (-0.1, 0.26 - sway, -0.2))
        wrists = ((0.44, 1.56 + sway, 0.34), (-0.48, 1.4 - sway, -0.26))
        keys.append(_leaping(frame, ankles, wrists, 1.04, 5))
    return Animation(tuple(keys), frames=6, fps=20)


def land() -> Animation:
    """She gives at the knees, and comes up into the first frame of `idle`."""
    stand = _standing(6, 0)
    feet = (stand.controls.pins["l_ankle"], stand.controls.pins["r_ankle"])
    keys = (
        _leaping(0, feet, ((0.36, 1.16, 0.3), (-0.4, 1.05, -0.14)), 0.93, 12),
        _leaping(2, feet, ((0.3, 0.8, 0.3), (-0.34, 0.72, 0.04)), 0.82, 22),
        stand,
    )
    return Animation(keys, frames=7, fps=30, loop=False)


def _leaping(frame: int, ankles: Any, wrists: Any, pelvis_m: float, lean_deg: float) -> Key:
    """`ankles` and `wrists` are each a left and a right point. A foot off the ground points down."""
    pelvis = np.array([0, pelvis_m, -0.004 * lean_deg])
    pins = dict(zip(("l_ankle", "r_ankle", "l_wrist", "r_wrist"), (*ankles, *wrists), strict=True))
    pins |= {"pelvis": pelvis, "neck": pelvis + _pitched(lean_deg) @ (0, _BACK_M, 0)}
    aims = {"head": np.array([-0.3, 0.25 - 0.015 * lean_deg, 1]), "pelvis": _pitched(0.7 * lean_deg)}
    aims |= {joint: _pitched(min(400 * (pins[joint][1] - 0.07), 45)) for joint in ("l_ankle", "r_ankle")}
    return Key(frame, Controls(pins, (0, 1), aims), smile=0.9, grip=(0.1, 0.4))


def _standing(frame: int, breath: float) -> Key:
    pins = {
        "l_ankle": (0.12, 0.07, 0.11),
        "r_ankle": (-0.13, 0.07, -0.06),
        "pelvis": (0.0, 1.044 - 0.008 * breath, 0.0),
        "neck": (0.0, 1.408 - 0.014 * breath, -0.005 + 0.014 * breath),
        "l_wrist": (0.29, 0.9 - 0.012 * breath, 0.06 + 0.015 * breath),
        "r_wrist": (-0.29, 0.9 - 0.012 * breath, -0.05 + 0.015 * breath),
    }
    aims = {"head": (-0.4, 0.04 - 0.05 * breath, 1), "pelvis": IDENTITY}
    return Key(frame, Controls(pins, (0, 1), aims), smile=0.6)


def _cycle(gait: _Gait) -> Animation:
    keys = tuple(_stride(gait, step + frame) for step in (0, gait.frames // 2) for frame in gait.keyed)
    return Animation(keys, gait.frames, gait.fps, speed_m_s=gait.speed_m_s)


def _stride(gait: _Gait, frame: int) -> Key:
    phase = frame / gait.frames
    height_m, bounce_m, highest = gait.pelvis_m
    pelvis = np.array([0, height_m + bounce_m * np.cos(4 * np.pi * (phase - highest)), 0])
    neck = pelvis + _pitched(gait.lean_deg) @ (0, _BACK_M, 0)
    pins, aims = {"pelvis": pelvis, "neck": neck}, {"head": np.array([-0.3, 0.02, 1])}
    # The hips swing with the legs, and the chest against them.
    twist = np.radians(gait.twist_deg) * np.cos(2 * np.pi * phase)
    for joint, lean_deg, turned in (
        ("pelvis", 0.7 * gait.lean_deg, -0.6 * twist),
        ("chest", gait.lean_deg, twist),
    ):
        aims[joint] = _pitched(lean_deg) @ from_rotation_vectors(UP * turned)
    for side, left, own_phase in (("l_", 1, phase), ("r_", -1, (phase + 0.5) % 1)):
        z, y, pitch_deg = _foot(gait, own_phase)
        pins[side + "ankle"], aims[side + "ankle"] = np.array([0.085 * left, y, z]), _pitched(pitch_deg)
        forward = -np.cos(2 * np.pi * (own_phase + 0.03 + (0.58 - gait.stance) / 4))
        upper_deg = gait.arm_deg[0] + gait.arm_deg[1] * forward
        lower_deg = upper_deg + gait.arm_deg[2] + gait.arm_deg[3] * forward
        arm = _pitched(-upper_deg) @ (0, -_UPPER_ARM_M, 0) + _pitched(-lower_deg) @ (0, -_FOREARM_M, 0)
        pins[side + "wrist"] = neck + arm + ((0.24 - 0.04 * forward) * left, 0.045, 0.03 * forward)
    return Key(frame, Controls(pins, (0, 1), aims), gait.smile, grip=(gait.grip, gait.grip))


def _foot(gait: _Gait, phase: float) -> np.ndarray:
    """The ankle's z and y, and the degrees that the toes point down, a share of the cycle after landing."""
    if phase <= gait.stance:
        return _planted(gait, phase / gait.stance)
    shares = [0, *(point[0] for point in gait.swing), 1]
    places = np.array([_planted(gait, 1), *(point[1:] for point in gait.swing), _planted(gait, 0)])
    curve = np.polyfit(shares, places, len(shares) - 1)
    return np.polyval(curve, (phase - gait.stance) / (1 - gait.stance))


def _planted(gait: _Gait, share: float) -> np.ndarray:
    ground = np.array([0, 0, gait.lands_m - gait.speed_m_s * share * gait.stance * gait.frames / gait.fps])
    landing, leaving = max(1 - share / 0.16, 0), max((share - 0.62) / 0.38, 0) ** 1.5
    pitch_deg = gait.roll_deg[1] * leaving - gait.roll_deg[0] * landing
    if pitch_deg < 0:
        ankle = ground - (0, 0, _FROM_HEEL[2]) + _pitched(pitch_deg) @ _FROM_HEEL
    else:
        ankle = ground + _BALL + _pitched(pitch_deg) @ _FROM_BALL
    return np.array([ankle[2], ankle[1], pitch_deg])


def _pitched(forward_deg: float) -> np.ndarray:
    return from_rotation_vectors(np.array([np.radians(forward_deg), 0.0, 0.0]))
