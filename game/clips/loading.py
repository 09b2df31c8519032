"""Chooses a file's reader by its contents, so that a wrong or upper-case extension does no harm."""

import fnmatch
import os
from pathlib import Path

from game.clips import apng, folder, gif, webp
from game.clips.clip import Clip
from game.clips.images import IMAGE_SUFFIXES, read_image
from game.clips.sheet_layout import SheetOptions
from inference.errors import InputError


def load_clip(path: str | os.PathLike[str], sheet: SheetOptions | None = None) -> Clip:
    path = Path(path).expanduser()
    if path.is_dir():
        return folder.read_frames(path, folder.frame_files(path), path)
    if not path.exists():
        if path.parent.is_dir() and (
            found := [p for p in folder.frame_files(path.parent) if fnmatch.fnmatch(p.name, path.name)]
        ):
            return folder.read_frames(path.parent, found, path)
        raise InputError(f"{path}: no such file or folder")
    with path.open("rb") as file:
        head = file.read(32)
    if head.startswith(b"GIF8"):
        return gif.read_gif(path)
    if head.startswith(apng.PNG_SIGNATURE) and apng.is_animated_png(path):
        return apng.read_apng(path)
    if webp.is_animated_webp(head):
        return webp.read_webp(path)
    if path.suffix.lower() in IMAGE_SUFFIXES:
        return Clip.from_frames([read_image(path)], name=path.stem, source=path, kind="image")
    from game.clips.video import read_video

    return read_video(path)
