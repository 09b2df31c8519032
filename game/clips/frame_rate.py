"""Raises a clip's frame rate with painted frames. Every tag keeps its order and its length in time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from game.clips.clip import Clip, Frame, MadeWhenRead, whole_ms
from game.clips.holds import Drawing, find_drawings
from game.clips.tag_ranges import repeated, repeats_of


@dataclass(frozen=True)
class KeyGap:
    """The move from one drawing to the next, by frame numbers. The keys on either side are evenly spaced."""

    before: int | None
    first: int
    last: int
    after: int | None
    times: tuple[float, ...]  # when each wanted frame falls, between 0 and 1


@dataclass(frozen=True)
class _RaisedTiming:
    durations_ms: np.ndarray
    tags: dict[str, list[int]]
    painted: dict[
        int, tuple[KeyGap, int]
    ]  # the gap, and the place in it, of each frame that is not the clip's own
    notes: list[str]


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
    plan = _plan(clip, factor, loop, smooth_holds)
    most = max((len(gap.times) for gap, _ in plan.painted.values()), default=1)
    kept = max(2, int(_KEPT_BYTES / (clip.width * clip.height * 4 * most)))
    remembered = lru_cache(maxsize=kept)(lambda gap: list(between(gap)))

    def frame(number: int) -> Frame:
        if number not in plan.painted:
            return clip.frames[number // factor]
        gap, at = plan.painted[number]
        return remembered(gap)[at]

    return replace(
        clip,
        frames=MadeWhenRead(len(plan.durations_ms), frame),
        durations_ms=whole_ms(plan.durations_ms),
        tags=plan.tags,
        marks=tuple((number * factor, name) for number, name in clip.marks),
        kind="frames",
        layout=None,
        notes=(*clip.notes, *plan.notes),
    )


def key_gaps(clip: Clip) -> list[KeyGap]:
    """Every move from one drawing to the next."""
    return sorted({gap for gap, _ in _plan(clip, 2).painted.values()}, key=lambda gap: gap.first)


def spliced(
    clip: Clip, factor: int, shown: Callable[[KeyGap, float], Frame | None]
) -> tuple[Clip, list[int]]:
    """As `raised_rate`, but a frame is added only where `shown` changes. None is the first key.

    With it come the new numbers of the old frames, and then the new count.
    """
    plan = _plan(clip, factor)
    pictures = {number: shown(gap, gap.times[at]) for number, (gap, at) in plan.painted.items()}
    count = len(plan.durations_ms)
    kept = [n for n in range(count) if n % factor == 0 or pictures.get(n) is not pictures.get(n - 1)]
    numbers = {old: new for new, old in enumerate(kept)}

    def renumbered(order: list[int]) -> list[int]:
        steps = (dict.fromkeys(order[at : at + factor]) for at in range(0, len(order), factor))
        return repeated((numbers[n] for step in steps for n in step if n in numbers), repeats_of(order))

    def frame(number: int) -> Frame:
        picture = pictures.get(kept[number])
        return clip.frames[kept[number] // factor] if picture is None else picture

    longer = replace(
        clip,
        frames=MadeWhenRead(len(kept), frame),
        durations_ms=whole_ms(np.add.reduceat(plan.durations_ms, kept)),
        tags={name: renumbered(order) for name, order in plan.tags.items()},
        marks=tuple((numbers[number * factor], name) for number, name in clip.marks),
        kind="frames",
        layout=None,
    )
    return longer, [*(numbers[n] for n in range(0, count, factor)), len(kept)]


def _plan(clip: Clip, factor: int, loop: bool | None = None, smooth_holds: bool = True) -> _RaisedTiming:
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
    return _RaisedTiming(durations.ravel(), tags, painted, _timing_notes(list(drawings.values())))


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
    beats = sum(len(drawing.frames) > 1 and not drawing.held for drawing in moving)
    held = sorted(drawing.frames[0] for drawing in moving if drawing.held)
    notes = [f"Drawings on twos or threes, smoothed across their repeats: {beats}"] if beats else []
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
    return repeated(raised, repeats_of(order))
