"""Every frame of a clip, uncropped, with its subject's alpha."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from game.clips import Clip
from game.clips.clip import Frame, MadeWhenRead
from game.clips.subject.choice import SubjectChoice
from game.clips.subject.cutter import Cutter
from game.textures.analysis.mattes import Foreground
from game.textures.analysis.pipeline import plain_matte
from game.textures.analysis.reel import Reel
from game.textures.analysis.triage import why_the_model
from game.textures.feel import Feel
from inference.raster.patches import placed
from inference.subject.matting import matte


def matted_clip(clip: Clip, feel: Feel, progress: Callable[[float, str], None]) -> Clip:
    """Alpha is what is asked for, so where `play` would use whole frames, this looks for a subject."""
    cutter = Cutter(clip)
    if feel.cutout != "subject" and not (feel.cutout == "auto" and why_the_model(cutter)):
        plain = plain_matte(clip, Reel(clip, math.inf), feel.cutout, lambda _: None)[0]
        if feel.cutout != "auto" or plain.name != "none":
            return _matted(clip, lambda at: plain.foreground(clip.frames[at]))
    masks = dict(cutter.masks(feel.subject if feel.cutout == "subject" else SubjectChoice(), progress))

    def foreground(at: int) -> Foreground | None:
        found = matte(clip.frames[at], masks[at]) if at in masks else None
        return found and Foreground(*found)

    return _matted(clip, foreground)


def _matted(clip: Clip, foreground_at: Callable[[int], Foreground | None]) -> Clip:
    def frame(index: int) -> Frame:
        found = foreground_at(index) or Foreground(np.zeros((0, 0, 4), np.uint8), (0, 0))
        return placed(found.rgba, found.corner, (clip.width, clip.height))

    # Only a video's frames are video frames, but a GIF's timing is still a GIF's.
    kind = "frames" if clip.kind == "video" else clip.kind
    return replace(clip, frames=MadeWhenRead(len(clip.frames), frame), kind=kind)
