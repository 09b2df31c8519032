import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from inference.posing import JOINTS, Controls, Poser, Skeleton
from inference.posing.geometry import FORWARD, LEFT, MIRROR, UP, across, unit
from inference.posing.rig import play, rig_frames
from inference.posing.skeleton import CONTROLLERS, INDEX, MIRRORED
from inference.support.errors import InputError
from tests.posing import measures
from tests.posing.samples import AHEAD, SIX, STANDING, degrees_between, wave
from tests.shared_data import DATA, ROOT, needs_shared

_VECTORS = st.tuples(*[st.floats(-2, 2)] * 3)


def test_two_ankles_give_a_tall_symmetric_stance(poser):
    pose = poser.solve(STANDING)
    at = pose.positions
    assert at["head_top"][1] > 1.68
    assert degrees_between(at["neck"] - at["pelvis"], UP) < 6
    assert degrees_between(at["l_knee"] - at["l_hip"], at["l_ankle"] - at["l_knee"]) < 22
    assert at["l_wrist"][1] < at["l_elbow"][1] < at["l_shoulder"][1]
    assert all(np.allclose(at[name] * MIRROR, at[MIRRORED[name]], atol=1e-4) for name in JOINTS)
    assert not pose.unreachable


def test_with_only_ankles_the_facing_is_square_to_them(poser):
    pose = poser.solve({"l_ankle": (1.0, 0.07, 0.8), "r_ankle": (1.0, 0.07, 1.1)})
    assert pose.facing == pytest.approx((1, 0), abs=1e-9)


def test_an_arm_swings_against_the_leg_on_its_side(poser):
    at = poser.solve({"l_ankle": (0.08, 0.09, -0.3), "r_ankle": (-0.08, 0.08, 0.3)}, AHEAD).positions
    assert at["l_wrist"][2] > at["r_wrist"][2] + 0.1


def test_a_given_facing_overrides_the_guess(poser):
    pose = poser.solve(SIX, facing=(2, 2))
    assert pose.facing == pytest.approx(unit(np.ones(2)))
    assert degrees_between(pose.rotations["pelvis"][:, 2], (1, 0, 1)) < 25


def test_holding_the_guessed_facing_changes_nothing(poser):
    guessed = poser.solve(SIX)
    assert np.allclose(poser.solve(SIX, guessed.facing).points, guessed.points, atol=1e-6)


@pytest.mark.parametrize("joints", [measures.P4, measures.P6])
def test_moving_turning_or_mirroring_the_pins_does_the_same_to_the_pose(poser, joints):
    controls = Controls({name: SIX[name] for name in joints})
    turn, shift = Rotation.from_euler("y", 2.2).as_matrix(), (30, 0, -7)
    moved = {name: turn @ point + shift for name, point in controls.pins.items()}
    plain, moved, mirrored = poser.solve_many([controls, moved, controls.mirrored()]).points
    assert np.allclose(moved, plain @ turn.T + shift, atol=1e-4)
    assert np.allclose(mirrored[[INDEX[MIRRORED[name]] for name in JOINTS]] * MIRROR, plain, atol=1e-3)


@pytest.mark.parametrize(("held", "other"), [("pelvis", "neck"), ("neck", "pelvis")])
def test_pelvis_and_neck_follow_each_other(poser, held, other):
    free, move = poser.solve(STANDING).positions, np.array([0.05, -0.25, 0.1])
    moved = poser.solve(STANDING | {held: free[held] + move}).positions
    assert moved[other] == pytest.approx(free[other] + move, abs=0.005)


@pytest.mark.parametrize("joint", JOINTS)
def test_any_joint_can_be_pinned_and_the_body_comes_to_it(poser, joint):
    base = {"l_ankle": (0.15, 0.07, 0.0), "r_ankle": (-0.15, 0.07, 0.0)}
    point = poser.solve(base | {"pelvis": (0.08, 0.85, -0.05)}, AHEAD).positions[joint]
    pose = poser.solve(base | {joint: point}, AHEAD)
    assert np.array_equal(pose.positions[joint], point)
    assert not pose.unreachable
    assert measures.bone_errors_mm(pose.points).max() < 1


def test_a_pose_with_every_joint_pinned_comes_back(poser):
    pose = wave(poser)[1]
    again = poser.solve(pose.positions)
    assert np.allclose(again.rig_points, pose.points, atol=1e-3)


def test_an_unreachable_pin_is_kept_and_named_while_the_feet_stay(poser):
    pose = poser.solve(STANDING | {"l_wrist": (2.0, 2.5, 0.5)})
    assert pose.unreachable == ("l_wrist",)
    assert pose.positions["l_wrist"].tolist() == [2.0, 2.5, 0.5]
    assert (
        degrees_between(
            pose.rig["l_wrist"] - pose.rig["l_shoulder"], (2.0, 2.5, 0.5) - pose.rig["l_shoulder"]
        )
        < 1
    )


