"""Simulated players' scores in Reach, and what a frame costs: `python -m tests.benchmarks.reach`."""

import os
import time

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")

import numpy as np  # noqa: E402

from game.scenes.games.game import View  # noqa: E402
from game.scenes.games.reach.round import ReachRound  # noqa: E402
from game.scenes.games.rules import GAZE_ERROR, Terms  # noqa: E402
from game.scenes.games.scene import GameScene  # noqa: E402
from game.window import App  # noqa: E402
from game.window.options import WindowOptions  # noqa: E402
from tests.benchmarks.player import TICK_S, RandomPlayer, SimulatedPlayer, play  # noqa: E402

_SEEDS = range(8)
_FRAMES = 1200


def _scores(degrees):
    error = GAZE_ERROR * degrees / 3
    player = [
        play(ReachRound(Terms(error=error, seed=seed)), SimulatedPlayer(seed, error)) for seed in _SEEDS
    ]
    random = [play(ReachRound(Terms(error=error, seed=seed)), RandomPlayer(seed)) for seed in _SEEDS]
    print(
        f"{degrees} degrees: {np.mean(player):.0f} points (worst {min(player)}), "
        f"{np.mean(player) / np.mean(random):.1f} times a random pointer's {np.mean(random):.0f}"
    )


def _frames(size):
    with App(WindowOptions(headless=True, size=size, seed=0)) as app:
        scene, player, times = GameScene(app, "reach"), SimulatedPlayer(), []
        app.push(scene)
        app.step()
        scene.round.terms = Terms(error=GAZE_ERROR)
        sheet = app.surface.copy()
        for _ in range(_FRAMES):
            if point := player.point(scene.round):
                app.pointer.move_to(View(size).to_px(point))
            marks = [time.thread_time()]
            for job in (app.step, lambda: scene.draw(app.surface), lambda: sheet.blit(app.surface)):
                job()
                marks.append(time.thread_time())
            times.append(np.diff(marks) * 1000)
    (frame, draw, copy), (slow_frame, slow_draw, _) = np.quantile(times, (0.5, 0.99), axis=0)
    print(
        f"{size[0]}x{size[1]}: drawing {draw:.1f} ms (99%: {slow_draw:.1f}), a whole frame {frame:.1f} ms "
        f"(99%: {slow_frame:.1f}) of {1000 * TICK_S:.1f}; drawing is {draw / copy:.0f} copies of the window"
    )


def main():
    for degrees in (2, 3, 5):
        _scores(degrees)
    for size in ((1280, 720), (1920, 1080)):
        _frames(size)


if __name__ == "__main__":
    main()
