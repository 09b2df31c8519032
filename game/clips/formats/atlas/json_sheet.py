"""The JSON that Aseprite and TexturePacker export, with Phaser's and Pixi's additions."""

import itertools
import json
import re
from pathlib import Path, PureWindowsPath
from typing import Any

from game.clips.formats.aseprite_marks import SliceKey, hitbox_of, marks_of
from game.clips.formats.atlas.regions import (
    Atlas,
    Region,
    check_region_count,
    in_playing_order,
    mesh_of,
    number,
)
from game.clips.formats.embedded_tags import checked_tags
from game.clips.frame_names import playing_key, split_number
from game.clips.limits import MAX_FRAMES
from game.clips.tag_ranges import DIRECTIONS, named_apart, playing_order, repeated, repeats_of
from inference.support.errors import InputError
from inference.support.text import decode_text

_LAYER_IN_NAME = re.compile(r" \((.+)\).* \d+\.ase(prite)?$")
_LONGEST_LAYERED_NAME = 300  # only this much is searched, since the search is slower than linear


def parse_json_sheet(path: Path) -> Atlas:
    """Raises InputError, or whatever a value of the wrong type does."""
    fields = _read_json(path)
    regions = _all_regions(path, fields)
    notes = []
    matches = (_LAYER_IN_NAME.search(region.name[-_LONGEST_LAYERED_NAME:]) for region in regions)
    if len({match[1] for match in matches if match}) > 1:
        notes.append('each layer is a frame of its own; export without "Split layers" to join them')
    meta = fields.get("meta") or {}
    cels = [cel for layer in meta.get("layers") or () for cel in layer.get("cels", ()) if "data" in cel]
    texts = [(_numbers("a cel", cel, "frame")[0], str(cel["data"])) for cel in cels]
    keys = [_slice_key(str(each["name"]), key) for each in meta.get("slices") or () for key in each["keys"]]
    marks = marks_of(texts, keys, len(regions))
    return Atlas(*_ordered(fields, regions), notes, marks=marks, hitbox=hitbox_of(keys))


def _slice_key(name: str, key: Any) -> SliceKey:
    box = _numbers(name, key["bounds"], "x", "y", "w", "h", signed=True)
    return SliceKey(name, _numbers(name, key, "frame")[0], box)


def _read_json(path: Path) -> Any:
    text = decode_text(path.read_bytes())
    try:
        # Aseprite does not escape the line breaks in a layer's or a tag's user data.
        fields = json.loads(text, strict=False, object_pairs_hook=_keeping_namesakes)
    except json.JSONDecodeError as error:
        unfinished = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        cause = (
            "the JSON is cut off" if unfinished else f"line {error.lineno} is not valid JSON ({error.msg})"
        )
        raise InputError(f"{path}: {cause}; export it again") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not a JSON text file; export it again as UTF-8") from error
    if isinstance(fields, dict) and str(fields.get("format")).startswith("gazeling-"):
        raise InputError(f"{path}: this is a {fields['format']} file, not a clip; open the clip beside it")
    if not isinstance(fields, dict) or not ("frames" in fields or "textures" in fields):
        raise InputError(f'{path}: it has no "frames", so it is not an Aseprite or TexturePacker sheet')
    return fields


def _keeping_namesakes(pairs: list[tuple[str, Any]]) -> Any:
    """A name format with no frame number gives several frames one key, so such a hash becomes an array."""
    fields = dict(pairs)
    if len(fields) < len(pairs) and all(isinstance(each, dict) and "frame" in each for _, each in pairs):
        return [{**frame, "filename": name} for name, frame in pairs]
    return fields


def _all_regions(path: Path, fields: Any) -> list[Region]:
    """With those of the other pages, where each page has a JSON file of its own."""
    regions = _regions(fields)
    others = (fields.get("meta") or {}).get("related_multi_packs") or ()
    for name in sorted({PureWindowsPath(each).name for each in others} - {path.name}):
        if not (path.parent / name).is_file():
            raise InputError(f"{path}: its other page, {name}, is missing; export all the pages together")
        regions += _regions(_read_json(path.parent / name))
    return regions


def _regions(fields: Any) -> list[Region]:
    regions: list[Region] = []
    for page in fields.get("textures") or [fields]:
        image = page.get("image") or (fields.get("meta") or {}).get("image")
        frames = page["frames"]
        check_region_count(len(regions) + len(frames))
        named = frames.items() if isinstance(frames, dict) else [(f.get("filename", ""), f) for f in frames]
        regions += [_region(str(name), str(image) if image else None, frame) for name, frame in named]
    return regions


