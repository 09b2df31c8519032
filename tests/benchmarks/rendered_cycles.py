"""Doubles walks and runs of 3-D models, whose true in-betweens are known: python -m tests.benchmarks.rendered_cycles"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from inference.gltf.model import load_model
from inference.gltf.painting import paint_model
from inference.inbetween import Inbetweener
from inference.inbetween.judge import fault
from inference.inbetween.request import SHIPPED_MODEL
from inference.raster.view import View
from tests.benchmarks.inbetweens import on_white
from tests.shared_data import DATA

TESTED = [DATA / "models" / "test" / f"{name}.glb" for name in ("rat", "velociraptor", "squire", "mannequin")]
SIDE_PX, FIGURE_SHARE, FRAMES = 128, 116 / 128, 16


def cycles(paths=TESTED, yaw_deg=-70, side_px=SIDE_PX):
    for path in paths:
        model = load_model(path)
        for name, animation in model.animations.items():
            if any(gait in name.lower() for gait in ("walk", "run")):
                stances = model.stances(animation, np.arange(FRAMES) / FRAMES * animation.duration_s)
                seen = View(yaw_deg, 0, 1).project(np.hstack([model.points(each) for each in stances]).T)
                low, high = seen[:, :2].min(0), seen[:, :2].max(0)
                zoom = FIGURE_SHARE * side_px / (high - low).max()
                view = View(yaw_deg, 0, zoom, tuple(side_px / 2 - zoom * (low + high) / 2))
                yield (
                    f"{path.stem} {name}",
                    [paint_model(model, s, view, (side_px,) * 2, "shaded") for s in stances],
                )


def overlap(frame, truth):
    ours, theirs = frame[..., 3] > 127, truth[..., 3] > 127
    return (ours & theirs).sum() / (ours | theirs).sum()


def haze(frame):
    alpha = frame[..., 3]
    return ((alpha > 30) & (cv2.dilate(alpha, np.ones((3, 3))) <= 225)).sum() / (alpha > 30).sum()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=SHIPPED_MODEL)
    parser.add_argument("--sheet", type=Path, help="a picture of each cycle's true and painted frames")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    inbetweener, rows, strips = Inbetweener(args.model), [], []
    for name, frames in cycles():
        keys, truths, painted = frames[::2], frames[1::2], []
        for at, truth in enumerate(truths):
            before, first, last, after = (keys[(at + step) % len(keys)] for step in (-1, 0, 1, 2))
            (frame,) = inbetweener.between(first, last, 1, before=before, after=after)
            painted.append(frame)
            added_haze = haze(frame) - max(map(haze, (first, last, truth)))
            rows.append((overlap(frame, truth), added_haze, bool(fault(first, [frame], last))))
        print(f"{name:32} overlap {np.mean(rows[-len(truths) :], 0)[0]:.3f}")
        strips += [np.hstack([on_white(frame) for frame in row]) for row in (truths, painted)]
    overlaps, hazes, named = np.transpose(rows)
    print(f"{len(rows)} frames: overlap {overlaps.mean():.3f}, median haze {np.median(hazes):.2%}")
    worst, better = named[overlaps <= np.percentile(overlaps, 25)], named[overlaps > np.median(overlaps)]
    print(
        f"The judge names {worst.mean():.0%} of the worst quarter, and {better.mean():.0%} of the better half"
    )
    if args.sheet:
        Image.fromarray(np.vstack(strips)).save(args.sheet)


if __name__ == "__main__":
    main()
