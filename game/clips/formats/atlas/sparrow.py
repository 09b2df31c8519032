"""Sparrow and Starling XML, which Adobe Animate, TexturePacker, ShoeBox and Kenney's packs also write."""

import re
from dataclasses import replace
from xml.parsers import expat

from game.clips.formats.atlas.regions import Atlas, Pair, Region, check_region_count, number
from game.clips.frame_names import split_number

_DECLARATION = re.compile(r"\s*<\?xml\s[^>]*\?>")
_SUBTEXTURE = re.compile(r"<(?:\w+:)?SubTexture\b", re.IGNORECASE)
# Animate puts four digits straight after a symbol's name, even one that ends in a number: "spin 20000".
_NUMBER_AND_FRAME = re.compile(r"(?<!\d)([1-9]\d*)(\d{4})$")
_FLAGS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False, "": False}


def parse_sparrow(text: str) -> Atlas:
    """Raises ValueError, naming the line."""
    check_region_count(len(_SUBTEXTURE.findall(text)))
    regions: list[Region] = []
    images: list[str | None] = []
    widths: dict[str | None, int] = {}
    parser = expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2].lower()
        fields = {key.rpartition(":")[2].lower(): value.strip() for key, value in attributes.items()}
        if tag == "textureatlas":
            images.append(fields.get("imagepath") or None)
            widths[images[-1]] = round(number("TextureAtlas", "width", fields.get("width") or 0))
        elif tag == "subtexture" and images:
            regions.append(_region(fields, images[-1]))

    def refuse_entity(*_: object) -> None:
        raise ValueError("it declares an XML entity, which an atlas has no use for")

    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse_entity
    try:
        parser.Parse(without_declaration(text), True)
    except expat.ExpatError as error:
        raise ValueError(xml_fault(error)) from error
    except ValueError as error:
        raise ValueError(f"line {parser.CurrentLineNumber}: {error}") from error
    if not regions:
        raise ValueError("it has no TextureAtlas of SubTextures; export it as Sparrow or Starling XML")
    return Atlas(_with_shared_pivots(_numbered_apart(regions)), image_widths=widths)


def without_declaration(text: str) -> str:
    """The text is decoded already, and the encoding that it declares is often not the one that it was saved in."""
    match = _DECLARATION.match(text)
    return "\n" * match[0].count("\n") + text[match.end() :] if match else text


def xml_fault(error: expat.ExpatError) -> str:
    cause = expat.ErrorString(error.code)
    if cause in (expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN):
        return "the XML is cut off; export it again"
    return f"line {error.lineno} is not valid XML ({cause}); export it again"


def _region(fields: dict[str, str], image: str | None) -> Region:
    name = fields.get("name")
    if not name:
        raise ValueError("a SubTexture has no name")
    rotated = _flag(name, fields, "rotated")
    width, height = _pair(name, fields, "width", "height")
    trimmed = (height, width) if rotated else (width, height)
    size, offset = trimmed, (0, 0)
    is_framed = fields.keys() & {"framewidth", "frameheight"}
    if is_framed and all(_pair(name, fields, "frameWidth", "frameHeight")):
        left, top = _pair(name, {"framex": "0", "framey": "0"} | fields, "frameX", "frameY", signed=True)
        size, offset = _pair(name, fields, "frameWidth", "frameHeight"), (-left, -top)
    pivot = None
    if fields.keys() & {"pivotx", "pivoty"}:
        across, down = fields.get("pivotx", 0), fields.get("pivoty", 0)
        pivot = number(name, "pivotX", across, signed=True), number(name, "pivotY", down, signed=True)
    flipped = _flag(name, fields, "flipX"), _flag(name, fields, "flipY")
    corner = _pair(name, fields, "x", "y")
    return Region(name, image, corner, trimmed, offset, size, int(rotated), pivot, flipped)


def _pair(name: str, fields: dict[str, str], *keys: str, signed: bool = False) -> Pair:
    if missing := [key for key in keys if key.lower() not in fields]:
        raise ValueError(f'"{name}" has no {missing[0]}')
    first, second = (round(number(name, key, fields[key.lower()], signed)) for key in keys)
    return first, second


def _flag(name: str, fields: dict[str, str], key: str) -> bool:
    written = fields.get(key.lower(), "").lower()
    if written not in _FLAGS:
        raise ValueError(f'"{name}" has {key} = {written!r:.40}, where true or false is needed')
    return _FLAGS[written]


def _numbered_apart(regions: list[Region]) -> list[Region]:
    if not all(region.name[-4:].isdecimal() for region in regions):
        return regions
    return [replace(region, name=_NUMBER_AND_FRAME.sub(r"\1_\2", region.name)) for region in regions]


def _with_shared_pivots(regions: list[Region]) -> list[Region]:
    """Animate gives the pivot only on the first frame of an animation, and where it changes."""
    latest: dict[str, tuple[float, float] | None] = {}
    shared = []
    for region in regions:
        animation = split_number(region.stem)[0]
        latest[animation] = region.pivot or latest.get(animation)
        shared.append(replace(region, pivot=latest[animation]))
    return shared
