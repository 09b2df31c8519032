"""Drawn characters: `python -m tests.benchmarks.characters`. docs/figures/characters.md has the results."""

import tempfile
import time
from pathlib import Path

import numpy as np

from game.clips import SheetOptions, load_clip
from game.textures import Crowd, analyse
from game.textures.controllers import CONTROLLERS
from game.textures.feel import Feel
from game.textures.godot.scene import write_scene
from tests.shared_data import DATA, ROOT
from tests.textures import godot_trial

_ROOM, _BODY_PX = (1280, 720), 140
_SPRITES, _ROUNDS, _TICKS = 1000, 12, 30


def step_times(textures):
    """Each kind takes its turn in every round, so that all meet the same load."""
    crowds = {
        name: Crowd(each, _SPRITES, room=_ROOM, scale=24 / each.length_px) for name, each in textures.items()
    }
    times_ms, rng = {name: [] for name in crowds}, np.random.default_rng(0)
    for _ in range(_ROUNDS):
        targets = rng.uniform(0, _ROOM, (_SPRITES, 2))
        for name, crowd in crowds.items():
            start_s = time.thread_time()
            for _ in range(_TICKS):
                crowd.step(targets, 1 / 60)
            times_ms[name].append(1000 * (time.thread_time() - start_s) / _TICKS)
    for name, each in times_ms.items():
        print(
            f"{name}: {np.median(each):.2f} ms a step, {np.median(each) / np.median(times_ms['pepper']):.2f} times"
        )


def godot_misses(cases, folder):
    trials, expected, names = [], [], []
    for name, texture, motion in cases:
        for controller in CONTROLLERS:
            feel = Feel(controller, transitions="cut", motion=motion)
            scene = write_scene(folder / f"{len(trials)}.tscn", texture, feel)[0]
            crowd = Crowd(texture, feel=feel, room=_ROOM, scale=_BODY_PX / texture.length_px)
            targets = godot_trial.pointer_path(_ROOM, 60, len(trials))
            trials.append(godot_trial.trial(scene, crowd, targets))
            expected.append(godot_trial.path_in_the_lab(crowd, targets))
            names.append(f"{name}, {motion}, {controller}")
    for name, ours, theirs in zip(names, expected, godot_trial.paths_in_godot(folder, trials), strict=True):
        print(f"{name}: at most {np.linalg.norm((ours - theirs)[:, :2], axis=1).max():.3f} px apart")


if __name__ == "__main__":
    sheets = DATA / "clips" / "directional"
    textures = {
        "pepper": analyse(load_clip(DATA / "clips" / "pepper")),
        "hero": analyse(load_clip(ROOT / "assets" / "sprites" / "hero.json")),
        "lpc": analyse(load_clip(sheets / "lpc_walkcycle_male.png", SheetOptions(layout="lpc"))),
        "flare": analyse(load_clip(sheets / "flare_skeleton.png", SheetOptions(layout="flare"))),
    }
    step_times(textures)
    cases = [(name, each, "free") for name, each in textures.items()]
    cases += [(name, textures[name], "ground") for name in ("pepper", "hero")]
    with tempfile.TemporaryDirectory() as scratch:
        godot_misses(cases, Path(scratch))
