"""Frames with no sketch: limbs that go far, arcs, cuts, and line art."""

import cv2
import numpy as np
import pytest

from game.clips.images import read_image
from inference.inbetween.lines import distance_to
from tests.inbetween.art import awkward_frames, ball, centre, flattened, inbetweener, psnr
from tests.shared_data import DATA, needs_shared

BLACK = (0, 0, 0, 255)


def between(*args, **options):
    return inbetweener().between(*args, **options)


def walker(degrees, pen_px=0):
    """A body on one thin leg, which swings about the hip. With a pen, its outline on white."""
    frame = ball(56, 30, (112, 112), 22)
    foot = complex(56, 46) + 52j * np.exp(1j * np.radians(degrees))
    cv2.line(frame, (56, 46), (round(foot.real), round(foot.imag)), (40, 70, 160, 255), 7, cv2.LINE_AA)
    if not pen_px:
        return frame
    cover = cv2.resize(frame[..., 3], None, fx=4, fy=4) > 127
    outlines, _ = cv2.findContours(cover.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return cv2.drawContours(np.full((448, 448, 4), 255, np.uint8), outlines, -1, BLACK, pen_px)


def pieces(mask):
    return cv2.connectedComponents(mask.astype(np.uint8))[0] - 1


def test_a_limb_that_travels_four_times_its_width_is_drawn_once_and_halfway():
    (frame,) = between(walker(-20), walker(20), 1)
    shin = frame[75:92]
    assert pieces(frame[..., 3] > 60) == 1 and shin[..., 3].max(1).min() > 240
    assert centre(shin)[0] == pytest.approx(56, abs=3)
    assert shin[..., 3].mean() == pytest.approx(walker(0)[75:92, :, 3].mean(), rel=0.3)


def test_the_keys_on_either_side_bend_a_flight_into_its_arc():
    before, first, last, after = (
        ball(x, y, (128, 96), 8) for x, y in ((16, 72), (48, 24), (80, 24), (112, 72))
    )
    assert centre(between(first, last, 1)[0]) == pytest.approx([64, 24], abs=0.6)
    assert centre(between(first, last, 1, before=before, after=after)[0]) == pytest.approx([64, 18], abs=1)


def test_the_keys_on_either_side_time_a_swing():
    before, first, last, after = map(walker, (-16, -16, -4, 20))
    plain, timed = (between(first, last, 1, **outer)[0] for outer in ({}, {"before": before, "after": after}))
    assert psnr(timed, walker(-11.5)) > psnr(plain, walker(-11.5))


def test_keys_that_cannot_be_mixed_give_one_solid_pose():
    _, plain, shielded, _ = awkward_frames()
    (frame,) = between(plain, shielded, 1, pixel_art=False)
    see_through = [np.count_nonzero(abs(each[..., 3] - 127.5) < 90) for each in (frame, shielded)]
    assert see_through[0] < 2.5 * see_through[1] and pieces(frame[..., 3] > 60) == 1
    assert (frame[..., 2] > 180).sum() > 100


def test_a_swapped_drawing_cuts():
    crate = np.zeros((64, 80, 4), np.uint8)
    crate[15:50, 20:60] = (40, 90, 200, 255)
    assert all(np.array_equal(frame, ball(40)) for frame in between(ball(40), crate))


def test_a_drawing_that_changes_shape_as_it_flies_is_seen_on_its_way():
    (frame,) = between(ball(12, size=(160, 64), radius=4), ball(140, size=(160, 64), radius=11), 1)
    assert centre(frame)[0] == pytest.approx(76, abs=4)


@pytest.mark.parametrize("specks", [[(70, 5)], [(4, 4), (75, 60), (76, 3)]])
@pytest.mark.parametrize("way", [1, -1])
def test_a_figure_is_never_lost_to_a_key_of_specks(specks, way):
    figure, dust = ball(30, radius=20), np.max([ball(*at, radius=2, eye=False) for at in specks], 0)
    (frame,) = between(*[figure, dust][::way], 1)
    assert frame[..., 3].sum() > 0.1 * figure[..., 3].sum()


def test_lines_stay_thin_dark_and_joined():
    (frame,) = between(walker(-15, 2), walker(15, 2), 1)
    lines, true_lines = frame[..., 0] < 250, walker(0, 2)[..., 0] < 250
    assert frame[lines, 0].max() < 40 and pieces(lines) == 1
    assert lines.sum() == pytest.approx(true_lines.sum(), rel=0.25)
    assert distance_to(true_lines * np.uint8(255))[lines].mean() < 4


def test_a_rough_sketch_of_line_art_is_inked_with_the_keys_pen():
    rough = walker(40, 8)
    rough[rough[..., 0] == 0] = (90, 130, 230, 255)
    (frame,) = between(walker(-15, 2), walker(15, 2), sketches=[rough])
    lines, true_lines = frame[..., :3].max(2) < 128, walker(40, 2)[..., 0] < 128
    assert lines.sum() == pytest.approx(true_lines.sum(), rel=0.3)
    assert distance_to(true_lines * np.uint8(255))[lines].mean() < 1


@pytest.mark.parametrize("pen_px", [0, 2])
def test_a_sketch_in_the_keys_own_style_comes_back_as_drawn(pen_px):
    drawing = walker(50, pen_px)
    (frame,) = between(walker(-15, pen_px), walker(15, pen_px), sketches=[drawing])
    assert np.abs(flattened(frame).astype(int) - flattened(drawing)).max() <= 1


@needs_shared
def test_the_middle_drawing_of_a_pencil_run_comes_back():
    first, middle, last = (read_image(DATA / "clips" / "pencil_run" / f"run_{n}.png") for n in (1, 2, 3))
    assert np.array_equal(between(first, last, sketches=[middle])[0], middle)


def test_a_sketched_limb_far_from_both_keys_gets_its_own_colour():
    truth = walker(38)
    sketch = 255 - cv2.Canny(flattened(truth)[..., :3].copy(), 100, 200)
    (frame,) = between(walker(-8), walker(0), sketches=[sketch])
    shin = cv2.erode(truth[..., 3], np.ones((3, 3)))[62:] == 255
    assert np.abs(flattened(frame)[62:][shin].mean(0) - (40, 70, 160, 255)).max() < 30
