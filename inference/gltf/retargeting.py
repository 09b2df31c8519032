"""Our poses on a model's own bones, and its own animations as our controls."""

from collections.abc import Sequence

import numpy as np

from inference.animation.keys import Key
from inference.gltf.humanoid import ALONG, Humanoid
from inference.gltf.model import Model, Stance
from inference.posing.controls import Controls
from inference.posing.geometry import (
    FORWARD,
    LEFT,
    UP,
    cross,
    direction_of,
    from_rotation_vectors,
    length,
    quaternions,
    smoothstep,
    turn,
)
from inference.posing.hinges import ENDS, MIDDLES, ROOTS
from inference.posing.ik import aimed, middle_joint
from inference.posing.pose import Pose
from inference.posing.skeleton import CHEST, HEAD, JOINTS, NECK, PELVIS, SPINE, TOES, WRISTS

_HINGES = np.array([-UP, UP, LEFT, LEFT])
# A forearm with no twist bone takes this share of its hand's twist, so that the wrist is not wrung thin.
_FOREARM_TWIST = 0.5
# Near half a turn a twist could go either way round, so between these angles the forearm lets go of it.
_LETS_GO_RAD = (np.pi, 2.3)
_FIST_RAD = 1.35  # at each joint of a finger


class _Motions:
    """How each posed node has moved from the pose that it was measured in. The last is the ground's."""

    def __init__(self, body: Humanoid) -> None:
        self._body = body
        self.matrices = np.tile(np.eye(4), (len(body.leaders) + 1, 1, 1))

    def above(self, node: int) -> np.ndarray:
        return self.matrices[self._body.leaders[self._body.limbs.parents[node]]]

    def carried(self, node: int) -> np.ndarray:
        """Where its parent has taken it."""
        above = self.above(node)
        return above[:3, :3] @ self._body.points[node] + above[:3, 3]

    def put(self, node: int, rotation: np.ndarray, place: np.ndarray | None = None) -> None:
        place = self.carried(node) if place is None else place
        self.matrices[node, :3, :3] = rotation
        self.matrices[node, :3, 3] = place - rotation @ self._body.points[node]


def stance_of(
    body: Humanoid, pose: Pose, grip: Sequence[float] = Key.grip, stretching: bool = False
) -> Stance:
    """The model's wrists and ankles are exactly at the pose's. With `stretching`, its arms reach any pin."""
    motions = _Motions(body)
    _pose_trunk(body, pose, motions)
    _pose_limbs(body, pose, motions, stretching)
    # Palms face down in the T-pose.
    axes = turn(body.from_t_pose[:2, 1], cross(UP, ALONG[:2]))
    curls = from_rotation_vectors(axes * np.multiply(grip, _FIST_RAD)[:, None])
    for finger, side in body.fingers.items():
        motions.put(finger, motions.above(finger)[:3, :3] @ curls[side])
    return Stance(
        motions.matrices[body.leaders] @ body.matrices, np.zeros(0), float(np.linalg.norm(body.stage[:3, 0]))
    )


def _pose_trunk(body: Humanoid, pose: Pose, motions: _Motions) -> None:
    limbs, frames, rig, points = body.limbs, pose.frames, pose.rig_points, body.points
    motions.put(
        limbs.hips, frames[PELVIS], rig[PELVIS] + frames[PELVIS] @ (points[limbs.hips] - body.trunk[0])
    )
    lower_back = aimed(frames[PELVIS], pose.skeleton.offsets[SPINE], rig[SPINE] - rig[PELVIS])
    ours = (frames[PELVIS], lower_back, frames[SPINE], frames[CHEST])
    heights = np.linspace(body.trunk[0, 1], body.trunk[1, 1], 3, endpoint=False)
    for node, above in zip(limbs.back, limbs.back[1:], strict=False):
        motions.put(node, ours[np.searchsorted(heights, points[[node, above], 1].mean())])
    for node in limbs.back[-1:]:
        motions.put(node, frames[CHEST])
    for node in limbs.neck:
        motions.put(node, frames[HEAD if node == limbs.neck[-1] else NECK])
    for collar, root, shoulder in zip(limbs.collars, limbs.chains[:2, 0], rig[ROOTS[:2]], strict=True):
        if collar is not None:
            motions.put(
                collar,
                aimed(frames[CHEST], points[root] - points[collar], shoulder - motions.carried(collar)),
            )


