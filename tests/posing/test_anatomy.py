import contextlib
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from game.cli import main
from inference.posing.bvh import parse_bvh
from inference.posing.retarget import read_bvh
from inference.support.errors import InputError
from tests.posing.rigs import NAMES, Joint, Rig
from tests.posing.samples import degrees_between
from tests.shared_data import DATA, needs_shared

_BONES = [
    (side + start, side + end)
    for side in ("l_", "r_")
    for start, end in (("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle"))
]


def _read(folder, rig, joint_map=None):
    (folder / "take.bvh").write_text(rig.text(), "utf-8")
    if joint_map is not None:
        (folder / "take.joints.json").write_text(json.dumps(joint_map))
    return read_bvh(folder / "take.bvh")


def _worst_deg(rig, imported):
    ours = imported.poses[-1].positions
    return max(degrees_between(ours[end] - ours[start], rig.bone(start, end)) for start, end in _BONES)


def _twin_tails(rig):
    for sign, name in ((1, "Xa"), (-1, "Xb")):
        rig.hang("head", name, [(8 * sign, 12, -5), *[(3 * sign, -26, -3)] * 4])


def _prop(rig):
    rig.hang("r_wrist", "Xp", [(-8, 0, 0), (0, 0, 90)])


def _twist_bones(rig):
    for key in ("l_elbow", "r_elbow", "l_wrist", "r_wrist", "l_knee", "r_knee"):
        rig.split(key, f"X{len(rig.joints)}")


def _long_collars(rig):
    rig.joints["chest"].offset, rig.joints["neck"].offset = (0, 1, 0), (0, 38, 0)
    rig.joints["l_collar"].offset, rig.joints["r_collar"].offset = (4, 35, 0), (-4, 35, 0)


def _stretchy(rig):
    for joint in list(rig.joints.values())[1:]:
        joint.stretch = 0.4


def _mmd_roots_and_ik_targets(rig):
    rig.joints["floor"], rig.joints["centre"] = Joint("Xf", None, (0, 0, 0)), Joint("Xc", "floor", (0, 60, 0))
    rig.joints["pelvis"].parent, rig.joints["pelvis"].offset = "centre", (0, 35, 0)
    rig.joints["spine"].parent, rig.joints["spine"].offset = "centre", (0, 46, 0)
    rig.hang("floor", "LeftFootIK", [(9, 8, 0), (0, -8, 13)])
    rig.hang("floor", "RightFootIK", [(-9, 8, 0), (0, -8, 13)])


@pytest.mark.parametrize("convention", [name for name in NAMES if name != "nameless"])
def test_known_names_give_the_limbs_with_no_warning(tmp_path, convention):
    rig = Rig.human(convention)
    imported = _read(tmp_path, rig)
    assert _worst_deg(rig, imported) < 0.01
    assert imported.warning is None


@pytest.mark.parametrize("convention", ["mmd", "nameless"])
@pytest.mark.parametrize(
    "oddity", [_twin_tails, _prop, _twist_bones, _long_collars, _stretchy, _mmd_roots_and_ik_targets]
)
def test_an_odd_build_keeps_its_limbs_and_head(tmp_path, convention, oddity):
    rig = Rig.human(convention)
    oddity(rig)
    imported = _read(tmp_path, rig)
    assert _worst_deg(rig, imported) < 0.01
    assert imported.errors_deg["back"] < 10
    assert degrees_between(imported.poses[-1].rotations["head"][:, 1], rig.bone("neck", "head")) < 5
    assert (imported.warning is None) == (convention == "mmd")


def test_names_that_the_shape_belies_are_not_followed(tmp_path):
    rig = Rig.human("xsens")
    for side in ("l_", "r_"):
        collar, shoulder, elbow, wrist = (
            rig.joints[side + key] for key in ("collar", "shoulder", "elbow", "wrist")
        )
        collar.name, shoulder.name, elbow.name, wrist.name = (
            shoulder.name,
            elbow.name,
            wrist.name,
            side + "tip",
        )
    imported = _read(tmp_path, rig)
    assert _worst_deg(rig, imported) < 0.01
    assert "names do not fit" in imported.warning


