"""`pose`: the studio, and its work done from the command line."""

import argparse
import json
import math
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from game.character.importing import excerpt, is_project, read_motion
from game.character.key_folder import painting_inputs
from game.cli.window import run_window
from game.menu import tools
from game.window import add_window_arguments
from game.window.options import WindowOptions, check_output
from inference.posing.anatomy.joint_map import map_paths
from inference.posing.export import export_motion, motion_json
from inference.support.errors import InputError
from inference.support.outputs import guard_outputs, reading, writing

if TYPE_CHECKING:
    from game.character.baking import Shot
    from game.character.keys import Project
    from inference.puppet.marionette import Marionette


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a studio project or BVH motion to open, or a JSON file of pins to solve and print",
    )
    parser.add_argument(
        "--character", type=Path, metavar="FILE", help="your own drawing or puppet, in the heroine's place"
    )
    add = parser.add_argument_group(
        "what to do; --export, --bake, --export-keys and --save open no window"
    ).add_argument
    add("--open", action="store_true", help="open a file of pins in the studio")
    add("--live", action="store_true", help="she looks at, steps to and reaches for the pointer")
    add("-o", "--export", type=Path, metavar="OUT", help="write motion as .bvh, .glb, .gltf or .json")
    add("--bake", type=Path, metavar="CLIP", help="write a tagged sprite clip, in any format of `convert`")
    add("--save", type=Path, metavar="PROJECT", help="write a studio project (.json)")
    add("--export-keys", type=Path, metavar="FOLDER", help="write key frames to paint over, and outlines")
    add(
        "--paint",
        type=Path,
        metavar="FOLDER",
        help="paint between its keys; open the lab, or --bake the result",
    )
    add = parser.add_argument_group("which frames").add_argument
    add("--animation", metavar="NAME", help="one animation of a project")
    add("--frames", type=_range, metavar="A-B", help="only these frames, counted from 0 as in the studio")
    add = parser.add_argument_group("camera, for --bake and --export-keys").add_argument
    add(
        "--yaw", type=_angle, metavar="DEG", help="0 sees her front, -90 shows her facing right (default -70)"
    )
    add("--pitch", type=_angle, metavar="DEG", help="0 is level and 90 looks straight down (default 0)")
    add("--height", type=int, metavar="PX", help="her height when standing (default 200)")
    add("--travel", action="store_true", help="let her cross the frame instead of staying on the spot")
    add("--every", type=int, default=4, metavar="N", help="a key to paint every N frames (default 4)")
    add_window_arguments(parser)


def run(args: argparse.Namespace) -> int:
    outputs = [path for path in (args.export, args.bake, args.save, args.export_keys) if path]
    if args.live and (args.file or args.paint or outputs):
        raise InputError("--live reads and writes no files; run it on its own")
    for source in filter(None, (args.file, args.paint)):
        reading(*(painting_inputs(source) if source.is_dir() else [source, *map_paths(source)]))
    character = _character(args)
    if args.paint:
        return _paint(args, outputs)
    if outputs:
        _check_outputs(args, outputs)
        _write(args, character)
    elif args.live:
        from game.games.reach.live import LivePosingScene

        return run_window(args, lambda app: LivePosingScene(app, character))
    elif (
        args.file
        and args.file.suffix.lower() == ".json"
        and not is_project(args.file)
        and not _wants_window(args)
    ):
        print(json.dumps(motion_json(*read_motion(args.file, args.animation, args.frames)), indent=2))
    elif args.animation or args.frames:
        raise InputError("--animation and --frames choose what to write; add --export, --bake or --save")
    else:
        return run_window(args, lambda app: tools.studio(app, args.file, character))
    return 0


def _character(args: argparse.Namespace) -> "Marionette | None":
    if not args.character:
        return None
    if args.paint or args.export_keys:
        raise InputError(
            f"{args.character}: a drawing is painted already; use --bake, without --export-keys or --paint"
        )
    if (args.export or args.save) and not args.bake:
        raise InputError(
            f"{args.character}: motion and projects hold no character; leave out --character, or add --bake"
        )
    from game.character.puppets.file import open_character

    return open_character(args.character)


