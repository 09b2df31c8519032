"""Plays one recording on a `SteeredSprite` and on its exported scene in Godot 4, over the same level."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pygame

from game.render import SteeredGroup, SteeredSprite
from tests.shared_data import ROOT

_TOOL = ROOT.parent / "shared" / "tools" / "godot4"
GODOT = _TOOL if _TOOL.exists() else shutil.which("godot4")
# A floor, two walls and a crate, and platforms, for a body of about 50 px.
SOLIDS = [(-40, 280, 500, 40), (-40, -400, 40, 680), (420, -400, 40, 680), (250, 245, 50, 35)]
PLATFORMS = [(40, 225, 110, 8), (160, 170, 90, 8)]


def scene_values(scene):
    """The root node's properties that fit on a line, as text."""
    root = scene.read_text("utf-8").split("[node ")[1]
    return dict(re.findall(r"^(\w+) = ([^{\n]+)$", root, re.MULTILINE))


def run_in_godot(folder, script):
    """What a `SceneTree` script prints after "result ", as JSON. Every frame is one tick."""
    (folder / "project.godot").write_text("config_version=5\n")
    (folder / "driver.gd").write_text(script, "utf-8")
    for options in (["--import"], ["--fixed-fps", "60", "-s", "driver.gd"]):
        command = [GODOT, "--headless", "--path", folder, *options]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert "ERROR" not in done.stderr, done.stderr[:2000]
    return [json.loads(line[7:]) for line in done.stdout.splitlines() if line.startswith("result ")]


def in_the_level(texture, feel, scale):
    sprite = SteeredSprite(texture, (100, 120), scale=scale)
    sprite._crowd.feel = feel
    sprite.solids, sprite.platforms = SOLIDS, PLATFORMS if feel.motion == "ground" else []
    return sprite


def trial(scene, sprite, scale, ticks):
    """Starts where `sprite` is, in its world."""
    world = {"solids": [*map(tuple, sprite.solids)], "platforms": [*map(tuple, sprite.platforms)]}
    return {
        "scene": f"res://{scene.name}",
        "position": sprite.position,
        "scale": scale,
        "ticks": ticks,
        **world,
    }


def runs_in_godot(folder, trials):
    """For each trial, as `runs_in_the_lab` gives."""
    (folder / "trials.json").write_text(json.dumps(trials))
    results = run_in_godot(folder, Path(__file__).with_name("godot_trial.gd").read_text("utf-8"))
    return [(np.array(points), [tuple(mark) for mark in marks]) for points, marks in results]


def press(sprite, tick):
    for call in ("move", "jump", "push"):
        if call in tick:
            getattr(sprite, call)(tick[call])
    if "play" in tick:
        sprite.play(*tick["play"])


def runs_in_the_lab(sprites, recordings):
    """For each of these alike sprites: the (ticks, 2) positions, and the tick and name of each mark."""
    group, runs = SteeredGroup(sprites), [([], []) for _ in sprites]
    for number, ticks in enumerate(zip(*recordings, strict=True)):
        for sprite, tick in zip(sprites, ticks, strict=True):
            press(sprite, tick)
        group.update(
            {sprite: tick.get("target") for sprite, tick in zip(sprites, ticks, strict=True)}, 1 / 60
        )
        for sprite, (points, marks) in zip(sprites, runs, strict=True):
            points.append(sprite.position)
            marks += [(number, event.name) for event in sprite.events if event.kind == "mark"]
    return [(np.array(points), marks) for points, marks in runs]


def pointer_recording(seconds, seed, action):
    """A target a tick: it rests, glides and is now and then lost."""
    rng, ticks = np.random.default_rng(seed), []
    while len(ticks) < 60 * seconds:
        start, end = rng.uniform((30, 60), (390, 270), (2, 2))
        leg = np.linspace(start, end if rng.random() < 0.4 else start, rng.integers(15, 120)).tolist()
        lost = rng.random() < 0.15
        ticks += [{} if lost else {"target": point} for point in leg]
        if rng.random() < 0.2:
            ticks[-1]["play"] = (action, bool(rng.random() < 0.5))
    return ticks[: 60 * seconds]


def keys_recording(seconds, seed, action):
    """It runs, taps and holds jumps, drops, attacks and is knocked back."""
    rng, ticks = np.random.default_rng(seed), []
    while len(ticks) < 60 * seconds:
        stick = rng.choice([-1, -1, 0, 1, 1]).item(), rng.choice([-1, 0, 0, 0, 1]).item()
        held = rng.choice([0, 4, 12, 40]).item()
        ticks += [{"move": stick, "jump": 2 <= tick < 2 + held} for tick in range(rng.integers(10, 60))]
        if rng.random() < 0.2:
            ticks[-1]["play"] = (action, bool(rng.random() < 0.5))
        elif rng.random() < 0.15:
            ticks[-1]["push"] = tuple(pygame.Vector2(0, -250).rotate(rng.uniform(-80, 80)))
    return ticks[: 60 * seconds]
