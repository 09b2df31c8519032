"""`rig`: makes a puppet of a drawing, or opens it in the rig editor."""

import argparse
import sys
from pathlib import Path

from game.character.puppets.file import SUFFIX, advice, open_puppet, save_puppet
from game.window import add_window_arguments
from game.window.options import check_output
from inference.puppet.puppet import JOINTS_OF
from inference.puppet.rigging import jointed
from inference.support.errors import InputError
from inference.support.outputs import guard_outputs, reading, writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "drawing",
        nargs="?",
        type=Path,
        metavar="DRAWING",
        help="a photo, a scan, digital art or a puppet file",
    )
    add("-o", "--output", type=Path, metavar="OUT", help=f"write hero{SUFFIX} instead of opening the editor")
    add(
        "--kind",
        choices=list(JOINTS_OF),
        help="a figure has limbs and a creature swims (default: by its looks)",
    )
    add_window_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.output and not args.drawing:
        raise InputError(f"{args.output}: there is nothing to write it from; name a drawing first")
    reading(args.drawing)
    if args.output:
        check_output(args.output, (".json",))
        guard_outputs([args.output], args.force)
    puppet = args.drawing and open_puppet(args.drawing, args.kind, insist=not args.output)
    if puppet and args.kind not in (None, puppet.kind):
        puppet = jointed(puppet, args.kind)
    if not args.output:
        from game.cli.window import run_window
        from game.menu import tools

        return run_window(args, lambda app: tools.rig_editor(app, args.drawing, puppet))
    with writing(args.output, args.force) as scratch:
        save_puppet(scratch, puppet)
    if puppet.warning:
        print(advice(args.drawing, puppet), file=sys.stderr)
    print(args.output)
    return 0
