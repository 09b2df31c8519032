"""Still images as RGBA arrays."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from game.clips.binary import reporting_damage
from game.clips.clip import Frame
from game.clips.foreign import refuse_foreign
from game.clips.limits import MAX_IMAGE_PIXELS, check_image
from inference.support.errors import InputError
from inference.support.outputs import reading

IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".bmp", ".tga", ".tif", ".tiff", ".webp", ".gif", ".heic", ".heif", ".avif"}
)
_FORMATS = ("PNG", "JPEG", "BMP", "TIFF", "WEBP", "GIF", "AVIF", "TGA")
_STARTS = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*|....ftyp(hei[cx]|mif1|avif)",
    re.DOTALL,
)
_SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)


def read_image(path: Path) -> Frame:
    """One picture, upright, as (height, width, 4). It is never taken for a sheet."""
    with open_image(path) as image:
        ImageOps.exif_transpose(image, in_place=True)
        return to_rgba(image)


def is_picture(path: Path) -> bool:
    """By how it starts. TGA has no mark of its own."""
    with path.open("rb") as file:
        return bool(_STARTS.match(file.read(16))) or path.suffix.lower() == ".tga"


def image_size(path: Path) -> tuple[int, int]:
    """The upright width and height, from the header alone."""
    with open_image(path) as image:
        sideways = (
            "exif" in image.info and image.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS_ORIENTATIONS
        )
        return (image.height, image.width) if sideways else image.size


@contextmanager
def open_image(path: Path, data: bytes | None = None) -> Iterator[Image.Image]:
    """Opens `path`, or `data` taken from it, and reports any failure in the block as damage to it."""
    reading(path)
    with reporting_damage(path, "image"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if data is None and not path.stat().st_size:
            raise InputError(f"{path}: the file is empty")
        try:
            with _opened(path if data is None else io.BytesIO(data)) as image:
                check_image(path, *image.size)
                yield image
        except Image.UnidentifiedImageError:
            if data is None:
                refuse_foreign(path)
            raise
        except Image.DecompressionBombError as error:
            limit = f"{MAX_IMAGE_PIXELS:,} pixels an image"
            raise InputError(f"{path}: it is over the limit of {limit}; scale it down") from error


def _opened(source: Path | io.BytesIO) -> Image.Image:
    try:
        return Image.open(source, formats=_FORMATS)
    except Image.UnidentifiedImageError:
        import pi_heif  # it takes as long to load as a sheet does

        pi_heif.register_heif_opener()
        return Image.open(source, formats=("HEIF",))


def to_rgba(image: Image.Image) -> Frame:
    if image.mode.startswith("I"):
        # Pillow clips 16-bit grey instead of scaling it.
        deep = np.asarray(image)
        grey = (deep >> 8).astype(np.uint8)
        alpha = np.where(deep == image.info.get("transparency", -1), 0, 255).astype(np.uint8)
        return np.dstack([grey, grey, grey, alpha])
    return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))


def encode_image(frame: Frame, format: str, **options: object) -> bytes:
    encoded = io.BytesIO()
    Image.fromarray(frame).save(encoded, format, **options)
    return encoded.getvalue()


def overlap(canvas: Frame, patch: Frame, x: int, y: int) -> tuple[Frame, Frame]:
    """Views of the parts of both that meet when the patch's corner is at (x, y). They may be empty."""
    left, top = max(x, 0), max(y, 0)
    right = max(left, min(x + patch.shape[1], canvas.shape[1]))
    bottom = max(top, min(y + patch.shape[0], canvas.shape[0]))
    return canvas[top:bottom, left:right], patch[top - y : bottom - y, left - x : right - x]


def over(backdrop: Frame, source: Frame) -> Frame:
    return np.asarray(Image.alpha_composite(Image.fromarray(backdrop), Image.fromarray(source)))
