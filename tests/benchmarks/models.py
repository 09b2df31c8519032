"""3-D models against Blender and Godot: `python -m tests.benchmarks.models PYTHON_WITH_BPY [MODEL...]`.

It measures silhouettes, the speed of a frame, and where an export's wrists and ankles are.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from inference.animation.curves import Curves
from inference.animation.keys import ModelChoice, Project
from inference.gltf.figure import Figure
from inference.gltf.humanoid import HEIGHT_M
from inference.gltf.painting import paint_model
from inference.gltf.writing import GltfWriter
from inference.posing.hinges import ENDS
from inference.raster.view import View
from inference.support.errors import InputError
from tests.gltf.samples import jump_kick, saved
from tests.shared_data import DATA

HERE = Path(__file__).parent
GODOT = shutil.which("godot4") or shutil.which("godot4", path=DATA.parent / "tools")
# Each shot's share of the animation, its yaw and its pitch.
SHOTS = ((0.1, 0, 0), (0.45, -70, 0), (0.8, 135, 30))


def ask(command, jobs, folder):
    (folder / "jobs.json").write_text(json.dumps(jobs))
    done = subprocess.run([*command, folder / "jobs.json"], capture_output=True, text=True, timeout=1200)
    assert (folder / "answers.json").exists(), done.stdout[-2000:] + done.stderr[-2000:]
    return json.loads((folder / "answers.json").rename(folder / "read.json").read_text())


def picture_job(figure, name, shots, side_px, folder):
    """What Blender is to draw, and our own pictures of it with the time that each took."""
    model = figure.model
    moving = figure.roles.get("run") or figure.roles.get("walk") or next(iter(model.animations), None)
    animation = model.animations.get(moving)
    # Blender leaves a bone where the file's first animation put it, so it is given only the one.
    writer = GltfWriter.continuing(model.file)
    writer.document["animations"] = [animation.source] if animation else []
    job = {"name": name, "file": str(saved(writer, folder / f"{name}.glb")), "side_px": side_px, "shots": []}
    job |= {"animation": None, "across": 1.15 * model.size}
    ours = []
    for share, yaw, pitch in shots:
        time_s = share * animation.duration_s if animation else 0
        start_s = time.process_time()
        stance = model.stances(animation, time_s)[0] if animation else model.rest
        points = model.points(stance)
        target = ((points.min(axis=1) + points.max(axis=1)) / 2).astype(float)
        view = View(yaw, pitch, side_px / job["across"], (side_px / 2,) * 2, tuple(target))
        ours.append((paint_model(model, stance, view, (side_px,) * 2), time.process_time() - start_s))
        # Blender's own importer knows nothing of VRM 0, which faces the other way.
        turned = model.nodes.facing[0, 0] < 0
        place = {"yaw": yaw + 180 * int(turned), "target": (model.nodes.facing[:3, :3] @ target).tolist()}
        job["shots"].append({"time_s": time_s, "pitch": pitch, **place})
    return job, ours


def silhouettes(figures, blender, folder):
    jobs, ours = zip(
        *(picture_job(each, name, SHOTS, 128, folder) for name, each in figures.items()), strict=True
    )
    ask(blender, jobs, folder)
    print("Overlap with Blender's silhouette, at 128 px")
    for name, pictures in zip(figures, ours, strict=True):
        overlaps = []
        for index, (picture, _) in enumerate(pictures):
            one, other = (
                picture[..., 3] > 127,
                np.asarray(Image.open(folder / f"{name}-{index}.png"))[..., 3] > 127,
            )
            overlaps.append((one & other).sum() / (one | other).sum())
        print(f"  {name:18}", *(f"{overlap:.3f}" for overlap in overlaps))


def speed(figure, blender, folder):
    job, ours = picture_job(figure, "speed", [(n / 24, 15 * n, 10) for n in range(24)], 128, folder)
    (theirs,) = ask(blender, [job], folder)
    our_s, their_s = statistics.median(spent for _, spent in ours), statistics.median(theirs)
    print(
        f"A shaded 128 px frame: {our_s * 1e3:.1f} ms, Workbench {their_s * 1e3:.1f} ms, ratio {our_s / their_s:.3f}"
    )


def exports(figures, engines, folder):
    jobs, shown = [], []
    for name, figure in figures.items():
        body, ready = figure.humanoid, jump_kick()
        animation = figure.fitted(ready.animations["jump-kick"], ready.skeleton)
        path = folder / f"{name}.glb"
        path.write_bytes(figure.exported(Project({"jump-kick": animation}, body.skeleton), ".glb"))
        joints = [figure.model.nodes.names[node] for node in body.limbs.chains[:, 2]]
        times_s = (np.arange(animation.frames) / animation.fps).tolist()
        jobs.append(
            {
                "file": str(path),
                "animation": "jump-kick",
                "joints": joints,
                "times_s": times_s,
                "fps": animation.fps,
            }
        )
        shown.append(Curves(animation, body.skeleton).poses().rig_points[:, ENDS])
    for engine, command in engines.items():
        print(f"Worst wrist or ankle of a jump-kick in {engine}, as a share of the body's height")
        for (name, figure), places, wanted in zip(
            figures.items(), ask(command, jobs, folder), shown, strict=True
        ):
            to_stage = figure.stage @ figure.model.nodes.facing
            misses = np.linalg.norm(np.array(places) @ to_stage[:3, :3].T + to_stage[:3, 3] - wanted, axis=-1)
            print(f"  {name:18}{misses.max() / HEIGHT_M:.4%}")


def main():
    blender = [sys.argv[1], HERE / "blender_oracle.py"]
    figures = {}
    for path in (
        map(Path, sys.argv[2:]) if sys.argv[2:] else sorted((DATA / "models").rglob("*.[gv][lr][bm]"))
    ):
        try:
            figures[path.stem] = Figure(ModelChoice(path))
        except InputError as error:
            print(error)
    engines = {"Blender": blender}
    if GODOT:
        engines["Godot"] = [GODOT, "--headless", "--script", HERE / "model_joints.gd", "--"]
    with tempfile.TemporaryDirectory() as folder:
        silhouettes(figures, blender, Path(folder))
        if "knight" in figures:
            speed(figures["knight"], blender, Path(folder))
        exports({name: each for name, each in figures.items() if each.is_humanoid}, engines, Path(folder))


if __name__ == "__main__":
    main()
