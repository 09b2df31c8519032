"""`game NAME`: plays a game, or opens your pond."""

import argparse
from functools import partial
from pathlib import Path

from game.cli.window import run_for_players
from game.core.jobs import give_up
from game.games.catalogue import LISTINGS
from game.games.scene import GameScene
from game.menu import MenuScene
from game.window import App, Scene, add_window_arguments
from inference.gltf import is_model
from inference.support.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", type=str.lower, choices=list(LISTINGS), help="which game")
    lead = parser.add_mutually_exclusive_group()
    lead.add_argument(
        "--character", type=Path, metavar="FILE", help="your own model, drawing or puppet, to play as"
    )
    lead.add_argument("--clip", type=Path, help="your own video or sheet, to steer or to add to your pond")
    parser.add_argument("--level", type=int, metavar="N", help="the river's level to start at, from 1 to 12")
    add_window_arguments(parser)


def run(args: argparse.Namespace) -> int:
    given = args.clip or args.character
    if given and not given.exists():
        raise InputError(f"{given}: no such file or folder")
    if args.level is not None and args.name != "river":
        raise InputError(f"--level is for the river; {args.name} has no levels")
    if args.name == "home":
        return run_for_players(args, partial(_open_home, args))
    lead = args.clip
    if args.character and is_model(args.character):
        from game.character.opening import load_character

        # Pond steers a model as the clip that it opens as.
        lead = args.character if args.name in ("pond", "river") else load_character(args.character)
    elif args.character:
        from game.character.puppets.file import open_character

        lead = open_character(args.character)
    game = None
    if args.name == "river":
        from game.games.river.game import RiverGame

        game = RiverGame(lead, args.level)
    return run_for_players(args, lambda app: GameScene(app, args.name, lead, game=game, menu=MenuScene))


def _open_home(args: argparse.Namespace, app: App) -> Scene:
    from game.menu.pond_drawing import open_home

    home = open_home(app, MenuScene)
    if given := args.clip or args.character:
        home.add_file(given, is_drawing=bool(args.character) and not is_model(given), on_error=give_up)
    return home
