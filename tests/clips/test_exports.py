import json
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence

from game.cli import main
from game.clips import Clip, load_clip
from game.clips.exports import export_clip
from game.clips.images import read_image
from game.clips.seamless_loop import best_loop
from inference.support.errors import InputError
from tests.clips.samples import same_frames, save, sheet_of, walker, walker_clip


@pytest.mark.parametrize("name", ["frames", "a.png", "a.APNG", "a.webp", "мой лист.json"])
def test_lossless_forms_read_back_the_same(tmp_path, name):
    clip = walker_clip()
    export_clip(clip, tmp_path / name)
    back = load_clip(tmp_path / name)
    assert same_frames(back, clip.frames)
    assert (back.durations_ms, back.tags) == (clip.durations_ms, clip.tags)


@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.webm"])
def test_lossy_forms_keep_timing_and_tags(tmp_path, name):
    clip = walker_clip()
    export_clip(clip, tmp_path / name)
    back = load_clip(tmp_path / name)
    assert (back.durations_ms, back.tags) == (clip.durations_ms, clip.tags)
    solid = clip.frames[5][..., 3] == 255
    assert np.abs(back.frames[5].astype(int) - clip.frames[5])[solid].mean() < 15


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp"])
def test_another_decoder_sees_the_same_frames(tmp_path, name):
    export_clip(Clip.from_frames(walker(4), 50), tmp_path / name)
    with Image.open(tmp_path / name) as image:
        frames = np.array([frame.convert("RGBA") for frame in ImageSequence.Iterator(image)])
    assert np.array_equal(frames * (frames[..., 3:] > 0), walker(4))


@pytest.mark.parametrize("name", ["a.webp", "a.json", "folder"])
def test_an_untimed_clip_is_exported_at_the_speed_it_plays(tmp_path, name):
    export_clip(Clip.from_frames(walker(6)), tmp_path / name)
    assert sum(load_clip(tmp_path / name).durations_ms) == 500


def test_a_sheet_keeps_its_marks_and_hitbox(tmp_path):
    clip = replace(walker_clip(), marks=((1, "hit"), (1, "step"), (3, "step")), hitbox=(4, 2, 20, 36))
    export_clip(clip, tmp_path / "a.json")
    back = load_clip(tmp_path / "a.json")
    assert (back.marks, back.hitbox) == (clip.marks, clip.hitbox)


def test_a_godot_resource_holds_each_tag_with_its_timing_and_pixels(tmp_path):
    clip = walker_clip()
    export_clip(clip, tmp_path / "hero.tres")
    text = (tmp_path / "hero.tres").read_text("utf-8")
    listed = re.sub(r'SubResource\("frame_(\d+)"\)', r"\1", text.split("animations = ")[1]).replace('&"', '"')
    animations = json.loads(listed)
    assert {each["name"]: [frame["texture"] for frame in each["frames"]] for each in animations} == clip.tags
    run = animations[0]
    assert [round(1000 * frame["duration"] / run["speed"]) for frame in run["frames"][:3]] == [40, 50, 120]
    (x, y, width, height), (left, top, across, down) = (
        json.loads(f"[{box}]") for box in re.findall(r"Rect2\((.*)\)", text)[:2]
    )
    piece = read_image(tmp_path / "hero.png")[y : y + height, x : x + width]
    assert np.array_equal(np.pad(piece, ((top, down - top), (left, across - left), (0, 0))), clip.frames[0])


def test_nothing_is_overwritten_without_force_and_the_source_never(tmp_path):
    sheet = save(tmp_path / "hero.png", sheet_of(walker(4), 4))
    before = sheet.read_bytes()
    with pytest.raises(InputError, match="hero.png: it already exists"):
        export_clip(walker_clip(), tmp_path / "hero.json")
    with pytest.raises(InputError, match="never overwritten"):
        export_clip(load_clip(sheet), tmp_path / "hero.json", force=True)
    assert list(tmp_path.iterdir()) == [sheet] and sheet.read_bytes() == before


def test_a_forced_folder_loses_its_old_frames_and_nothing_else(tmp_path):
    export_clip(walker_clip(), tmp_path / "out")
    (tmp_path / "out/notes.txt").write_text("mine")
    export_clip(Clip.from_frames(walker(2)), tmp_path / "out", force=True)
    assert same_frames(load_clip(tmp_path / "out"), walker(2))
    assert (tmp_path / "out/notes.txt").exists()


@pytest.mark.parametrize("name", ["frames", "a.gif", "a.mp4", "a.json"])
def test_a_failed_export_leaves_nothing(tmp_path, name):
    def fill_the_disk(fraction):
        if fraction > 0.5:
            raise OSError(28, "No space left on device")

    with pytest.raises(InputError, match=f"{name}.*No space left"):
        export_clip(walker_clip(), tmp_path / name, progress=fill_the_disk)
    assert not list(tmp_path.iterdir())


def swinging(positions):
    columns = np.arange(40)
    return Clip.from_frames(
        [np.tile(255 * np.exp(-((columns - x) ** 2) / 20), (8, 1)).astype(np.uint8) for x in positions], 100
    )


def test_the_best_loop_is_whole_swings_and_not_the_pause():
    swing = 20 + 12 * np.sin(2 * np.pi * np.arange(40) / 14)
    loop = best_loop(swinging([*[3] * 25, *swing, *np.linspace(30, 39, 9)]))
    assert loop.first >= 25
    assert (loop.last + 1 - loop.first) % 14 == 0
    assert loop.seam < 0.1


def test_convert_and_inspect_from_the_command_line(tmp_path, capsys):
    sheet, output = str(save(tmp_path / "s.png", sheet_of(walker(6), 3))), str(tmp_path / "run.gif")
    convert = ["convert", sheet, output, "--tag", "run=1-4", "--only", "run", "--fps", "25"]
    assert [main(convert), main(convert), main([*convert, "--force"])] == [0, 2, 0]
    assert "run.gif: it already exists" in capsys.readouterr().err
    assert main(["inspect", output, "--json"]) == 0
    expected = {
        "frames": 4,
        "width": 32,
        "height": 40,
        "durations_ms": [40] * 4,
        "tags": {"run": [0, 1, 2, 3]},
    }
    assert json.loads(capsys.readouterr().out).items() >= expected.items()
    assert main(["inspect", sheet, "--cell", "big"]) == 2
    assert '--cell "big"' in capsys.readouterr().err


def test_a_cycle_that_already_loops_is_its_own_best_loop():
    loop = best_loop(Clip.from_frames(walker(9)))
    assert (loop.first, loop.last) == (0, 8)
