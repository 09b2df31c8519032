import json

import numpy as np
import pytest
from PIL import Image

from game.character.project_file import save_project
from game.cli import main
from game.clips import load_clip
from inference.animation.keys import Project
from inference.animation.ready_animations import wave
from tests.clips.formats import aseprite_bytes as ase
from tests.puppet.drawings import figure, right_joints
from tests.puppet.samples import sample_path


def test_joints_are_in_the_pixels_of_a_photo_that_was_taken_sideways(tmp_path):
    image, true = figure("person")
    exif = Image.Exif()
    exif[0x0112] = 6
    image.resize((2100, 2800)).rotate(90, expand=True).save(tmp_path / "me.jpg", exif=exif)
    assert main(["rig", str(tmp_path / "me.jpg"), "-o", str(tmp_path / "me.puppet.json")]) == 0
    joints = json.loads((tmp_path / "me.puppet.json").read_text())["joints"]
    assert set(joints) == set(true)
    assert all(right_joints({name: complex(*point) / 3.5 for name, point in joints.items()}, true))


@pytest.mark.parametrize("name", ["me.ase", "me.pdf", "me.json"])
def test_contents_choose_the_reader_of_a_drawing(tmp_path, name):
    image, true = figure("person")
    image.save(tmp_path / name, "PNG")
    if name == "me.ase":
        chunks = [ase.layer(), ase.cel(0, np.asarray(image.convert("RGBA")))]
        (tmp_path / name).write_bytes(ase.sprite(image.size, [(100, chunks)]))
    assert main(["rig", str(tmp_path / name), "-o", str(tmp_path / "out.json")]) == 0
    assert set(json.loads((tmp_path / "out.json").read_text())["joints"]) == set(true)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("rig blank.png -o new.json", "blank.png: no figure"),
        ("rig blank.png -o old.json", "old.json: it already exists"),
        ("rig old.json -o old.json --force", "old.json: it is an input"),
        ("game reach --character gone.png --headless", "gone.png: no such file"),
        ("pose --character old.json --bake new.json", "old.json: not a Gazeling puppet file"),
        ("pose old.json --character blank.png --export-keys keys", "blank.png: a drawing is painted already"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (90, 60), "white").save("blank.png")
    (tmp_path / "old.json").write_text("{}")
    assert main(words.split()) == 2
    assert cause in (message := capsys.readouterr().err) and message.count("\n") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["blank.png", "old.json"]


@pytest.mark.parametrize(("name", "tags"), [("monster", ["wave"]), ("fish", ["wave", "swim"])])
def test_a_character_bakes_to_a_tagged_sheet(tmp_path, name, tags):
    save_project(tmp_path / "poses.json", Project({"wave": wave()}))
    options = [
        "--character",
        str(sample_path(name)),
        "--bake",
        str(tmp_path / "sheet.json"),
        "--height",
        "80",
    ]
    assert main(["pose", str(tmp_path / "poses.json"), *options]) == 0
    clip = load_clip(tmp_path / "sheet.json")
    assert sorted(clip.tags) == sorted(tags) and (clip.frames[0] != clip.frames[6]).any()
    assert np.ptp(np.nonzero(clip.frames[0][..., 3])[name == "fish"]) == pytest.approx(84, abs=6)


def test_an_avif_photo_is_rigged_whatever_it_is_called(tmp_path):
    image, true = figure("person")
    image.save(tmp_path / "me.jpg", "AVIF", speed=10)
    assert main(["rig", str(tmp_path / "me.jpg"), "-o", str(tmp_path / "me.puppet.json")]) == 0
    joints = json.loads((tmp_path / "me.puppet.json").read_text())["joints"]
    assert all(right_joints({name: complex(*point) for name, point in joints.items()}, true))


def test_the_editor_opens_on_a_picture_with_no_figure(tmp_path):
    Image.new("RGB", (90, 60), "white").save(tmp_path / "blank.png")
    assert main(["rig", str(tmp_path / "blank.png"), "--headless", "--seconds", "0.1"]) == 0
