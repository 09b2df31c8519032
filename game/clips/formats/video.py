"""Video through PyAV. Opening reads the packets' times; pictures are decoded as they are asked for."""

import copy
import hashlib
import itertools
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import av
import numpy as np

from game.clips.clip import Clip, Frame, LazyFrames, whole_ms
from game.clips.formats.container import open_container
from game.clips.formats.embedded_tags import decode_tags
from game.clips.formats.hdr import HLG, PQ, tone_map
from game.clips.formats.video_filters import deinterlaced, filtered, fitted
from game.clips.limits import MAX_FRAMES, MAX_IMAGE_PIXELS, check_count, check_image
from inference.support.errors import InputError

# FFmpeg also opens playlists, which name other files and addresses, and shows any text file as ANSI art.
_CONTAINERS = "mov,matroska,avi,mpeg,mpegvideo,mpegts,ogg,flv,asf,h264,hevc,m4v,ivf,yuv4mpegpipe,dv,mxf,nut"
# In these, every packet has a true time and can be sought.
_INDEXED = ("mov", "matroska")
# Only libvpx decodes WebM's separate alpha channel.
_ALPHA_DECODERS = {"vp9": "libvpx-vp9", "vp8": "libvpx"}
# Enough packets to pass the pictures that refer to before the start, which decoders drop.
_PROBE_PACKETS = 12
# A decoder may swallow a few packets, such as dropped frames in an AVI; more means damage.
_MISSING_SHARE = 0.02


@dataclass(frozen=True)
class _Index:
    """What one pass over the packets tells. `times` is in playing order, in the stream's own ticks."""

    times: np.ndarray = field(repr=False)
    key_times: np.ndarray = field(repr=False)
    durations_ms: list[int] = field(repr=False)
    edges_s: np.ndarray = field(repr=False)
    seekable: bool
    digest: bytes


class VideoFrames(LazyFrames):
    """The frames of a video as displayed. Iterating streams, and indexing seeks.

    `raw()` skips the conversion. Its frames are to be turned by `np.rot90(..., quarter_turns)`.
    """

    def __init__(self, path: Path, index: _Index, first: av.VideoFrame, aspect: float, curve: int) -> None:
        self.path = path
        self._mirrored = _is_mirrored(first)
        # FFmpeg's angle is of a mirrored picture flipped top to bottom, and ours is flipped left to right.
        self.quarter_turns = (round(first.rotation / 90) + 2 * self._mirrored) % 4
        self.is_interlaced = bool(first.interlaced_frame)
        self.is_hdr = curve in (PQ, HLG)
        self._curve = curve
        self._index = index
        self.edges_s = index.edges_s  # when each frame starts, unrounded, and when the last ends
        self._coded_size = (first.width, first.height)
        self._stretched_size = (max(1, round(first.width * aspect)), first.height)
        self.width, self.height = self._stretched_size[:: -1 if self.quarter_turns % 2 else 1]
        self._rewind()

    def _rewind(self) -> None:
        self._lock = threading.Lock()
        self._cursor: Generator[av.VideoFrame, None, None] | None = None
        self._latest: tuple[int, Frame] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_lock": None, "_cursor": None, "_latest": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._rewind()

    def __len__(self) -> int:
        return len(self._index.times)

    def __iter__(self) -> Iterator[Frame]:
        return map(self.to_rgba, self.raw())

    def frame(self, index: int) -> Frame:
        with self._lock:
            if self._latest and self._latest[0] == index:
                return self._latest[1]
            cursor, self._cursor = self._cursor, None
            if cursor and self._latest and self._key_before(index) <= self._latest[0] + 1 <= index:
                skipped = index - self._latest[0] - 1
            else:
                cursor, skipped = self.raw(index), 0
            self._latest = (index, self.to_rgba(next(itertools.islice(cursor, skipped, None))))
            self._cursor = cursor if index + 1 < len(self) else None
            return self._latest[1]

    def shrunk(self, zoom: float) -> "VideoFrames":
        """The same frames, `zoom` times smaller. That is far quicker than converting them whole."""
        small = copy.copy(self)
        small._stretched_size = (
            max(1, round(self._stretched_size[0] / zoom)),
            max(1, round(self._stretched_size[1] / zoom)),
        )
        small.width, small.height = small._stretched_size[:: -1 if self.quarter_turns % 2 else 1]
        return small

    def digest(self) -> bytes:
        shown = (self.quarter_turns, self._mirrored, self._stretched_size, self.is_interlaced)
        return self._index.digest + repr(shown).encode()

    def raw(self, start: int = 0) -> Generator[av.VideoFrame, None, None]:
        """Exactly the frames from `start` on, decoded on one thread, neither converted nor turned."""
        position = start
        frame = None
        with _opened(self.path) as (container, stream):
            first_aspect = stream.codec_context.sample_aspect_ratio or 1
            key = self._key_before(
                max(start - self.is_interlaced, 0)
            )  # the frame before helps to deinterlace
            if key:
                if stream.codec_context.name == "h264":
                    # The first packet names the encoder, and the decoder needs that to get round old x264's bugs.
                    list(_decode(stream, itertools.islice(container.demux(stream), 1)))
                container.seek(int(self._index.times[key]), stream=stream)
            decoded = deinterlaced(_decode(stream, container.demux(stream)))
            if key:
                time = self._index.times[start]
                decoded = itertools.dropwhile(lambda each: each.pts is not None and each.pts < time, decoded)
            wanted = itertools.islice(decoded, 0 if key else start, len(self) - (start if key else 0))
            sized = fitted(wanted, *self._coded_size, lambda: _widening(stream, first_aspect))
            for frame in filtered(sized, "hflip") if self._mirrored else sized:
                position += 1
                yield frame
        if position == len(self):
            return
        if len(self) - position > 2 + _MISSING_SHARE * len(self) or not position:
            raise InputError(f"{self.path}: the video is damaged after frame {position}; copy it again")
        if frame is None:
            frame = next(self.raw(start - 1))
        yield from itertools.repeat(frame, len(self) - position)

    def key_positions(self) -> list[int]:
        """The frames from which `raw` starts with no wasted decoding."""
        index = self._index
        return sorted({0, *np.searchsorted(index.times, index.key_times).tolist()}) if index.seekable else [0]

    def to_rgba(self, frame: av.VideoFrame) -> Frame:
        width, height = self._stretched_size
        pixels: np.ndarray
        if self.is_hdr:
            pixels = tone_map(frame.to_ndarray(format="rgb48le", width=width, height=height), self._curve)
        else:
            pixels = frame.to_ndarray(format="rgba", width=width, height=height)
        return np.ascontiguousarray(np.rot90(pixels, self.quarter_turns), np.uint8)

    def _key_before(self, position: int) -> int:
        index = self._index
        earlier = index.key_times[index.key_times <= index.times[position]]
        return int(np.searchsorted(index.times, earlier.max())) if index.seekable and len(earlier) else 0


