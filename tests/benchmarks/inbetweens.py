"""In-between quality and speed beside the flow baselines: python -m tests.benchmarks.inbetweens --help"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from inference.inbetween import Inbetweener
from inference.inbetween.guided_flow import flow_between
from inference.inbetween.ink import from_ink, to_ink
from inference.inbetween.lines import trace
from inference.inbetween.model import Model
from inference.inbetween.request import SHIPPED_MODEL
from inference.training.inbetween.corpus import on_canvas, read_corpus
from tests.shared_data import DATA

TIMES = (0.25, 0.5, 0.75)
STYLES = {"sketch": "edges", "outline": "outline", "no sketch": None, "first key only": "edges"}


def on_white(rgba):
    return from_ink(to_ink(rgba, False).astype(np.float32), opaque=True)


def windows(name, length=5):
    """Every `length` frames in a row, as opaque RGBA on white at 128 px."""
    if name == "mgif":
        paths = sorted((DATA / "inbetween" / "mgif-test").glob("*.png"))
        strips = [np.array(Image.open(path).convert("RGB").convert("RGBA")) for path in paths]
        clips = [[frame.copy() for frame in np.split(strip, strip.shape[1] // 128, 1)] for strip in strips]
    else:
        reels = read_corpus(DATA / "inbetween" / "sprites", name)
        clips = [[on_white(on_canvas(frame, r.style == "pixel")) for frame in r.frames] for r in reels]
    return [clip[start : start + length] for clip in clips for start in range(len(clip) - length + 1)]


def lines_of(frame, style="edges"):
    return trace(to_ink(frame, True), style)


def ssim(first, second):
    """scikit-image's default SSIM with data_range 1 and 2, ten times as fast."""
    a, b = (frame[..., :3] / 255.0 for frame in (first, second))
    mean_a, mean_b, squares, product = (cv2.blur(x, (7, 7))[3:-3, 3:-3] for x in (a, b, a * a + b * b, a * b))
    both, each = mean_a * mean_b, mean_a**2 + mean_b**2
    shared, spread = 2 * (product - both) * 49 / 48, (squares - each) * 49 / 48
    constants = [((0.01 * span) ** 2, (0.03 * span) ** 2) for span in (1, 2)]
    return [((2 * both + c1) * (shared + c2) / ((each + c1) * (spread + c2))).mean() for c1, c2 in constants]


def psnr(first, second):
    squares = cv2.norm(first, second, cv2.NORM_L2SQR) / (first.size * 3 / 4) / 255**2
    return -10 * np.log10(max(squares, 1e-5))


def chamfer(first, second):
    a, b = lines_of(first) > 0, lines_of(second) > 0
    if not a.any() or not b.any():
        return 32.0
    to_a, to_b = (cv2.distanceTransform(np.uint8(~x), cv2.DIST_L2, cv2.DIST_MASK_PRECISE) for x in (a, b))
    return (np.minimum(to_a[b], 32).mean() + np.minimum(to_b[a], 32).mean()) / 2


def sharpness(frame):
    return np.linalg.norm(cv2.Laplacian(frame[..., :3], cv2.CV_32F))


def save_worst(scored_strips, path):
    worst = [strip for _, strip in sorted(scored_strips, key=lambda pair: pair[0])[:20]]
    if len(worst) == 20:
        Image.fromarray(np.hstack([np.vstack(worst[:10]), np.vstack(worst[10:])])).save(path)


def scores(window, painted):
    """Per frame: SSIM; PSNR and chamfer if it moves; SSIM and PSNR in the paper's form."""
    rows = []
    for truth, frame in zip(window[1:4], painted, strict=True):
        moving = max(psnr(truth, window[0]), psnr(truth, window[4])) < 40
        (ours, papers), decibels = ssim(truth, frame), psnr(truth, frame)
        rows.append(
            [ours, *((decibels, chamfer(truth, frame)) if moving else (np.nan,) * 2), papers, decibels]
        )
    return rows


def by_flow(window, row, lines):
    keys = [to_ink(window[k], True) for k in (0, 0 if row == "first key only" else 4)]
    return [from_ink(ink, True) for ink in flow_between(keys, TIMES, lines, STYLES[row])]


def by_model(inbetweener):
    def paint(window, row, lines):
        sketches = [None if drawn is None else 255 - drawn for drawn in lines]
        last = None if row == "first key only" else window[4]
        return inbetweener.between(window[0], last, 3, sketches)

    return paint


def measure(name, row, chosen, methods, worst_folder):
    if row == "first key only":
        # A blank sketch is refused there, since nothing else says what the frame shows.
        chosen = [window for window in chosen if all(lines_of(frame).any() for frame in window[1:4])]
    results, seconds, worst = defaultdict(list), defaultdict(float), []
    for window in chosen:
        lines = [STYLES[row] and lines_of(frame, STYLES[row]) for frame in window[1:4]]
        painted = {}
        for method, paint in methods.items():
            started = time.thread_time()
            painted[method] = paint(window, row, lines)
            seconds[method] += time.thread_time() - started
            results[method] += scores(window, painted[method])
        if worst_folder:
            strip = np.hstack([window[0], window[4], window[2], painted["flow"][1], painted["model"][1]])
            worst = sorted([*worst, (np.mean(results["model"][-3:], 0)[0], strip)], key=lambda w: w[0])[:20]
    for method, rows in results.items():
        figures = "{:.4f} {:6.2f} {:7.3f}   {:.4f} {:6.2f}".format(*np.nanmean(rows, 0))
        cost = f"{1000 * seconds[method] / len(chosen):5.0f} {seconds[method] / seconds['flow']:6.2f}"
        print(f"{name:5} {len(chosen):7} {row:15}{method:15}{figures} {cost}", flush=True)
    if worst_folder:
        save_worst(worst, worst_folder / f"{name}-{row.replace(' ', '-')}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", default=["mgif", "test"], choices=["mgif", "test", "val"])
    parser.add_argument("--rows", nargs="+", default=list(STYLES), choices=list(STYLES))
    parser.add_argument("--every", type=int, default=1, help="score only every Nth window")
    parser.add_argument("--model", type=Path, default=SHIPPED_MODEL)
    parser.add_argument("--ablate", action="store_true", help="add constant codes")
    parser.add_argument("--worst", type=Path, help="a folder for the twenty worst: keys, truth, flow, model")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    methods = {"flow": by_flow, "model": by_model(Inbetweener(args.model))}
    if args.ablate:
        methods["constant codes"] = by_model(Inbetweener(Model(args.model, constant_codes=True)))
    print(f"set   windows {'given':15}{'method':15}SSIM     PSNR chamfer   paper's form     ms x flow")
    for name in args.sets:
        chosen = windows(name)[:: args.every]
        for row in args.rows:
            measure(name, row, chosen, methods, args.worst)


if __name__ == "__main__":
    main()
