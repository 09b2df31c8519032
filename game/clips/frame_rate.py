"""Raises a clip's frame rate with painted frames. Every tag keeps its order and its length in time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from game.clips.clip import Clip, Frame, LazyFrames, whole_ms

# Paints `count` frames between two.
Between = Callable[[Frame, Frame, int], Sequence[Frame]]
# An end that is this many times further from the start than any step of the run does not loop.
_OPEN_END = 2.0
_MOST_STEPS_COMPARED = 48
_KEPT_BYTES = 500e6


def raised_rate(clip: Clip, factor: int, between: Between, loop: bool | None = None) -> Clip:
    """Frame i becomes frames i * factor onward, painted when first read. `loop` None decides by eye."""
    following = successors(clip, loop)
    tags = {name: _raised_tag(order, following, factor) for name, order in clip.tags.items()}
    durations = whole_ms(np.repeat(clip.playback_ms / factor, factor))
    frames = _Raised(clip, following, factor, between)
    return replace(clip, frames=frames, durations_ms=durations, tags=tags, kind="frames", layout=None)


def successors(clip: Clip, loop: bool | None) -> list[int]:
    """The frame that each one moves toward: the next, the start of its loop, or itself at an open end."""
    count = len(clip.frames)
    following = [*range(1, count), count - 1]
    runs = sorted((sorted(set(order)) for order in clip.tags.values() if order), key=len, reverse=True)
    for run in runs or [list(range(count))]:
        if run[0] > 0 and following[run[0] - 1] == run[0] and not any(run[0] - 1 in other for other in runs):
            following[run[0] - 1] = run[0] - 1
        closes = _closes(clip, run) if loop is None else loop
        following[run[-1]] = run[0] if closes else run[-1]
    # Where tags overlap, one that plays through another's end must not be sent back to that one's start.
    for run in runs:
        for frame, after in zip(run, run[1:], strict=False):
            following[frame] = after
    return following


def _closes(clip: Clip, run: list[int]) -> bool:
    def apart(first: int, second: int) -> float:
        ours, theirs = (clip.frames[n][::2, ::2].astype(np.float32) for n in (first, second))
        return float(np.abs(ours * ours[..., 3:] - theirs * theirs[..., 3:]).mean())

    steps = list(zip(run, run[1:], strict=False))[:_MOST_STEPS_COMPARED]
    return bool(steps) and apart(run[-1], run[0]) <= _OPEN_END * max(apart(*step) for step in steps)


def _raised_tag(order: list[int], following: list[int], factor: int) -> list[int]:
    raised: list[int] = []
    for frame, after in zip(order, order[1:] + order[:1], strict=True):
        if following[frame] == after or (following[frame] == frame and following[after] != frame):
            raised += range(frame * factor, (frame + 1) * factor)
        elif following[after] == frame:
            raised += [frame * factor, *range((after + 1) * factor - 1, after * factor, -1)]
        else:
            raised += [frame * factor] * factor
    return raised


class _Raised(LazyFrames):
    def __init__(self, clip: Clip, following: list[int], factor: int, between: Between) -> None:
        self._source, self._factor = clip.frames, factor

        @lru_cache(maxsize=max(2, int(_KEPT_BYTES / (clip.width * clip.height * 4 * factor))))
        def group(index: int) -> list[Frame]:
            key = clip.frames[index]
            return [key, *between(key, clip.frames[following[index]], factor - 1)]

        self._group = group

    def __len__(self) -> int:
        return len(self._source) * self._factor

    def frame(self, index: int) -> Frame:
        return self._group(index // self._factor)[index % self._factor]
