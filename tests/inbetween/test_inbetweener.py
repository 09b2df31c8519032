import shutil
import subprocess

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.clips import load_clip
from inference.inbetween import Inbetweener
from inference.inbetween.model import Model
from inference.inbetween.pixel_art import find_pixel_art
from inference.inbetween.request import SHIPPED_MODEL
from inference.support.errors import InputError
from inference.support.folders import ASSETS
from tests.inbetween.art import ORANGE, ball, centre, flattened, inbetweener, psnr, sketch_of

FIRST, LAST = ball(34), ball(46)


def between(*args, **options):
    return inbetweener().between(*args, **options)


def test_frames_fall_evenly_between_the_keys():
    frames = between(FIRST, LAST)
    assert [centre(frame)[0] for frame in frames] == pytest.approx([37, 40, 43], abs=1.2)


def test_a_figure_that_flies_across_the_canvas_stays_whole():
    frames = between(ball(12, radius=8), ball(68, 16, radius=8))
    truths = [ball(12 + 14 * step, 32 - 4 * step, radius=8) for step in (1, 2, 3)]
    assert min(map(psnr, frames, truths)) > 35


@pytest.mark.parametrize("style", ["edges", "outline", "drawing"])
def test_a_sketch_far_from_both_keys_is_filled(style):
    truth = ball(40, 12, radius=9)
    (frame,) = between(ball(12, 52, radius=9), ball(68, 52, radius=9), sketches=[sketch_of(truth, style)])
    assert psnr(frame, truth) > 30


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("first, last", [((40, 66), (40, 56)), ((40, 60), (40, 52)), ((30, 60), (50, 58))])
def test_a_figure_that_the_canvas_cuts_off_stays_against_its_edge(first, last, turns):
    (frame,) = between(*(np.rot90(ball(*at, radius=24), turns) for at in (first, last)), 1)
    assert np.rot90(frame, -turns)[-1, 30:50, 3].min() > 200


def test_legs_that_swing_far_with_no_sketch_stay_solid():
    hero = load_clip(ASSETS / "sprites" / "hero.json")
    first, last = (hero.frames[hero.tags["walk"][at]] for at in (2, 6))

    def see_through(frame):
        return np.count_nonzero((frame[..., 3] > 40) & (frame[..., 3] < 215))

    for frame in between(first, last):
        assert see_through(frame) < 2 * see_through(first)
        assert frame[..., 3].mean() > 0.88 * min(first[..., 3].mean(), last[..., 3].mean())


def test_spots_that_turn_too_far_to_follow_are_not_doubled():
    def spotted(turn):
        frame = ball(64, 64, (128, 128), 50, eye=False)
        for angle in turn + np.arange(5) * 2 * np.pi / 5:
            place = (int(64 + 30 * np.cos(angle)), int(64 + 30 * np.sin(angle)))
            cv2.circle(frame, place, 9, (40, 40, 40, 255), -1, cv2.LINE_AA)
        return frame

    def half_spot(frame):
        return np.count_nonzero((frame[..., 0] > 70) & (frame[..., 0] < 210) & (frame[..., 3] > 250))

    (frame,) = between(spotted(0), spotted(0.6), 1, pixel_art=False)
    assert half_spot(frame) < 3 * half_spot(spotted(0))


