"""Frames here are flat greys, so a frame's level says where in the motion it stands."""

import numpy as np
import pytest

from game.clips import Clip
from game.clips.frame_rate import raised_rate


def greys(*levels):
    return [np.full((2, 2, 4), (level, level, level, 255), np.uint8) for level in levels]


def raised(clip, factor, **options):
    def faded(step):
        first, last = (int(clip.frames[n][0, 0, 0]) for n in (step.first, step.last))
        return greys(*(round(first + time * (last - first)) for time in step.times))

    return raised_rate(clip, factor, faded, **options)


def played(clip, tag=None):
    return [int(clip.frames[n][0, 0, 0]) for n in (clip.tags[tag] if tag else range(len(clip.frames)))]


def test_a_loop_is_closed_and_a_one_way_clip_holds_its_end():
    loop, one_way = Clip.from_frames(greys(0, 20, 10)), Clip.from_frames(greys(0, 20, 40, 60))
    assert played(raised(loop, 2)) == [0, 10, 20, 15, 10, 5]
    assert played(raised(one_way, 2))[-2:] == [60, 60]
    assert played(raised(one_way, 2, loop=True))[-2:] == [60, 30]


@pytest.mark.parametrize("factor", [2, 3, 4])
def test_the_total_duration_is_kept(factor):
    clip = raised(Clip.from_frames(greys(0, 9, 4), [83, 101, 50]), factor)
    assert len(clip.frames) == 3 * factor and sum(clip.durations_ms) == 234


def test_each_tag_closes_on_itself_in_its_own_order():
    tags = {"idle": [0, 1], "bounce": [2, 3, 4, 3], "back": [7, 6, 5]}
    clip = raised(Clip.from_frames(greys(0, 10, 100, 120, 140, 200, 220, 240), 80, tags), 2)
    assert played(clip, "idle") == [0, 5, 10, 5]
    assert played(clip, "bounce") == [100, 110, 120, 130, 140, 130, 120, 110]
    assert played(clip, "back") == [240, 230, 220, 210, 200, 220]


@pytest.mark.parametrize("repeats", [2, 3])
def test_art_on_twos_or_threes_moves_through_its_repeats(repeats):
    clip = raised(Clip.from_frames(greys(*np.repeat([0, 60, 120], repeats))), 2, loop=False)
    assert played(clip) == [*range(0, 120, 30 // repeats), *[120] * 2 * repeats]
    assert "twos or threes" in clip.notes[-1]


def test_repeats_can_be_kept():
    clip = raised(Clip.from_frames(greys(0, 0, 60, 60)), 2, loop=False, smooth_holds=False)
    assert played(clip) == [0, 0, 0, 30, 60, 60, 60, 60]


def test_a_repeat_that_a_lossy_file_changed_or_the_loops_end_split_is_still_one_drawing():
    assert played(raised(Clip.from_frames(greys(0, 80, 82, 0)), 2, loop=True)) == [
        40,
        60,
        80,
        60,
        40,
        20,
        0,
        20,
    ]


def test_a_long_hold_moves_only_in_its_last_beat():
    repeated = raised(Clip.from_frames(greys(0, 0, *[40] * 6, 80, 80)), 2, loop=False)
    assert played(repeated) == [0, 10, 20, 30, *[40] * 9, 50, 60, 70, *[80] * 4]
    assert repeated.notes[-1] == "Long holds, kept: frame 2"
    timed = raised(Clip.from_frames(greys(0, 40, 80), [100, 1000, 100]), 2, loop=False)
    assert (played(timed), timed.durations_ms) == ([0, 20, 40, 60, 80, 80], [50, 50, 950, 50, 50, 50])


def test_the_keys_on_either_side_are_offered_only_when_evenly_spaced():
    steps = []
    clip = Clip.from_frames(greys(0, 20, 40, 60, 80), [100, 100, 100, 200, 100])
    list(raised_rate(clip, 2, lambda step: steps.append(step) or greys(0), loop=False).frames)
    assert [(step.before, step.after) for step in steps] == [(None, 2), (0, 3), (1, None), (None, None)]


CLIP = Clip.from_frames(greys(0, 30, 60, 90, 200), 90, {"swing": [0, 1, 2, 3, 2, 1], "still": [4]})
