"""The options that every command with a window takes."""

import argparse
import math
import os
import re
from collections.abc import Collection
from dataclasses import dataclass, fields
from pathlib import Path

from game.camera.options import Rotation, add_eye_argument, add_rotation_argument
from inference.support.errors import InputError
from inference.support.folders import data_dir
from inference.support.outputs import guard_outputs, reading

DEFAULT_SIZE = (1280, 720)
SMALLEST_SIZE = (160, 120)
LARGEST_SIDE_PX = 8192  # an 8K display fits
_INPUTS = ("mouse", "dwell", "gaze", "head")
_LONGEST_S = 1e9  # thirty years
_PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".tga")
_FILMS = (".gif", ".webp", ".mp4")


@dataclass(frozen=True)
class WindowOptions:
    size: tuple[int, int] | None = None  # the default, or as much of it as fits the display
    fullscreen: bool = False
    display: int = 0
    renderer: str = "auto"
    input: str = "mouse"
    tracker: str = "auto"
    eye: str | None = None  # the setting
    camera: int | Path | None = None  # the one last chosen, or else 0
    camera_rotation: Rotation = "auto"
    loop_camera: bool = False
    profile: str | None = None
    headless: bool = False
    seconds: float | None = None
    seed: int | None = None
    pointer: Path | None = None
    screenshot: Path | None = None
    record: Path | None = None
    traced: bool = False
    force: bool = False

    @classmethod
    def from_args(cls, args: argparse.Namespace) -> "WindowOptions":
        """Takes the options that were given, and refuses files that would only fail once the run is over."""
        given = {field.name: getattr(args, field.name, None) for field in fields(cls)}
        given["traced"] = getattr(args, "trace", None) is not None
        options = cls(**{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]
        if isinstance(options.camera, Path) and not options.camera.exists():
            raise InputError(f"{options.camera}: no such file; --camera takes a camera's number or a video")
        outputs = []
        for name, suffixes in (("screenshot", _PICTURES), ("record", _FILMS), ("trace", None)):
            if getattr(args, name, None) is not None:
                outputs.append(Path(getattr(args, name)))
                check_output(outputs[-1], suffixes)
        if outputs:
            guard_outputs(outputs, options.force, _inputs(options, getattr(args, "clip", None)))
        return options

    def protect(self, opened: Path) -> None:
        if self.screenshot or self.record or self.traced:
            reading(*_inputs(self, opened))


def _inputs(options: WindowOptions, clip: Path | None) -> list[Path]:
    """What the window and its workers are going to read."""
    from game.clips.loading import files_of
    from game.textures.feel import feel_path

    named = [path for path in (options.pointer, options.camera) if isinstance(path, Path)]
    stored = [*data_dir().glob("*.json"), *data_dir().glob("*/*.json")]
    return named + stored + ([*files_of(clip), feel_path(clip)] if clip else [])


def check_output(path: Path, suffixes: Collection[str] | None = None) -> None:
    """Raises InputError unless a file could be written at `path`."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder; give a file name")
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the name must end in one of {', '.join(suffixes)}")
    if not path.parent.is_dir():
        raise InputError(f"{path}: {path.parent} is not a folder that exists")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"{path}: no permission to write there")


def add_window_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("window").add_argument
    add("--size", type=_size, metavar="WxH", help="the window's size (default 1280x720, or less to fit)")
    add("--fullscreen", action="store_true", help="fill the display; V or F11 switches")
    add("--display", type=_count, metavar="N", help="which display, counted from 0")
    add("--renderer", choices=("auto", "gpu", "software"), help="what draws (default auto: a GPU if it can)")
    steering = parser.add_argument_group("steering")
    add = steering.add_argument
    add("--input", choices=_INPUTS, help="what steers; dwell is a pointer that chooses by resting")
    add("--tracker", choices=("auto", "classic", "precise"), help="the eye tracker (default auto)")
    add_eye_argument(steering)
    add("--camera", type=_camera, metavar="INDEX|VIDEO", help="default: the camera last chosen, or 0")
    add_rotation_argument(steering)
    add("--loop-camera", action="store_true", help="repeat the video instead of counting it as unplugged")
    add("--profile", metavar="NAME", help="the saved gaze calibration to use")
    add("--pointer", type=Path, metavar="FILE", help="replay a CSV of time_s,x,y in window pixels")
    add = parser.add_argument_group("repeatable runs").add_argument
    add("--headless", action="store_true", help="no window; draw every tick as fast as possible")
    add("--seconds", type=_seconds, metavar="S", help="stop after S simulated seconds")
    add("--seed", type=_count, metavar="N", help="seed all randomness")
    add("--screenshot", type=Path, metavar="FILE", help="save the last frame as PNG or JPEG")
    add("--record", type=Path, metavar="FILE", help="save the whole run as GIF, WebP or MP4")
    parser.add_argument("--force", action="store_true", help="replace what is already there")


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match:
        raise argparse.ArgumentTypeError(f"'{text}' is not a size such as 1280x720")
    width, height = int(match[1]), int(match[2])
    if width < SMALLEST_SIZE[0] or height < SMALLEST_SIZE[1] or max(width, height) > LARGEST_SIDE_PX:
        smallest = "x".join(map(str, SMALLEST_SIZE))
        raise argparse.ArgumentTypeError(
            f"{text} is outside {smallest} to {LARGEST_SIDE_PX}x{LARGEST_SIDE_PX}"
        )
    return width, height


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of 0 or more")
    return int(text)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < _LONGEST_S:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of seconds above 0 and below 1e9")
    return seconds


def _camera(text: str) -> int | Path:
    return int(text) if text.isdecimal() else Path(text)
