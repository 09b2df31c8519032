import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from game.character.project_file import load_project, save_project
from game.clips.loading import files_of
from inference.animation.curves import Curves, poser_for
from inference.animation.keys import ModelChoice, Project
from inference.animation.ready_animations import walk
from inference.gltf.figure import Figure
from inference.gltf.file import read_gltf
from inference.gltf.model import load_model
from inference.gltf.retargeting import stance_of
from inference.posing import Skeleton
from inference.posing.body import STANDARD
from inference.posing.hinges import ENDS
from inference.posing.skeleton import INDEX
from inference.support.errors import InputError
from tests.gltf.samples import jump_kick, node, person, saved, square
from tests.shared_data import DATA, needs_shared

STUBBY = Skeleton(thigh=0.16, shin=0.14, upper_arm=0.2, forearm=0.18, head=0.5)
LIMBS = {
    "Arm": "UpperArm",
    "ForeArm": "LowerArm",
    "Hand": "Hand",
    "UpLeg": "UpperLeg",
    "Leg": "LowerLeg",
    "Foot": "Foot",
}


def with_ik_feet_and_a_loose_sword():
    writer = person()
    nodes, roots = writer.document["nodes"], writer.document["scenes"][0]["nodes"]
    del writer.document["animations"]
    for side, ours in (("Left", "l_"), ("Right", "r_")):
        nodes[node(writer, side + "Leg")].pop("children")
        nodes[node(writer, side + "Foot")]["translation"] = STANDARD.rest[INDEX[ours + "ankle"]].tolist()
        roots.append(node(writer, side + "Foot"))
    place = STANDARD.rest[INDEX["r_wrist"]].tolist()
    roots.append(writer.add("nodes", {"name": "Sword", "mesh": 0, "translation": place, "scale": [0.1] * 3}))
    return writer


def in_an_a_pose_in_centimetres():
    writer = person()
    del writer.document["skins"][0]["inverseBindMatrices"], writer.document["animations"]
    for side, angle in (("Left", -45), ("Right", 45)):
        writer.document["nodes"][node(writer, side + "Arm")]["rotation"] = (
            Rotation.from_euler("z", angle, True).as_quat().tolist()
        )
    top = {"children": [0], "matrix": np.diag([100.0, 100, 100, 1]).ravel().tolist()}
    writer.document["scenes"][0]["nodes"][0] = writer.add("nodes", top)
    return writer


def nameless_vrm(version):
    writer = person()
    bones = {
        side.lower() + theirs: node(writer, side + ours)
        for side in ("Left", "Right")
        for ours, theirs in LIMBS.items()
    }
    for each in writer.document["nodes"]:
        del each["name"]
    if version:
        table = {name: {"node": at} for name, at in bones.items()}
        writer.document["extensions"] = {"VRMC_vrm": {"humanoid": {"humanBones": table}}}
    else:
        listed = [{"bone": name, "node": at} for name, at in bones.items()]
        writer.document["extensions"] = {"VRM": {"humanoid": {"humanBones": listed}}}
        writer.document["scenes"][0]["nodes"][0] = writer.add(
            "nodes", {"children": [0], "rotation": [0, 1, 0, 0]}
        )
    return writer


MAKERS = {
    "plain": person,
    "stubby": lambda: person(STUBBY),
    "ik": with_ik_feet_and_a_loose_sword,
    "a-pose": in_an_a_pose_in_centimetres,
    "vrm0": lambda: nameless_vrm(0),
    "vrm1": lambda: nameless_vrm(1),
}
SHARED = ["train/knight.glb", "train/stan.glb", "test/mannequin.glb", "test/squire.glb", "test/avatar.vrm"]


@pytest.fixture
def figure_of(tmp_path):
    return lambda writer: Figure(ModelChoice(saved(writer, tmp_path / "model.glb")))


def kick_of(figure):
    return figure.fitted(jump_kick().animations["jump-kick"], STANDARD)