def test_limbs_that_are_hard_to_place_are_not_dithered():
    hero = load_clip(ASSETS / "sprites" / "hero.json")
    keys = [hero.frames[at] for at in hero.tags["run"][::3]]

    def checkered(frame):
        """Pixels whose alpha is well above or below that of all four neighbours."""
        alpha = frame[..., 3].astype(int)
        steps = np.stack([alpha - np.roll(alpha, way, axis) for way in (1, -1) for axis in (0, 1)])
        return np.count_nonzero((steps.min(0) > 20) | (steps.max(0) < -20))

    small = [cv2.resize(key, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for key in keys]
    for first, last in zip(small, small[1:], strict=False):
        assert checkered(between(first, last, 1)[0]) <= checkered(first) + 10


def test_times_place_the_frames_and_the_ends_are_the_keys():
    start, late, end = between(FIRST, LAST, times=[0, 0.85, 1])
    assert np.array_equal(start, FIRST) and np.array_equal(end, LAST)
    assert centre(late)[0] == pytest.approx(44.2, abs=1.2)


@pytest.mark.parametrize("style", ["edges", "outline", "drawing"])
def test_a_sketch_leads_the_frame_off_the_straight_path(style):
    truth = ball(40, 25)
    free, led, _ = between(FIRST, LAST, sketches=[None, sketch_of(truth, style), None])
    assert centre(led) == pytest.approx([40, 25], abs=0.8)
    assert psnr(led, truth) > 27
    assert centre(free)[1] == pytest.approx(32, abs=1)


def test_the_first_key_alone_is_enough_when_every_frame_is_sketched():
    truths = [ball(38, 30), ball(42, 28)]
    frames = between(FIRST, None, sketches=[sketch_of(truth) for truth in truths])
    assert min(map(psnr, frames, truths)) > 27


def test_identical_keys_come_back_exactly():
    noise = np.random.default_rng(0).integers(0, 256, (33, 21, 4), dtype=np.uint8)
    assert all(np.array_equal(frame, noise) for frame in between(noise, noise.copy()))


@pytest.mark.parametrize("colour", [ORANGE, (255, 255, 255), (10, 10, 40)])
def test_soft_edges_keep_the_figures_colour(colour):
    first, last = (ball(x, colour=colour, eye=False) for x in (36, 43))
    first[first[..., 3] == 0] = (0, 255, 0, 0)
    (frame,) = between(first, last, 1, pixel_art=False)
    edge = frame[(frame[..., 3] > 20) & (frame[..., 3] < 235)]
    assert len(edge) > 20
    assert np.abs(edge[:, :3].astype(int) - colour).max() < 25
    assert frame[..., 3].mean() == pytest.approx(first[..., 3].mean(), rel=0.08)


@pytest.mark.parametrize("backdrop", [(255, 255, 255), (20, 90, 160)])
def test_opaque_frames_stay_opaque_on_their_backdrop(backdrop):
    truth = ball(40, 27)
    keys = (flattened(key, backdrop)[..., :3] for key in (FIRST, LAST))
    (frame,) = between(*keys, sketches=[sketch_of(truth, "outline")])
    assert frame[..., 3].min() == 255
    assert (frame[:6, :, :3] == backdrop).all()
    assert psnr(frame, flattened(truth, backdrop)) > 26


def test_an_off_white_figure_on_white_gains_no_dark_specks():
    def lamb(x, seed):
        frame = flattened(ball(x + 28, 40, (128, 96), 9))
        wool = ball(x, 48, (128, 96), 24)[..., 3] > 127
        frame[wool, :3] = np.random.default_rng(seed).choice([238, 242, 242, 242, 242], (wool.sum(), 1))
        return frame

    (frame,) = between(lamb(50, 0), lamb(56, 1), 1, pixel_art=False)
    assert frame[:, :60, :3].min() > 205


def test_a_photograph_is_painted_out_to_its_edges():
    scene = cv2.resize(np.random.default_rng(0).integers(0, 200, (9, 12, 3), dtype=np.uint8), (96, 64))
    (frame,) = between(scene[:, :-4], scene[:, 4:], 1)
    assert np.abs(frame[..., :3].astype(int) - scene[:, 2:-2]).mean(axis=(0, 2)).max() < 14


def test_large_art_keeps_detail_finer_than_the_network_sees():
    def striped(x):
        frame = ball(x, 200, (520, 400), 170)
        frame[(np.arange(400) % 4 < 2), :, :3] //= 3
        return frame

    (frame,) = between(striped(250), striped(270), 1)
    contrast = [
        np.abs(np.diff(f[150:250, 180:240, 0].astype(int), axis=0)).mean() for f in (frame, striped(260))
    ]
    assert contrast[0] > 0.8 * contrast[1]
    assert centre(frame)[0] == pytest.approx(260, abs=2.5)


@pytest.mark.parametrize(("cell", "offset"), [(1, 0), (3, 2), (12, 5)])
def test_pixel_art_stays_on_its_grid_and_in_its_palette(cell, offset):
    def sprite(x):
        frame = ball(x, 12, (30, 24), 8) // 128 * 255
        return np.pad(frame.repeat(cell, 0).repeat(cell, 1), ((offset, 0), (offset, 0), (0, 0)))

    first, last = sprite(13), sprite(17)
    (frame,) = between(first, last, 1)
    cells = frame[offset::cell, offset::cell]
    assert np.array_equal(frame[offset:, offset:], cells.repeat(cell, 0).repeat(cell, 1))
    assert set(frame.view(np.uint32).flat) <= {*first.view(np.uint32).flat, *last.view(np.uint32).flat}
    assert centre(frame)[0] == pytest.approx(centre(sprite(15))[0], abs=0.8 * cell)


@pytest.mark.parametrize("cell", [1, 2, 3, 4])
def test_pixel_art_that_moves_half_a_cell_keeps_its_outline(cell):
    outline = (20, 20, 30, 255)

    def crate(x):
        frame = np.zeros((28, 28, 4), np.uint8)
        frame[6:22, x : x + 14] = outline
        frame[7:21, x + 1 : x + 13] = (60, 170, 230, 255)
        frame[10:13, x + 3 : x + 6] = (30, 90, 160, 255)
        frame[15:17, x + 5 : x + 10] = (240, 220, 90, 255)
        return frame.repeat(cell, 0).repeat(cell, 1)

    (frame,) = between(crate(6), crate(7), 1)
    assert (frame == outline).all(2).sum() >= 0.9 * (crate(6) == outline).all(2).sum()


def test_a_wide_sprite_that_bobs_half_a_pixel_keeps_its_colours_where_they_were():
    colours = np.random.default_rng(0).integers(0, 256, (40, 4), dtype=np.uint8) | np.uint8([0, 0, 0, 255])
    first = np.zeros((40, 100, 4), np.uint8)
    first[10:26, 10:90] = (
        colours[np.random.default_rng(1).integers(40, size=(8, 20))].repeat(2, 0).repeat(4, 1)
    )
    last = np.roll(first, 1, 0)
    (frame,) = between(first, last, 1)
    assert ((frame == first).all(2) | (frame == last).all(2))[10:26, 10:90].mean() > 0.97


def test_smooth_art_is_not_taken_for_pixel_art():
    assert find_pixel_art(FIRST, LAST) is None
    assert find_pixel_art(*(ball(x, colour=(0, 0, 0), eye=False) for x in (30, 34))) is None


@settings(max_examples=12)
@given(st.integers(1, 40), st.integers(1, 230), st.booleans(), st.booleans())
def test_any_shape_comes_back_in_that_shape(height, width, opaque, sketched):
    first, last = np.random.default_rng(0).integers(
        0, 256, (2, height, width, 3 if opaque else 4), dtype=np.uint8
    )
    (frame,) = between(first, last, sketches=[first[..., 0] if sketched else None])
    assert frame.shape == (height, width, 4) and frame.dtype == np.uint8


def test_keys_of_different_sizes_are_aligned_on_request():
    (frame,) = between(ball(40, 32), ball(30, 22, (60, 54)), 1, align="bottom")
    assert psnr(frame, ball(40, 32)) > 35


def test_constant_codes_paint_worse():
    truth, deaf = ball(38, 23, radius=16), Inbetweener(Model(SHIPPED_MODEL, constant_codes=True))
    ours, theirs = (
        each.between(FIRST, LAST, sketches=[sketch_of(truth)])[0] for each in (inbetweener(), deaf)
    )
    assert psnr(ours, truth) > psnr(theirs, truth)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"last": ball(9, size=(50, 64))}, "80x64 and the last is 50x64"),
        ({"last": None}, "sketch 1 is missing"),
        ({"last": LAST / 255}, "the last keyframe must .* not a float64"),
        ({"last": LAST, "times": [0.5, float("nan")]}, "from 0 to 1, not nan"),
        ({"last": LAST, "count": -1}, "count must .* not -1"),
        ({"last": LAST, "count": 2, "sketches": [None]}, "1 sketches for 2 frames"),
        ({"last": LAST, "sketches": [np.zeros((64, 20), np.uint8)]}, "sketch 1 is 20x64"),
        ({"last": LAST, "align": "up"}, "one of bottom"),
    ],
)
def test_bad_requests_are_refused_by_name(arguments, words):
    with pytest.raises(InputError, match=words):
        between(FIRST, **arguments)


