"""The text atlas of libGDX and Spine: the old form with xy and size, and the new one with bounds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from game.clips.formats.atlas.regions import Atlas, Region, check_region_count, number, pair

SIGNATURE = re.compile(r"^[ \t]*(xy|bounds)[ \t]*:[ \t]*\d+[ \t]*,", re.MULTILINE)
# A region's name may hold a colon too, so a field has a known name or only numbers.
_FIELD = re.compile(
    r"(xy|size|bounds|orig|offsets?|rotate|index|format|filter|repeat|pma)\s*:.*|\w+\s*:[-\d\s.,]+"
)
_OLD_FORM = {"size", "orig", "offset", "index"}
_QUARTER_TURNS = {"false": 0, "0": 0, "true": -1, "90": -1, "180": 2, "270": 1, "-90": 1}


@dataclass
class _Block:
    """A page or a region: a name, and the fields below it."""

    line: int
    name: str
    follows_a_gap: bool
    fields: dict[str, list[str]] = field(default_factory=dict)

    def word(self, key: str, otherwise: str) -> str:
        return self.fields.get(key, [otherwise])[0].lower()


def parse_libgdx(text: str) -> Atlas:
    """Raises ValueError, naming the line."""
    check_region_count(len(SIGNATURE.findall(text)))
    regions = []
    widths: dict[str | None, int] = {}
    page, previous = None, None
    for block in _blocks(text):
        try:
            if block.fields.keys() & {"xy", "bounds"}:
                regions.append(_region(block, page, previous))
                previous = block
            elif block.follows_a_gap or block.fields.keys() & {"filter", "format"}:
                page = block
                widths[block.name], _ = pair(block.name, "size", block.fields.get("size", "00"))
            else:
                raise ValueError(f'"{block.name[:40]}" has no bounds or xy; the file may be cut off')
        except ValueError as error:
            raise ValueError(f"line {block.line}: {error}") from error
    if not regions:
        raise ValueError("it lists no regions, so it is not a libGDX or Spine atlas")
    return Atlas(regions, image_widths=widths)


def _blocks(text: str) -> Iterator[_Block]:
    block, gap = None, True
    for line, content in enumerate(map(str.strip, text.splitlines()), 1):
        if _FIELD.fullmatch(content):
            key, _, values = content.partition(":")
            if block:
                block.fields[key.strip()] = [value.strip() for value in values.split(",")]
        elif content:
            if block:
                yield block
            block = _Block(line, content, gap or not block)
        gap = not content
    if block:
        yield block


def _region(block: _Block, page: _Block | None, previous: _Block | None) -> Region:
    name, fields = block.name, dict(block.fields)
    lost = _OLD_FORM & previous.fields.keys() - fields.keys() if previous else set()
    if lost and "xy" in fields:
        raise ValueError(f'"{name}" has no {min(lost)}; the file may be cut off')
    for joined, first, second in (("bounds", "xy", "size"), ("offsets", "offset", "orig")):
        if joined in fields:
            fields[first], fields[second] = fields[joined][:2], fields[joined][2:]
    trimmed = pair(name, "size", fields.get("size", ()))
    size = pair(name, "original size", fields.get("orig", "00"))
    size = size if any(size) else trimmed
    left, bottom = pair(name, "offset", fields.get("offset", "00"), signed=True)
    turn = block.word("rotate", "false")
    if turn not in _QUARTER_TURNS:
        raise ValueError(f'"{name}" has rotate = {turn!r:.40}, where true, false or a right angle is needed')
    index = round(number(name, "index", block.word("index", "-1"), signed=True))
    origin = pair(name, "origin", fields["origin"], signed=True) if "origin" in fields else None
    return Region(
        name if index < 0 else f"{name}_{index}",
        page.name if page else None,
        pair(name, "place", fields["xy"]),
        trimmed,
        (left, size[1] - trimmed[1] - bottom),
        size,
        _QUARTER_TURNS[turn],
        pivot=(origin[0], size[1] - origin[1]) if origin else None,
        premultiplied=bool(page and page.word("pma", "") == "true"),
    )
