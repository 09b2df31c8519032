import numpy as np
import pytest
from PIL import Image

from game.cli import main
from game.clips import Clip, load_clip
from game.clips.exports import export_clip
from tests.inbetween.art import awkward_frames, ball, centre, sketch_of


@pytest.fixture(autouse=True)
def drawings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blank = np.full((64, 80), 255, np.uint8)
    pictures = {"a": ball(34), "b": ball(46), "small": ball(20, size=(50, 64)), "s": sketch_of(ball(40, 25))}
    for name, picture in {**pictures, "blank": blank}.items():
        Image.fromarray(picture).save(f"{name}.png")


def test_two_keys_and_a_sketch_make_an_animation_and_a_sheet(tmp_path):
    options = ["--sketches", "-", "s.png", "-", "-o", "out", "--compare", "sheet.png"]
    assert main(["inbetween", "a.png", "b.png", *options]) == 0
    frames = load_clip(tmp_path / "out").frames
    assert len(frames) == 5 and np.array_equal(frames[0], ball(34))
    assert centre(frames[2]) == pytest.approx([40, 25], abs=1)
    assert Image.open("sheet.png").height > 5 * 64


def test_a_clip_doubles_its_rate_and_keeps_its_length(tmp_path):
    export_clip(Clip.from_frames([ball(34), ball(40), ball(37, 27)], [100, 70, 90]), tmp_path / "loop.webp")
    assert main(["inbetween", "loop.webp", "--rate", "2", "-o", "smooth.png"]) == 0
    clip = load_clip(tmp_path / "smooth.png")
    assert clip.durations_ms == [50, 50, 35, 35, 45, 45]
    assert centre(clip.frames[5]) == pytest.approx([35.5, 29.5], abs=1)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("a.png small.png -o out", "a.png is 80x64 and small.png is 50x64"),
        ("a.png b.png --after small.png -o out", "a.png is 80x64 and small.png is 50x64"),
        ("a.png gone.png -o out", "gone.png"),
        ("a.png -o out", "a.png: it has one frame"),
        ("a.png b.png --sketches small.png -o out", "small.png is 50x64"),
        ("a.png b.png --sketches blank.png -o out", "blank.png: no lines"),
        ("a.png b.png -o b.png --force", "b.png: it is an input"),
        ("a.png b.png -o s.png", "already exists"),
        ("a.png b.png -o out --rate 2", "--rate goes with one clip"),
        ("a.png b.png -o out --count 0", "--count must"),
        ("a.png b.png -o out --times .7 .2", "--times must rise"),
        ("a.png b.png -o out.png --compare out.png", "another name"),
        ("a.png b.png -o out --model a.png", "a.png: not a readable ONNX model"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(line, words, tmp_path, capsys):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["inbetween", *line.split()]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert words in message
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_art_on_twos_moves_at_every_frame(tmp_path, capsys):
    export_clip(
        Clip.from_frames([ball(x, radius=8) for x in (15, 15, 31, 31, 47, 47, 63, 63)]), tmp_path / "twos"
    )
    assert main(["inbetween", "twos", "--fps", "24", "--rate", "2", "--loop", "no", "-o", "out"]) == 0
    places = [centre(frame)[0] for frame in load_clip(tmp_path / "out").frames]
    assert places == pytest.approx([*range(15, 64, 4), 63, 63, 63], abs=1)
    said = capsys.readouterr().out
    assert "twos" in said and "ketch" not in said


@pytest.mark.parametrize(
    ("ease", "places"), [("in", [15, 27.5, 45.5]), ("out", [30.5, 48.5, 61]), ("in-out", [19, 38, 57])]
)
def test_a_move_eases(ease, places, tmp_path):
    for name, x in (("left", 10), ("right", 66)):
        Image.fromarray(ball(x, radius=8)).save(f"{name}.png")
    assert main(["inbetween", "left.png", "right.png", "--ease", ease, "--no-keys", "-o", "out"]) == 0
    assert [centre(frame)[0] for frame in load_clip(tmp_path / "out").frames] == pytest.approx(places, abs=2)


def test_only_the_gaps_that_need_a_sketch_are_named(tmp_path, capsys):
    export_clip(Clip.from_frames(awkward_frames(), 80), tmp_path / "clip.png")
    assert main(["inbetween", "clip.png", "--loop", "no", "-o", "out"]) == 0
    said = capsys.readouterr().out
    assert "1-2" in said and "2-3" in said and "0-1" not in said
