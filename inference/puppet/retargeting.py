"""Lays a pose flat on a drawing, in a twisted perspective.

A drawing shows its front whichever way it walks. So a limb's sideways motion is always shown in full, and its
forward motion is added as the camera sees it. Feet are projected truly, and so stay planted.
"""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from inference.posing.body import STANDARD
from inference.posing.pose import Pose
from inference.puppet.build import Arm, Build, Leg
from inference.puppet.mesh import HEAD, LIMB_BONES, TORSO, Bones, Mesh
from inference.puppet.parts import Limb

# It is mirrored once it faces this far to the other side, and seen from behind once it faces this far away.
_TURNED, _AWAY = 0.2, 0.3
_MOST_NOD_RAD = 0.3
_SHORTEST, _LONGEST = 0.8, 4.0
# A waving hand is this far from straight down, and however big the head it is raised as far as the second.
_WAVE_RAD, _LEAST_RAISE_RAD = 2.85, 1.7
# An arm's angle outward from straight down, as posed and as shown.
_POSED_RAD = (-math.pi, -1.9, -1.0, 0, 1.2, math.pi)
_SHOWN_RAD = (-math.pi, -1.9, 0.05, 0.32, 1.25, math.pi)
_TAKEOVER_M = 0.2
# A paper figure stands upright, and a steeper camera than this moves its feet no further up the picture.
_STEEPEST = 0.5


@dataclass(frozen=True)
class Aim:
    """A place for one hand's fingertips, however far its arm has to stretch."""

    side: str  # the pose's "l_" or "r_"
    point: complex  # as in `PlanarPose`, after mirroring
    effort: float


@dataclass(frozen=True)
class PlanarPose:
    """In the drawing's pixels, from the world's origin, with y down. Multiply x by `mirror` last."""

    bones: Bones
    order: list[int]  # the layers, from back to front
    mirror: int
    joints: dict[str, complex]  # where the pose's own joints are shown, after mirroring
    ground: complex  # the floor under its hips, likewise


def retarget(
    build: Build, mesh: Mesh, pose: Pose, axes: np.ndarray, faces_left: bool, aims: tuple[Aim, ...] = ()
) -> PlanarPose:
    """`axes` are the camera's right, up and toward, in the world."""
    return _Retargeter(build, mesh, pose, axes, faces_left).flat(aims)


def _wrapped(angle: float, middle: float = 0.0) -> float:
    return (angle - middle + math.pi) % math.tau - math.pi + middle


def _kept_outside(raised_rad: float) -> float:
    """An arm that swings inward would be lost against the body, so it goes there only to reach across."""
    return float(np.interp(raised_rad, _POSED_RAD, _SHOWN_RAD))


def _below(raised_rad: float, highest_rad: float) -> float:
    """An arm's whole swing is lowered, so that it still waves as widely beside a face as above a shoulder."""
    highest_rad = max(highest_rad, _LEAST_RAISE_RAD)
    lowered_rad = max(_WAVE_RAD - highest_rad, 0) * min(max((raised_rad - 0.6) / 1.7, 0), 1)
    return min(raised_rad - lowered_rad, highest_rad)


def _most_bend_rad(limb: Limb) -> float:
    """A stubby limb would fold over itself before it bent far."""
    return min(max(0.28 * limb.length / limb.radius, 0.5), 2.3)


