"""What a frame costs the window's thread on each back end, at two sizes, and how soon the first one shows.

It needs a display of 2560x1440: `xvfb-run -s "-screen 0 2560x1440x24" python -m tests.benchmarks.drawing`.
"""

import argparse
import os
import tempfile
import time
from contextlib import ExitStack

import numpy as np

from game.games.catalogue import GAMES
from game.games.game import FieldView
from game.games.scene import GameScene
from game.menu import MenuScene, tools
from game.window import App, WindowOptions
from inference.animation.ready_animations import run
from tests.benchmarks.games import BUSY_FROM_S, loaded
from tests.benchmarks.menu import FIRST_FRAME, start_up
from tests.benchmarks.player import TICK_S, SimulatedPlayer

SIZES = ((1280, 720), (2560, 1440))
SCREENS = ("menu", *GAMES, "studio", "studio, playing")
STARTS = 7


def open_screen(app, name):
    """Returns what the user does before each frame."""
    if name in GAMES:
        game, player, view = loaded(app, name), SimulatedPlayer(), FieldView(app.size)
        app.push(scene := GameScene(app, name, game=game))
        app.step()
        while scene.round.time_s < BUSY_FROM_S:
            game.update(scene.round, scene.round.step(player.point(scene.round), TICK_S), TICK_S)
        return lambda: app.pointer.move_to(view.to_px(player.point(scene.round) or scene.round.aim()))
    app.push(scene := MenuScene(app) if name == "menu" else tools.studio(app))
    if name == "studio, playing":
        scene.editor.add_ready_animation("run", run())
        scene.editor.playing = True
    return lambda: app.pointer.move_to(
        (np.multiply(app.size, 0.5 + 0.3 * np.sin(np.multiply((2, 3), app.time_s)))).tolist()
    )


def frame_ms(renderer, name, warm_frames, frames):
    """The mean at each size for events, update, drawing and showing.

    The two windows take turns, so that both meet the same machine. The runs are exact: no picture is skipped.
    """
    with ExitStack() as stack:
        options = (WindowOptions(size=size, seed=0, renderer=renderer, traced=True) for size in SIZES)
        apps = [stack.enter_context(App(each)) for each in options]
        acts, spent_s = [open_screen(app, name) for app in apps], []
        for _ in range(warm_frames + frames):
            for app, act in zip(apps, acts, strict=True):
                act()
                began_s = time.thread_time()
                app.step()
                spent_s.append(time.thread_time() - began_s)
    return 1000 * np.reshape(spent_s, (-1, len(SIZES)))[warm_frames:].mean(axis=0)


def report_first_frames():
    starts = [
        [start_up(FIRST_FRAME, "--renderer", each) for each in ("software", "gpu")] for _ in range(STARTS)
    ]
    software, gpu = np.median(starts, axis=0)
    print(f"\n{'first frame, s':<18}{'software':>10}{'gpu':>10}{'ratio':>8}   (target: 1.2)")
    for name, before, after in zip(("wall", "all threads", "window thread"), software, gpu, strict=True):
        print(f"{name:<18}{before:>10.2f}{after:>10.2f}{after / before:>8.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--renderers", nargs="*", default=("gpu", "software"))
    parser.add_argument("--screens", nargs="*", default=SCREENS, choices=SCREENS)
    parser.add_argument("--warm", type=int, default=20)
    parser.add_argument("--frames", type=int, default=40)
    parser.add_argument("--no-start", action="store_true", help="skip the first frame")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("GAZELING_HOME", home)
        os.environ["SDL_AUDIODRIVER"] = "dummy"
        for renderer in args.renderers:
            print(
                f"\n{renderer + ', ms':<18}{'1280x720':>10}{'2560x1440':>10}{'ratio':>8}   (target on the GPU: 1.3)"
            )
            for name in args.screens:
                small, large = frame_ms(renderer, name, args.warm, args.frames)
                print(f"{name:<18}{small:>10.2f}{large:>10.2f}{large / small:>8.2f}", flush=True)
    if not args.no_start:
        report_first_frames()


if __name__ == "__main__":
    main()
