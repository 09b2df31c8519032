from dataclasses import replace

import numpy as np
import pytest

from inference.animation.control_edits import aimed, faced, mirrored, moved, pinned
from inference.animation.curves import Curves, poser_for
from inference.animation.keys import Animation
from inference.animation.ready_animations import idle, run, turn, walk
from inference.animation.ready_poses import READY_POSES
from inference.posing.skeleton import INDEX, Skeleton

STAND = READY_POSES["Stand"]


def curves(*keys, **fields):
    return Curves(Animation((), **fields).with_keys(keys), Skeleton())


def solve(key):
    return poser_for(Skeleton()).solve(key.controls.pins, key.controls.facing, key.controls.orientations)


def steps_m(poses):
    return np.linalg.norm(np.diff(poses.rig_points, axis=0), axis=-1).max(axis=1)


def test_keys_are_met_exactly_and_held_feet_stay_put():
    wave = replace(READY_POSES["Wave"], frame=10)
    poses = curves(STAND, wave, replace(READY_POSES["Sprint"], frame=20), frames=24, loop=False).poses()
    assert poses[10].points == pytest.approx(solve(wave).points, abs=1e-4)
    assert np.ptp(poses.points[:11, INDEX["l_ankle"]], axis=0).max() < 1e-9
    assert poses[23].points == pytest.approx(poses[20].points)


def test_a_joint_pinned_in_only_one_key_comes_and_goes_without_a_jump():
    elbow = solve(STAND).positions["l_elbow"] + (0.1, 0.02, 0.05)
    other = replace(
        STAND, frame=40, controls=aimed(pinned(STAND.controls, "l_elbow", elbow), "head", (1, 0, 1))
    )
    assert steps_m(curves(STAND, other, frames=80).poses()).max() < 0.02


def test_a_loop_runs_on_into_its_first_frame():
    poses = curves(replace(STAND, frame=5), replace(READY_POSES["Wave"], frame=17), frames=24).poses()
    assert steps_m(poses[np.array([23, 0])])[0] < steps_m(poses).max() * 1.2
    assert steps_m(poses[np.array([23, 0])])[0] > 0.01


def test_the_facing_turns_the_short_way_round():
    keys = [
        replace(STAND, frame=frame, controls=faced(STAND.controls, (x, -1)))
        for frame, x in ((0, 0.2), (10, -0.2))
    ]
    assert curves(*keys, loop=False).key_at(5).controls.facing == pytest.approx((0, -1), abs=1e-6)


def test_trimming_keeps_the_poses_at_both_cuts():
    whole = curves(STAND, replace(READY_POSES["Crouch"], frame=20))
    part = Curves(whole.trimmed(6, 30), Skeleton()).poses()
    assert len(part) == 25
    assert part.points[[0, 14, 24]] == pytest.approx(whole.poses().points[[6, 20, 30]], abs=1e-4)


def test_a_mirrored_pose_swaps_sides_and_keeps_its_place_and_facing():
    key = replace(READY_POSES["Kick"], controls=moved(READY_POSES["Kick"].controls, 1.0, (2, 0, -1)))
    pose, twin = solve(key), solve(mirrored(key, solve(key)))
    assert twin.facing == pytest.approx(pose.facing)
    assert twin.positions["pelvis"] == pytest.approx(pose.positions["pelvis"])
    assert twin.positions["l_ankle"][1] == pytest.approx(pose.positions["r_ankle"][1])


@pytest.mark.parametrize("name", READY_POSES)
def test_every_ready_pose_is_within_reach(name):
    assert solve(READY_POSES[name]).unreachable == ()


@pytest.mark.parametrize("make", [idle, walk, run, turn])
def test_every_frame_of_a_ready_animation_is_within_reach(make):
    assert {joint for pose in Curves(make(), Skeleton()).poses() for joint in pose.unreachable} == set()


@pytest.mark.parametrize("make", [walk, run])
def test_a_planted_foot_moves_back_at_the_animations_speed(make):
    animation = make()
    toes = Curves(animation, Skeleton()).poses().rig_points[:, INDEX["l_toe"]]
    planted = (toes[1:, 1] < 0.0395) & (toes[:-1, 1] < 0.0395)
    assert planted.sum() >= 6
    assert -np.diff(toes[:, 2])[planted] * animation.fps == pytest.approx(animation.speed_m_s, rel=0.02)


def test_the_ready_walk_and_run_have_a_few_keys():
    assert len(walk().keys) == len(run().keys) == 8


def wrist_shares(first, second):
    keys = replace(STAND, timing=first), replace(READY_POSES["Wave"], frame=10, timing=second)
    heights = curves(*keys, frames=11, loop=False).poses().points[:, INDEX["r_wrist"], 1]
    return (heights - heights[0]) / (heights[-1] - heights[0])


def test_a_key_holds_until_the_next():
    assert wrist_shares("hold", "smooth") == pytest.approx([0] * 10 + [1])


def test_an_eased_key_is_left_or_reached_slowly():
    plain = wrist_shares("smooth", "smooth")
    assert wrist_shares("ease_out", "smooth")[3] < plain[3] / 2
    assert 1 - wrist_shares("smooth", "ease_in")[7] < (1 - plain[7]) / 2
    assert wrist_shares("ease_in", "ease_out") == pytest.approx(plain)


def leap(**fields):
    air = replace(STAND, frame=9, controls=moved(READY_POSES["Kick"].controls, shift=(0, 0.8, 0.6)))
    down = replace(STAND, frame=18, controls=moved(STAND.controls, shift=(0, 0, 1.4)))
    return curves(STAND, replace(STAND, frame=3), air, down, frames=22, loop=False, **fields)


def test_a_body_in_the_air_flies_one_parabola_and_lands_on_its_key():
    poses = leap().poses()
    falling = np.diff(poses.rig_points[3:19, INDEX["pelvis"], 1], 2)
    assert falling.max() < 0 and np.ptp(falling) < 1e-6
    feet = poses.rig_points[:, INDEX["l_ankle"], 1]
    assert feet[[0, 3, 18, 21]] == pytest.approx(0.07, abs=1e-3) and feet[4:18].min() > 0.1
    assert leap().highest_m == pytest.approx(poses.rig_points[:, INDEX["head_top"], 1].max(), abs=0.06)


def test_without_arcs_the_highest_key_is_the_top():
    assert leap(arcs=False).poses().rig_points[:, INDEX["pelvis"], 1].argmax() == 9
