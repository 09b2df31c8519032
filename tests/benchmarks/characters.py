"""Drawn characters: `python -m tests.benchmarks.characters`. docs/figures/characters.md has the results."""

import itertools
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from game.clips import SheetOptions, load_clip
from game.render import SteeredGroup, SteeredSprite
from game.textures import Crowd, analyse
from game.textures.feel import Feel
from game.textures.godot.scene import write_scene
from tests.shared_data import DATA, ROOT
from tests.textures import godot_trial

_ROOM, _RECORDINGS = (1280, 720), 50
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


def group_times(name, texture, scale, motion):
    """The lone sprite and the group take turns. Their images are made too."""
    rng = np.random.default_rng(0)
    lone, *many = (
        SteeredSprite(texture, rng.uniform(0, _ROOM), scale=scale, motion=motion) for _ in range(201)
    )
    for sprite in (lone, *many) if motion == "ground" else ():
        sprite.solids = [(-1000, 1200, 4000, 40), *godot_trial.SOLIDS]
    group, times_us = SteeredGroup(many), ([], [])
    for _ in range(_ROUNDS):
        target = tuple(rng.uniform(0, _ROOM))
        for stepped, each_us in zip((lone, group), times_us, strict=True):
            start_s = time.thread_time()
            for _ in range(_TICKS):
                stepped.update(target, 1 / 60)
            each_us.append(1e6 * (time.thread_time() - start_s) / _TICKS)
    alone_us, together_us = np.median(times_us, axis=1)
    print(
        f"{name}, {motion}: {alone_us:.0f} µs alone, 200 in {together_us:.0f} µs, {together_us / alone_us:.1f} times"
    )


def large_sprites(path):
    """In a process of its own, once the clip's analysis and in-betweens are cached."""
    scale, start_s = 380 / analyse(load_clip(path)).length_px, time.process_time()
    group = SteeredGroup(SteeredSprite(path, (6 * n, 3 * n), scale=scale) for n in range(200))
    made_s, rng = time.process_time() - start_s, np.random.default_rng(0)
    for _ in range(10):
        targets = {sprite: tuple(rng.uniform(0, _ROOM)) for sprite in group}
        for _ in range(60):
            group.update(targets, 1 / 60)
    peak_kb = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    print(f"200 at 380 px: made in {made_s:.2f} s, and at most {peak_kb / 1000:.0f} MB in 10 s of play")


def godot_misses(cases, folder):
    for number, (name, texture, motion) in enumerate(cases):
        texture = replace(texture, marks=tuple((frame, str(frame)) for frame in range(0, len(texture), 4)))
        feel, scale = Feel(transitions="cut", motion=motion, speed=1.5), 50 / texture.length_px
        scene = write_scene(folder / f"{motion}{number}.tscn", texture, feel)[0]
        action = Crowd(texture).actions[0]
        kinds = godot_trial.keys_recording, godot_trial.pointer_recording
        recordings = [
            kind(30, 2000 + seed, action) for seed, kind in itertools.product(range(_RECORDINGS), kinds)
        ]
        sprites = [godot_trial.in_the_level(texture, feel, scale) for _ in recordings]
        trials = [
            godot_trial.trial(scene, sprite, scale, ticks)
            for sprite, ticks in zip(sprites, recordings, strict=True)
        ]
        runs = list(
            zip(
                godot_trial.runs_in_the_lab(sprites, recordings),
                godot_trial.runs_in_godot(folder, trials),
                strict=True,
            )
        )
        misses = np.array([np.hypot(*(ours[0] - theirs[0]).T).max() for ours, theirs in runs])
        in_order = sum(
            [mark for _, mark in ours[1]] == [mark for _, mark in theirs[1]] for ours, theirs in runs
        )
        on_time = sum(ours[1] == theirs[1] for ours, theirs in runs)
        print(
            f"{name}, {motion}: of {len(runs)} runs {(misses < 0.05).sum()} are within 0.05 px and "
            f"{(misses < 2).sum()} within 2, at worst {misses.max():.2f}; "
            f"{in_order} have the same marks, {on_time} on the same ticks"
        )
    print(*godot_trial.run_in_godot(folder, Path(__file__).with_suffix(".gd").read_text("utf-8")), sep="\n")


if __name__ == "__main__":
    sheets = DATA / "clips" / "directional"
    textures = {
        "pepper": analyse(load_clip(DATA / "clips" / "pepper")),
        "hero": analyse(load_clip(ROOT / "assets" / "sprites" / "hero.json")),
        "lpc": analyse(load_clip(sheets / "lpc_walkcycle_male.png", SheetOptions(layout="lpc"))),
        "flare": analyse(load_clip(sheets / "flare_skeleton.png", SheetOptions(layout="flare"))),
    }
    step_times(textures)
    hero = textures["hero"]
    for name, texture, motion in (
        ("lpc", textures["lpc"], "free"),
        ("hero", hero, "free"),
        ("hero", hero, "ground"),
    ):
        group_times(name, texture, 16 / texture.length_px, motion)
    code = "from tests.benchmarks.characters import *; large_sprites(ROOT / 'assets/sprites/hero.json')"
    for _ in ("fills the cache", "is the figure"):
        subprocess.run([sys.executable, "-c", code], check=True)
    cases = [("lpc", textures["lpc"], "free"), ("hero", hero, "ground"), ("hero", hero, "free")]
    with tempfile.TemporaryDirectory() as scratch:
        godot_misses(cases, Path(scratch))
