import json
from dataclasses import replace

import numpy as np
import pygame
import pytest

from game.character.puppets.actor import Actor
from game.character.puppets.editing import flipped
from game.character.puppets.file import open_puppet, save_puppet
from game.character.puppets.swimmer import Swimmer, koi_spine
from game.render.figure import View
from game.render.puppet import to_rgba
from inference.animation import ready_animations
from inference.animation.curves import Curves, poser_for
from inference.animation.ready_poses import READY_POSES
from inference.posing import Skeleton
from inference.puppet.marionette import make_marionette
from inference.puppet.masks import pieces
from inference.puppet.retargeting import retarget
from tests.puppet.samples import sample, sample_path

SIDE_ON = View(-70, 0, 100)


def ready(name):
    controls = READY_POSES[name].controls
    return poser_for(Skeleton()).solve(controls.pins, controls.facing, controls.orientations)


def walk():
    return Curves(ready_animations.walk(), Skeleton()).poses()


def flat(name, pose, view=SIDE_ON):
    return retarget(sample(name).build, sample(name).mesh, pose, view.axes, False)


@pytest.mark.parametrize("name", ["girl", "monster"])
def test_a_puppet_stays_in_one_piece_in_every_ready_pose(name):
    actor = Actor(sample(name))
    for pose in READY_POSES:
        _, areas = pieces(to_rgba(actor.show(ready(pose), SIDE_ON).picture)[..., 3] > 127)
        assert areas.max() > 0.995 * areas.sum(), pose


def test_a_raised_arm_keeps_its_area_and_leaves_the_body_as_drawn():
    mesh = sample("robot").mesh
    bent = mesh.bent(flat("robot", ready("Wave"), View()).bones)[mesh.cells]
    drawn = mesh.points[mesh.cells]
    after, before = (
        ((each[:, 2] - each[:, 0]).conj() * (each[:, 3] - each[:, 1])).imag for each in (bent, drawn)
    )
    body, _, arm = (layer.cells for layer in mesh.layers[:3])
    assert np.percentile(np.abs(after[body] / before[body] - 1), 95) < 0.03
    assert after[arm].sum() / before[arm].sum() == pytest.approx(1, abs=0.15)
    assert (after[arm] > 0).mean() > 0.95


def test_a_planted_foot_moves_with_the_ground():
    actor, poses, gait = Actor(sample("girl")), walk(), ready_animations.walk()
    ankles = np.array([actor.show(pose, View(-90, 0, 100)).joints["l_ankle"] for pose in poses[3:9]])
    assert np.ptp(ankles.imag) < 0.5
    assert np.diff(ankles.real) == pytest.approx(-gait.speed_m_s / gait.fps * 100 * actor.stride, abs=0.15)


def test_it_turns_by_mirroring_and_the_near_arm_is_in_front():
    right, left = flat("girl", walk()[0]), flat("girl", walk()[0], View(70))
    assert (right.mirror, left.mirror) == (1, -1)
    for each in (right, left):  # mirrored or not, the arm on the picture's left is the nearer
        assert each.order.index(2) > max(each.order.index(0), each.order.index(1))


def test_the_skeleton_has_the_drawings_proportions():
    girl, monster = (sample(name).build.skeleton for name in ("girl", "monster"))
    assert monster.clavicle > 1.5 * girl.clavicle and girl.arm / girl.leg > Skeleton().arm / Skeleton().leg


def test_a_creature_bends_and_can_be_turned_end_for_end():
    def painted(marionette, frame):
        surface = pygame.Surface((160, 160), pygame.SRCALPHA)
        surface.blit(*Swimmer(marionette).paint(koi_spine("beat")[frame], 80 + 80j, 0, 120))
        return to_rgba(surface).astype(int)

    def tail_x(rgba):
        return np.nonzero((rgba[..., 0] > 200) & (rgba[..., 1] < 110) & (rgba[..., 3] > 200))[1].mean()

    fish = sample("fish")
    moved = np.abs(painted(fish, 0) - painted(fish, 8))[..., 3]
    assert moved[:, :60].sum() > moved[:, 100:].sum() > 0
    assert tail_x(painted(fish, 0)) < 70 < 90 < tail_x(painted(make_marionette(flipped(fish.puppet)), 0))


def test_the_file_holds_the_whole_puppet(tmp_path):
    puppet = replace(sample("girl").puppet, fixed=frozenset({"l_arm"}), faces_left=True, paper_edge=False)
    save_puppet(tmp_path / "a.puppet.json", puppet)
    again = open_puppet(tmp_path / "a.puppet.json")
    assert np.array_equal(again.picture, puppet.picture) and again.joints == pytest.approx(
        puppet.joints, abs=0.02
    )
    assert (again.fixed, again.faces_left, again.paper_edge) == (puppet.fixed, True, False)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "newer"),
        ({"kind": ["fish"]}, "one of figure, creature"),
        ({"picture": "AAAA"}, "damaged"),
        ({"joints": {"head": [1, 2]}}, "tail"),
        ({"joints": {"head": [1, 2], "tail": [9e5, 0]}}, "far outside"),
        ({"zoom": 0}, "zoom"),
    ],
)
def test_a_damaged_file_is_refused_by_name(tmp_path, change, words):
    path = tmp_path / "bad.puppet.json"
    path.write_text(json.dumps(json.loads(sample_path("fish").read_text()) | change))
    with pytest.raises(ValueError, match=f"bad.puppet.json: .*{words}"):
        open_puppet(path)
