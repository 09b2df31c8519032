"""Cocos2d's property lists, formats 0 to 3, as XML or binary."""

import math
import plistlib
import re
from dataclasses import replace
from typing import Any
from xml.parsers.expat import ExpatError

from game.clips.formats.atlas.regions import Atlas, Pair, Region, check_region_count, mesh_of, number, pair
from game.clips.formats.atlas.sparrow import without_declaration, xml_fault

BINARY_SIGNATURE = b"bplist00"


def parse_cocos(source: str | bytes) -> Atlas:
    """From the text of an XML list, or the bytes of a binary one. Raises ValueError or KeyError."""
    fields = _load(source)
    if not isinstance(fields, dict) or not isinstance(fields.get("frames"), dict):
        raise ValueError('it has no "frames", so it is not a Cocos sprite sheet')
    check_region_count(len(fields["frames"]))
    metadata = fields.get("metadata", {})
    image = str(metadata.get("realTextureFileName") or metadata.get("textureFileName") or "") or None
    regions = []
    for name, frame in fields["frames"].items():
        region = _region(str(name), image, frame)
        region = replace(region, premultiplied=metadata.get("premultiplyAlpha") is True)
        regions += [region, *(replace(region, name=str(alias)) for alias in frame.get("aliases", ()))]
    width, _ = pair("metadata", "size", _words(metadata.get("size", "{0,0}")))
    return Atlas(regions, image_widths={image: width})


def _load(source: str | bytes) -> Any:
    try:
        if isinstance(source, bytes):
            return plistlib.loads(source, fmt=plistlib.FMT_BINARY)
        return plistlib.loads(without_declaration(source).encode(), fmt=plistlib.FMT_XML)  # refuses entities
    except ExpatError as error:
        raise ValueError(xml_fault(error)) from error
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError, MemoryError) as error:
        raise ValueError(f"the property list is cut off or damaged ({error}); export it again") from error


def _words(written: Any) -> list[str]:
    """Of a value such as {{2,2},{19,54}}."""
    if not isinstance(written, str):
        raise TypeError
    return re.findall(r"[^{},\s]+", written)


def _region(name: str, image: str | None, frame: dict[str, Any]) -> Region:
    """The keys tell the format, since the number in the metadata is sometimes missing."""
    shift: list[Any]
    if "textureRect" in frame:
        # Zwoptex gives a turned frame's rectangle as it lies, so Cocos takes the size from spriteSize.
        box = _words(frame["textureRect"])
        box[2:] = _words(frame["spriteSize"]) if "spriteSize" in frame else box[2:]
        shift, whole = _words(frame["spriteOffset"]), _words(frame["spriteSourceSize"])
    elif "frame" in frame:
        box, shift, whole = (_words(frame[key]) for key in ("frame", "offset", "sourceSize"))
    else:
        box = [frame[key] for key in ("x", "y", "width", "height")]
        shift = [frame["offsetX"], frame["offsetY"]]
        whole = [abs(frame.get("original" + side, frame[side.lower()])) for side in ("Width", "Height")]
    trimmed, size = pair(name, "size", box[2:]), pair(name, "source size", whole)
    pivot = None
    if "anchor" in frame:
        across, up = _fractions(name, "anchor", _words(frame["anchor"]))
        pivot = (across * size[0], (1 - up) * size[1])
    return Region(
        name,
        image,
        pair(name, "place", box[:2]),
        trimmed,
        _offset(name, frame, _fractions(name, "offset", shift), trimmed, size),
        size,
        int(frame.get("rotated", frame.get("textureRotated")) in (True, "true")),
        pivot,
        mesh=mesh_of(name, _words(frame.get("verticesUV", "")), _words(frame.get("triangles", ""))),
    )


def _fractions(name: str, key: str, written: list[Any]) -> tuple[float, float]:
    pair(name, key, written, signed=True)
    return number(name, key, written[0], signed=True), number(name, key, written[1], signed=True)


def _offset(name: str, frame: dict[str, Any], shift: tuple[float, float], trimmed: Pair, size: Pair) -> Pair:
    """`shift` is from centre to centre, with y up. Some packers round it, and give the exact corner as well."""
    corner = (size[0] - trimmed[0]) / 2 + shift[0], (size[1] - trimmed[1]) / 2 - shift[1]
    if stated := frame.get("sourceColorRect"):
        exact = pair(name, "sourceColorRect", _words(stated)[:2], signed=True)
        if math.dist(exact, corner) < 1.5:
            return exact
    return math.floor(corner[0] + 0.5), math.floor(corner[1] + 0.5)
