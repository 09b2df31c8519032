"""Each game's frame times while eyes are tracked."""

import argparse
import os
import tempfile
import time
from pathlib import Path

import av
import numpy as np

from game.calibration import use_gaze
from game.games.catalogue import GAMES, open_game
from game.games.game import FieldView
from game.games.rules import GAZE_ERROR
from game.games.scene import GameScene
from game.pointer.source import PointerSample
from game.window import App, WindowOptions
from game.window.clock import Pacer
from tests.benchmarks.player import TICK_S, SimulatedPlayer
from tests.shared_data import DATA
from tests.window.harness import Blank

SIZES = ((1280, 720), (1920, 1080))
BUDGET_MS = 16.7
# A short run starts this far into the round, where the school is full and the most is on screen.
BUSY_FROM_S = 24


class TrackedButSimulated:
    """Runs the real camera worker and tracker, but steers by the simulated player: a video cannot play."""

    status = ""

    def __init__(self, app):
        self._app, self.real = app, use_gaze(app)
        self.player = SimulatedPlayer()
        self.frames_with_eyes = 0

    def read(self, time_s):
        self.real.read(time_s)
        self.frames_with_eyes += len(self.real.pointer.fresh)
        view, playing = FieldView(self._app.size), getattr(self._app.scene, "round", None)
        point = self.player.point(playing) if playing else None
        return PointerSample(point and view.to_px(point), GAZE_ERROR.scaled(view.scale))

    def confirm(self, point):
        pass

    def close(self):
        self.real.close()


def film_a_face(path):
    from tests.gaze.recordings import cleardepth

    shots = cleardepth("full", slice(0, 90))
    with av.open(str(path), "w") as video:
        stream = video.add_stream("mpeg4", rate=30, options={"b": "4M"})
        stream.codec_context.height, stream.codec_context.width = shots[0].frame.shape[:2]
        for shot in shots:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(shot.frame, "bgr24")))
        video.mux(stream.encode())
    return path


def loaded(app, name):
    """The game, with its in-betweens painted."""
    game = open_game(name)
    game.load(app)
    while not game.ready:
        time.sleep(0.05)
    return game


def time_frames(app, seconds):
    """Wall and processor milliseconds for each frame's events, update, drawing and flip, paced at 60 Hz."""
    pacer, times = Pacer(), []
    while len(times) < seconds / TICK_S and not getattr(app.scene, "result", None):
        pacer.wait()
        began = time.perf_counter(), time.thread_time()
        app.step()
        times.append((time.perf_counter() - began[0], time.thread_time() - began[1]))
    return np.array(times).T * 1000


def report_frames(size, games, camera, seconds):
    with App(WindowOptions(size=size, seed=0, camera=camera, loop_camera=True)) as app:
        gaze = app.pointer.gaze = TrackedButSimulated(app)
        app.push(Blank(app))
        for _ in range(60):
            if gaze.frames_with_eyes < 10:
                bare_ms = np.median(time_frames(app, 0.5)[0])
        for name, game in games.items():
            game.app, gaze.player = app, SimulatedPlayer()
            app.replace(scene := GameScene(app, name, game=game))
            app.step()
            while seconds < BUSY_FROM_S and scene.round.time_s < BUSY_FROM_S:
                game.update(scene.round, scene.round.step(gaze.player.point(scene.round), TICK_S), TICK_S)
            time_frames(app, 0.5)
            gaze.frames_with_eyes, began_s = 0, time.perf_counter()
            wall, processor = time_frames(app, seconds)
            tracked = gaze.frames_with_eyes / (time.perf_counter() - began_s)
            print(
                f"{name:<8}{'{}x{}'.format(*size):<11}{len(wall):>7}"
                f"{np.median(wall):>8.1f}{np.percentile(wall, 99):>8.1f}"
                f"{np.mean(wall < BUDGET_MS):>9.1%}{np.percentile(processor, 99):>9.1f}"
                f"{np.median(wall) / bare_ms:>8.0f}{tracked:>8.0f} {gaze.real.pointer.tracker}"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8, help="to time each game for; 60 is a whole round")
    parser.add_argument("--camera", help="a camera's index or a video of a face; the default needs ../shared")
    args = parser.parse_args()
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")) and Path("/proc").is_dir():
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as home:
        os.environ["GAZELING_HOME"] = home
        with App(WindowOptions(headless=True, seed=0)) as app:
            games = {name: loaded(app, name) for name in GAMES}
        if args.camera or DATA.is_dir():
            camera = args.camera or film_a_face(Path(home) / "face.mp4")
            camera = int(camera) if str(camera).isdigit() else Path(camera)
            print(
                f"\n{'frame, ms':<19}{'frames':>7}{'median':>8}{'99%':>8}"
                f"{'in 16.7':>9}{'CPU 99%':>9}{'x bare':>8}{'eyes/s':>8}"
            )
            for size in SIZES:
                report_frames(size, games, camera, args.seconds)
        for game in games.values():
            game.close()


if __name__ == "__main__":
    main()
