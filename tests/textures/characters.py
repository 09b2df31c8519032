"""Small drawn characters whose every frame is a colour of its own."""

import itertools

import numpy as np

from game.clips import Clip
from game.textures.analysis.pipeline import build_texture

TICK_S = 1 / 60
SIDE_VIEW = {"idle": 2, "run": 6, "jump": 2, "fall": 2, "land": 2, "attack": 3}
FOUR_WAYS = {"walk_up": 4, "walk_down": 4, "walk_right": 8, "attack_up": 2, "attack_right": 2}


def character_clip(lengths):
    """40 px tall and 16 wide, at 10 frames a second."""
    frames = np.zeros((sum(lengths.values()), 48, 32, 4), np.uint8)
    for number, frame in enumerate(frames):
        frame[4:44, 8:24] = (40 + 5 * number, 255 - 5 * number, 120, 255)
    ends = itertools.accumulate(lengths.values())
    tags = {name: range(end - length, end) for (name, length), end in zip(lengths.items(), ends, strict=True)}
    return Clip.from_frames(frames, 100, tags, "hero")


def character(lengths):
    """The pipeline loads cv2, so that tests which have pygame start no process for analysis or painting."""
    clip = character_clip(lengths)
    return build_texture(clip, clip.content_key(), "auto", "auto", lambda fraction, text: None)


def steer(crowd, target, seconds):
    """The tags that the first sprite shows, without repeats."""
    tags = []
    for _ in range(round(seconds / TICK_S)):
        crowd.step(target, TICK_S)
        tags.append(crowd.gaits.drawn[crowd.playback.state.gait[0]][crowd.locomotion.way[0]].tag)
    return [tag for tag, _ in itertools.groupby(tags)]
