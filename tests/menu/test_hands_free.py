import argparse
import csv
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pygame
import pytest

from game.core.settings import load_settings, save_settings
from game.menu import MenuScene
from game.ui.tiles import Tile
from game.ui.widgets import Button
from game.window import add_window_arguments
from game.window.remembered import as_left
from inference.support.folders import data_dir
from tests.menu.tour import GAMES
from tests.shared_data import ROOT
from tests.window.harness import Blank, Eyes, app  # noqa: F401


@pytest.mark.skipif(
    not (shutil.which("xvfb-run") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)
@pytest.mark.parametrize("device", ["pointer", "camera"])
def test_a_first_launch_leads_through_everything_with_no_key_and_no_click(device, tmp_path):
    tour = [sys.executable, "-m", "tests.menu.tour", device, tmp_path / "trace.csv"]
    env = os.environ | {"SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"}
    screen = ["xvfb-run", "-a", "-s", "-screen 0 640x360x24"]
    run = subprocess.run([*screen, *tour], cwd=ROOT, env=env, capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stderr
    with (tmp_path / "trace.csv").open() as trace:
        assert {row["state"] for row in csv.DictReader(trace)} >= {
            "menu",
            *GAMES,
            "report",
            "settings",
            "rest",
        }
    settings = load_settings()
    assert settings.relaxed and settings.target_size > 1
    assert settings.pointer_dwells if device == "pointer" else settings.camera_device == "gaze"
    assert sorted(path.suffix for path in (data_dir() / "rounds").iterdir()) == [".csv", ".png"]


@pytest.fixture(name="window")
def with_a_resting_pointer(app):  # noqa: F811
    app.pointer.mouse_dwells = True
    app.push(Blank(app))
    return app


def rest(window, place, seconds):
    window.post(pygame.Event(pygame.MOUSEMOTION, pos=place, rel=(0, 0), buttons=(0, 0, 0)))
    window.step(round(60 * seconds))


def tile_in(scene, rect, chosen):
    scene.ui.add(Tile("play", "Go", lambda: chosen.append(rect))).rect = pygame.Rect(rect)


@pytest.mark.parametrize("error_px", [None, (26, 31)], ids=["pointer", "webcam"])
def test_resting_in_the_middle_of_the_menu_starts_nothing(window, error_px):
    if error_px:
        Eyes(window, (320, 180), error_px)
    window.push(menu := MenuScene(window))
    window.step(2)
    offered = menu.ui.widgets
    rest(window, (320, 180), 2)
    assert window.scene is menu and menu.ui.widgets is offered


@pytest.mark.parametrize(
    "way",
    [
        "Games",
        "More>Others>Tools",
        "More>Steering",
        "More>Settings>Pace>Dwell time",
        "More>Settings>Steering>Camera",
        "More>Quit",
        "More>Settings>Picture",
    ],
)
def test_no_page_has_a_tile_where_a_gaze_rests_or_where_a_slipped_look_at_back_lands(window, way):
    eyes = Eyes(window, (320, 180), (26, 31))
    window.push(MenuScene(window))
    window.step()
    for title in way.split(">"):
        next(tile for tile in window.scene.ui.widgets if tile.title == title).choose()
        for place in ((320, 180), (320, 270), (43 + 160, 35)):
            eyes.look(place)
            window.step()
            assert window.scene.ui.aim()[0] is None


def test_back_chooses_neither_what_lies_under_it_nor_what_appears_there(window):
    chosen = []
    tile_in(window.scene, (0, 0, 90, 70), chosen)
    window.push(Blank(window))
    window.scene.ui.add(Button("Open", lambda: chosen.append("open"))).rect = pygame.Rect(10, 10, 60, 40)
    rest(window, (40, 30), 5)
    assert window.depth == 1 and not chosen


@pytest.mark.parametrize(
    "press",
    [
        pygame.Event(pygame.KEYDOWN, key=pygame.K_SPACE),
        *(pygame.Event(pygame.JOYBUTTONDOWN, button=n) for n in (0, 5)),
    ],
)
def test_a_switch_confirms_in_place_of_the_wait(window, press):
    chosen = []
    tile_in(window.scene, (200, 100, 100, 100), chosen)
    rest(window, (250, 150), 0.1)
    window.post(press)
    window.step(120)
    assert len(chosen) == 1


def test_rest_stops_the_scene_and_only_a_long_look_ends_it(window):
    chosen = []
    tile_in(window.scene, (200, 100, 100, 100), chosen)
    window.chrome.corners.rest()
    rest(window, (250, 150), 2)
    rest(window, (580, 60), 2)
    assert window.state == "rest" and not chosen and not window.scene.times_s
    window.step(70)
    assert window.state != "rest"


def test_eyes_that_close_on_a_tile_do_not_choose_it(window):
    chosen, eyes = [], Eyes(window, (250, 150))
    tile_in(window.scene, (200, 100, 100, 100), chosen)
    eyes.reading = replace(eyes.reading, eyes_shut=True)
    window.step(120)
    assert not chosen
    eyes.look((250, 150))
    window.step(70)
    assert chosen


def test_a_pointer_that_has_left_the_window_chooses_nothing(window):
    chosen = []
    tile_in(window.scene, (0, 100, 100, 100), chosen)
    rest(window, (1, 150), 0.1)
    window.post(pygame.Event(pygame.WINDOWLEAVE))
    window.step(120)
    assert not chosen


@pytest.mark.parametrize(
    ("words", "opens_with"),
    [
        ("", ("gaze", True)),
        ("--input mouse --size 640x360", ("mouse", False)),
        ("--headless", ("dwell", True)),
    ],
)
def test_the_menu_opens_as_it_was_left_unless_told_otherwise(words, opens_with):
    save_settings(camera_device="gaze", pointer_dwells=True, fullscreen=True)
    parser = argparse.ArgumentParser()
    add_window_arguments(parser)
    options = as_left(parser.parse_args(words.split()))
    assert (options.input, options.fullscreen) == opens_with
