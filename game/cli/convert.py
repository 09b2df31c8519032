"""`convert`: a clip in another format, its best loop, or its transition graph."""

import argparse
from dataclasses import replace
from pathlib import Path

from game.cli.progress_bar import progress_bar
from game.cli.sheet_options import add_sheet_arguments, sheet_options
from game.cli.subject_options import add_subject_arguments, subject_changes
from game.clips import Clip, load_clip
from game.clips.exports import FORMATS, check_outputs
from game.clips.sheet_layout import parse_colour
from game.textures.analysis.cached import texture_for
from game.textures.exporting import TUNED_SUFFIXES, ExportOrder, export, review_note
from game.textures.feel import Feel, load_feel
from game.textures.shortfalls import warn_of_shortfall
from game.textures.texture import Texture
from inference.support.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "clip", type=Path, help="a video, animation, Aseprite file, sheet or folder of frames"
    )
    parser.add_argument(
        "output",
        type=Path,
        help="its suffix chooses the format: .gif, .png (APNG), .webp, .mp4, .webm, .json (a packed sheet), "
        ".tscn (a Godot scene that follows a target), .tres (Godot frames), "
        ".graph.json (the transition graph), or none for a folder of PNG frames",
    )
    parser.add_argument(
        "--format", choices=[*FORMATS, *TUNED_SUFFIXES], help="where the suffix does not tell"
    )
    parser.add_argument("--force", action="store_true", help="replace what is already there")
    parser.add_argument("--only", metavar="TAG", help="export one tag, in its playing order")
    parser.add_argument("--cutouts", action="store_true", help="export the subject, cut out and centred")
    parser.add_argument(
        "--matte", action="store_true", help="export every frame, uncropped, with the subject's alpha"
    )
    parser.add_argument("--loop", action="store_true", help="export only the best seamless loop")
    parser.add_argument(
        "--shortest", type=float, metavar="S", help="the least seconds a loop lasts (default 1)"
    )
    parser.add_argument("--backdrop", default="white", metavar="COLOUR", help="behind an MP4's transparency")
    add_subject_arguments(parser)
    add_sheet_arguments(parser)


def run(args: argparse.Namespace) -> int:
    try:
        backdrop = parse_colour("--backdrop", args.backdrop)
    except ValueError as error:
        raise InputError(str(error)) from error
    if args.shortest is not None and not (args.loop and 0 < args.shortest < 3600):
        raise InputError("--shortest goes with --loop, and takes seconds above 0 and under 3600")
    if args.matte and args.cutouts:
        raise InputError("--matte keeps the subject where it is and --cutouts centres it; give one of them")
    name = args.output.name.lower()
    format = args.format or next(
        (each for each, suffix in TUNED_SUFFIXES.items() if name.endswith(suffix)), None
    )
    if format in TUNED_SUFFIXES and (args.only or args.loop or args.matte):
        raise InputError(
            f"{args.output}: a {format} is of the whole clip; leave out --only, --loop and --matte"
        )
    cut_out = bool(args.cutouts or args.cutout or args.subject or args.trim) and not args.matte
    order = ExportOrder(
        args.output, format, args.only or None, args.loop, cut_out, args.force, args.shortest, backdrop
    )
    clip, feel = _open(args)
    check_outputs(clip, order.paths, args.force)
    texture = _analyse(clip, feel) if order.needs_texture(feel) else None
    if args.matte:
        clip = _matted(clip, feel)
    with progress_bar("Writing") as progress:
        count, loop = export(clip, texture, feel, order, progress)
    if loop:
        print(
            f"The best loop is frames {loop.first}-{loop.last}. Its seam is off by {loop.seam:.1f} of a step."
        )
    if format in TUNED_SUFFIXES:
        print(f"Wrote the {format} of {count} frames to {', '.join(map(str, order.paths))}")
    else:
        print(f"Wrote {count} frames to {' and '.join(map(str, order.paths))}")
    if note := review_note(clip, texture, feel, order):
        print(note)
    return 0


def _open(args: argparse.Namespace) -> tuple[Clip, Feel]:
    feel = load_feel(args.clip)
    feel = replace(feel, **subject_changes(args, feel.subject))
    feel = replace(feel, sheet=feel.sheet.overridden_by(sheet_options(args)))
    return load_clip(args.clip, feel.sheet), feel


def _analyse(clip: Clip, feel: Feel) -> Texture:
    with progress_bar("Analysing") as progress:
        texture = texture_for(clip, feel, progress)
    warn_of_shortfall(texture)
    return texture


def _matted(clip: Clip, feel: Feel) -> Clip:
    from game.textures.analysis.matted import matted_clip

    with progress_bar("Cutting the subject out") as progress:
        return matted_clip(clip, feel, progress)
