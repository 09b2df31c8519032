"""How steady and how quick head pointing is: `python -m tests.benchmarks.head`.

The nose readings are the tracker's own, on people who sit still and blink. A turn is added to them.
"""

import argparse
import math
from types import SimpleNamespace

import numpy as np

from game.camera.recordings import read_recording
from game.pointer.head import HeadPointer
from inference.gaze import EyeTracker
from tests.shared_data import DATA

FRAMES, RATE_HZ, TURN_AT_S = 120, 30, 1.5
TURNS = ((0.4, 0.4), (0.08, 0.25))  # of the display, in seconds
NINE_TENTHS_AT = 0.753  # of a minimum-jerk turn's time
SWEEP = HeadPointer().sweep


def readings(path, kind):
    tracker, frames = EyeTracker(kind), read_recording(path).frames
    seen = [tracker.process(frames[n][..., 2::-1], n / RATE_HZ) for n in range(min(FRAMES, len(frames)))]
    return [eyes for eyes in seen if eyes]


def unfiltered(noses):
    return np.repeat([each.nose / SWEEP for each in noses], 2, axis=0)


def one_euro(noses, least_hz=0.15, beta=6.0):
    """Casiez, Roussel and Vogel's filter, set to finish a small turn about as soon as ours."""
    raw = unfiltered(noses)[::2]
    path, speed = [raw[0]], np.zeros(2)
    for before, now in zip(raw, raw[1:], strict=False):
        speed += ((now - before) * RATE_HZ - speed) / (1 + RATE_HZ / math.tau)
        cutoff_hz = least_hz + beta * np.hypot(*speed)
        path.append(path[-1] + (now - path[-1]) / (1 + RATE_HZ / (math.tau * cutoff_hz)))
    return np.repeat(path, 2, axis=0)


def ours(noses):
    pointer, path = HeadPointer(), []
    pointer.recentre(noses[:10])
    for number, each in enumerate(noses):
        pointer.follow(each, number / RATE_HZ)
        for _ in range(2):
            pointer.advance(1 / 60)
            path.append(pointer.point)
    return np.array(path)


def turned(seen, size, seconds):
    along = np.clip((np.arange(len(seen)) / RATE_HZ - TURN_AT_S) / seconds, 0, 1)
    turn = size * SWEEP[0] * (10 * along**3 - 15 * along**4 + 6 * along**5)
    return [
        SimpleNamespace(nose=eyes.nose + (by, 0), lids_down=False)
        for eyes, by in zip(seen, turn, strict=True)
    ]


def lag_ms(smooth, seen, size, seconds):
    moved = smooth(turned(seen, size, seconds))[:, 0] - smooth(turned(seen, 0, seconds))[:, 0]
    arrived = np.argmax(np.append(moved, size) > 0.9 * size)
    return 1000 * (arrived / 60 - TURN_AT_S - NINE_TENTHS_AT * seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tracker", default="precise")
    kind = parser.parse_args().tracker
    people = [readings(clip, kind) for clip in sorted((DATA / "gaze" / "zju_blink" / "vid").iterdir())[4::16]]
    print(f"{len(people)} clips{'wander a second':>22}{'lag, large turn':>17}{'lag, small turn':>17}")
    for smooth in (unfiltered, one_euro, ours):
        wander = np.median([np.hypot(*np.diff(smooth(seen)[30:], axis=0).T).mean() * 60 for seen in people])
        large, small = (np.median([lag_ms(smooth, seen, *turn) for seen in people]) for turn in TURNS)
        print(f"{smooth.__name__:<13}{wander:>16.1%}{large:>14.0f} ms{small:>14.0f} ms")


if __name__ == "__main__":
    main()
