"""Trains the in-betweener from nothing, or fine-tunes the shipped one on your own clips."""

import argparse
import importlib.util
import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np
from rich.progress import Progress

from inference.inbetween.request import SHIPPED_MODEL
from inference.support.errors import InputError
from inference.training.inbetween.corpus import Reel, read_corpus, read_own_clips
from inference.training.inbetween.loss_plot import plot_losses
from inference.training.inbetween.motion_examples import draw_motion_example
from inference.training.inbetween.renders import read_models
from inference.training.inbetween.sketch_examples import draw_sketch_examples
from inference.training.inbetween.windows import Shelf

if TYPE_CHECKING:
    from inference.training.inbetween.fitting import Course, Plan

_VALIDATION_WINDOWS = 80
_FINE_TUNING_PACE = 0.15
_HOLD_OUT_ONE_IN = 8


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m inference.training.inbetween", description=__doc__)
    data = parser.add_mutually_exclusive_group(required=True)
    data.add_argument("--corpus", type=Path, help="train from nothing on strips listed in an index.csv")
    data.add_argument("--clips", type=Path, help="fine-tune on a folder of GIF, APNG, WebP or frame folders")
    parser.add_argument(
        "--models", type=Path, help="also learn from renders of the .glb files in this folder"
    )
    parser.add_argument("--out", type=Path, required=True, help="the run's folder; give it again to resume")
    parser.add_argument("--start", type=Path, help="the ONNX model to start from (--clips: the shipped one)")
    parser.add_argument("--minutes", type=float, default=20, help="how long to train in all (default 20)")
    parser.add_argument("--steps", type=int, help="train each half this many steps instead, repeatably")
    summary = "train only the half for unsketched or for sketched frames; the other stays as it is"
    parser.add_argument("--only", choices=("mover", "painter"), help=summary)
    parser.add_argument("--pace", type=float, help="the share of the full learning rate (fine-tuning: 0.15)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1, help="the cores to use")
    args = parser.parse_args(argv)
    counts = [args.minutes, args.threads] + ([] if args.steps is None else [args.steps])
    if args.seed < 0 or not all(count > 0 for count in counts):
        parser.error("--minutes, --steps and --threads must be above 0, and --seed at least 0")
    try:
        _train(args, *_reels(args))
    except (InputError, OSError) as error:
        print(" ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from the last checkpoint.", file=sys.stderr)
        return 130
    return 0


def _reels(args: argparse.Namespace) -> tuple[list[Reel], list[Reel]]:
    """The clips to learn from and those to validate on, which are the same when there are few."""
    if args.corpus:
        train = read_corpus(args.corpus, "train")
        if not train:
            raise InputError(f"{args.corpus / 'index.csv'}: no row has the split 'train'")
        return train, read_corpus(args.corpus, "val") or train
    reels = read_own_clips(args.clips)
    held = reels[_HOLD_OUT_ONE_IN - 1 :: _HOLD_OUT_ONE_IN]
    return [reel for n, reel in enumerate(reels, 1) if n % _HOLD_OUT_ONE_IN], held or reels


def _train(args: argparse.Namespace, train: list[Reel], held: list[Reel]) -> None:
    if not all(importlib.util.find_spec(name) for name in ("torch", "onnx")):
        raise InputError("training needs PyTorch and ONNX: pip install '.[train]'")
    import torch

    from inference.training.inbetween import motion_lessons, sketch_lessons
    from inference.training.inbetween.export import export, load_weights
    from inference.training.inbetween.fitting import Course, Plan
    from inference.training.inbetween.mover import Mover
    from inference.training.inbetween.painter import Painter

    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(args.threads)
    torch.manual_seed(args.seed)
    mover, painter = Mover(), Painter()
    start = args.start or (args.clips and SHIPPED_MODEL)
    shelf = Shelf(train, read_models(args.models) if args.models else [])
    pace = args.pace or (_FINE_TUNING_PACE if start else 1)
    plan = Plan(args.minutes / (1 if args.only else 2), args.steps, args.seed, pace)
    halves: dict[str, tuple] = {
        "mover": (mover, draw_motion_example, motion_lessons, 6, 1),
        "painter": (painter, draw_sketch_examples, sketch_lessons, 12, 3),
    }
    for name, (half, draw, lessons, *sizes) in halves.items():
        trained = args.only in (None, name)
        if start or not trained:
            load_weights(half, start or SHIPPED_MODEL)
        if trained:
            course = Course(
                half, partial(draw, shelf), lessons.batch_of, lessons.loss, lessons.painted, *sizes
            )
            held_out = _held_out(partial(draw, Shelf(held)), min(_VALIDATION_WINDOWS, 8 * len(held)))
            _teach(name, course, held_out, plan, args.out)
    export(mover, painter, args.out / "inbetween.onnx")
    print(f"Wrote {args.out / 'inbetween.onnx'}")


def _held_out(draw: Callable[[np.random.Generator], list], count: int) -> list:
    random = np.random.default_rng(0)
    draws = (draw(random) for _ in range(20 * count))
    examples = list(islice((drawn[0] for drawn in draws if drawn), count))
    if not examples:
        raise InputError("nothing moves from frame to frame in the clips; add some in which it does")
    return examples


def _teach(name: str, course: "Course", held_out: list, plan: "Plan", folder: Path) -> None:
    from inference.training.inbetween.fitting import Record, fit, validate

    print("The {} at the start: SSIM {:.4f}, PSNR {:.2f} dB".format(name, *validate(course, held_out)))
    with Progress() as progress:
        task = progress.add_task(f"Training the {name}", total=1)

        def report(record: Record, saved: bool) -> None:
            progress.update(task, completed=record.share_of(plan))
            if saved:
                print("Step {}: SSIM {:.4f}, PSNR {:.2f} dB".format(*record.validations[-1]), flush=True)
                plot_losses(record.losses, record.validations, folder / f"{name}-loss.png")

        fit(course, held_out, plan, folder / f"{name}.pt", report)


if __name__ == "__main__":
    sys.exit(main())
