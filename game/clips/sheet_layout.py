"""How a plain sheet is cut into frames, and the user's corrections to that."""

from dataclasses import dataclass

Colour = tuple[int, int, int]


@dataclass(frozen=True)
class SheetOptions:
    """Corrections to what is detected. None leaves a value to be detected.

    `cell` is a frame's width and height in pixels, and `grid` is columns and rows. `key` is the colour
    to make transparent, or "none". `frames` keeps only the first so many cells. `tags` is a name, first
    frame and last frame for each tag to add, and applies to a clip of any format.
    """

    cell: tuple[int, int] | None = None
    grid: tuple[int, int] | None = None
    margin: int | None = None
    spacing: int | None = None
    key: Colour | str | None = None
    frames: int | None = None
    tags: tuple[tuple[str, int, int], ...] = ()
