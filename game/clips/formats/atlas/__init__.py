"""Packed sheets, which a descriptor in JSON, XML, text or a property list says how to cut."""

from dataclasses import replace
from itertools import chain
from pathlib import Path, PureWindowsPath

from game.clips.clip import Clip
from game.clips.formats.atlas.descriptors import DESCRIPTOR_SUFFIXES, Pages, kind_of, read_descriptor
from game.clips.formats.atlas.pages import descriptor_stem, folded
from game.clips.formats.atlas.regions import Atlas, in_playing_order
from game.clips.formats.atlas.unpacking import unpack
from game.clips.frame_names import tags_from_names
from game.clips.images import IMAGE_SUFFIXES, image_size
from inference.support.errors import InputError

_BESIDE_AN_IMAGE = (*DESCRIPTOR_SUFFIXES, ".txt")
_MOST_ASKED = 32  # of the descriptors beside an image that are not named like it


def read_atlas(path: Path) -> Clip:
    atlas, pages, _ = read_descriptor(path)
    regions = in_playing_order(atlas.regions) if atlas.tags is None else atlas.regions
    tags = tags_from_names([region.stem for region in regions]) if atlas.tags is None else atlas.tags
    frames, durations = unpack(path, regions, pages), [region.duration_ms for region in regions]
    notes = atlas.notes + _notes(atlas, pages)
    clip = Clip.from_frames(
        frames, durations, tags, descriptor_stem(path), source=path, kind="atlas", notes=notes
    )
    return replace(clip, marks=atlas.marks, hitbox=atlas.hitbox)


def atlas_files(path: Path) -> list[Path]:
    """The other files that a descriptor needs. A faulty one keeps its picture, which is no plain sheet."""
    try:
        kind = kind_of(path)
        if path.suffix.lower() != ".json" and not kind:
            return []
        _, pages, others = read_descriptor(path)
    except InputError:
        stem = folded(descriptor_stem(path))
        images = (each for each in path.parent.iterdir() if each.suffix.lower() in IMAGE_SUFFIXES)
        return [each for each in images if kind and stem in map(folded, (each.stem, each.name))]
    except OSError:
        return []
    return [*pages.values(), *others]


def may_describe(path: Path) -> bool:
    return path.suffix.lower() in _BESIDE_AN_IMAGE and path.is_file()


def descriptor_of(image: Path) -> Path | None:
    """The file beside a packed sheet that says how to cut it."""
    beside = [each for each in sorted(image.parent.iterdir()) if each.name[0] != "." and may_describe(each)]
    beside.sort(key=lambda each: _BESIDE_AN_IMAGE.index(each.suffix.lower()))
    namesakes = [
        each for each in beside if folded(descriptor_stem(each)) in map(folded, (image.stem, image.name))
    ]
    # Further pages are named hero2.png or hero_2.png, so such descriptors are asked first.
    others = sorted(
        set(beside) - set(namesakes),
        key=lambda each: (not image.stem.startswith(descriptor_stem(each)), each),
    )
    asked = chain(namesakes, (each for each in others[:_MOST_ASKED] if _mentions(each, image)))
    return next((each for each in asked if any(file.samefile(image) for file in atlas_files(each))), None)


def _mentions(descriptor: Path, image: Path) -> bool:
    try:
        name = image.name.encode(errors="replace")
        return bool(kind_of(descriptor)) and name in descriptor.read_bytes().replace(b"\0", b"")
    except OSError:
        return False


def _notes(atlas: Atlas, pages: Pages) -> list[str]:
    notes = []
    if len({(region.size, region.pivot) for region in atlas.regions}) > 1:
        pivots = any(region.pivot for region in atlas.regions)
        notes.append(
            "frames are lined up by their pivots"
            if pivots
            else "frames of different sizes are padded to stand at the bottom centre"
        )
    for name, page in pages.items():
        named = PureWindowsPath(name or page.name).name
        if folded(named) != folded(page.name):
            notes.append(f"it names {named}, but {page.name} is used")
        # Stated sizes are often a little off, or a packer's upper limit; one far too small is of another sheet.
        stated, width = atlas.image_widths.get(name, 0), image_size(page)[0]
        if width >= 1.5 * stated > 0:
            notes.append(
                f"{page.name} is {width} px wide, not {stated} as stated, so it may be another sheet"
            )
    return notes
