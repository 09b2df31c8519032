"""Finds a clip's subject and its mask in every frame, from the cache where it can."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from game.clips.clip import Clip, Frame
from game.clips.subject.choice import SMALLEST_BOX_PX, SubjectChoice
from game.clips.subject.store import Store
from inference.subject.marks import Mark
from inference.subject.mask_tracking import track_masks
from inference.subject.masks import Mask, crop
from inference.subject.network import Network
from inference.subject.prompting import outline
from inference.subject.proposal import propose
from inference.subject.weights import ModelMissing
from inference.support.errors import InputError

Progress = Callable[[float, str], None]

# The network sees at most about this many frames a second, and never every frame.
_NETWORK_HZ = 14
_STRIDES = (2, 4)
# Video decodes only forward, so it is played backward in runs of this many bytes.
_RUN_BYTES = 100e6
# Logits are kept in 8 bits, in steps of this size.
_LOGIT_STEP = np.float32(0.1)
# Proposing takes as long as this many frames.
_PROPOSAL_FRAMES = 12
_GLIMPSE_PX = 320


class NoSubject(InputError):
    """Nothing was proposed, or the marks show nothing."""


class Cutter:
    """The network is loaded when it is first needed, and lasts as long as this does.

    `watch` is given a small cut-out of each frame that the network has had to look at.
    """

    def __init__(self, clip: Clip, watch: Callable[[Frame], None] | None = None) -> None:
        self.clip, self._store, self._watch = clip, Store(clip), watch
        self._name = clip.source or clip.name
        self._frame_s = max(float(np.median(clip.playback_ms)), 1) / 1000
        self._stride = int(np.clip(round(1 / (_NETWORK_HZ * self._frame_s)), *_STRIDES))

    @cached_property
    def _network(self) -> Network:
        try:
            return Network()
        except ModelMissing as error:
            raise ModelMissing(f"{self._name}: {error}") from error

    def outline(self, mark: Mark) -> Mask:
        return outline(self._network, self.clip.frames[mark.frame], mark)

    def proposal(self, frames: range, progress: Progress) -> Mark:
        if not (stored := self._store.recall(frames)):
            progress(0, "Looking for the subject")
            mark = propose(
                self._network,
                self.clip.frames,
                frames,
                self._frame_s,
                lambda done: progress(done, "Looking for the subject"),
            )
            stored = {"mark": np.array([mark.frame, *mark.box] if mark and mark.box else [])}
            self._store.remember(frames, **stored)
        if not len(stored["mark"]):
            raise NoSubject(
                f"{self._name}: nothing moves against its surroundings; drag a box round the subject in the lab, "
                "or give --subject X,Y,W,H"
            )
        frame, left, top, width, height = stored["mark"].tolist()
        return Mark(int(frame), (left, top, max(width, SMALLEST_BOX_PX), max(height, SMALLEST_BOX_PX)))

    def masks(self, choice: SubjectChoice, progress: Progress) -> Iterator[tuple[int, Mask]]:
        """Each kept frame's number and mask, in the order in which they are found."""
        choice.check(self.clip)
        frames = choice.frames(len(self.clip.frames))
        start = 0.0 if choice.marks else _PROPOSAL_FRAMES / (_PROPOSAL_FRAMES + len(frames))
        marks = choice.marks or (self.proposal(frames, lambda done, text: progress(start * done, text)),)
        stops = [*(mark.frame for mark in marks[1:]), frames.stop]
        legs = [(mark, range(mark.frame, stop)) for mark, stop in zip(marks, stops, strict=True)]
        if marks[0].frame > frames.start:
            legs.insert(1, (marks[0], range(marks[0].frame, frames.start - 1, -1)))
        done, total = 0, sum(len(leg) for _, leg in legs)
        for mark, leg in legs:
            for mask, at in zip(self._leg(mark, leg), leg, strict=True):
                if at == marks[0].frame and not mask.shows:
                    raise NoSubject(f"{self._name}: nothing stands out in frame {at}'s box; draw it again")
                done += 1
                progress(start + (1 - start) * done / total, "Following the subject")
                yield at, mask

    def _leg(self, mark: Mark, leg: range) -> Iterator[Mask]:
        """A leg depends on its own mark alone, so a correction leaves the frames before it in the cache."""
        key = (mark, leg.step, self._stride)
        stored = self._store.recall(key)
        if len(stored.get("windows", ())) >= len(leg):
            yield from map(_unpacked, stored["windows"][: len(leg)], stored["logits"])
            return
        windows, logits = [], []
        waiting: deque[Frame] = deque()
        for mask in track_masks(self._network, self._frames(leg, waiting), mark, self._stride):
            frame = waiting.popleft()
            if self._watch:
                self._watch(_glimpse(frame, mask))
            windows.append(np.array(mask.window, float))
            logits.append(np.round(mask.logits / _LOGIT_STEP).astype(np.int8))
            yield _unpacked(windows[-1], logits[-1])
        self._store.remember(key, windows=windows, logits=logits)

    def _frames(self, leg: range, waiting: deque[Frame]) -> Iterator[Frame]:
        """Each is also added to `waiting`."""
        count = 1 if leg.step > 0 else max(1, int(_RUN_BYTES / (4 * self.clip.width * self.clip.height)))
        for start in range(0, len(leg), count):
            run = [self.clip.frames[at] for at in leg[start : start + count][::-1]]
            while run:
                waiting.append(run.pop())
                yield waiting[-1]


def _glimpse(frame: Frame, mask: Mask) -> Frame:
    scale = _GLIMPSE_PX / max(mask.window[2:])
    size = (max(1, round(mask.window[2] * scale)), max(1, round(mask.window[3] * scale)))
    alpha = (128 + 128 * mask.over(mask.window, size)).clip(0, 255).astype(np.uint8)
    return np.dstack([crop(frame, mask.window, size), alpha])


def _unpacked(window: np.ndarray, logits: np.ndarray) -> Mask:
    return Mask(tuple(window.tolist()), logits * _LOGIT_STEP)