@pytest.mark.parametrize("name", [*MAKERS, *(pytest.param(name, marks=needs_shared) for name in SHARED)])
def test_an_export_has_its_wrists_and_ankles_where_they_were_posed(name, figure_of, tmp_path):
    figure = figure_of(MAKERS[name]()) if name in MAKERS else Figure(ModelChoice(DATA / "models" / name))
    (tmp_path / "out.glb").write_bytes(figure.exported(jump_kick(), ".glb"))
    model, body, kick = load_model(tmp_path / "out.glb"), figure.humanoid, kick_of(figure)
    poses = Curves(kick, body.skeleton).poses()
    stances = model.stances(model.animations["jump-kick"], np.arange(kick.frames) / kick.fps)
    joints = np.array([stance.moved(body.stage).matrices[body.limbs.chains, :3, 3] for stance in stances])
    assert joints[:, :, 2] == pytest.approx(poses.rig_points[:, ENDS], abs=1e-3)
    assert np.ptp(np.linalg.norm(np.diff(joints, axis=2), axis=3), axis=0).max() < 1e-3
    assert joints[12, 3, 2, 1] > joints[12, 3, 0, 1] and joints[0, 2, 0, 0] > 0  # the right leg kicks
    shown = model.points(stance_of(body, poses[12], kick.key_at(12).grip))
    assert model.points(stances[12].moved(body.stage)) == pytest.approx(shown, abs=2e-3)


def test_an_export_keeps_every_field_and_byte_and_brings_side_files_in(tmp_path):
    writer = person()
    writer.document["extras"] = writer.document["nodes"][3]["extras"] = {"mine": ["é", 1]}
    document = json.loads(writer.packed(".gltf")) | {"images": [{"uri": "my%20skin.png", "name": "skin"}]}
    document["buffers"][0]["uri"] = "body.bin"
    (tmp_path / "body.bin").write_bytes(writer._data)
    (tmp_path / "my skin.png").write_bytes(b"\x89PNG and so on")
    (tmp_path / "model.gltf").write_text(json.dumps(document))
    assert {path.name for path in files_of(tmp_path / "model.gltf")} == {
        "model.gltf",
        "body.bin",
        "my skin.png",
    }
    project = jump_kick().with_animation("Walk", walk())
    (tmp_path / "far").mkdir()
    (tmp_path / "far/out.glb").write_bytes(
        Figure(ModelChoice(tmp_path / "model.gltf")).exported(project, ".glb")
    )
    out = read_gltf(tmp_path / "far/out.glb")
    for key in document.keys() - {"buffers", "images"}:
        kept = out.document[key]
        assert (kept[: len(document[key])] if isinstance(kept, list) else kept) == document[key]
    assert out.buffers[0].startswith(writer._data) and out.image(0) == b"\x89PNG and so on"
    assert [each["name"] for each in out.all("animations")] == ["Armature|Walk", "jump-kick", "Walk-2"]


def test_a_loose_prop_stays_in_the_hand(figure_of):
    figure = figure_of(with_ik_feet_and_a_loose_sword())
    pose = Curves(kick_of(figure), figure.humanoid.skeleton).poses()[12]
    sword = stance_of(figure.humanoid, pose).matrices[figure.model.nodes.names.index("Sword")]
    assert sword[:3, 3] == pytest.approx(pose.rig["r_wrist"], abs=1e-3)


def test_a_forearm_shares_its_hands_twist(figure_of):
    body = figure_of(person()).humanoid
    poser, pins = (
        poser_for(body.skeleton),
        {"l_wrist": body.skeleton.rest[INDEX["l_wrist"]], "pelvis": body.skeleton.rest[0]},
    )
    plain = poser.solve(pins, (0, 1))
    frames = plain.frames.copy()
    frames[INDEX["l_wrist"]] = frames[INDEX["l_elbow"]] @ Rotation.from_euler("x", 100, True).as_matrix()
    forearm, hand = stance_of(body, replace(plain, frames=frames)).matrices[body.limbs.chains[0, 1:], :3, :3]
    assert np.degrees(Rotation.from_matrix(np.linalg.inv(forearm) @ hand).as_rotvec()[0]) == pytest.approx(
        50, abs=3
    )


def test_a_joint_map_overrules_the_names(figure_of, tmp_path):
    (tmp_path / "model.joints.json").write_text(
        '{"l_shoulder": "LeftShoulder", "l_elbow": "LeftArm", "l_wrist": "LeftHand"}'
    )
    figure = figure_of(person())
    assert figure.model.nodes.names[figure.humanoid.limbs.chains[0, 1]] == "LeftArm"


