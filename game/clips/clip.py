"""The clip: an immutable run of frames, with timing and tags."""

import hashlib
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from game.clips.sheet_layout import Layout
from game.clips.tag_ranges import repeated, repeats_of
from inference.raster.patches import placed

Frame = NDArray[np.uint8]
Tags = Mapping[str, Sequence[int]]
Marks = tuple[tuple[int, str], ...]  # each a frame and a name
Box = tuple[int, ...]  # left, top, width and height in a frame

# Browsers show a frame for 100 ms when its delay is 10 ms or less.
BROWSER_SHORTEST_MS = 10
_BROWSER_DEFAULT_MS = 100.0
# Untimed cycles are mostly drawn for 12 frames a second, and anything longer is rendered or filmed at 30.
_LONGEST_DRAWN_CYCLE = 24
_DRAWN_MS = 1000 / 12
_FILMED_MS = 1000 / 30


class LazyFrames(Sequence[Frame]):
    """Frames that are read as they are asked for."""

    @abstractmethod
    def frame(self, index: int) -> Frame:
        """`index` is from 0 to the length less one."""

    def digest(self) -> bytes:
        digest = hashlib.sha256()
        for frame in self:
            digest.update(np.ascontiguousarray(frame).data)
        return digest.digest()

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> list[Frame]: ...
    def __getitem__(self, index: int | slice) -> Frame | list[Frame]:
        if isinstance(index, slice):
            return [self.frame(each) for each in range(len(self))[index]]
        return self.frame(range(len(self))[index])


class MadeWhenRead(LazyFrames):
    """Each frame goes to the writer as it is made, so that their number costs no memory."""

    def __init__(self, count: int, make: Callable[[int], Frame]) -> None:
        self._count, self._make = count, make

    def __len__(self) -> int:
        return self._count

    def frame(self, index: int) -> Frame:
        return self._make(index)


@dataclass(frozen=True, eq=False)
class Clip:
    """Frames are (height, width, 4) uint8 RGBA with straight alpha, all of one size, and not to be changed.

    `durations_ms` is as stored, with 0 where the file has none. `tags` maps a name to frame indices in
    playing order, which may carry a repeat count (`tag_ranges`). `kind` names the reader, and `notes`
    says what it had to guess or leave out. `layout` is how a plain sheet was cut. `strides` are the speeds
    in px/s that keep the feet planted, for the tags of a bake that knows them.
    """

    frames: Sequence[Frame] = field(repr=False)
    durations_ms: list[int] = field(repr=False)
    tags: dict[str, list[int]]
    width: int
    height: int
    name: str = "clip"
    source: Path | None = None
    kind: str = "frames"
    notes: tuple[str, ...] = ()
    layout: Layout | None = None
    strides: Mapping[str, float] = field(default_factory=dict)
    marks: Marks = ()
    hitbox: Box | None = None

    @classmethod
    def from_frames(
        cls,
        frames: Iterable[Frame],
        durations_ms: float | Sequence[float] = 0,
        tags: Tags | None = None,
        name: str = "clip",
        *,
        source: Path | None = None,
        kind: str = "frames",
        notes: Sequence[str] = (),
    ) -> "Clip":
        """From grey, RGB or RGBA arrays. Smaller frames are padded to stand at the bottom centre."""
        arrays = [_as_rgba(frame) for frame in frames]
        if not arrays:
            raise ValueError("a clip needs at least one frame")
        height, width = (max(frame.shape[axis] for frame in arrays) for axis in (0, 1))
        padded = [pad_frame(frame, width, height).view() for frame in arrays]
        for frame in padded:
            frame.flags.writeable = False
        durations = np.broadcast_to(np.asarray(durations_ms, float), len(padded))
        indices = {tag: repeated(map(int, order), repeats_of(order)) for tag, order in (tags or {}).items()}
        if any(not 0 <= index < len(padded) for members in indices.values() for index in members):
            raise ValueError("a tag names a frame that the clip does not have")
        return cls(padded, whole_ms(durations), indices, width, height, name, source, kind, tuple(notes))

    @cached_property
    def playback_ms(self) -> NDArray[np.float64]:
        """How long each frame shows, (frames,), with the default put in where none is stored."""
        stored = np.asarray(self.durations_ms, float)
        if self.kind in ("gif", "apng", "webp"):
            shortest = 0 if self.kind == "apng" else BROWSER_SHORTEST_MS
            return np.where(stored <= shortest, _BROWSER_DEFAULT_MS, stored)
        if stored.any():
            return np.where(stored > 0, stored, np.median(stored[stored > 0]))
        longest = max(map(len, self.tags.values()), default=len(stored))
        return np.full(len(stored), _DRAWN_MS if longest <= _LONGEST_DRAWN_CYCLE else _FILMED_MS)

    def content_key(self) -> str:
        """A digest of pixels, timing and tags, for caches. The name and the path are no part of it."""
        return self._content_key

    @cached_property
    def _content_key(self) -> str:
        digest = hashlib.sha256(repr((self.width, self.height, list(self.tags.items()))).encode())
        digest.update(self.playback_ms.tobytes())
        if isinstance(self.frames, LazyFrames):
            digest.update(self.frames.digest())
        else:
            for frame in self.frames:
                digest.update(np.ascontiguousarray(frame).data)
        return digest.hexdigest()[:32]


def whole_ms(durations_ms: Iterable[float]) -> list[int]:
    """Rounds the times at which frames end, so that the total does not drift."""
    ends = np.floor(np.cumsum(np.fromiter(durations_ms, float)) + 0.5).astype(np.int64)
    return np.diff(ends, prepend=0).tolist()


def pad_frame(frame: Frame, width: int, height: int) -> Frame:
    if frame.shape[:2] == (height, width):
        return frame
    return placed(frame, ((width - frame.shape[1]) // 2, height - frame.shape[0]), (width, height))


def _as_rgba(frame: Frame) -> Frame:
    frame = np.asarray(frame)
    if frame.dtype != np.uint8 or not frame.size or frame.shape[2:] not in ((), (3,), (4,)) or frame.ndim < 2:
        raise ValueError(f"a frame must be a grey, RGB or RGBA uint8 image, not {frame.dtype} {frame.shape}")
    return np.ascontiguousarray(frame if frame.shape[2:] == (4,) else Image.fromarray(frame).convert("RGBA"))
