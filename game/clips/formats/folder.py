"""Folders of numbered frames."""

import hashlib
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from game.clips.clip import Clip, Frame, LazyFrames, pad_frame
from game.clips.formats.embedded_tags import checked_tags, repeat_fields, with_repeats
from game.clips.frame_names import delay_in_name_ms, playing_key, shared_words, split_number, tags_from_names
from game.clips.images import IMAGE_SUFFIXES, encode_image, image_size, read_image
from game.clips.limits import check_count, check_image
from game.core.documents import Fields, read_document, write_document
from inference.support.errors import InputError
from inference.support.outputs import FolderLayout

MANIFEST = "frames.json"
_MANIFEST_VERSION = 1
_EXPORTED_NAME = re.compile(r"frame_\d{3,}\.png|frames\.json", re.IGNORECASE)
_EAGER_PIXELS = 50_000_000  # 200 MB; a larger folder is read a frame at a time
_NOT_A_FRAME = re.compile(r"preview|thumb|cover|sheet|atlas|screenshot|palette|\bcopy\b", re.IGNORECASE)
_SHEET_IN_FRAMES = 2  # the least area of a sheet

SizeOf = Callable[[Path], tuple[int, int]]


class FileFrames(LazyFrames):
    """Frames that are read from their files as they are asked for."""

    def __init__(self, paths: Sequence[Path], width: int, height: int) -> None:
        self._paths = [path.absolute() for path in paths]
        self._size = (width, height)

    def __len__(self) -> int:
        return len(self._paths)

    def frame(self, index: int) -> Frame:
        frame = read_image(self._paths[index])
        if frame.shape[1] > self._size[0] or frame.shape[0] > self._size[1]:
            raise InputError(f"{self._paths[index]}: it has changed size since it was opened; open it again")
        return pad_frame(frame, *self._size)

    def digest(self) -> bytes:
        digest = hashlib.sha256()
        for path in self._paths:
            digest.update(path.read_bytes())
        return digest.digest()


