"""How posing is scored, and the two-bone IK that it is scored against. A solver maps Controls to joints."""

import numpy as np

from inference.posing import JOINTS, Controls, Skeleton
from inference.posing.geometry import FORWARD, UP, cross, direction_of, unit, upright_frames
from inference.posing.ik import middle_joint
from inference.posing.pose import facing_of
from inference.posing.skeleton import (
    ANKLES,
    BONES,
    ELBOWS,
    HIPS,
    INDEX,
    KNEES,
    NECK,
    PELVIS,
    SHOULDERS,
    WRISTS,
)

P4 = ("l_wrist", "r_wrist", "l_ankle", "r_ankle")
P6 = (*P4, "pelvis", "neck")
UNSCORED = ("head", "head_top", "l_toe", "r_toe")
BODY = Skeleton()
POP_M = 0.05


def controls_for(truth, joints, with_facing=False):
    return [
        Controls({name: points[INDEX[name]] for name in joints}, facing_of(points) if with_facing else None)
        for points in truth
    ]


def error_cm(found, truth, joints):
    scored = [INDEX[name] for name in JOINTS if name not in joints + UNSCORED]
    return 100 * np.linalg.norm(found - truth, axis=-1)[:, scored].mean()


def bone_errors_mm(points, skeleton=BODY):
    parents, children = ([INDEX[name] for name in names] for names in zip(*BONES, strict=True))
    lengths = np.linalg.norm(points[..., children, :] - points[..., parents, :], axis=-1)
    return 1000 * np.abs(lengths - np.linalg.norm(skeleton.offsets[children], axis=-1))


def _moved(controls, joint, point):
    return Controls(controls.pins | {joint: point}, controls.facing)


def leak_mm(solve, truth, rng):
    """The furthest that the head, a leg or the other arm moves when a wrist moves 1 cm."""
    before = controls_for(truth, P6, with_facing=True)
    worst = 0.0
    for side in "lr":
        wrist = f"{side}_wrist"
        after = [_moved(each, wrist, each.pins[wrist] + 0.01 * unit(rng.normal(size=3))) for each in before]
        moves = np.linalg.norm(solve(after) - solve(before), axis=-1)
        own_arm = [INDEX[f"{side}_{joint}"] for joint in ("shoulder", "elbow", "wrist")]
        worst = max(worst, np.delete(moves, own_arm, axis=1).max())
    return 1000 * worst


def drags(truth, joints, count, rng):
    """Each is 80 steps of 5 mm, of a wrist toward a point 25 to 55 cm from its shoulder."""
    for points in truth[rng.integers(len(truth), size=count)]:
        side = rng.choice(["l_", "r_"])
        (start,) = controls_for([points], joints, with_facing=True)
        wrist = points[INDEX[side + "wrist"]]
        way = points[INDEX[side + "shoulder"]] + unit(rng.normal(size=3)) * rng.uniform(0.25, 0.55) - wrist
        travels = np.minimum(0.005 * np.arange(81), np.linalg.norm(way))
        yield [_moved(start, side + "wrist", wrist + unit(way) * travel) for travel in travels]


def largest_steps_m(solve, all_drags):
    return np.array([np.linalg.norm(np.diff(solve(drag), axis=0), axis=-1).max() for drag in all_drags])


def two_bone_ik(batch):
    """A straight spine and two-bone limbs, with knees forward and elbows back."""
    pins = {name: np.array([each.pins[name] for each in batch]) for name in batch[0].pins}
    wrists, ankles = (np.stack([pins["l_" + end], pins["r_" + end]], axis=1) for end in ("wrist", "ankle"))
    if batch[0].facing is None:
        lines = wrists + ankles
        forward = direction_of(cross(lines[:, 0] - lines[:, 1], UP), FORWARD)
    else:
        forward = np.insert([each.facing for each in batch], 1, 0.0, axis=1)
    pelvis = pins.get("pelvis", ankles.mean(1) + UP * 0.88)
    neck = pins.get("neck", pelvis + UP * BODY.back)
    frames = upright_frames(neck - pelvis, forward)
    points = pelvis[:, None] + (BODY.rest - BODY.rest[PELVIS]) @ frames.mT
    points[:, NECK], points[:, WRISTS], points[:, ANKLES] = neck, wrists, ankles
    ahead = frames[:, None, :, 2]
    points[:, ELBOWS] = middle_joint(
        points[:, SHOULDERS], wrists, BODY.upper_arm, BODY.forearm, -ahead - 0.5 * UP
    )
    points[:, KNEES] = middle_joint(points[:, HIPS], ankles, BODY.thigh, BODY.shin, ahead)
    for side in ("l_", "r_"):
        points[:, INDEX[side + "toe"]] = pins[side + "ankle"] + forward * BODY.foot
    return points


def unseen_poses(data):
    """(N, 20, 3): the test performers."""
    files = [np.load(path) for path in sorted((data / "pose" / "test").glob("*.npz"))]
    return np.concatenate(
        [file["positions"][:, [list(file["joints"]).index(name) for name in JOINTS]] for file in files]
    ).astype(float)
