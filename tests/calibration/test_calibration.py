import functools
import http.server
import math
import os
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace

import pygame
import pytest

from game.calibration import CalibrationScene, steer_by, use_gaze
from game.calibration.offer import OfferStep
from game.calibration.result import ResultStep, Sitting
from game.calibration.targets import TargetStep
from game.camera.faults import Fault
from game.cli import main
from game.pointer.gaze_profiles import profile_path, read_profile, save_profile
from game.ui.dialogs import Card
from game.ui.widgets import Button
from game.window import App, Scene
from game.window.options import WindowOptions
from inference.gaze import Calibration
from inference.gaze.calibration import FIVE_POINTS
from inference.gaze.face_models import models_present
from tests.camera.simulated import SimulatedLink, nose_at, run_until, target_on_display
from tests.camera.stand_in import Director
from tests.camera.videos import write_steps
from tests.shared_data import DATA, ROOT, needs_face_models, needs_shared

SIZE = (320, 180)


@pytest.fixture
def link(monkeypatch):
    return SimulatedLink().install(monkeypatch)


@pytest.fixture
def app(link):
    with App(WindowOptions(size=SIZE, headless=True, seed=0)) as app:
        app.push(Scene(app))
        link.look = lambda: target_on_display(app)
        yield app


def calibrate(app, sitting=None):
    app.push(CalibrationScene(app, sitting))
    return run_until(app, lambda: app.depth == 1, 60)


def press(app, label):
    (button,) = (b for b in app.scene.buttons if label in (b.text() if callable(b.text) else b.text))
    app.click(button.rect.center)
    app.step()


def steered_to(app, link, point):
    link.look = point
    app.step(40)
    return app.pointer.position


def test_a_newcomer_is_calibrated_without_a_click_and_then_steers(app, link):
    app.push(CalibrationScene(app))
    run_until(app, lambda: isinstance(app.scene, TargetStep), 2)
    assert run_until(app, lambda: isinstance(app.scene, ResultStep), 12) > 9
    run_until(app, lambda: app.depth == 1, 5)
    assert read_profile("default")["classic"].error < 0.03
    assert steered_to(app, link, (0.25, 0.75)) == pytest.approx((80, 135), abs=8)
    assert app.pointer.device == "gaze" and not link.previewing


def test_a_profile_made_in_one_window_is_right_in_another(app, link, monkeypatch):
    monkeypatch.setattr(app.display, "_screen", lambda: (-20, -10, 360, 200))
    calibrate(app, Sitting("desk", points=9))
    monkeypatch.setattr(app.display, "_screen", lambda: (-300, -150, 640, 360))
    assert steered_to(app, link, (0.75, 0.75)) == pytest.approx((180, 120), abs=12)
    assert profile_path("desk").exists() and not profile_path("default").exists()


def test_a_poor_calibration_is_retried_once_and_replaces_no_good_one(app, link):
    calibrate(app)
    saved, good = profile_path("default").read_bytes(), app.pointer.gaze.pointer.calibration.weights
    link.look, sitting = (0.5, 0.5), Sitting("default")
    calibrate(app, sitting)
    assert sitting.tries == 2 and sitting.outcome.startswith("Poor")
    assert profile_path("default").read_bytes() == saved
    assert app.pointer.gaze.pointer.calibration.weights is good


def test_two_poor_calibrations_lead_to_head_pointing_without_a_click(app, link):
    link.look = (0.5, 0.5)
    calibrate(app)
    link.pose = nose_at((0.8, 0.3))
    app.step(40)
    assert app.pointer.device == "head" and app.pointer.position == pytest.approx((256, 54), abs=12)
    assert not profile_path("default").exists()


@pytest.mark.parametrize("device", ["gaze", "head"])
def test_a_saved_profile_or_the_head_starts_with_one_look(app, link, device):
    player = link.player
    save_profile("default", Calibration.fit(map(player.look, FIVE_POINTS), FIVE_POINTS))
    link.look, link.pose = (0.7, 0.6), nose_at((0.3, 0.4))
    steer_by(app, device)
    assert run_until(app, lambda: app.depth == 1, 4) > 1
    app.step(30)
    assert app.pointer.device == device and app.pointer.position == pytest.approx((160, 90), abs=4)


def test_a_newcomer_may_skip_the_targets(app, link):
    app.push(CalibrationScene(app))
    press(app, "Start with one look")
    run_until(app, lambda: app.depth == 1, 3)
    x, y = steered_to(app, link, (0.8, 0.2))
    assert x > 220 and y < 70 and not profile_path("default").exists()


def test_without_a_camera_the_mouse_steers_until_it_returns(app, link):
    link.fault = Fault.BUSY
    assert calibrate(app) < 3
    app.pointer.move_to((12, 34))
    app.step()
    assert app.pointer.position == (12, 34) and "busy" in app.pointer.status
    link.fault = None
    run_until(app, lambda: isinstance(app.scene, CalibrationScene), 3)


@pytest.mark.parametrize("key", [pygame.K_F2, pygame.K_c])
def test_a_key_recentres_with_one_look(app, link, key):
    calibrate(app)
    link.look = (0.7, 0.6)
    app.press(key)
    app.step()
    assert run_until(app, lambda: app.depth == 1, 3) > 0
    assert steered_to(app, link, (0.7, 0.6)) == pytest.approx((160, 90), abs=3)


def test_the_offer_downloads_nothing_unasked(app, monkeypatch):
    monkeypatch.setattr("game.core.jobs.Jobs.start", pytest.fail)
    use_gaze(app)
    app.push(OfferStep(app, app.pop))
    run_until(app, lambda: app.depth == 1, 16)


