"""The one judge of painted frames, for the command, the editor and the engine. It looks only at the pictures."""

from collections.abc import Sequence

import cv2
import numpy as np

from inference.inbetween.crop import Backdrop, Crop, shifted
from inference.inbetween.motion import bodies_of, hill, relief
from inference.inbetween.travel import centre_of
from inference.support.flow import dense_flow, warp

# A painted body may stray this far outside the keyframes' range of area: less is a lost limb, more a double.
_AREA_SLACK = 0.1
# Limbs that hide each other change the area by less than this factor.
_MOST_GROWTH = 1.4
# The share of the body that may be see-through beyond what the keyframes have.
_MOST_HAZE = 0.1
# The share of the keyframes' contrast that must survive.
_LEAST_CONTRAST = 0.68
# A pixel is unexplained this many levels out, and a frame doubtful with this share of them. Tuned by eye on real runs.
_MISMATCH_LEVEL, _MOST_UNEXPLAINED = 48, 0.03


def fault(
    first: np.ndarray, painted: Sequence[np.ndarray], last: np.ndarray, glimpsed: bool = False
) -> str | None:
    """What is wrong with the frames that were painted between two keys, or None. All are RGBA of one size.

    Frames that are only `glimpsed`, across a cut in film, are not held to the shape of each limb.
    """
    if np.array_equal(first, last):
        return None
    if any(np.array_equal(frame, key) for frame in painted for key in (first, last)):
        return "nothing could be moved"
    start, end, *frames = (_Looks(*each) for each in _staged([first, last, *painted]))
    if max(start.area, end.area) > _MOST_GROWTH * min(start.area, end.area):
        return "only one key shows a part"
    for frame in frames:
        if frame.area < (1 - _AREA_SLACK) * min(start.area, end.area):
            return "part of the body vanishes"
        if frame.area > (1 + _AREA_SLACK) * max(start.area, end.area):
            return "part of the body is doubled"
        if frame.haze > max(start.haze, end.haze) + _MOST_HAZE:
            return "the body turns see-through"
        if frame.contrast < _LEAST_CONTRAST * min(start.contrast, end.contrast):
            return "the detail is smeared"
        misses = [frame.unexplained_by(key) + key.unexplained_by(frame) for key in (start, end)]
        if not glimpsed and sum(misses) / 4 > _MOST_UNEXPLAINED * frame.area:
            return "a limb may be out of shape"
    return None


class _Looks:
    def __init__(self, ink: np.ndarray, body: np.ndarray) -> None:
        self.body, self.relief, self.area = body, relief(ink, hill(body)), body.sum() / 255
        hazy = (body > 30) & (cv2.dilate(body, np.ones((3, 3))) < 225)
        self.haze = np.count_nonzero(hazy) / max(self.area, 1)
        self.contrast = np.hypot(cv2.norm(ink[1:], ink[:-1]), cv2.norm(ink[:, 1:], ink[:, :-1]))

    def unexplained_by(self, other: "_Looks") -> float:
        """The pixels whose shape or shade no smooth flow brings from the other picture. A whole limb flows."""
        flow = dense_flow(self.relief, other.relief)
        shapes = (warp(other.body, flow) > 127) != (self.body > 127)
        shades = cv2.absdiff(warp(other.relief, flow), self.relief) > _MISMATCH_LEVEL
        return float(shapes.sum() + shades.sum()) / 2


def _staged(frames: list[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each one's ink and body, at the network's size. Travel is no fault, so the figures are lined up."""
    backdrop = Backdrop.behind(*frames[:2])
    inks = [backdrop.ink(frame) for frame in frames]
    centres: list = [centre_of(ink) for ink in inks]
    if not backdrop.scenery and all(centre is not None for centre in centres):
        inks = [shifted(ink, centres[0] - centre) for ink, centre in zip(inks, centres, strict=True)]
    stage = Crop.around(inks, backdrop.scenery, sketched=False)
    inks = [stage.work_ink(stage.cropped(ink)) for ink in inks]
    return list(zip(inks, bodies_of(inks), strict=True))
