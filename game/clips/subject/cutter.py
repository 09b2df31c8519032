"""Finds a clip's subject and its mask in every frame, from the cache where it can."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice, repeat

import numpy as np

from game.clips.clip import Clip, Frame
from game.clips.subject.choice import SMALLEST_BOX_PX, SubjectChoice
from game.clips.subject.store import Store
from game.clips.subject.survey import shrunk_frames, survey
from inference.subject.marks import Box, Mark, scaled_box
from inference.subject.mask_tracking import track_masks
from inference.subject.masks import Mask, as_box, crop
from inference.subject.network import Network
from inference.subject.prompting import outline
from inference.subject.proposal import propose
from inference.subject.saliency import Moment
from inference.subject.weights import ModelMissing
from inference.support.errors import InputError

Progress = Callable[[float, str], None]

# The network sees at most about this many frames a second, and never every frame.
_NETWORK_HZ = 14
_STRIDES = (2, 4)
_RUN_BYTES = 200e6
# A larger video is shrunk to between these, and within that as far as leaves the subject this long.
_SIDES_PX, _SUBJECT_PX = (1280, 1920), 560
# Logits are kept in 8 bits, in steps of this size.
_LOGIT_STEP = np.float32(0.1)
_PROPOSAL_SHARE = 0.08
_GLIMPSE_PX = 320


class NoSubject(InputError):
    """Nothing was proposed, or the marks show nothing."""


class Cutter:
    """The network is loaded when it is first needed, and lasts as long as this does.

    `watch` is given a small cut-out of each frame that the network has had to look at.
    """

    def __init__(self, clip: Clip, watch: Callable[[Frame], None] | None = None) -> None:
        self.clip, self._store, self._watch = clip, Store(clip), watch
        self.frame_s = max(float(np.median(clip.playback_ms)), 1) / 1000
        self.is_working = False  # whether the last mask came from the network, and not from the cache
        self._surveys: dict[range, list[Moment]] = {}
        self._name = clip.source or clip.name
        self._stride = int(np.clip(round(1 / (_NETWORK_HZ * self.frame_s)), *_STRIDES))

    @cached_property
    def _network(self) -> Network:
        try:
            return Network()
        except ModelMissing as error:
            raise ModelMissing(f"{self._name}: {error}") from error

    def outline(self, mark: Mark) -> Mask:
        return outline(self._network, self.clip.frames[mark.frame], mark)

    def survey(self, frames: range) -> list[Moment]:
        if frames not in self._surveys:
            self._surveys[frames] = survey(self.clip, frames, self.frame_s)
        return self._surveys[frames]

    @cached_property
    def picture(self) -> Box:
        """The part of each frame that lies between any black bars."""
        return self.survey(range(len(self.clip.frames)))[0].window

    def proposal(self, frames: range, progress: Progress) -> Mark:
        """The likeliest subject."""
        progress(0, "Looking for the subject")
        likely = self.likely(
            frames, 1, lambda done: progress(_PROPOSAL_SHARE * done, "Looking for the subject")
        )
        if not likely:
            raise NoSubject(
                f"{self._name}: nothing moves against its surroundings; drag a box round the subject in the lab, "
                "or give --subject X,Y,W,H"
            )
        return likely[0][0]

    def likely(
        self, frames: range, most: int, report: Callable[[float], None] = lambda done: None
    ) -> list[tuple[Mark, Frame]]:
        """The likeliest subjects, each with a small cut-out of it."""
        stored = self._store.recall((frames, most))
        if not stored:
            moments = self.survey(frames)
            found = list(islice(propose(self._network, moments, report), most))
            if not found and self.clip.kind == "video" and moments[-1].at < frames[len(frames) // 3]:
                moments = survey(self.clip, frames, self.frame_s, hurried=False)
                found = list(islice(propose(self._network, moments, report), most))
            marks = []
            for number, each in enumerate(found):
                window = each.moment.window
                box = scaled_box(each.mask.box, window[2] / each.moment.frame.shape[1])
                marks.append(
                    [each.moment.at, *np.add(box[:2], window[:2]), *np.maximum(box[2:], SMALLEST_BOX_PX)]
                )
                stored[str(number)] = _glimpse(each.moment.frame, each.mask)
            stored["marks"] = np.array(marks)
            self._store.remember((frames, most), **stored)
        return [
            (Mark(int(row[0]), as_box(row[1:3], row[3:])), stored[str(n)])
            for n, row in enumerate(stored["marks"])
        ]

    def marked(self, choice: SubjectChoice, progress: Progress) -> SubjectChoice:
        """With the likeliest subject marked, if none was."""
        choice.check(self.clip)
        if choice.marks:
            return choice
        return choice.with_mark(self.proposal(choice.frames(len(self.clip.frames)), progress))

    def zoom_for(self, choice: SubjectChoice) -> float:
        """How many of a video's pixels make one of those that a marked subject is tracked and cut out in."""
        side_px, box = max(self.clip.width, self.clip.height), choice.marks[0].box
        ample = min(max(box[2:]) / _SUBJECT_PX, side_px / _SIDES_PX[0]) if box else 1.0
        return max(1.0, side_px / _SIDES_PX[1], ample) if self.clip.kind == "video" else 1.0

    def masks(self, choice: SubjectChoice, progress: Progress) -> Iterator[tuple[int, Mask]]:
        """Each kept frame's number and mask, in the order in which they are found."""
        choice = self.marked(choice, progress)
        zoom = self.zoom_for(choice)
        for at, _, mask in self.tracked(choice, progress, reads=False):
            yield at, Mask(scaled_box(mask.window, zoom), mask.logits)

    def tracked(
        self, choice: SubjectChoice, progress: Progress, reads: bool = True
    ) -> Iterator[tuple[int, Frame, Mask]]:
        """The same with each frame, for a marked choice and in the pixels of `zoom_for`."""
        frames, marks, zoom = choice.frames(len(self.clip.frames)), choice.marks, self.zoom_for(choice)
        stops = [*(mark.frame for mark in marks[1:]), frames.stop]
        legs = [(mark, range(mark.frame, stop)) for mark, stop in zip(marks, stops, strict=True)]
        if marks[0].frame > frames.start:
            legs.insert(1, (marks[0], range(marks[0].frame, frames.start - 1, -1)))
        done, total = 0, sum(len(leg) for _, leg in legs)
        for mark, leg in legs:
            for (frame, mask), at in zip(self._leg(mark, leg, zoom, reads), leg, strict=True):
                if at == marks[0].frame and not mask.shows:
                    raise NoSubject(f"{self._name}: nothing stands out in frame {at}'s box; draw it again")
                done += 1
                progress(_PROPOSAL_SHARE + (1 - _PROPOSAL_SHARE) * done / total, "Following the subject")
                yield at, frame, mask

    def _leg(self, mark: Mark, leg: range, zoom: float, reads: bool) -> Iterator[tuple[Frame, Mask]]:
        """A leg depends on its own mark alone, so a correction leaves the frames before it in the cache."""
        key = (mark, leg.step, self._stride, zoom)
        stored, frames = self._store.recall(key), _in_order(shrunk_frames(self.clip, zoom), leg)
        self.is_working = len(stored.get("windows", ())) < len(leg)
        if not self.is_working:
            masks = map(_unpacked, stored["windows"][: len(leg)], stored["logits"])
            yield from zip(frames if reads else repeat(np.zeros(0, np.uint8)), masks, strict=False)
            return
        windows, logits = [], []
        waiting: deque[Frame] = deque()

        def fed() -> Iterator[Frame]:
            for frame in frames:
                waiting.append(frame)
                yield frame

        for mask in track_masks(self._network, fed(), mark.scaled(1 / zoom), self._stride):
            frame = waiting.popleft()
            if self._watch:
                self._watch(_glimpse(frame, mask))
            windows.append(np.array(mask.window, float))
            logits.append(np.round(mask.logits / _LOGIT_STEP).astype(np.int8))
            yield frame, _unpacked(windows[-1], logits[-1])
        self._store.remember(key, windows=windows, logits=logits)


def _in_order(frames: Sequence[Frame], leg: range) -> Iterator[Frame]:
    """Video decodes only forward, so it is played backward in runs."""
    count, start = 1, 0
    while start < len(leg):
        run = [frames[at] for at in leg[start : start + count][::-1]]
        start += count
        count = 1 if leg.step > 0 else max(1, int(_RUN_BYTES / run[0].nbytes))
        while run:
            yield run.pop()


def _glimpse(frame: Frame, mask: Mask) -> Frame:
    scale = _GLIMPSE_PX / max(mask.window[2:])
    size = (max(1, round(mask.window[2] * scale)), max(1, round(mask.window[3] * scale)))
    alpha = (128 + 128 * mask.over(mask.window, size)).clip(0, 255).astype(np.uint8)
    return np.dstack([crop(frame, mask.window, size), alpha])


def _unpacked(window: np.ndarray, logits: np.ndarray) -> Mask:
    return Mask(tuple(window.tolist()), logits * _LOGIT_STEP)
