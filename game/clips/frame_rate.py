"""Raises a clip's frame rate with painted frames. Every tag keeps its order and its length in time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from game.clips.clip import Clip, Frame, LazyFrames, whole_ms
from game.clips.holds import Drawing, find_drawings


@dataclass(frozen=True)
class KeyGap:
    """The move from one drawing to the next, by frame numbers. The keys on either side are evenly spaced."""

    before: int | None
    first: int
    last: int
    after: int | None
    times: tuple[float, ...]  # when each wanted frame falls, between 0 and 1


# Paints a frame for each of a step's times.
Between = Callable[[KeyGap], Sequence[Frame]]
# Drawings are evenly spaced when their times differ by less than this factor.
_EVEN = 1.3
# An end that is this many times further from the start than any step of the run does not loop.
_OPEN_END = 2.0
_MOST_STEPS_COMPARED = 48
_KEPT_BYTES = 500e6


def raised_rate(
    clip: Clip, factor: int, between: Between, loop: bool | None = None, smooth_holds: bool = True
) -> Clip:
    """Frame i becomes frames i * factor onward, painted when first read. `loop` None decides by eye.

    With `smooth_holds`, art on twos or threes moves through its repeats, and a longer hold moves only at its end.
    """
    following = successors(clip, loop)
    tags = {name: _raised_tag(order, following, factor) for name, order in clip.tags.items()}
    drawings = find_drawings(clip, following, smooth_holds)
    earlier = {drawing.following: drawing for drawing in drawings.values()}
    durations = np.repeat(clip.playback_ms / factor, factor).reshape(-1, factor)
    painted: dict[int, tuple[KeyGap, int]] = {}
    for first, drawing in drawings.items():
        if drawing.following == first:
            continue
        frames = list(drawing.frames)
        # One long frame gives most of its time to its first part, which stands still.
        durations[frames[-1], 1:] = min(durations[frames[-1], 0], drawing.moving_ms / factor)
        durations[frames[-1], 0] = clip.playback_ms[frames[-1]] - durations[frames[-1], 1:].sum()
        left_ms = durations[frames].ravel()[::-1].cumsum()[::-1]
        times = 1 - left_ms / drawing.moving_ms
        moving = times > 1e-6
        step = _step(earlier.get(first), drawing, drawings[drawing.following], tuple(times[moving].tolist()))
        numbers = np.add.outer(np.array(frames) * factor, range(factor)).ravel()
        painted |= {number: (step, at) for at, number in enumerate(numbers[moving].tolist())}
    raised = _Raised(clip, factor, painted, between)
    notes = (*clip.notes, *_timing_notes(list(drawings.values())))
    return replace(
        clip,
        frames=raised,
        durations_ms=whole_ms(durations.ravel()),
        tags=tags,
        kind="frames",
        layout=None,
        notes=notes,
    )


def _step(earlier: Drawing | None, drawing: Drawing, later: Drawing, times: tuple[float, ...]) -> KeyGap:
    def even(other: Drawing) -> bool:
        return 1 / _EVEN < other.moving_ms / drawing.moving_ms < _EVEN

    first, last = drawing.frames[0], later.frames[0]
    before = (
        earlier.frames[0]
        if earlier and earlier is not drawing and even(earlier) and not drawing.held
        else None
    )
    after = later.following if later.following != last and even(later) and not later.held else None
    return KeyGap(before, first, last, after, times)


def _timing_notes(drawings: list[Drawing]) -> list[str]:
    moving = [drawing for drawing in drawings if drawing.following != drawing.frames[0]]
    repeated = sum(len(drawing.frames) > 1 and not drawing.held for drawing in moving)
    held = sorted(drawing.frames[0] for drawing in moving if drawing.held)
    notes = [f"Drawings on twos or threes, smoothed across their repeats: {repeated}"] if repeated else []
    return notes + ([f"Long holds, kept: frame {', '.join(map(str, held))}"] if held else [])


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
    def __init__(
        self, clip: Clip, factor: int, painted: dict[int, tuple[KeyGap, int]], between: Between
    ) -> None:
        """`painted` gives the step and the place in it of each frame that is not the clip's own."""
        self._source, self._factor, self._painted = clip.frames, factor, painted
        most = max((len(step.times) for step, _ in painted.values()), default=1)
        kept = max(2, int(_KEPT_BYTES / (clip.width * clip.height * 4 * most)))
        self._between = lru_cache(maxsize=kept)(lambda step: list(between(step)))

    def __len__(self) -> int:
        return len(self._source) * self._factor

    def frame(self, index: int) -> Frame:
        if index not in self._painted:
            return self._source[index // self._factor]
        step, at = self._painted[index]
        return self._between(step)[at]
