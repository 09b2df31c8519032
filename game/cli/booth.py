"""`booth`: runs unattended for visitors, or sets a booth up."""

import argparse
import dataclasses
import logging
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pygame

from game.booth.config import TEMPLATE, BoothConfig, read_config
from game.booth.logs import rotating_log
from game.booth.records import Records
from game.booth.screens.booth import Booth
from game.cli import main
from game.cli.window import run_window
from game.core.settings import default_camera
from game.ui.text_runs import undrawable
from game.window import App, Scene, add_window_arguments
from game.window.options import WindowOptions
from inference.gaze.face_models import missing_bytes, models_dir
from inference.support.errors import InputError
from inference.support.folders import data_dir, probe_writable
from inference.support.outputs import reading, writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "While it runs: Ctrl+Shift+O shows the operator's panel, and Ctrl+Shift+Q quits."
    parser.add_argument("config", nargs="?", type=Path, metavar="FILE", help="the booth's TOML file")
    parser.add_argument(
        "--setup", action="store_true", help="write FILE if it is missing, check it, fetch the face models"
    )
    parser.add_argument("--check", action="store_true", help="check FILE, print what it sets, and stop")
    parser.add_argument(
        "--trace", type=Path, metavar="CSV", help="write time_s,state at each change of screen"
    )
    add_window_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.setup and args.config and not args.config.exists():
        with writing(args.config, force=False) as scratch:
            scratch.write_text(TEMPLATE, encoding="utf-8")
        print(f"Wrote {args.config}")
    config = read_config(args.config) if args.config else BoothConfig()
    if config.camera is None:
        config = dataclasses.replace(config, camera=default_camera())
    folder = config.records or data_dir() / "booth"
    reading(args.config, config.logo, config.camera if isinstance(config.camera, Path) else None)
    reading(*folder.glob("*.json"), *folder.glob("booth*.log*"), folder / "totals.csv")
    options = _options(args, config)
    if args.setup or args.check:
        return _report(config, options, folder, fetch=args.setup)
    if args.config and config.display and args.display is None and not options.headless:
        read_config(args.config, _count_displays())
    with ExitStack() as stack:
        stack.enter_context(rotating_log(folder / "booth.log"))
        records = stack.enter_context(closing(Records(folder)))
        mode = "wb" if options.force else "xb"  # it is written in place, to be read while the booth runs
        trace = stack.enter_context(args.trace.open(mode, buffering=0)) if args.trace else None

        def write(*cells: str) -> None:
            if trace:
                with suppress(OSError):
                    trace.write(",".join(cells).encode() + b"\n")

        def start(app: App) -> Scene:
            booth = Booth(app, config, records, lambda time_s, state: write(f"{time_s:.3f}", state))
            stack.callback(booth.close)
            logging.getLogger("gazeling").info("The booth opens with the %s tracker", booth.gaze.tracker)
            return booth.attract()

        write("time_s", "state")
        return run_window(options, start)


def _options(args: argparse.Namespace, config: BoothConfig) -> WindowOptions:
    """The command line wins over the file, and a size asks for a window."""
    options = WindowOptions.from_args(args)
    unset = {
        name: getattr(config, name)
        for name in ("camera", "camera_rotation", "tracker", "display")
        if getattr(args, name) is None
    }
    fullscreen = options.fullscreen or config.fullscreen and args.size is None
    device = args.input if args.input in ("gaze", "head") else config.input
    return dataclasses.replace(options, input=device, profile=None, fullscreen=fullscreen, **unset)


def _count_displays() -> int | None:
    try:
        pygame.display.init()
        return pygame.display.get_num_displays()
    except pygame.error:
        return None
    finally:
        pygame.display.quit()


def _report(config: BoothConfig, options: WindowOptions, folder: Path, fetch: bool) -> int:
    outputs = (("records", folder), ("records", folder / "days"), ("keepsakes", config.keepsakes))
    for setting, written in outputs:
        try:
            if written:
                probe_writable(written)
        except OSError as error:
            raise InputError(
                f"{written}: {setting} cannot be saved here ({error.strerror}); set '{setting}' to another folder"
            ) from error
    shown = dataclasses.asdict(config) | {"games": ", ".join(config.games), "records": folder}
    for name, value in shown.items():
        print(f"{name:<17}{getattr(options, name, value)}")
    if boxes := [f"{letter} (U+{ord(letter[0]):04X})" for letter in undrawable(config.title)]:
        print(f"No font here has {', '.join(boxes)}, so the title shows boxes; install one, or change it.")
    if options.tracker == "classic":
        print("The classic tracker needs no download, so the booth runs offline.")
        return 0
    failure = main(["models"]) if fetch and missing_bytes() else 0
    if failure:
        return failure
    if not missing_bytes():
        print(f"The face models are in {models_dir()}, so the booth runs offline.")
    else:
        print("Face models are missing, so tracking is less precise; --setup fetches them.")
    return 0
