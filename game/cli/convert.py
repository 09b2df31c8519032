"""`convert`: a clip in another format, its best loop, or its transition graph."""

import argparse
from dataclasses import replace
from pathlib import Path

from game.cli.progress_bar import progress_bar
from game.cli.sheet_options import add_sheet_arguments, sheet_options
from game.cli.subject_options import add_subject_arguments, subject_changes
from game.clips import Clip, load_clip
from game.clips.excerpts import excerpt, tag_excerpt
from game.clips.exports import FORMATS, check_outputs, export_clip, export_paths
from game.clips.seamless_loop import best_loop
from game.clips.sheet_layout import parse_colour
from game.textures.analysis.cached import texture_for
from game.textures.cutout_clip import cutout_clip
from game.textures.drawn.rates import at_tuned_rates
from game.textures.feel import Feel, load_feel
from game.textures.godot.scene import SCENE_SUFFIX, scene_paths, write_scene
from game.textures.graph_json import GRAPH_SUFFIX, write_graph
from game.textures.shortfalls import warn_of_shortfall
from game.textures.texture import Texture
from inference.support.errors import InputError
from inference.support.outputs import writing

# The formats that hold the whole sprite as it was tuned.
_TUNED = {"graph": GRAPH_SUFFIX, "scene": SCENE_SUFFIX}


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
    parser.add_argument("--format", choices=[*FORMATS, *_TUNED], help="where the suffix does not tell")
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
    for format, suffix in _TUNED.items():
        if args.format == format or (not args.format and args.output.name.lower().endswith(suffix)):
            return _write_tuned(args, format)
    clip, feel = _open(args)
    check_outputs(clip, export_paths(args.output, args.format), args.force)
    if args.matte:
        clip = _matted(clip, feel)
    elif args.cutouts or args.cutout or args.subject or args.trim:
        clip = cutout_clip(_analyse(clip, feel), clip)
    clip = at_tuned_rates(clip, feel)
    if args.only:
        clip = tag_excerpt(clip, args.only)
    if args.loop:
        with progress_bar("Finding the loop") as progress:
            loop = best_loop(clip, args.shortest, progress)
        print(
            f"The best loop is frames {loop.first}-{loop.last}. Its seam is off by {loop.seam:.1f} of a step."
        )
        clip = excerpt(clip, range(loop.first, loop.last + 1))
    with progress_bar("Writing") as progress:
        paths = export_clip(clip, args.output, args.format, args.force, backdrop=backdrop, progress=progress)
    print(f"Wrote {len(clip.frames)} frames to {' and '.join(map(str, paths))}")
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


def _write_tuned(args: argparse.Namespace, format: str) -> int:
    if args.only or args.loop or args.matte:
        raise InputError(
            f"{args.output}: a {format} is of the whole clip; leave out --only, --loop and --matte"
        )
    clip, feel = _open(args)
    paths = scene_paths(args.output) if format == "scene" else [args.output]
    check_outputs(clip, paths, args.force)
    texture = _analyse(clip, feel)
    if format == "graph":
        with writing(args.output, args.force) as scratch:
            write_graph(scratch, texture, feel)
    else:
        with progress_bar("Painting in-betweens") as progress:
            write_scene(args.output, texture, feel, progress, args.force)
    print(f"Wrote the {format} of {len(clip.frames)} frames to {', '.join(map(str, paths))}")
    return 0
