"""Joints, rigging time and a frame's cost, on the shared drawings: `python -m tests.benchmarks.puppets`."""

import argparse
import csv
import json
import time
from pathlib import Path

import av
import numpy as np
import pygame
from PIL import Image, ImageDraw, ImageOps

from game.character.baking import bake
from game.character.heroine import HEROINE
from game.character.puppets.actor import Actor
from game.character.puppets.character import PuppetCharacter
from game.character.puppets.file import open_puppet
from game.character.reaching import Reacher
from game.clips.filming import Shot
from game.clips.images import image_size
from game.render.figure import View
from game.render.software import SoftwareCanvas
from inference.animation import ready_animations
from inference.animation.curves import poser_for
from inference.animation.keys import Project
from inference.posing import Skeleton
from inference.puppet.marionette import make_marionette
from inference.puppet.network import KINDS
from inference.puppet.rigging import NoFigure, rig
from inference.training.puppet.examples import example
from tests.puppet.drawings import STYLES, figure, photo, rgba, right_joints
from tests.shared_data import DATA

_FOLDER = DATA / "drawings"
_CONDITIONS = ({}, {"shadow": True}, {"ruled": True}, {"desk": True}, {"clutter": True, "shadow": True})
_CELL = (190, 200)
_ENDS = ("r_wrist", "l_wrist", "r_ankle", "l_ankle")


def _drawings():
    jointed = {folder.name: folder / "image.jpg" for folder in sorted((_FOLDER / "jointed").iterdir())}
    return jointed | {path.stem: path for path in sorted((_FOLDER / "plain").iterdir())}


def _rigged(paths):
    """Each one's time runs from the file to the first frame of the puppet."""
    pose, characters, times_s = poser_for(Skeleton()).solve({"pelvis": (0.0, 1.0, 0.0)}), {}, []
    for name, path in paths.items():
        start_s = time.process_time()
        try:
            characters[name] = make_marionette(open_puppet(path))
        except ValueError:
            continue
        Actor(characters[name]).show(pose, View(px_per_m=200))
        times_s.append(time.process_time() - start_s)
    print(f"From file to first frame: median {np.median(times_s):.2f} s, slowest {max(times_s):.2f} s")
    print(f"Refused, of {len(paths)} figures:", sorted(set(paths) - set(characters)))
    print("Warned of:", {name: each.puppet.doubts for name, each in characters.items() if each.puppet.doubts})
    return characters


def _found(characters, name):
    return characters[name].puppet.joints_in_drawing if name in characters else {}


def _fresh(folder):
    """`fresh_drawings.csv` gives each picture's origin, and its labels as shares of its longer side."""
    with Path(__file__).with_name("fresh_drawings.csv").open() as file:
        rows = {row["file"]: row for row in csv.DictReader(file) if (folder / row["file"]).exists()}
    characters, right = _rigged({name: folder / name for name in rows}), {}
    for name, row in rows.items():
        side_px, found = max(image_size(folder / name)), _found(characters, name)
        true = {joint: side_px * complex(row[joint]) for joint in (*_ENDS, "head")}
        right[name] = right_joints(found, true, _ENDS)
    print(f"Wrists and ankles right, of {4 * len(rows)}: {np.mean(list(right.values())):.1%}")
    print("  short of 4:", {name: int(sum(each)) for name, each in right.items() if not all(each)})
    return characters


def _is_refused(picture):
    try:
        rig(rgba(picture))
    except NoFigure:
        return True
    return False


def _without_figures():
    """Frames of the shared footage, photos of faces, and generated pages of houses, trees, scribbles and writing."""
    videos = sorted(path for path in (DATA / "clips").rglob("*") if path.suffix in (".mp4", ".mpg", ".webm"))
    frames = []
    for path in videos:
        with av.open(path) as video:
            frames.append(next(video.decode(video=0)).to_image())
    faces = [Image.open(path) for path in sorted((DATA / "gaze").rglob("*.jpg"))[::60]]
    examples = map(example, range(200))
    pages = [Image.fromarray(each["picture"]) for each in examples if KINDS[each["facts"][0]] == "nothing"]
    for name, pictures in (("frames", frames), ("faces", faces), ("generated pages", pages)):
        print(f"Refused: {sum(map(_is_refused, pictures))} of {len(pictures)} {name}")