def read_video(path: Path) -> Clip:
    with _opened(path) as (container, stream):
        check_image(path, stream.codec_context.width or 1, stream.codec_context.height or 1)
        curve = stream.codec_context.color_trc
        aspect = float(stream.sample_aspect_ratio or 1)
        comment = {key.lower(): text for key, text in container.metadata.items()}.get("comment", "")
        with closing(_decode(stream, container.demux(stream))) as decoded:
            first = next(decoded, None)
    with _opened(path) as (container, stream):
        index = _read_index(path, container, stream, first is not None and first.interlaced_frame)
    if first is None:
        raise InputError(f"{path}: the video is damaged: no frame of it can be decoded")
    frames = VideoFrames(path.absolute(), index, first, aspect, curve)
    check_image(path, frames.width, frames.height)
    tags = decode_tags(comment, len(frames))
    notes = ("it is interlaced, so each frame is made from its first field",) if frames.is_interlaced else ()
    return Clip(
        frames, index.durations_ms, tags, frames.width, frames.height, path.stem, path, "video", notes
    )


def _widening(stream: Any, first_aspect: Any) -> float:
    return float((stream.codec_context.sample_aspect_ratio or 1) / first_aspect)


def _is_mirrored(frame: av.VideoFrame) -> bool:
    """A front camera, or a phone's editor, mirrors a video by its display matrix alone."""
    stored: Any = frame.side_data.get("DISPLAYMATRIX")
    matrix = np.eye(3) if stored is None else np.frombuffer(stored, np.int32).reshape(3, 3)
    return bool(np.linalg.det(matrix[:2, :2]) < 0)


