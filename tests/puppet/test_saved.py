"""Puppets that the first release saved move as they did. The expected figures were measured with that release."""

from dataclasses import replace

import numpy as np
import pytest

from game.character.puppets.file import open_puppet
from game.render.figure import View
from inference.posing import Pose, Skeleton
from inference.posing.skeleton import INDEX
from inference.puppet.marionette import make_marionette
from inference.puppet.retargeting import Aim, retarget
from tests.puppet.samples import sample_path
from tests.shared_data import DATA, needs_shared


def leaning_with_an_arm_up():
    rest = Pose.rest(Skeleton())
    points = rest.points.copy()
    points[INDEX["r_elbow"]] = rest.rig["r_shoulder"] + (-0.2, 0.2, 0)
    points[INDEX["r_wrist"]] = rest.rig["r_shoulder"] + (-0.25, 0.45, 0)
    points[:, 0] += 0.2 * points[:, 1]
    return replace(rest, points=points, rig_points=points)


def motion(puppet):
    """The middle of the bent mesh and how unevenly it moved, without and with a reach, and the length of the back."""
    made, figures = make_marionette(puppet), []
    for aims in ((), (Aim("r_", -300 - 400j, 1.0),)):
        flat = retarget(made.build, made.mesh, leaning_with_an_arm_up(), View(20, 10).axes, False, aims)
        points = made.mesh.bent(flat.bones)
        figures += [points.real.mean(), points.imag.mean(), np.abs(points - made.mesh.points).std()]
    return [*figures, 100 * made.build.skeleton.back]


def saved(name, change):
    puppet = open_puppet(sample_path(name))
    assert puppet.parts is None, "the sample is no longer as the release saved it"
    if change == "creature":
        return replace(puppet, kind=change, joints=dict(zip(("head", "tail"), puppet.ends, strict=True)))
    return replace(puppet, fixed=frozenset({change})) if change else puppet


@pytest.mark.parametrize(
    ("name", "change", "expected"),
    [
        ("fish", None, [73.15, -135.47, 10.38, 73.15, -135.47, 10.38, 91.6]),
        ("robot", None, [-44.77, -252.85, 50.49, -30.96, -248.41, 26.79, 49.04]),
        ("monster", None, [-48.58, -247.68, 35.92, -37.79, -244.52, 19.95, 50.52]),
        ("monster", "creature", [-37.56, -261.2, 14.81, -37.56, -261.2, 14.81, 51.65]),
        ("girl", None, [-42.36, -271.2, 40.87, -31.2, -268.76, 24.79, 55.67]),
        ("girl", "l_arm", [-41.41, -262.74, 19.98, -41.41, -262.74, 19.98, 55.67]),
        ("girl", "r_arm", [-38.78, -265.03, 40.54, -27.31, -262.52, 21.99, 55.67]),
    ],
)
def test_a_saved_puppet_moves_as_it_did(name, change, expected):
    assert motion(saved(name, change)) == pytest.approx(expected, abs=0.1)


@needs_shared
def test_a_users_puppet_moves_as_it_did():
    puppet = open_puppet(DATA.parent / "compat" / "d76975a" / "art" / "me.puppet.json")
    assert motion(puppet) == pytest.approx([-53.58, -285.59, 50.37, -37.3, -277.63, 24.91, 45.73], abs=0.1)
