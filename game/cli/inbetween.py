"""`inbetween`: paints the frames between two keyframes, or raises a whole clip's frame rate."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from game.cli.inbetween_sheet import check_comparison, comparison_sheet
from game.cli.progress_bar import progress_bar
from game.cli.sheet_options import add_sheet_arguments, sheet_options
from game.clips import Clip, load_clip
from game.clips.clip import Frame, MadeWhenRead, whole_ms
from game.clips.exports import check_outputs, export_clip, export_paths
from game.clips.formats.folder import FRAMES_LAYOUT
from game.clips.frame_rate import KeyGap, raised_rate
from game.clips.images import encode_image, read_image
from game.clips.loading import files_of
from game.clips.review import gap_name, load_review
from game.core.easing import ease_in_out
from inference.inbetween.inbetweener import frame_painter
from inference.inbetween.judge import fault
from inference.inbetween.model import Model
from inference.inbetween.request import (
    ALIGNMENTS,
    SHIPPED_MODEL,
    Request,
    check_size,
    check_sketches,
    checked,
    size_text,
)
from inference.inbetween.sketches import sketch_lines
from inference.support import arguments
from inference.support.errors import InputError
from inference.support.outputs import guard_outputs, reading, writing

_ANSWERS = {"auto": None, "yes": True, "no": False}
# Each is a half, or the whole, of one gentle curve.
_EASES: dict[str, Callable[[float], float]] = {
    "none": lambda time: time,
    "in": lambda time: 2 * ease_in_out(time / 2),
    "out": lambda time: 1 - 2 * ease_in_out((1 - time) / 2),
    "in-out": ease_in_out,
}
_NO_SKETCH = "-"
_MOST_FRAMES = 240
_DEFAULT_FPS = 12
_MOST_PAIRS_COMPARED = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", type=Path, help="the first keyframe, or a whole clip")
    parser.add_argument("last", type=Path, nargs="?", help="the last keyframe")
    summary = "a folder for PNG frames, or a .gif, .png (APNG), .webp, .mp4, .webm, .json or .tres file"
    parser.add_argument("-o", "--output", "--out", type=Path, required=True, help=summary)
    parser.add_argument("--force", action="store_true", help="replace what is already there")
    summary = "also write a PNG sheet of keys, sketches, cross-fade, flow and model"
    parser.add_argument("--compare", type=Path, metavar="SHEET", help=summary)
    parser.add_argument("--pixel-art", choices=_ANSWERS, default="auto", help="keep the grid and the palette")
    parser.add_argument("--model", type=Path, default=SHIPPED_MODEL, help="a fine-tuned ONNX model")
    summary = "start each move slowly (in), end it slowly (out), or both"
    parser.add_argument("--ease", choices=_EASES, default="none", help=summary)

    keys = parser.add_argument_group("between two keyframes")
    summary = f"one a frame, in order, with {_NO_SKETCH} for a frame that has none"
    keys.add_argument("--sketches", "--sketch", nargs="+", action="extend", metavar="FILE", help=summary)
    when = keys.add_mutually_exclusive_group()
    when.add_argument("--count", type=int, help="frames to paint (default: one a sketch, or 3)")
    when.add_argument("--times", type=float, nargs="+", metavar="T", help="when each falls, from 0 to 1")
    keys.add_argument(
        "--before", type=Path, metavar="FILE", help="the keyframe before, so that motion follows arcs"
    )
    keys.add_argument("--after", type=Path, metavar="FILE", help="the keyframe after")
    keys.add_argument("--align", choices=ALIGNMENTS, help="how to place keyframes of different sizes")
    keys.add_argument("--no-keys", action="store_true", help="write only the painted frames")

    clip = parser.add_argument_group("a whole clip")
    clip.add_argument("--rate", type=int, choices=(2, 3, 4), help="times the frame rate (default 2)")
    clip.add_argument("--loop", choices=_ANSWERS, help="paint from the end back to the start (default auto)")
    summary = "treat repeated and long frames like any other, and do not smooth art on twos or threes"
    clip.add_argument("--keep-holds", action="store_true", help=summary)
    add_sheet_arguments(parser)


def run(args: argparse.Namespace) -> int:
    whole = args.last is None and not args.sketches
    _check_options(args, whole)
    model, pixel_art = Model(args.model, threads=0), _ANSWERS[args.pixel_art]
    outputs = export_paths(args.output) + ([args.compare] if args.compare else [])
    _check_outputs(args, outputs)

    faults: dict[tuple[int, int], str] = {}

    def paint(request: Request, gap: tuple[int, int] | None = None) -> Sequence[Frame]:
        if args.ease != "none":
            # The keys on either side would ease the move a second time.
            request = replace(request, times=tuple(map(_EASES[args.ease], request.times)), outer=(None, None))
        painter = frame_painter(model, request, pixel_art)

        def frame(at: int) -> Frame:
            rgba = painter(at)
            if gap and gap not in faults and request.last is not None and request.sketches[at] is None:
                found = fault(request.first, [rgba], request.last)
                if found:
                    faults[gap] = found
            return rgba

        return MadeWhenRead(len(request.times), frame)

    def paint_step(step: KeyGap) -> Sequence[Frame]:
        before, after = (None if n is None else source.frames[n] for n in (step.before, step.after))
        first, last = source.frames[step.first], source.frames[step.last]
        drafts = {round(float(at), 3): draft for at, draft in review.get(gap_name(first, last), {}).items()}
        request = checked(first, last, times=step.times, before=before, after=after)
        painted, frames = paint(request, (step.first, step.last)), [first]
        for at, time in enumerate(step.times):
            draft = drafts.get(round(time, 3))
            frames.append(
                painted[at] if not draft else frames[-1] if draft.choice == "rejected" else draft.picture
            )
        return frames[1:]

    if whole:
        source, rate = _read_clip(args), args.rate or 2
        review = load_review(source)
        check_outputs(source, outputs, args.force)
        if args.compare:
            check_comparison(source.frames[0], rate - 1, str(args.compare))
        clip = raised_rate(source, rate, paint_step, _ANSWERS[args.loop or "auto"], not args.keep_holds)
    else:
        request = _read_keys(args)
        if args.compare:
            check_comparison(request.first, len(request.times), str(args.compare))
        painted = list(paint(request, (0, 1))) if args.compare else paint(request, (0, 1))
        clip = _animation(args, request, painted)
        check_outputs(clip, outputs, args.force)
    with progress_bar("Painting") as progress:
        written = export_clip(clip, args.output, force=args.force, progress=progress)
    print(f"Wrote {len(clip.frames)} frames to {' and '.join(map(str, written))}")
    for note in [*(clip.notes[len(source.notes) :] if whole else ()), *_advice(faults, whole)]:
        print(note)
    if args.compare:
        if whole:
            request = checked(*_widest_step(source), rate - 1)
            painted = list(paint(request))
        with writing(args.compare, args.force) as scratch:
            scratch.write_bytes(encode_image(comparison_sheet(request, painted), "PNG"))
        print(f"Wrote the comparison to {args.compare}")
    return 0


def _advice(faults: dict[tuple[int, int], str], whole: bool) -> list[str]:
    """Names the doubtful gaps, by the frames of the clip that was read."""
    lines = []
    for found in sorted(set(faults.values())):
        gaps = ", ".join(f"{first}-{last}" for first, last in sorted(faults) if faults[first, last] == found)
        lines.append(f"Sketch between {'frames ' + gaps if whole else 'the keyframes'}: {found}.")
    return lines


def _check_options(args: argparse.Namespace, whole: bool) -> None:
    of_keys, of_clip = (
        ("count", "times", "align", "no_keys", "before", "after"),
        ("rate", "loop", "keep_holds"),
    )
    for name in of_keys if whole else of_clip:
        value = getattr(args, name)
        if value is not None and value is not False:
            belongs = "two keyframes; a clip takes --rate" if whole else "one clip; keyframes take --count"
            raise InputError(f"--{name.replace('_', '-')} goes with {belongs}")
    if args.count is not None:
        arguments.whole_number("--count", args.count, 1, _MOST_FRAMES)
    if args.times and not all(a < b for a, b in zip([0, *args.times], [*args.times, 1], strict=True)):
        raise InputError("--times must rise, each above 0 (the first keyframe) and below 1 (the last)")


def _check_outputs(args: argparse.Namespace, outputs: list[Path]) -> None:
    if args.compare and (args.compare.suffix.lower() != ".png" or args.compare.is_dir()):
        raise InputError(f"{args.compare}: the comparison sheet must be a .png file")
    given = [
        path
        for path in (args.first, args.last, args.before, args.after, *map(Path, args.sketches or ()))
        if path
    ]
    # Frames written among the keys would later be read as one clip with them.
    reading(args.model, *files_of(args.first), *given, *(path.parent for path in given if path.exists()))
    guard_outputs(outputs, args.force, layout=FRAMES_LAYOUT)


def _read_clip(args: argparse.Namespace) -> Clip:
    clip = load_clip(args.first, sheet_options(args))
    if len(clip.frames) < 2:
        raise InputError(
            f"{args.first}: it has one frame; add a last keyframe, or --sketches for every frame"
        )
    check_size(clip.frames[0], str(args.first))
    return clip


def _read_picture(path: Path) -> np.ndarray:
    picture = read_image(path)
    check_size(picture, str(path))
    return picture


def _read_keys(args: argparse.Namespace) -> Request:
    first = _read_picture(args.first)
    paths = (args.last, args.before, args.after)
    last, before, after = others = [path and _read_picture(path) for path in paths]
    for path, other in zip(paths, others, strict=True):
        if path and other.shape != first.shape and not args.align:
            raise InputError(
                f"{args.first} is {size_text(first)} and {path} is {size_text(other)}; "
                f"make them one size, or add --align {'|'.join(ALIGNMENTS)}"
            )
    keys = checked(first, last, align=args.align, before=before, after=after)
    sketches: list[np.ndarray | None] = []
    for name in args.sketches or ():
        sketches.append(None if name == _NO_SKETCH else _read_picture(Path(name)))
        if name != _NO_SKETCH:
            check_sketches(sketches, keys.first, name)
            if sketch_lines(sketches[-1], (keys.first.shape[1], keys.first.shape[0])) is None:
                raise InputError(f"{name}: no lines show on it; give {_NO_SKETCH} for a frame with no sketch")
    return checked(keys.first, keys.last, args.count, sketches or None, args.times, None, *keys.outer)


def _animation(args: argparse.Namespace, request: Request, painted: Sequence[Frame]) -> Clip:
    """Each frame lasts until the next one's time, so uneven --times play as they were asked for."""
    steps = np.diff([0, *request.times, 1]) * (len(painted) + 1)
    durations_ms = np.append(steps, 1) / (sheet_options(args).fps or _DEFAULT_FPS) * 1000
    height, width = request.first.shape[:2]
    if args.no_keys:
        return Clip(painted, whole_ms(durations_ms[1:-1]), {}, width, height, args.first.stem)
    keys = {0: request.first} | ({} if request.last is None else {len(painted) + 1: request.last})
    frames = MadeWhenRead(len(painted) + len(keys), lambda at: keys[at] if at in keys else painted[at - 1])
    return Clip(frames, whole_ms(durations_ms[: len(frames)]), {}, width, height, args.first.stem)


def _widest_step(clip: Clip) -> tuple[np.ndarray, np.ndarray]:
    """The neighbours within one animation that differ most, where the methods differ most too."""
    orders = clip.tags.values() or [list(range(len(clip.frames)))]
    steps = [step for order in orders for step in zip(order, order[1:], strict=False)] or [(0, 1)]
    pairs = ((clip.frames[a], clip.frames[b]) for a, b in steps[:_MOST_PAIRS_COMPARED])
    return max(pairs, key=lambda pair: np.abs(pair[0].astype(np.int16) - pair[1]).sum())
