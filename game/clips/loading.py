"""Chooses a file's reader by its contents, so that a wrong or upper-case extension does no harm."""

import fnmatch
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from game.clips.clip import Clip, whole_ms
from game.clips.foreign import refuse_foreign
from game.clips.formats.apng import PNG_SIGNATURE, is_animated_png, read_apng
from game.clips.formats.aseprite import is_aseprite, read_aseprite
from game.clips.formats.aseprite_marks import marks_of
from game.clips.formats.atlas import atlas_files, descriptor_of, may_describe, read_atlas
from game.clips.formats.atlas.descriptors import DESCRIPTOR_SUFFIXES, kind_of
from game.clips.formats.folder import MANIFEST, frame_files, read_frames, visible_files
from game.clips.formats.gif import read_gif
from game.clips.formats.sheet import read_sheet
from game.clips.formats.strips import read_strips
from game.clips.formats.webp import is_animated_webp, read_webp
from game.clips.frame_names import natural_key, split_number
from game.clips.images import IMAGE_SUFFIXES, is_picture
from game.clips.sheet_layout import SheetOptions
from inference.gltf import MODEL_SUFFIXES, is_model
from inference.gltf.file import read_gltf, side_files
from inference.support import arguments
from inference.support.errors import InputError
from inference.support.outputs import reading

_ASEPRITE_SUFFIXES = frozenset({".aseprite", ".ase"})
_VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".3gp", ".webm", ".mkv", ".avi", ".ogv", ".flv", ".wmv", ".y4m"}
    | {".mpg", ".mpeg", ".m2v", ".ts", ".mts", ".m2ts", ".dv", ".mxf", ".h264"}
)
CLIP_SUFFIXES = (
    IMAGE_SUFFIXES | _ASEPRITE_SUFFIXES | _VIDEO_SUFFIXES | {".apng", *DESCRIPTOR_SUFFIXES, *MODEL_SUFFIXES}
)
_SUPPORTED = "video, GIF, APNG, WebP, Aseprite, a sheet, an atlas, a glTF model, or a folder of frames"


def load_clip(path: str | os.PathLike[str], sheet: SheetOptions | None = None) -> Clip:
    """Opens a file, a folder of frames, or the frames that match a pattern such as `art/hero_run_*.png`.

    Raises InputError, with one line that names the file and the cause.
    """
    arguments.instance("sheet", sheet, SheetOptions | None, "SheetOptions")
    path = arguments.file_path("path", path)
    path, options = Path(os.path.expanduser(path)), sheet or SheetOptions()  # noqa: PTH111, never raises
    try:
        clip = _read(path, options)
        reading(path if path.exists() else path.parent, *files_of(path))
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}") from error
    if options.cuts and clip.layout is None:
        raise InputError(
            f"{path}: grid, margin, spacing, key, frames and directions apply only to a plain sheet"
        )
    return _with_edited_frames(_retimed_and_tagged(path, clip, options), options)


def files_of(path: Path) -> list[Path]:
    """The files that opening `path` reads, as far as can be told without decoding them."""
    path = Path(os.path.expanduser(path))  # noqa: PTH111, never raises
    try:
        if path.is_dir():
            inside = [file for clip in _clip_files(path) for file in files_of(clip)] or frame_files(path)
            return [*inside, *path.glob(MANIFEST)]
        if not path.exists():
            return _matching(path)
        if is_model(path):
            return [path, *side_files(read_gltf(path))]
        if may_describe(path):
            images = atlas_files(path)
            return files_of(path.parent) if path.name == MANIFEST and not images else [path, *images]
        descriptor = descriptor_of(path) if path.suffix.lower() in IMAGE_SUFFIXES else None
        return [path, *(file for file in files_of(descriptor) if file != path)] if descriptor else [path]
    except OSError:
        return []
    except InputError:  # opening it will say why
        return [path]


def states_of(files: list[Path]) -> set[tuple[Path, int, int, int]]:
    """What changes when any of them is saved."""
    states = set()
    for file in files:
        with suppress(OSError):
            facts = file.stat()
            states.add((file, facts.st_mtime_ns, facts.st_size, facts.st_ino))
    return states


