"""A model as a body for the cascade: its own proportions, and the part of it that each node moves with."""

from dataclasses import dataclass

import numpy as np

from inference.gltf.limbs import FINGER, Limbs, bind_transforms, find_limbs
from inference.gltf.model import Model, Stance
from inference.posing.anatomy.choice import NotABody
from inference.posing.anatomy.names import meaning
from inference.posing.body import STANDARD
from inference.posing.geometry import LEFT, UP, cross, swing, turn, unit, yaw_frames
from inference.posing.pose import Pose
from inference.posing.skeleton import CHEST, NECK, PELVIS, SHOULDERS, WRISTS, Skeleton

HEIGHT_M = 1.72
# Each limb's direction in the T-pose.
ALONG = np.array([LEFT, -LEFT, -UP, -UP])
# The pelvis is this share of the way from the hip joints to the shoulders, as on the standard body.
_PELVIS_SHARE = 0.2
# A bone this far along the forearm is part of the hand, though it may hang beside the wrist.
_HAND_FROM = 0.8
# A loose bone this near a wrist or an ankle, in legs, belongs to it.
_HELD = 0.25
# Knuckles are at least this share of a forearm from the wrist, and a flat hand's fingers this well in line with it.
_KNUCKLES_FROM, _FLAT_HAND = 0.2, 0.9
_GIRTH_LEVELS = np.linspace(0, HEIGHT_M, 24)


@dataclass(frozen=True, eq=False)
class Humanoid:
    """It stands on the stage as the standard body does: 1.72 m tall, at the origin and facing +Z."""

    limbs: Limbs
    stage: np.ndarray  # (4, 4), from the model's world
    transforms: np.ndarray  # (N, 10): the pose that it is measured in
    matrices: np.ndarray  # (N, 4, 4): that pose, on the stage
    leaders: np.ndarray  # (N,): the posed node that each moves with, or -1
    twists: dict[int, int]  # the forearms' twist bones, and their sides
    fingers: dict[int, int]  # the joints that make a fist, parents first, and their sides
    secondary: np.ndarray  # the nodes on its trunk that only its own animations move, as a cape's or a tail's
    skeleton: Skeleton
    trunk: np.ndarray  # (2, 3): where our pelvis and neck are in that pose
    from_t_pose: np.ndarray  # (4, 2, 3, 3): how each limb's two bones are turned in it
    girths: np.ndarray  # (levels, 3): half the body's width, half its depth, and its middle's z

    @property
    def points(self) -> np.ndarray:
        return self.matrices[:, :3, 3]

    def clear_wrists(self, pose: Pose) -> np.ndarray:
        """The pose's wrists (2, 3), moved out of the trunk and the head as far as the arms reach."""
        chest, neck, shoulders = pose.frames[CHEST], pose.rig_points[NECK], pose.rig_points[SHOULDERS]
        at_rest = (pose.rig_points[WRISTS] - neck) @ chest + self.trunk[1]
        wide, deep, middle = (np.interp(at_rest[:, 1], _GIRTH_LEVELS, each, 0, 0) for each in self.girths.T)
        outward = np.column_stack([at_rest[:, 0], np.zeros(2), at_rest[:, 2] - middle])
        thick_m = self.skeleton.hand / 3
        inside = np.hypot(outward[:, 0] / (wide + thick_m), outward[:, 2] / (deep + thick_m)).clip(0.3, 1)
        arms = pose.rig_points[WRISTS] + (outward * (1 / inside - 1)[:, None]) @ chest.T - shoulders
        lengths = np.linalg.norm(arms, axis=1, keepdims=True)
        return shoulders + arms * np.minimum(0.99 * self.skeleton.arm / lengths, 1)