def test_a_model_from_the_last_release_still_paints(tmp_path):
    command = ["git", "-C", str(ASSETS), "show", "d76975a:assets/models/inbetween.onnx"]
    if not shutil.which("git") or not (stored := subprocess.run(command, capture_output=True).stdout):
        pytest.skip("the release is not in this checkout's history")
    (tmp_path / "old.onnx").write_bytes(stored)
    free, led = Inbetweener(tmp_path / "old.onnx").between(FIRST, LAST, 2, [None, sketch_of(ball(42, 25))])
    assert psnr(free, ball(38)) > 30 and psnr(led, ball(42, 25)) > 27


def test_a_damaged_model_is_refused(tmp_path):
    (tmp_path / "cut.onnx").write_bytes(SHIPPED_MODEL.read_bytes()[:5000])
    with pytest.raises(InputError, match="cut.onnx"):
        Inbetweener(tmp_path / "cut.onnx")


def test_a_sketch_of_one_part_leaves_the_rest_to_the_flow():
    def pair(x, y):
        return np.maximum(ball(x, y, (128, 64), 12), ball(x + 60, 32, (128, 64), 22))

    sketch = sketch_of(pair(26, 27), "outline")
    sketch[:, 50:] = sketch[34:] = 255
    (frame,) = between(pair(23, 32), pair(29, 32), sketches=[sketch])
    assert psnr(frame[:, 55:], pair(26, 27)[:, 55:]) > 26
    assert centre(frame[:, :50])[1] < 30.5


