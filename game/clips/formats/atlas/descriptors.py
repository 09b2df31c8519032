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
_MOST_PAGES = 64

Pages = dict[str | None, Path]


def kind_of(path: Path) -> str | None:
    """None unless the file starts as a descriptor does. Every mark looked for is ASCII, in UTF-16 too."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).replace(b"\0", b"").decode("latin-1")
    return next((kind for kind, signature in _SIGNATURES.items() if signature.search(head)), None)


def read_descriptor(path: Path) -> tuple[Atlas, Pages, list[Path]]:
    """What it describes, the images that that is on, and the descriptors of any other pages."""
    kind = kind_of(path) or _BY_SUFFIX.get(path.suffix.lower(), "libgdx")
    atlas, pages = _read_one(path, kind)
    others = _other_pages(path, kind, atlas) if kind in ("sparrow", "cocos") else {}
    for other, (more, more_pages) in others.items():
        regions = [replace(region, image=str(more_pages[region.image])) for region in more.regions]
        notes = [*atlas.notes, f"joined with {other.name}, which holds more of the same animations"]
        atlas = replace(atlas, regions=atlas.regions + regions, notes=notes)
        pages |= {str(page): page for page in more_pages.values()}
    return atlas, pages, list(others)


def _read_one(path: Path, kind: str) -> tuple[Atlas, Pages]:
    if path.stat().st_size > _LARGEST_BYTES:
        raise InputError(
            f"{path}: it is over the limit of {_LARGEST_BYTES // 10**6} MB for an atlas's descriptor"
        )
    try:
        atlas = _parse(path, kind)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"{path}: {error} is missing; export the sheet again") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    except (TypeError, AttributeError, IndexError) as error:
        maker = "Aseprite's or TexturePacker's JSON" if kind == "json" else "a Cocos sprite sheet"
        raise InputError(f"{path}: it is not laid out as {maker} is") from error
    # The engines that read Sparrow XML ignore the image's name in it, so nobody keeps that true.
    return atlas, find_pages(path, {region.image for region in atlas.regions}, trust_names=kind != "sparrow")


def _parse(path: Path, kind: str) -> Atlas:
    if kind == "json":
        return parse_json_sheet(path)
    data = path.read_bytes()
    if data.startswith(BINARY_SIGNATURE):
        return parse_cocos(data)
    parse = {"cocos": parse_cocos, "sparrow": parse_sparrow, "libgdx": parse_libgdx}[kind]
    return parse(decode_text(data).strip("\ufeff\0\x1a"))


def _other_pages(path: Path, kind: str, atlas: Atlas) -> dict[Path, tuple[Atlas, Pages]]:
    """A multipack is hero-0.xml, hero-1.xml and so on, with nothing to link them but animations that they share."""
    pack, page = split_number(path.stem)
    if page is None:
        return {}
    alike = (each for each in path.parent.iterdir() if each.suffix == path.suffix and each != path)
    siblings = sorted(each for each in alike if split_number(each.stem)[0] == pack and each.is_file())
    names = {region.stem for region in atlas.regions}
    animations = {split_number(name)[0] for name in names}
    found, linked = {}, False
    for sibling in siblings[:_MOST_PAGES]:
        try:
            found[sibling] = _read_one(sibling, kind)
        except InputError:
            continue
        theirs = {region.stem for region in found[sibling][0].regions}
        if theirs & names:
            return {}
        linked |= any(split_number(name)[0] in animations for name in theirs)
    return found if linked else {}
