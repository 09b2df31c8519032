import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from game.character.importing import open_project
from game.character.project_file import load_project, save_project
from game.cli import main
from game.clips import load_clip
from inference.animation.curves import Curves
from inference.animation.keys import Project
from inference.animation.ready_animations import idle, walk
from inference.posing.retarget import import_bvh
from inference.posing.skeleton import Skeleton
from tests.shared_data import DATA, needs_shared

PINS = {"l_ankle": [0.1, 0.07, 0], "r_ankle": [-0.1, 0.07, 0], "l_wrist": [0.4, 1.5, 0.3]}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pins.json").write_text(json.dumps(PINS))
    (tmp_path / "typo.json").write_text(json.dumps({"l_ankel": [0, 0, 0]}))
    save_project(tmp_path / "hero.json", Project({"idle": idle(), "walk": walk()}))


def pose(words):
    return main(["pose", *words.split()])


def test_a_file_of_pins_is_solved_and_printed(capsys):
    assert pose("pins.json") == 0
    assert json.loads(capsys.readouterr().out)["poses"][0]["positions"]["l_wrist"] == pytest.approx(
        PINS["l_wrist"]
    )


def test_solved_poses_are_not_taken_for_a_damaged_project(capsys):
    assert pose("pins.json -o solved.json") == 0
    assert pose("solved.json") == 2
    assert "solved.json: not a file of pins" in capsys.readouterr().err


def test_an_exported_walk_imports_as_the_same_motion(tmp_path):
    assert pose("hero.json --animation walk --export walk.bvh") == 0
    assert pose("walk.bvh --frames 2-20 --save again.json") == 0
    again = Curves(load_project(tmp_path / "again.json").animations["walk"], Skeleton()).poses().rig_points
    errors = again - Curves(walk(), Skeleton()).poses().rig_points[2:21]
    assert np.linalg.norm(errors - errors.mean(axis=(0, 1)), axis=-1).mean() < 0.012


def test_a_bake_is_a_tagged_clip(tmp_path):
    assert (
        pose("hero.json --animation walk --frames 0-1 --bake out.json --yaw 30 --pitch 20 --height 40") == 0
    )
    assert load_clip(tmp_path / "out.json").tags == {"walk": [0, 1]}


def test_window_options_open_pins_in_the_studio(tmp_path):
    assert pose("pins.json --headless --seconds 0.05 --size 640x360 --screenshot shot.png") == 0
    assert (tmp_path / "shot.png").stat().st_size > 10_000


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("typo.json", "l_ankel"),
        ("absent.json", "absent.json"),
        ("absent.bvh -o a.glb", "absent.bvh"),
        ("pins.json -o a.fbx", "a.fbx"),
        ("pins.json -o hero.json", "--force"),
        ("pins.json -o pins.json --force", "never overwritten"),
        ("pins.json -o a.json --save a.json", "two outputs"),
        ("hero.json -o a.bvh", "idle, walk"),
        ("hero.json --animation jump --bake a.gif", "jump"),
        ("hero.json --animation walk --frames 5-99 -o a.bvh", "no frame 99"),
        ("hero.json --bake a.gif --height 5", "--height"),
        ("hero.json --bake a.gif --yaw nan", "nan"),
        ("--bake a.gif", "nothing to write"),
        ("--paint . --bake a.gif", "paint-over.json"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(words, cause, capsys, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert pose(words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@needs_shared
@pytest.mark.parametrize("name", ["accad", "fair_zup", "rokoko"])
def test_keys_made_from_motion_capture_keep_its_shape(name):
    path = DATA / "pose" / "bvh-dialects" / f"{name}.bvh"
    animation = open_project(path)[0].animations[name]
    poses, fps = import_bvh(path)
    solved, truth = Curves(animation, Skeleton()).poses(), poses.rig_points[:: round(fps / animation.fps)]
    ours, theirs = (points.reshape(-1, 3) - points.mean(axis=(0, 1)) for points in (solved.rig_points, truth))
    turn, _ = Rotation.align_vectors(ours, theirs)
    assert np.linalg.norm(ours - turn.apply(theirs), axis=-1).mean() < 0.015
    assert np.arctan2(*solved.facing.mean(axis=0)) == pytest.approx(0, abs=0.05)
