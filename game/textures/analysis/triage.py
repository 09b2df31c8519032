"""Whether a clip needs the cut-out model. A plain cut-out has to prove itself on a few frames."""

import cv2
import numpy as np

from game.clips.subject.choice import MAX_SUBJECT_FRAMES
from game.clips.subject.cutter import Cutter
from game.textures.analysis.matte_choice import is_parted, median_frame
from game.textures.analysis.reel import coarse, largest_channel
from inference.subject.saliency import Moment, is_handheld

_DRAWN_KINDS = ("sheet", "atlas", "aseprite")
# Anything smaller is drawn art, even if its background scrolls.
_LEAST_SIDE_PX = 160
# A lone thing on a still scene: whatever else changes is under this share of it, it takes under this share of the
# picture, and this share of it stands out strongly, as a shadow or a coat like the floor would not.
_RIVAL, _LARGEST, _CRISP = 0.2, 0.15, 0.6
# From this share of the picture, a shadow between its legs would be plain to see, so it must be this crisp.
_LARGE, _SHADOWLESS = 0.04, 0.88
_FAINT, _STRONG, _NOISE_LEVELS = 0.25, 0.55, 8
_PROVEN_SHARE = 0.7
_SLACK_PX = 4  # the rounding of a shrunken frame


def why_the_model(cutter: Cutter) -> str:
    """ "camera" if it moves, "scene" if no plain cut-out is sure to work, and otherwise nothing."""
    clip, count = cutter.clip, len(cutter.clip.frames)
    if clip.kind in _DRAWN_KINDS or count < 2 or min(clip.width, clip.height) < _LEAST_SIDE_PX:
        return ""
    moments = cutter.survey(range(count))
    if not np.allclose(cutter.picture, (0, 0, clip.width, clip.height), atol=_SLACK_PX):
        return "scene"  # a plain cut-out would key the black bars
    # One frame would not tell, since a video may open on black or on a title.
    if np.mean([is_parted(each.frame) for each in moments]) >= 0.5:
        return ""
    if is_handheld(moments):
        return "camera"
    return "" if clip.tags or count > MAX_SUBJECT_FRAMES or _one_thing_moves(moments) else "scene"


def _one_thing_moves(moments: list[Moment]) -> bool:
    frames = [coarse(each.frame) for each in moments]
    plate, proofs, areas = median_frame(frames), [], []
    for frame in frames:
        change = largest_channel(cv2.absdiff(frame, plate))
        peak = int(cv2.blur(change, (2, 2)).max())
        faint = (change > max(_FAINT * peak, _NOISE_LEVELS)).view(np.uint8)
        _, labels = cv2.connectedComponents(cv2.dilate(faint, np.ones((3, 3), np.uint8)))
        sizes = np.bincount(labels[faint > 0], minlength=1)
        if sizes.any():
            crisp = np.mean(change[(labels == sizes.argmax()) & (faint > 0)] > _STRONG * peak)
            alone = sizes.sum() < (1 + _RIVAL) * sizes.max()
            share = sizes.max() / change.size
            proofs.append(alone and share < _LARGEST and crisp > (_CRISP if share < _LARGE else _SHADOWLESS))
            areas.append(sizes.max())
    if not areas:
        return True  # nothing moves, which the plain route reports
    # Of something that stays in one place, only slivers differ from the plate, and they come and go.
    small, large = np.percentile(areas, [25, 75])
    return bool(np.mean(proofs) >= _PROVEN_SHARE and small > 0.6 * large)
