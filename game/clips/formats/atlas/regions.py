"""What every kind of atlas descriptor comes down to: named regions of one or more images."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from game.clips.clip import Box, Marks
from game.clips.frame_names import playing_key, split_number
from game.clips.limits import MAX_FRAMES

Pair = tuple[int, int]


@dataclass(frozen=True)
class Region:
    """One frame. Pairs are across, then down, in pixels. All but `corner` and `mesh` are of the upright frame."""

    name: str
    image: str | None
    corner: Pair  # on the image
    trimmed: Pair  # the size that was packed
    offset: Pair  # of that, in the whole frame
    size: Pair
    quarter_turns: int = 0  # anticlockwise, to stand it upright
    pivot: tuple[float, float] | None = None
    flipped: tuple[bool, bool] = (False, False)
    # On the image, x and y of each triangle's corners, if it was packed as a polygon.
    mesh: tuple[int, ...] = ()
    premultiplied: bool = False
    duration_ms: int = 0

    @property
    def stem(self) -> str:
        stem, dot, suffix = self.name.rpartition(".")
        return stem if dot and suffix.isalpha() else self.name


@dataclass(frozen=True)
class Atlas:
    """`tags` is None where only the regions' names tell their order. `image_widths` are as the file states them."""

    regions: list[Region]
    tags: dict[str, list[int]] | None = None
    notes: list[str] = field(default_factory=list)
    image_widths: dict[str | None, int] = field(default_factory=dict)
    marks: Marks = ()
    hitbox: Box | None = None


def check_region_count(count: int) -> None:
    """Raises ValueError. Parsers call it before they make the regions, which is the slow part."""
    if count > MAX_FRAMES:
        raise ValueError(f"it is over the limit of {MAX_FRAMES:,} frames; trim it")


def in_playing_order(regions: list[Region]) -> list[Region]:
    """Packers list frames alphabetically or as they fitted; editors store timing, and keep the order."""
    timed = any(region.duration_ms for region in regions)
    if timed or len({split_number(region.stem)[0] for region in regions}) == len(regions):
        return regions
    return sorted(regions, key=lambda region: playing_key(region.stem))


def number(name: str, key: str, written: object, signed: bool = False) -> float:
    """A value of the region `name`. Raises ValueError."""
    try:
        value = float(written) if type(written) in (int, float, str) else math.nan  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        value = math.nan
    if not (-(2**31) if signed else 0) <= value < 2**31:
        needed = "a number" if signed else "a number from 0 up"
        raise ValueError(f'"{name}" has {key} = {written!r:.40}, where {needed} is needed')
    return value


def pair(name: str, key: str, written: Sequence[object], signed: bool = False) -> Pair:
    if len(written) != 2:
        raise ValueError(f'"{name}" needs two numbers for its {key}')
    return round(number(name, key, written[0], signed)), round(number(name, key, written[1], signed))


def mesh_of(name: str, corners: Sequence[object], triangles: Sequence[object]) -> tuple[int, ...]:
    """From x and y of each corner, and three indices for each triangle, both flat."""
    indices = [round(number(name, "a triangle's corner", index)) for index in triangles]
    if len(indices) % 3 or 2 * max(indices, default=-1) + 1 >= len(corners):
        raise ValueError(f'"{name}" has triangles that do not match its vertices')
    return tuple(
        round(number(name, "a vertex", corners[2 * at + axis], True)) for at in indices for axis in (0, 1)
    )
