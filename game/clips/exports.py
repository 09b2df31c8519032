"""Writes a clip in another format. An export appears whole or not at all."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from game.clips.animation_writer import check_animation, write_animation
from game.clips.clip import BROWSER_SHORTEST_MS, Clip, Frame, MadeWhenRead, whole_ms
from game.clips.excerpts import thinned
from game.clips.formats.folder import FRAMES_LAYOUT, write_frames
from game.clips.formats.gif import SHORTEST_MS
from game.clips.formats.godot import godot_sprite_frames
from game.clips.formats.packing import aseprite_json, pack
from game.clips.images import encode_image
from game.clips.loading import files_of
from game.clips.sheet_layout import Colour
from game.clips.tag_ranges import repeats_of
from inference.support.errors import InputError
from inference.support.outputs import guard_outputs, writing, writing_folder

# Each format's suffixes, with the usual one first.
FORMATS = {
    "folder": ("",),
    "gif": (".gif",),
    "apng": (".png", ".apng"),
    "webp": (".webp",),
    "mp4": (".mp4",),
    "webm": (".webm",),
    "sheet": (".json",),
    "godot": (".tres",),
}


def format_of(path: Path, format: str | None = None) -> str:
    suffix = "" if path.is_dir() else path.suffix.lower()
    if format == "folder" or (format and suffix in FORMATS[format]):
        return format
    if format:
        raise InputError(f"{path}: a {format} export's name must end in {FORMATS[format][0]}")
    for name, suffixes in FORMATS.items():
        if suffix in suffixes:
            return name
    known = ", ".join(suffix for suffixes in FORMATS.values() for suffix in suffixes if suffix)
    raise InputError(
        f"{path}: {suffix} is not an export format; use {known}, .tscn, or no suffix for a folder"
    )


def export_paths(path: Path, format: str | None = None) -> list[Path]:
    """Everything that an export to `path` writes."""
    return [path, path.with_suffix(".png")] if format_of(path, format) in ("sheet", "godot") else [path]


def check_outputs(clip: Clip, paths: list[Path], force: bool) -> list[Path]:
    """`guard_outputs`, for a clip that another process may have read and for the files inside a folder."""
    sources = [clip.source, *files_of(clip.source)] if clip.source else []
    return guard_outputs(paths, force, sources, FRAMES_LAYOUT)


def export_clip(
    clip: Clip,
    path: Path,
    format: str | None = None,
    force: bool = False,
    *,
    backdrop: Colour = (255, 255, 255),
    progress: Callable[[float], None] | None = None,
) -> list[Path]:
    """Returns what was written. `backdrop` shows through transparent pixels in an MP4."""
    format = format_of(path, format)
    paths = export_paths(path, format)
    check_outputs(clip, paths, force)
    if wrong := [each for each in paths if each.exists() and each.is_dir() != (format == "folder")]:
        raise InputError(
            f"{wrong[0]}: it is a {'folder' if wrong[0].is_dir() else 'file'}; choose another name"
        )
    clip = _timed_for(format, clip)
    if progress:
        clip = replace(clip, frames=_reporting(clip.frames, progress))
    try:
        if format == "folder":
            with writing_folder(path, force, FRAMES_LAYOUT) as stage:
                write_frames(clip, stage)
        else:
            with writing(path, force) as scratch:
                _write_files(clip, format, path, scratch.parent, backdrop)
    except OSError as error:
        raise InputError(f"{error.filename}: it cannot be written ({error.strerror})") from error
    return paths


def _write_files(clip: Clip, format: str, path: Path, stage: Path, backdrop: Colour) -> None:
    if format in ("sheet", "godot"):
        sheet, placements = pack(clip, path)
        image = path.with_suffix(".png").name
        (stage / image).write_bytes(encode_image(sheet, "PNG"))
        if format == "sheet":
            text = aseprite_json(clip, sheet, placements, image)
        else:
            text = godot_sprite_frames(clip, placements, image)
        (stage / path.name).write_bytes(text.encode("utf-8", "replace"))
    else:
        size = (clip.width, clip.height)
        check_animation(path, size)
        whole = list(range(len(clip.frames)))
        loops = not any(order == whole and repeats_of(order) == 1 for order in clip.tags.values())
        with write_animation(
            stage / path.name, size, tags=clip.tags, backdrop=backdrop, loops=loops
        ) as writer:
            for frame, duration_ms in zip(clip.frames, clip.durations_ms, strict=True):
                writer.add(frame, duration_ms)


def _reporting(frames: Sequence[Frame], progress: Callable[[float], None]) -> MadeWhenRead:
    def frame(index: int) -> Frame:
        progress(index / len(frames))
        return frames[index]

    return MadeWhenRead(len(frames), frame)


def _timed_for(format: str, clip: Clip) -> Clip:
    """With the timing that it plays at, which is the default where it stores none."""
    if format == "gif" and clip.kind == "video" and not clip.tags and clip.playback_ms.mean() < SHORTEST_MS:
        return thinned(clip, SHORTEST_MS)
    shortest_ms = BROWSER_SHORTEST_MS + 1 if format == "webp" else 0
    return replace(clip, durations_ms=whole_ms(clip.playback_ms.clip(shortest_ms)))
