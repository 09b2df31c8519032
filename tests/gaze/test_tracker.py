import pickle
import subprocess
import sys

import cv2
import numpy as np
import pytest

from inference.gaze import Calibration, EyeTracker
from inference.gaze import tracker as tracker_module
from inference.gaze.sight import Trouble
from inference.support.errors import InputError
from tests.gaze import recordings
from tests.gaze.geometry import SimulatedPlayer
from tests.gaze.scoring import blink_counts, gaze_error_deg
from tests.shared_data import ROOT, needs_face_models, needs_shared


@pytest.fixture(scope="module", params=["classic", pytest.param("precise", marks=needs_face_models)])
def built(request):
    cv2.setNumThreads(1)
    return EyeTracker(request.param)


@pytest.fixture
def tracker(built):
    built.reset()
    return built


def portrait(index):
    return next(recordings.bioid(slice(index, index + 1)))


def staged(*placed):
    """Portraits, each with a scale and a place for the point between its eyes. Later ones stand in front."""
    frame = np.full((480, 640, 3), 110, np.uint8)
    for person, scale, place, *tilt in placed:
        middle = person.pupils.mean(axis=0)
        warp = cv2.getRotationMatrix2D(middle.tolist(), sum(tilt), scale)
        warp[:, 2] += place - middle
        head = cv2.ellipse(
            np.zeros_like(person.frame),
            (int(middle[0]), int(middle[1]) + 20),
            (85, 120),
            0,
            0,
            360,
            (1, 1, 1),
            -1,
        )
        frame = np.where(
            cv2.warpAffine(head, warp, (640, 480)), cv2.warpAffine(person.frame, warp, (640, 480)), frame
        )
    return frame, np.column_stack([person.pupils, [1, 1]]) @ warp.T


def test_eyes_and_calibration_unpickle_without_opencv_or_dlib():
    script = (
        "import pickle, sys; import inference.gaze.smoothing, inference.gaze.face_models, inference.gaze.sight; "
        "calibration, eyes = pickle.load(sys.stdin.buffer); calibration.point(eyes); "
        "assert not {'cv2', 'dlib', 'onnxruntime'} & set(sys.modules)"
    )
    saved = pickle.dumps((Calibration.direct(), SimulatedPlayer().look((0.5, 0.5))))
    subprocess.run([sys.executable, "-c", script], input=saved, cwd=ROOT, check=True)


def test_without_models_auto_plays_on_and_precise_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("GAZELING_MODELS", str(tmp_path))
    fallback = EyeTracker("auto")
    assert fallback.kind == "classic" and "gazeling models" in fallback.notice
    with pytest.raises(InputError, match="face_landmark.tflite is missing; run 'gazeling models'"):
        EyeTracker("precise")
    with pytest.raises(InputError, match="eye tracker must be one of"):
        EyeTracker("fast")


@pytest.mark.parametrize("shape", [(1, 1, 3), (40, 900), (120, 160, 1), (120, 160, 4)])
def test_noise_of_any_shape_has_no_face(tracker, shape):
    assert tracker.process(np.random.default_rng(0).integers(60, 255, shape, np.uint8), 0) is None
    assert tracker.sight.trouble is Trouble.NO_FACE


@pytest.mark.parametrize(
    "frame", [None, np.zeros((9, 9, 3)), np.zeros((0, 9, 3), np.uint8), np.zeros((9, 9, 2), np.uint8)]
)
def test_what_is_no_frame_is_refused(tracker, frame):
    with pytest.raises(InputError, match="camera frame"):
        tracker.process(frame, 0)


def test_a_black_frame_is_too_dark(tracker):
    assert tracker.process(np.zeros((480, 640, 3), np.uint8), 0) is None
    assert tracker.sight.trouble is Trouble.TOO_DARK


