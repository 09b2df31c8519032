"""Pupils, gaze, blinks, time and smoothing of both eye trackers.

python -m tests.benchmarks.gaze [pupils] [gaze] [blinks] [time] [smoothing] [head] [--tracker KIND] [--tuning]
"""

import argparse
import math
import time
from unittest import mock

import cv2
import numpy as np

from inference.gaze import Calibration, EyeTracker
from inference.gaze.calibration import FIVE_POINTS
from inference.gaze.faces import cascade
from inference.gaze.smoothing import Smoother
from tests.gaze import recordings
from tests.gaze.geometry import DISPLAY_MM, SimulatedPlayer
from tests.gaze.scoring import blink_counts, dart_and_jitter, f1, gaze_error_deg


def row(tracker, measure, value, target):
    print(f"{tracker:<10}{measure:<58}{value:>10}{target:>10}", flush=True)


def read(tracker, frames, alone=False):
    tracker.reset()
    for index, frame in enumerate(frames):
        if alone:
            tracker.reset()
        yield tracker.process(frame, index / 30)


def pupils(tracker, args):
    portraits = list(recordings.bioid())
    found = read(tracker, (portrait.frame for portrait in portraits), alone=True)
    hits = np.array(
        [
            bool(eyes and recordings.pupil_error(eyes.pupils, p.pupils) <= 0.05)
            for eyes, p in zip(found, portraits, strict=True)
        ]
    )
    targets = ("98%", "85%") if tracker.kind == "precise" else ("88%", "50%")
    row(tracker.kind, "pupils within 0.05", f"{hits.mean():.1%}", targets[0])
    row(
        tracker.kind,
        "  off-centre images",
        f"{hits[[p.off_centre for p in portraits]].mean():.1%}",
        targets[1],
    )


def gaze(tracker, args):
    for form, target in zip(
        ("small", "dim"), (2.2, 2.7) if tracker.kind == "precise" else (5.3, 5.5), strict=True
    ):
        shots = recordings.cleardepth(form)
        for alone, how in ((False, "as one video"), (True, "a reset before each image")):
            error = gaze_error_deg(list(read(tracker, (shot.frame for shot in shots), alone)), shots)
            row(tracker.kind, f"degrees after five points, {form}, {how}", f"{error:.2f}", target)


def blinks(tracker, args):
    people = range(1, 11) if args.tuning else range(11, 21)
    counts = sum(
        blink_counts(
            [bool(eyes and eyes.blinking) for eyes in read(tracker, recordings.video_frames(path))], labels
        )
        for path, labels in recordings.zju(people).items()
    )
    measure = f"blink F1, people {people[0]}-{people[-1]} ({counts[0]} found, {counts[1]} extra, {counts[2]} missed)"
    row(tracker.kind, measure, f"{f1(*counts):.3f}", 0.98 if tracker.kind == "precise" else 0.9)


def timing(tracker, args):
    clip = next(iter(recordings.zju([1])))
    videos = {
        "ClearDepth, small": [shot.frame for shot in recordings.cleardepth("small", slice(25, 115))],
        "ZJU at 640x480": [cv2.resize(frame, (640, 480)) for frame in recordings.video_frames(clip)][:90],
    }
    with mock.patch("inference.gaze.tracker.gaze_model_present", lambda: False):
        plain = EyeTracker(tracker.kind)
    for name, frames in videos.items():
        tracked_s, search_s, plain_s = [], [], []
        tracker.reset()
        plain.reset()
        for index, frame in enumerate(frames):
            start = time.process_time()
            tracker.process(frame, index / 30)
            tracked_s.append(time.process_time() - start)
            if tracker.kind == "precise":
                start = time.process_time()
                plain.process(frame, index / 30)
                plain_s.append(time.process_time() - start)
            if index % 10 == 0:
                grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
                start = time.process_time()
                cascade("eye").detectMultiScale(grey, 1.1, 5)
                search_s.append(time.process_time() - start)
        ours, theirs = np.mean(tracked_s[1:]), np.median(search_s)
        measure = f"time, {name} ({ours * 1e3:.1f} ms over {theirs * 1e3:.0f} ms)"
        row(tracker.kind, measure, f"{ours / theirs:.3f}", 0.21 if tracker.kind == "precise" else 0.1)
        if plain_s:
            row(
                tracker.kind,
                "  over the time without Intel's model",
                f"{ours / np.mean(plain_s[1:]):.2f}",
                1.4,
            )


def smoothing(args):
    for noise in (0.005, 0.02, 0.04):
        frames, jitter = dart_and_jitter(Smoother(), noise)
        row("", f"darts 90% done in three frames, noise {noise:.1%}", f"{np.mean(frames <= 3):.0%}", "")
        row("", "  jitter over the raw jitter", f"{jitter:.2f}", 0.33)


def head(args):
    player = SimulatedPlayer()
    calibration = Calibration.fit([player.look(point) for point in FIVE_POINTS], FIVE_POINTS)
    still = player.look((0.5, 0.5))
    grid = [(x, y) for x in (0.15, 0.5, 0.85) for y in (0.15, 0.5, 0.85)]
    moves = {
        "still": {},
        "8 cm sideways": {"slide_mm": (80, 0, 0)},
        "15 cm back": {"slide_mm": (0, 0, 150)},
        "turned 15 degrees": {"turn_deg": (15, 0, 0)},
        "nodding 10 degrees": {"turn_deg": (0, 10, 0)},
        "tilted 15 degrees": {"turn_deg": (0, 0, 15)},
    }
    for name, move in moves.items():
        looks = [player.look(point, **move) for point in grid]
        with_mm, without_mm = (
            np.mean(
                [
                    math.hypot(*np.subtract(calibration.point(eyes), point) * DISPLAY_MM)
                    for eyes, point in zip(seen, grid, strict=True)
                ]
            )
            for seen in (looks, [player.as_if_posed(eyes, still) for eyes in looks])
        )
        row("simulated", f"mm off, head {name} (uncompensated: {without_mm:.0f})", f"{with_mm:.0f}", "")


def main():
    by_tracker = {"pupils": pupils, "gaze": gaze, "blinks": blinks, "time": timing}
    simulated = {"smoothing": smoothing, "head": head}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join([*by_tracker, *simulated]))
    parser.add_argument("--tracker", choices=("precise", "classic"))
    parser.add_argument(
        "--tuning", action="store_true", help="score blinks on people 1-10, who may be tuned on"
    )
    args = parser.parse_args()
    if unknown := set(args.parts) - {*by_tracker, *simulated}:
        parser.error(f"no such part: {', '.join(unknown)}")
    cv2.setNumThreads(1)
    row("tracker", "measure", "measured", "target")
    for part in args.parts or [*by_tracker, *simulated]:
        if part in simulated:
            simulated[part](args)
            continue
        for kind in [args.tracker] if args.tracker else ["precise", "classic"]:
            by_tracker[part](EyeTracker(kind), args)


if __name__ == "__main__":
    main()