def _wants_window(args: argparse.Namespace) -> bool:
    """`--headless` alone does not count: with nothing to end it, it can only mean no window."""
    options = replace(WindowOptions.from_args(args), headless=False, seed=None, force=False)
    return bool(args.open or args.character or options != WindowOptions())


def _check_outputs(args: argparse.Namespace, outputs: list[Path]) -> None:
    """Refuses before any slow work starts, and before one output is written without the others."""
    from game.character.outputs import MOTION_SUFFIXES
    from game.clips.exports import export_paths
    from game.clips.formats.folder import FRAMES_LAYOUT

    if not (args.file or args.paint or (args.character and outputs == [args.bake])):
        raise InputError(
            f"{outputs[0]}: there is nothing to write it from; name a project, BVH or pins file first"
        )
    for path, suffixes in ((args.export, MOTION_SUFFIXES), (args.save, (".json",))):
        if path:
            check_output(path, suffixes)
    paths = [part for path in outputs for part in (export_paths(path) if path is args.bake else [path])]
    layout = FRAMES_LAYOUT
    if args.export_keys:
        from game.character.paint_over import KEYS_LAYOUT

        layout = KEYS_LAYOUT
    guard_outputs(paths, args.force, layout=layout)


def _write(args: argparse.Namespace, character: "Marionette | None") -> None:
    from game.character.outputs import write_sprites
    from game.character.project_file import save_project

    shot = _shot(args)
    if args.export:
        with writing(args.export, args.force) as scratch:
            export_motion(scratch, *read_motion(args.file, args.animation, args.frames))
        print(args.export)
    if not (args.save or args.bake or args.export_keys):
        return
    project = excerpt(args.file, args.animation, args.frames) if args.file else _ready_project(args, shot)
    if args.save:
        with writing(args.save, args.force) as scratch:
            save_project(scratch, project)
        print(args.save)
    if args.bake:
        print(write_sprites(project, shot, args.bake, args.force, character))
    if args.export_keys:
        from game.character.paint_over import export_keys

        print(*export_keys(project, shot, args.export_keys, args.every, args.force), sep="\n")


def _ready_project(args: argparse.Namespace, shot: "Shot") -> "Project":
    from game.character.puppets.baking import repertoire

    project = repertoire(shot.yaw_deg)
    if args.frames or args.animation not in (None, *project.animations):
        raise InputError(
            f"with no file of motion, choose only an --animation from {', '.join(project.animations)}"
        )
    return (
        replace(project, animations={args.animation: project.animations[args.animation]})
        if args.animation
        else project
    )


def _paint(args: argparse.Namespace, outputs: list[Path]) -> int:
    if args.file or outputs not in ([], [args.bake]):
        raise InputError("--paint takes a folder of painted keys, and writes only with --bake")
    if not args.bake:
        from game.tools.studio.painting import PaintingScene

        return run_window(args, lambda app: PaintingScene(app, args.paint, tools.lab))
    from game.character.paint_over import paint_between
    from game.clips.exports import export_clip

    _check_outputs(args, outputs)
    print(*export_clip(paint_between(args.paint), args.bake, force=args.force), sep="\n")
    return 0


def _shot(args: argparse.Namespace) -> "Shot":
    from game.character.baking import HEIGHT_RANGE_PX, Shot

    low, high = HEIGHT_RANGE_PX
    if args.height is not None and not low <= args.height <= high:
        raise InputError(f"--height: {args.height} is outside {low} to {high} pixels")
    if args.every < 1:
        raise InputError(f"--every: {args.every} is not a number of frames; give 1 or more")
    given = {
        "yaw_deg": args.yaw,
        "pitch_deg": args.pitch,
        "height_px": args.height,
        "in_place": not args.travel,
    }
    return Shot(**{name: value for name, value in given.items() if value is not None})


def _angle(text: str) -> float:
    try:
        degrees = float(text)
    except ValueError:
        degrees = math.nan
    if not abs(degrees) <= 360:
        raise argparse.ArgumentTypeError(f"'{text}' is not an angle from -360 to 360 degrees")
    return degrees


def _range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text)
    if not match or int(match[2] or match[1]) < int(match[1]):
        raise argparse.ArgumentTypeError(f"'{text}' is not a range of frames such as 10-45")
    return int(match[1]), int(match[2] or match[1])
