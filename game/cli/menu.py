"""`menu`, the default command: opens the living pond and its menu."""

import argparse
from pathlib import Path

from game.cli.window import run_for_players
from game.menu import MenuScene
from game.window import App, Scene, add_window_arguments
from inference.support.outputs import writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trace", type=Path, metavar="CSV", help="write time_s,state at each change of screen"
    )
    add_window_arguments(parser)


def run(args: argparse.Namespace) -> int:
    rows = [("time_s", "state")]

    def start(app: App) -> Scene:
        def note() -> None:
            if app.state != rows[-1][1]:
                rows.append((f"{app.time_s:.3f}", app.state))

        app.on_tick.append(note)
        return MenuScene(app)

    code = run_for_players(args, start)
    if args.trace:
        with writing(args.trace, args.force) as scratch:
            scratch.write_bytes("".join(f"{time_s},{state}\n" for time_s, state in rows).encode())
    return code