def humanoid_of(model: Model) -> Humanoid:
    """Raises NotABody."""
    nodes, transforms = model.nodes, bind_transforms(model)
    points = nodes.world(transforms)[:, :3, 3]
    limbs = find_limbs(model, points)
    optional = [node for node in (*limbs.collars, *limbs.toes) if node is not None]
    posed = [limbs.hips, *limbs.back, *limbs.neck, *limbs.chains.ravel(), *optional]
    twists = _twist_bones(limbs, nodes.names, _leaders(limbs, nodes.names, points, posed))
    leaders = _leaders(limbs, nodes.names, points, [*posed, *twists])
    # Fingers, eyes and ears stay as the artist left them.
    is_extra = np.isin(leaders, [*limbs.chains[:2, 2], *limbs.neck[-1:]]) & (
        leaders == leaders[nodes.parents]
    )
    transforms = np.where(is_extra[:, None], nodes.rest, transforms)

    world = Stance(nodes.world(transforms), np.zeros(0))
    mesh_points = model.points(world).T
    carriers = model.mesh.bone_nodes[model.mesh.weights.argmax(axis=1)]
    _adopt_loose_parts(model, limbs, leaders, world.matrices[:, :3, 3], mesh_points, carriers)
    on_body = ~np.isin(leaders[carriers], [-1, *limbs.chains[:2].ravel(), *twists])
    if not on_body.any():
        raise NotABody(" that carries its mesh")
    stage = _stage(world.matrices[limbs.chains[:, 0], :3, 3], mesh_points[on_body])
    matrices, mesh_points = stage @ world.matrices, mesh_points @ stage[:3, :3].T + stage[:3, 3]
    on_foot = np.isin(leaders[carriers], [limbs.chains[2, 2], *filter(None, limbs.toes[:1])])
    skeleton, trunk = _measured(limbs, matrices[:, :3, 3], mesh_points[on_foot])
    bones = unit(np.diff(matrices[limbs.chains, :3, 3], axis=1))
    upper = swing(ALONG, bones[:, 0])
    from_t_pose = np.stack([upper, swing(turn(upper, ALONG), bones[:, 1]) @ upper], axis=1)
    fingers = _fingers(model, limbs, leaders, matrices[:, :3, 3])
    for finger in fingers:
        leaders[nodes.below(np.arange(len(leaders)) == finger)] = finger
    girths, secondary = _girths(mesh_points[on_body]), _secondary(model, limbs, leaders)
    return Humanoid(
        limbs,
        stage,
        transforms,
        matrices,
        leaders,
        twists,
        fingers,
        secondary,
        skeleton,
        trunk,
        from_t_pose,
        girths,
    )


def _leaders(limbs: Limbs, names: tuple[str, ...], points: np.ndarray, posed: list) -> np.ndarray:
    toward = np.where(np.isin(np.arange(len(names)), posed), np.arange(len(names)), limbs.parents)
    for _, elbow, wrist in limbs.chains[:2]:
        forearm = points[wrist] - points[elbow]
        for node in np.flatnonzero(toward == elbow):
            if (points[node] - points[elbow]) @ forearm > _HAND_FROM * (forearm @ forearm):
                carries_hand = node == limbs.parents[wrist] or meaning(names[node]).part == "helper"
                toward[node] = elbow if carries_hand else wrist
    toward = np.append(toward, -1)
    for _ in range(len(names).bit_length()):
        toward = toward[toward]
    return toward[:-1]


def _secondary(model: Model, limbs: Limbs, leaders: np.ndarray) -> np.ndarray:
    nodes = np.arange(len(leaders))
    is_free = np.isin(leaders, [limbs.hips, *limbs.back, *limbs.neck]) & (leaders != nodes)
    is_free[[above for posed in nodes[leaders == nodes] for above in model.nodes.above(posed)]] = False
    is_animated = np.isin(nodes, [node for node, _ in model.file.animated])
    return np.flatnonzero(is_free & model.nodes.below(is_free & is_animated))


def _twist_bones(limbs: Limbs, names: tuple[str, ...], leaders: np.ndarray) -> dict[int, int]:
    return {
        int(node): side
        for side, elbow in enumerate(limbs.chains[:2, 1])
        for node in np.flatnonzero(leaders == elbow)
        if any(word in names[node].lower() for word in ("twist", "roll", "捩"))
    }


def _fingers(model: Model, limbs: Limbs, leaders: np.ndarray, points: np.ndarray) -> dict[int, int]:
    """Those of each hand that was modelled flat. One that is curled already is left so."""
    fingers: dict[int, int] = {}
    for side, (_, elbow, wrist) in enumerate(limbs.chains[:2]):
        forearm = points[wrist] - points[elbow]
        named = [
            int(node)
            for node in np.concatenate(model.nodes.generations)
            if leaders[node] == wrist
            and FINGER.search(model.nodes.names[node])
            and (points[node] - points[wrist]) @ forearm > _KNUCKLES_FROM * (forearm @ forearm)
        ]
        bones = [points[node] - points[limbs.parents[node]] for node in named if limbs.parents[node] in named]
        if bones and unit(np.sum(bones, axis=0)) @ unit(forearm) > _FLAT_HAND:
            fingers |= dict.fromkeys(named, side)
    return fingers


def _adopt_loose_parts(
    model: Model,
    limbs: Limbs,
    leaders: np.ndarray,
    points: np.ndarray,
    mesh_points: np.ndarray,
    carriers: np.ndarray,
) -> None:
    """A shoe, a sword or a hat on a bone that hangs outside the body goes with the part that it is at."""
    parents = model.nodes.parents
    above = [*model.nodes.above(limbs.hips), -1]
    ends, body = limbs.chains[:, 2], np.unique(leaders[leaders >= 0])
    leg = np.linalg.norm(points[limbs.chains[2, 0]] - points[limbs.chains[2, 2]])
    for top in np.setdiff1d(np.flatnonzero(np.isin(parents, above) & (leaders < 0)), above):
        branch = model.nodes.below(np.arange(len(parents)) == top) & (leaders < 0)
        if branch[carriers].any():
            gaps = np.linalg.norm(points[ends] - points[top], axis=1)
            middle = mesh_points[branch[carriers]].mean(axis=0)
            nearest = body[np.linalg.norm(points[body] - middle, axis=1).argmin()]
            leaders[branch] = ends[gaps.argmin()] if gaps.min() < _HELD * leg else nearest


