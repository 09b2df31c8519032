import csv
import gc
import os
import subprocess
import sys
import weakref

import numpy as np
import pygame

from game.booth.screens.operator import PRIVACY_LINE
from game.booth.screens.shelf import GameShelf
from game.camera.faults import Fault
from game.cli import main
from game.games.heat_map import density
from game.ui.look import Look
from tests.booth.stand import CHORD
from tests.camera.videos import write_steps
from tests.shared_data import DATA, ROOT, needs_shared


def test_a_visitor_goes_round_without_a_key_and_the_next_starts_fresh(stand):
    stand.open().until("score")
    assert stand.booth.gaze.calibrated
    stand.link.look, stand.link.orders = None, []
    stand.until("attract", 6)
    assert stand.states == ["attract", "position", "calibrate", "play", "score", "attract"]
    assert not stand.booth.gaze.calibrated and stand.link.orders[-1].name == "FORGET_PERSON"
    assert [score.points for score in stand.records.leaders("pond")] == [7]
    assert [stand.records.total(name) for name in ("visitors", "good_calibrations", "walked_off")] == [
        1,
        1,
        0,
    ]


def test_past_visitors_screens_do_not_pile_up_in_memory(stand):
    stand.open().until("score")
    screen = weakref.ref(stand.app.scene)
    gc.collect()  # ages the scene, so that only a full collection can free it
    stand.link.look = None
    stand.until("attract")
    stand.link.look = (0.5, 0.5)
    stand.until("position")
    stand.link.look = None
    stand.until("attract")
    assert screen() is None


def test_a_look_plays_the_next_game_until_the_queue_has_waited_enough(stand):
    stand.open(("pond", "reach"))
    for _ in range(2):
        stand.until("score")
        assert stand.choose(stand.app.scene.again, "play") > 2.5
    stand.until("score")
    assert stand.app.scene.again is None
    assert (len(stand.records.leaders("pond")), len(stand.records.leaders("reach"))) == (2, 1)


def test_onlookers_and_passers_by_start_no_turn(stand):
    stand.open().link.distance_cm = 130
    stand.wait(2)
    stand.link.distance_cm = 60
    for step in range(6):
        stand.link.face = (0.05 + 0.6 * (step % 2), 0.3, 0.26, 0.35)
        stand.wait(0.3)
    assert stand.states == ["attract"]


def test_a_bystander_neither_steers_nor_inherits_the_round(stand):
    stand.open().until("play")
    seat, first = stand.link.face, stand.booth.visitor
    stand.link.face = (0.75, 0.2, 0.17, 0.23)
    stand.wait(2)
    assert stand.app.pointer.position is None and stand.app.scene.paused
    stand.link.face = seat
    stand.wait(0.2)
    assert not stand.app.scene.paused and stand.booth.visitor is first
    stand.link.face = (0.75, 0.2, 0.17, 0.23)
    stand.until("attract", 7)
    assert stand.records.total("walked_off") == 1 and not stand.records.leaders("pond")


def test_an_unplugged_camera_pauses_the_round_and_then_ends_the_turn(stand):
    stand.open().until("play")
    stand.link.fault = Fault.UNPLUGGED
    stand.wait(4)
    assert stand.app.scene.paused
    stand.until("attract", 3)
    stand.link.fault = None
    stand.until("position", 2)
    assert stand.records.total("camera_faults") == 1


def test_a_short_camera_fault_costs_neither_the_turn_nor_a_try(stand):
    stand.open().until("calibrate")
    stand.wait(2)
    visitor, look = stand.booth.visitor, stand.link.look
    stand.link.fault, stand.link.look = Fault.CRASHED, None
    stand.wait(4)
    stand.link.fault = None
    stand.wait(0.3)
    stand.link.look = look
    assert stand.until("play") < 11
    assert stand.booth.visitor is visitor and stand.booth.gaze.calibrated


def test_a_game_that_keeps_crashing_is_left_out(stand, caplog):
    stand.open(("meadow", "meadow", "pond")).until("score", 60)
    stand.link.look = stand.app.display.to_screen(stand.app.scene.again.rect.center)
    stand.until("play")
    assert stand.app.scene.name == "pond" and stand.records.total("scene_crashes") == 2
    assert "a broken game" in caplog.text


def test_a_game_that_worked_is_loaded_again_only_after_a_second_crash_in_a_row(stand):
    shelf = GameShelf(stand.app, ("pond",))
    game = shelf.load()
    shelf.finished()
    shelf.crashed()
    assert shelf.load() is game
    shelf.crashed()
    assert shelf.load() is not game


