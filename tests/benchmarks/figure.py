"""What drawing a character costs, beside a rescale of the window: `python -m tests.benchmarks.figure [MODEL...]`."""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame  # noqa: E402

from game.character.heroine import HEROINE  # noqa: E402
from game.character.opening import load_character  # noqa: E402
from game.menu import tools
from game.render.figure import View, draw_figure, draw_shadow, render_figure  # noqa: E402
from game.window import App  # noqa: E402
from game.window.options import WindowOptions  # noqa: E402
from inference.animation.control_edits import pinned  # noqa: E402
from inference.animation.curves import Curves  # noqa: E402
from inference.animation.keys import Project  # noqa: E402
from inference.animation.ready_animations import run  # noqa: E402
from tests.gltf.samples import person, saved  # noqa: E402


def median_ms(draw, poses):
    times = []
    for index, pose in enumerate(poses):
        start = time.thread_time()
        draw(pose, index * 360 / len(poses))
        times.append(time.thread_time() - start)
    return 1000 * statistics.median(times)


def studio_ms(character=None):
    """Whole frames of the studio at 1280x720, with three views and both onion skins."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["GAZELING_HOME"] = home
        with App(WindowOptions(headless=True)) as app:
            studio = tools.studio(app, None, character)
            app.push(studio)
            editor = studio.editor
            editor.add_ready_animation("run", run())
            poses = list(editor.curves.poses()) * 4
            app.step(30)

            def frames(change):
                return median_ms(lambda *args: (change(*args), app.step()), poses)

            def drag(pose, _):
                editor.set_controls(pinned(editor.key.controls, "l_wrist", pose.rig["l_wrist"]), "drag")

            return {
                "studio frame, at rest": frames(lambda *_: None),
                "studio frame, dragging a wrist": frames(drag),
                "studio frame, orbiting": frames(
                    lambda _, yaw: setattr(studio.viewports.orbit, "yaw_deg", yaw)
                ),
                "studio frame, playing": frames(
                    lambda *_: setattr(editor, "playing", True) or editor.advance(1)
                ),
            }


def main():
    project = Project({"run": run()})
    poses = list(Curves(run(), project.skeleton).poses()) * 4
    window = pygame.Surface((1280, 720))

    def view(yaw_deg, height_px):
        return View(
            yaw_deg, 10, height_px / HEROINE.height_m(project.skeleton), (0.7 * height_px, 1.1 * height_px)
        )

    cases = {
        "baseline: smoothscale 1280x720 to half": lambda *_: pygame.transform.smoothscale(window, (640, 360)),
        "live, 500 px": lambda pose, yaw: draw_figure(window, pose, view(yaw, 500)),
        "live, 200 px": lambda pose, yaw: draw_figure(window, pose, view(yaw, 200)),
        "shadow, 500 px": lambda pose, yaw: draw_shadow(window, pose, view(yaw, 500)),
        "fine, 500 px": lambda pose, yaw: draw_figure(window, pose, view(yaw, 500), fine=True),
        "baked, 200 px": lambda pose, yaw: render_figure(pose, view(yaw, 200), (280, 240)),
    }
    times = {name: median_ms(draw, poses) for name, draw in cases.items()} | studio_ms()
    with tempfile.TemporaryDirectory() as folder, patch("inference.posing.mannequin._AROUND", 74):
        for path in (saved(person(), Path(folder) / "mannequin.glb"), *map(Path, sys.argv[1:])):
            character = load_character(path)
            label = f"dragging {path.stem}, {character.figure.model.mesh.triangles.shape[1]:,} triangles"
            times[label] = studio_ms(character)["studio frame, dragging a wrist"]
    print(f"{'':46}{'ms':>7}{'ratio':>7}")
    for name, ms in times.items():
        print(f"{name:46}{ms:7.1f}{ms / next(iter(times.values())):7.1f}")


if __name__ == "__main__":
    main()
