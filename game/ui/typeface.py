"""Lines of text in any script: measured, drawn, shortened and wrapped."""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache

import pygame

from game.render.palette import Colour
from game.ui import fonts
from game.ui.text_runs import Run, runs_of
from inference.support.printable import encodable

_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")
_LONGEST_LINE = 600  # characters; far wider than any window
_EMOJI_HEIGHT = 1.15  # in font sizes


def _runs(text: str, bold: bool) -> tuple[Run, ...]:
    return runs_of(_CONTROLS.sub(" ", encodable(text[:_LONGEST_LINE])), bold)


def _font(run: Run, size_px: int) -> pygame.font.Font:
    return fonts.sized(run.font, size_px, run.script, run.right_to_left)


def _width(run: Run, size_px: int, count: int | None = None) -> int:
    width, height = _font(run, size_px).size(run.text[:count])
    return round(width * _EMOJI_HEIGHT * size_px / height) if fonts.is_bitmap(run.font) else width


@lru_cache(maxsize=2048)
def measure(text: str, size_px: int, bold: bool = False) -> int:
    """The width of one line in pixels."""
    return sum(_width(run, size_px) for run in _runs(text, bold))


def caret_px(text: str, count: int, size_px: int) -> int:
    """How far from the line's left edge the caret stands after so many characters."""
    left_px, count = 0, min(count, len(text))
    for run in _runs(text, False):
        if run.start < count <= run.start + len(run.text) or run.start == count == 0:
            read_px = _width(run, size_px, count - run.start)
            return left_px + (_width(run, size_px) - read_px if run.right_to_left else read_px)
        left_px += _width(run, size_px)
    return left_px


@lru_cache(maxsize=512)
def render(text: str, size_px: int, colour: Colour, bold: bool = False) -> pygame.Surface:
    """The runs share the Latin baseline. A line grows as much above as below to hold a taller script."""
    runs = [run for run in _runs(text, bold) if _width(run, size_px)]
    if not runs:
        return pygame.Surface((0, line_height(size_px)), pygame.SRCALPHA)
    if len(runs) == 1 and runs[0].font == fonts.latin(bold):
        return _font(runs[0], size_px).render(runs[0].text, True, colour)
    latin = fonts.sized(fonts.latin(bold), size_px, "Latn", False)
    box = pygame.Rect(0, 0, measure(text, size_px, bold), latin.get_height())
    placed, left_px = [], 0
    for run in runs:
        font = _font(run, size_px)
        picture, top_px = font.render(run.text, True, colour), latin.get_ascent() - font.get_ascent()
        if fonts.is_bitmap(run.font):
            size = _width(run, size_px), round(_EMOJI_HEIGHT * size_px)
            picture = pygame.transform.smoothscale(picture, size)
            top_px = (box.height - picture.height) // 2
        placed.append((picture, left_px, top_px))
        left_px += _width(run, size_px)
    inks = [picture.get_bounding_rect().move(0, top) for picture, _, top in placed]
    ink = box.unionall([each for each in inks if each])
    spare_px = max(-ink.top, ink.bottom - box.bottom)
    line = pygame.Surface((box.width, box.height + 2 * spare_px), pygame.SRCALPHA)
    line.fblits([(picture, (left, top + spare_px)) for picture, left, top in placed])
    return line


def line_height(size_px: int) -> int:
    return round(size_px * 1.38)


def _fitting(text: str, size_px: int, bold: bool, width_px: int, ending: str = "") -> int:
    """How many characters fit. A letter is not parted from its marks."""
    counts = range(1, min(len(text), _LONGEST_LINE) + 1)
    count = bisect_right(counts, width_px, key=lambda count: measure(text[:count] + ending, size_px, bold))
    while 0 < count < len(text) and unicodedata.category(text[count]).startswith("M"):
        count -= 1
    return count


@lru_cache(maxsize=512)
def shorten(text: str, size_px: int, bold: bool, width_px: int) -> str:
    if measure(text, size_px, bold) <= width_px:
        return text
    return text[: _fitting(text, size_px, bold, width_px, "…")].rstrip() + "…"


@lru_cache(maxsize=256)
def wrap(text: str, size_px: int, bold: bool, width_px: int) -> tuple[str, ...]:
    lines = []
    for rest in text.split("\n"):
        while len(rest) > 1 and measure(rest, size_px, bold) > width_px:
            count = max(1, _fitting(rest, size_px, bold, width_px))
            space = rest.rfind(" ", 1, count + 1)
            cut = space if space > 0 else count
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip()
        lines.append(rest)
    return tuple(lines)
