import numpy as np
import pytest

from inference.gaze import EyeTracker
from inference.gaze.orientation import DEGREES, to_camera, upright
from inference.support.errors import InputError
from tests.gaze import recordings
from tests.shared_data import needs_shared


@pytest.mark.parametrize("degrees", DEGREES)
def test_a_pixel_of_the_upright_frame_maps_back_to_the_cameras(degrees):
    frame = np.arange(12, dtype=np.uint8).reshape(3, 4)
    turned = upright(frame, degrees)
    ((x, y),) = to_camera(np.array([[1, 0]]), degrees, turned.shape[::-1]).astype(int)
    assert frame[y, x] == turned[0, 1]


def test_a_rotation_that_is_no_quarter_turn_is_refused():
    with pytest.raises(InputError, match="rotation must be one of .* not '45'"):
        EyeTracker("classic", 45)


@needs_shared
class TestOnARealFace:
    @pytest.fixture
    def person(self):
        return next(recordings.bioid())

    @pytest.mark.parametrize("degrees", DEGREES)
    def test_the_cameras_way_up_is_found_on_the_first_frame(self, person, degrees):
        tracker = EyeTracker("classic")
        eyes = tracker.process(upright(person.frame, -degrees % 360))
        assert tracker.rotation == degrees and recordings.pupil_error(eyes.pupils, person.pupils) < 0.05

    def test_it_is_found_when_someone_sits_down_later_and_kept_when_they_leave(self, person, monkeypatch):
        monkeypatch.setattr("inference.gaze.orientation._FRAMES_BETWEEN", 3)
        tracker, sideways = EyeTracker("classic"), upright(person.frame[::2, ::2], 90)
        empty = np.full_like(sideways, 120)
        for index, frame in enumerate([empty, sideways, sideways, sideways]):
            tracker.process(frame, index / 30)
        tracker.reset()
        assert tracker.process(empty) is None and tracker.rotation == 270

    def test_a_rotation_that_was_set_is_not_searched(self, person):
        tracker = EyeTracker("classic", 90)
        tracker.process(person.frame)
        assert tracker.rotation == 90
