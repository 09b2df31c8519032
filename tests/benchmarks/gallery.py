"""The booth's gallery: `python -m tests.benchmarks.gallery frames [--renderer gpu]`, or `soak [--visitors 200]`.

The camera's reports are simulated, with the four sample drawings held up in turn. Memory is read from /proc.
"""

import argparse
import os
import statistics
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pygame
import pytest

from game.booth.config import BoothConfig
from game.booth.records import Records
from game.booth.screens.booth import Booth
from game.booth.screens.gallery import MOST_DRAWINGS
from game.games.home.making import flipbook_of_drawing
from game.window import App, WindowOptions
from tests.benchmarks.soak import resident_mb
from tests.booth.stand import CHORD, Paper
from tests.camera.simulated import SimulatedLink, willing_look
from tests.puppet.samples import sample

NAMES = ("fish", "girl", "robot", "monster")
WARM_UP, FRAMES, ROUNDS = 240, 300, 3


@contextmanager
def booth_of(folder, options, config):
    with ExitStack() as stack:
        link = SimulatedLink().install(stack.enter_context(pytest.MonkeyPatch.context()))
        link.look, app = None, stack.enter_context(App(options))
        booth = stack.enter_context(
            closing(Booth(app, config, stack.enter_context(closing(Records(folder)))))
        )
        app.push(booth.attract())
        yield app, booth, link


def frame_ms(folder, options, books):
    """The window thread's mean processor time."""
    with booth_of(folder, options, BoothConfig(gallery=bool(books))) as (app, booth, _):
        for number in range(MOST_DRAWINGS if books else 0):
            booth.gallery.welcome(books[number % len(books)], "Amber Otter")
        app.step(WARM_UP)
        start_s = time.thread_time()
        app.step(FRAMES)
        return 1000 * (time.thread_time() - start_s) / FRAMES


def frames(folder, renderer):
    books = [flipbook_of_drawing(sample(name)) for name in NAMES]
    options = WindowOptions((1280, 720), headless=renderer == "software", seed=0, renderer=renderer)
    runs = [[frame_ms(folder, options, shown) for shown in ([], books)] for _ in range(ROUNDS)]
    plain_ms, full_ms = map(statistics.median, zip(*runs, strict=True))
    print(
        f"{renderer}: {plain_ms:.2f} ms with no gallery, {full_ms:.2f} with forty: {full_ms / plain_ms:.2f} times"
    )


def soak(folder, visitors):
    config = BoothConfig(games=("pond", "reach"), round_seconds=1, drawings=True, gallery=True)
    options = WindowOptions((320, 180), headless=True, seed=0, input="head")
    with booth_of(folder, options, replace(config, keepsakes=folder / "keepsakes")) as (app, booth, link):
        paper, memory = Paper(link), {}

        def until(state):
            end_s = app.time_s + 60
            while booth.state != state:
                assert app.time_s < end_s, f"stuck at {booth.state}"
                app._frame(45 if app.scene.ready else 1)

        for number in range(1, visitors + 1):
            puppet = sample(NAMES[number % len(NAMES)]).puppet
            # In a colour of its own, so that no cache can take it for another.
            tint = np.array([*np.random.default_rng(number).uniform(0.6, 1, 3), 1])
            paper.is_up, paper.puppet = (
                True,
                replace(puppet, picture=(puppet.picture * tint).astype(np.uint8)),
            )
            until("drawing")
            link.look = lambda: willing_look(app)
            until("position")
            paper.is_up = False
            until("score")
            for tile in booth.drawings.offers[: 2 if number % 5 == 0 else 1]:
                tile.choose()
            link.look = None
            app.press(pygame.K_n, CHORD)
            until("attract")
            app._frame(30)
            memory[number] = resident_mb(os.getpid())
            if number % 10 == 0:
                print(
                    f"{number} visitors: {memory[number]:.0f} MB, {len(booth.gallery.drawings)} shown",
                    flush=True,
                )
        half = max(visitors // 2, 1)
        growth = max(memory[number] for number in memory if number >= half) / memory[half] - 1
        print(
            f"Peak growth from visitor {half}: {growth:.1%}. Crashes: {booth._records.total('scene_crashes')}"
        )
        print("Keepsake files:", len(list(folder.glob("keepsakes/*"))))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=("frames", "soak"))
    parser.add_argument("--renderer", choices=("software", "gpu"), default="software")
    parser.add_argument("--visitors", type=int, default=200)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["GAZELING_HOME"] = home
        if args.part == "frames":
            frames(Path(home), args.renderer)
        else:
            soak(Path(home), args.visitors)


if __name__ == "__main__":
    main()
