import csv

import numpy as np
import pytest
from PIL import Image

from game.camera.messages import Setup
from game.camera.sources import VideoSource
from game.camera.station import Station
from game.cli import doctor, main
from tests.shared_data import DATA, needs_shared

pytestmark = needs_shared
FAULT = DATA / "faults" / "gaze-sideways-camera"


@pytest.mark.parametrize("rotation", ["auto", "90"])
def test_gaze_gives_a_sideways_cameras_pupils_in_its_own_pixels(rotation, capsys):
    assert main(["gaze", str(FAULT / "sideways.jpg"), "--camera-rotation", rotation]) == 0
    said = capsys.readouterr()
    (row,) = csv.DictReader(said.out.splitlines())
    pupils = [float(row[name]) for name in ("left_x", "left_y", "right_x", "right_y")]
    assert pupils == pytest.approx([220, 359, 220, 279], abs=2) and "turned by 90" in said.err


@pytest.mark.parametrize(("degrees", "rotation"), [(90, "auto"), (180, "auto"), (270, 270)])
def test_the_mirror_shows_a_turned_camera_upright(tmp_path, degrees, rotation):
    def report(path, rotation):
        return Station(Setup(VideoSource(path), "classic", rotation=rotation, previewing=True)).step(0.0)

    portrait = DATA / "gaze" / "bioid" / "img" / "BioID_0016.jpg"
    with Image.open(portrait) as picture:
        picture.rotate(degrees, expand=True).save(tmp_path / "turned.png")
    turned, upright = report(tmp_path / "turned.png", rotation), report(portrait, 0)
    assert turned.rotation == degrees and np.abs(turned.preview.astype(int) - upright.preview).mean() < 2
    assert turned.eyes.pupils == pytest.approx(upright.eyes.pupils, abs=1)


def test_doctor_names_the_rotation(monkeypatch, capsys):
    monkeypatch.setattr(doctor, "_packages", list)
    monkeypatch.setattr(doctor, "_display", list)
    main(["doctor", "--camera", str(FAULT / "sideways.jpg")])
    assert "--camera-rotation 90" in capsys.readouterr().out
