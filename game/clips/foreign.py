"""Names a sound file in a format that is not read, and says how to get one that is."""

import re
from pathlib import Path

from inference.support.errors import InputError

_LAYERS = "export it as PNG, with a file for each frame if it is animated"
_PICTURE = "save it as PNG or JPEG"
_PIXEL_ART = "export it as a sprite sheet or a GIF"
# What it is, its suffix if it is an archive, how it starts, and the cure.
_FOREIGN = (
    ("an OpenRaster drawing", ".ora", rb"PK.*image/openraster", _LAYERS),
    ("a Krita drawing", ".kra", rb"PK.*application/x-kr", _LAYERS),
    ("a Photoshop document", None, rb"8BPS", _LAYERS),
    ("a GIMP image", None, rb"gimp xcf", _LAYERS),
    ("a Clip Studio drawing", None, rb"CSFCHUNK", _LAYERS),
    ("a Paint.NET image", None, rb"PDN3", _LAYERS),
    ("a Procreate drawing", ".procreate", rb"PK.*Document\.archive", _LAYERS),
    ("a Piskel project", None, rb'.{0,8}\{\s*"(modelVersion|piskel)"', _PIXEL_ART),
    ("a Pixelorama project", ".pxo", rb"GCPF|PK.*(x-pixelorama|data\.json)", _PIXEL_ART),
    ("a Pyxel Edit project", ".pyxel", rb"PK.*docData\.json", _PIXEL_ART),
    ("a PDF document", None, rb"%PDF", "export the page as PNG or JPEG"),
    ("an SVG drawing", None, rb".{0,8}(<[?!][^>]*>\s*)*<svg\b", "export it as PNG"),
    ("an animated AVIF picture", None, rb"....ftypavis", "save it as WebP, GIF or a video"),
    ("a JPEG XL picture", None, rb"\xff\x0a|....JXL ", _PICTURE),
    ("a JPEG 2000 picture", None, rb"....jP  ", _PICTURE),
    ("a QOI, PCX or Netpbm picture", None, rb"qoif|\x0a[\x00-\x05]\x01|P[1-7]\s", _PICTURE),
    ("a DDS, KTX or OpenEXR texture", None, rb"DDS \x7c|\xabKTX|v/1\x01", _PICTURE),
    ("an icon", None, rb"\0\0\x01\0[^\0]\0|icns\0", _PICTURE),
    ("a web page", None, rb"(?i).{0,8}<(!doctype html|html)", "download the picture or the video itself"),
    (
        "a sound recording",
        None,
        rb"ID3[\x02-\x04]|fLaC|RIFF....WAVE|....ftypM4A",
        "choose a picture or a video",
    ),
    ("an archive", None, rb"PK\x03\x04|Rar!|7z\xbc\xaf", "unpack it, and open what is inside"),
    ("a Git LFS pointer", None, rb"version https://git-lfs", "run 'git lfs pull' to get the file itself"),
)


def refuse_foreign(path: Path) -> None:
    with path.open("rb") as file:
        head = file.read(512)
    found = [each for each in _FOREIGN if re.match(each[2], head, re.DOTALL)]
    if found:
        # Several editors save a plain ZIP archive, so there the suffix tells.
        named = [each for each in _FOREIGN if each[1] == path.suffix.lower() and head.startswith(b"PK")]
        what, _, _, cure = (named + found)[0]
        raise InputError(f"{path}: it is {what}, which is not read; {cure}")
