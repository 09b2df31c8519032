import math
import subprocess
import sys

import numpy as np
import pygame
import pytest

from game.core.settings import load_settings
from game.menu import MenuScene
from game.ui import typeface
from game.ui.widget import read
from game.window import App, WindowOptions
from tests.shared_data import ROOT
from tests.window.harness import Blank, Eyes, app  # noqa: F401


@pytest.fixture(name="window")
def on_the_menu(app):  # noqa: F811
    app.change_settings(dwell_s=0.4)
    app.push(MenuScene(app))
    return app


def tile(window, title):
    return next(tile for tile in window.scene.ui.widgets if read(tile.title) == title)


def test_a_koi_follows_the_cursor_behind_the_menu(window):
    pond = window.scene.pond
    window.pointer.move_to(pond.view.to_px((260, 300)))
    for _ in range(480):
        pond.update(1 / 60)
    assert math.dist(pond.crowd.positions[0], (260, 300)) < 90


def test_no_koi_swims_under_words_even_when_the_cursor_is_on_them(window):
    pond, tiles = window.scene.pond, window.scene.ui.widgets
    title_foot, tiles_top = 135, tiles[0].rect.top / window.look.scale
    for point in (tiles[2].rect.center, (320, 20)):
        window.pointer.move_to(point)
        for _ in range(100):
            pond.update(1 / 50)
            reach = pond.crowd.texture.length_px * pond.crowd.scale / 2
            assert title_foot < pond.crowd.positions[:, 1].min() - reach
            assert pond.crowd.positions[:, 1].max() + reach < tiles_top + 10


def test_no_label_is_cut_off_at_960_by_540(user_home, monkeypatch):
    def whole(text, *fit):
        assert shorten(text, *fit) == text
        return text

    shorten = typeface.shorten
    monkeypatch.setattr(typeface, "shorten", whole)
    with App(WindowOptions((960, 540), headless=True, seed=0)) as window:
        for way in ("Games", "Your own", "More", "More>Tools"):
            window.reset(MenuScene(window))
            window.step()
            for title in way.split(">"):
                tile(window, title).choose()
            window.step()


def test_settings_are_changed_and_left_by_gaze_alone(window):
    eyes = Eyes(window, error_px=(20, 20))
    window.step()
    for title in ("More", "Settings", "Picture", "High contrast", "Back", "Back"):
        eyes.look((320, 20))
        window.step()
        eyes.look(np.add(tile(window, title).rect.center, (35, -35)).tolist())
        window.step(60)
    assert load_settings().high_contrast and window.look.high_contrast
    assert isinstance(window.scene, MenuScene)


WAYS = "Your pond, The river, Games>Pond, Games>Meadow, Games>Reach, More>Settings, More>How it works"


@pytest.mark.parametrize("way", [*WAYS.split(", "), "More>Tools>Lab", "More>Tools>Pose studio"])
def test_each_tile_opens_its_screen(window, way):
    for title in way.split(">"):
        tile(window, title).choose()
    assert window.depth == 2 and title.lower() in window.scene.title.lower()


def test_a_tool_that_was_opened_by_gaze_can_be_left_by_gaze(window):
    eyes = Eyes(window, (600, 20))
    window.step()
    window.push(Blank(window))
    eyes.look((40, 40))
    window.step(60)
    assert window.depth == 1


def test_a_seed_and_a_pointer_file_give_the_same_picture(tmp_path):
    (tmp_path / "path.csv").write_text("time_s,x,y\n0,20,30\n0.2,300,100\n")
    pictures = []
    for seed in (1, 1, 2):
        with App(WindowOptions((320, 180), headless=True, seed=seed, pointer=tmp_path / "path.csv")) as run:
            run.push(MenuScene(run))
            run.step(20)
            assert run.pointer.position == (300, 100)
            pictures.append(pygame.image.tobytes(run.surface, "RGB"))
    assert pictures[0] == pictures[1] != pictures[2]


def test_escape_asks_before_quitting(window):
    window.press(pygame.K_ESCAPE)
    window.step()
    assert window.running
    window.press(pygame.K_LEFT)
    window.press(pygame.K_RETURN)
    window.step()
    assert not window.running


def test_the_menu_starts_without_the_heavy_libraries():
    script = (
        "import sys; from game.cli import main; main('--headless --size 320x180 --seconds 0.05'.split());"
        "print(*{'cv2', 'av', 'onnxruntime', 'scipy', 'pygame_gui', 'rich'} & set(sys.modules), end='.')"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True).stdout == b"."
