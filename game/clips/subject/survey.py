"""A first look at a clip: a few moments, chosen so that little of a large video has to be decoded."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import cv2
import numpy as np

from game.clips.clip import Clip, Frame
from inference.subject.marks import Box, scaled_box
from inference.subject.masks import whole
from inference.subject.saliency import Moment, small_grey

_SURVEYED_PX = 1280
_MOMENTS, _STEPS, _STEP_S = 8, 3, 1 / 25
# About a second of decoding: ten seconds of 720p.
_DECODED_PIXELS = 320 * 1280 * 720
# Black bars are darker than this level. The picture between them is at least this share of the frame, and fills
# this share of its own box, as a figure on black would not. Its rim is blurred into them by this many pixels.
_BLACK, _LEAST_PICTURE, _FILLED, _SMEAR_PX = 24, 0.2, 0.97, 2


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
    frames = shrunk_frames(clip, max(clip.width, clip.height) / _SURVEYED_PX)
    glimpses: dict[int, list[Frame]] = {}
    for at in np.unique(starts[np.linspace(0, len(starts) - 1, _MOMENTS).round().astype(int)]).tolist():
        if not glimpses or at > max(glimpses) + step * _STEPS:  # a video is slow to step back
            glimpses[at] = [frames[each] for each in range(at, among.stop, step)[: _STEPS + 1]]
    left, top, width, height = map(int, _between_bars([run[0] for run in glimpses.values()]))
    moments = []
    for at, run in glimpses.items():
        pictures = [frame[top : top + height, left : left + width] for frame in run]
        window = scaled_box((left, top, width, height), clip.width / run[0].shape[1])
        moments.append(Moment(at, pictures[0], [small_grey(each) for each in pictures], window))
    return moments


def _between_bars(frames: list[Frame]) -> Box:
    """The picture of a video that has black bars round it, and otherwise the whole frame."""
    lit = reduce(cv2.max, (cv2.cvtColor(frame, cv2.COLOR_RGBA2GRAY) for frame in frames)) > _BLACK
    left, top, width, height = cv2.boundingRect(lit.view(np.uint8))
    is_picture = lit.mean() > _LEAST_PICTURE and lit.sum() > _FILLED * width * height
    if not is_picture or width * height == lit.size or frames[0][..., 3].min() < 255:
        return whole(frames[0])
    return left + _SMEAR_PX, top + _SMEAR_PX, width - 2 * _SMEAR_PX, height - 2 * _SMEAR_PX