def test_pigtails_that_make_likelier_arms_do_not_overrule_a_cartoons_names(tmp_path):
    rig = Rig.human("mmd")
    for sign, side in ((1, "l_"), (-1, "r_")):
        rig.joints[side + "elbow"].offset, rig.joints[side + "wrist"].offset = (
            (14 * sign, 0, 0),
            (16 * sign, 0, 0),
        )
        rig.hang("head", f"{side}tail", [(17 * sign, -8, 0), (0, -28, 0), (0, -26, 0)])
    imported = _read(tmp_path, rig)
    assert _worst_deg(rig, imported) < 0.01 and imported.warning is None


def test_a_mirrored_rig_keeps_its_knees_forward_and_says_so(tmp_path):
    rig = Rig.human()
    for joint in rig.joints.values():
        joint.name = re.sub("Left|Right", lambda side: "Left" if side[0] == "Right" else "Right", joint.name)
    imported = _read(tmp_path, rig)
    assert _worst_deg(rig, imported) < 0.01
    assert "mirrored" in imported.warning


@pytest.mark.parametrize(("height", "tilt_deg"), [(15, 89), (12, -89), (70, 89)])
def test_someone_lying_down_is_not_stood_up(tmp_path, height, tilt_deg):
    rig = Rig.human()
    rig.joints["pelvis"].offset, rig.root_turn_deg = (0, height, 95 * (height < 50)), (tilt_deg, 0, 0)
    imported = _read(tmp_path, rig)
    assert _worst_deg(rig, imported) < 0.01
    assert height > 50 or imported.poses[0].positions["head"][1] < 0.3


@pytest.mark.parametrize("heading_deg", [0, 80, 180, 260])
def test_someone_on_their_back_stays_down_when_only_the_legs_hang_at_rest(tmp_path, heading_deg):
    rig = Rig.human()
    for key in ("chest", "neck", "head", "l_collar", "r_collar"):
        rig.joints[key].offset = Rotation.from_euler("z", -90, degrees=True).apply(rig.joints[key].offset)
    rig.joints["spine"].rest_deg = (0, 0, 90)
    turn = Rotation.from_euler("xy", (-89, heading_deg), degrees=True)
    rig.root_turn_deg = turn.as_rotvec(degrees=True)
    rig.joints["pelvis"].offset = turn.apply((0, 95, 0)) * (1, 0, 1) + (0, 11, 0)
    assert _read(tmp_path, rig).poses[0].positions["head"][1] < 0.3


def test_arm_bones_that_lie_along_y_keep_the_shoulders_wide(tmp_path):
    rig = Rig.human()
    for side, sign in (("l_", 1), ("r_", -1)):
        rig.joints[side + "collar"].rest_deg = (0, 0, -90 * sign)
        for key in ("shoulder", "elbow", "wrist"):
            rig.joints[side + key].offset = (0, abs(rig.joints[side + key].offset[0]), 0)
    imported = _read(tmp_path, rig)
    pose = imported.poses[0].positions
    assert pose["l_shoulder"][0] - pose["r_shoulder"][0] > 0.3
    assert pose["neck"][1] - pose["l_shoulder"][1] < 0.05 and _worst_deg(rig, imported) < 0.01


@pytest.mark.parametrize("convention", ["unreal", "nameless"])
def test_short_legs_are_not_taken_for_arms(tmp_path, convention):
    rig = Rig.human(convention)
    for side in ("l_", "r_"):
        rig.joints[side + "knee"].offset, rig.joints[side + "ankle"].offset = (0, -22, 0), (0, -17, 0)
    assert _worst_deg(rig, _read(tmp_path, rig)) < 0.01


def test_a_map_names_the_up_axis(tmp_path):
    rig = Rig.human()
    rig.joints["pelvis"].offset, rig.root_turn_deg = (0, 15, 95), (89, 0, 0)
    assert '"up": "z"' in _read(tmp_path, rig).warning
    stood = _read(tmp_path, rig, {"up": "Z"})
    assert stood.poses[0].positions["head"][1] > 1.5 and stood.warning is None


def test_feet_stay_on_the_floor_when_a_long_thigh_crouches(tmp_path):
    rig = Rig.human()
    for side in ("l_", "r_"):
        hip, knee, ankle = (rig.joints[side + key] for key in ("hip", "knee", "ankle"))
        knee.offset, ankle.offset = (0, -50, 0), (0, -33, 0)
        hip.turn_deg, knee.turn_deg, ankle.turn_deg = (-90, 0, 0), (90, 0, 0), (0, 0, 0)
    ours = _read(tmp_path, rig).poses.points[:, 14, 1]
    assert ours[-1] - ours[0] == pytest.approx(50 / 83 * 0.877, abs=0.005)


