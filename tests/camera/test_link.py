"""The real worker process, with a stand-in camera that shows an empty room."""

import itertools
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from game.camera.faults import Fault
from game.camera.link import CameraLink
from inference.gaze.sight import Trouble
from tests.camera.stand_in import Director
from tests.camera.videos import write_steps
from tests.shared_data import ROOT

pytestmark = pytest.mark.windows


@pytest.fixture
def director(tmp_path):
    with closing(Director(tmp_path, rate_hz=10)) as made:
        yield made


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_each_fault_is_named_and_the_camera_is_picked_up_again(director, caplog):
    ticks = (n / 10 for n in itertools.count())

    def after(seconds, **cue):
        director.show(**cue)
        readings = [r for _ in range(round(10 * seconds)) for r in link.poll(next(ticks))]
        return link.fault, readings

    with closing(CameraLink(director.source, "classic", simulated_clock=True)) as link:
        link.start()
        link.set_up(previewing=True)
        assert after(0.2, fault="BUSY")[0] is Fault.BUSY
        fault, readings = after(1.1, room=True)
        assert fault is None and readings[-1].sight.trouble is Trouble.NO_FACE
        assert after(0.2, black=True)[0] is Fault.BLACK
        assert after(0.2, fault="UNPLUGGED")[0] is Fault.UNPLUGGED
        assert after(1.1, fault="MISSING")[0] is Fault.UNPLUGGED
        assert after(1.1, room=True)[0] is None
        first = link.pid
        assert after(0.2, crash=True)[0] is Fault.CRASHED
        assert "told to crash" in caplog.text
        fault, readings = after(0.6, room=True)
        assert fault is None and link.pid != first and link.restarts == 1
        preview = readings[-1].preview
        assert preview[:, -10:].mean() < preview[:, :10].mean(), (
            "the preview is mirrored and survives a restart"
        )


def test_a_hanging_camera_never_blocks_and_is_replaced(director):
    now_s = 0.0

    def polled():
        link.poll(0)
        return link.fault

    director.show(hang=True)
    with closing(CameraLink(director.source, "classic", wall_clock=lambda: now_s)) as link:
        link.start()
        now_s = 25.0
        assert polled() is Fault.OPENING and link.restarts == 0
        now_s = 100.0
        assert polled() is Fault.CRASHED
        director.show(room=True)
        now_s = 101.0
        wait_for(lambda: polled() is None)
        director.show(hang=True)

        def stalled():
            nonlocal now_s
            now_s += 1
            return polled() is Fault.STALLED

        wait_for(stalled)


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="reads /proc")
def test_an_unguarded_script_gets_readings_and_its_worker_dies_with_it(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import os, sys, time; sys.path.insert(0, {str(ROOT)!r})\n"
        "os.environ['PYGAME_HIDE_SUPPORT_PROMPT'] = '1'\n"
        "from game.pointer import GazePointer\n"
        "with GazePointer(sys.argv[1], 'classic', loop_camera=True) as gaze:\n"
        "    while gaze.position is None and gaze.sight is None: time.sleep(0.02)\n"
        "    print(gaze.link.pid, 'cv2' in sys.modules, gaze.status, flush=True)\n"
        "    time.sleep(600)\n"
    )
    with subprocess.Popen(
        [sys.executable, script, write_steps(tmp_path / "a.mp4")], stdout=subprocess.PIPE
    ) as game:
        try:
            pid, cv2_loaded, status = game.stdout.readline().decode().split(maxsplit=2)
        finally:
            game.kill()
    assert cv2_loaded == "False" and status.strip() in (Trouble.NO_FACE.message, Trouble.TOO_DARK.message)

    def gone():
        try:
            return ") Z " in Path(f"/proc/{pid}/stat").read_text()
        except OSError:
            return True

    wait_for(gone)
