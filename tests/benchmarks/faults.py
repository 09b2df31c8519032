"""Whether the sheets, atlases and rigs of `../shared/data/faults` open right: python -m tests.benchmarks.faults"""

import json

import numpy as np

from game.clips import load_clip
from game.clips.direction_guess import guess_directions
from inference.posing.retarget import read_bvh
from inference.support.errors import InputError
from tests.shared_data import DATA

FAULTS = DATA / "faults"


def one_sprite_a_frame(folder):
    truth = json.loads((FAULTS / folder / "truth.json").read_text())
    frames = load_clip(FAULTS / folder / truth["file"]).frames
    return [np.count_nonzero(frame[..., 3]) for frame in frames] == truth["areas"]


def steady_eyes():
    frames = load_clip(FAULTS / "sheet-margin/runner.png").frames
    return len(frames) == 8 and all(frame[10, 27].tolist() == [0, 0, 0, 255] for frame in frames)


def newer_lpc_rows():
    tags = load_clip(FAULTS / "sheet-lpc-expanded/whole.png").tags
    return [tags[name][0] for name in ("run_E", "jump_S", "idle_W")] == [533, 364, 299]


def whole_or_named(folder):
    try:
        return len(load_clip(FAULTS / "multipack-page-dropped" / folder / "hero-0.xml").frames) == 8
    except InputError as error:
        return "hero-1.xml" in str(error)


def wide_shoulders():
    pose = read_bvh(FAULTS / "bvh-arms-along-y/arms.bvh").poses[0].positions
    return (
        np.linalg.norm(pose["l_shoulder"] - pose["r_shoulder"])
        > 0.3
        > 6 * (pose["neck"] - pose["l_shoulder"])[1]
    )


def results():
    for folder in ("sheet-captions", "sheet-cells-merged", "sheet-noisy-key", "sheet-uneven"):
        yield folder, one_sprite_a_frame(folder)
    yield "sheet-margin", steady_eyes()
    yield "sheet-lpc-expanded", newer_lpc_rows()
    hint = guess_directions(load_clip(FAULTS / "sheet-direction-hint/walker.png"))
    yield "sheet-direction-hint", str(hint) == "--directions S,N,W,E"
    yield "multipack-page-dropped", all(map(whole_or_named, ("nopng", "cut", "old")))
    yield "xml-namesake-image", not load_clip(FAULTS / "xml-namesake-image/hero.xml").notes
    yield "xml-declared-encoding", "бег" in load_clip(FAULTS / "xml-declared-encoding/cp1251.xml").tags
    yield "bvh-arms-along-y", wide_shoulders()
    yield "bvh-limbs-swapped", not read_bvh(FAULTS / "bvh-limbs-swapped/knight_run.bvh").warning


if __name__ == "__main__":
    for name, holds in results():
        print(f"{name:<26}{'holds' if holds else 'FAILS'}")
