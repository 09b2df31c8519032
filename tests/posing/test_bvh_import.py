import contextlib
import itertools
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from inference.posing import Skeleton
from inference.posing.anatomy import find_anatomy
from inference.posing.anatomy.tree import Tree
from inference.posing.bvh import parse_bvh
from inference.posing.bvh_writer import bvh_text
from inference.posing.geometry import UP
from inference.posing.retarget import import_bvh, retarget
from inference.posing.skeleton import HIPS
from inference.support.errors import InputError
from tests.posing import measures
from tests.posing.samples import degrees_between, wave
from tests.shared_data import DATA, needs_shared

_DIALECTS = {
    "accad": ("LeftForeArm", "LeftLeg"),
    "daz_cmu": ("lForeArm", "lShin"),
    "fair_zup": ("LeftForeArm", "LeftLeg"),
    "hahne_cmu_original": ("LeftForeArm", "LeftLeg"),
    "iclone_cmu": ("CC_Base_L_Forearm", "CC_Base_L_Calf"),
    "makehuman_zup": ("LoArm_L", "LoLeg_L"),
    "max_cmu": ("LeftElbow", "LeftKnee"),
    "mixed_orders": ("LeftForeArm", "LeftLeg"),
    "rokoko": ("LeftForeArm", "LeftLeg"),
}


@pytest.fixture(scope="module")
def poses(poser):
    return wave(poser, 4)


@pytest.fixture(scope="module")
def text(poses):
    return bvh_text(poses, 30)


def _imported(text):
    return retarget(parse_bvh(text if isinstance(text, bytes) else text.encode()), Skeleton()).poses


def _anonymous(text):
    numbers = itertools.count()
    return re.sub(r"(ROOT|JOINT) [^\r\n]+", lambda match: f"{match[1]} Bone {next(numbers)}", text)


def _restyled(text, order, unit, axes):
    """The same motion with another rotation order, unit and set of axes."""
    header, motion = text.split("Frame Time:")
    header = header.replace("Zrotation Xrotation Yrotation", " ".join(f"{axis}rotation" for axis in order))
    header = re.sub(
        r"OFFSET (.*)",
        lambda m: "OFFSET {} {} {}".format(*axes.apply(np.array(m[1].split(), float)) * unit),
        header,
    )
    frame_s, *rows = motion.strip().split("\n")
    for at, row in enumerate(np.loadtxt(rows)):
        turns = axes * Rotation.from_euler("ZXY", row[3:].reshape(-1, 3), degrees=True) * axes.inv()
        rows[at] = " ".join(
            map(str, [*axes.apply(row[:3]) * unit, *turns.as_euler(order, degrees=True).ravel()])
        )
    return "\n".join([f"{header}Frame Time: {frame_s}", *rows])


def test_our_own_export_comes_back_unchanged(poses, text):
    back = _imported(text)
    assert np.allclose(back.points, poses.rig_points, atol=1e-4)
    assert np.allclose(back.frames, poses.frames, atol=0.05)


@pytest.mark.filterwarnings("ignore:Gimbal lock")
@pytest.mark.parametrize(
    ("order", "unit", "tilt_deg"),
    [("XYZ", 0.01, 90), ("YXZ", 10, 0), ("ZYX", 0.39, 90), ("XZY", 1, 0), ("YZX", 1, -90)],
)
def test_order_unit_up_axis_and_names_make_no_difference(poses, text, order, unit, tilt_deg):
    restyled = _anonymous(_restyled(text, order, unit, Rotation.from_euler("x", tilt_deg, degrees=True)))
    assert np.allclose(_imported(restyled).points, poses.rig_points, atol=1e-3)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("Hips", "腰").encode("utf-16"),
        lambda text: text.replace("Hips", "Hüfte").encode("latin-1"),
        lambda text: text.replace("Hips", "End of the root").encode(),
        lambda text: re.sub(r"\n\s*\{", " {", text).lower().encode(),
        lambda text: text.replace(".", ",").encode(),
        lambda text: text.replace("Frames: 4", "Frames: 5").encode() + b"\n\n",
    ],
)
def test_it_reads_however_the_text_was_saved(poses, text, saved):
    assert np.allclose(_imported(saved(text)).points, poses.rig_points, atol=1e-4)


def test_legs_that_slide_on_the_pelvis_turn_it(text):
    bvh = parse_bvh(text.encode())
    tree = Tree(bvh.names, bvh.parents, bvh.points)
    left, right = bvh.names.index("LeftUpLeg"), bvh.names.index("RightUpLeg")
    bvh.points[:, [left, *tree.below(left)]] += 0.6 * tree.distance(left, right) * bvh.frames[:, :1, :, 2]
    imported = retarget(bvh, Skeleton())
    ours = np.subtract(*imported.poses.points[:, HIPS].swapaxes(0, 1))
    assert imported.warning is None
    assert max(map(degrees_between, ours, bvh.points[:, left] - bvh.points[:, right])) < 1


