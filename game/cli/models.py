"""`models`: fetches the face models of the precise eye tracker, or the model that cuts out a subject."""

import argparse
import sys
from pathlib import Path

from game.cli.progress_bar import progress_bar
from inference.gaze.face_models import (
    copy_models,
    download_models,
    missing_bytes,
    model_faults,
    models_dir,
    models_present,
)
from inference.subject import weights
from inference.support.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "which",
        nargs="?",
        choices=("gaze", "subject"),
        default="gaze",
        help="the precise eye tracker's (the default), or the one that cuts a subject out of video",
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--from", dest="folder", type=Path, metavar="FOLDER", help="copy them from a folder")
    source.add_argument("--url", help="download them from a mirror instead of their maker")
    source.add_argument("--check", action="store_true", help="fetch nothing; exit with 1 if any is missing")
    parser.add_argument(
        "--timeout", type=float, default=20, metavar="S", help="seconds to wait for the server (default: 20)"
    )


def run(args: argparse.Namespace) -> int:
    if not 0 < args.timeout <= 3600:
        raise InputError("--timeout takes seconds above 0, up to 3600")
    return _subject(args) if args.which == "subject" else _gaze(args)


def _subject(args: argparse.Namespace) -> int:
    path = models_dir() / weights.WEIGHTS.name
    if args.check:
        fault = weights.weights_fault()
        print(fault or f"{path} is in order")
        return 1 if fault else 0
    if args.folder:
        if not args.folder.is_dir():
            raise InputError(f"{args.folder}: not a folder; name the one that holds {path.name}")
        weights.copy_weights(args.folder)
    else:
        with progress_bar(f"Downloading Meta's SAM 2.1 tiny ({weights.SIZE_TEXT})") as progress:
            weights.download_weights(progress, base_url=args.url, timeout_s=args.timeout)
    print(f"The cut-out model is in {path.parent}. Ordinary video can now be played as a sprite.")
    return 0


def _gaze(args: argparse.Namespace) -> int:
    if args.check:
        for path, fault in model_faults().items():
            print(fault or f"{path} is in order")
        return 0 if models_present() else 1
    if args.folder:
        if not args.folder.is_dir():
            raise InputError(f"{args.folder}: not a folder; name the one that holds the models' files")
        copy_models(args.folder)
    elif size_bytes := missing_bytes():
        with progress_bar(f"Downloading the gaze models ({size_bytes / 1e6:.1f} MB)") as progress:
            lack = download_models(progress, base_url=args.url, timeout_s=args.timeout)
        if lack:
            print(lack, file=sys.stderr)
    print(f"The face models are in {models_dir()}. The precise eye tracker is ready.")
    for fault in filter(None, model_faults().values()):
        print(fault, file=sys.stderr)
    return 0
