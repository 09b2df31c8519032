"""The options that correct how a clip is read, for every command that opens one."""

import argparse

from game.clips.sheet_layout import LAYOUTS, SheetOptions
from inference.support.errors import InputError

_OPTIONS = {
    "cell": ("WxH", "a frame's size on a plain sheet, in pixels"),
    "grid": ("COLUMNSxROWS", "how many frames lie across and down the sheet"),
    "margin": ("PX", "the border around the sheet"),
    "spacing": ("PX", "the gap between frames"),
    "key": ("COLOUR", "the sheet's colour to make transparent, such as ff00ff, or none"),
    "frames": ("N", "use only the sheet's first N cells"),
    "fps": ("RATE", "play at this many frames a second, whatever the file says"),
    "layout": ("NAME", f"a usual sheet of directions: {', '.join(LAYOUTS)}"),
    "slot": ("1..8", "which character of a 12x8 RPG Maker sheet"),
    "directions": ("S,W,E,N", "the way that each row or column faces"),
    "directions_in": ("rows|columns", "whether rows or columns are the directions"),
}


def add_sheet_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("corrections to how the clip is read")
    for name, (metavar, summary) in _OPTIONS.items():
        flag = "--" + name.replace("_", "-")
        group.add_argument(flag, dest=f"sheet_{name}", metavar=metavar, help=summary)
    summary = "name a range of frames, counted from 0; may be repeated"
    group.add_argument("--tag", dest="sheet_tags", action="append", metavar="NAME=FIRST-LAST", help=summary)


def sheet_options(args: argparse.Namespace) -> SheetOptions:
    typed = {name: getattr(args, f"sheet_{name}") for name in _OPTIONS}
    pairs = [(name, text) for name, text in typed.items() if text is not None]
    try:
        return SheetOptions.from_pairs(pairs + [("tag", text) for text in args.sheet_tags or ()])
    except ValueError as error:
        raise InputError(f"--{error}".replace("directions_in", "directions-in", 1)) from error