def _region(name: str, image: str | None, frame: Any) -> Region:
    x, y, width, height = _numbers(name, frame["frame"], "x", "y", "w", "h")
    placed = frame.get("spriteSourceSize")
    left, top = _numbers(name, placed, "x", "y", signed=True) if placed else (0, 0)
    if placed and "w" in placed and "h" in placed:
        # Aseprite's inner padding is counted in the box on the sheet, and nowhere else.
        across, down = (a - b for a, b in zip((width, height), _numbers(name, placed, "w", "h"), strict=True))
        if across == down > 0 and across % 2 == 0:
            left, top = left - across // 2, top - down // 2
    size = _numbers(name, frame["sourceSize"], "w", "h") if frame.get("sourceSize") else (width, height)
    pivot = None
    if anchor := frame.get("anchor") or frame.get("pivot"):
        shares = [number(name, "a pivot", anchor[axis], signed=True) for axis in "xy"]
        pivot = (shares[0] * size[0], shares[1] * size[1])
    corners, triangles = (list(itertools.chain(*frame.get(key, ()))) for key in ("verticesUV", "triangles"))
    return Region(
        name,
        image,
        (x, y),
        (width, height),
        (left, top),
        (size[0], size[1]),
        int(frame.get("rotated") in (True, "true")),
        pivot,
        mesh=mesh_of(name, corners, triangles),
        duration_ms=_numbers(name, frame, "duration")[0] if frame.get("duration") else 0,
    )


def _numbers(name: str, fields: Any, *keys: str, signed: bool = False) -> tuple[int, ...]:
    return tuple(round(number(name, key, fields[key], signed)) for key in keys)


def _ordered(fields: Any, regions: list[Region]) -> tuple[list[Region], dict[str, list[int]] | None]:
    meta = fields.get("meta") or {}
    # A tool that rewrites JSON may sort a hash's keys, and so put "hero 10" before "hero 2".
    split = [split_number(region.stem) for region in regions]
    one_run = len({group for group, _ in split}) == 1 and all(at is not None for _, at in split)
    if isinstance(fields.get("frames"), dict) and one_run:
        regions = sorted(regions, key=lambda region: playing_key(region.stem))
    if meta.get("frameTags") is not None:
        numbers = [split_number(region.stem)[1] for region in regions]
        return regions, named_apart(_frame_tags(meta["frameTags"], numbers))
    if animations := fields.get("animations"):
        regions = in_playing_order(regions)
        index = {region.name: at for at, region in enumerate(regions)}
        return regions, {name: [index[each] for each in names] for name, names in animations.items() if names}
    return regions, None


def _frame_tags(listed: Any, named_numbers: list[int | None]) -> list[tuple[str, list[int]]]:
    """Tags may still count the empty frames that an export left out. The frames' names then tell which."""
    count = len(named_numbers)
    numbers = sorted({each for each in named_numbers if each is not None})
    overrun = any(_numbers(str(tag["name"]), tag, "to")[0] >= count for tag in listed if "order" not in tag)
    if not (overrun and numbers == named_numbers and count <= numbers[-1] - numbers[0] < MAX_FRAMES):
        return [_tag(tag, count) for tag in listed]
    places = {each: place for place, each in enumerate(numbers)}
    tags = (_tag(tag, MAX_FRAMES) for tag in listed)
    kept = ((name, [places[n] for n in order if n in places], repeats_of(order)) for name, order in tags)
    return [(name, repeated(order, times)) for name, order, times in kept if order]


def _tag(tag: Any, count: int) -> tuple[str, list[int]]:
    name = str(tag["name"])
    if "order" in tag:
        return name, repeated(checked_tags({name: tag["order"]}, count)[name], tag.get("repeat"))
    first, last = _numbers(name, tag, "from", "to")
    direction = str(tag.get("direction", "forward")).lower().replace("-", "").replace(" ", "_")
    if not first <= last < count:
        raise ValueError(f'the tag "{name}" runs from frame {first} to {last}, but the last is {count - 1}')
    if direction not in DIRECTIONS:
        raise ValueError(f'the tag "{name}" has the direction "{direction}"; use {", ".join(DIRECTIONS)}')
    return name, repeated(playing_order(first, last, direction), tag.get("repeat"))