def test_what_is_no_person_says_so_only_when_it_is_posed(figure_of):
    figure = figure_of(square())
    with pytest.raises(InputError, match="model.glb: it cannot be posed.*model.joints.json"):
        kick_of(figure)


@pytest.mark.parametrize("travels", [False, True])
def test_a_walk_is_put_on_the_spot_and_its_speed_is_kept(figure_of, travels):
    figure = figure_of(person(travels=travels))
    motion = figure.own_motion("walk", 25)
    assert motion.loops and len(motion.stances) == 26
    assert motion.speed_m_s == pytest.approx(walk().speed_m_s * motion.stances[0].scale, rel=0.03)
    assert np.ptp([stance.matrices[0, 2, 3] for stance in motion.stances]) < 0.01


@pytest.mark.parametrize("skeleton", [STANDARD, STUBBY])
def test_its_own_animation_opens_as_keys_that_play_the_same(figure_of, skeleton):
    figure = figure_of(person(skeleton))
    keys, ends = figure.own_keys("Walk"), figure.humanoid.limbs.chains[:, 2]
    own = np.array([stance.matrices[ends, :3, 3] for stance in figure.own_motion("Walk", 30).stances])
    assert keys.loop and len(keys.keys) < keys.frames
    assert Curves(keys, figure.humanoid.skeleton).poses().rig_points[:, ENDS] == pytest.approx(own, abs=0.03)


def test_a_short_body_stands_upright_from_four_pins(figure_of):
    figure = figure_of(person(STUBBY))
    pins = kick_of(figure).keys[0].controls.pins
    four = {name: point for name, point in pins.items() if name not in ("pelvis", "neck")}
    pose = poser_for(figure.humanoid.skeleton).solve(four, (0, 1))
    assert pose.rig["neck"] == pytest.approx(pins["neck"], abs=0.06)


@needs_shared
@pytest.mark.parametrize(
    "name", ["train/stan.glb", "train/rabbit.glb", "test/mannequin.glb", "test/squire.glb"]
)
def test_a_model_whose_rest_is_not_its_bind_pose_stands_on_the_floor_of_its_own_animations(name):
    figure = Figure(ModelChoice(DATA / "models" / name))
    (standing, *_) = figure.own_motion(figure.roles["idle"], 1).stances
    assert figure.model.points(standing)[1].min() == pytest.approx(0, abs=0.04)


def test_a_tail_keeps_its_motion_in_keys_in_a_project_file_and_in_an_export(figure_of, tmp_path):
    writer = person()
    tail = writer.add("nodes", {"name": "Tail", "translation": [0, 0, -0.2]})
    writer.document["nodes"][node(writer, "Hips")]["children"].append(tail)
    wag = Rotation.from_euler("y", [[0], [60], [0]], True).as_quat()
    own = writer.document["animations"][0]
    own["channels"].append({"sampler": len(own["samplers"]), "target": {"node": tail, "path": "rotation"}})
    own["samplers"].append(
        {"input": writer.accessor(np.array([0, 0.52, 1.04])), "output": writer.accessor(wag)}
    )
    figure = figure_of(writer)
    save_project(tmp_path / "p.json", Project({"mine": figure.own_keys("Walk")}, figure.humanoid.skeleton))
    (tmp_path / "out.glb").write_bytes(figure.exported(load_project(tmp_path / "p.json"), ".glb"))
    model, times_s = load_model(tmp_path / "out.glb"), np.linspace(0, 1, 9)
    mine, theirs = (
        np.array([stance.matrices[tail, :3, :3] for stance in model.stances(model.animations[name], times_s)])
        for name in ("mine", "Walk")
    )
    assert np.ptp(theirs, axis=0).max() > 0.5 and mine == pytest.approx(theirs, abs=0.06)


def test_a_mesh_that_is_named_after_a_limb_is_not_taken_for_its_bone(figure_of):
    writer = with_ik_feet_and_a_loose_sword()
    foot, nodes = node(writer, "LeftFoot"), writer.document["nodes"]
    roots = writer.document["scenes"][0]["nodes"]
    roots[roots.index(foot)] = writer.add("nodes", {"name": "Root", "children": [foot]})
    roots.append(writer.add("nodes", {"name": "Foot.L", "mesh": nodes[node(writer, "Sword")]["mesh"]}))
    assert figure_of(writer).humanoid.limbs.chains[2, 2] == foot