def test_only_the_chord_quits_and_the_panel_is_hidden_until_asked_for(stand):
    app = stand.open().app
    app.post(pygame.Event(pygame.QUIT))
    for key in (pygame.K_ESCAPE, pygame.K_q, pygame.K_F1, pygame.K_F4, pygame.K_o):
        app.press(key, pygame.KMOD_LCTRL)
    stand.wait(0.3)
    assert app.running and app.depth == 1 and not stand.link.previewing
    app.press(pygame.K_o, CHORD)
    stand.wait(0.2)
    assert stand.link.previewing and stand.booth.operator.health()["Camera"] == "15 frames a second"
    app.press(pygame.K_q, CHORD)
    app.step()
    assert not app.running


def test_the_privacy_line_is_on_every_screen(stand, monkeypatch):
    shown_in, draw = set(), Look.text

    def spy(look, surface, text, *args, **style):
        if text == PRIVACY_LINE:
            shown_in.add(stand.booth.state)
        return draw(look, surface, text, *args, **style)

    monkeypatch.setattr(Look, "text", spy)
    stand.open().until("score")
    assert shown_in == {"attract", "position", "calibrate", "play", "score"}


def test_the_heat_map_is_hottest_where_the_eyes_stayed_longest():
    heat = density(np.array([(0.25, 0.75)] * 9 + [(0.8, 0.2)] * 2))
    assert np.unravel_index(heat.argmax(), heat.shape) == (32, 54)
    assert 0.2 < heat[102, 14] < 0.6 and heat[110, 60] < 0.01
    assert not density(np.empty((0, 2))).any()


def test_the_command_takes_its_file_and_traces_its_states(tmp_path):
    write_steps(tmp_path / "room.mp4")
    pygame.image.save(pygame.Surface((8, 4)), tmp_path / "logo.png")
    (tmp_path / "b.toml").write_text("camera='room.mp4'\ntracker='classic'\nlogo='logo.png'\nrecords='kept'")
    run = ["--headless", "--size", "256x144", "--seconds", "1.5", "--trace", str(tmp_path / "t.csv")]
    assert main(["booth", str(tmp_path / "b.toml"), *run]) == 0
    assert (tmp_path / "t.csv").read_text() == "time_s,state\n0.000,attract\n"
    assert "video has ended" in (tmp_path / "kept" / "booth.log").read_text()


WATCH_SOCKETS = """
import os, sys
def watch(event, args):
    if event.startswith(("socket.connect", "socket.send", "socket.getaddrinfo", "socket.bind", "urllib.")):
        with open(os.environ["SOCKET_LOG"], "a") as log:
            print(event, args, file=log)
sys.addaudithook(watch)
with open(os.environ["SOCKET_LOG"], "a") as log:
    print("watching", file=log)
"""


@needs_shared
def test_no_picture_is_stored_or_sent(tmp_path):
    """Every process is watched for sockets, and every folder it knows of for files."""
    home, hooks = tmp_path / "home", tmp_path / "hooks"
    for folder in (home, hooks):
        folder.mkdir()
    (hooks / "sitecustomize.py").write_text(WATCH_SOCKETS)
    places = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "GAZELING_HOME"), str(home))
    env = os.environ | places | {"PYTHONPATH": str(hooks), "SOCKET_LOG": str(hooks / "sockets")}
    env.pop("ORT_DISABLE_TELEMETRY", None)
    video = min((DATA / "gaze" / "zju_blink" / "vid").iterdir())
    (hooks / "b.toml").write_text("games = ['reach']\ntracker = 'classic'")
    run = [
        "booth",
        hooks / "b.toml",
        "--trace",
        hooks / "t.csv",
        "--headless",
        "--size=256x144",
        "--seconds=3",
    ]
    subprocess.run([sys.executable, ROOT / "main.py", *run, "--camera", video], cwd=home, env=env, check=True)
    with (hooks / "t.csv").open() as trace:
        assert [row["state"] for row in csv.DictReader(trace)][:2] == ["attract", "position"]
    watched = (hooks / "sockets").read_text().splitlines()
    assert set(watched) == {"watching"} and len(watched) >= 2
    kept = [path for path in home.rglob("*") if path.is_file() and path.suffix not in (".lock", ".claim")]
    assert sorted(path.suffix for path in kept) == [".csv", ".json", ".json", ".log"]
    assert all(len(path.read_text()) < 2000 for path in kept)
