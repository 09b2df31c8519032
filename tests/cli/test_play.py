import csv

import pygame
import pytest
from PIL import Image

from game.cli import main
from game.clips.exports import export_clip
from game.textures import shipped
from game.textures.feel import Feel, save_feel
from game.tools.play import PlayScene
from game.window import App
from game.window.options import WindowOptions
from tests.textures.characters import SIDE_VIEW, character, character_clip
from tests.textures.footage import floor, walker


def traced(folder, *words):
    (folder / "pointer.csv").write_text("time_s,x,y\n0,100,90\n")
    options = (
        f"--headless --size 480x320 --seconds 1 --seed 4 --transitions fade --pointer {folder}/pointer.csv"
    )
    assert (
        main(["play", *map(str, words), *options.split(), "--force", "--trace", str(folder / "trace.csv")])
        == 0
    )
    with (folder / "trace.csv").open() as file:
        return list(csv.DictReader(file))


def test_the_same_seed_and_pointer_give_the_same_trace(tmp_path):
    rows = traced(tmp_path, "--sprites", 2)
    assert list(rows[0]) == ["time_s", "sprite", "frame", "x", "y", "angle_deg", "mirrored"]
    assert len(rows) == 120 and float(rows[0]["time_s"]) == 0 and rows == traced(tmp_path, "--sprites", 2)


def test_settings_beside_the_clip_are_picked_up(tmp_path):
    export_clip(walker(), tmp_path / "walker.png")
    save_feel(tmp_path / "walker.png", Feel("distance"))
    row = traced(tmp_path, tmp_path / "walker.png")[20]
    assert abs(float(row["x"]) - 100) < 5 and row["mirrored"] == "1"


@pytest.mark.parametrize(
    ("name", "cause"), [("missing.mp4", "no such file"), ("empty.gif", "empty"), ("still.gif", "no subject")]
)
def test_a_bad_clip_gets_one_line(tmp_path, capfd, name, cause):
    (tmp_path / "empty.gif").touch()
    Image.fromarray(floor((64, 64))).save(tmp_path / "still.gif")
    assert main(["play", str(tmp_path / name), "--headless", "--seconds", "1"]) == 2
    (line,) = capfd.readouterr().err.splitlines()
    assert name in line and cause in line


def test_on_the_ground_it_jumps_for_the_pointer_above(tmp_path):
    ys = [float(row["y"]) for row in traced(tmp_path, "--motion", "ground")]
    assert max(ys) > 250 and min(ys) < max(ys) - 20


def test_a_key_or_a_button_plays_a_tag(monkeypatch):
    monkeypatch.setattr(shipped, "koi", lambda view: character(SIDE_VIEW))
    with App(WindowOptions(headless=True, size=(640, 360))) as app:
        app.push(scene := PlayScene(app, feel=Feel(transitions="fade")))
        app.exact = False
        app.step()
        scene.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_6))
        assert scene.crowd.playing == "idle"
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=(20, 345)))
        app.step()
        assert scene.crowd.playing == "attack"


def test_keys_or_a_gamepad_drive_a_lone_character_until_the_pointer_moves(tmp_path):
    path = export_clip(character_clip(SIDE_VIEW), tmp_path / "hero.json")[0]
    with App(WindowOptions(headless=True, size=(640, 360))) as app:
        app.push(scene := PlayScene(app, path, Feel(transitions="fade", motion="ground")))
        app.step()
        x, y = scene.crowd.positions[0]
        app.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_a))
        app.step(20)
        app.post(pygame.Event(pygame.KEYUP, key=pygame.K_a))
        app.step(80)
        assert scene.crowd.positions[0, 0] < x - 10 and not scene.crowd.velocities.any()
        app.post(pygame.Event(pygame.JOYAXISMOTION, axis=0, value=0.5))
        app.post(pygame.Event(pygame.JOYBUTTONDOWN, button=0))
        app.step(10)
        assert scene.crowd.positions[0, 1] < y - 10 and scene.crowd.velocities[0, 0] > 0
        app.post(pygame.Event(pygame.JOYDEVICEREMOVED, instance_id=0))
        app.post(pygame.Event(pygame.MOUSEMOTION, pos=(20, 350), rel=(0, 0), buttons=(0, 0, 0)))
        app.step(90)
        assert scene.crowd.velocities[0, 0] < 0


def test_keys_switch_the_controller_and_show_the_debug_overlay():
    with App(WindowOptions(headless=True, size=(480, 320), seed=0)) as app:
        scene = PlayScene(app, feel=Feel(transitions="fade"))
        app.push(scene)
        app.step(2)
        corner = pygame.image.tobytes(app.surface.subsurface((12, 12, 60, 60)), "RGB")
        for key in (pygame.K_TAB, pygame.K_t, pygame.K_F3):
            app.press(key)
        app.step(2)
        assert (scene.crowd.controller, scene.crowd.feel.transitions) == ("angle", "cut")
        assert sum(pygame.image.tobytes(app.surface.subsurface((12, 12, 60, 60)), "RGB")) < 0.9 * sum(corner)
