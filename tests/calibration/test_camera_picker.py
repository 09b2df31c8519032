import numpy as np
import pytest

from game.calibration import CalibrationScene
from game.camera.devices import Camera
from game.camera.faults import Fault
from game.camera.sources import VideoSource
from game.camera.survey import Survey
from game.camera.trial import Trial
from game.core.jobs import Jobs, give_up
from game.core.settings import load_settings
from game.core.workers import Worker
from game.pointer import GazePointer
from game.window import App, Scene, WindowOptions
from inference.gaze.sight import Sight
from tests.camera.simulated import SimulatedLink
from tests.camera.videos import write_steps
from tests.core.in_process import submit_at_once

PICTURE = np.full((30, 40, 3), 120, np.uint8)
SHOWS = {
    "room": Trial((640, 480), 30, Sight(), "classic", 0, PICTURE),
    "face": Trial((640, 480), 30, Sight(None, (0.3, 0.3, 0.3, 0.4), 55, 0.5), "classic", 0, PICTURE),
    "busy": Fault.BUSY,
    "end": Fault.MISSING_OR_DENIED,
}


@pytest.fixture
def link(monkeypatch):
    link = SimulatedLink().install(monkeypatch)
    link.cameras = [Camera(*each) for each in enumerate(("room", "busy", "face", "end", "never"))]
    link.tried = []

    def try_camera(source):
        link.tried.append(source)
        return SHOWS[source]

    monkeypatch.setattr("game.camera.survey.try_camera", try_camera)
    monkeypatch.setattr(Worker, "submit", submit_at_once)
    return link


def mirror(**options):
    app = App(WindowOptions(size=(320, 180), seed=0, **options))
    app.push(Scene(app))
    app.step()
    app.push(CalibrationScene(app, offer=False))
    return app


def test_a_camera_is_chosen_by_its_picture_and_remembered(link):
    with mirror() as app:
        picker = app.scene.picker
        app.step(30)
        assert not link.tried
        app.click(picker._button.rect.center)
        app.step(120)
        assert [card.camera.number for card in picker.cards] == [1, 2] and link.source is None
        app.click(picker.cards[1].rect.center)
        app.step()
        assert link.source == "face" and [card.camera.number for card in picker.cards] == [1, 0]
    assert link.tried == ["busy", "face", "end"] and GazePointer().camera == 2


@pytest.mark.parametrize("fault", [None, Fault.BLACK], ids=["an empty room", "a black picture"])
def test_a_camera_that_sees_nobody_gives_way_to_one_that_sees_a_face(link, fault):
    link.look, link.fault = None, fault
    with mirror() as app:
        app.step(260)
    assert link.source == "face" and load_settings().camera == 2


def test_a_camera_that_was_named_is_kept_and_no_other_is_opened(link):
    link.fault = Fault.BLACK
    with mirror(camera=0) as app:
        app.step(150)
        assert app.depth == 1 and not link.tried


def test_a_survey_takes_its_pictures_in_another_process(tmp_path):
    camera = Camera(1, VideoSource(write_steps(tmp_path / "room.mp4")))
    found = {}
    survey = Survey(jobs := Jobs(give_up), [camera], found.__setitem__)
    survey.update(0)
    survey._job.wait()
    jobs.deliver()
    assert not survey.searching and found[camera].preview.any()
