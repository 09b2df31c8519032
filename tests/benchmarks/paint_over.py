"""How near painted frames come to the truth: `python -m tests.benchmarks.paint_over [PICTURE_FOLDER]`.

A script stands in for the artist. It recolours her and adds a hat, on every frame, so the right answer is known
for the frames between the keys too. With a folder, it also draws the guide's pictures there.
"""

import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from game.character.paint_over import export_keys, framed_plan, keys_to_paint, paint_between
from game.clips.filming import Shot
from game.render.figure import render_figure
from inference.animation.keys import Project
from inference.animation.ready_animations import run, walk
from inference.inbetween import Inbetweener

EVERY = 4
SHOT = Shot(height_px=240)


def repainted(staged, index):
    pose, acting = staged.frames[index]
    rgba = render_figure(pose, staged.view, staged.size, acting)
    hue, saturation, value = (
        np.asarray(Image.fromarray(rgba[..., :3]).convert("HSV")).transpose(2, 0, 1).astype(int)
    )
    jacket = ((hue > 240) | (hue < 12)) & (saturation > 135)
    hair = (hue > 190) & (hue < 225) & (value > 75)
    hue = np.select([jacket, hair, (hue > 135) & (hue < 160)], [112, 14, 196], hue)
    saturation, value = (
        np.where(hair, 205, saturation),
        np.select([hair, jacket], [value * 1.9, value * 0.75], value),
    )
    hsv = np.dstack([hue, saturation, value]).clip(0, 255).astype(np.uint8)
    picture = Image.frombytes("HSV", staged.size, hsv.tobytes()).convert("RGBA")
    picture.putalpha(Image.fromarray(rgba[..., 3]))

    def on_head(*offsets):
        points = staged.view.project(pose.rig["head"] + np.array(offsets) @ pose.rotations["head"].T)
        return [tuple(point) for point in points[:, :2] * 4]

    hat = Image.new("RGBA", (staged.size[0] * 4, staged.size[1] * 4))
    pen = ImageDraw.Draw(hat)
    pen.polygon(on_head((0, 0.3, 0.13), (0, 0.58, -0.03), (0, 0.3, -0.12)), "#ffd046", "#2c1834", 6)
    pen.polygon(
        on_head((0, 0.37, 0.088), (0, 0.44, 0.048), (0, 0.44, -0.072), (0, 0.37, -0.095)),
        "#f0506e",
        "#2c1834",
        4,
    )
    picture.alpha_composite(hat.reduce(4))
    return np.asarray(picture)


def on_white(rgba):
    return 255 - (255.0 - rgba[..., :3]) * rgba[..., 3:] / 255


def psnr(frame, truth):
    rows, columns = np.nonzero(truth[..., 3])
    box = np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    return 10 * np.log10(255**2 / np.mean((on_white(frame) - on_white(truth))[box] ** 2))


def strip(frames, path):
    pictures = [np.dstack([frame] * 3) if frame.ndim == 2 else on_white(frame) for frame in frames]
    rows, columns = np.nonzero(np.min(pictures, axis=(0, 3)) < 250)
    cells = [picture[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] for picture in pictures]
    picture = ImageOps.expand(Image.fromarray(np.hstack(cells).astype(np.uint8)), 8, "white")
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def measure(name, animation, folder, pictures):
    project = Project({name: animation})
    staged, keys = framed_plan(project, SHOT, EVERY), keys_to_paint(animation, EVERY)
    truth = [repainted(staged, index) for index in range(animation.frames)]
    paths = export_keys(project, SHOT, folder, EVERY)
    exported = [np.asarray(Image.open(path)) for path in paths]
    for key, path in zip(keys, paths, strict=True):
        Image.fromarray(truth[key]).save(path)
    outlines = {int(path.stem[-3:]): np.asarray(Image.open(path)) for path in folder.glob("outlines/*")}

    def model_alone(sketched):
        frames, model = [], Inbetweener()
        for start, end in zip(keys, (*keys[1:], len(truth)), strict=True):
            sketches = [outlines[index] if sketched else None for index in range(start + 1, end)]
            frames += [
                truth[start],
                *model.between(truth[start], truth[end % len(truth)], len(sketches), sketches),
            ]
        return frames

    def carried_alone():
        with mock.patch.object(
            Inbetweener, "between", lambda _, a, b, n, s, times: [a if times[0] < 0.5 else b]
        ):
            return paint_between(folder).frames

    methods = {
        "hold the last key": lambda: [truth[max(key for key in keys if key <= i)] for i in range(len(truth))],
        "model, no outlines": lambda: model_alone(False),
        "model and outlines": lambda: model_alone(True),
        "rig's motion, no model": carried_alone,
        "rig's motion, model and outlines": lambda: paint_between(folder).frames,
    }
    for method, paint in methods.items():
        start = time.process_time()
        frames = paint()
        each_s = (time.process_time() - start) / len(outlines)
        print(
            f"{name:6}{method:36}{np.mean([psnr(frames[i], truth[i]) for i in outlines]):7.1f}{each_s:11.2f}"
        )
    if pictures and name == "run":
        strip(exported, pictures / "paint-over-keys.png")
        strip([truth[key] for key in keys], pictures / "paint-over-painted.png")
        strip([outlines.get(index, truth[index]) for index in range(8)], pictures / "paint-over-outlines.png")
        strip([frames[index] for index in range(8)], pictures / "paint-over-result.png")


def main():
    print(f"{'':42}{'PSNR dB':>7}{'s a frame':>11}")
    for name, animation in (("walk", walk()), ("run", run())):
        with tempfile.TemporaryDirectory() as folder:
            measure(name, animation, Path(folder), Path(sys.argv[1]) if sys.argv[1:] else None)


if __name__ == "__main__":
    main()