def visible_files(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX"))]


def frame_files(folder: Path) -> list[Path]:
    """The images in the folder or, if its numbered frames are sorted into subfolders, in those."""
    entries = visible_files(folder)
    images = _images(entries)
    if any(split_number(path.stem)[1] is not None for path in images):
        return images
    nested = [path for entry in entries if entry.is_dir() for path in _images(visible_files(entry))]
    return nested if len(nested) > len(images) else images


def numbered_siblings(path: Path) -> int:
    """How many images, this one included, differ from its name only in their number; 0 if no other does."""
    group, number = split_number(path.stem)
    if number is None or path.suffix.lower() not in IMAGE_SUFFIXES or not path.is_file():
        return 0
    count = sum(
        split_number(each.stem)[0] == group for each in path.parent.iterdir() if each.suffix == path.suffix
    )
    return count if count > 1 else 0


def read_frames(folder: Path, paths: Sequence[Path], source: Path) -> Clip:
    """`paths` are images under `folder`. Those that are plainly not frames are left out, with a note."""
    check_count(source, len(paths))
    stems = {path: _stem(folder, path) for path in paths}
    size_of = cache(image_size)
    kept = sorted(
        _without_strays(_without_sheets(stems, size_of), size_of), key=lambda path: playing_key(stems[path])
    )
    repeats = Counter(stems[path].casefold() for path in kept)
    if twins := [path for path in kept if repeats[stems[path].casefold()] > 1]:
        raise InputError(
            f"{source}: {twins[0].name} and {twins[1].name} are the same frame; "
            f"choose one kind with a pattern such as '{folder / ('*' + twins[0].suffix)}'"
        )
    durations = [delay_in_name_ms(path.stem) for path in kept]
    tags = tags_from_names([stems[path] for path in kept])
    strays = sorted(path.name for path in set(paths) - set(kept))
    notes = [f"left out, as not frames: {', '.join(strays[:5])}"] if strays else []
    if source == folder and (folder / MANIFEST).is_file():
        listed = read_document(folder / MANIFEST, "frames", _MANIFEST_VERSION, _parse_manifest)
        if sorted(listed[0]) == sorted(path.name for path in kept):
            kept, durations, tags = [folder / name for name in listed[0]], listed[1], listed[2]
        else:
            notes.append(f"{MANIFEST} lists other files than these, so its timing and tags are not used")
    sizes = [size_of(path) for path in kept]
    width, height = (max(side) for side in zip(*sizes, strict=True))
    check_image(source, width, height)
    if len(set(sizes)) > 1:
        notes.append("frames of different sizes are padded to stand at the bottom centre")
    name = folder.resolve().name or "frames"
    frames = FileFrames(kept, width, height)
    if len(kept) * width * height <= _EAGER_PIXELS:
        return Clip.from_frames(frames, durations, tags, name, source=source, kind="folder", notes=notes)
    return Clip(frames, durations, tags, width, height, name, source, "folder", tuple(notes))


def write_frames(clip: Clip, folder: Path) -> None:
    digits = max(3, len(str(len(clip.frames) - 1)))
    listed = []
    for index, (frame, duration_ms) in enumerate(zip(clip.frames, clip.durations_ms, strict=True)):
        name = f"frame_{index:0{digits}}.png"
        (folder / name).write_bytes(encode_image(frame, "PNG"))
        listed.append({"file": name, "duration_ms": duration_ms})
    write_document(
        folder / MANIFEST,
        "frames",
        _MANIFEST_VERSION,
        {"frames": listed, "tags": clip.tags, **repeat_fields(clip.tags)},
    )


def _exported_files(folder: Path) -> list[Path]:
    """The manifest of an earlier export and the frames that it lists. None, if it is missing or not ours."""
    try:
        names, _, _ = read_document(folder / MANIFEST, "frames", _MANIFEST_VERSION, _parse_manifest)
    except InputError:
        return []
    return [folder / name for name in (MANIFEST, *names)]


FRAMES_LAYOUT = FolderLayout(_EXPORTED_NAME, _exported_files)


def _parse_manifest(fields: Fields) -> tuple[list[str], list[int], dict[str, list[int]]]:
    names = [str(frame["file"]) for frame in fields["frames"]]
    durations = [round(float(frame.get("duration_ms", 0))) for frame in fields["frames"]]
    if not all(0 <= duration < 2**31 for duration in durations):
        raise ValueError("a duration_ms is negative or absurdly long")
    return names, durations, with_repeats(checked_tags(fields.get("tags", {}), len(names)), fields)


def _images(entries: Sequence[Path]) -> list[Path]:
    return [path for path in entries if path.suffix.lower() in IMAGE_SUFFIXES and path.is_file()]


def _stem(folder: Path, path: Path) -> str:
    """The name that a frame is sorted and tagged by. A subfolder's name stands for its frames' own."""
    group, number = split_number(path.stem)
    stem = path.stem if path.parent == folder else f"{path.parent.name}_{group if number is None else number}"
    if path.parent != folder and number is None and len(_images(visible_files(path.parent))) == 1:
        stem = path.parent.name
    return unicodedata.normalize("NFC", stem)


def _without_sheets(stems: dict[Path, str], size_of: SizeOf) -> dict[Path, str]:
    """A sheet or a preview is often saved among its frames, under the same name."""
    numbered = {path for path, stem in stems.items() if split_number(stem)[1] is not None}
    areas = {}
    for path in stems:
        with suppress(InputError):
            areas[path] = math.prod(size_of(path))
    frames = sorted(areas[path] for path in numbered & areas.keys())
    if len(frames) < 2:
        return stems
    # A number in its name does not make a frame of what could hold most of the others, and dwarfs each.
    holds_the_rest = len(frames) > 4 and frames[-1] >= max(4 * frames[-2], sum(frames[:-1]) / 2)
    largest = frames[-2] if holds_the_rest else frames[-1]
    suffixes = {path.suffix.lower() for path in numbered}

    def is_frame(path: Path) -> bool:
        is_preview = path.suffix.lower() in {".gif", ".webp"} - suffixes
        return areas.get(path, 0) < _SHEET_IN_FRAMES * largest and not is_preview

    return {path: stem for path, stem in stems.items() if is_frame(path)}


def _without_strays(stems: dict[Path, str], size_of: SizeOf) -> list[Path]:
    """An image that is alone under its name is a frame only if it is named and sized like the others."""
    groups: dict[str, list[Path]] = {}
    for path, stem in stems.items():
        groups.setdefault(split_number(stem)[0].casefold(), []).append(path)
    runs = {group: paths for group, paths in groups.items() if len(paths) > 1}
    if not runs:
        return list(stems)
    kept = [path for paths in runs.values() for path in paths]
    main = max(runs, key=lambda group: len(runs[group]))
    model = runs[main][0]
    model_name, model_size = split_number(stems[model])[0], size_of(model)
    has_tags = bool(tags_from_names([stems[path] for path in kept]))
    for path, *others in groups.values():
        if others or not has_tags or _NOT_A_FRAME.search(path.stem):
            continue
        try:
            size = size_of(path)
        except InputError:
            continue
        related = shared_words([model_name, split_number(stems[path])[0]]) > 0
        similar = all(a / 2 <= b <= a * 2 for a, b in zip(size, model_size, strict=True))
        if (related and similar) or (size == model_size and not shared_words([model_name])):
            kept.append(path)
    return kept
