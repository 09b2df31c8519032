"""A feel file of version 1 goes on naming the pictures that it was saved for."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from game.clips import load_clip
from game.textures.feel import feel_path, load_feel, update_feel

GAPS = ["##.###", "######", "#.####"]
LPC = ["#" * count + "." * (13 - count) for count in [7] * 4 + [8] * 4 + [9] * 4 + [6] * 4 + [13] * 4 + [6]]


def saved_sheet(folder, rows, version=1, **fields):
    """The red of each figure is its row, and the green its column."""
    image = Image.new("RGBA", (64 * len(rows[0]), 64 * len(rows)))
    for row, column in np.argwhere(np.array([list(row) for row in rows]) == "#").tolist():
        x, y = 64 * column, 64 * row
        ImageDraw.Draw(image).ellipse((x + 16, y + 8 + column % 3, x + 48, y + 58), (row, column, 200))
    image.save(path := folder / "hero.png")
    feel_path(path).write_text(json.dumps({"format": "gazeling-feel", "version": version, **fields}))
    return path


def cells_named(path):
    feel = load_feel(path)
    clip = load_clip(path, feel.sheet)
    frames = [*clip.tags.get(feel.run_tag or "run", []), *(frame for cut in feel.banned for frame in cut)]
    return [tuple(clip.frames[frame][32, 32, :2].tolist()) for frame in frames]


@pytest.mark.parametrize(
    ("rows", "fields", "cells"),
    [
        (GAPS, {"sheet": {"tags": {"run": "16-17"}}}, [(2, 4), (2, 5)]),
        (GAPS, {"sheet": {"tags": {"run": "3-4"}, "margin": "0"}}, [(0, 3), (0, 4)]),
        (GAPS, {"banned": [[3, 14]]}, [(0, 3), (2, 2)]),
        (LPC, {"sheet": {"tags": {"run": "61-62"}}, "banned": [[7, 28]]}, [(8, 1), (8, 2), (1, 0), (4, 0)]),
        (LPC, {"run_tag": "row 12"}, [(11, column) for column in range(9)]),
    ],
)
def test_frames_keep_their_pictures_also_once_it_is_saved_again(tmp_path, rows, fields, cells):
    path = saved_sheet(tmp_path, rows, **fields)
    assert cells_named(path) == cells
    feel = load_feel(path)
    update_feel(path, feel, replace(feel, speed=2))
    assert cells_named(path) == cells


@pytest.mark.parametrize(
    ("rows", "fields"),
    [(LPC, {"speed": 2}), (["######"], {"banned": [[0, 3]]}), (GAPS, {"version": 2, "banned": [[0, 3]]})],
)
def test_the_grid_is_still_detected_where_no_frame_would_move(tmp_path, rows, fields):
    assert not load_feel(saved_sheet(tmp_path, rows, **fields)).sheet.cuts


@pytest.mark.parametrize("fields", [{"banned": [[1, 5]]}, {"sheet": {"tags": {"run": "1-5"}}}])
def test_sprites_that_now_count_as_loose_stay_on_their_grid(tmp_path, fields):
    path, image = saved_sheet(tmp_path, ["#"], **fields), Image.new("RGBA", (6 * 67, 45))
    for column, shift in enumerate([2, 38, 10, 30, 1, 36]):
        ImageDraw.Draw(image).ellipse((67 * column + shift, 4, 67 * column + shift + 24, 40), "red")
    image.save(path)
    assert load_clip(path).layout.boxes
    assert load_clip(path, load_feel(path).sheet).layout.cuts == [
        (67 * n, 0, 67 * n + 67, 45) for n in range(6)
    ]


@pytest.mark.parametrize(("fields", "count"), [({"speed": 2}, 1), ({"sheet": {"tags": {"run": "0-2"}}}, 3)])
def test_a_sheet_that_is_now_unclear_opens_with_the_frames_that_were_named(
    tmp_path, monkeypatch, fields, count
):
    path = saved_sheet(tmp_path, ["#"], **fields)
    Image.new("RGBA", (141, 47), "red").save(path)
    monkeypatch.setattr("game.clips.formats.sheet.search._SURE", 2)
    assert len(load_clip(path, load_feel(path).sheet).frames) == count


def test_it_opens_without_its_sheet(tmp_path):
    path = saved_sheet(tmp_path, GAPS, banned=[[3, 14]])
    path.unlink()
    assert load_feel(path).banned == ((3, 14),)


@pytest.mark.parametrize("grid", [{}, {"cell": "64x64"}])
def test_the_faint_end_of_a_fade_is_still_a_frame(tmp_path, grid):
    path = saved_sheet(tmp_path, ["######"], sheet={"tags": {"run": "4-5"}, **grid})
    pixels = np.array(Image.open(path))
    pixels[:, -64:, 3] //= 50
    Image.fromarray(pixels).save(path)
    assert cells_named(path) == [(0, 4), (0, 5)]


def test_whole_numbers_may_be_written_with_a_point(tmp_path):
    fields = {"air_jumps": 1.0, "banned": [[1.0, 3.0]], "sheet": {"margin": 1.0}}
    feel = load_feel(saved_sheet(tmp_path, GAPS, 2.0, **fields))
    assert (feel.air_jumps, feel.banned, feel.sheet.margin) == (1, ((1, 3),), 1)
