import cv2
import numpy as np
import pytest

from inference.inbetween.evidence import Tracing
from inference.inbetween.ink import to_ink
from inference.inbetween.lines import STYLES, distance_to, trace
from inference.inbetween.sketches import likest, read_lines, sketch_lines
from tests.inbetween.art import ball, sketch_of

FIGURE = ball(64, 60, (128, 128), 40)
LINES = 255 - sketch_of(FIGURE, "drawing")


def drawn(pen, paper, width=1, grain=0, shading=0):
    cover = cv2.dilate(LINES, np.ones((width, width), np.uint8))[..., None] / 255
    sheet = cover * pen + (1 - cover) * paper
    sheet[..., :3] += np.random.default_rng(0).normal(0, grain, (128, 128, 1))
    sheet[..., :3] += np.linspace(-shading, shading, 128)[:, None]
    return sheet.clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    "sketch",
    [
        drawn((0, 0, 0, 255), (255, 255, 255, 255), width=5),
        drawn((0, 0, 0, 255), (0, 0, 0, 0)),
        drawn((255, 255, 255, 120), (0, 0, 0, 0), width=3),
        drawn((70, 110, 220, 255), (190, 188, 184, 255), width=3, grain=5, shading=20),
        drawn((200, 70, 60, 255), (150, 150, 150, 255), grain=4),
        drawn((150, 150, 150, 255), (250, 250, 250, 255), grain=6),
        drawn((240, 240, 240, 255), (30, 30, 30, 255)),
    ],
    ids=["marker", "clear", "white on clear", "blue pencil", "red pencil", "faint scan", "chalk"],
)
def test_any_pen_and_paper_give_the_same_lines(sketch):
    lines = read_lines(sketch)
    assert distance_to(LINES)[lines > 0].max() < 2
    assert distance_to(lines)[LINES > 0].max() < 2.5
    assert (lines > 0).sum() < 1.5 * (LINES > 0).sum()


@pytest.mark.parametrize("style", STYLES)
def test_a_clean_sketch_is_read_exactly_and_its_style_is_found(style):
    sketch = sketch_of(FIGURE, style)
    lines = read_lines(cv2.cvtColor(sketch, cv2.COLOR_GRAY2RGBA))
    assert np.array_equal(lines, 255 - sketch)
    keys = [to_ink(ball(x, 60, (128, 128), 40), False) for x in (61, 68)]
    assert likest(lines, [Tracing(s, trace(keys[0], s), trace(keys[1], s)) for s in STYLES]).style == style


def test_a_large_scan_is_reduced_to_the_keys_size():
    scan = cv2.resize(drawn((0, 0, 0, 255), (255, 255, 255, 255)), (640, 640))
    lines = sketch_lines(scan, (128, 128))
    assert distance_to(lines)[LINES > 0].max() < 2 and distance_to(LINES)[lines > 0].max() < 2


def test_bare_paper_is_no_sketch():
    assert sketch_lines(drawn((200,) * 3 + (255,), (200,) * 3 + (255,), grain=5), (128, 128)) is None
