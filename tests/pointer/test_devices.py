import pygame
import pytest

from game.pointer.dwell import Dwell
from tests.window.harness import Blank, Eyes


@pytest.fixture
def pointer(app):
    app.push(Blank(app))
    app.scene.keys_steer = True
    app.step()
    return app.pointer


def move(app, position, **more):
    app.post(pygame.Event(pygame.MOUSEMOTION, pos=position, rel=(0, 0), buttons=(0, 0, 0), **more))
    app.step()


def test_a_click_is_pressed_for_one_tick(app, pointer):
    app.click((10, 20))
    app.step()
    assert (pointer.position, pointer.pressed) == ((10, 20), True)
    app.step()
    assert not pointer.pressed


def test_touch_is_told_from_the_mouse(app, pointer):
    move(app, (5, 6), touch=True)
    assert (pointer.device, pointer.position, pointer.dwells) == ("touch", (5, 6), False)


def test_a_held_key_steers_to_the_edge_and_no_further(app, pointer):
    app.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_d, mod=0))
    app.step(90)
    assert (pointer.device, pointer.position) == ("keys", (639, 180))


def test_a_repeat_that_arrives_after_the_release_does_not_hold_the_key(app, pointer):
    app.press(pygame.K_RIGHT)
    app.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_RIGHT, mod=0, repeated=True))
    app.step(30)
    assert pointer.last == (320, 180)


def test_a_stick_steers_outside_its_dead_zone_and_stops_when_unplugged(app, pointer):
    app.post(pygame.Event(pygame.JOYAXISMOTION, instance_id=0, axis=1, value=-0.1))
    app.step(5)
    assert pointer.position == (320, 180)
    app.post(pygame.Event(pygame.JOYAXISMOTION, instance_id=0, axis=1, value=-1.0))
    app.step(10)
    reached = pointer.position
    assert pointer.device == "gamepad" and reached[1] < 140
    app.post(pygame.Event(pygame.JOYDEVICEREMOVED, instance_id=0))
    app.step(10)
    assert pointer.position == reached


def test_the_mouse_steers_while_the_camera_is_unusable(app, pointer):
    eyes = Eyes(app, (50, 60), error_px=(20, 30))
    app.step()
    assert (pointer.device, pointer.position, pointer.error_px) == ("gaze", (50, 60), (20, 30))
    eyes.reading, eyes.status = None, "The camera was unplugged"
    app.step()
    assert (pointer.device, pointer.error_px, pointer.status) == ("mouse", (0, 0), "The camera was unplugged")


def test_a_hand_on_the_mouse_takes_over_for_a_moment_but_a_knock_does_not(app, pointer):
    Eyes(app, (50, 60))
    app.step()
    move(app, (322, 181))
    assert pointer.position == (50, 60)
    move(app, (400, 100))
    assert pointer.position == (400, 100)
    app.step(100)
    assert pointer.position == (50, 60)


def test_lost_gaze_has_no_position_but_keeps_the_last(app, pointer):
    eyes = Eyes(app, (900, 60))
    app.step()
    eyes.look(None, away=True)
    app.step()
    assert (pointer.position, pointer.last, pointer.away) == (None, (639, 60), True)


def selections(targets, repeats=False):
    dwell = Dwell()
    return [(tick, target) for tick, target in enumerate(targets) if dwell.update(target, 0.1, 1, repeats)]


def test_a_steady_look_selects_once():
    assert selections("a" * 40) == [(9, "a")]
    assert len(selections("a" * 40, repeats=True)) == 4


def test_a_slip_costs_little_and_does_not_select_twice():
    assert selections("aaaaaabaaaaaaaaabaaaaaaaaaaaa") == [(12, "a")]


def test_looking_from_one_to_another_selects_nothing():
    assert selections("aaaabbbb" * 10) == []


def test_leaving_and_returning_selects_again():
    assert len(selections([*"a" * 10, *[None] * 8, *"a" * 10])) == 2
