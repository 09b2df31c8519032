"""Learning in play, choosing by motion, blinks, one eye and odd faces, with the precise tracker.

GAZELING_GAZE_SETS=FOLDER python -m tests.benchmarks.hands_free [play] [motion] [blinks] [eye] [faces]
"""

import math
import sys
from functools import cache
from itertools import groupby

import cv2
import numpy as np

from game.games.lure import catch_radii
from game.games.rules import FIELD
from inference.gaze import Calibration, EyeTracker
from inference.gaze.smooth_pursuit import SmoothPursuit, orbit
from inference.gaze.smoothing import Smoother
from tests.benchmarks.gaze import read
from tests.gaze import recordings
from tests.gaze.scoring import nearest_five, read_stills

TAKE, PLAYED, UNSCORED = 16, 60, 10
LARGEST_ERROR = 130  # that a game sizes its catch by
RATE_HZ, TRIALS, WITHIN_S, REACTION_S, LAG_S = 15, 100, 2.0, 0.2, 0.1


def row(measure, value, target=""):
    print(f"{measure:<72}{value:>10}{target:>10}", flush=True)


@cache
def sittings(name):
    """For each, its stills and the eyes in them."""
    stills = recordings.stills(name)
    pairs = zip(stills, read_stills(EyeTracker("precise"), stills), strict=True)
    return {
        key: tuple(zip(*group, strict=True)) for key, group in groupby(pairs, lambda pair: pair[0].sitting)
    }


@cache
def zju():
    tracker = EyeTracker("precise")
    clips = recordings.zju(range(1, 21)).items()
    return [
        (int(path.name[:6]), list(read(tracker, recordings.video_frames(path))), blinks)
        for path, blinks in clips
    ]


def rounds(stills, seen):
    """A calibration on each take that has eyes and four more after it, and the looks of those."""
    for start in range(0, len(stills) - PLAYED, TAKE):
        if seen[start : start + TAKE].count(None) < TAKE / 2:
            five = nearest_five(seen, stills, range(start, start + TAKE))
            calibration = Calibration.fit([seen[n] for n in five], [stills[n].point for n in five])
            looks = [
                (seen[n], stills[n].point) for n in range(start, min(start + TAKE + PLAYED, len(stills)))
            ]
            yield (
                calibration,
                [look for n, look in enumerate(looks[:TAKE], start) if n not in five],
                looks[TAKE:],
            )


def misses(calibration, looks, learns=True, wrong_every=0):
    """(N, 2) on each look before it teaches, clipped to the screen. NaN where it was not read."""
    found, rng = np.full((len(looks), 2), np.nan), np.random.default_rng(0)
    for index, (eyes, point) in enumerate(looks):
        if eyes:
            found[index] = np.clip(calibration.point(eyes), 0, 1) - point
            wrong = wrong_every and index % wrong_every == wrong_every // 2
            calibration = (
                calibration.refined([eyes], rng.random(2) if wrong else point) if learns else calibration
            )
    return found


def mean_miss(found):
    return np.nanmean(np.hypot(*found.T))


def caught(calibration, found):
    radii = catch_radii(np.minimum(np.multiply(calibration.error_xy, FIELD), LARGEST_ERROR))
    distances = np.hypot(*(found * FIELD / radii).T)
    return distances[np.isfinite(distances)] < 1


def play():
    people = []
    for name, (stills, seen) in sittings("clicks").items():
        scores, learning, fixed = [], [], []
        for calibration, same_take, later in rounds(stills, seen):
            found = misses(calibration, later)
            five = mean_miss(misses(calibration, same_take, learns=False))
            misled = mean_miss(misses(calibration, later, wrong_every=10)[UNSCORED:])
            scores.append((five, mean_miss(found[UNSCORED:]), misled))
            learning += list(caught(calibration, found[:TAKE]))
            fixed += list(caught(calibration, misses(calibration, later[:TAKE], learns=False)))
        people.append(
            [*np.median(scores, axis=0), seen.count(None) / len(seen), np.mean(learning), np.mean(fixed)]
        )
        print(name, np.round(people[-1], 3))
    measures = {
        "miss after five points": "",
        "miss in play": 0.125,
        "  with one look in ten wrong": "",
        "share of stills unread": 0.1,
        "share of looks in the catch, in the take after a shift": 0.88,
        "  if none of them teaches": "",
    }
    for (measure, target), value in zip(measures.items(), np.mean(people, axis=0), strict=True):
        row(f"clicks, {measure}", f"{value:.3f}", target)


def choice(timed_eyes):
    pursuit = SmoothPursuit(4)
    return next((followed.choice for each in timed_eyes if (followed := pursuit.see(*each))), None)


