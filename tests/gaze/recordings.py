"""The evaluation recordings, in the forms that the figures are measured on."""

import csv
import os
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pytest

from tests.shared_data import DATA

GAZE = DATA / "gaze"
# Where `freehead` and `grid36` were built. Their authors gave no licence, so they are not with the rest.
GAZE_SETS = Path(os.environ.get("GAZELING_GAZE_SETS", GAZE))
needs_gaze_sets = pytest.mark.skipif(
    not (GAZE_SETS / "freehead").is_dir(),
    reason="GAZELING_GAZE_SETS names no folder with freehead and grid36",
)
SCREEN_MM = np.array([197.0, 262.9])
EYE_MM = np.array([98.5, -31.0, -270.0])


class Shot(NamedTuple):
    frame: np.ndarray
    point: tuple[float, float]
    split: str


class Portrait(NamedTuple):
    frame: np.ndarray
    pupils: np.ndarray
    off_centre: bool


class Still(NamedTuple):
    path: Path
    sitting: int | str
    take: int
    point: tuple[float, float]

    @property
    def frame(self):
        return cv2.imread(str(self.path))


def _rows(name, folder=GAZE):
    with (folder / name / "labels.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def cleardepth(form="small", rows=slice(None), seed=0):
    """Five frames for each of 45 targets, the five calibration targets first."""
    noise = np.random.default_rng(seed)
    shots = []
    for row in _rows("cleardepth")[rows]:
        frame = cv2.imread(str(GAZE / "cleardepth" / row["file"]))
        if form != "full":
            frame = cv2.resize(frame, None, fx=0.45, fy=0.45, interpolation=cv2.INTER_AREA)
            frame = cv2.copyMakeBorder(frame, 96, 96, 212, 212, cv2.BORDER_CONSTANT, value=(128,) * 3)
        if form == "dim":
            grain = 4 * noise.standard_normal(frame.shape, np.float32)
            frame = np.clip(frame * np.float32(0.3) + grain, 0, 255).astype(np.uint8)
        shots.append(Shot(frame, (float(row["x"]), float(row["y"])), row["split"]))
    return shots


def stills(name):
    """A set of other people's labelled stills, in the order of filming."""
    return [
        Still(
            GAZE_SETS / name / row["file"],
            int(row["sitting"]) if row["sitting"].isdigit() else row["sitting"],
            int(row["take"]),
            (float(row["x"]), float(row["y"])),
        )
        for row in _rows(name, GAZE_SETS)
    ]


def degrees_apart(point, other):
    """The angle between two display fractions, from where ClearDepth's subject sat."""
    a, b = (np.append(np.array(p) * SCREEN_MM, 0) - EYE_MM for p in (point, other))
    return float(np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b)), a @ b)))


def bioid(rows=slice(None)):
    for row in _rows("bioid")[rows]:
        pupils = [[float(row[f"{side}_{axis}"]) for axis in "xy"] for side in ("left", "right")]
        frame = cv2.imread(str(GAZE / "bioid" / row["file"]))
        # The labels count from the corner of a pixel, and the tracker from its centre.
        yield Portrait(frame, np.array(pupils) - 0.5, row["off_centre"] == "1")


def pupil_error(pupils, labelled):
    """The worse eye's error, in eye distances."""
    return np.linalg.norm(pupils - labelled, axis=1).max() / np.linalg.norm(labelled[0] - labelled[1])


def zju(people):
    """Each clip's path, and the first and last frame of each of its blinks."""
    blinks = defaultdict(list)
    for row in _rows("zju_blink"):
        if int(row["subject"]) in people:
            blinks[GAZE / "zju_blink" / row["file"]].append((int(row["start_frame"]), int(row["end_frame"])))
    return dict(blinks)


def video_frames(path):
    capture = cv2.VideoCapture(str(path))
    while (frame := capture.read()[1]) is not None:
        yield frame
    capture.release()


def rolled(frame, degrees):
    height, width = frame.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    return cv2.warpAffine(frame, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)


def masked(frame, eyes):
    """With a surgical mask painted below these (2, 2) eyes."""
    half = np.array([(0.5, 0.42), (1.05, 0.35), (0.95, 1.3), (0.4, 1.9)])
    outline = np.vstack([(0, 0.25), half, half[::-1] * (-1, 1)]) * np.linalg.norm(eyes[1] - eyes[0])
    return cv2.fillPoly(frame.copy(), [(outline + eyes.mean(axis=0)).astype(np.int32)], (230, 205, 160))


def eye_area(eyes, side):
    (x, y), span = eyes[side].astype(int), np.linalg.norm(eyes[1] - eyes[0])
    return np.s_[
        y - round(0.21 * span) : y + round(0.21 * span), x - round(0.33 * span) : x + round(0.33 * span)
    ]
