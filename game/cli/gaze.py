"""`gaze`: writes pupils, blinks and gaze points as CSV, and optionally an annotated video."""

import argparse
import csv
import itertools
import math
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

import cv2
import numpy as np

from game.camera.faults import CameraError, Fault
from game.camera.options import add_eye_argument, add_rotation_argument
from game.camera.sources import DeviceSource, VideoSource, parse_source
from game.clips.animation_writer import check_animation, write_animation
from game.core.settings import load_settings
from game.pointer.gaze_profiles import require_profile
from inference.gaze import Calibration, Eyes
from inference.gaze.annotation import annotated
from inference.gaze.eyes import Point
from inference.gaze.orientation import to_camera, upright
from inference.gaze.smoothing import Smoother
from inference.gaze.tracker import KINDS, EyeTracker
from inference.support.atomic import naming
from inference.support.errors import InputError
from inference.support.outputs import guard_outputs, reading, writing

_COLUMNS = "frame time_s left_x left_y right_x right_y blinking x y smooth_x smooth_y status".split()  # noqa: SIM905


class _Shot(NamedTuple):
    frame: np.ndarray
    time_s: float
    duration_s: float


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", help="a video, a photo, or a camera's number (Ctrl+C ends it)")
    parser.add_argument("-o", "--output", type=Path, metavar="CSV", help="default: standard output")
    parser.add_argument(
        "--annotate",
        type=Path,
        metavar="FILE",
        help="also write what was seen: .mp4, .webm, .gif, .webp, .png",
    )
    parser.add_argument("--tracker", choices=KINDS, default="auto")
    add_rotation_argument(parser, "auto")
    add_eye_argument(parser)
    parser.add_argument(
        "--profile", metavar="NAME", help="a saved calibration; without one the points are rough"
    )
    parser.add_argument("--seconds", type=float, default=math.inf, metavar="S", help="stop after this long")
    parser.add_argument("--force", action="store_true", help="replace files that are already there")


def run(args: argparse.Namespace) -> int:
    if not args.seconds > 0:
        raise InputError("--seconds takes a number above 0")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    cv2.setNumThreads(1)
    shots = _shots(args.source, parse_source(args.source))
    tracker = EyeTracker(args.tracker, args.camera_rotation, args.eye or load_settings().eye)
    calibration = require_profile(args.profile, tracker.kind) if args.profile else Calibration.direct()
    _check_outputs(args)
    smoother = Smoother()
    blinking: list[bool | None] = []  # in each frame, or None without eyes
    with ExitStack() as stack:
        stack.enter_context(closing(shots))
        first = next(shots, None)
        if first is None:
            raise InputError(f"{args.source}: it has no frame that can be read")
        if tracker.notice:
            print(tracker.notice, file=sys.stderr)
        table = csv.writer(stack.enter_context(_text_output(args.output, args.force)), lineterminator="\n")
        record = args.annotate and stack.enter_context(_video_output(args.annotate, args.force, first.frame))
        table.writerow(_COLUMNS)
        try:
            for shot in itertools.chain([first], shots):
                if shot.time_s >= args.seconds:
                    break
                eyes = tracker.process(shot.frame, shot.time_s)
                point, lids_down = calibration.point(eyes) if eyes else None, bool(eyes and eyes.lids_down)
                smooth = smoother.update(point, shot.time_s, lids_down)
                status = tracker.sight.trouble.value if tracker.sight.trouble else "ok"
                cells = _cells(eyes, tracker.rotation, None if lids_down else point, smooth)
                with naming(args.output or Path("standard output")):
                    table.writerow([len(blinking), f"{shot.time_s:.3f}", *cells, status])
                if record:
                    marked = annotated(upright(shot.frame, tracker.rotation), eyes, tracker.sight, smooth)
                    record(upright(marked, -tracker.rotation % 360), shot.duration_s)
                blinking.append(eyes.blinking if eyes else None)
        except KeyboardInterrupt:
            print("Stopped. What was read so far is kept.", file=sys.stderr)
    if tracker.rotation:
        turned = f"The picture was turned by {tracker.rotation} degrees; pupils are in its own pixels"
        print(turned, file=sys.stderr)
    frames, seen = len(blinking), len(blinking) - blinking.count(None)
    blinks = [shut for shut, _ in itertools.groupby(blinking)].count(True)
    print(f"Frames: {frames}, with eyes: {seen}, blinks: {blinks} ({tracker.kind} tracker)", file=sys.stderr)
    return 0


def _cells(eyes: Eyes | None, rotation: int, point: Point | None, smooth: Point | None) -> list[str]:
    cells = [""] * 5
    if eyes:
        pupils = to_camera(eyes.pupils, rotation, eyes.frame_size)
        cells = [*(f"{value:.2f}" for value in pupils.ravel()), str(int(eyes.blinking))]
    for pair in (point, smooth):
        cells += [f"{value:.4f}" for value in pair] if pair else ["", ""]
    return cells


def _check_outputs(args: argparse.Namespace) -> None:
    reading(None if args.source.isdecimal() else Path(args.source).expanduser())
    outputs = [path for path in (args.output, args.annotate) if path]
    if folders := [path for path in outputs if path.is_dir()]:
        raise InputError(f"{folders[0]}: is a folder; name a file")
    guard_outputs(outputs, args.force)
    if args.annotate:
        check_animation(args.annotate, (1, 1))


def _shots(name: str, source: DeviceSource | VideoSource) -> Generator[_Shot, None, None]:
    time_s, start_s = 0.0, None
    try:
        with closing(source.open()) as feed:
            while True:
                frame, next_s = feed.read(time_s)
                if not source.recorded:
                    start_s = start_s or time.monotonic() - 1 / 30
                    next_s = time.monotonic() - start_s
                yield _Shot(frame, time_s, next_s - time_s)
                time_s = next_s
    except CameraError as error:
        if error.fault is Fault.UNREADABLE:
            raise InputError(str(error.__cause__)) from error
        if not time_s:
            raise InputError(f"{name}: {error}") from error
        if error.fault is not Fault.ENDED:
            print(f"{name}: {error} after {time_s:.1f} s", file=sys.stderr)


@contextmanager
def _text_output(path: Path | None, force: bool) -> Iterator[TextIO]:
    if path is None:
        yield sys.stdout
        return
    with writing(path, force) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        yield file


@contextmanager
def _video_output(
    path: Path, force: bool, first: np.ndarray
) -> Iterator[Callable[[np.ndarray, float], None]]:
    size = (first.shape[1], first.shape[0])
    with writing(path, force) as scratch, write_animation(scratch, size, quality=85, opaque=True) as writer:
        yield lambda bgr, duration_s: writer.add(bgr[..., ::-1], 1000 * duration_s)
