from dataclasses import replace

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.render.figure import (
    Acting,
    View,
    draw_figure,
    draw_shadow,
    draw_skeleton,
    render_figure,
)
from inference.posing.pose import Pose
from inference.posing.skeleton import Skeleton
from inference.raster.triangles import begin_raster

REST = Pose.rest(Skeleton())
SIZE = (220, 240)


def view(yaw=0, pitch=0, **changes):
    return replace(View(yaw, pitch, 100, (110, 225)), **changes)


def picture(camera, pose=REST, acting=None):
    return render_figure(pose, camera, SIZE, acting or Acting(), fine=False)


def count(rgba, colour):
    return int((np.abs(rgba[..., :3].astype(int) - colour).max(axis=-1) < 12).sum())


@given(st.floats(-360, 360), st.floats(-90, 90), st.tuples(*[st.floats(-3, 3)] * 3))
def test_a_view_unprojects_what_it_projects(yaw, pitch, point):
    camera = view(yaw, pitch, target=(0.3, 1, -2))
    x, y, depth = camera.project(point)
    assert camera.unproject((x, y), depth) == pytest.approx(point, abs=1e-9)


@given(st.integers(0, 10_000))
def test_the_rasteriser_finds_the_nearest_triangle_as_brute_force_does(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.uniform(-8, 40, (2, 3, 6)).astype(np.float32)
    depth = rng.uniform(-1, 1, (3, 6)).astype(np.float32)
    coverage = begin_raster(x, y, depth, (32, 24))()
    rows, columns = np.mgrid[:24, :32].reshape(2, -1) + 0.5
    corners = np.stack([x, y, np.ones_like(x)]).transpose(2, 0, 1).astype(float)
    shares = np.linalg.inv(corners) @ np.stack([columns, rows, np.ones_like(rows)])
    depths = np.where((shares > 0).all(axis=1), (shares * depth.T[..., None]).sum(axis=1), -9)
    expected = np.where(depths.max(axis=0) > -9, depths.argmax(axis=0), -1)
    found = np.where(coverage.keys > 0, coverage.triangle(coverage.keys), -1).ravel()
    assert (found != expected).sum() <= 1


@pytest.mark.parametrize("yaw", range(0, 360, 45))
def test_she_is_solid_over_every_joint_and_stands_on_the_floor(yaw):
    alpha = picture(view(yaw))[..., 3]
    x, y = view(yaw).project(REST.rig_points)[:, :2].astype(int).T
    assert (alpha[y, x] == 255).all()
    assert np.flatnonzero((alpha > 127).any(axis=1))[-1] == pytest.approx(225, abs=1.5)


def test_the_face_shows_from_the_front_and_is_hidden_from_behind():
    skin, head = (255, 208, 172), np.s_[30:62, 95:125]
    assert count(picture(view(0))[head], skin) > 100
    assert count(picture(view(180))[head], skin) == 0


def test_the_nearer_hand_covers_the_body():
    x, y, _ = view(90).project(REST.rig["l_wrist"]).astype(int)
    green = picture(view(90))[y - 1 : y + 2, x - 3 : x + 4, 1]
    assert green.max() > 140, "skin, where the red jacket is behind it"


def test_the_outline_is_dark_and_anti_aliased():
    rgba = picture(view(20))
    edge = (rgba[..., 3] > 0) & (rgba[..., 3] < 255)
    assert len(np.unique(rgba[edge, 3])) >= 8
    assert rgba[edge, :3].max() < 80


@pytest.mark.parametrize("acting", [Acting(blink=1), Acting(smile=1), Acting(look_at=(3, 1.7, 1))])
def test_an_expression_changes_the_face_and_nothing_else(acting):
    rows, columns = np.nonzero((picture(view(), acting=acting) != picture(view())).any(axis=-1))
    assert len(rows) > 5 and rows.min() > 35 and rows.max() < 70 and np.abs(columns - 110).max() < 20


def test_a_head_wind_blows_the_scarf_and_ponytail_back():
    def back_edge(wind):
        return np.flatnonzero(picture(view(-90), acting=Acting(wind=wind))[..., 3].any(axis=0))[0]

    assert back_edge((0, 0, -5)) < back_edge((0, 0, 0)) - 5


def test_a_half_size_body_is_the_same_figure_at_half_the_size():
    small = picture(view(30, px_per_m=200), Pose.rest(Skeleton().scaled(0.5)))
    assert np.abs(small.astype(int) - picture(view(30))).mean() < 0.1


def test_drawing_part_of_her_gives_the_same_pixels():
    whole = picture(view(40))
    part = render_figure(REST, view(40, anchor_px=(20, 165)), (60, 70), fine=False)
    assert np.abs(part.astype(int) - whole[60:130, 90:150]).mean() < 0.5


@pytest.mark.parametrize("anchor_px", [(-900, 2000), (110, 2000), (110, -50), (900, 225), (-400, 225)])
def test_nothing_is_drawn_when_she_is_out_of_sight(anchor_px):
    surface = pygame.Surface(SIZE)
    for draw in (draw_shadow, draw_figure, draw_skeleton):
        draw(surface, REST, view(anchor_px=anchor_px))
    assert not pygame.surfarray.array3d(surface).any()


def test_the_shadow_lies_under_her_feet():
    surface = pygame.Surface(SIZE)
    surface.fill("white")
    draw_shadow(surface, REST, view(0, 20, anchor_px=(110, 200)))
    assert surface.get_at((110, 200)).g < 190 and surface.get_at((110, 100)).g == 255
