import json

import numpy as np
import pytest

from inference.posing import Pose, Skeleton
from inference.posing.pin_file import read_pins
from inference.posing.proportions import skeleton_from
from inference.support.errors import InputError
from tests.posing.samples import SIX, STANDING
from tests.shared_data import DATA, needs_shared


def _read(tmp_path, document, encoding="utf-8"):
    path = tmp_path / "pins.json"
    path.write_text(document if isinstance(document, str) else json.dumps(document), encoding=encoding)
    return read_pins(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "document",
    [SIX, {"pins": SIX}, [SIX], {"format": "gazeling-pins", "version": 1, "poses": [{"pins": SIX}]}],
)
def test_every_layout_reads(tmp_path, document, encoding):
    (controls,) = _read(tmp_path, document, encoding).controls
    assert {name: tuple(point) for name, point in controls.pins.items()} == SIX


def test_a_file_sets_the_body_the_rate_and_the_controllers(tmp_path):
    poses = [STANDING, {"pins": STANDING, "facing": [1, 1], "orientations": {"head": [1, 0, 0]}}]
    file = _read(tmp_path, {"fps": 12, "skeleton": {"height": 1.2, "forearm": 0.4}, "poses": poses})
    first, second = file.solve()
    assert file.fps == 12
    assert first.positions["head_top"][1] == pytest.approx(1.2, abs=0.05)
    assert second.rotations["head"][:, 2] == pytest.approx((1, 0, 0), abs=1e-6)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ('{\n"neck": [0, 1,]}', "line 2 is not valid JSON"),
        ('{"neck": [0, NaN, 0]}', "neck must .* finite"),
        ('{"neck": [0, 1, 0], "neck": [0, 2, 0]}', "neck is given twice"),
        ({"neck": [0, 10**400, 0]}, "neck must be"),
        ({"poses": [STANDING, {"tail": [0, 0, 0]}]}, "pose 2: tail: no such joint"),
        ({"pins": STANDING, "facin": [0, 1]}, "did you mean facing"),
        ({"pins": STANDING, "fps": 0}, "fps must be"),
        ({"pins": STANDING, "version": 2}, "version 2"),
        ({"pins": STANDING, "skeleton": {"thigh": -1}}, "thigh, in metres, must be"),
        ({"pins": STANDING, "skeleton": {"thig": 1}}, "did you mean thigh"),
        ({}, "no joint is pinned"),
        ({"poses": []}, "one pose or more"),
        ("7", "not a file of pins"),
    ],
)
def test_a_mistake_is_named(tmp_path, document, message):
    with pytest.raises(InputError, match=f"pins.json: .*{message}"):
        _read(tmp_path, document)


def test_proportions_can_be_measured_from_a_rest_pose():
    body = Skeleton(thigh=0.3, forearm=0.2)
    measured = skeleton_from(Pose.rest(body).positions)
    assert measured.offsets == pytest.approx(body.offsets)


@needs_shared
def test_the_default_skeleton_is_the_one_that_the_mocap_is_played_on():
    rig, places = json.loads((DATA / "pose" / "skeleton.json").read_bytes()), {None: np.zeros(3)}
    for joint in rig["bvh_joints"]:
        places[joint["name"]] = places[joint["parent"]] + joint["offset"]
    rest = {ours: places[theirs] for ours, theirs in rig["scored_joint_to_bvh_joint"].items()}
    assert skeleton_from(rest).offsets == pytest.approx(Skeleton().offsets, abs=2e-5)
