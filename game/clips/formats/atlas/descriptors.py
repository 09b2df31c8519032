"""Tells the kinds of atlas descriptor apart by their contents, and reads each."""

import re
from dataclasses import replace
from pathlib import Path

from game.clips.formats.atlas.cocos import BINARY_SIGNATURE, parse_cocos
from game.clips.formats.atlas.json_sheet import parse_json_sheet
from game.clips.formats.atlas.libgdx import SIGNATURE, parse_libgdx
from game.clips.formats.atlas.pages import find_pages
from game.clips.formats.atlas.regions import Atlas
from game.clips.formats.atlas.sparrow import parse_sparrow
from game.clips.frame_names import split_number
from inference.support.errors import InputError
from inference.support.text import decode_text

_LARGEST_BYTES = 100_000_000  # JSON for the most frames that a clip may have
_HEAD_BYTES = 16_384
_SIGNATURES = {
    "cocos": re.compile(r"\Abplist00|<plist\b.*<key>(frames|textureRect|sourceSize)</key>", re.DOTALL),
    "sparrow": re.compile(r"<(\w+:)?TextureAtlas\b", re.IGNORECASE),
    "json": re.compile(r'\A[^{<]{0,8}\{.*"frame"\s*:\s*\{', re.DOTALL),
    "libgdx": SIGNATURE,
}
_BY_SUFFIX = {".json": "json", ".xml": "sparrow", ".plist": "cocos", ".atlas": "libgdx", ".pack": "libgdx"}
DESCRIPTOR_SUFFIXES = tuple(_BY_SUFFIX)
_MOST_PAGES = 1000

Pages = dict[str | None, Path]


def kind_of(path: Path) -> str | None:
    """None unless the file starts as a descriptor does. Every mark looked for is ASCII, in UTF-16 too."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).replace(b"\0", b"").decode("latin-1")
    return next((kind for kind, signature in _SIGNATURES.items() if signature.search(head)), None)


def read_descriptor(path: Path) -> tuple[Atlas, Pages, list[Path]]:
    """What it describes, the images that that is on, and the descriptors of any other pages."""
    kind = kind_of(path) or _BY_SUFFIX.get(path.suffix.lower(), "libgdx")
    atlas = _read_one(path, kind)
    pages = find_pages(path, atlas.regions, kind)
    others = _other_pages(path, kind, atlas) if kind in ("sparrow", "cocos") else {}
    regions, notes = list(atlas.regions), list(atlas.notes)
    for other, more in others.items():
        more_pages = find_pages(other, more.regions, kind)
        regions += [replace(region, image=str(more_pages[region.image])) for region in more.regions]
        notes.append(f"joined with {other.name}, which holds more of the same animations")
        pages |= {str(page): page for page in more_pages.values()}
    return replace(atlas, regions=regions, notes=notes), pages, list(others)


def _read_one(path: Path, kind: str) -> Atlas:
    if path.stat().st_size > _LARGEST_BYTES:
        raise InputError(
            f"{path}: it is over the limit of {_LARGEST_BYTES // 10**6} MB for an atlas's descriptor"
        )
    try:
        return _parse(path, kind)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"{path}: {error} is missing; export the sheet again") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    except (TypeError, AttributeError, IndexError) as error:
        maker = "Aseprite's or TexturePacker's JSON" if kind == "json" else "a Cocos sprite sheet"
        raise InputError(f"{path}: it is not laid out as {maker} is") from error


def _parse(path: Path, kind: str) -> Atlas:
    if kind == "json":
        return parse_json_sheet(path)
    data = path.read_bytes()
    if data.startswith(BINARY_SIGNATURE):
        return parse_cocos(data)
    parse = {"cocos": parse_cocos, "sparrow": parse_sparrow, "libgdx": parse_libgdx}[kind]
    return parse(decode_text(data).strip("\ufeff\0\x1a"))


def _other_pages(path: Path, kind: str, atlas: Atlas) -> dict[Path, Atlas]:
    """A multipack is hero-0.xml, hero-1.xml and so on, with nothing to link them but animations that they share."""
    pack, own = split_number(path.stem)
    if own is None:
        return {}
    alike = {
        each: split_number(each.stem)[1]
        for each in path.parent.iterdir()
        if split_number(each.stem)[0] == pack
    }
    siblings = [each for each in alike if each.suffix == path.suffix and each != path and each.is_file()]
    if len(siblings) > _MOST_PAGES:
        raise InputError(f"{path}: it is over the limit of {_MOST_PAGES:,} pages; pack it on larger ones")
    frames = {region.stem for region in atlas.regions}
    animations = {split_number(name)[0] for name in frames}
    found, linked, numbers = {}, False, {own}
    for sibling in sorted(siblings, key=lambda each: (alike[each] is None, alike[each])):
        try:
            more = _read_one(sibling, kind)
        except InputError as error:
            if alike[sibling] is None:
                continue
            raise InputError(
                f"{error}. It seems to be a page of {path.name}; if not, move it away"
            ) from error
        numbers.add(alike[sibling] or 0)
        # One that has the same frames is another skin, or is left from an earlier export.
        theirs = {region.stem for region in more.regions}
        if not frames & theirs:
            their_animations = {split_number(name)[0] for name in theirs}
            linked |= bool(animations & their_animations)
            found[sibling], frames, animations = more, frames | theirs, animations | their_animations
    pictured = {number for each, number in alike.items() if number is not None and each.suffix != path.suffix}
    missing = {*range(min(numbers), min(max(numbers), min(numbers) + _MOST_PAGES)), *pictured} - numbers
    if missing and (linked or own == 0 and min(missing) == 1):
        raise InputError(
            f"{path}: page {min(missing)} has no {path.suffix} file; export all the pages together"
        )
    return found if linked else {}
