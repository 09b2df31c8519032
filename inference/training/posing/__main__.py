"""The command that trains and exports the twelve posing networks."""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from inference.support.arguments import known, whole_number
from inference.support.errors import InputError
from inference.training.posing.mocap import load_mocap


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m inference.training.posing", description=__doc__)
    parser.add_argument("folder", type=Path, help="BVH files of any rig, loose or in tar archives")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the ONNX files")
    parser.add_argument("--poses", type=int, default=300_000, help="how many augmented poses to draw")
    parser.add_argument("--steps", type=int, default=2000, help="training steps of a middling network")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--hold-out", nargs="+", default=[], metavar="NAME", help="folders or archives to leave out"
    )
    args = parser.parse_args(argv)
    try:
        _train(args)
    except (InputError, OSError) as error:
        print(f"gazeling: {error}", file=sys.stderr)
        return 2
    return 0


def _train(args: argparse.Namespace) -> None:
    whole_number("--poses", args.poses, 1, 10**9)
    whole_number("--steps", args.steps, 1, 10**9)
    try:
        from inference.training.posing.train import train
    except ImportError as error:
        raise InputError(f"training needs {error.name}; install it with: pip install '.[train]'") from error
    mocap = load_mocap(args.folder)
    for name in args.hold_out:
        known(name, sorted(set(mocap.performer)), "folder or archive")
    mocap = mocap.where(~np.isin(mocap.performer, args.hold_out))
    if not len(mocap.performer):
        raise InputError(f"{args.folder}: every clip is held out")
    print(f"{len(mocap.performer)} poses from {len(set(mocap.performer))} folders or archives", flush=True)
    args.out.mkdir(parents=True, exist_ok=True)
    # Half of one cascade and half of another would pose wrongly, so the files arrive together.
    with tempfile.TemporaryDirectory(dir=args.out) as scratch:
        train(mocap, Path(scratch), args.poses, args.steps, abs(args.seed), partial(print, flush=True))
        for path in Path(scratch).glob("*.onnx"):
            path.replace(args.out / path.name)
    print(f"done; use them with Poser(models={str(args.out)!r})")


if __name__ == "__main__":
    sys.exit(main())