def _pose_limbs(body: Humanoid, pose: Pose, motions: _Motions, stretching: bool) -> None:
    """Its shoulders are not quite where ours are, so each limb is laid again, in the plane of ours."""
    chains, frames = body.limbs.chains, pose.frames
    roots, ends = np.array([motions.carried(root) for root in chains[:, 0]]), pose.rig_points[ENDS]
    bones = length(np.diff(body.points[chains], axis=1))
    if stretching:
        ends[:2] = pose.points[WRISTS]
        bones *= np.maximum(length(ends - roots) / bones.sum(axis=1), 1)[:, None]
    axes = direction_of(ends - roots)
    # A shoulder comes forward by what its arm falls short, as a collar bone would bring it.
    roots += axes * np.maximum(length(ends - roots) - bones.sum(axis=1), 0)
    middles = middle_joint(roots, ends, bones[:, 0], bones[:, 1], cross(axes, turn(frames[ROOTS], _HINGES)))
    upper, lower = aimed(frames[ROOTS], ALONG, middles - roots), aimed(frames[MIDDLES], ALONG, ends - middles)
    extremities = frames[ENDS]

    def forearm(side: int, share: float) -> np.ndarray:
        *axis, cosine = quaternions(lower[side].T @ frames[ENDS[side]])
        twist = np.array([2 * np.arctan2(axis[0], cosine)])
        rolled = from_rotation_vectors(LEFT * share * twist * smoothstep(np.abs(twist), *_LETS_GO_RAD))
        return lower[side] @ rolled @ body.from_t_pose[side, 1].T

    for limb, (root, middle, end) in enumerate(chains):
        motions.put(root, upper[limb] @ body.from_t_pose[limb, 0].T, roots[limb])
        if limb < 2:
            motions.put(
                middle, forearm(limb, 0 if limb in body.twists.values() else _FOREARM_TWIST), middles[limb]
            )
            motions.put(end, extremities[limb] @ body.from_t_pose[limb, 1].T, ends[limb])
        else:
            motions.put(middle, lower[limb] @ body.from_t_pose[limb, 1].T, middles[limb])
            motions.put(end, extremities[limb], ends[limb])
    for node, side in body.twists.items():
        elbow = body.points[chains[side, 1]]
        share = float(np.clip(np.linalg.norm(body.points[node] - elbow) / bones[side, 1, 0], 0.3, 0.8))
        rotation = forearm(side, share)
        motions.put(node, rotation, middles[side] + rotation @ (body.points[node] - elbow))
    for toe, rotation in zip(body.limbs.toes, frames[TOES], strict=True):
        if toe is not None:
            motions.put(toe, rotation)


def transforms_of(body: Humanoid, model: Model, stances: Sequence[Stance]) -> np.ndarray:
    """Every node's transform (F, N, 10), in the model's own world."""
    parents, leaders = model.nodes.parents, np.append(body.leaders, -1)
    animated = np.intersect1d(body.secondary, np.array([node for node, _ in model.file.animated], int))
    moving = np.union1d(np.flatnonzero(leaders[:-1] != leaders[parents]), animated)
    world = np.linalg.inv(body.stage) @ np.array([stance.matrices for stance in stances])
    transforms = np.tile(body.transforms, (len(stances), 1, 1))
    transforms[:, moving] = model.nodes.local(world, moving)
    return transforms


def controls_of(body: Humanoid, stance: Stance) -> Controls:
    """Those that hold the model's joints where a stance on the stage has them."""
    limbs, chains = body.limbs, body.limbs.chains
    chest = [limbs.hips, *limbs.back][-1]
    nodes = [limbs.hips, chest, [chest, *limbs.neck][-1], *limbs.grips, *chains[2:, 2]]
    motions = stance.matrices[nodes] @ np.linalg.pinv(body.matrices[nodes])
    left, _, right = np.linalg.svd(motions[:, :3, :3])
    rotations = left @ right
    rotations *= np.sign(np.linalg.det(rotations))[:, None, None]
    rotations[3:5] = rotations[3:5] @ body.from_t_pose[:2, 1]
    pelvis, neck = turn(motions[:2, :3, :3], body.trunk) + motions[:2, :3, 3]
    pins = {"pelvis": pelvis, "neck": neck}
    for joints, column in ((MIDDLES, 1), (ENDS, 2)):
        pins |= {
            JOINTS[at]: stance.matrices[node, :3, 3]
            for at, node in zip(joints, chains[:, column], strict=True)
        }
    controllers = ("pelvis", "chest", "head", *(JOINTS[at] for at in ENDS))
    facing = direction_of(cross(rotations[0, :, 0] + rotations[1, :, 0], UP), FORWARD)[::2]
    return Controls(pins, facing, dict(zip(controllers, rotations, strict=True)))
