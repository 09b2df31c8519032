"""A first look at a clip: a few moments, chosen so that little of a large video has to be decoded."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from game.clips.clip import Clip, Frame
from inference.subject.saliency import Moment, small_grey

SURVEYED_PX = 1280
_MOMENTS, _STEPS, _STEP_S = 8, 3, 1 / 25
# About a second of decoding: ten seconds of 720p.
_DECODED_PIXELS = 320 * 1280 * 720


def shrunk_frames(clip: Clip, zoom: float) -> Sequence[Frame]:
    """Only a video's are made smaller."""
    frames: Any = clip.frames
    return frames.shrunk(zoom) if zoom > 1 and clip.kind == "video" else frames


def survey(clip: Clip, among: range, frame_s: float, hurried: bool = True) -> list[Moment]:
    """If it is `hurried`, a video's moments all lie soon after key frames."""
    step = max(1, min(round(_STEP_S / frame_s), (len(among) - 1) // _STEPS))
    starts = np.array(among[: max(1, len(among) - step * _STEPS)])
    video: Any = clip.frames
    affordable = _DECODED_PIXELS / (clip.width * clip.height)
    if hurried and clip.kind == "video" and len(among) > affordable:
        keys = np.array(video.key_positions())
        reach = affordable / min(len(keys), _MOMENTS)
        waits = starts - np.maximum(keys[np.searchsorted(keys, starts, "right") - 1], among.start)
        starts = starts[waits <= reach]
    frames = shrunk_frames(clip, max(clip.width, clip.height) / SURVEYED_PX)
    moments: list[Moment] = []
    for at in np.unique(starts[np.linspace(0, len(starts) - 1, _MOMENTS).round().astype(int)]).tolist():
        if not moments or at > moments[-1].at + step * _STEPS:  # a video is slow to step back
            run = [frames[each] for each in range(at, among.stop, step)[: _STEPS + 1]]
            moments.append(Moment(at, run[0], [small_grey(frame) for frame in run]))
    return moments
