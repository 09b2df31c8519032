import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage

from game.character.puppets.file import open_puppet
from inference.puppet.marionette import make_marionette
from inference.puppet.masks import at, points_of
from inference.puppet.puppet import JOINTS_OF, Puppet
from inference.puppet.rigging import NoFigure, jointed, rig
from tests.puppet.drawings import figure, photo, rgba, right_joints
from tests.puppet.samples import sample
from tests.shared_data import DATA, needs_shared


@pytest.mark.parametrize(
    ("style", "pencil", "conditions"),
    [
        ("stick", True, {"shadow": True}),
        ("skirt", False, {"ruled": True, "clutter": True, "desk": True}),
    ],
)
def test_joints_are_found_in_a_photo_and_nothing_else_is_kept(style, pencil, conditions):
    image, true = figure(style, 1, pencil)
    puppet = rig(rgba(photo(image, **conditions)))
    assert all(right_joints(puppet.joints_in_drawing, true))
    near_ink = ndimage.maximum_filter(ndimage.binary_fill_holes(np.asarray(image).min(axis=2) < 250), 15)
    assert at(near_ink, puppet.corner + puppet.zoom * points_of(puppet.mask)).mean() > 0.99
    assert at(puppet.mask, (true["head"] + 12 - puppet.corner) / puppet.zoom), "the face is kept"


def test_art_with_alpha_keeps_its_colours_and_gets_no_paper_edge():
    picture = sample("robot").puppet.picture
    puppet = rig(picture)
    assert puppet.kind == "figure" and not puppet.paper_edge
    assert np.allclose(
        puppet.picture[puppet.mask].mean(axis=0), picture[picture[..., 3] > 127].mean(axis=0), atol=4
    )


@pytest.mark.parametrize("quarter_turns", (0, 1))
def test_a_fish_is_a_creature_whose_head_is_found_whichever_way_it_lies(quarter_turns):
    puppet = rig(np.rot90(sample("fish").puppet.picture, quarter_turns))
    assert puppet.kind == "creature"
    head, tail = puppet.ends
    assert (head - tail) / abs(head - tail) == pytest.approx((-1j) ** quarter_turns, abs=0.2)


@pytest.mark.parametrize("what", ["blank", "writing"])
def test_a_picture_with_no_figure_is_refused(what):
    image = Image.new("RGB", (300, 200), "white")
    if what == "writing":
        ImageDraw.Draw(image).multiline_text(
            (10, 10), "milk, eggs, flour, tea, two lemons and some bread\n" * 12, "black"
        )
    with pytest.raises(NoFigure, match="no figure"):
        rig(rgba(image))


@settings(max_examples=3)
@given(
    st.lists(st.tuples(*[st.integers(0, 63)] * 4, st.integers(4, 20)), min_size=1, max_size=5),
    st.integers(0, 99),
)
def test_any_scribble_with_any_joints_makes_a_mesh(strokes, seed):
    image = Image.new("RGBA", (64, 64))
    for *ends, width in strokes:
        ImageDraw.Draw(image).line(ends, "red", width)
        ImageDraw.Draw(image).circle(ends[:2], 6, "red")
    found = jointed(Puppet(np.asarray(image), "", {}), "figure")
    places = np.random.default_rng(seed).integers(0, 3, (15, 2)) @ (32, 32j)
    for puppet in (
        found,
        Puppet(found.picture, "figure", dict(zip(JOINTS_OF["figure"], places, strict=True))),
    ):
        marionette = make_marionette(puppet)
        assert np.isfinite(marionette.mesh.blends).all() and np.isfinite(marionette.mesh.spans).all()
        assert (marionette.mesh.spans != 0).all() and marionette.build.height_px > 0


@pytest.mark.parametrize("quarter_turns", (1, 2, 3))
def test_a_turned_photo_is_set_upright(quarter_turns):
    image, true = figure("person", 2)
    puppet = rig(np.rot90(rgba(photo(image)), quarter_turns))
    assert all(right_joints(puppet.joints_in_drawing, true))


def test_a_missing_arm_is_named():
    image, true = figure("stick", 1)
    ImageDraw.Draw(image).rectangle((308, true["chest"].imag - 20, 600, true["pelvis"].imag - 5), "white")
    puppet = rig(rgba(image))
    assert puppet.fixed == {"l_arm"} and "could not find its left arm" in puppet.warning


@pytest.mark.parametrize("colour", ("white", "black", (0, 0, 0, 0)))
def test_insisting_keeps_the_whole_of_a_picture_with_no_figure(colour):
    puppet = rig(rgba(Image.new("RGBA", (90, 60), colour)), insist=True)
    assert "No figure" in puppet.warning and make_marionette(puppet).build.height_px > 0
    assert puppet.zoom * len(puppet.picture) == pytest.approx(60, abs=1)


@needs_shared
@pytest.mark.parametrize(
    "truth", sorted(DATA.glob("faults/drawing-*/truth.json")), ids=lambda path: path.parent.name
)
def test_each_kind_of_hard_drawing_is_whole_and_alone(truth):
    true = json.loads(truth.read_text())
    puppet = open_puppet(truth.with_name(true["file"]))
    assert puppet.kind == "figure" and not puppet.fixed
    for name, point in true["joints"].items():
        assert abs(puppet.joints_in_drawing[name] - complex(*point)) <= true["within_px"], name
    for name, is_kept in (("solid", True), ("clear", False)):
        points = (np.array([complex(*point) for point in true.get(name, [])]) - puppet.corner) / puppet.zoom
        assert (at(np.pad(puppet.mask, 1), points + 1 + 1j) == is_kept).all(), name