def _stage(roots: np.ndarray, body_points: np.ndarray) -> np.ndarray:
    """From the four limbs' roots, and the mesh without its arms."""
    facing = unit(cross(roots[0] - roots[1] + roots[2] - roots[3], UP)[::2])
    facing = np.round(facing) if np.abs(facing).max() > 0.97 else facing
    floor, top = body_points[:, 1].min(), body_points[:, 1].max()
    stage = np.eye(4)
    stage[:3, :3] = yaw_frames(facing).T * HEIGHT_M / (top - floor)
    stage[:3, 3] = -stage[:3, :3] @ (roots[2:].mean(axis=0) * (1, 0, 1) + UP * floor)
    return stage


def _measured(limbs: Limbs, points: np.ndarray, foot: np.ndarray) -> tuple[Skeleton, np.ndarray]:
    """Our pelvis and neck are put where they bring our hips and shoulders onto the model's."""
    joints = points[limbs.chains]
    (upper_arm, forearm), (thigh, shin) = (
        np.linalg.norm(np.diff(joints, axis=1), axis=2).reshape(2, 2, 2).mean(1)
    )
    shoulders, hips = joints[:2, 0].mean(axis=0), joints[2:, 0].mean(axis=0)
    trunk_m, ankle = shoulders[1] - hips[1], joints[2, 2]
    our_collar = STANDARD.offsets[SHOULDERS][0]
    collar = our_collar / our_collar[0] * abs(joints[0, 0, 0] - shoulders[0])
    neck = shoulders - collar * (0, 1, 1)
    back_m = max(neck[1] - hips[1] - _PELVIS_SHARE * trunk_m, trunk_m / 4)
    pelvis = neck - (STANDARD.rest[NECK] - STANDARD.rest[PELVIS]) * back_m / STANDARD.back
    hip_width_m = max(abs(joints[2, 0, 0] - hips[0]), 1e-3)
    to_hip = hips - pelvis + LEFT * hip_width_m

    tip_m = max(foot[:, 2].max(initial=ankle[2]) - ankle[2], shin / 5)
    ankle_m = max(ankle[1], 1e-3)
    to_toe = np.array([0, -0.5 * ankle_m, 0.65 * tip_m])
    if limbs.toes[0] is not None and points[limbs.toes[0], 2] > ankle[2] + 0.2 * tip_m:
        to_toe = (points[limbs.toes[0]] - ankle) * (0, 1, 1)
    skull_m = max(points[limbs.neck[-1], 1] if limbs.neck else 0, shoulders[1])
    head_m = skull_m + (HEIGHT_M - skull_m) / 2
    back = ("lower_back", "mid_back", "upper_back")
    lengths = {
        **{bone: getattr(STANDARD, bone) * back_m / STANDARD.back for bone in back},
        **{"neck": head_m - neck[1], "head": HEIGHT_M - head_m, "clavicle": np.linalg.norm(collar)},
        **{"upper_arm": upper_arm, "forearm": forearm, "hand": max(0.38 * forearm, 0.1)},
        **{"hip": np.linalg.norm(to_hip), "thigh": thigh, "shin": shin, "ankle_height": ankle_m},
        **{"foot": np.linalg.norm(to_toe), "toe": tip_m - to_toe[2]},
    }
    slopes = {
        "hip_drop": -to_hip[1] / hip_width_m,
        "hip_ahead": to_hip[2] / hip_width_m,
        "toe_drop": -to_toe[1] / to_toe[2],
    }
    sizes = {name: max(size, 1e-3) for name, size in lengths.items()} | slopes
    # Rounded, so that a saved project finds the same body on another machine.
    return Skeleton(**{name: round(float(size), 4) for name, size in sizes.items()}), np.stack([pelvis, neck])


def _girths(body_points: np.ndarray) -> np.ndarray:
    girths = np.zeros((len(_GIRTH_LEVELS), 3))
    for girth, level in zip(girths, _GIRTH_LEVELS, strict=True):
        x, _, z = body_points[np.abs(body_points[:, 1] - level) < _GIRTH_LEVELS[1]].T
        if len(x):
            # Not the very farthest points, which may be a cape's or an ear's.
            back, front = np.percentile(z, (8, 95))
            girth[:] = np.percentile(np.abs(x), 90), (front - back) / 2, (front + back) / 2
    return girths
