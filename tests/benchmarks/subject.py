"""Filmed subjects: J, steering, the wait for a first sprite, and length. Needs Linux, and the model.

python -m tests.benchmarks.subject [box] [none] [steering] [wait] [length]
"""

import argparse
import multiprocessing
import os
import resource
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from game.clips import load_clip
from game.clips.excerpts import excerpt
from game.clips.exports import export_clip
from game.clips.subject.choice import SubjectChoice
from game.render.sizing import fitting_scale
from game.textures.analysis.cached import texture_for
from game.textures.analysis.matted import matted_clip
from game.textures.feel import Feel
from game.textures.texture import Texture
from game.tools.play.opening import open_clip
from inference.subject.marks import Mark
from tests.benchmarks.steering_trial import HEADER, row, trial
from tests.shared_data import DATA
from tests.subject.filming import overlap

HANDHELD, FILMED = DATA / "clips" / "handheld", DATA / "clips" / "filmed"
CLIPS = ("camel", "bear", "goat", "lucia", "dog", "libby")
ROOM, TARGETS, HELD_S, REACHED_PX = (1280, 720), 20, 12, 100


def true_masks(name):
    return {int(path.stem): cv2.imread(str(path), 0) > 0 for path in sorted((HANDHELD / name).glob("*.png"))}


def with_box(name):
    box = tuple(map(float, cv2.boundingRect(true_masks(name)[0].view(np.uint8))))
    return Feel(cutout="subject", subject=SubjectChoice((Mark(0, box),)))


def analysed(path, feel):
    """Seconds of processor time, and the peak in GB."""
    start_s = time.process_time()
    texture_for(load_clip(path), feel)
    return time.process_time() - start_s, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def apart(function, *arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def quality(boxed):
    print("With a box" if boxed else "With none")
    scores = []
    for name in CLIPS:
        start_s, feel = time.process_time(), with_box(name) if boxed else Feel()
        matted = matted_clip(load_clip(HANDHELD / f"{name}.mp4"), feel, lambda *_: None).frames
        took_s = time.process_time() - start_s
        truth = list(true_masks(name).items())[1:]
        scores.append(np.mean([overlap(matted[at][..., 3] > 127, mask) for at, mask in truth]))
        print(f"{name:6} J {scores[-1]:.3f} {took_s / len(matted):6.2f} s a frame", flush=True)
    print(f"all    J {np.mean(scores):.3f}")


def steering(paths):
    """With no options."""
    print(f"{'':13} moves {HEADER}  of  filmed turns")
    for path in paths:
        texture = texture_for(load_clip(path), Feel())
        score = trial(
            texture, "lookahead", ROOM, REACHED_PX, TARGETS, HELD_S, scale=fitting_scale(texture, ROOM)
        )
        print(
            f"{path.stem:13} {texture.side.moves} {row(score)} {len(texture):3} {score.filmed_turns:13.0%}",
            flush=True,
        )


class Steerable(Exception):
    pass


def first_sprite(path):
    """The seconds of processor time that a new worker of `play` takes to hand over a texture, with an empty cache."""

    def stop_at_a_texture(found):
        if isinstance(found, Texture):
            raise Steerable

    with tempfile.TemporaryDirectory() as home, suppress(Steerable):
        os.environ["GAZELING_HOME"] = home
        open_clip(path, Feel(), lambda *_: None, stop_at_a_texture, grows=True)
    return time.process_time()


def wait(paths):
    for path in paths:
        start_s = time.perf_counter()
        took_s = apart(first_sprite, path)
        print(
            f"{path.stem:13} {took_s:5.1f} s of processor time, {time.perf_counter() - start_s:5.1f} s by the clock"
        )


def length(folder):
    """The camel's first frames, and the same played to and fro for ten times as long."""
    clip, results = load_clip(HANDHELD / "camel.mp4"), []
    for count in (30, 300):
        path = Path(folder) / f"{count}.mp4"
        export_clip(excerpt(clip, [29 - abs(at % 58 - 29) for at in range(count)]), path)
        results.append(apart(analysed, path, with_box("camel")))
        print("{} frames: {:.1f} s, {:.2f} GB".format(count, *results[-1]), flush=True)
    print(f"Ten times the frames take {results[1][0] / results[0][0]:.1f} times as long")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["box", "none", "steering", "wait", "length"])
    parser.add_argument(
        "--clips", nargs="+", type=Path, help="to steer and to wait for, in place of the shared ones"
    )
    parser.add_argument("--home", help="keep the caches here; times then hold only for the first run")
    options = parser.parse_args()
    clips = options.clips or sorted([*FILMED.glob("*.mp4"), *HANDHELD.glob("*.mp4")])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GAZELING_HOME"] = options.home or scratch
        parts = {
            "box": lambda: quality(boxed=True),
            "none": lambda: quality(boxed=False),
            "steering": lambda: steering(clips),
            "wait": lambda: wait(clips),
            "length": lambda: length(scratch),
        }
        for part in options.parts:
            parts[part]()
