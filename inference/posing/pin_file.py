"""A JSON file of pins, as a person or a script would write it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inference.posing.controls import Controls
from inference.posing.pose import Poses
from inference.posing.poser import Poser
from inference.posing.proportions import skeleton_from
from inference.posing.skeleton import Skeleton
from inference.support import arguments
from inference.support.arguments import known
from inference.support.errors import InputError
from inference.support.json_file import check_version, read_json

_FORMAT, _VERSION = "gazeling-pins", 1
_POSE_KEYS = ("pins", "facing", "orientations")
_FILE_KEYS = ("format", "version", "fps", "skeleton")
_DEFAULT_FPS = 30.0


@dataclass(frozen=True)
class PinFile:
    controls: list[Controls]
    fps: float
    skeleton: Skeleton

    def solve(self) -> Poses:
        return Poser(self.skeleton).solve_many(self.controls)


def read_pins(path: Path) -> PinFile:
    path = arguments.file_path("path", path)
    return read_json(path, _parse)


def _parse(document: Any) -> PinFile:
    fields = {"poses": document} if isinstance(document, list) else document
    if not isinstance(fields, dict) or fields.get("format", _FORMAT) != _FORMAT:
        raise InputError(
            'not a file of pins, such as {"l_ankle": [0.1, 0.07, 0], "r_ankle": [-0.1, 0.07, 0]}'
        )
    check_version(fields.get("version", _VERSION), _VERSION)
    fps = arguments.number("fps", fields.get("fps", _DEFAULT_FPS), 1e-3, 1e4)
    rest = {name: value for name, value in fields.items() if name not in _FILE_KEYS}
    return PinFile(_all_controls(rest), fps, skeleton_from(fields.get("skeleton")))


def _all_controls(fields: dict[str, Any]) -> list[Controls]:
    if "poses" not in fields:
        return [_controls(fields)]
    for name in fields:
        known(name, ("poses", *_FILE_KEYS), "setting beside poses")
    if not isinstance(fields["poses"], list) or not fields["poses"]:
        raise InputError("poses: expected a list of one pose or more")
    controls = []
    for number, pose in enumerate(fields["poses"], 1):
        try:
            controls.append(_controls(pose))
        except InputError as error:
            raise InputError(f"pose {number}: {error}") from error
    return controls


def _controls(fields: Any) -> Controls:
    """Pins stand under "pins", or bare beside the facing and orientations."""
    if not isinstance(fields, dict):
        raise InputError("expected joint names, each with its x, y, z")
    pins = {name: value for name, value in fields.items() if name not in _POSE_KEYS}
    if "pins" in fields:
        for name in pins:
            known(name, _POSE_KEYS, "setting beside pins")
        pins = fields["pins"]
    if not pins:
        raise InputError('no joint is pinned; start with "l_ankle" and "r_ankle"')
    return Controls(pins, fields.get("facing"), fields.get("orientations"))
