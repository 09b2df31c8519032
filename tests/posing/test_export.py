import json
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from inference.gltf.model import load_model
from inference.posing import JOINTS, Pose
from inference.posing.export import export_motion
from inference.posing.rig import EXPORT_NAMES
from inference.support.errors import InputError
from tests.posing.samples import STANDING, wave


@pytest.fixture(scope="module")
def poses(poser):
    return [*wave(poser), Pose.rest(poser.skeleton), poser.solve(STANDING | {"l_wrist": (3, 1, 0)})]


def test_bvhio_sees_the_unstretched_rig(tmp_path, poses):
    bvhio = pytest.importorskip("bvhio", reason="bvhio does not install from wheels on Python 3.14")
    export_motion(tmp_path / "wave.bvh", poses, 24)
    assert bvhio.readAsBvh(str(tmp_path / "wave.bvh")).FrameTime == pytest.approx(1 / 24)
    root = bvhio.readAsHierarchy(str(tmp_path / "wave.bvh"))
    for frame, pose in enumerate(poses):
        root.loadPose(frame)
        seen = {joint.Name: np.array(joint.PositionWorld) / 100 for joint, _, _ in root.layout()}
        assert all(
            np.allclose(seen[EXPORT_NAMES[name]], pose.rig[name], atol=1e-4)
            for name in JOINTS
            if name != "head_top"
        )


def test_bvh_angles_do_not_wrap_during_a_full_turn(tmp_path, poser):
    export_motion(tmp_path / "turn.bvh", wave(poser, 60), 30)
    rows = np.loadtxt((tmp_path / "turn.bvh").read_text().splitlines()[-60:])
    assert np.abs(np.diff(rows[:, 3:], axis=0)).max() < 90


def _assimp_joints(dump, frame):
    """Plays the animation in assimp's XML dump of a file."""
    tracks = {track.get("node"): track for track in dump.iter("NodeAnim")}
    found = {}

    def key(track, kind):
        keys = list(track.iter(kind))
        return np.array(keys[min(frame, len(keys) - 1)].text.split(), float)

    def visit(node, place, turn):
        if (track := tracks.get(node.get("name"))) is not None:
            place = place + turn.apply(key(track, "PositionKey"))
            turn = turn * Rotation.from_quat(key(track, "RotationKey"))
        found[node.get("name")] = place
        for child in node.findall("NodeList/Node"):
            visit(child, place, turn)

    visit(dump.find("Scene/Node"), np.zeros(3), Rotation.identity())
    return found


@pytest.mark.skipif(not shutil.which("assimp"), reason="assimp is not installed")
@pytest.mark.parametrize(("suffix", "per_metre"), [(".glb", 1), (".gltf", 1), (".bvh", 100)])
def test_assimp_sees_the_same_motion(tmp_path, poses, suffix, per_metre):
    export_motion(tmp_path / f"wave{suffix}", poses, 24)
    subprocess.run(
        ["assimp", "dump", f"wave{suffix}", "dump.assxml"], cwd=tmp_path, check=True, capture_output=True
    )
    dump = ElementTree.parse(tmp_path / "dump.assxml").getroot()
    animation = next(dump.iter("Animation"))
    assert float(animation.get("duration")) / float(animation.get("tick_cnt")) == pytest.approx(
        9 / 24, rel=1e-3
    )
    for frame, pose in enumerate(poses):
        seen = _assimp_joints(dump, frame)
        assert all(
            np.allclose(seen[EXPORT_NAMES[name]] / per_metre, pose.rig[name], atol=1e-4)
            for name in JOINTS
            if name != "head_top"
        )


def test_the_mannequin_faces_outward_and_stands_on_the_floor(tmp_path, poses):
    export_motion(tmp_path / "wave.glb", poses, 24)
    mesh = load_model(tmp_path / "wave.glb").mesh
    a, b, c = mesh.points[mesh.triangles]
    assert (np.vecdot(np.cross(b - a, c - a), mesh.normals[mesh.corners].sum(0)) > 0).all()
    assert mesh.points[:, 1].min() == pytest.approx(0, abs=0.01)
    assert mesh.points[:, 1].max() == pytest.approx(1.72, abs=0.02)


def test_json_keeps_pins_and_names_the_unreachable(tmp_path, poses):
    export_motion(tmp_path / "wave.json", poses, 24)
    last = json.loads((tmp_path / "wave.json").read_text())["poses"][-1]
    assert (last["positions"]["l_wrist"], last["unreachable"]) == ([3, 1, 0], ["l_wrist"])
    assert np.allclose(
        Rotation.from_quat(last["rotations"]["head"]).as_matrix(), poses[-1].rotations["head"], atol=1e-5
    )


@pytest.mark.parametrize(("name", "count", "fps"), [("a.fbx", 1, 30), ("a.bvh", 0, 30), ("a.glb", 1, 0)])
def test_what_cannot_be_saved_leaves_no_file(tmp_path, poses, name, count, fps):
    with pytest.raises(InputError, match=name):
        export_motion(tmp_path / name, poses[:count], fps)
    assert not list(tmp_path.iterdir())


def test_an_export_replaces_its_own_file_but_sets_aside_one_that_was_edited(poser, tmp_path):
    path = tmp_path / "wave.bvh"
    export_motion(path, wave(poser, 3), 24)
    export_motion(path, wave(poser, 4), 24)
    assert [each.name for each in tmp_path.glob("wave*")] == ["wave.bvh"]
    path.write_text("my own work")
    export_motion(path, wave(poser, 4), 24)
    assert (tmp_path / "wave.bvh.kept-1").read_text() == "my own work"
