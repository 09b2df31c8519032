"""`pose`: the studio, and its work done from the command line."""

import argparse
import json
import logging
import re
from dataclasses import replace
from pathlib import Path

from game.character.baking import bake, write_baked
from game.character.character import Character
from game.character.heroine import HEROINE
from game.character.importing import excerpt, is_project, one_name, open_project, read_motion
from game.character.model import ModelCharacter
from game.character.opening import load_character
from game.character.outputs import write_motion
from game.character.paint_over import KEYS_LAYOUT, export_keys, paint_between, painting_inputs
from game.character.project_file import load_project, save_project
from game.cli.window import run_window
from game.clips.exports import export_clip, export_paths
from game.clips.filming import DIRECTIONS, HEIGHT_RANGE_PX, PIXEL_HEIGHT_PX, STYLES, Shot
from game.clips.formats.folder import FRAMES_LAYOUT
from game.menu import tools
from game.window import add_window_arguments
from game.window.options import WindowOptions, check_output
from inference.animation.keys import MOST_FRAMES, Project
from inference.gltf import MODEL_SUFFIXES, is_model
from inference.posing.anatomy.joint_map import map_paths
from inference.posing.export import MOTION_SUFFIXES, motion_bytes, motion_json
from inference.support.arguments import number, whole_number
from inference.support.errors import InputError
from inference.support.outputs import guard_outputs, reading, writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a studio project or BVH motion to open, or a JSON file of pins to solve and print",
    )
    parser.add_argument(
        "--character",
        type=Path,
        metavar="FILE",
        help="your own 3-D model, drawing or puppet, in the heroine's place",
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
    add("--animation", action="append", default=[], metavar="NAME", help="only this one; may be repeated")
    add("--frames", type=_range, metavar="A-B", help="only these frames, counted from 0 as in the studio")
    add = parser.add_argument_group("camera, for --bake and --export-keys").add_argument
    add("--yaw", type=float, metavar="DEG", help="0 sees her front, -90 shows her facing right (default -70)")
    add(
        "--pitch",
        type=float,
        default=0,
        metavar="DEG",
        help="0 is level and 90 looks straight down (default 0)",
    )
    add("--height", type=int, metavar="PX", help="her height when standing (default 200)")
    add("--directions", type=int, choices=DIRECTIONS, default=1, help="how many sides to bake (default 1)")
    add("--style", type=str.lower, choices=STYLES, help="how a model is drawn (default shaded)")
    add("--hide", action="append", default=[], metavar="NODE", help="leave out a part; may be repeated")
    add("--travel", action="store_true", help="let her cross the frame instead of staying on the spot")
    add("--every", type=int, default=4, metavar="N", help="a key to paint every N frames (default 4)")
    add_window_arguments(parser)


def run(args: argparse.Namespace) -> int:
    outputs = [path for path in (args.export, args.bake, args.save, args.export_keys) if path]
    if args.live and (args.file or args.paint or outputs):
        raise InputError("--live reads and writes no files; run it on its own")
    for source in filter(None, (args.file, args.paint)):
        reading(*(painting_inputs(source) if source.is_dir() else [source, *map_paths(source)]))
    if args.file and is_model(args.file) and not args.character:
        args.character, args.file = args.file, None
    character = _character(args, bool(outputs))
    if args.paint:
        return _paint(args, outputs)
    if outputs:
        _check_outputs(args, outputs)
        _write(args, character or HEROINE)
    elif args.live:
        from game.games.reach.live import LivePosingScene

        return run_window(args, lambda app: LivePosingScene(app, character))
    elif (
        args.file
        and args.file.suffix.lower() == ".json"
        and not is_project(args.file)
        and not _wants_window(args)
    ):
        print(json.dumps(motion_json(*read_motion(args.file, _only(args.animation), args.frames)), indent=2))
    elif args.animation or args.frames:
        raise InputError("--animation and --frames choose what to write; add --export, --bake or --save")
    else:
        return run_window(args, lambda app: tools.studio(app, args.file, character))
    return 0


def _character(args: argparse.Namespace, writes: bool) -> Character | None:
    """The one that is named, or else the model that the project was made on."""
    if args.character and not is_model(args.character):
        _check_for_a_drawing(args)
    character = load_character(args.character, args.hide) if args.character else None
    made_on = (
        load_project(args.file).model if args.file and args.file.is_file() and is_project(args.file) else None
    )
    if made_on and character is None and (writes or args.hide):
        character = ModelCharacter(replace(made_on, hidden=(*made_on.hidden, *args.hide)))
    elif made_on and character and character.model and args.character.name == made_on.path.name:
        character = ModelCharacter(replace(character.model, hidden=tuple(args.hide) or made_on.hidden))
    if (args.hide or args.style not in (None, "toon")) and not (character and character.model):
        raise InputError("--style and --hide are for a 3-D model; name one with --character")
    return character


def _check_for_a_drawing(args: argparse.Namespace) -> None:
    if args.paint or args.export_keys:
        raise InputError(
            f"{args.character}: a drawing is painted already; use --bake, without --export-keys or --paint"
        )
    if (args.export or args.save) and not args.bake:
        raise InputError(
            f"{args.character}: motion and projects hold no character; leave out --character, or add --bake"
        )


def _only(names: list[str]) -> str | None:
    if len(names) > 1:
        raise InputError("--animation: this output holds one animation; name only one")
    return names[0] if names else None


def _wants_window(args: argparse.Namespace) -> bool:
    """`--headless` alone does not count: with nothing to end it, it can only mean no window."""
    options = replace(WindowOptions.from_args(args), headless=False, seed=None, force=False)
    return bool(args.open or args.character or options != WindowOptions())


def _check_outputs(args: argparse.Namespace, outputs: list[Path]) -> None:
    """Refuses before any slow work starts, and before one output is written without the others."""
    if not (args.file or args.paint or args.character):
        raise InputError(
            f"{outputs[0]}: there is nothing to write it from; name a project, BVH or pins file first"
        )
    for path, suffixes in ((args.export, (*MOTION_SUFFIXES, *MODEL_SUFFIXES[2:])), (args.save, (".json",))):
        if path:
            check_output(path, suffixes)
    paths = [part for path in outputs for part in (export_paths(path) if path is args.bake else [path])]
    guard_outputs(paths, args.force, layout=KEYS_LAYOUT if args.export_keys else FRAMES_LAYOUT)


def _write(args: argparse.Namespace, character: Character) -> None:
    shot, suffix = _shot(args, character.front_deg), args.export.suffix.lower() if args.export else ""
    if suffix == ".vrm" and not (character.model and character.model.path.suffix.lower() == suffix):
        raise InputError(f"{args.export}: only a VRM is exported as one; end the name in .glb")
    as_captured = args.export and args.file and not character.model
    if as_captured:
        with writing(args.export, args.force) as scratch:
            scratch.write_bytes(
                motion_bytes(*read_motion(args.file, _only(args.animation), args.frames), suffix)
            )
        print(args.export)
    keyed_outputs = args.save or args.export_keys or (args.export and not as_captured)
    if not (keyed_outputs or args.bake):
        return
    opened, own = _chosen(args, character)
    if keyed_outputs:
        project = character.project_of(own, shot.yaw_deg) if own or not opened else opened
        project = replace(project, animations={**(opened.animations if opened else {}), **project.animations})
        _write_keyed(args, character, project, shot, exports=bool(args.export and not as_captured))
    if args.bake:
        clip = bake(opened, shot, args.bake.stem, None, character, own, shrinks=args.height is None)
        print(write_baked(clip, args.bake, args.force))


def _chosen(args: argparse.Namespace, character: Character) -> tuple[Project | None, list[str]]:
    """What was asked for of the file, on the character's skeleton, and the names that are the character's own."""
    if not args.file:
        if args.frames:
            raise InputError("--frames cuts a file of motion; name one first")
        return None, args.animation
    project, warning = open_project(args.file)
    if warning:
        logging.getLogger("gazeling").warning("%s", warning)
    own = [name for name in args.animation if character.model and name not in project.animations]
    names = [name for name in args.animation if name not in own]
    if own and not (names or args.frames):
        return None, own
    return character.adopt(excerpt(args.file, project, names, args.frames)), own


def _write_keyed(
    args: argparse.Namespace, character: Character, project: Project, shot: Shot, exports: bool
) -> None:
    if exports:
        holds_all = character.model and args.export.suffix.lower() in MODEL_SUFFIXES
        name = "" if holds_all else one_name(args.file or args.character, project, None)
        print(write_motion(character, project, name, args.export, args.force))
    if args.save:
        with writing(args.save, args.force) as scratch:
            save_project(scratch, project, args.save.parent)
        print(args.save)
    if args.export_keys:
        print(*export_keys(project, shot, args.export_keys, args.every, args.force), sep="\n")


def _paint(args: argparse.Namespace, outputs: list[Path]) -> int:
    if args.file or outputs not in ([], [args.bake]):
        raise InputError("--paint takes a folder of painted keys, and writes only with --bake")
    if not args.bake:
        from game.tools.studio.painting import PaintingScene

        return run_window(args, lambda app: PaintingScene(app, args.paint, tools.lab))
    _check_outputs(args, outputs)
    print(*export_clip(paint_between(args.paint), args.bake, force=args.force), sep="\n")
    return 0


def _shot(args: argparse.Namespace, front_deg: float) -> Shot:
    whole_number("--every", args.every, 1, MOST_FRAMES)
    if args.directions > 1 and (args.export_keys or not args.bake):
        raise InputError("--directions is for --bake alone")
    usual_deg = front_deg + (Shot.yaw_deg if args.directions == 1 else 0)
    usual_px = PIXEL_HEIGHT_PX if args.style == "pixel" else Shot.height_px
    return Shot(
        number("--yaw", usual_deg if args.yaw is None else args.yaw, -360, 360),
        number("--pitch", args.pitch, -360, 360),
        whole_number("--height", usual_px if args.height is None else args.height, *HEIGHT_RANGE_PX),
        not args.travel,
        args.directions,
        args.style or Shot.style,
    )


def _range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text)
    if not match or int(match[2] or match[1]) < int(match[1]):
        raise argparse.ArgumentTypeError(f"'{text}' is not a range of frames such as 10-45")
    return int(match[1]), int(match[2] or match[1])
