from dataclasses import replace

import numpy as np
import pytest

from game.textures import Crowd, shipped
from game.textures.controllers import CONTROLLERS
from game.textures.controllers.angle import angle_cost
from game.textures.controllers.distance import distance_cost
from game.textures.controllers.lookahead import Lookahead
from game.textures.feel import Feel
from game.textures.frame_distance import FrameDistance


def test_a_controller_needs_only_its_costs_and_a_place_in_the_list(monkeypatch):
    class Contrary(Lookahead):
        def frame_costs(self, frames, options, offsets):
            return super().frame_costs(frames, options, -offsets)

    monkeypatch.setitem(CONTROLLERS, "angle", Contrary)
    crowd = Crowd(shipped.koi(), feel=Feel("angle", turn_deg_s=0))
    start = crowd.positions[0].copy()
    for _ in range(240):
        crowd.step(start + np.array([300, 0]), 1 / 60)
    assert crowd.positions[0, 0] < start[0]


def test_distance_prefers_the_nearer_frame_and_of_two_as_near_the_more_alike():
    near_and_unlike, far_and_alike, near_and_alike = distance_cost(
        np.array([0.5, 2, -0.5]), np.array([9.0, 0.0, 1.0])
    )
    assert near_and_alike < near_and_unlike < far_and_alike


def test_angle_prefers_the_way_to_the_target_however_far_it_is():
    courses = np.array([[1j, 1, -1]] * 2)
    costs = angle_cost(courses, np.array([[3 + 0j], [300 + 0j]]), np.zeros((2, 3)), reluctance=0)
    assert costs == pytest.approx(np.array([[1, 0, 2]] * 2))


def test_angle_plays_on_before_it_cuts_and_cuts_smoothly_before_roughly():
    plays_on, smooth, rough = angle_cost(
        np.ones((1, 3)), np.ones(1), np.array([[0.0, 1.0, 8.0]]), reluctance=1
    )[0]
    assert plays_on < smooth < rough


def cuts_made(texture, controller):
    """(from, to) of every cut of a crowd that is led round the room."""
    crowd = Crowd(texture, 30, controller, room=(1280, 720))
    cuts = []
    for tick in range(240):
        crowd.step([(200, 150), (1100, 600), (1000, 120), (300, 560)][tick // 60], 1 / 60)
        cuts += zip(crowd.cursor.previous[crowd.cursor.cut], crowd.frames[crowd.cursor.cut], strict=True)
    return np.array(cuts).T


def test_angle_shuns_the_transitions_that_are_improbable():
    koi = shipped.koi()

    def share_to_even_frames(probabilities):
        graph = replace(koi.graph, probabilities=probabilities, swerves=np.full_like(koi.graph.swerves, -1))
        return np.mean(cuts_made(replace(koi, graph=graph), "angle")[1] % 2 == 0)

    even = koi.graph.options % 2 == 0
    assert share_to_even_frames(even * 0.1) > share_to_even_frames(~even * 0.1) + 0.2


def test_angle_shuns_a_swerve_by_how_rough_it_is():
    koi = shipped.koi()

    def share_of_swerves(factor):
        graph = replace(koi.graph, swerve_roughness=koi.graph.swerve_roughness * factor)
        left, landed = cuts_made(replace(koi, graph=graph), "angle")
        return np.mean((graph.options[left] != landed[:, None]).all(axis=1))

    assert share_of_swerves(1000) < share_of_swerves(1) / 2


def test_distance_lands_on_the_frames_that_look_more_alike():
    koi = shipped.koi()
    odd_or_even = FrameDistance(np.arange(len(koi), dtype=np.float32)[:, None] % 2 * 50)
    crowd = Crowd(replace(koi, frame_distance=odd_or_even), 80, "distance", room=(1280, 720))
    crowd.step(np.random.default_rng(0).uniform((200, 150), (1080, 570), (80, 2)), 1e-6)
    left, landed = crowd.cursor.previous[crowd.cursor.cut], crowd.frames[crowd.cursor.cut]
    assert len(left) > 60 and np.mean(left % 2 == landed % 2) > 0.75


def test_lookahead_charges_for_a_cut_and_for_the_way_still_to_go():
    koi = shipped.koi()
    frames = np.flatnonzero(koi.graph.alive)[:50]

    def costs(texture, strides):
        offsets = np.full((len(frames), 1), complex(strides))
        return Lookahead(texture, 1.0).frame_costs(frames, koi.graph.options[frames], offsets)

    with_no_future = costs(replace(koi, plan=np.zeros_like(koi.plan)), 8)
    assert not with_no_future[:, 0].any() and with_no_future[:, 1:].all()
    assert (costs(koi, 8) > costs(koi, 0))[koi.graph.options[frames] >= 0].all()
