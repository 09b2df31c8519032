"""Reads and writes the puppet file, and opens a drawing in its place."""

import base64
import binascii
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ImageOps

from game.clips.foreign import refuse_foreign
from game.clips.formats.aseprite import is_aseprite, read_aseprite
from game.clips.images import IMAGE_SUFFIXES, encode_image, is_picture, open_image, to_rgba
from game.core.documents import Fields, read_document, write_document
from inference.puppet.marionette import Marionette, make_marionette
from inference.puppet.network import PLANE_LABELS
from inference.puppet.puppet import FEWEST_PIXELS, JOINTS_OF, LIMBS, Puppet
from inference.puppet.rigging import NoFigure, rig
from inference.support import arguments
from inference.support.arguments import choice, number, switch
from inference.support.errors import InputError
from inference.support.folders import ASSETS
from inference.support.text import decode_text

KIND, VERSION = "puppet", 1
SUFFIX = ".puppet.json"
SAMPLES = ASSETS / "sprites" / "puppets"
_SIDES_PX = (8, 2048)
_ENOUGH_PX = 1400  # for a figure that fills a third of a photo
_FARTHEST_PX = 1e6


def is_character(path: Path) -> bool:
    """A picture, or a file that says that it is a puppet. One from a paint program is refused by name."""
    if not path.is_file():
        return False
    refuse_foreign(path)
    if path.suffix.lower() in IMAGE_SUFFIXES or is_picture(path) or is_aseprite(path):
        return True
    return path.suffix.lower() == ".json" and f'"gazeling-{KIND}"' in decode_text(path.read_bytes())


def open_puppet(path: Path, kind: str | None = None, insist: bool = False) -> Puppet:
    """A puppet file, or a drawing, which is rigged. To `insist` opens even a picture with no figure, to mend."""
    if not path.is_file():
        raise InputError(f"{path}: {'it is a folder; name one drawing' if path.is_dir() else 'no such file'}")
    if path.suffix.lower() == ".json" and not is_picture(path):
        return read_document(path, KIND, VERSION, puppet_from)
    rgba, zoom = _read_drawing(path)
    try:
        puppet = rig(rgba, kind, insist)
    except NoFigure as error:
        raise InputError(f"{path}: {error}") from error
    return replace(puppet, corner=puppet.corner * zoom, zoom=puppet.zoom * zoom)


def _read_drawing(path: Path) -> tuple[np.ndarray, float]:
    """Upright RGBA, and the file's pixels in each of its own. A large JPEG is decoded at a fraction of its size."""
    if is_aseprite(path):
        return read_aseprite(path).frames[0], 1.0
    with open_image(path) as image:
        whole_px = max(image.size)
        width, height = (max(side * _ENOUGH_PX // whole_px, 1) for side in image.size)
        image.draft(None, (width, height))
        ImageOps.exif_transpose(image, in_place=True)
        return to_rgba(image), whole_px / max(image.size)


def open_character(path: Path) -> Marionette:
    """What is doubtful about a drawing is said on the terminal."""
    puppet = open_puppet(path)
    if puppet.warning:
        print(advice(path, puppet), file=sys.stderr)
    return make_marionette(puppet)


def advice(path: Path, puppet: Puppet) -> str:
    return f"{path}: {puppet.warning}. To check or mend it, open the drawing with 'gazeling rig'"


def save_puppet(path: Path, puppet: Puppet) -> None:
    write_document(path, KIND, VERSION, puppet_fields(puppet))


def puppet_fields(puppet: Puppet) -> Fields:
    fields = {
        "kind": puppet.kind,
        "joints": {name: _pair(point) for name, point in puppet.joints_in_drawing.items()},
        "fixed": sorted(puppet.fixed),
        "faces_left": puppet.faces_left,
        "paper_edge": puppet.paper_edge,
        "corner": _pair(puppet.corner),
        "zoom": puppet.zoom,
        "picture": _png(puppet.picture),
    }
    return fields if puppet.parts is None else fields | {"parts": _png(puppet.parts)}


def _png(planes: np.ndarray) -> str:
    return base64.b64encode(encode_image(planes, "PNG", compress_level=4)).decode()


def _pair(point: complex) -> list[float]:
    return [round(float(point.real), 2), round(float(point.imag), 2)]


def _point(name: str, value: Any) -> complex:
    return complex(*arguments.point(name, value, _FARTHEST_PX))


def puppet_from(fields: Fields) -> Puppet:
    kind, fixed = choice("kind", arguments.folded(fields["kind"]), JOINTS_OF), fields.get("fixed", [])
    fixed = [
        choice("fixed", arguments.folded(limb), LIMBS) for limb in arguments.items("fixed", fixed, "a list")
    ]
    if not isinstance(fields["joints"], dict):
        raise ValueError('"joints" must map names to points')
    picture, parts = _picture("picture", fields["picture"]), None
    if (picture[..., 3] > 127).sum() < FEWEST_PIXELS:
        raise ValueError('"picture" is empty; rig the drawing again')
    if "parts" in fields:
        parts = _picture("parts", fields["parts"])[..., 2:]
        if parts.shape[:2] != picture.shape[:2] or parts.max() >= PLANE_LABELS:
            raise ValueError('"parts" does not match "picture"; delete it, or rig the drawing again')
    corner, zoom = _point("corner", fields["corner"]), number("zoom", fields["zoom"], 1e-3, 1e3)
    joints = {name: (_point(name, fields["joints"][name]) - corner) / zoom for name in JOINTS_OF[kind]}
    height, width = picture.shape[:2]
    for name, point in joints.items():
        if abs(point.real - width / 2) > width + 64 or abs(point.imag - height / 2) > height + 64:
            raise ValueError(f'"{name}" lies far outside the picture')
    faces_left, paper_edge = (
        switch(name, fields.get(name, getattr(Puppet, name))) for name in ("faces_left", "paper_edge")
    )
    return Puppet(picture, kind, joints, frozenset(fixed), faces_left, paper_edge, corner, zoom, parts)


def _picture(name: str, text: Any) -> np.ndarray:
    try:
        with open_image(Path(name), base64.b64decode(text)) as image:
            fits = _SIDES_PX[0] <= min(image.size) <= max(image.size) <= _SIDES_PX[1]
            picture = to_rgba(image) if fits else None
    except (binascii.Error, TypeError, InputError) as error:
        raise ValueError(f'"{name}" is damaged; rig the drawing again') from error
    if picture is None:
        raise ValueError(f'"{name}" must be from {_SIDES_PX[0]} to {_SIDES_PX[1]} pixels each way')
    return picture
