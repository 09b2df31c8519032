"""Writes a clip in another format. An export appears whole or not at all."""

import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from game.clips.animation_writer import check_animation, write_animation
from game.clips.clip import Clip, Frame, LazyFrames, whole_ms
from game.clips.folder import is_exported_frame, write_frames
from game.clips.images import encode_image
from game.clips.loading import files_of
from game.clips.packing import aseprite_json, godot_sprite_frames, pack
from game.clips.sheet_layout import Colour
from inference.errors import InputError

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
    raise InputError(f"{path}: {suffix} is not an export format; use {known}, or no suffix for a folder")


def export_paths(path: Path, format: str | None = None) -> list[Path]:
    """Everything that an export to `path` writes."""
    return [path, path.with_suffix(".png")] if format_of(path, format) in ("sheet", "godot") else [path]


def occupied(paths: list[Path]) -> list[Path]:
    return [path for path in paths if path.exists() and not (path.is_dir() and not any(path.iterdir()))]


def check_outputs(clip: Clip, paths: list[Path], force: bool) -> None:
    """Refuses to replace anything without `force`, and the clip's own files even with it."""
    sources = [clip.source, *files_of(clip.source)] if clip.source else []
    for path in occupied(paths):
        if any(source.exists() and path.samefile(source) for source in sources):
            raise InputError(
                f"{path}: the clip is read from there, and is never overwritten; choose another name"
            )
        if not force:
            raise InputError(f"{path}: it already exists; choose another name, or replace it with --force")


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
        clip = replace(clip, frames=_Reported(clip.frames, progress))
    with _staging(path) as stage:
        if format == "folder":
            (stage / "frames").mkdir()
            write_frames(clip, stage / "frames")
            _replace_frames(stage / "frames", path)
            return paths
        if format in ("sheet", "godot"):
            sheet, placements = pack(clip, path)
            image = paths[1].name
            (stage / image).write_bytes(encode_image(sheet, "PNG"))
            if format == "sheet":
                text = aseprite_json(clip, sheet, placements, image)
            else:
                text = godot_sprite_frames(clip, placements, image)
            (stage / path.name).write_bytes(text.encode("utf-8", "replace"))
        else:
            size = (clip.width, clip.height)
            check_animation(path, size)
            with write_animation(stage / path.name, size, tags=clip.tags, backdrop=backdrop) as writer:
                for frame, duration_ms in zip(clip.frames, clip.durations_ms, strict=True):
                    writer.add(frame, duration_ms)
        for each in reversed(paths):
            (stage / each.name).replace(each)
    return paths


class _Reported(LazyFrames):
    def __init__(self, frames: Sequence[Frame], progress: Callable[[float], None]) -> None:
        self._frames = frames
        self._progress = progress

    def __len__(self) -> int:
        return len(self._frames)

    def frame(self, index: int) -> Frame:
        self._progress(index / len(self))
        return self._frames[index]


def _timed_for(format: str, clip: Clip) -> Clip:
    """Stored timing is kept wherever it will play as it does here; elsewhere the default is written out."""
    kept = Clip(clip.frames, clip.durations_ms, clip.tags, clip.width, clip.height, kind=format)
    stores_untimed = format == "folder" or format == clip.kind
    if stores_untimed and (kept.playback_ms == clip.playback_ms).all():
        return clip
    return replace(clip, durations_ms=whole_ms(clip.playback_ms))


@contextmanager
def _staging(path: Path) -> Iterator[Path]:
    """A hidden folder beside `path`, so that moving out of it is atomic."""
    stage = path.absolute().parent / f".part-{secrets.token_hex(4)}"
    try:
        stage.mkdir(parents=True)
        yield stage
    except OSError as error:
        raise InputError(f"{path}: it cannot be written ({error.strerror or error})") from error
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _replace_frames(staged: Path, folder: Path) -> None:
    """Replaces an earlier export's frames, and leaves the folder's other files alone."""
    if not folder.exists():
        staged.rename(folder)
        return
    fresh = {path.name for path in staged.iterdir()}
    for name in sorted(fresh):
        (staged / name).replace(folder / name)
    for stale in folder.iterdir():
        if stale.name not in fresh and is_exported_frame(stale):
            stale.unlink()
