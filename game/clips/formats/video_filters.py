"""What decoded pictures go through to become frames of one size, with no combing."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any

import av
import av.filter

Pictures = Iterator[av.VideoFrame]

# Encoders round sizes to whole blocks, so shapes this near are the same picture.
_SAME_SHAPE = 0.02


def deinterlaced(pictures: Pictures) -> Pictures:
    """One frame for each, made from its first field. A frame that is not flagged as interlaced stays as it is."""
    for picture in pictures:
        if picture.interlaced_frame:
            yield from filtered(
                itertools.chain([picture], pictures), "bwdif", "mode=send_frame:deint=interlaced"
            )
            return
        yield picture


def fitted(pictures: Pictures, width: int, height: int, widening: Callable[[], float]) -> Pictures:
    """Scaled and padded to a size. `widening` tells how much wider the present pixels are than that size's."""
    for shape, run in itertools.groupby(pictures, _shape):
        if shape[:2] == (width, height):
            yield from run
            continue
        excess = shape[0] * widening() / shape[1] / (width / height)
        if abs(excess - 1) > _SAME_SHAPE:
            inner = [_even(width * min(excess, 1)), _even(height / max(excess, 1))]
            padding = f"w={_even(width)}:h={_even(height)}:x=-1:y=-1:color=black@0"
            run = filtered(map(av.VideoFrame.reformat, run, *map(itertools.repeat, inner)), "pad", padding)
        yield from (picture.reformat(width, height) for picture in run)


def _even(px: float) -> int:
    return 2 * max(1, round(px / 2))


def _shape(picture: av.VideoFrame) -> tuple[int, int, str]:
    return picture.width, picture.height, picture.format.name


def filtered(pictures: Iterable[av.VideoFrame], name: str, arguments: str | None = None) -> Pictures:
    """Through one of FFmpeg's filters, which gives a picture for each. They keep their times."""
    for (width, height, format), run in itertools.groupby(pictures, _shape):
        graph: Any = av.filter.Graph()
        graph.threads = 1
        source = graph.add_buffer(width=width, height=height, format=format, time_base=Fraction(1, 1000))
        graph.link_nodes(source, graph.add(name, arguments), graph.add("buffersink")).configure()
        times = []
        for picture in itertools.chain(run, [None]):
            if picture is not None:
                times.append(picture.pts)
            graph.vpush(picture)
            while times:
                try:
                    result = graph.vpull()
                except (BlockingIOError, EOFError):
                    break
                result.pts = times.pop(0)
                yield result
