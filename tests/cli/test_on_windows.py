"""A short run of each command, in one process since imports take ten seconds under Wine."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from game.cli import _COMMANDS, doctor, main
from tests.camera.videos import write_steps
from tests.inbetween.art import ball
from tests.puppet.drawings import STYLES, figure
from tests.shared_data import ROOT, needs_face_models

pytestmark = [
    pytest.mark.windows,
    pytest.mark.skipif(sys.platform != "win32", reason="needs Windows or Wine"),
]

WINDOW = "--headless --size 640x360 --seconds 0.3 --screenshot out.png"
# A command's words, and the file that it writes or else something that it prints. Any other just opens its window.
RUNS = {
    "play": (f"walker.json {WINDOW}", "out.png"),
    "game": (f"pond {WINDOW}", "out.png"),
    "lab": (f"walker.json {WINDOW}", "out.png"),
    "pose": ("pins.json -o out.bvh", "out.bvh"),
    "rig": ("me.png -o out.puppet.json", "out.puppet.json"),
    "inbetween": ("a.png b.png --count 1 -o out.gif", "out.gif"),
    "inspect": ("room.mp4", "64x48"),
    "convert": ("walker.json out.json", "out.png"),
    "calibrate": (f"--camera room.mp4 --loop-camera {WINDOW}", "out.png"),
    "gaze": ("room.mp4 -o out.csv", "out.csv"),
    "booth": (f"--camera room.mp4 --loop-camera {WINDOW}", "out.png"),
    "models": ("--check", "iris_landmark"),
    "doctor": ("", "To look at"),
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "Zoë's 絵"
    folder.mkdir()
    monkeypatch.chdir(folder)
    for path in (ROOT / "assets" / "sprites").glob("walker.*"):
        (folder / path.name).write_bytes(path.read_bytes())
    write_steps(folder / "room.mp4")
    Image.fromarray(ball(30)).save(folder / "a.png")
    Image.fromarray(ball(40)).save(folder / "b.png")
    figure(STYLES[0])[0].save(folder / "me.png")
    (folder / "pins.json").write_text('{"l_ankle": [0.1, 0.07, 0], "r_wrist": [-0.4, 1.5, 0.1]}')
    return folder


@pytest.mark.parametrize(
    "command",
    [pytest.param(name, marks=[needs_face_models] if name == "models" else []) for name in _COMMANDS],
)
def test_the_command_gives_its_result(command, folder, monkeypatch, capfd):
    monkeypatch.setattr(doctor, "_PACKAGES", {"opencv-python-headless": "cv2"})
    words, result = RUNS.get(command, (WINDOW, "out.png"))
    assert main([command, *words.split()]) == 0
    assert (folder / result).is_file() or result in capfd.readouterr().out


def gazeling(words, **environment):
    command = [sys.executable, ROOT / "main.py", *words.split()]
    pipes = {"stdin": subprocess.DEVNULL, "capture_output": True}
    return subprocess.run(command, env=os.environ | environment, timeout=300, **pipes)


def test_a_missing_camera_gets_one_line_and_no_noise():
    done = gazeling("gaze 99 --tracker classic")
    lines = [line for line in done.stderr.splitlines() if not line.startswith(b"ALSA")]  # Wine's own
    assert done.returncode == 2 and len(lines) == 1 and b"The camera did not open" in lines[0]


def test_direct3d_9_draws_what_software_does(folder):
    words = "menu --headless --size 320x180 --seconds 0.1 --seed 1"
    screen = {"SDL_VIDEODRIVER": "windows", "SDL_RENDER_DRIVER": "direct3d"}
    if b"no graphics card" in gazeling(f"{words} --renderer gpu --screenshot gpu.png", **screen).stderr:
        pytest.skip("Direct3D 9 does not open here")
    assert main(f"{words} --renderer software --screenshot software.png".split()) == 0
    gpu, software = (np.array(Image.open(name), float) for name in ("gpu.png", "software.png"))
    assert np.abs(gpu - software).mean() < 6
