import cv2
import numpy as np
import pytest

from game.core.workers import Worker
from game.tools.explain.chaser import ROOM
from game.tools.explain.scene import ExplainScene
from inference.gaze import EyeTracker
from inference.gaze.workings import close_up_of
from tests.core.in_process import submit_at_once
from tests.shared_data import DATA
from tests.window.harness import app  # noqa: F401


def test_with_the_cursor_alone_both_koi_reach_the_point_by_their_cheapest_frames(app, monkeypatch):  # noqa: F811
    monkeypatch.setattr(Worker, "submit", submit_at_once)
    app.push(scene := ExplainScene(app))
    app.pointer.move_to((480, 90))
    app._frame(150)
    for chaser in scene.explainer.chasers:
        costs = [cost for _, cost in chaser.candidates]
        assert len(costs) == 4 and costs == sorted(costs)
        assert np.linalg.norm(chaser.place - np.multiply((0.75, 0.25), ROOM)) < 90
        before, painted, after = chaser.cut
        assert painted[..., 3].mean() == pytest.approx(after[..., 3].mean(), rel=0.3)
        assert (painted != before).any() and (painted != after).any()


@pytest.mark.skipif(not DATA.exists(), reason="needs the shared recordings")
def test_in_a_close_up_each_pupil_lies_in_a_haar_box_and_by_a_hough_circle():
    clip = sorted((DATA / "gaze" / "zju_blink" / "vid").iterdir())[0]
    frame = cv2.VideoCapture(str(clip)).read()[1]
    close_up = close_up_of(frame, EyeTracker("classic").process(frame))
    assert len(close_up.pupils) == 2
    for pupil, box in zip(close_up.pupils, close_up.boxes, strict=True):
        assert (box[:2] < pupil).all() and (pupil < box[:2] + box[2:]).all()
        assert np.linalg.norm(close_up.circles - pupil, axis=1).min() < close_up.iris_px
