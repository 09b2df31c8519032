"""`explain`: How it works, live."""

import argparse

from game.cli.window import run_window
from game.tools.explain.scene import ExplainScene
from game.window import add_window_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_window_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.camera is not None and args.input is None:
        args.input = "gaze"
    return run_window(args, ExplainScene)
