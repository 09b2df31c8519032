"""Writing MP4 (H.264) and WebM (VP9 with alpha), with each frame's own duration."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np

from game.clips.clip import Frame, Tags
from game.clips.formats.embedded_tags import encode_tags
from game.clips.images import over

_TICK = Fraction(1, 6000)  # whole milliseconds, and 60ths of a second, are whole ticks
_BT709, _LIMITED_RANGE = 1, 1


class VideoEncoder:
    """MP4 has no alpha and needs even sides: frames go over `backdrop`, with an edge repeated if need be."""

    def __init__(
        self, path: Path, width: int, height: int, tags: Tags, quality: int | None, backdrop: tuple[int, ...]
    ) -> None:
        self._alpha = path.suffix.lower() == ".webm"
        self._backdrop = np.full((height, width, 4), (*backdrop, 255), np.uint8)
        self._time_ms = 0.0
        self._next_pts = 0
        self._ticks: dict[int, int] = {}
        options = {} if self._alpha else {"movflags": "+faststart"}
        self._container = av.open(f"file:{path}", "w", "webm" if self._alpha else "mp4", options=options)
        if tags:
            self._container.metadata["comment"] = encode_tags(tags).decode()
        loss = 100 - (85 if quality is None else quality)
        self._stream: Any = self._container.add_stream("libvpx-vp9" if self._alpha else "libx264", rate=30)
        codec = self._stream.codec_context
        if self._alpha:
            codec.options = {
                "crf": str(12 + loss // 2),
                "b": "0",
                "cpu-used": "4",
                "auto-alt-ref": "0",
            }
        else:
            width, height = width + width % 2, height + height % 2
            # With B-frames, MP4 loses the last frame's duration.
            codec.options = {"crf": str(12 + loss * 2 // 5), "preset": "veryfast", "bf": "0"}
        codec.width, codec.height = width, height
        codec.pix_fmt = "yuva420p" if self._alpha else "yuv420p"
        self._stream.time_base = codec.time_base = _TICK
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = _LIMITED_RANGE

    def add(self, frame: Frame, duration_ms: float) -> None:
        if not self._alpha:
            if frame[..., 3].min() < 255:
                frame = over(self._backdrop, frame)
            if frame.shape[0] % 2 or frame.shape[1] % 2:
                frame = np.pad(frame, ((0, frame.shape[0] % 2), (0, frame.shape[1] % 2), (0, 0)), "edge")
        picture = av.VideoFrame.from_ndarray(frame, "rgba")
        picture = picture.reformat(format=self._stream.codec_context.pix_fmt, dst_colorspace="ITU709")
        picture.pts, picture.time_base = self._next_pts, _TICK
        self._time_ms += duration_ms
        end = max(round(self._time_ms / 1000 / _TICK), self._next_pts + 6)
        self._ticks[self._next_pts] = end - self._next_pts
        self._next_pts = end
        self._mux(picture)

    def finish(self) -> None:
        self._mux(None)

    def close(self) -> None:
        self._container.close()

    def _mux(self, picture: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(picture):
            packet.duration = self._ticks.pop(packet.pts, 0)
            self._container.mux(packet)