@pytest.mark.parametrize("way", [(-0.3, -0.05, -0.95), (0.8, 0.3, 0.5), (0, -0.5, 0.85)])
def test_a_wrist_pulled_out_of_reach_leans_the_trunk_without_a_jerk(poser, way):
    path = (0, 1.4, 0) + np.outer(np.arange(0.5, 1.5, 0.005), way)
    drag = [Controls(STANDING | {"l_wrist": at, "r_wrist": (-0.3, 0.9, 0)}, AHEAD) for at in path]
    steps = np.linalg.norm(np.diff(poser.solve_many(drag).rig_points, axis=0), axis=-1)
    assert steps[:, : INDEX["l_shoulder"]].max() < measures.POP_M


def test_the_feet_stay_however_far_both_wrists_are_pulled(poser):
    wrists = np.random.default_rng(0).uniform((-2, 0, -2), (2, 3, 2), (100, 2, 3))
    poses = poser.solve_many(STANDING | {"l_wrist": left, "r_wrist": right} for left, right in wrists)
    assert {name for pose in poses for name in pose.unreachable} == {"l_wrist", "r_wrist"}


@given(
    st.dictionaries(st.sampled_from(JOINTS), _VECTORS, max_size=8),
    st.dictionaries(
        st.sampled_from(CONTROLLERS), _VECTORS.filter(lambda v: max(map(abs, v)) > 1e-3), max_size=3
    ),
)
def test_whatever_is_set_the_rig_is_whole(poser, pins, directions):
    poses = poser.solve_many([Controls(pins, None, directions)])
    assert all(poses[0].positions[name].tolist() == list(point) for name, point in pins.items())
    assert measures.bone_errors_mm(poses.rig_points).max() < 0.01
    assert np.allclose(poses.frames @ poses.frames.mT, np.eye(3), atol=1e-4)
    assert np.allclose(np.linalg.det(poses.frames), 1, atol=1e-4)
    played = play(poses.skeleton, poses.rig_points[:, 0], rig_frames(poses))
    assert np.allclose(played.points, poses.rig_points, atol=1e-4)


def test_knees_bend_forward_and_elbows_back_or_down(poser):
    for height in (0.45, 0.7, 0.95):
        at = poser.solve(
            STANDING | {"pelvis": (0, height, -0.1), "l_wrist": (0.25, height + 0.3, 0.3)}
        ).positions
        knee = across(at["l_knee"] - at["l_hip"], unit(at["l_ankle"] - at["l_hip"]))
        elbow = across(at["l_elbow"] - at["l_shoulder"], unit(at["l_wrist"] - at["l_shoulder"]))
        assert degrees_between(knee, FORWARD) < 55
        assert degrees_between(elbow, (0.5, -1, -0.5)) < 55


@pytest.mark.parametrize("neck", [(0, 1.3, 0.1), (0.15, 1.26, 0), (0, 1.2, -0.1)])
def test_a_free_spine_bows_one_way(poser, neck):
    at = poser.solve(SIX | {"neck": neck}, AHEAD).positions
    bows = [across(at[name] - at["pelvis"], unit(at["neck"] - at["pelvis"])) for name in ("spine", "chest")]
    assert degrees_between(*bows) < 1


def test_a_wrist_moves_only_its_own_arm(poser):
    truth = wave(poser).points
    assert (
        measures.leak_mm(lambda batch: poser.solve_many(batch).points, truth, np.random.default_rng(0)) < 1e-3
    )


@pytest.mark.parametrize("joints", [measures.P4, measures.P6])
def test_dragging_a_wrist_never_pops(poser, joints):
    drags = measures.drags(wave(poser).points, joints, 25, np.random.default_rng(0))
    assert (
        measures.largest_steps_m(lambda batch: poser.solve_many(batch).points, drags).max() < measures.POP_M
    )


def test_hands_feet_and_head_keep_their_t_pose_angles(poser):
    turns = poser.solve(SIX | {"l_ankle": (0.2, 0.5, 0.3)}).rotations
    for part, carrier in (
        ("l_wrist", "l_elbow"),
        ("r_wrist", "r_elbow"),
        ("l_ankle", "l_knee"),
        ("head", "chest"),
    ):
        assert np.allclose(turns[part], turns[carrier], atol=1e-6)


