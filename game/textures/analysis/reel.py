"""Reads a clip's frames for analysis: upright, no larger than is useful, and converted only when wanted."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from game.clips import Clip
from game.textures.analysis.planar import PlanarFrame, block_means

Picture = np.ndarray | PlanarFrame

# Larger frames add time and memory, and no sprite is drawn that large.
_LONGEST_SIDE_PX = 1280
# The subject is looked for in a copy of about this many pixels.
_COARSE_PIXELS = 160 * 120
# Decoding and cutting out in runs keeps each in the processor's caches, which saves a seventh of the time.
_READ_AHEAD = 8
_EVEN_SAMPLES = 24
_LOOKED_AT = 160
_DECODED_SHARE = 0.2
_LEAST_DECODED = 400
_LEAST_BURSTS = 8
_MOST_MOVED_SAMPLES = 48


@dataclass(frozen=True)
class Samples:
    even: list[np.ndarray]  # spread evenly in time
    moved: list[np.ndarray]  # each differs from the one before, so that a long pause counts once


class Reel:
    def __init__(self, clip: Clip, longest_side_px: float = _LONGEST_SIDE_PX) -> None:
        self._clip = clip
        self.zoom = max(1.0, max(clip.width, clip.height) / longest_side_px)
        self.size = (max(1, round(clip.width / self.zoom)), max(1, round(clip.height / self.zoom)))

    def frames(self) -> Iterator[Picture]:
        """Every frame. `frame[rows, columns]` is RGBA."""
        frames = self._read([range(len(self._clip.frames))])
        while batch := list(itertools.islice(frames, _READ_AHEAD)):
            yield from batch

    def samples(self, report: Callable[[float], None]) -> Samples:
        bursts = self._bursts()
        looked_at = sum(map(len, bursts))
        evenly = set(np.linspace(0, looked_at - 1, _EVEN_SAMPLES).round().astype(int).tolist())
        even, moved = [], []
        last, changes, keep_every = None, 0, 1
        for at, frame in enumerate(self._read(bursts)):
            report(at / looked_at)
            if at in evenly:
                even.append(frame[:, :])
            small = coarse(frame)
            if last is None or stands_out(cv2.absdiff(small, last)):
                last = small
                if changes % keep_every == 0:
                    moved.append(frame[:, :])
                changes += 1
                if len(moved) > _MOST_MOVED_SAMPLES:
                    moved, keep_every = moved[::2], keep_every * 2
        return Samples(even, moved)

    def _bursts(self) -> list[range]:
        """The frames to sample. Of a long video, only a stretch after each key frame need be decoded."""
        frames: Any = self._clip.frames
        count = len(frames)
        starts = frames.key_positions() if self._clip.kind == "video" else [0]
        share = max(_DECODED_SHARE, _LEAST_DECODED / count)
        if len(starts) < _LEAST_BURSTS or share >= 1:
            return [range(0, count, max(1, count // _LOOKED_AT))]
        spans = list(itertools.pairwise([*starts, count]))[:: 1 + len(starts) // _LOOKED_AT]
        stride = max(1, round(share * count / _LOOKED_AT))
        return [range(start, start + math.ceil(share * (stop - start)), stride) for start, stop in spans]

    def _read(self, bursts: list[range]) -> Iterator[Picture]:
        frames: Any = self._clip.frames
        if self._clip.kind != "video":
            yield from (self._reduced(frames[at]) for burst in bursts for at in burst)
            return
        from av.video.reformatter import VideoReformatter

        converter = VideoReformatter()
        width, height = self.size[:: -1 if frames.quarter_turns % 2 else 1]
        method = "FAST_BILINEAR" if self.zoom == 1 else "AREA"
        for burst in bursts:
            for frame in itertools.islice(
                frames.raw(burst.start), 0, burst[-1] - burst.start + 1, burst.step
            ):
                if frames.is_hdr:
                    yield self._reduced(frames.to_rgba(frame))
                    continue
                as_shown = not frames.quarter_turns and (frame.width, frame.height) == self.size
                planar = PlanarFrame.of(frame) if as_shown else None
                if planar:
                    yield planar
                    continue
                # FFmpeg makes BGRA so much faster than RGBA that swapping afterwards is a gain.
                bgra = converter.reformat(
                    frame, width, height, "bgra", interpolation=method, threads=1
                ).to_ndarray()
                rgba = cv2.cvtColor(bgra, cv2.COLOR_BGRA2RGBA)
                yield np.ascontiguousarray(np.rot90(rgba, frames.quarter_turns))

    def _reduced(self, rgba: np.ndarray) -> np.ndarray:
        if self.zoom == 1:
            return rgba
        small = cv2.resize(cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA), self.size, interpolation=cv2.INTER_AREA)
        return cv2.cvtColor(small, cv2.COLOR_mRGBA2RGBA)


def coarse_step(frame: Picture) -> int:
    height, width = frame.shape[:2]
    return max(1, min(round((height * width / _COARSE_PIXELS) ** 0.5), 4, height, width))


def coarse(frame: Picture) -> np.ndarray:
    """A reduced copy in which each pixel is the mean of `coarse_step` squared."""
    step = coarse_step(frame)
    return frame.reduced(step) if isinstance(frame, PlanarFrame) else block_means(frame, step)


def largest_channel(image: np.ndarray) -> np.ndarray:
    red, green, blue = cv2.split(image)[:3]
    return cv2.max(cv2.max(red, green), blue)


def stands_out(difference: np.ndarray) -> bool:
    """Whether some part of a coarse difference image is more than noise or a change of light."""
    change = cv2.blur(largest_channel(difference), (2, 2))
    return bool(change.max() > 6 + 3 * np.median(change[::2, ::2]))
