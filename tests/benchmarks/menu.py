"""How soon the menu's first frame shows, and how well its tiles can be chosen by a webcam's gaze."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from types import SimpleNamespace

from game.games.rules import GAZE_ERROR
from game.menu import MenuScene
from game.menu.preferences import SettingsScene
from game.window import App, WindowOptions
from tests.benchmarks.player import TICK_S, SimulatedPlayer
from tests.shared_data import ROOT
from tests.window.harness import Eyes

RUNS = 7
PLAYERS = 40
PATIENCE_S = 6

FIRST_FRAME = """
import os, sys, time
from game.window.display import Display
show = Display.show
def shown(display):
    show(display)
    print(time.process_time(), time.thread_time(), flush=True)
    os._exit(0)
Display.show = shown
from game.cli import main
main(sys.argv[1:])
"""
_BARE_WINDOW = """
import os, time, numpy, pygame
pygame.display.init()
pygame.display.set_mode((1280, 720))
pygame.display.flip()
print(time.process_time(), time.thread_time(), flush=True)
os._exit(0)
"""


def start_up(script, *words):
    """Wall, processor and window-thread seconds from starting Python to the first frame, with an empty cache."""
    with tempfile.TemporaryDirectory() as home:
        env = {
            **({} if "--renderer" in words else {"SDL_VIDEODRIVER": "dummy"}),
            **os.environ,
            "GAZELING_HOME": home,
            "PYGAME_HIDE_SUPPORT_PROMPT": "1",
        }
        began = time.perf_counter()
        run = subprocess.run([sys.executable, "-c", script, *words], cwd=ROOT, env=env, capture_output=True)
        return time.perf_counter() - began, *map(float, run.stdout.split())


def choose_by_gaze(app, seed, wanted):
    """Which tile a player who stares at `wanted` selects, if any, and how long that takes."""
    ui, chosen = app.scene.ui, []
    for tile in ui.widgets:
        tile.on_press = lambda tile=tile: chosen.append(tile)
    eyes, player = Eyes(app, error_px=GAZE_ERROR), SimulatedPlayer(seed)
    ui.reset()
    app.pointer._spent_at = None
    for tick in range(int(PATIENCE_S / TICK_S)):
        eyes.look(player.point(SimpleNamespace(aim=lambda: wanted.rect.center)))
        app.pointer.update(0, TICK_S)
        ui.update(TICK_S)
        if chosen:
            return chosen[0], tick * TICK_S
    return None, PATIENCE_S


def main():
    commands = {"bare pygame window": (_BARE_WINDOW,), "menu": (FIRST_FRAME,)}
    runs = [{name: start_up(*command) for name, command in commands.items()} for _ in range(RUNS)]
    medians = {name: [statistics.median(run[name][n] for run in runs) for n in (0, 1)] for name in commands}
    print(f"{'first frame':<20}{'wall s':>8}{'CPU s':>8}{'CPU ratio':>11}")
    for name, (wall_s, cpu_s) in medians.items():
        print(f"{name:<20}{wall_s:>8.2f}{cpu_s:>8.2f}{cpu_s / medians['bare pygame window'][1]:>11.1f}")

    report_tiles()


def report_tiles():
    print(f"\n{'by gaze':<20}{'right':>8}{'wrong':>8}{'none':>8}{'median s':>10}")
    with tempfile.TemporaryDirectory() as home:
        os.environ["GAZELING_HOME"] = home
        with App(WindowOptions(headless=True, seed=0)) as app:
            Eyes(app, error_px=GAZE_ERROR)
            app.push(menu := MenuScene(app))
            app.step(2)
            report_row(app, "the menu", menu.ui.widgets)
            app.push(SettingsScene(app, menu.pond))
            report_row(app, "settings", app.scene.ui.widgets)


def report_row(app, name, tiles):
    tries = [(tile, *choose_by_gaze(app, seed, tile)) for tile in tiles for seed in range(PLAYERS)]
    times_s = [time_s for tile, chosen, time_s in tries if chosen is tile]
    right, none = len(times_s) / len(tries), sum(each[1] is None for each in tries) / len(tries)
    print(f"{name:<20}{right:>8.0%}{1 - right - none:>8.0%}{none:>8.0%}{statistics.median(times_s):>10.1f}")


if __name__ == "__main__":
    main()
