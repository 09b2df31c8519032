import queue
import struct
import sys

import numpy as np
import pytest
from PIL import Image

from game.camera import capture
from game.camera.faults import CameraError, Fault
from game.camera.messages import Setup
from game.camera.sources import DeviceSource, parse_source
from game.camera.station import Station
from inference.support.errors import InputError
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


def test_video_needs_no_opencv_and_keeps_its_exact_rate(tmp_path, monkeypatch):
    monkeypatch.delattr(capture.cv2, "VideoCapture")
    feed, due_s = parse_source(write_steps(tmp_path / "a.mp4", rate_hz=30)).open(), 0.0
    for step in range(10):
        frame, due_s = feed.read(due_s)
        assert step_of(frame) == step and due_s == pytest.approx((step + 1) / 30)


@pytest.mark.parametrize("name", ["a.gif", "a.png"])
def test_a_picture_stands_for_the_camera_in_bgr(tmp_path, name):
    Image.new("RGB", (8, 6), (255, 0, 0)).save(tmp_path / name)
    frame, _ = parse_source(tmp_path / name).open().read(0.0)
    assert frame.shape == (6, 8, 3) and frame[0, 0].tolist() == [0, 0, 255]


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

    def grab(self):
        return True

    def read(self):
        """As OpenCV's over DirectShow, which reports a picture whether or not one came."""
        return True, self.retrieve()[1]

    def retrieve(self):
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
    monkeypatch.setattr(capture.cv2, "VideoCapture", lambda *_: fake)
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


def test_camera_held_by_another_program_is_busy_and_is_opened_again(device, monkeypatch):
    monkeypatch.setattr(capture, "_FAILING_S", -1)
    station = Station(Setup(DeviceSource(0), "classic"))
    device.frames.put(None)
    assert station.step(0.0).fault is Fault.BUSY
    assert not device.opened and device.handed_over.qsize() == 1
    device.__init__()
    device.frames.put(128)
    assert station.step(1.0).fault is None


@pytest.mark.skipif(sys.platform == "win32", reason="V4L2 is asked through fcntl")
@pytest.mark.parametrize(("flags", "fault"), [(0x04A00000, Fault.NO_PICTURES), (0x04200001, Fault.BUSY)])
def test_a_metadata_node_is_not_called_busy(device, tmp_path, monkeypatch, flags, fault):
    whole_camera = 0x84A00001
    answer = struct.pack("=16s32s32s6I", b"uvcvideo", b"Webcam", b"usb", 1, whole_camera, flags, 0, 0, 0)
    monkeypatch.setattr("fcntl.ioctl", lambda *_: answer)
    monkeypatch.setattr(capture.sys, "platform", "linux")
    device.opened = False
    (tmp_path / "video1").touch()
    assert fault_of(DeviceSource(str(tmp_path / "video1")).open) is fault
    assert capture.v4l2.describe(tmp_path / "video1")[0] == "Webcam"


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
