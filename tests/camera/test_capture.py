import queue

import numpy as np
import pytest

from game.camera import capture
from game.camera.faults import CameraError, Fault
from game.camera.sources import DeviceSource, parse_source
from inference.errors import InputError
from tests.camera.videos import step_of, write_steps


def fault_of(action):
    with pytest.raises(CameraError) as caught:
        action()
    return caught.value.fault


def test_video_follows_the_clock_and_skips_what_was_missed(tmp_path):
    feed = parse_source(write_steps(tmp_path / "café 1.mp4")).open()
    shown = [feed.read(time_s) for time_s in (5.0, 5.1, 5.75)]
    assert [step_of(frame) for frame, _ in shown] == [0, 1, 7]
    assert [due_s for _, due_s in shown] == pytest.approx([5.1, 5.2, 5.8])
    assert fault_of(lambda: feed.read(6.0)) is Fault.ENDED


def test_looped_video_starts_again(tmp_path):
    feed = parse_source(write_steps(tmp_path / "a.mp4"), loop=True).open()
    assert [step_of(feed.read(time_s)[0]) for time_s in (0, 0.9, 1.0, 2.3)] == [0, 9, 0, 3]


@pytest.mark.parametrize(
    ("name", "content"), [("a.mp4", b""), ("a.mp4", b"x" * 99), ("a.txt", b"hi\n" * 999)]
)
def test_a_file_that_is_no_video_is_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: not a video"):
        parse_source(tmp_path / name)


def test_numbers_are_devices_and_missing_files_are_refused():
    assert parse_source("2") == parse_source(2) == DeviceSource(2)
    with pytest.raises(InputError, match="-1: no such video"):
        parse_source(-1)


class FakeDevice:
    def __init__(self):
        self.opened = True
        self.frames = queue.Queue()
        self.handed_over = queue.Queue()

    def isOpened(self):
        return self.opened

    def set(self, *_):
        pass

    def read(self):
        self.handed_over.put(None)
        level = self.frames.get(timeout=30)
        if level is None:
            self.frames.put(None)
        return level is not None, np.full((2, 2, 3), level or 0, np.uint8)

    def release(self):
        self.opened = False


@pytest.fixture
def device(monkeypatch):
    fake = FakeDevice()
    monkeypatch.setattr(capture.cv2, "VideoCapture", lambda _: fake)
    monkeypatch.setattr(capture, "_FAILED_READ_PAUSE_S", 0)
    yield fake
    fake.frames.put(None)


def test_device_keeps_only_the_newest_frame_and_is_released_when_unplugged(device):
    feed = DeviceSource(0).open()
    for level in (1, 2, 3):
        device.frames.put(level)
    for _ in range(4):
        device.handed_over.get(timeout=30)
    assert feed.read(0)[0].max() == 3
    device.frames.put(None)
    assert fault_of(lambda: feed.read(1)) is Fault.UNPLUGGED
    assert not device.opened


def test_device_that_opens_but_never_delivers_is_busy(device):
    device.frames.put(None)
    assert fault_of(lambda: DeviceSource(0).open().read(0)) is Fault.BUSY


def test_device_that_stays_closed_says_why(device, tmp_path, monkeypatch):
    device.opened = False
    source = DeviceSource(str(tmp_path / "video0"))
    monkeypatch.setattr(capture.sys, "platform", "linux")
    assert fault_of(source.open) is Fault.MISSING
    (tmp_path / "video0").touch()
    assert fault_of(source.open) is Fault.BUSY
    monkeypatch.setattr(capture.os, "access", lambda *_: False)
    assert fault_of(source.open) is Fault.DENIED
    monkeypatch.setattr(capture.sys, "platform", "darwin")
    assert fault_of(source.open) is Fault.MISSING_OR_DENIED
