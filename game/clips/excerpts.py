"""Part of a clip as a clip of its own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from game.clips.clip import Clip, Frame, MadeWhenRead, whole_ms
from game.clips.tag_ranges import played_once, repeated, repeats_of
from inference.support.errors import InputError


def excerpt(clip: Clip, indices: Sequence[int]) -> Clip:
    """The frames at `indices`, in that order, timed as they play and without tags."""
    durations = whole_ms(clip.playback_ms[np.asarray(indices)])
    frames = MadeWhenRead(len(indices), partial(_chosen, clip.frames, indices))  # a lambda would not pickle
    marks = tuple(
        (at, name) for at, index in enumerate(indices) for frame, name in clip.marks if frame == index
    )
    return replace(clip, frames=frames, durations_ms=durations, tags={}, marks=marks, kind="frames")


def thinned(clip: Clip, frame_ms: int) -> Clip:
    """The frames that show every `frame_ms`, so that the whole lasts as long as before."""
    ends_ms = np.cumsum(clip.playback_ms)
    ticks_ms = frame_ms * np.arange(max(1, round(ends_ms[-1] / frame_ms)))
    indices, ticks = np.unique(np.searchsorted(ends_ms, ticks_ms, "right"), return_counts=True)
    return replace(excerpt(clip, indices.tolist()), durations_ms=(ticks * frame_ms).tolist())


def tag_excerpt(clip: Clip, tag: str) -> Clip:
    if tag not in clip.tags:
        choice = f"choose from {', '.join(clip.tags)}" if clip.tags else "it has no tags"
        raise InputError(f'{clip.source or clip.name}: there is no tag "{tag}"; {choice}')
    order = played_once(clip.tags[tag])
    stops = int(repeats_of(clip.tags[tag]) > 0)
    return replace(excerpt(clip, order), tags={tag: repeated(range(len(order)), stops)})


def _chosen(frames: Sequence[Frame], indices: Sequence[int], at: int) -> Frame:
    return frames[indices[at]]
