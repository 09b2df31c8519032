"""From a mark on one frame to a mask on each, by SAM 2.1's video memory.

The network sees only a window that moves with the subject. So a small picture gives as fine an edge as the whole
frame would at the 1024 pixels that the model was trained on, for a fraction of the work. It sees only every second
or third frame, and optical flow carries its masks to those between.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

import cv2
import numpy as np

from inference.subject.marks import Mark
from inference.subject.masks import Mask, centre_of, crop, enclosing, grey_crop, window_about
from inference.subject.network import Network
from inference.subject.prompting import Seen, finished, marked, window_size
from inference.support.flow import COARSE, FILMED, dense_flow, warp_extended

# A box that shrinks quickly is being hidden, not going away. While it is lost, the search widens.
_SHRINK, _WIDEN = 0.94, 1.25
_RECENT_MEMORIES, _RECENT_POINTERS = 2, 12
_MARKED_SLOT = 6
_FLOW_SIZE = (176, 176)
# Flow is half trusted where the picture that it carries is off by about this many grey levels.
_CARRY_LEVELS = 6.0
# Masks carried from either side that lie this far apart anywhere, in the flow's pixels, have been outrun by a limb.
# Their overlap would not tell, since a swinging leg is a small share of the area.
_OUTRUN_PX, _CALM_PX = 20, 14
# The network may then take this share of the frames between, and save up this many.
_EXTRA_SHARE, _MOST_EXTRA = 0.3, 3.0


def track_masks(
    network: Network, frames: Iterable[np.ndarray], mark: Mark, stride: int = 2
) -> Iterator[Mask]:
    """A mask for each of `frames`, of which the first is the marked one. They may run backward in time.

    The network sees one in every `stride` of them, and a third fewer while flow keeps up with the subject.
    """
    frames = iter(frames)
    first = next(frames)
    memory = _Memory(network, marked(network, first, mark))
    before, spare = (first, memory.marked.mask), _MOST_EXTRA
    yield finished(before[1])
    calm = False
    while run := list(islice(frames, stride + stride // 2 * calm)):
        seen = memory.find(run[-1], *before)
        after, calm = (run[-1], seen.mask), True
        for step, frame in enumerate(run[:-1], 1):
            mask, apart_px = _carried(frame, before, after, step / len(run))
            calm = calm and apart_px < _CALM_PX
            spare = min(spare + _EXTRA_SHARE, _MOST_EXTRA)
            if apart_px > _OUTRUN_PX and spare >= 1:
                mask, spare = memory.find(frame, *before).mask, spare - 1
            yield finished(mask)
        memory.add(seen)
        yield finished(seen.mask)
        before = after


class _Memory:
    def __init__(self, network: Network, marked: Seen) -> None:
        self.marked, self._network = marked, network
        self._anchor = network.memorise(marked.features, cv2.resize(marked.mask.logits, network.size) > 0)
        self._memories: deque[np.ndarray] = deque(maxlen=_RECENT_MEMORIES)
        self._pointers: deque[np.ndarray] = deque(maxlen=_RECENT_POINTERS)

    def find(self, frame: np.ndarray, before: np.ndarray, mask: Mask) -> Seen:
        """`mask` is that of the frame `before`."""
        network, size = self._network, np.array(mask.window[2:])
        if mask.shows:
            centre = centre_of(mask.box) + _shift(before, frame, mask)
            window = window_about(centre, np.maximum(window_size(mask.box), _SHRINK * size), frame)
        else:
            window = window_about(centre_of(mask.window), _WIDEN * size, frame)
        features = network.encode(crop(frame, window, network.size))
        recalled = network.recall(
            features,
            [*self._memories, self._anchor],
            [*range(len(self._memories)), _MARKED_SLOT],
            [*self._pointers, self.marked.pointer],
            range(1, len(self._pointers) + 2),
        )
        rivals = network.decode(features, recalled=recalled)
        return Seen.of(rivals, 1 + int(rivals.overlaps[1:].argmax()), window, features)

    def add(self, seen: Seen) -> None:
        # With so short a memory, frames that show nothing would soon push the subject out of it.
        if seen.mask.shows:
            soft = 1 / (1 + np.exp(-cv2.resize(seen.mask.logits, self._network.size)))
            self._memories.appendleft(self._network.memorise(seen.features, soft))
            self._pointers.appendleft(seen.pointer)


def _carried(
    frame: np.ndarray, before: tuple[np.ndarray, Mask], after: tuple[np.ndarray, Mask], share: float
) -> tuple[Mask, float]:
    """The mask of a frame so far from one to the other, and the Hausdorff distance of their two versions of it."""
    if not (before[1].shows or after[1].shows):
        return before[1], 0.0
    window = enclosing(before[1].window, after[1].window)
    grey = grey_crop(frame, window, _FLOW_SIZE)
    logits, weights = [], []
    for (other, mask), nearness in ((before, 1 - share), (after, share)):
        other = grey_crop(other, window, _FLOW_SIZE)
        flow = dense_flow(grey, other, FILMED)
        misses = cv2.blur(cv2.absdiff(warp_extended(other, flow), grey).astype(np.float32), (5, 5))
        logits.append(warp_extended(mask.over(window, _FLOW_SIZE), flow))
        weights.append(nearness / (1 + (misses / _CARRY_LEVELS) ** 2) ** 2)
    mixed = cv2.resize(
        np.average(logits, 0, weights), before[1].logits.shape[::-1], interpolation=cv2.INTER_AREA
    )
    inside = np.array(logits) > 0
    distances = [cv2.distanceTransform((~each).view(np.uint8), cv2.DIST_L2, 3) for each in inside]
    return Mask(window, mixed), float(np.max(distances, where=inside[::-1], initial=0))


def _shift(before: np.ndarray, frame: np.ndarray, mask: Mask) -> np.ndarray:
    """How far the subject has moved in the picture, so that a jerk of the camera does not lose it."""
    side = 96
    window = window_about(centre_of(mask.window), 1.5 * np.array(mask.window[2:]), frame)
    inside = mask.over(window, (side, side)) > 0
    if not inside.any():
        return np.zeros(2)
    flow = dense_flow(grey_crop(before, window, (side, side)), grey_crop(frame, window, (side, side)), COARSE)
    return np.median(flow[inside], axis=0) * window[2:] / side
