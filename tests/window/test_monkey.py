"""No screen crashes, whatever is done to it. To add one, add a line to SCREENS.

MONKEY_SEEDS=20 tries more seeds, and MONKEY_FRAMES=2000 stays longer.
"""

import os
import re
from contextlib import ExitStack, closing
from pathlib import Path
from unittest import mock

import pygame
import pytest

from game.booth.config import BoothConfig
from game.booth.records import Records
from game.booth.screens.booth import Booth
from game.calibration import CalibrationScene, RecentreScene, steer_by, use_gaze
from game.calibration.offer import OfferStep
from game.clips import SheetOptions, load_clip
from game.clips.exports import export_clip
from game.clips.subject import cutter
from game.games.reach.live import LivePosingScene
from game.games.scene import GameScene
from game.menu import MenuScene, tools
from game.menu.pond_drawing import open_home
from game.menu.preferences import SettingsScene
from game.menu.your_drawing import YourDrawingScene
from game.textures.feel import Feel, save_feel
from game.tools.explain.scene import ExplainScene
from game.tools.inbetween_editor.scene import InbetweenEditorScene
from game.tools.lab.chooser.scene import ChooserScene
from game.tools.play import PlayScene
from game.tools.studio.painting import PaintingScene
from game.window import App, Scene, WindowOptions
from game.window.letter_keys import FUNCTION_KEYS
from tests.camera.simulated import SimulatedLink, target_on_display
from tests.clips.samples import save, sheet_of, walker, walker_clip
from tests.puppet.samples import sample
from tests.subject.filming import ByColour, boxed, filmed
from tests.window.monkey import SIZES, Cage, Monkey

CLIP, SHEET, WAYS = Path("walker.gif"), Path("sheet.png"), Path("ways.png")
_STRAY_FRAMES = 12  # spent on a screen that this one opened, before coming back


def _until(app, condition):
    """A willing player sits still, and nothing is drawn."""
    for _ in range(3600):
        if condition():
            return app.scene
        app._tick()
    pytest.fail(f"still in {type(app.scene).__name__}")


def _calibration(app, step):
    app.push(CalibrationScene(app, offer=False))
    return _until(app, lambda: type(app.scene).__name__ == step)


def _booth(app, state):
    records = app.closing.enter_context(closing(Records(Path("booth"))))
    config = BoothConfig(games=("reach",), round_seconds=1)
    booth = app.closing.enter_context(closing(Booth(app, config, records)))
    app.on_error = None  # the booth would recover, and hide the crash
    app.push(booth.attract())
    return _until(app, lambda: booth.state == state)


def _chooser(app):
    app.closing.enter_context(mock.patch.object(cutter, "Network", ByColour))
    clip, alphas = filmed(count=3)
    export_clip(clip, Path("filmed"), force=True)
    return ChooserScene(app, (Path("filmed").absolute(), SheetOptions()), boxed(alphas), lambda choice: None)


# How to open each screen, and how many frames it gets.
SCREENS = {
    "menu": (MenuScene, 40),
    "settings": (lambda app: SettingsScene(app, MenuScene(app).pond), 40),
    "pond": (lambda app: GameScene(app, "pond", seconds=1), 70),
    "meadow": (lambda app: GameScene(app, "meadow", CLIP, seconds=1), 70),
    "reach": (lambda app: GameScene(app, "reach", seconds=1), 70),
    "river": (lambda app: GameScene(app, "river"), 30),
    "home": (open_home, 60),
    "explain": (ExplainScene, 15),
    "play": (lambda app: PlayScene(app, feel=Feel(transitions="fade"), sprites=3), 50),
    "play a clip": (lambda app: PlayScene(app, CLIP), 60),
    "lab": (lambda app: tools.lab(app, SHEET), 300),
    "chooser": (_chooser, 80),
    "lab on the ground": (lambda app: tools.lab(app, WAYS), 60),
    "play on the ground": (lambda app: PlayScene(app, WAYS, sprites=2), 30),
    "desk": (lambda app: InbetweenEditorScene(app, load_clip(CLIP)), 120),
    "studio": (tools.studio, 200),
    "painting": (lambda app: PaintingScene(app, Path("keys"), tools.lab), 10),
    "puppet studio": (lambda app: tools.studio(app, None, sample("monster")), 25),
    "rig editor": (lambda app: tools.rig_editor(app, None, sample("girl").puppet), 60),
    "your drawing": (YourDrawingScene, 15),
    "live posing": (LivePosingScene, 30),
    "offer": (lambda app: use_gaze(app) and OfferStep(app, app.pop), 30),
    "mirror": (lambda app: CalibrationScene(app, offer=False), 30),
    "targets": (lambda app: _calibration(app, "_WholeDisplay"), 30),
    "result": (lambda app: _calibration(app, "ResultStep"), 30),
    "recentre": (RecentreScene, 20),
    "head": (lambda app: steer_by(app, "head") or app.scene, 30),
    **{
        f"booth {state}": (lambda app, state=state: _booth(app, state), 20)
        for state in ("attract", "position", "calibrate", "play", "score")
    },
}


@pytest.fixture
def cage(tmp_path, monkeypatch):
    export_clip(walker_clip(), tmp_path / CLIP)
    save(tmp_path / SHEET, sheet_of(walker(8), 4))
    for path in (CLIP, SHEET):
        save_feel(tmp_path / path, Feel(transitions="fade"))
    save(tmp_path / WAYS, sheet_of(walker(12), 3))
    sheet = SheetOptions(directions="S,W,E,N")
    save_feel(tmp_path / WAYS, Feel(transitions="fade", motion="ground", sheet=sheet))
    (tmp_path / "path.csv").write_text("time_s,x,y\n0,20,30\n1,200,100\n")
    (tmp_path / "empty.png").touch()
    return Cage(tmp_path, monkeypatch)


def _clashes(scene):
    """The letters in the screen's help that the window takes for a function key."""
    listed = {
        word for keys, _ in scene.keys if not re.search(r"F\d", keys) for word in re.split("[ ,/]", keys)
    }
    return listed & {pygame.key.name(key).upper() for key in FUNCTION_KEYS}


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEY_SEEDS", "1"))))
@pytest.mark.parametrize("name", SCREENS)
def test_a_monkey_cannot_crash(name, seed, cage, monkeypatch):
    open_screen, frames = SCREENS[name]
    link = SimulatedLink().install(monkeypatch)
    with ExitStack() as stack, App(WindowOptions(size=SIZES[1], seed=seed)) as app:
        app.closing = stack
        link.look = lambda: target_on_display(app, (0.3, 0.4))
        monkey, screen, strayed = Monkey(app, cage, f"{name} {seed}"), None, 0
        for _ in range(int(os.environ.get("MONKEY_FRAMES", frames))):
            if not app.running and app.locked:
                break
            if (
                screen is None
                or not app.running
                or (strayed > _STRAY_FRAMES or app.depth == 1)
                and not app.locked
            ):
                app.running = True
                app.reset(Scene(app))
                app._frame(0)
                screen = open_screen(app)
                if screen is not app.scene:
                    app.push(screen)
            monkey.act()
            strayed = 0 if app.scene is screen else strayed + 1
            assert not _clashes(app.scene)