def outlined(x, lean=0):
    """Pixel art of many colours inside a dark outline, with two soft pixels."""
    body = ball(x, 20, (48, 48), 9)[..., 3] > 127
    body = body | cv2.line(np.zeros((48, 48), np.uint8), (x, 24), (x + lean, 42), 1, 3).astype(bool)
    frame = np.zeros((48, 48, 4), np.uint8)
    frame[cv2.dilate(np.uint8(body), np.ones((3, 3))) > 0] = (20, 10, 40, 255)
    shades = np.random.default_rng(0).integers(120, 250, (48, 48, 4), dtype=np.uint8) | (0, 0, 0, 255)
    frame[body] = np.roll(shades, x, 1)[body]
    frame[3, x : x + 2] = (20, 10, 40, 128)
    return frame


@pytest.mark.parametrize("cell", [1, 3])
def test_pixel_art_gains_no_soft_pixels_and_its_outline_stays_closed(cell):
    first, last = (key.repeat(cell, 0).repeat(cell, 1) for key in (outlined(20, -7), outlined(23, 6)))
    for frame in between(first, last):
        frame = frame[::cell, ::cell]
        solid, cross = np.uint8(frame[..., 3] == 255), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
        assert np.count_nonzero(frame[..., 3]) - solid.sum() <= 2
        assert (frame[solid > cv2.erode(solid, cross)] == (20, 10, 40, 255)).all()