class _Retargeter:
    """Its own frame is the unmirrored drawing's."""

    def __init__(self, build: Build, mesh: Mesh, pose: Pose, axes: np.ndarray, faces_left: bool) -> None:
        self.build, self.mesh, self.pose, self.rig = build, mesh, pose, pose.rig
        (x, z), right = pose.facing, axes[0]
        self.toward = np.array([-right[2], 0, right[0]])
        self.tilt = min(max(axes[2, 1], -_STEEPEST), _STEEPEST)
        forward, left = np.array([x, 0, z]), np.array([z, 0, -x])
        sideways = float(forward @ right)
        self.mirror = -1 if (sideways if faces_left else -sideways) > _TURNED else 1
        self.lefts = self.mirror * (1 if forward @ self.toward > -_AWAY else -1)
        self.right, self.forward, self.sideways = right * self.mirror, forward, sideways * self.mirror
        self.across = self.lefts * left + self.sideways * forward
        count = len(mesh.starts)
        self.bones = Bones(np.zeros(count, complex), np.zeros(count), np.ones(count))
        self.depths: dict[int, float] = {0: 0.0}
        self.joints: dict[str, complex] = {}

    def flat(self, aims: tuple[Aim, ...]) -> PlanarPose:
        self._trunk()
        for layer, arm in enumerate(self.build.arms, 1):
            own = [aim for aim in aims if aim.side == self._side(arm.limb) or self.build.arm_takes_over]
            self._arm(layer, arm, max(own, key=lambda aim: aim.effort, default=None))
        for layer, leg in enumerate(self.build.legs, 1 + len(self.build.arms)):
            self._leg(layer, leg)
        joints = {name: complex(self.mirror * at.real, at.imag) for name, at in self.joints.items()}
        order = sorted(self.depths, key=self.depths.__getitem__)
        return PlanarPose(self.bones, order, self.mirror, joints, joints.pop("ground"))

    def _side(self, limb: Limb) -> str:
        """The side of the pose that moves this limb of the drawing."""
        return "l_" if limb.out == self.lefts else "r_"

    def _ground(self, point: np.ndarray) -> complex:
        return complex(point @ self.right, self.tilt * (point @ self.toward)) * self.build.px_per_m

    def _lean(self, up: np.ndarray) -> float:
        return math.atan2(up @ self.right, math.copysign(math.hypot(up[1], up @ self.toward), up[1] + 0.1))

    def _carried(self, point: complex) -> complex:
        return self.hips + self.turn * (point - self.build.hips)

    def _trunk(self) -> None:
        build, rig, bones = self.build, self.rig, self.bones
        lean = self._lean(rig["neck"] - rig["pelvis"])
        # A wide body on short legs would lift a foot off the ground by leaning as far as a person does.
        lean -= 0.5 * math.sin(2 * lean) * min(max(1 - 2 * build.standing_px / (build.width_px + 1), 0), 0.6)
        if not build.legs:
            lean += 0.7 * self.lefts * (rig["r_ankle"][1] - rig["l_ankle"][1])
        self.turn = cmath.rect(1, lean)
        hips = (rig["l_hip"] + rig["r_hip"]) / 2
        rise_m = hips[1] - STANDARD.ankle_height - STANDARD.leg
        height_px = build.standing_px + max(rise_m, rise_m * build.suppleness) * build.px_per_m
        self.hips = self._ground(hips) - 1j * max(height_px, float((build.trunk * self.turn).imag.max()))
        nod = 0.6 * _wrapped(self._lean(self.pose.rotations["head"][:, 1]) - lean) if build.has_neck else 0
        for bone, angle in ((TORSO, lean), (HEAD, lean + min(max(nod, -_MOST_NOD_RAD), _MOST_NOD_RAD))):
            bones.starts[bone], bones.angles[bone] = self._carried(self.mesh.starts[bone]), angle
        self.joints |= {"pelvis": bones.starts[TORSO], "ground": self._ground(hips)}
        for name, share in (("spine", 0.3), ("chest", 0.6), ("neck", 0.9)):
            self.joints[name] = bones.starts[TORSO] + share * (bones.starts[HEAD] - bones.starts[TORSO])
        to_head = self.mesh.spans[HEAD] * cmath.rect(1, bones.angles[HEAD])
        self.joints |= {"head": bones.starts[HEAD] + to_head, "head_top": bones.starts[HEAD] + 1.6 * to_head}

    def _set(
        self, layer: int, limb: Limb, points: list[complex], middle_rad: float, end_rad: float | None = None
    ) -> None:
        """`middle_rad` is the middle of the whole circle that the limb may turn through at its pivot."""
        bones, first = self.bones, HEAD + 1 + LIMB_BONES * (layer - 1)
        drawn = self.mesh.spans[first : first + 2].tolist()
        upper, lower = (points[1] - points[0]) / drawn[0], (points[2] - points[1]) / drawn[1]
        root_rad = _wrapped(cmath.phase(upper), middle_rad)
        lower_rad = _wrapped(cmath.phase(lower), root_rad)
        bones.starts[first : first + 3] = points
        bones.angles[first : first + 3] = root_rad, lower_rad, lower_rad if end_rad is None else end_rad
        bones.stretches[first : first + 2] = abs(upper), abs(lower)
        names = ("shoulder", "elbow", "wrist") if limb.name.endswith("arm") else ("hip", "knee", "ankle")
        self.joints |= {self._side(limb) + name: point for name, point in zip(names, points, strict=True)}

    def _arm_joints(self, limb: Limb) -> np.ndarray:
        """The pose's shoulder, elbow and wrist. An only arm takes over, mirrored, as the other is raised."""
        side = self._side(limb)
        own, other = (
            np.array([self.rig[each + name] for name in ("shoulder", "elbow", "wrist")])
            for each in (side, "r_" if side == "l_" else "l_")
        )
        if not self.build.arm_takes_over:
            return own
        share = min(max((other[2, 1] - max(own[2, 1], other[0, 1] - _TAKEOVER_M)) / _TAKEOVER_M, 0), 1)
        left, bones = np.cross((0, 1, 0), self.forward), other - other[0]
        return own + share * (own[0] + bones - 2 * np.outer(bones @ left, left) - own)

    def _arm(self, layer: int, arm: Arm, aim: Aim | None) -> None:
        limb, joints = arm.limb, self._arm_joints(arm.limb)
        raised, lengths = [], []
        for start, end, drawn in zip(joints, joints[1:], np.diff(limb.joints), strict=False):
            way = (end - start) / (math.dist(end, start) + 1e-12)
            out, down = limb.out * float(way @ self.across), -float(way[1])
            # What points at the camera is shown going outward, and is only a little shortened.
            seen = min(math.hypot(out, down), 1)
            raised.append(_kept_outside(math.atan2(out + 0.5 * (1 - seen**2), down)))
            lengths.append(abs(drawn) * max(seen, _SHORTEST))
        bend = min(max(_wrapped(raised[1] - raised[0]), -_most_bend_rad(limb)), _most_bend_rad(limb))
        hanging, overhead = (max(1 - abs(_wrapped(raised[0], way) - way) / 1.6, 0) for way in (0, math.pi))
        upper = raised[0] + hanging * max(arm.clearance_rad[0] - 0.25, 0)
        if arm.highest_rad is None:
            upper -= overhead * arm.clearance_rad[1]
            upper -= max(upper + bend - (math.pi - arm.clearance_rad[1]), 0) * 0.7
        else:
            to_hand = cmath.phase(lengths[0] + cmath.rect(lengths[1] + arm.hand_px, bend))
            hand_rad = _below(upper + to_hand, arm.highest_rad)
            # The elbow opens until the forearm leans no further in than straight up.
            opening = min(max((math.pi - hand_rad) / max(bend - to_hand, 1e-6), 0), 1)
            bend, upper = opening * bend, hand_rad - opening * to_hand
        spans = [
            1j * cmath.rect(length, -limb.out * angle)
            for length, angle in zip(lengths, (upper, upper + bend), strict=True)
        ]
        shoulder = self._carried(limb.joints[0])
        if aim:
            to_aim = complex(self.mirror * aim.point.real, aim.point.imag) - shoulder
            hand = arm.hand_px * spans[1] / abs(spans[1])
            stretch = min(max((abs(to_aim) - arm.hand_px) / abs(sum(spans)), 0.6), _LONGEST)
            turn = cmath.phase(to_aim / (sum(spans) * stretch + hand))
            spans = [each * cmath.rect(stretch**aim.effort, turn * aim.effort) for each in spans]
        to_outward = complex(limb.out, 0.6) / (limb.joints[1] - limb.joints[0])
        outward = cmath.phase(self.turn) + cmath.phase(to_outward)
        self._set(layer, limb, [shoulder, shoulder + spans[0], shoulder + sum(spans)], outward)
        ahead_m = float(((joints[1] + joints[2]) / 2 - self.rig["chest"]) @ self.toward)
        is_shown = joints[2][1] > joints[0][1] or (aim is not None and aim.effort > 0.3)
        self.depths[layer] = ahead_m + (1.0 if is_shown else 0.15)

    def _leg(self, layer: int, leg: Leg) -> None:
        limb, side, px_per_m = leg.limb, self._side(leg.limb), self.build.px_per_m
        hip, knee, ankle = (self.rig[side + name] for name in ("hip", "knee", "ankle"))
        lift_m = max(min(self.pose.tips[side + name][1] for name in ("heel", "toe_tip")) - 0.012, 0)
        # A foot comes no nearer the hips than its leg can fold, though it goes up with them in a jump.
        flight_m = max(hip[1] - STANDARD.ankle_height - STANDARD.leg, 0)
        lift_m = min(lift_m, flight_m + (lift_m - flight_m) * self.build.suppleness)
        root = self._carried(limb.joints[0])
        floor = self._ground(self.pose.positions[side + "ankle"]) + limb.out * leg.splay_px
        sole = floor - 1j * lift_m * px_per_m
        toes = self.pose.rotations[side + "ankle"][:, 2]
        pitch_rad = -0.6 * self.sideways * math.atan2(toes[1], abs(toes @ self.forward) + 0.3)
        swing_rad = cmath.phase((sole - root) / (limb.joints[2] - limb.joints[1]))
        foot_rad = pitch_rad if leg.has_shoe else swing_rad
        end = sole - 1j * float((leg.foot * cmath.rect(1, foot_rad)).imag.max())
        chord, bulge = end - root + 1e-6j, knee - (hip + ankle) / 2
        # A knee that points at the camera is shown going outward.
        outward_m = 0.7 * limb.out * abs(bulge @ self.toward) * (1 - abs(self.sideways)) ** 2
        aside_m = bulge @ self.across + outward_m
        aside_px = (complex(aside_m, -bulge[1]) * px_per_m * chord.conjugate()).imag / abs(chord)
        most_px = abs(chord) / 2 * math.tan(_most_bend_rad(limb) / 2)
        share = abs(limb.joints[1] - limb.joints[0]) / limb.length
        bend = root + chord * (share + 1j * min(max(aside_px, -most_px), most_px) / abs(chord))
        self._set(layer, limb, [root, bend, end], cmath.phase(self.turn), foot_rad)
        self.joints[side + "toe"] = sole + 0.12 * px_per_m * (self.sideways or limb.out)
        # Legs hang behind a skirt, until a knee comes up toward the camera.
        behind_m = 0.2 if knee[1] > hip[1] - 0.1 else 2
        self.depths[layer] = float((knee - self.rig["pelvis"]) @ self.toward) - behind_m
