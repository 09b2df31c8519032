"""Finds the images that an atlas is packed on. The names in a descriptor are often stale, or another machine's."""

import unicodedata
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from game.clips.formats.atlas.regions import Region
from game.clips.images import IMAGE_SUFFIXES, read_image
from inference.support.errors import InputError

_SUFFIXES = (".png", *sorted(IMAGE_SUFFIXES), "")


def find_pages(descriptor: Path, regions: list[Region], kind: str) -> dict[str | None, Path]:
    """An only page may also be named like the descriptor."""
    names, own = {region.image for region in regions}, descriptor_stem(descriptor)
    beside = {folded(each.name): each for each in descriptor.parent.iterdir()}

    def alike(stem: str) -> list[Path]:
        return [beside[folded(stem + suffix)] for suffix in _SUFFIXES if folded(stem + suffix) in beside]

    namesakes = alike(own) if len(names) == 1 else []
    pages = {}
    for name in names:
        wanted = PureWindowsPath(name or own + ".png")
        named = [] if wanted.anchor else [descriptor.parent.joinpath(*wanted.parts)]
        named += [beside[folded(wanted.name)]] if folded(wanted.name) in beside else []
        # A page for a graphics card, such as hero.pvr.ccz, may have its PNG beside it.
        converted = [] if wanted.suffix.lower() in IMAGE_SUFFIXES else alike(wanted.name.partition(".")[0])
        found = list(dict.fromkeys(filter(_is_image, named + namesakes + converted)))
        if not found:
            cause = "is not a kind of image that is read" if folded(wanted.name) in beside else "is missing"
            raise InputError(f"{descriptor}: {wanted.name} {cause}; export the sheet beside it as PNG")
        pages[name] = found[0]
        # Engines ignore the name in Sparrow XML, so a copy for another skin often keeps the original's.
        if kind == "sparrow" and len(found) > 1 and folded(wanted.stem) != folded(own):
            pages[name] = max(
                found, key=lambda each: (_fit(each, regions), not _is_anothers(each, descriptor))
            )
    return pages


def descriptor_stem(descriptor: Path) -> str:
    """Unity wants Spine's hero.atlas renamed hero.atlas.txt."""
    stem = descriptor.stem
    return stem[: -len(".atlas")] if stem.lower().endswith(".atlas") else stem


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _fit(image: Path, regions: list[Region]) -> float:
    """To a tenth, the share of what is drawn that the regions cover, or -1 if one lies outside."""
    try:
        left_out = read_image(image)[..., 3] > 0
    except InputError:
        return -1
    drawn = left_out.sum()
    for region in regions:
        (x, y), (width, height) = region.corner, region.trimmed[:: -1 if region.quarter_turns % 2 else 1]
        if x + width > left_out.shape[1] or y + height > left_out.shape[0]:
            return -1
        left_out[y : y + height, x : x + width] = False
    return round(1 - left_out.sum() / (drawn + 1), 1)


def _is_anothers(image: Path, descriptor: Path) -> bool:
    return image.with_suffix(descriptor.suffix).exists() and image.stem != descriptor.stem


def _is_image(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return path.suffix.lower() in IMAGE_SUFFIXES and path.is_file()
    return False
