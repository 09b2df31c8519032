"""Every frame of a clip, uncropped, with its subject's alpha."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from game.clips import Clip
from game.clips.clip import Frame, LazyFrames
from game.clips.images import overlap
from game.clips.subject.choice import SubjectChoice
from game.clips.subject.cutter import Cutter
from game.textures.analysis.mattes import Foreground
from game.textures.analysis.pipeline import plain_matte
from game.textures.analysis.reel import Reel
from game.textures.analysis.triage import why_the_model
from game.textures.feel import Feel
from inference.subject.matting import matte


class _Matted(LazyFrames):
    def __init__(self, clip: Clip, foreground: Callable[[int], Foreground | None]) -> None:
        self._clip, self._foreground = clip, foreground

    def __len__(self) -> int:
        return len(self._clip.frames)

    def frame(self, index: int) -> Frame:
        canvas = np.zeros((self._clip.height, self._clip.width, 4), np.uint8)
        foreground = self._foreground(index)
        if foreground:
            target, pixels = overlap(canvas, foreground.rgba, *foreground.corner)
            target[...] = pixels
        return canvas


def matted_clip(clip: Clip, feel: Feel, progress: Callable[[float, str], None]) -> Clip:
    """Alpha is what is asked for, so where `play` would use whole frames, this looks for a subject."""
    cutter = Cutter(clip)
    if feel.cutout != "subject" and not (feel.cutout == "auto" and why_the_model(cutter)):
        plain = plain_matte(clip, Reel(clip, math.inf), feel.cutout, lambda _: None)[0]
        if feel.cutout != "auto" or plain.name != "none":
            return replace(
                clip, frames=_Matted(clip, lambda at: plain.foreground(clip.frames[at])), kind=_kind(clip)
            )
    masks = dict(cutter.masks(feel.subject if feel.cutout == "subject" else SubjectChoice(), progress))

    def foreground(at: int) -> Foreground | None:
        found = matte(clip.frames[at], masks[at]) if at in masks else None
        return found and Foreground(*found)

    return replace(clip, frames=_Matted(clip, foreground), kind=_kind(clip))


def _kind(clip: Clip) -> str:
    """Only a video's frames are video frames, but a GIF's timing is still a GIF's."""
    return "frames" if clip.kind == "video" else clip.kind
