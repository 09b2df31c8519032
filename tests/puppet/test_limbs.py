"""How limbs move once their pixels are known. The parts are given, so that the network is not on trial."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from game.character.puppets.editing import with_joint
from game.character.puppets.file import open_puppet, save_puppet
from inference.animation import ready_animations
from inference.animation.curves import Curves
from inference.posing import Skeleton
from inference.puppet.layers import seen_parts
from inference.puppet.marionette import make_marionette
from inference.puppet.masks import at
from inference.puppet.network import BODY, HEAD, L_ARM, L_LEG, R_ARM, R_HAND, R_LEG
from inference.puppet.puppet import LIMBS, Puppet
from inference.puppet.retargeting import retarget
from inference.raster.view import View

SHIRT, SKIN, STAFF = (40, 90, 220), (240, 190, 150), (120, 70, 20)
OUT = (205 + 240j, 165 + 270j, 125 + 300j)
ACROSS = (205 + 240j, 195 + 310j, 255 + 310j)


def doll(right_arm=OUT, head_px=50, staff=False):
    picture, under, arms = Image.new("RGBA", (500, 560)), *(Image.new("L", (500, 560)) for _ in range(2))
    head = 250 + 1j * (220 - head_px)
    joints = {"head": head, "chest": 250 + 240j, "pelvis": 250 + 360j}
    paths = {"r_arm": right_arm, "l_arm": (295 + 240j, 335 + 270j, 375 + 300j)}
    paths |= {"r_leg": (225 + 360j, 220 + 440j, 215 + 520j), "l_leg": (275 + 360j, 280 + 440j, 285 + 520j)}

    def draw(shape, place, colour, part, **options):
        plane, label = (arms, part - L_ARM + 1) if part >= L_ARM else (under, part)
        for image, fill in ((picture, colour), (plane, label)):
            getattr(ImageDraw.Draw(image), shape)(place, fill=fill, **options)

    def limb(name, part):
        joints.update(zip(LIMBS[name], paths[name], strict=True))
        draw("line", [(at.real, at.imag) for at in paths[name]], SKIN, part, width=20, joint="curve")

    limb("r_leg", R_LEG), limb("l_leg", L_LEG)
    draw("rectangle", (195, 220, 305, 370), SHIRT, BODY)
    draw("circle", (head.real, head.imag), SKIN, HEAD, radius=head_px)
    limb("r_arm", R_ARM), limb("l_arm", L_ARM)
    if staff:
        draw("line", (120, 150, 120, 420), STAFF, R_HAND, width=10)
    return Puppet(np.array(picture), "figure", joints, parts=np.dstack([under, arms]))


def waving(puppet):
    """The marionette, and where its mesh's points and its joints are on each frame."""
    made = make_marionette(puppet)
    poses = Curves(ready_animations.wave(), Skeleton()).poses()
    flats = [retarget(made.build, made.mesh, pose, View().axes, False) for pose in poses[::3]]
    return made, [(made.mesh.bent(flat.bones), flat.joints) for flat in flats]


def test_the_body_is_painted_in_behind_an_arm_that_lies_over_it():
    body, _, arm, *_ = make_marionette(doll(ACROSS)).mesh.layers
    forearm = 235 + 310j
    assert at(body.picture, forearm - body.corner) == pytest.approx((*SHIRT, 255), abs=3)
    assert at(arm.picture, forearm - arm.corner) == pytest.approx((*SKIN, 255))


@pytest.mark.parametrize("label", [R_ARM, R_HAND])
def test_a_strip_of_the_body_that_was_taken_for_a_free_arm_stays_on_the_body(label):
    puppet, flank = doll(), np.s_[255:350, 195:203]
    puppet.parts[(*flank, 1)] = label - L_ARM + 1
    labels = seen_parts(puppet).labels
    assert not labels[flank][20:].any() and at(labels, OUT[1]) == at(labels, OUT[2]) > 0


def test_something_held_keeps_its_shape():
    made, frames = waving(doll(staff=True))
    drawn = made.mesh.points
    staff = (np.abs(drawn.real - 120) < 12) & (np.abs(drawn.imag - 285) < 135)
    for points, _ in frames:
        after, before = (np.abs(each[staff] - each[staff, None]) for each in (points, drawn))
        assert np.abs(after - before).max() < 2


@pytest.mark.parametrize("fixed", ["l_arm", "r_arm"])
def test_it_waves_with_whichever_arm_is_free(fixed):
    _, frames = waving(replace(doll(), fixed=frozenset({fixed})))
    side = "r_" if fixed == "l_arm" else "l_"
    hands = np.array([joints[side + "wrist"] - joints[side + "shoulder"] for _, joints in frames])
    assert hands.imag.max() < -25 and np.ptp(hands.real) > 15


def test_a_short_arm_waves_beside_a_big_face():
    made, frames = waving(doll(head_px=105))
    head = np.abs(made.mesh.points - made.puppet.joints["head"]).argmin()
    arm = made.mesh.cells[made.mesh.layers[2].cells]
    assert min(np.abs(points[arm].mean(axis=1) - points[head]).min() for points, _ in frames) > 95
    assert np.ptp([np.angle(joints["r_shoulder"] - joints["r_wrist"]) for _, joints in frames]) > 0.25


def test_a_wrist_that_is_dragged_off_its_arm_overrules_the_network():
    assert seen_parts(with_joint(doll(), "r_wrist", 130 + 296j))
    assert seen_parts(with_joint(doll(), "r_wrist", 250 + 130j)) is None


def test_the_parts_are_saved(tmp_path):
    save_puppet(tmp_path / "a.puppet.json", doll(staff=True))
    assert np.array_equal(open_puppet(tmp_path / "a.puppet.json").parts, doll(staff=True).parts)