def _read_index(path: Path, container: Any, stream: Any, interlaced: bool) -> _Index:
    indexed = container.format.name.startswith(_INDEXED)
    check_count(path, stream.frames or 1)
    digest = hashlib.sha256()
    rows: list[tuple[Any, int, bool]] = []  # time, duration, and whether it is a key frame
    head: list[av.Packet] = []
    packets, corrupt, in_a_pair = 0, False, False
    field_ticks = _longest_field(stream) if interlaced else 0
    for packet in container.demux(stream):
        if not packet.size:
            continue
        packets += 1
        corrupt = packet.is_corrupt
        digest.update(packet)
        if not packet.is_discard and not in_a_pair:
            in_a_pair = 0 < (packet.duration or 0) < field_ticks
            rows.append((packet.pts, (packet.duration or 0) * (1 + in_a_pair), packet.is_keyframe))
        else:
            in_a_pair = False
        if not indexed and len(rows) <= _PROBE_PACKETS:
            head.append(packet)
        if max(len(rows), packets // 2) > MAX_FRAMES:
            check_count(path, packets)
    if corrupt or not rows:
        raise _cut_off(path)
    digest.update(str(path.stat().st_size).encode())
    rate = stream.codec_context.framerate if len(rows) < packets and field_ticks else stream.average_rate
    usual = 1 / (rate or stream.guessed_rate or 30) / stream.time_base
    timed = all(pts is not None for pts, _, _ in rows) and len({pts for pts, _, _ in rows}) > len(rows) / 2
    if not timed:
        rows = [(round(number * usual), 0, False) for number in range(len(rows))]
    rows.sort()
    if head:
        rows = (
            rows[min(len(rows), _PROBE_PACKETS) - sum(1 for _ in _decode(stream, iter([*head, None]))) :]
            or rows
        )
    times = np.array([pts for pts, _, _ in rows], np.int64)
    ticks = np.diff(times, append=times[-1] + (rows[-1][1] or float(usual)))
    if _ends_early(container, stream, packets, float((times[-1] + ticks[-1]) * stream.time_base)):
        raise _cut_off(path)
    durations = whole_ms(ticks * float(stream.time_base) * 1000)
    key_times = np.array([pts for pts, _, key in rows if key], np.int64)
    edges_s = np.append(0, np.cumsum(ticks)) * float(stream.time_base)
    return _Index(times, key_times, durations, edges_s, indexed and timed, digest.digest())


def _longest_field(stream: Any) -> float:
    """In ticks, or 0. Camcorders give each field of H.264 a packet of its own, which lasts half a frame."""
    codec = stream.codec_context
    if codec.name != "h264" or not codec.framerate:
        return 0.0
    return 0.75 / float(codec.framerate * stream.time_base)


def _ends_early(container: Any, stream: Any, packets: int, end_s: float) -> bool:
    """Whether the header promises clearly more than the packets hold."""
    name = container.format.name
    if name.startswith("matroska"):
        return _matroska_is_short(Path(container.name.removeprefix("file:")))
    if name.startswith("mov") and stream.duration:
        # An edit list may trim packets away, so both the count and the time must fall short.
        promised_s = float((stream.duration + (stream.start_time or 0)) * stream.time_base)
        return bool(packets < stream.frames and end_s < promised_s - 0.01)
    return bool(name == "avi" and end_s < 0.98 * float(stream.frames * stream.time_base) - 0.2)


def _matroska_is_short(path: Path) -> bool:
    """The segment's header states its length in bytes, unless it was recorded live."""
    with path.open("rb") as file:
        head = file.read(256)
    at = head.find(b"\x18\x53\x80\x67") + 4
    if at < 4 or at >= len(head) or not head[at]:
        return False
    length = 9 - head[at].bit_length()
    unknown = (1 << 7 * length) - 1
    size = int.from_bytes(head[at : at + length], "big") & unknown
    return size != unknown and at + length + size > path.stat().st_size


def _decode(stream: Any, packets: Iterator[Any]) -> Generator[av.VideoFrame, None, None]:
    decoder = stream.codec_context
    alpha = {key.lower(): text for key, text in stream.metadata.items()}.get("alpha_mode") == "1"
    if alpha and _ALPHA_DECODERS.get(decoder.name) in av.codecs_available:
        decoder = av.CodecContext.create(_ALPHA_DECODERS[decoder.name], "r")
    if not decoder.is_open:
        decoder.thread_count = 1
        decoder.options = {"max_pixels": str(MAX_IMAGE_PIXELS)}
    for packet in packets:
        try:
            yield from decoder.decode(packet)
        except av.InvalidDataError:
            continue  # the frames that go missing are counted by the caller


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, Any]]:
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
    try:
        with open_container(path, options) as container:
            cover = av.stream.Disposition.attached_pic
            streams = [stream for stream in container.streams.video if not stream.disposition & cover]
            if not streams:
                raise InputError(f"{path}: the file holds no video")
            if streams[0].codec_context is None:
                raise InputError(f"{path}: the video's codec is not supported; save it as H.264 MP4")
            yield container, streams[0]
    except av.FFmpegError as error:
        if isinstance(error, FileNotFoundError | PermissionError):
            raise InputError(f"{path}: {error.strerror}") from error
        raise InputError(f"{path}: the video is cut off or damaged; save or copy it again") from error


def _cut_off(path: Path) -> InputError:
    return InputError(f"{path}: the video is cut off; save or copy it again")
