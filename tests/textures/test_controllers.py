import numpy as np
import pytest

from game.clips import Clip, load_clip
from game.textures import Crowd, analyse, shipped
from game.textures.controllers import CONTROLLERS
from game.textures.feel import Feel
from game.textures.inbetweens.generated import Generated, Picture
from game.textures.meter import Meter
from tests.benchmarks.steering_trial import trial
from tests.shared_data import DATA, needs_shared
from tests.textures.footage import FRAME_MS, film, floor, walker


def run(crowd, target, seconds):
    """Rows of x, y, frame, angle and mirrored."""
    rows = []
    for _ in range(round(seconds * 60)):
        crowd.step(target, 1 / 60)
        rows.append((*crowd.positions[0], crowd.frames[0], crowd.angles_deg[0], crowd.mirrored[0]))
    return np.array(rows)


def test_lookahead_arrives_smoothly_and_stays(bug):
    score = trial(bug[0], "lookahead", (400, 300), targets=5, hold_s=8)
    assert score.reached() == 1 and np.median(score.end_px) < 60
    assert score.cuts_per_s <= 2 and np.percentile(score.roughness, 95) <= 3
    assert score.slide <= 0.2 and score.largest_step_px <= 25


def test_rotation_keeps_to_the_turn_rate():
    angles = run(Crowd(shipped.koi(), feel=Feel(turn_deg_s=90)), (0, 700), 4)[:, 3]
    steps = np.abs((np.diff(angles) + 180) % 360 - 180)
    assert 0.5 < steps.max() <= 90 / 60 + 1e-6


def test_idling_has_variety():
    rows = run(Crowd(shipped.koi()), (640, 360), 20)
    assert len(set(rows[:, 2])) > 120 and np.hypot(*(rows[:, :2] - (640, 360)).T).max() < 80


def test_responsiveness_buys_cuts():
    smooth, quick = (
        trial(shipped.koi(), None, (1280, 720), targets=5, hold_s=4, feel=Feel(responsiveness=level))
        for level in (0, 1)
    )
    assert quick.cuts_per_s > 1.5 * smooth.cuts_per_s


def test_distance_arrives_at_once_and_stays_alive():
    score = trial(shipped.koi(), "distance", (1280, 720), reach_px=60, targets=20, hold_s=0.5)
    assert score.reached(0.25) >= 0.95
    rows = run(Crowd(shipped.koi(), controller="distance"), (300, 200), 3)
    assert len(set(rows[60:, 2])) > 15 and np.hypot(*(rows[:, :2] - (300, 200)).T).max() < 60


def test_angle_gets_there_without_flicker():
    score = trial(shipped.koi(), "angle", (1280, 720), reach_px=60, targets=4, hold_s=6)
    assert score.reached() == 1 and score.cuts_per_s <= 4


def test_side_footage_that_only_goes_right_mirrors_to_go_left():
    steps = np.arange(150)
    path = np.column_stack([20 + 2.0 * steps, np.full(150, 40), np.zeros(150), 0.5 * steps])
    texture = analyse(Clip.from_frames(film(path, floor((340, 80))), FRAME_MS))
    rows = run(Crowd(texture), (-50, 120), 4)
    assert texture.view == "side" and rows[60, 4] and not rows[:, 3].any()
    assert np.hypot(*(rows[:, :2] - (-50, 120)).T).min() < 20


@pytest.mark.parametrize("faces_left", [False, True])
def test_the_stride_and_facing_are_read_from_the_planted_foot(faces_left):
    stride = analyse(walker(stride_px=6, faces_left=faces_left)).strides["run"]
    assert stride.px_s == pytest.approx(60, rel=0.05) and stride.faces == ("left" if faces_left else "right")


@pytest.mark.parametrize("controller", CONTROLLERS)
def test_art_drawn_in_place_turns_runs_and_idles(controller):
    clip = walker()
    rows = run(Crowd(analyse(clip), controller=controller), (-100, 60), 4)
    assert np.hypot(*(rows[-1, :2] - (-100, 60))) < 5 and rows[-1, 4]
    assert rows[3, 2] in clip.tags["run"] and set(rows[-40:, 2]) == set(clip.tags["idle"])


def test_a_run_keeps_its_order_and_its_feet_planted():
    rows = run(Crowd(analyse(walker())), (2000, 40), 5)[60:]
    steps = np.diff(rows[:, 2])
    assert set(steps) == {0, 1, -7}
    assert (rows[-1, 0] - rows[0, 0]) / np.count_nonzero(steps) == pytest.approx(6, rel=0.08)


def test_generated_frames_are_put_in_at_a_cut():
    texture = analyse(walker())
    picture = Picture(texture.cutouts[0], (0.0, 0.0))
    crowd = Crowd(texture)
    crowd.generated = Generated({(8, frame): (picture, picture) for frame in range(8)})
    painted = []
    for _ in range(12):
        crowd.step((500, 40), 1 / 60)
        painted.append(int(crowd.painted()[2][0]))
    assert painted == [0] * 4 + [1] * 3 + [-1] * 5, "they end with the frame that they lead to"


def test_the_meter_times_a_trip():
    crowd, meter = Crowd(analyse(walker()), controller="angle"), Meter()
    for _ in range(300):
        crowd.step((240, 40), 1 / 60)
        meter.add(crowd, (240, 40), 1 / 60)
    figures = meter.figures()
    assert figures.arrive_s == pytest.approx(160 / 60, rel=0.08) and figures.slide < 0.01
    assert figures.response_s == pytest.approx(10 / 60, abs=0.03)


@needs_shared
def test_the_real_mouse_is_cut_out_and_steered():
    texture = analyse(load_clip(DATA / "clips" / "mouse_openfield.mp4"))
    score = trial(texture, "lookahead", (640, 480), targets=6)
    assert texture.cutout == "background" and texture.track.present.mean() > 0.98
    assert score.reached() == 1 and score.cuts_per_s <= 2 and np.percentile(score.roughness, 95) <= 3