def test_a_smaller_skeleton_takes_the_same_angles(poses, text):
    small = retarget(parse_bvh(text.encode()), Skeleton().scaled(0.5)).poses
    assert np.allclose(small.points * 2, poses.rig_points, atol=1e-3)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "not a BVH file"),
        (lambda text: text[:900], "no MOTION section"),
        (lambda text: text[:-200], "may be cut short"),
        (lambda text: text.replace("Xrotation", "Wrotation", 1), "line 5: 'WROTATION' is not a channel"),
        (lambda text: text.replace("CHANNELS 3", "CHANNELS 999999999", 1), "line 9: .* is not a channel"),
        (lambda text: text.replace("}", "", 1), "before its joints are closed"),
        (lambda text: text.rstrip() + "x", r"line \d+: expected a finite number"),
        (lambda text: text.rsplit(" ", 1)[0] + " nan", "expected a finite number, not 'nan'"),
        (lambda text: re.sub("Time: .*", "Time: 0", text), "not a usable number of seconds"),
        (lambda text: text.split("Frames")[0] + "Frames: 0\nFrame Time: 1\n", "no frames"),
        (lambda text: re.sub("OFFSET .*", "OFFSET 0 0 0", text), "not a body"),
        (
            lambda text: (
                "HIERARCHY\nROOT a { OFFSET 0 0 0 CHANNELS 1 Xrotation }\nMOTION\nFrames: 1\nFrame Time: 1\n0"
            ),
            "not a body",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_cause(tmp_path, text, damage, message):
    path = tmp_path / "dance.bvh"
    path.write_text(damage(text))
    with pytest.raises(InputError, match=f"dance.bvh: .*{message}"):
        import_bvh(path)


@given(st.data())
def test_any_damage_gives_a_message_or_a_whole_body(text, data):
    lines = text.split("\n")
    start = data.draw(st.integers(0, len(lines)))
    lines[start : start + data.draw(st.integers(0, 30))] = data.draw(
        st.lists(st.sampled_from(lines), max_size=3)
    )
    with contextlib.suppress(InputError):
        assert measures.bone_errors_mm(_imported("\n".join(lines)).points).max() < 0.01


@needs_shared
@pytest.mark.parametrize("name", _DIALECTS)
def test_every_dialect_reads_as_bvhio_does_and_stands_on_the_floor(name):
    bvhio = pytest.importorskip("bvhio", reason="bvhio does not install from wheels on Python 3.14")
    path = DATA / "pose" / "bvh-dialects" / f"{name}.bvh"
    bvh, oracle = parse_bvh(path.read_bytes()), bvhio.readAsHierarchy(str(path))
    oracle.loadPose(10)
    theirs = {joint.Name: np.array(joint.PositionWorld) for joint, _, _ in oracle.layout()}
    assert np.allclose(
        [bvh.points[10, bvh.names.index(joint)] for joint in theirs], list(theirs.values()), atol=0.01
    )

    body = find_anatomy(Tree(bvh.names, bvh.parents, bvh.points))
    assert (bvh.names[body.arms[0].middle], bvh.names[body.legs[0].middle]) == _DIALECTS[name]
    anonymous = parse_bvh(_anonymous(path.read_text()).encode())
    nameless = find_anatomy(Tree(anonymous.names, anonymous.parents, anonymous.points))
    assert (nameless.arms[0].middle, nameless.legs[0].middle) == (body.arms[0].middle, body.legs[0].middle)
    assert not body.doubts

    pose = import_bvh(path)[0][10]
    for limb, joints in (
        (body.arms[0], ("l_shoulder", "l_elbow", "l_wrist")),
        (body.legs[1], ("r_hip", "r_knee", "r_ankle")),
    ):
        source = np.diff(bvh.points[10, [limb.root, limb.middle, limb.end]], axis=0)
        ours = np.diff([pose.positions[joint] for joint in joints], axis=0)
        assert degrees_between(*ours) == pytest.approx(degrees_between(*source), abs=0.01)
    assert all(degrees_between(pose.rotations[joint][:, 1], UP) < 30 for joint in ("pelvis", "chest", "head"))
    assert degrees_between(pose.rotations["head"][:, 2], np.insert(pose.facing, 1, 0)) < 35
    assert abs(min(tip[1] for tip in pose.tips.values())) < 0.12
