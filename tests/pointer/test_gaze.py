import json
import math
from dataclasses import replace

import pygame
import pytest

from game.camera.faults import Fault
from game.pointer import GazePointer
from game.pointer.gaze_profiles import profile_names, profile_path, read_profile, save_profile
from inference.gaze import Calibration
from inference.gaze.calibration import FIVE_POINTS
from inference.gaze.sight import Trouble
from inference.support.errors import InputError
from tests.camera.simulated import SimulatedLink
from tests.gaze.geometry import SimulatedPlayer


def measured(tracker="classic"):
    player = SimulatedPlayer(tracker=tracker)
    return replace(Calibration.fit([player.look(point) for point in FIVE_POINTS], FIVE_POINTS), error=0.03)


class Rig:
    def __init__(self, link, gaze):
        self.link, self.gaze, self.time_s = link, gaze, 0.0

    def look(self, point, seconds=1.0, **pose):
        self.link.look, self.link.pose = point, pose
        for _ in range(round(60 * seconds)):
            self.time_s += 1 / 60
            self.gaze.update(self.time_s)
        return self.gaze.point


@pytest.fixture
def rig(monkeypatch):
    link = SimulatedLink().install(monkeypatch)
    save_profile("default", measured())
    with GazePointer() as gaze:
        yield Rig(link, gaze)
    assert not link.running and gaze.position is None


def test_the_point_follows_the_eyes_and_holds_through_a_blink(rig):
    seen = rig.look((0.8, 0.3))
    assert seen == pytest.approx((0.8, 0.3), abs=0.03)
    assert rig.look((0.1, 0.9), 0.3, blinking=True) == seen
    assert rig.gaze.status == ""


@pytest.mark.parametrize(("lowered", "shut"), [((0.5, 1.5), True), ((0.5, 0.95), False)])
def test_lids_that_stay_lower_than_the_display_are_shut_and_not_a_look_down(rig, lowered, shut):
    rig.look((0.5, 0.4))
    rig.look(lowered, 0.5, blinking=True)
    assert rig.look(lowered, 2)[1] == pytest.approx(0.4 if shut else 0.95, abs=0.05)
    assert rig.gaze.eyes_shut == shut and rig.look((0.2, 0.2)) == pytest.approx((0.2, 0.2), abs=0.03)


@pytest.mark.parametrize("trouble", Trouble)
def test_lost_eyes_give_no_point_and_a_reason(rig, trouble):
    rig.look((0.5, 0.5))
    rig.link.trouble = trouble
    assert rig.look(None) is None
    assert rig.gaze.status == trouble.message


def test_a_camera_fault_drops_the_point_at_once(rig):
    rig.look((0.5, 0.5))
    rig.link.fault = Fault.UNPLUGGED
    assert rig.look((0.5, 0.5), 1 / 60) is None
    assert "unplugged" in rig.gaze.status


def test_one_look_recentres(rig):
    rig.gaze.recentre([rig.link.player.look((0.7, 0.4))] * 5)
    assert rig.look((0.7, 0.4)) == pytest.approx((0.5, 0.5), abs=0.01)


def test_dwells_correct_drift_and_each_counts_once(rig):
    misses = []
    for _ in range(8):
        misses.append(math.dist(rig.look((0.6, 0.5), 0.5), (0.5, 0.5)))
        rig.gaze.confirm((0.5, 0.5))
        corrected = rig.gaze.calibration
        rig.gaze.confirm((0.5, 0.5))
        assert rig.gaze.calibration is corrected
    assert misses[0] > 0.08 and misses[-1] < misses[0] / 2


def test_position_stays_on_the_same_spot_of_the_display_when_the_window_moves(rig):
    pygame.display.init()
    width, height = pygame.display.get_desktop_sizes()[0]
    window = pygame.Window(size=(width // 2, height // 2), position=(100, 100))
    with GazePointer(window=window) as rig.gaze:
        x, y = rig.look((0.5, 0.5))
        for left, top in ((100, 100), (300, 200)):
            window.position = left, top
            assert rig.gaze.position == pytest.approx((x * width - left, y * height - top))
    window.destroy()


def test_without_a_profile_the_point_is_rough_but_goes_the_right_way(monkeypatch):
    link = SimulatedLink().install(monkeypatch)
    with GazePointer() as gaze:
        rig = Rig(link, gaze)
        left, right = rig.look((0.1, 0.1)), rig.look((0.9, 0.9))
    assert not gaze.calibrated and left[0] < 0.5 < right[0] and left[1] < right[1]


def test_a_profile_keeps_one_calibration_for_each_tracker():
    save_profile("Zoë K", measured("precise"))
    save_profile("zoë k ", measured("classic"))
    assert profile_names() == ["zoë k"]
    assert set(read_profile("ZOË K")) == {"classic", "precise"}


@pytest.mark.parametrize("name", ["", " ", "../up", "a\\b", "x" * 41])
def test_a_name_that_no_file_can_have_is_refused(name):
    with pytest.raises(InputError, match="cannot name a profile"):
        profile_path(name)


def test_a_missing_profile_names_those_that_exist():
    save_profile("left seat", measured())
    with pytest.raises(InputError, match=r"right seat: no such profile \(saved: left seat\)"):
        GazePointer(tracker="classic", profile="right seat")


def test_a_damaged_profile_is_set_aside_not_overwritten():
    path = save_profile("default", measured())
    damaged = json.dumps(json.loads(path.read_text()) | {"calibrations": [{"error": 1}]})
    path.write_text(damaged)
    save_profile("default", measured())
    assert path.with_name(f"{path.name}.unreadable-1").read_text() == damaged
    assert read_profile("default")["classic"].error == 0.03
