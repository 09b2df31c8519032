"""Runs an exported scene's steering script in Godot 3, with the values that the scene holds."""

import json
import re
import shutil
import subprocess

import numpy as np

GODOT = shutil.which("godot3-server")
_DRIVER = """extends SceneTree

func _init():
	var file = File.new()
	file.open("res://trials.json", File.READ)
	for trial in parse_json(file.get_as_text()):
		var steering = load(trial.script).new()
		for name in trial.values:
			steering.set(name, str2var(trial.values[name]))
		var rows = []
		for target in trial.targets:
			steering.step(Vector2(target[0], target[1]) if target else null, 1.0 / 60.0)
			rows.append([steering.position.x, steering.position.y, steering.way, steering.facing])
		print("path ", to_json(rows))
	quit()
"""


def scene_values(scene):
    """The root node's properties that fit on a line, as text."""
    root = scene.read_text("utf-8").split("[node ")[1]
    return dict(re.findall(r"^(\w+) = ([^{\n]+)$", root, re.MULTILINE))


def trial(scene, crowd, targets):
    """Starts where `crowd` is, in its room and at its scale."""
    values = {name: text for name, text in scene_values(scene).items() if "Resource" not in text}
    values["ways"] = values["ways"].replace("Packed", "Pool")
    values |= {"size": str(crowd.scale), "position": "Vector2({}, {})".format(*crowd.positions[0])}
    values["way"] = str(crowd.locomotion.way[0])
    if crowd.stage:
        boxes = (
            f"Rect2({x}, {y}, {right - x}, {bottom - y})" for x, y, right, bottom in crowd.stage.platforms
        )
        values |= {"floor_y": str(crowd.stage.floor_y), "platforms": f"[{', '.join(boxes)}]"}
    return {"script": f"res://{scene.stem}_steering.gd", "values": values, "targets": targets}


def paths_in_godot(folder, trials):
    """For each trial, (ticks, 4): x, y, way and facing."""
    (folder / "project.godot").write_text("config_version=4\n")
    (folder / "driver.gd").write_text(_DRIVER)
    (folder / "trials.json").write_text(json.dumps(trials))
    command = [GODOT, "--path", folder, "-s", "driver.gd"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, env={"HOME": str(folder)})
    assert "ERROR" not in done.stderr, done.stderr[:2000]
    return [np.array(json.loads(line[5:])) for line in done.stdout.splitlines() if line.startswith("path ")]


def path_in_the_lab(crowd, targets):
    rows = []
    for target in targets:
        crowd.step(target, 1 / 60)
        rows.append((*crowd.positions[0], crowd.locomotion.way[0], crowd.locomotion.facing[0]))
    return np.array(rows)


def pointer_path(room, seconds, seed):
    """A target a tick: it rests, glides and is now and then lost."""
    rng, targets = np.random.default_rng(seed), []
    while len(targets) < 60 * seconds:
        start, end = rng.uniform(0.15, 0.85, (2, 2)) * room
        leg = np.linspace(start, end if rng.random() < 0.4 else start, rng.integers(15, 120)).tolist()
        targets += [None] * len(leg) if rng.random() < 0.15 else leg
    return targets
