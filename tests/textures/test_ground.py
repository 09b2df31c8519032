from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.clips.tag_ranges import repeated
from game.textures import Crowd, shipped
from game.textures.controllers import CONTROLLERS
from game.textures.feel import Feel
from game.textures.locomotion.terrain import Terrain
from game.textures.meter import Meter
from tests.textures.characters import SIDE_VIEW, TICK_S, character, steer

ROOM = (400, 300)


@pytest.fixture(scope="module")
def hero():
    return character(SIDE_VIEW)


def grounded(texture, controller="lookahead", room=None, **feel):
    return Crowd(texture, 1, controller, feel=Feel(motion="ground", **feel), room=room)


def path(crowd, target, seconds):
    points = []
    for _ in range(round(seconds / TICK_S)):
        crowd.step(target, TICK_S)
        points.append(crowd.positions[0].copy())
    return np.array(points)


@pytest.mark.parametrize("controller", CONTROLLERS)
def test_it_jumps_falls_and_lands_for_a_point_above(hero, controller):
    crowd = grounded(hero, controller)
    assert steer(crowd, crowd.positions[0] + (0, -90), 0.2) + steer(crowd, None, 1.5) == [
        *("jump", "jump", "fall", "land", "idle")
    ]


def test_a_jump_is_never_cross_faded(hero):
    crowd = grounded(hero)
    for _ in range(60):
        crowd.step((16, -90), TICK_S)
        assert crowd.cursor.since_cut_s[0] > crowd.feel.blend_s


def test_a_point_no_higher_than_its_head_is_run_to(hero):
    crowd = grounded(hero)
    x, y = crowd.positions[0]
    assert steer(crowd, (x + 50, y - 15), 2) == ["run", "idle"]
    assert crowd.positions[0] == pytest.approx((x + 50, y), abs=2)


def test_the_jump_is_as_high_and_as_long_as_it_was_tuned(hero):
    crowd = grounded(hero, jump_height=2, rise_s=0.5, fall_speed=2)
    start = crowd.positions[0].copy()
    heights = start[1] - path(crowd, start + (0, -200), 0.8)[:, 1]
    assert heights.max() == pytest.approx(80, abs=1)
    assert heights.argmax() * TICK_S == pytest.approx(0.5, abs=0.04)
    assert np.count_nonzero(heights > 0.01) * TICK_S == pytest.approx(0.75, abs=0.04)


def test_it_speeds_up_and_brakes_in_the_tuned_times(hero):
    crowd = grounded(hero, accelerate_s=0.5, brake_s=0.25)
    speeds = np.diff(np.r_[path(crowd, (900, 24), 1), path(crowd, None, 1)][:, 0])
    assert np.count_nonzero(speeds[:59] < 0.999 * speeds.max()) * TICK_S == pytest.approx(0.5, abs=0.04)
    assert np.count_nonzero(speeds[59:]) * TICK_S == pytest.approx(0.25, abs=0.04)


def test_without_air_control_a_jump_cannot_be_steered(hero):
    def drift_px(air_control):
        crowd = grounded(hero, air_control=air_control)
        steer(crowd, (16, -90), TICK_S)
        return path(crowd, (900, 0), 0.5)[-1, 0] - 16

    assert abs(drift_px(0)) < 0.1 and drift_px(1) > 15


def test_it_climbs_onto_a_platform_and_drops_through_it_again(hero):
    crowd = grounded(hero, room=ROOM)
    left, top, right, _ = crowd.stage.platforms[0]
    steer(crowd, ((left + right) / 2, top - 20), 5)
    assert crowd.positions[0, 1] + crowd.body.bottom == pytest.approx(top)
    steer(crowd, ((left + right) / 2, ROOM[1]), 1)
    assert crowd.positions[0, 1] + crowd.body.bottom == pytest.approx(crowd.stage.floor_y)


def test_art_with_no_jump_tag_leaps_on_one_frame_of_its_run():
    crowd, frames = grounded(character({"run": 4})), set()
    for _ in range(30):
        crowd.step((16, -90), TICK_S)
        frames.add(int(crowd.frames[0]))
    assert len(frames) == 1 and crowd.jumps.airborne[0]


def test_footage_jumps_too():
    crowd = grounded(shipped.koi())
    start = crowd.positions[0].copy()
    heights = start[1] - path(crowd, start + (0, -900), 3)[:, 1]
    assert heights.min() == pytest.approx(0) and heights.max() == pytest.approx(
        1.3 * crowd.body.height, rel=0.03
    )


def test_feet_just_inside_a_platforms_corner_land_on_it():
    platform, box = np.array([[0.0, 100, 50, 108]]), np.array([[48.5, 60, 60, 100.9]])
    assert Terrain(platforms=platform)(box, np.array([7j]), np.array([False]))[0] == pytest.approx(-0.9j)


@given(st.floats(-3000, 3000), st.floats(-3000, 3000))
def test_no_step_leaves_a_closed_room(across, down):
    walls = np.array([(-51, -51, 51, -50), (-51, 50, 51, 51), (-51, -51, -50, 51), (50, -51, 51, 51)], float)
    box = np.array([[-5.0, -10, 5, 10]])
    step = Terrain(solids=walls)(box, np.array([complex(across, down)]), np.array([False]))[0]
    assert (step.real, step.imag) == pytest.approx((np.clip(across, -45, 45), np.clip(down, -40, 40)))


@pytest.mark.parametrize(
    ("feel", "repeats", "seconds"), [({}, 0, 0.3), ({"attack": 2}, 0, 0.15), ({}, 3, 0.9)]
)
def test_an_action_plays_at_its_own_rate_as_often_as_its_tag_says(hero, feel, repeats, seconds):
    texture = replace(hero, tags=hero.tags | {"attack": repeated(hero.tags["attack"], repeats)})
    crowd = Crowd(texture, feel=Feel(rates=tuple(feel.items())))
    crowd.play("attack")
    assert steer(crowd, (900, 0), seconds - 0.03) == ["attack"]
    assert steer(crowd, (900, 0), 0.1)[-1] == "run"


def test_travel_apart_from_playback_is_measured_as_slide(hero):
    def run(travel):
        crowd, meter, frames = Crowd(hero, 1, "angle", feel=Feel(travel=travel)), Meter(), []
        for _ in range(60):
            crowd.step((900, 24), TICK_S)
            meter.add(crowd, None, TICK_S)
            frames.append(int(crowd.frames[0]))
        return crowd.positions[0, 0] - 16, frames, meter.figures().slide

    (near, frames, slide), (far, same_frames, more_slide) = run(1), run(2)
    assert far == pytest.approx(2 * near) and frames == same_frames
    assert (slide, more_slide) == pytest.approx((0, 0.5), abs=1e-6)