@needs_shared
class TestOnRealFaces:
    def test_pupils_are_found_in_single_images(self, tracker):
        hits = []
        for person in recordings.bioid(slice(0, None, 90)):
            tracker.reset()
            hits.append(
                recordings.pupil_error(tracker.process(person.frame, 0).pupils, person.pupils) <= 0.05
            )
        assert sum(hits) >= len(hits) - 1

    def test_a_reset_leaves_no_trace(self, tracker):
        first = tracker.process(portrait(0).frame, 0)
        tracker.process(portrait(1).frame, 0.03)
        tracker.reset()
        np.testing.assert_array_equal(tracker.process(portrait(0).frame, 0).pupils, first.pupils)

    def test_five_points_calibrate_gaze(self, tracker):
        shots = recordings.cleardepth("small", slice(0, 25)) + recordings.cleardepth(
            "small", slice(27, None, 10)
        )
        samples = [tracker.process(shot.frame, index / 30) for index, shot in enumerate(shots)]
        assert gaze_error_deg(samples, shots) < {"classic": 4.5, "precise": 2.6}[tracker.kind]

    def test_a_blink_behind_glasses_is_found_once(self, tracker):
        path = recordings.GAZE / "zju_blink" / "vid" / "000008M_FTN.mp4"
        frames = list(recordings.video_frames(path))[:28]
        blinking = [tracker.process(frame, index / 30).blinking for index, frame in enumerate(frames)]
        assert blink_counts(blinking, recordings.zju([8])[path][:1]).tolist() == [1, 0, 0]

    def test_a_moving_tilting_head_is_followed_without_searching_again(self, tracker, monkeypatch):
        person = portrait(0)
        for step in range(20):
            frame, pupils = staged((person, 0.9 + step / 60, (220 + 9 * step, 220 - 3 * step), 1.5 * step))
            assert recordings.pupil_error(tracker.process(frame, step / 30).pupils, pupils) < 0.06
            monkeypatch.setattr(tracker_module, "find_faces", None)

    def test_someone_who_walks_up_from_afar_is_read_as_well_as_one_who_sat_there(self, tracker):
        person = portrait(0)
        for step, scale in enumerate(np.geomspace(0.5, 1.1, 10)):
            frame, pupils = staged((person, scale, (320, 220)))
            eyes = tracker.process(frame, step / 30)
        tracker.reset()
        assert np.abs(eyes.pupil_in_eye - tracker.process(frame, 0).pupil_in_eye).max() < 0.02

    def test_the_player_is_kept_while_a_larger_face_passes_and_while_covered(self, tracker):
        player, other = portrait(0), portrait(500)
        tracker.process(staged((player, 0.9, (170, 220)))[0], 0)
        for step in range(1, 13):
            frame, pupils = staged((other, 1.3, (520 - 8 * step, 220)), (player, 0.9, (170, 220)))
            covered = 5 <= step <= 7
            if covered:
                frame[120:360, 80:260] = 150
            eyes = tracker.process(frame, step / 30)
            assert eyes is None if covered else recordings.pupil_error(eyes.pupils, pupils) < 0.06

    def test_the_next_person_takes_over_once_the_player_has_left(self, tracker):
        tracker.process(staged((portrait(0), 0.9, (170, 220)))[0], 0)
        frame, pupils = staged((portrait(500), 1.1, (470, 220)))
        found = [tracker.process(frame, time_s) for time_s in (0.1, 1.0, 2.0)]
        assert found[0] is None and recordings.pupil_error(found[2].pupils, pupils) < 0.1

    @pytest.mark.parametrize("side, level", [(0, 255), (1, 170)], ids=["glare", "hand"])
    def test_one_eye_steers_while_the_other_is_hidden(self, tracker, side, level):
        shots = recordings.cleardepth("small", slice(0, 25)) + recordings.cleardepth(
            "small", slice(40, 65, 2)
        )
        samples = [tracker.process(shot.frame, index / 30) for index, shot in enumerate(shots[:26])]
        calibration = Calibration.fit(samples[:25], [shot.point for shot in shots[:25]])
        errors = []
        for index, shot in enumerate(shots[26:]):
            cv2.circle(shot.frame, samples[-1].anchors[side].astype(int).tolist(), 18, (level,) * 3, -1)
            eyes = tracker.process(shot.frame, 1 + index / 30)
            assert eyes.usable.tolist() == [side == 1, side == 0] and not eyes.blinking
            errors.append(recordings.degrees_apart(calibration.point(eyes), shot.point))
        assert np.mean(errors) < 6

    def test_it_says_when_eyes_are_hidden_or_too_far(self, tracker):
        frame, _ = staged((portrait(0), 1, (320, 220)))
        tracker.process(frame, 0)
        frame[205:238, 255:385] = 20
        assert tracker.process(frame, 0.03) is None
        assert tracker.sight.trouble is Trouble.EYES_HIDDEN and tracker.sight.face
        tracker.reset()
        assert tracker.process(staged((portrait(0), 0.27, (320, 220)))[0], 0) is None
        assert tracker.sight.trouble is Trouble.TOO_FAR

    def test_a_well_placed_face_needs_no_advice_at_any_resolution(self, tracker):
        frame, pupils = staged((portrait(0), 1, (320, 220)))
        for scale in (1, 3):
            eyes = tracker.process(cv2.resize(frame, None, fx=scale, fy=scale), scale)
            assert recordings.pupil_error(eyes.pupils, (pupils + 0.5) * scale - 0.5) < 0.05
            assert tracker.sight.advice is None and 40 < tracker.sight.distance_cm < 60