def motion():
    """The eyes are those of the still that was taken nearest to where the followed choice is."""
    rng, times_s = np.random.default_rng(0), np.arange(WITHIN_S * RATE_HZ + 1) / RATE_HZ
    for name, group in (("clicks", TAKE), ("freehead", 80), ("grid36", 36)):
        people = list(sittings(name).values())
        for number, person in enumerate([[each] for each in people] if name == "clicks" else [people]):
            takes = [
                [(seen[n], stills[n].point) for n in range(start, start + group) if seen[n]]
                for stills, seen in person
                for start in range(0, len(stills), group)
            ]
            takes, picks, darting = [take for take in takes if len(take) >= 12], [], []
            for trial in range(TRIALS):
                take, clock_s = takes[trial % len(takes)], times_s + rng.uniform(0, 10)
                path = orbit(4, clock_s - LAG_S)[trial % 4]
                path[times_s < REACTION_S] = rng.random(2)
                eyes = [
                    min(take, key=lambda look, place=place: math.dist(look[1], place))[0] for place in path
                ]
                picked = choice(zip(eyes, clock_s, strict=True))
                picks.append((picked == trial % 4, picked not in (None, trial % 4)))
                darts = np.repeat(rng.integers(len(take), size=10), 6)
                darting.append(
                    choice((take[n][0], tick / RATE_HZ) for tick, n in enumerate(darts)) is not None
                )
            right, wrong = np.mean(picks, axis=0)
            row(f"{name} {number}, right among four within 2 s ({wrong:.0%} wrong)", f"{right:.0%}", "95%")
            row("  false choices a minute, darting anywhere every 0.4 s", f"{np.mean(darting) * 15:.1f}")
    false = minutes = 0
    for _, seen, _ in zju():
        start_s = rng.uniform(0, 10)
        false += choice((eyes, start_s + n / 30) for n, eyes in enumerate(seen) if eyes) is not None
        minutes += len(seen) / 30 / 60
    row(f"ZJU, false choices a minute, in {minutes:.1f} minutes", f"{false / minutes:.2f}", 1)


def blinks():
    """Each clip's map is from one look: its first half second."""
    thrown = {True: [], False: []}
    for person, seen, labels in zju():
        calibration, smoother = Calibration.from_look([eyes for eyes in seen if eyes][:15]), Smoother()
        shown = [
            smoother.update(eyes and calibration.point(eyes), n / 30, bool(eyes and eyes.lids_down))
            for n, eyes in enumerate(seen)
        ]
        for first, last in labels:
            points = np.array([point for point in shown[max(first - 6, 0) : last + 10] if point])
            thrown[person <= 10].append(np.hypot(*(points - points[0]).T).max() > 0.1)
    row("ZJU, blinks that throw the point, people 1-10 (tuned on)", f"{np.mean(thrown[True]):.0%}", "25%")
    row("  people 11-20", f"{np.mean(thrown[False]):.0%}", "25%")


def eye():
    shots = recordings.cleardepth("small")
    anchors = EyeTracker("precise").process(shots[0].frame).anchors

    def miss(side=None, chosen="both"):
        frames = [shot.frame.copy() for shot in shots]
        for frame in frames if side is not None else ():
            area = recordings.eye_area(anchors, side)
            frame[area] = shots[0].frame[area]
        looks = list(zip(read(EyeTracker("precise", eye=chosen), frames), shots, strict=True))
        taught = [(eyes, shot.point) for eyes, shot in looks if shot.split == "calib"]
        tested = [(eyes, shot.point) for eyes, shot in looks if shot.split == "test"]
        return mean_miss(misses(Calibration.fit(*zip(*taught, strict=True)), tested, learns=False))

    usual = miss()
    for side, good in enumerate(("left", "right")):
        for chosen in ("both", good):
            found = miss(side, chosen)
            measure = f"ClearDepth, only the {good} eye moves, --eye {chosen} ({found:.3f} over {usual:.3f})"
            row(measure, f"{found / usual:.2f}", 1.5)


def faces():
    """The first second of a clip of each of ZJU's people. Eyes count if their distance apart is within a fifth."""
    clips = [list(recordings.video_frames(path))[:30:3] for path in list(recordings.zju(range(1, 21)))[::4]]
    forms = {
        "rolled by 65 degrees": lambda frame, _: recordings.rolled(frame, 65),
        "behind a painted mask": recordings.masked,
    }
    for kind in ("precise", "classic"):
        tracker = EyeTracker(kind)
        upright = [next(filter(None, read(tracker, frames))) for frames in clips]
        for name, form in forms.items():
            found = [
                bool(eyes and abs(eyes.span_px / plain.span_px - 1) < 0.2)
                for frames, plain in zip(clips, upright, strict=True)
                for eyes in read(tracker, (form(frame, plain.anchors) for frame in frames))
            ]
            row(f"ZJU, frames with eyes, {name}, {kind}", f"{np.mean(found):.0%}", "60%")


def main():
    cv2.setNumThreads(1)
    parts = {part.__name__: part for part in (play, motion, blinks, eye, faces)}
    row("measure", "measured", "target")
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
