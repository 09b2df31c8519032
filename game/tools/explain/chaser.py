"""A koi that chases a point slowly enough to follow, and waits at each cut for its in-between to be painted."""

from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from game.core.jobs import Job, Jobs
from game.core.workers import Worker
from game.textures import Crowd
from game.textures.feel import Feel
from game.textures.shipped import koi

if TYPE_CHECKING:
    from inference.inbetween import Inbetweener

ROOM = (640, 360)
CANDIDATES = 4
_PICTURE_PX = 160
_SPEED = 0.7
_INBETWEEN_S = 0.25
# An idling sprite drifts by less than this in a tick, so a longer step is a dart.
_DART_PX = 12


class Chaser:
    def __init__(self, controller: str, jobs: Jobs, worker: Worker, seed: int) -> None:
        self._jobs, self._worker, self._painting = jobs, worker, Job()
        self.crowd = Crowd(koi(), 1, controller, seed, feel=Feel(responsiveness=0.2), room=ROOM)
        # The frames and costs of its last choice, cheapest first.
        self.candidates: list[tuple[int, float]] = []
        # The last cut: the frame that it left, the in-between, and the frame that it went to.
        self.cut: list[np.ndarray] = []
        self.picture, self.place = frame_picture(self.crowd.frames[0]), self.crowd.positions[0].copy()
        self.painted_s = 0.0  # for which the in-between is still shown

    def update(self, target: np.ndarray, dt_s: float) -> None:
        crowd, self.painted_s = self.crowd, max(self.painted_s - dt_s, 0)
        if self._painting.running or self.painted_s:
            return
        left, before = int(crowd.frames[0]), crowd.positions[0].copy()
        crowd.step(target, _SPEED * dt_s)
        if not crowd.cut[0]:
            self.picture, self.place = frame_picture(crowd.frames[0]), crowd.positions[0].copy()
            return
        darted = np.linalg.norm(crowd.positions[0] - before) > _DART_PX
        if darted if crowd.controller == "distance" else not crowd.locomotion.resting[0]:
            frames, costs = crowd.candidates()
            shown = np.linspace(0, len(frames) - 1, CANDIDATES).round().astype(int)
            self.candidates = list(zip(frames[shown].tolist(), costs[shown].tolist(), strict=True))
        work, show = partial(paint_cut, left, int(crowd.frames[0])), partial(self._show, left)
        # Without the in-betweener, it cuts all the same.
        self._painting = self._jobs.start(work, show, lambda error: None, worker=self._worker)

    def _show(self, left: int, painted: np.ndarray) -> None:
        self.cut = [frame_picture(left), painted, frame_picture(self.crowd.frames[0])]
        self.picture, self.place = painted, (self.place + self.crowd.positions[0]) / 2
        self.painted_s = _INBETWEEN_S


def frame_picture(frame: int, turned_rad: float = 0.0) -> np.ndarray:
    """Square RGBA, with the koi's centre in the middle, turned clockwise."""
    cutouts, square = koi().cutouts, Image.new("RGBA", (_PICTURE_PX,) * 2)
    x, y = np.rint(cutouts.corners[frame] / cutouts.zoom + _PICTURE_PX / 2).astype(int).tolist()
    square.paste(Image.fromarray(cutouts[frame]), (x, y))
    return np.asarray(square.rotate(-np.degrees(turned_rad), Image.Resampling.BICUBIC))


def paint_cut(left: int, reached: int) -> np.ndarray:
    """Both frames are first turned halfway to each other, since a cut may be from any heading to any other."""
    headings = koi().track.headings
    half_rad = np.angle(np.exp(1j * (headings[reached] - headings[left]))) / 2
    return _inbetweener().between(frame_picture(left, half_rad), frame_picture(reached, -half_rad), 1)[0]


@cache
def _inbetweener() -> "Inbetweener":
    from inference.inbetween import Inbetweener  # loads cv2

    return Inbetweener()
