import os
import subprocess
import sys
from unittest import mock

import pytest

from game.camera import capture
from game.camera.faults import CameraError
from tests.shared_data import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="nothing is hidden on Windows")

# Stands for macOS's runtime, which prints as the library is loaded.
NOISY_LOADING = """
import _imp, os, sys
load = _imp.create_dynamic
def noisy(spec):
    if spec.name.split(".")[0] in ("av", "cv2"):
        os.write(2, b"Class AVFFrameReceiver is implemented in both")
    return load(spec)
_imp.create_dynamic = noisy
real, sys.platform = sys.platform, "darwin"
import inference
sys.platform = real
import {}
print("heard", end="", file=sys.stderr)
"""


@pytest.mark.parametrize("order", ["av, cv2", "cv2, av"])
def test_on_macos_both_ffmpegs_load_without_a_warning(order):
    done = subprocess.run([sys.executable, "-c", NOISY_LOADING.format(order)], cwd=ROOT, capture_output=True)
    assert done.stderr == b"heard"


def test_a_camera_that_is_not_there_prints_nothing(monkeypatch, capfd):
    def open_noisily(device):
        os.write(2, b"OpenCV: camera failed to properly initialize!")
        return mock.Mock(isOpened=lambda: False)

    monkeypatch.setattr(capture.cv2, "VideoCapture", open_noisily)
    with pytest.raises(CameraError):
        capture.DeviceFeed(99)
    os.write(2, b"heard")
    assert capfd.readouterr().err == "heard"
