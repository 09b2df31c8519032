"""The options that say how the subject is cut out, for `play`, `lab` and `convert`."""

import argparse
import re
from dataclasses import replace
from typing import Any

from game.clips.limits import MAX_FRAMES
from game.clips.subject.choice import SubjectChoice, parse_box
from game.textures.feel import CUTOUTS
from inference.subject.marks import Mark
from inference.support.errors import InputError


def add_subject_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("cutting the subject out").add_argument
    add("--cutout", choices=CUTOUTS, help="how (detected); 'subject' uses the model, with or without a box")
    add("--subject", metavar="X,Y,W,H", help="a box round it, in the pixels of the frame as it is displayed")
    add("--subject-frame", type=int, metavar="N", help="the frame that the box is in, counted from 0 (0)")
    add("--trim", metavar="FIRST-LAST", help="follow it through these frames alone")


def subject_changes(args: argparse.Namespace, saved: SubjectChoice) -> dict[str, Any]:
    """The fields of a `Feel` that the options set. A box replaces all that was chosen in the lab."""
    if args.subject_frame is not None and args.subject is None:
        raise InputError("--subject-frame goes with --subject X,Y,W,H")
    if args.subject is None and args.trim is None:
        return {"cutout": args.cutout} if args.cutout else {}
    if args.clip is None:
        raise InputError("--subject and --trim need a clip; name one")
    if args.cutout not in (None, "auto", "subject"):
        raise InputError(f"--subject and --trim cut out with the model; leave out --cutout {args.cutout}")
    trim = None if args.trim is None else _parse_trim(args.trim)
    if args.subject is None:
        return {"cutout": "subject", "subject": replace(saved, trim=trim)}
    frame = args.subject_frame or 0
    if not 0 <= frame < MAX_FRAMES:
        raise InputError(f"--subject-frame must be one of the clip's frames, counted from 0, not {frame}")
    return {"cutout": "subject", "subject": SubjectChoice((Mark(frame, parse_box(args.subject)),), trim)}


def _parse_trim(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,6})\s*-\s*(\d{1,6})\s*", text)
    if not found or not int(found[1]) <= int(found[2]) < MAX_FRAMES:
        raise InputError(
            f"--trim takes the first and last frames, counted from 0, such as 30-120, not {text!r}"
        )
    return int(found[1]), int(found[2])
