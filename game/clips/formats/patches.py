"""GIF and APNG store each frame as a patch on what the last one left."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from game.clips.clip import Box, Frame
from game.clips.images import over, overlap


class Patch(NamedTuple):
    box: Box
    delay_ms: float
    disposal: str | None  # what its box goes back to afterwards: "background" or "previous"
    blends: bool
    decode: Callable[[], Frame]


def composed(patches: Iterable[Patch], width: int, height: int) -> Iterator[Frame]:
    canvas = np.zeros((height, width, 4), np.uint8)
    for (x, y, across, down), _, disposal, blends, decode in patches:
        shown = canvas.copy()
        if across and down:
            target, pixels = overlap(shown, decode(), x, y)
            target[...] = over(target, pixels) if blends and target.size else pixels
        yield shown
        if disposal == "background":
            canvas = shown.copy()
            canvas[y : y + down, x : x + across] = 0
        elif disposal != "previous":
            canvas = shown
