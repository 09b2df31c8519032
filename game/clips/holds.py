"""Animators' timing: which frames show one drawing, and for how much of its time that drawing moves."""

from dataclasses import dataclass
from statistics import median_low

import numpy as np
from PIL import Image

from game.clips.clip import Clip, Frame

# A drawing that stays for more frames than on threes is held on purpose.
_LONGEST_BEAT = 3.25
# Lossy files change a repeated drawing by this many levels in a pixel, and this many over a block of 8x8.
_NOISE_LEVEL, _BLOCK_NOISE_LEVEL = 40, 3


@dataclass(frozen=True)
class Drawing:
    frames: tuple[int, ...]
    following: int  # the first frame of the next drawing, or of this one at an open end
    shown_ms: float
    moving_ms: float  # the end of its time, in which it moves toward the next

    @property
    def held(self) -> bool:
        return self.moving_ms < self.shown_ms


def find_drawings(clip: Clip, following: list[int], merge: bool = True) -> dict[int, Drawing]:
    """By first frame. `following` is each frame's successor. Without `merge`, a repeat is a drawing of its own."""
    count = len(following)
    parted_by = clip.tags if merge else {}
    tags = [frozenset(name for name, order in parted_by.items() if frame in order) for frame in range(count)]
    repeats = [
        merge
        and after != frame
        and tags[frame] == tags[after]
        and _alike(clip.frames[frame], clip.frames[after])
        for frame, after in enumerate(following)
    ]
    runs, seen = [], set()
    repeated = {after for after, repeat in zip(following, repeats, strict=True) if repeat}
    # A loop of one drawing has no first frame, and is reached last.
    for frame in sorted(range(count), key=repeated.__contains__):
        run = []
        while frame not in seen:
            seen.add(frame)
            run.append(frame)
            frame = following[frame] if repeats[frame] else frame
        runs += [run] if run else []
    first_of = {frame: run[0] for run in runs for frame in run}
    shown_ms = [float(clip.playback_ms[run].sum()) for run in runs]
    drawings = {}
    for tag in set(tags):
        members = [(run, ms) for run, ms in zip(runs, shown_ms, strict=True) if tags[run[0]] == tag]
        frame_ms = median_low([clip.playback_ms[frame] for run, _ in members for frame in run] or [0])
        longest_ms = _LONGEST_BEAT * frame_ms if merge else np.inf
        beat_ms = median_low([ms for _, ms in members if ms <= longest_ms] or [frame_ms])
        for run, ms in members:
            drawings[run[0]] = Drawing(
                tuple(run), first_of[following[run[-1]]], ms, ms if ms <= longest_ms else beat_ms
            )
    return drawings


def _alike(first: Frame, second: Frame) -> bool:
    ours, theirs = (Image.fromarray(frame).convert("RGBa") for frame in (first, second))
    return (
        _apart(ours.reduce(8), theirs.reduce(8)) <= _BLOCK_NOISE_LEVEL
        and _apart(ours, theirs) <= _NOISE_LEVEL
    )


def _apart(first: Image.Image, second: Image.Image) -> int:
    return int(np.abs(np.asarray(first, np.int16) - np.asarray(second)).max())
