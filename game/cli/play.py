"""`play`: steer a clip."""

import argparse
from dataclasses import replace
from pathlib import Path

from game.cli.sheet_options import add_sheet_arguments, sheet_options
from game.cli.subject_options import add_subject_arguments, subject_changes
from game.cli.window import run_window
from game.textures.controllers import CONTROLLERS
from game.textures.crowd import MAX_SPRITES
from game.textures.feel import MOTIONS, TRANSITIONS, Feel, feel_path, load_feel
from game.tools.play import PlayScene
from game.window import add_window_arguments
from inference.support import arguments
from inference.support.errors import InputError

_SCALES = (0.01, 32.0)
_FEEL_OPTIONS = ("controller", "view", "responsiveness", "transitions", "motion")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "clip",
        nargs="?",
        type=Path,
        metavar="CLIP",
        help="a video, animation, sheet or folder; the koi if left out",
    )
    add("--controller", choices=CONTROLLERS, help="how frames are chosen (lookahead, or distance with gaze)")
    add("--motion", choices=MOTIONS, help="ground has gravity, platforms and jumps (free)")
    add("--view", choices=("top", "side"), help="top views rotate and side views mirror (detected)")
    add("--responsiveness", type=float, metavar="0..1", help="0 is smooth and 1 is responsive (0.5)")
    add("--transitions", choices=TRANSITIONS, help="what bridges a cut (generated)")
    add("--sprites", type=int, default=1, metavar="N", help="how many follow the pointer")
    add("--scale", type=float, metavar="X", help="1 is the clip's own pixel size (fits the window)")
    add("--trace", type=Path, metavar="FILE", help="write each sprite's frame and place at each tick as CSV")
    add_subject_arguments(parser)
    add_sheet_arguments(parser)
    add_window_arguments(parser)


def run(args: argparse.Namespace) -> int:
    arguments.whole_number("--sprites", args.sprites, 1, MAX_SPRITES)
    if args.scale is not None:
        arguments.number("--scale", args.scale, *_SCALES)
    if args.clip and not args.clip.exists():
        raise InputError(f"{args.clip}: no such file or folder")
    feel = _feel(args)
    return run_window(args, lambda app: PlayScene(app, args.clip, feel, args.sprites, args.scale, args.trace))


def _feel(args: argparse.Namespace) -> Feel:
    """The options, over what the lab saved beside the clip, over the defaults."""
    tuned = args.clip is not None and feel_path(args.clip).exists()
    darts = args.input == "gaze" and args.motion != "ground"
    feel = load_feel(args.clip) if tuned else Feel("distance" if darts else "lookahead")
    given = {name: getattr(args, name) for name in _FEEL_OPTIONS if getattr(args, name) is not None}
    given |= subject_changes(args, feel.subject)
    return replace(feel, **given, sheet=feel.sheet.overridden_by(sheet_options(args)))