@pytest.mark.parametrize("name", CONTROLLERS)
def test_a_controller_takes_a_rotation_in_any_form_or_a_direction(poser, name):
    pins = {"l_ankle": (0.1, 0.4, 0.0), "r_ankle": (-0.1, 0.4, 0.0)}
    turn = Rotation.from_euler("yxz", (35, 10, -8), degrees=True)
    for form in (turn, turn.as_matrix(), turn.as_quat()):
        assert np.allclose(
            poser.solve(pins, orientations={name: form}).rotations[name], turn.as_matrix(), atol=5e-3
        )
    axis = {"l_wrist": LEFT, "r_wrist": -LEFT}.get(name, FORWARD)
    aimed = poser.solve(pins, orientations={name: (1, 0.2, 2)}).rotations[name]
    assert degrees_between(aimed @ axis, (1, 0.2, 2)) < 0.5


def test_a_hands_orientation_moves_its_elbow(poser):
    poses = [poser.solve(SIX, AHEAD, {"l_hand": way}) for way in ((-1, 0, 0.5), (0.5, 0.7, 1))]
    assert poses[0].positions["l_elbow"][0] > poses[1].positions["l_elbow"][0] + 0.02
    assert np.array_equal(poses[0].positions["r_elbow"], poses[1].positions["r_elbow"])


def test_a_head_given_a_direction_tilts_toward_upright(poser):
    leaning = SIX | {"neck": (0.22, 1.27, 0.0)}
    free, aimed = (
        poser.solve(leaning, AHEAD, turns).rotations["head"][:, 1] for turns in ({}, {"head": FORWARD})
    )
    assert degrees_between(aimed, UP) < 0.5 * degrees_between(free, UP)


def test_a_body_of_another_size_takes_the_same_pose(poser):
    small = Poser(Skeleton().scaled(0.5)).solve({name: np.multiply(SIX[name], 0.5) for name in measures.P4})
    assert np.allclose(
        small.points * 2, poser.solve({name: SIX[name] for name in measures.P4}).points, atol=1e-4
    )


def test_other_proportions_keep_their_own_bones():
    ape = Skeleton(thigh=0.25, shin=0.22, upper_arm=0.42, forearm=0.4, mid_back=0.2, clavicle=0.26)
    pose = Poser(ape).solve(STANDING | {"l_wrist": (0.5, 0.4, 0.4)})
    assert measures.bone_errors_mm(pose.points, ape).max() < 1
    assert 0.4 < pose.positions["pelvis"][1] < 0.68


def test_a_mixed_batch_equals_single_solves(poser):
    batch = [
        Controls(SIX),
        Controls(STANDING, AHEAD, {"head": LEFT}),
        Controls(SIX | {"neck": (0, 2, 0)}),
        Controls({}),
    ]
    for each, pose in zip(batch, poser.solve_many(batch), strict=True):
        assert np.allclose(
            pose.points, poser.solve(each.pins, each.facing, each.orientations).points, atol=5e-4
        )
    assert len(poser.solve_many([])) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pins": {"l_wirst": (0, 1, 0)}}, "l_wirst: no such joint; did you mean l_wrist"),
        ({"pins": {"neck": (0, float("nan"), 0)}}, "neck must .* finite"),
        ({"pins": {"neck": (0, float("inf"), 0)}}, "neck must .* finite"),
        ({"pins": {"neck": (0, 1)}}, "neck must be a point"),
        ({"pins": {"neck": ("0", "1", "0")}}, "neck must be a point"),
        ({"pins": [1, 2]}, "pins must be joint names"),
        ({"pins": STANDING, "facing": (0, 0)}, "facing: .* no length"),
        ({"pins": STANDING, "facing": (float("nan"), 1)}, "facing must .* finite"),
        ({"pins": STANDING, "orientations": {"l_knee": np.eye(3)}}, "l_knee: no such controller"),
        ({"pins": STANDING, "orientations": {"head": 2 * np.eye(3)}}, "head: .* pure rotation"),
    ],
)
def test_bad_controls_are_refused_by_name(poser, arguments, message):
    with pytest.raises(InputError, match=message):
        poser.solve(**arguments)


def test_a_missing_or_damaged_network_is_named(tmp_path):
    with pytest.raises(InputError, match="direction.onnx: No such file"):
        Poser(models=tmp_path)
    (tmp_path / "direction.onnx").write_bytes(b"not a model")
    with pytest.raises(InputError, match="direction.onnx: not a readable"):
        Poser(models=tmp_path)


def test_solving_loads_no_heavy_package():
    code = "import sys; from inference.posing import Poser; Poser().solve({}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert not {"torch", "scipy", "cv2", "pygame"} & set(loaded.stdout.split())


@needs_shared
@pytest.mark.parametrize(("joints", "limit_cm"), [(measures.P6, 4.2), (measures.P4, 10.2)])
def test_unseen_performers_are_matched(poser, joints, limit_cm):
    truth = measures.unseen_poses(DATA)
    poses = poser.solve_many(measures.controls_for(truth, joints))
    assert measures.error_cm(poses.points, truth, joints) <= limit_cm
    assert measures.bone_errors_mm(poses.points).mean() < 1