@needs_shared
def test_a_high_ankle_does_not_put_her_on_tiptoe():
    pose = read_bvh(DATA / "faults" / "bvh-tiptoe" / "bandai_bow.bvh").poses[0]
    assert [pose.positions[joint][1] for joint in ("l_ankle", "r_ankle")] == pytest.approx(
        [0.07] * 2, abs=0.02
    )


def test_position_channels_may_hold_only_the_change():
    rig = Rig.human()
    header, rows = rig.text().split("0.04\n")
    values = np.loadtxt(rows.splitlines()).reshape(6, -1, 6)
    values[:, 1:, :3] = 1e-6
    shifted = header + "0.04\n" + " ".join(map(str, values.ravel()))
    assert np.allclose(parse_bvh(shifted.encode()).points, parse_bvh(rig.text().encode()).points, atol=1e-3)


def test_the_warning_is_printed_and_holds_a_map_that_silences_it(tmp_path, caplog):
    rig = Rig.human("nameless")
    warning = _read(tmp_path, rig).warning
    assert main(["pose", str(tmp_path / "take.bvh"), "--export", str(tmp_path / "out.json")]) == 0
    assert warning in caplog.text and "take.joints.json" in warning
    (tmp_path / "all.joints.json").write_text(re.search(r"\{.*\}", warning)[0], "utf-16")
    imported = _read(tmp_path, rig)
    assert imported.warning is None and _worst_deg(rig, imported) < 0.01


def test_a_map_admits_a_body_that_is_refused_without_one(tmp_path):
    rig = Rig.human("nameless")
    rig.joints["l_wrist"].offset = (90, 0, 0)
    with pytest.raises(InputError, match=r"not a body.*take\.joints\.json"):
        _read(tmp_path, rig)
    imported = _read(tmp_path, rig, {key: rig.joints[key].name for bone in _BONES for key in bone})
    assert _worst_deg(rig, imported) < 0.01
    assert "A2 to A3 is 0.3 times as long as A3 to A4" in imported.warning


@pytest.mark.parametrize(
    ("joint_map", "message"),
    [
        ([], "not a map of joints"),
        ({"l_elbow": "LeftForeArm"}, "l_shoulder is missing"),
        ({"l_elbw": "LeftForeArm"}, "l_elbw"),
        ({"head": "Haed"}, 'no joint "Haed"; is it "Head"'),
        ({"l_hip": "LeftUpLeg", "l_knee": "RightLeg", "l_ankle": "RightFoot"}, "does not hang from l_hip"),
        ({"l_hip": "RightUpLeg", "l_knee": "RightLeg", "l_ankle": "RightFoot"}, "overlap"),
        ({"up": "w"}, "up: expected"),
        ({"version": 2}, "version 2"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(tmp_path, joint_map, message):
    with pytest.raises(InputError, match=message) as refusal:
        _read(tmp_path, Rig.human(), joint_map)
    assert "take.joints.json" in str(refusal.value)


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    path = tmp_path_factory.mktemp("take") / "take.bvh"
    path.write_text(Rig.human().text())
    return path


@given(st.data())
def test_any_map_gives_a_message_or_a_whole_body(take, data):
    right = {
        key: joint.name for key, joint in Rig.human().joints.items() if key in {*sum(_BONES, ()), "head"}
    }
    names = st.sampled_from([*right.values(), "Pelvis", "Head end", "LeftHand end", "LeftShoulder", 3, None])
    changes = data.draw(st.dictionaries(st.sampled_from(list(right)), names, max_size=2))
    take.with_suffix(".joints.json").write_text(json.dumps(right | changes))
    with contextlib.suppress(InputError):
        assert np.isfinite(read_bvh(take).poses.points).all()


def test_a_rig_past_the_limit_is_refused_at_once():
    deep = "HIERARCHY\nROOT a {\n" + "JOINT b {\n" * 100_000 + "MOTION\nFrames: 1\nFrame Time: 1\n0"
    with pytest.raises(InputError, match="line 502: over the limit"):
        parse_bvh(deep.encode())
