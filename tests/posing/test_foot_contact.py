import numpy as np
import pytest

from inference.posing import Controls
from inference.posing.geometry import FORWARD, UP
from tests.posing.samples import AHEAD, STANDING, degrees_between


def _step(poser, ankle, pelvis_m=0.85):
    return poser.solve(STANDING | {"l_ankle": ankle, "pelvis": (0, pelvis_m, 0)}, AHEAD)


def test_a_foot_on_the_floor_lies_flat_under_a_bent_knee(poser):
    pose = _step(poser, (0.1, 0.07, 0.0))
    assert degrees_between(pose.rotations["l_knee"][:, 1], UP) > 20
    assert degrees_between(pose.rotations["l_ankle"][:, 1], UP) < 0.5
    assert pose.tips["l_toe_tip"][1] == pytest.approx(0, abs=1e-3)


def test_a_foot_far_ahead_rolls_onto_its_heel(poser):
    pose = _step(poser, (0.1, 0.07, 0.62), 0.8)
    assert pose.tips["l_toe_tip"][1] > 0.03
    assert 0 <= pose.tips["l_heel"][1] < 0.01


def test_toes_bend_under_a_raised_heel(poser):
    pose = _step(poser, (0.1, 0.15, -0.5))
    assert degrees_between(pose.rotations["l_toe"][:, 2], pose.rotations["l_ankle"][:, 2]) > 25
    assert 0 <= pose.tips["l_toe_tip"][1] + 1e-4 < 0.02


def test_a_kneeling_foot_lies_on_its_instep(poser):
    pose = _step(poser, (0.1, 0.08, -0.42), 0.55)
    assert pose.rig["l_toe"][2] < pose.rig["l_ankle"][2] - 0.08


def test_a_rising_foot_leaves_the_floor_smoothly(poser):
    heights = np.arange(0.07, 0.3, 0.004)
    poses = poser.solve_many(
        Controls(STANDING | {"l_ankle": (0.1, y, -0.1), "pelvis": (0, 0.9, 0)}, AHEAD) for y in heights
    )
    toes = np.array([pose.tips["l_toe_tip"] for pose in poses])
    assert np.linalg.norm(np.diff(toes, axis=0), axis=1).max() < 0.02


def test_no_foot_or_hand_sinks(poser):
    rng = np.random.default_rng(0)
    batch = [
        Controls(
            {
                "l_ankle": rng.uniform((0, 0.07, -0.6), (0.5, 0.2, 0.6)),
                "r_ankle": (-0.1, 0.07, 0),
                "pelvis": rng.uniform((-0.1, 0.2, -0.1), (0.1, 0.6, 0.1)),
                "l_wrist": rng.uniform((0.1, 0.02, 0), (0.4, 0.2, 0.4)),
            },
            AHEAD,
            {"r_foot": rng.normal(size=3) * (0.2, 1, 0.2) - UP * 4 + FORWARD},
        )
        for _ in range(300)
    ]
    reached = [pose for pose in poser.solve_many(batch) if not pose.unreachable]
    assert len(reached) > 250
    assert min(tip[1] for pose in reached for tip in pose.tips.values()) > -1e-3


def test_a_hand_on_the_floor_lies_palm_down_along_the_facing(poser):
    pose = poser.solve(STANDING | {"l_wrist": (0.2, 0.03, 0.8), "r_wrist": (-0.2, 0.03, 0.8)}, AHEAD)
    for side in "lr":
        assert degrees_between(pose.tips[f"{side}_fingertip"] - pose.rig[f"{side}_wrist"], FORWARD) < 1
        assert degrees_between(pose.rotations[f"{side}_wrist"][:, 1], UP) < 1


def test_elbows_stay_out_of_the_floor_when_lying(poser):
    pose = poser.solve(
        STANDING | {"pelvis": (0, 0.12, -0.8), "neck": (0, 0.14, -1.16), "l_wrist": (0.3, 0.04, -0.9)}, AHEAD
    )
    assert pose.points[:, 1].min() > 0