def _read(path: Path, options: SheetOptions) -> Clip:
    if path.is_dir():
        return _read_folder(path, options)
    if not path.exists():
        if frames := _matching(path):
            return read_frames(path.parent, frames, path)
        raise InputError(f"{path}: no such file or folder")
    if not path.is_file():
        raise InputError(f"{path}: not a file or a folder")
    with path.open("rb") as file:
        head = file.read(256)
    suffix = path.suffix.lower()
    if not head:
        raise InputError(f"{path}: the file is empty")
    if is_model(path):
        from game.clips.formats.model import read_model

        return read_model(path)
    if head.startswith(b"GIF8") and not options.cuts:
        return read_gif(path)
    if head.startswith(PNG_SIGNATURE) and is_animated_png(path):
        return read_apng(path)
    if is_animated_webp(head):
        return read_webp(path)
    if is_aseprite(path):
        return read_aseprite(path)
    if is_picture(path):
        descriptor = None if options.cuts else descriptor_of(path)
        if descriptor is None:
            return read_sheet(path, options)
        clip = read_atlas(descriptor)
        return replace(clip, source=path, notes=(f"cut as {descriptor.name} describes", *clip.notes))
    refuse_foreign(path)
    if path.name == MANIFEST and not atlas_files(path):
        return _read_folder(path.parent, options)
    if not _is_video(head) and (suffix in DESCRIPTOR_SUFFIXES or kind_of(path)):
        return read_atlas(path)
    if _is_video(head) or suffix in _VIDEO_SUFFIXES:
        from game.clips.formats.video import read_video

        return read_video(path)
    if suffix in CLIP_SUFFIXES:
        raise InputError(f"{path}: it is damaged, or is not really {suffix}; save or copy it again")
    raise InputError(f"{path}: this kind of file is not supported; use {_SUPPORTED}")


def _is_video(head: bytes) -> bool:
    return head[4:8] in (b"ftyp", b"moov") or head[8:12] == b"AVI " or head.startswith(b"\x1a\x45\xdf\xa3")


def _read_folder(folder: Path, options: SheetOptions) -> Clip:
    clips = _clip_files(folder)
    if len(clips) == 1:
        return _read(clips[0], options)
    if clips:
        names = ", ".join(path.name for path in clips[:6]) + (" ..." if len(clips) > 6 else "")
        raise InputError(f"{folder}: it holds several clips and no numbered frames; choose one of {names}")
    frames = frame_files(folder)
    if not frames:
        raise InputError(f"{folder}: the folder holds no frames; put numbered PNG files in it")
    return read_strips(folder, frames) or read_frames(folder, frames, folder)


def _clip_files(folder: Path) -> list[Path]:
    """The files that are clips by themselves, in a folder that is not a run of frames."""
    if (folder / MANIFEST).is_file():
        return []
    files = sorted(visible_files(folder))
    atlases: list[Path] = []
    described: set[Path] = set()
    for path in filter(may_describe, files):
        needed = [] if path in described else atlas_files(path)
        if needed:
            atlases.append(path)
            described.update(needed)
    frames = [path for path in frame_files(folder) if path not in described]
    numbered = [group for path in frames for group, number in [split_number(path.stem)] if number is not None]
    if len(set(numbered)) < len(numbered):
        return []
    whole = CLIP_SUFFIXES.difference(DESCRIPTOR_SUFFIXES, MODEL_SUFFIXES)
    clips = atlases + [p for p in files if p.suffix.lower() in whole and p not in described and p.is_file()]
    stills = all(path.suffix.lower() in IMAGE_SUFFIXES - {".gif"} for path in clips)
    return [] if stills and len(frames) > 1 else sorted(clips, key=lambda path: natural_key(path.name))


def _matching(pattern: Path) -> list[Path]:
    if not pattern.parent.is_dir() or not any(mark in pattern.name for mark in "*?["):
        return []
    frames = frame_files(pattern.parent)
    return [path for path in frames if fnmatch.fnmatchcase(path.name.casefold(), pattern.name.casefold())]


def _with_edited_frames(clip: Clip, options: SheetOptions) -> Clip:
    """An edit to a frame that the artist has since deleted is passed over."""
    durations, edited = dict(options.durations_ms), dict(options.marks)
    if durations:
        timing = [durations.get(frame, ms) for frame, ms in enumerate(whole_ms(clip.playback_ms))]
        clip = replace(clip, durations_ms=timing)
    kept = [(frame, name) for frame, name in clip.marks if frame not in edited]
    return replace(clip, marks=tuple(sorted([*kept, *marks_of(options.marks, [], len(clip.frames))])))


def _retimed_and_tagged(path: Path, clip: Clip, options: SheetOptions) -> Clip:
    count = len(clip.frames)
    if options.fps:
        kind = "frames" if clip.kind in ("gif", "webp") and options.fps > 90 else clip.kind
        clip = replace(clip, durations_ms=whole_ms([1000 / options.fps] * count), kind=kind)
    untagged = clip
    for name, first, last in options.tags:
        if max(first, last) >= count:
            raise InputError(
                f'{path}: the tag "{name}" reaches frame {max(first, last)}, but the last is {count - 1}'
            )
        order = range(first, last + 1) if first <= last else range(first, last - 1, -1)
        clip = replace(clip, tags={**clip.tags, name: list(order)})
    # The default rate goes by the length of the tags, but naming frames must not change their speed.
    if (clip.playback_ms != untagged.playback_ms).any():
        clip = replace(clip, durations_ms=whole_ms(untagged.playback_ms))
    return clip