@needs_face_models
def test_one_click_fetches_the_models_and_switches_tracker(app, link, monkeypatch, tmp_path):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=os.environ["GAZELING_MODELS"])
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        monkeypatch.setenv("GAZELING_MODELS_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GAZELING_MODELS", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        use_gaze(app)
        app.push(OfferStep(app, app.pop))
        monkeypatch.setattr("game.pointer.gaze.models_present", models_present)
        press(app, "Download")
        app.scene.offer.job.wait()
        app.step()
        server.shutdown()
    assert app.depth == 1 and app.pointer.gaze.pointer.tracker == "precise"
    assert [order.name for order in link.orders] == ["RELOAD_TRACKER"]


def test_calibrate_says_why_it_saved_nothing(link, capsys):
    link.fault = Fault.ENDED
    assert main(["calibrate", "--headless", "--size", "320x180"]) == 1
    assert "No profile was saved. The camera's video has ended" in capsys.readouterr().err


@needs_shared
@pytest.mark.parametrize(
    ("tracker", "reach"), [pytest.param("precise", 0.13, marks=needs_face_models), ("classic", 0.2)]
)
def test_a_real_face_calibrates_and_the_sprite_arrives_where_it_looks(tmp_path, tracker, reach):
    from game.render import SteeredSprite
    from game.textures.shipped import koi

    size = (394, 526)
    with closing(Director(tmp_path, rate_hz=8)) as director:
        options = WindowOptions(size=size, headless=True, seed=0, camera=director.source, tracker=tracker)
        with App(options) as app:
            app.push(Scene(app))
            app.push(CalibrationScene(app))
            run_until(app, lambda: app.depth == 1, 20, lambda: director.show(look=target_on_display(app)))
            assert tracker in read_profile("default")
            fish = SteeredSprite(koi(), (200, 260), controller="distance")
            for look in ((0.3, 0.2), (0.7, 0.8), (0.9, 0.4)):
                director.show(look=look)
                app.step(40)
                for _ in range(480):
                    fish.update(app.pointer.position, 1 / 60)
                x, y = fish.rect.center
                assert math.dist((x / size[0], y / size[1]), look) < reach


def test_a_headless_gaze_run_is_repeatable_and_keeps_cv2_out_of_the_window(tmp_path):
    real = DATA / "gaze" / "zju_blink" / "vid"
    video = min(real.iterdir()) if real.is_dir() else write_steps(tmp_path / "room.mp4")
    script = (
        "import sys; from game.cli import main\n"
        "for trace in sys.argv[2:]:\n"
        "    assert main(['play', '--seed', '1', "
        "'--input', 'gaze', '--tracker', 'classic', '--camera', sys.argv[1], '--headless',"
        " '--size', '320x180', '--seconds', '1', '--transitions', 'cut', '--trace', trace]) == 0\n"
        "assert 'cv2' not in sys.modules"
    )
    traces = [tmp_path / "a.csv", tmp_path / "b.csv"]
    subprocess.run([sys.executable, "-c", script, video, *traces], cwd=ROOT, check=True, timeout=300)
    assert traces[0].read_text() == traces[1].read_text()
    assert len(traces[0].read_text().splitlines()) == 61


@pytest.mark.parametrize("asked", [False, True], ids=["on the screen", "in a dialog"])
def test_an_uncalibrated_gaze_steers_but_cannot_choose_quit(app, link, asked):
    source = use_gaze(app)
    if asked:
        app.scene.ui.dialog = Card(app.scene.ui, "Leave?", Button("Quit", app.quit))
    else:
        app.scene.ui.add(Button("Quit", app.quit)).rect = pygame.Rect((0, 0), SIZE)
    source.pointer.recentre([link.player.look((0.5, 0.5))])
    app.step(150)
    assert app.running and app.pointer.device == "gaze" and bool(source.moving_choices.tiles) == asked
    source.pointer.use(Calibration.from_look([link.player.look((0.5, 0.5))]))
    app.step(150)
    assert not app.running


def test_the_head_is_centred_once_the_permission_prompt_is_answered(app, link):
    link.fault = Fault.MISSING_OR_DENIED
    steer_by(app, "head")
    run_until(app, lambda: app.depth == 1, 3)
    link.fault, link.pose = None, nose_at((0.9, 0.1))  # still turned to the prompt
    run_until(app, lambda: app.depth == 2, 3)
    link.pose = nose_at((0.3, 0.4))
    run_until(app, lambda: app.depth == 1, 4)
    app.step(200)
    assert app.depth == 1 and app.pointer.position == pytest.approx((160, 90), abs=4)


@pytest.mark.parametrize(("case", "looks"), [("home", 7), ("booth", 5), ("headless", 5), ("poor", 5)])
def test_what_the_map_learns_in_play_is_saved_only_for_a_good_map_at_home(app, link, case, looks):
    save_profile("default", Calibration.fit(map(link.player.look, FIVE_POINTS), FIVE_POINTS))
    app.locked = case == "booth"
    steer_by(app, "gaze")
    gaze = app.pointer.gaze.pointer
    for point in ((0.3, 0.3), (0.7, 0.6)):
        gaze.learn([link.player.look(point)], point)
    if case == "poor":
        gaze.use(replace(gaze.calibration, error=0.3))
    app.options = replace(app.options, headless=case == "headless")
    app.stop_gaze()
    assert read_profile("default")["classic"].looks == looks
