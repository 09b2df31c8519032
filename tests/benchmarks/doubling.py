"""Doubling with no sketch, beside DIS flow: python -m tests.benchmarks.doubling --help"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from game.clips import load_clip
from game.clips.images import read_image
from inference.inbetween import Inbetweener
from inference.inbetween.guided_flow import flow_between
from inference.inbetween.ink import from_ink, silhouette, to_ink
from inference.inbetween.model import Model
from inference.inbetween.request import SHIPPED_MODEL
from tests.benchmarks.inbetweens import chamfer, on_white, psnr, save_worst, sharpness, windows
from tests.shared_data import DATA

_MOVING_DB = 40


def by_flow(before, first, last, after):
    keys = [to_ink(key, True) for key in (first, last)]
    return from_ink(flow_between(keys, [0.5], [None], "edges")[0], True)


def by_model(inbetweener, four_keys):
    def paint(before, first, last, after):
        outer = {"before": before, "after": after} if four_keys else {}
        return inbetweener.between(first, last, 1, **outer)[0]

    return paint


def measure(name, every, methods, worst_folder):
    """Of every seven frames in a row, the even ones are the keys and the middle one is painted."""
    chosen = [w for w in windows(name, 7) if max(psnr(w[3], w[2]), psnr(w[3], w[4])) < _MOVING_DB][::every]
    results, strips = defaultdict(list), []
    for window in chosen:
        truth, painted = window[3], {}
        for method, paint in methods.items():
            started = time.thread_time()
            frame = painted[method] = paint(*window[::2])
            spent_ms = 1000 * (time.thread_time() - started)
            results[method].append(
                (
                    psnr(truth, frame),
                    chamfer(truth, frame),
                    sharpness(frame) / max(sharpness(truth), 1),
                    spent_ms,
                )
            )
        if worst_folder:
            strips.append(
                (
                    results["four keys"][-1][0],
                    np.hstack([window[2], window[4], truth, painted["flow"], painted["four keys"]]),
                )
            )
    base = np.mean(results["flow"], 0)
    for method, rows in results.items():
        decibels, apart, sharp, spent_ms = np.mean(rows, 0)
        figures = (
            f"{decibels:6.2f} {decibels - base[0]:+6.2f} {apart:8.3f} {apart / base[1]:6.3f} {sharp:10.3f}"
        )
        print(
            f"{name:5}{len(chosen):8} {method:15}{figures} {spent_ms:5.0f} {spent_ms / base[3]:6.1f}",
            flush=True,
        )
    if worst_folder:
        save_worst(strips, worst_folder / f"{name}-doubled.png")


def runs():
    clips = DATA / "clips"
    yield "pepper", [read_image(path) for path in sorted(clips.glob("pepper/*_run_*.png"))]
    yield "grant", list(load_clip(clips / "grant_run_jump.png").frames[:26:2])  # It is drawn on twos.
    yield "pencil_run", [read_image(path) for path in sorted(clips.glob("pencil_run/*.png"))]


def halfway(first, frame, last):
    """How far the frame's silhouette is from the first key's, over its distances from both."""
    start, middle, end = (silhouette(to_ink(each, False)) for each in (first, frame, last))
    gone, left = np.count_nonzero(middle != start), np.count_nonzero(middle != end)
    return gone / max(gone + left, 1)


def measure_runs(methods, folder):
    for name, run in runs():
        keys = [[run[(at + step) % len(run)] for step in (-1, 0, 1, 2)] for at in range(len(run))]
        for method in ("two keys", "four keys"):
            frames = [methods[method](*four) for four in keys]
            shares = np.array(
                [halfway(four[1], frame, four[2]) for four, frame in zip(keys, frames, strict=True)]
            )
            span = f"{shares.min():.2f} to {shares.max():.2f}"
            within = np.count_nonzero(np.abs(shares - 0.5) <= 0.08)
            print(f"{name:11}{method:10} halfway {span}, {within} of {len(run)} within .08 of .5")
        if folder:
            strip = np.vstack([np.hstack([on_white(frame) for frame in row]) for row in (run, frames)])
            Image.fromarray(strip).save(folder / f"{name}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sets", nargs="+", default=["mgif", "test", "runs"], choices=["mgif", "test", "val", "runs"]
    )
    parser.add_argument("--every", type=int, default=1, help="score only every Nth window")
    parser.add_argument("--model", type=Path, default=SHIPPED_MODEL)
    parser.add_argument("--ablate", action="store_true", help="add four keys with constant codes")
    parser.add_argument(
        "--worst", type=Path, help="a folder for the runs, and the twenty worst: keys, truth, flow, model"
    )
    args = parser.parse_args()
    cv2.setNumThreads(1)
    inbetweener = Inbetweener(args.model)
    methods = {
        "flow": by_flow,
        "two keys": by_model(inbetweener, False),
        "four keys": by_model(inbetweener, True),
    }
    if args.ablate:
        methods["constant codes"] = by_model(Inbetweener(Model(args.model, constant_codes=True)), True)
    print(f"set   windows {'method':15}  PSNR   gain  chamfer x flow  sharpness    ms x flow")
    for name in args.sets:
        if name == "runs":
            measure_runs(methods, args.worst)
        else:
            measure(name, args.every, methods, args.worst)


if __name__ == "__main__":
    main()
