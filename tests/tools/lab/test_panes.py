"""Steering, keys and replays in the panes."""

import numpy as np
import pygame
import pytest

from game.clips import SheetOptions
from game.render.software import SoftwareCanvas
from game.tools.lab.presets import BUILT_IN
from game.tools.lab.route import write_run
from game.tools.lab.view_page import load_route
from tests.tools.lab.driving import hold, steer, until, wait


def test_all_panes_follow_a_pointer_that_is_in_one(lab):
    lab.app.press(pygame.K_3)
    lab.app.step()
    steer(lab, (0.8, 0.5), pane=1)
    wait(lab, 120)
    panes = lab.session.panes.shown
    assert [pane.crowd.controller for pane in panes] == ["lookahead", "angle", "distance"]
    for pane in panes:
        assert pane.crowd.positions[0] / pane.rect.size == pytest.approx((0.8, 0.5), abs=0.05)


@pytest.mark.parametrize("pivot_px", [(0, 0), (0, 20), (12, -15)])
def test_the_sprite_stays_in_sight_at_a_panes_corners_wherever_its_pivot_is(lab, pivot_px):
    lab.session.change(controller="distance", pivot_px=pivot_px)
    for corner in ((0.001, 0.001), (0.999, 0.999)):
        steer(lab, corner)
        wait(lab, 30)
        pane = lab.session.panes.pane
        drawn = pygame.Surface(pygame.Vector2(pane.rect.size) + (200, 200), pygame.SRCALPHA)
        pane.view.draw(SoftwareCanvas(drawn), pane.crowd, (100, 100))
        assert pygame.Rect((100, 100), pane.rect.size).contains(drawn.get_bounding_rect())


def test_a_recorded_path_replays_alike_and_shows_what_a_change_did(lab):
    panes = lab.session.panes
    lab.session.change(speed=2.0)
    lab.app.press(pygame.K_r)
    for across in (0.2, 0.9):
        steer(lab, (across, 0.5))
        wait(lab, 50)
    lab.app.press(pygame.K_r)
    lab.app.step()
    wait(lab, 150)
    trails = [list(pane.trail) for pane in panes.shown]
    wait(lab, 100)
    slow = panes.shown[0].figures
    lab.session.change(speed=6.0)
    until(lab, lambda: lab.session.tuning.settled)
    wait(lab, 150)
    assert list(panes.shown[1].trail) == trails[1]
    assert list(panes.shown[0].trail) != trails[0]
    assert panes.shown[0].figures.response_s < slow.response_s
    assert panes.shown[0].before == slow


def test_pause_holds_and_step_shows_one_more_frame(lab):
    pane = lab.session.panes.pane
    lab.app.press(pygame.K_SPACE)
    lab.app.step()
    frame, position = pane.frame, pane.crowd.positions.copy()
    wait(lab, 30)
    assert np.array_equal(pane.crowd.positions, position)
    lab.app.press(pygame.K_PERIOD)
    lab.app.step()
    assert pane.frame == frame + 1


def test_a_key_plays_a_tag_in_every_pane_and_the_ground_has_a_floor(lab):
    lab.session.change(sheet=SheetOptions(tags=(("run", 0, 7), ("kick", 8, 11))), motion="ground")
    wait(lab, 2)
    lab.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_5))
    wait(lab, 0)
    for pane in lab.session.panes.shown:
        assert pane.crowd.playing == "kick"
        assert pane.crowd.positions[0, 1] + pane.crowd.body.bottom <= pane.crowd.stage.floor_y + 1e-6


def test_a_repeat_that_arrives_after_its_key_was_let_go_does_not_hold_it(lab):
    hold(lab, pygame.K_LEFT, 5)
    lab.app.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_LEFT, mod=0, repeated=True))
    lab.app.step()
    wait(lab, 30)
    assert not lab.session.panes.pane.crowd.velocities.any()


def test_keys_drive_both_panes_and_their_run_replays_from_its_file_with_new_settings(lab, tmp_path):
    panes = lab.session.panes
    lab.session.change(motion="ground")
    wait(lab, 40)
    lab.app.press(pygame.K_r)
    lab.app.step()
    hold(lab, pygame.K_LEFT, 20)
    hold(lab, pygame.K_SPACE, 15)
    ended = [pane.crowd.positions[0].copy() for pane in panes.shown]
    ticks = round(60 * panes.route.time_s)
    assert all(pane.crowd.jumps.airborne[0] and pane.crowd.mirrored[0] for pane in panes.shown)
    lab.app.press(pygame.K_r)
    wait(lab, 0)

    def replayed():
        panes.replay(True)
        wait(lab, ticks - 1)
        return panes.shown[0].crowd.positions[0].copy()

    write_run(tmp_path / "run.json", panes.route.takes, lab.app.size)
    load_route(lab.session, tmp_path / "run.json")
    assert replayed() == pytest.approx(ended[0])
    lab.session.change(jump_height=2.6)
    wait(lab, 40)
    assert replayed()[1] < ended[0][1] - 10


def test_drawn_art_shows_how_it_answers_and_the_presets_differ_plainly(lab):
    lab.session.change(motion="ground")
    seen = []
    for preset in ("Snappy", "Balanced", "Smooth"):
        lab.session.change(**BUILT_IN[preset])
        wait(lab, 40)
        figures = lab.session.panes.pane.figures
        body_px = lab.session.panes.pane.crowd.body.height / lab.session.panes.scale
        assert figures.jump_height_px == pytest.approx(lab.session.feel.jump_height * body_px, rel=0.02)
        seen.append((figures.full_speed_s, figures.stop_s, figures.jump_length_px / figures.top_px_s))
    assert seen[1] == pytest.approx((0.18, 0.14, 0.38 + 0.38 / 1.2), abs=0.02)
    assert (np.divide(seen[1:], seen[:-1]) > 1.5).all()
