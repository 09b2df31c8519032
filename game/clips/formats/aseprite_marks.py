"""What an artist's slices and cel user data in Aseprite mean to a game: marks on frames, and the hitbox."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from game.clips.clip import Box, Marks

_BODY = re.compile(r"(hit|hurt|collision|body)[ _-]?box|body|collider|collision", re.IGNORECASE)


class SliceKey(NamedTuple):
    """A slice lies here from this frame on. An empty box hides it."""

    name: str
    frame: int
    box: Box


def marks_of(cel_texts: Iterable[tuple[int, str]], keys: list[SliceKey], count: int) -> Marks:
    """A cel's text names its marks, between commas. A slice that comes and goes marks where it appears."""
    marks = [(frame, name.strip()) for frame, text in cel_texts for name in re.split(r"[,\n]", text)]
    at_start = {key.name for key in keys if key.frame == 0}
    passing = {key.name for key in keys if key.name not in at_start or min(key.box[2:]) <= 0}
    showing: dict[str, bool] = {}
    for name, frame, box in sorted(key for key in keys if key.name in passing):
        was_showing, showing[name] = showing.get(name, False), min(box[2:]) > 0
        if showing[name] and not was_showing:
            marks.append((frame, name))
    return tuple(sorted({(frame, name) for frame, name in marks if name and 0 <= frame < count}))


def hitbox_of(keys: list[SliceKey]) -> Box | None:
    """The first slice that is named for the body and is there from the start."""
    bodies = (key for key in keys if _BODY.fullmatch(key.name) and key.frame == 0)
    return next((key.box for key in bodies if min(key.box[2:]) > 0), None)