def _joints(paths, characters):
    right = {}
    for name, path in paths.items():
        if (labels := path.with_name("joints.json")).exists():
            true = {joint: complex(*point) for joint, point in json.loads(labels.read_text()).items()}
            right[name] = right_joints(_found(characters, name), true)
    rows = np.array(list(right.values()))
    print(f"Joints right: {rows.mean():.1%}")
    print("  short of 12:", {name: int(sum(each)) for name, each in right.items() if not all(each)})
    print("  creatures:", [name for name, each in characters.items() if each.puppet.kind == "creature"])


def _generated(seeds):
    right = []
    for seed in seeds:
        for style in STYLES:
            image, true = figure(style, seed, pencil=seed % 4 == 0)
            try:
                found = rig(
                    rgba(photo(image, seed, **_CONDITIONS[seed % len(_CONDITIONS)]))
                ).joints_in_drawing
            except NoFigure:
                found = {}
            right += right_joints(found, true)
    print(f"Joints right on {len(right) // 12} generated photos: {np.mean(right):.1%}")


def _frames(characters):
    """A frame of Reach at 720p: one solve, and the picture drawn. Each puppet takes turns with the heroine."""
    canvas, camera = SoftwareCanvas(pygame.Surface((1280, 720))), View(0, 6, 205, (640, 662))
    heroine, ratios, her_ms = HEROINE.performer(), {}, []
    for name, character in characters.items():
        reacher, times_s = Reacher(), {heroine: [], PuppetCharacter(character).performer(): []}
        for frame in range(9):
            reacher.step((1.5, 0.6 + 0.15 * frame), 0.1)
            for performer, spent in times_s.items():
                start_s = time.thread_time()
                performer.update(reacher, 0.1)
                performer.draw(canvas, camera, True)
                spent.append(time.thread_time() - start_s)
        hers, its = (np.median(spent) for spent in times_s.values())
        ratios[name] = its / hers
        her_ms.append(1000 * hers)
    dearest = max(ratios, key=ratios.get)
    print(
        f"A frame over the heroine's {np.median(her_ms):.1f} ms: median {np.median(list(ratios.values())):.2f}, "
        f"most {ratios[dearest]:.2f} ({dearest}); {sum(ratio > 1 for ratio in ratios.values())} are dearer"
    )


def _sheets(characters, folder):
    """Three frames of each baked walk and two of its wave, to look at."""
    project, names = (
        Project({"walk": ready_animations.walk(), "wave": ready_animations.wave()}),
        list(characters),
    )
    folder.mkdir(parents=True, exist_ok=True)
    for first in range(0, len(names), 20):
        sheet = Image.new("RGB", (10 * _CELL[0], 10 * _CELL[1]), (90, 120, 150))
        for at, name in enumerate(names[first : first + 20]):
            clip = bake(project, Shot(), character=PuppetCharacter(characters[name]))
            left, top = at % 2 * 5 * _CELL[0], at // 2 * _CELL[1]
            for column, (tag, frame) in enumerate(
                (("walk", 0), ("walk", 6), ("walk", 13), ("wave", 0), ("wave", 6))
            ):
                picture = ImageOps.contain(Image.fromarray(clip.frames[clip.tags[tag][frame]]), _CELL)
                sheet.paste(picture, (left + column * _CELL[0], top), picture)
            ImageDraw.Draw(sheet).text((left, top), name, "yellow")
        sheet.save(folder / f"puppets-{first // 20 + 1}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheets", type=Path, help="a folder for pictures of every baked walk and wave")
    parser.add_argument("--generated", type=int, default=8, help="seeds of five generated photos each")
    parser.add_argument("--fresh", type=Path, help="a folder with any pictures of fresh_drawings.csv")
    args, paths = parser.parse_args(), _drawings()
    if args.fresh:
        characters = _fresh(args.fresh)
    else:
        characters = _rigged(paths)
        _joints(paths, characters)
        _without_figures()
        _frames(characters)
        _generated(range(1000, 1000 + args.generated))
    if args.sheets:
        _sheets(characters, args.sheets)


if __name__ == "__main__":
    main()
