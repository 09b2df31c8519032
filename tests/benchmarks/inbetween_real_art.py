"""In-betweens of large art and from untidy sketches: python -m tests.benchmarks.inbetween_real_art [MODEL]"""

import sys
import time

import cv2
import numpy as np

from game.clips import load_clip
from inference.inbetween import Inbetweener
from inference.inbetween.guided_flow import flow_between
from inference.inbetween.ink import from_ink, to_ink
from inference.inbetween.lines import trace
from inference.inbetween.sketches import read_lines
from inference.support.flow import warp
from tests.benchmarks.inbetweens import on_white, psnr, sharpness, ssim
from tests.benchmarks.rendered_cycles import TESTED, cycles
from tests.shared_data import DATA

STYLES = {"sketch": "edges", "outline": "outline", "pencil": "drawing", "no sketch": None}


def in_pencil(lines, random):
    """A wobbly blue line, a 150th of the picture wide, on grainy grey paper."""
    height, width = lines.shape
    wobble = cv2.resize(random.normal(0, height / 250, (9, 9, 2)).astype(np.float32), (width, height))
    stroke = cv2.dilate(lines, np.ones((max(2, height // 150),) * 2, np.uint8))
    cover = warp(stroke, wobble)[..., None] / 255 * random.uniform(0.7, 1, (height, width, 1))
    sheet = cover * (60, 90, 200) + (1 - cover) * (190, 188, 182) + random.normal(0, 4, (height, width, 1))
    return sheet.clip(0, 255).astype(np.uint8)


def subjects():
    run = load_clip(DATA / "clips" / "grant_run_jump.png").frames
    yield "grant 292 px", [[run[start + step] for step in (0, 2, 4)] for start in range(0, 20, 4)]
    for side_px in (512, 1024):
        _, frames = next(cycles(TESTED[2:], side_px=side_px))
        yield f"a render {side_px} px", [frames[start : start + 3] for start in range(0, 8, 2)]


def main(*model):
    cv2.setNumThreads(1)
    inbetweener, random = Inbetweener(*model), np.random.default_rng(0)
    print(f"{'art':19}{'given':11}flow: SSIM PSNR sharpness   model: SSIM PSNR sharpness   s a frame")
    for name, triples in subjects():
        for given, style in STYLES.items():
            rows = []
            for first, truth, last in triples:
                lines = style and trace(to_ink(truth, False), style)
                sketch = style and (in_pencil(lines, random) if given == "pencil" else 255 - lines)
                keys = [to_ink(first, False), to_ink(last, False)]
                if given == "pencil":
                    lines = read_lines(cv2.cvtColor(sketch, cv2.COLOR_RGB2RGBA))
                (flowed,) = flow_between(keys, [0.5], [lines], style)
                started = time.thread_time()
                (painted,) = inbetweener.between(first, last, sketches=[sketch])
                seconds, white = time.thread_time() - started, on_white(truth)
                figures = [
                    (ssim(white, frame)[0], psnr(white, frame), sharpness(frame) / sharpness(white))
                    for frame in (from_ink(flowed, True), on_white(painted))
                ]
                rows.append([*figures[0], *figures[1], seconds])
            columns = "{:10.3f} {:4.1f} {:9.2f} {:13.3f} {:4.1f} {:9.2f} {:11.2f}".format(*np.mean(rows, 0))
            print(f"{name:19}{given:11}{columns}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
