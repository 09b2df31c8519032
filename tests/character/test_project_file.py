import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.character.project_file import load_project, save_project
from inference.animation.curves import Curves
from inference.animation.keys import Project
from inference.animation.ready_animations import idle, turn, walk
from inference.posing.skeleton import Skeleton
from inference.support.errors import InputError

pytestmark = pytest.mark.windows

JUNK = st.sampled_from([None, True, -1, 2.5, 1e30, float("nan"), "", "x", [], [1], [[]], {}, {"a": 1}])


def test_a_project_reopens_with_the_same_poses(tmp_path):
    project = Project({"歩く": walk(), "turn": turn()}, Skeleton(thigh=0.44))
    save_project(tmp_path / "a.json", project)
    loaded = load_project(tmp_path / "a.json")
    assert list(loaded.animations) == ["歩く", "turn"] and loaded.skeleton == project.skeleton
    for name, animation in project.animations.items():
        before, after = Curves(animation, project.skeleton), Curves(loaded.animations[name], loaded.skeleton)
        assert after.poses().points == pytest.approx(before.poses().points, abs=1e-4)
        assert after.acting_at(3).wind == pytest.approx(before.acting_at(3).wind, abs=1e-4)
        assert (after.animation.fps, after.animation.loop) == (animation.fps, animation.loop)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("project") / "saved.json"
    save_project(path, Project({"idle": idle()}))
    return path


@given(st.integers(0, 5), st.integers(0, 9), JUNK)
def test_any_wrong_value_is_refused_by_file_name_or_else_plays(saved, depth, choice, junk):
    fields = node = json.loads(saved.read_text())
    for step in ("animations", "idle", "keys", 0, "pins")[:depth]:
        node = node[step]
    names = list(node) if isinstance(node, dict) else range(len(node))
    node[names[choice % len(names)]] = junk
    path = saved.with_name("damaged.json")
    path.write_text(json.dumps(fields))
    try:
        project = load_project(path)
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert all(len(Curves(each, project.skeleton).poses()) for each in project.animations.values())
