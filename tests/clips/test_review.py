"""Only accepted in-betweens leave Gazeling, and the engine follows the review."""

import json
from fractions import Fraction

import numpy as np
import pytest

from game.cli import main
from game.clips import Clip, load_clip
from game.clips.exports import export_clip
from game.clips.review import Draft, gap_name, review_path, save_gap
from game.textures import analyse
from game.textures.inbetweens.baking import bake
from tests.inbetween.art import ball, centre

KEYS = [ball(x, y) for x, y in ((34, 32), (40, 26), (46, 32), (40, 38))]
MENDED = ball(37, 29, colour=(10, 200, 30))


def reviewed(folder, frames=KEYS, tags=None):
    """The first gap is accepted, the second rejected, the third mended and waiting, and the last untouched."""
    export_clip(Clip.from_frames(frames, 100, tags or {"run": range(len(frames))}), folder / "hero.json")
    clip = load_clip(folder / "hero.json")
    for first, choice in enumerate(("accepted", "rejected", "waiting")):
        save_gap(clip, gap_name(*KEYS[first : first + 2]), {Fraction(1, 2): Draft(MENDED, choice)})
    return clip


def converted(clip, name, *options):
    assert main(["convert", str(clip.source), str(clip.source.with_name(name)), *options]) == 0
    return clip.source.with_name(name)


def test_an_export_holds_the_accepted_frames_and_counts_those_that_wait(tmp_path, capsys):
    out = load_clip(converted(reviewed(tmp_path), "out.json"))
    assert out.durations_ms == [50, 50, 100, 100, 100] and out.tags == {"run": [0, 1, 2, 3, 4]}
    assert all(map(np.array_equal, out.frames, [KEYS[0], MENDED, *KEYS[1:]]))
    assert "2 in-betweens await review" in capsys.readouterr().out


def test_on_twos_an_accepted_frame_takes_the_place_of_the_repeat(tmp_path):
    out = load_clip(converted(reviewed(tmp_path, [key for key in KEYS for _ in "ab"]), "out.json"))
    assert out.durations_ms == [100] * 8
    assert all(map(np.array_equal, out.frames, [KEYS[0], MENDED, KEYS[1], KEYS[1]]))


def test_a_choice_follows_its_keys_to_new_numbers_and_plays_both_ways(tmp_path):
    clip = reviewed(tmp_path, [ball(9), *KEYS], {"rest": [0], "swing": [1, 2, 3, 2]})
    out = load_clip(converted(clip, "out.json", "--only", "swing", "--cutouts"))
    assert [frame[..., 1].max() == 200 for frame in out.frames] == [False, True, False, False, False, True]


def test_a_godot_scene_has_no_frame_that_was_not_accepted(tmp_path, capsys):
    clip = reviewed(tmp_path)
    assert converted(clip, "a.tscn").read_text().count('type="AtlasTexture"') == 5
    review_path(clip.source).unlink()
    assert converted(clip, "b.tscn").read_text().count('type="AtlasTexture"') == 4
    assert "4 in-betweens await review" in capsys.readouterr().out


def test_the_engine_shows_mended_frames_in_place_and_holds_a_rejected_gap(tmp_path):
    texture = analyse(reviewed(tmp_path))
    pictures = bake(texture).pictures
    assert (1, 2) not in pictures and pictures[2, 3][0].rgba[..., 1].max() == 200 and (3, 0) in pictures
    (accepted,), key = pictures[0, 1], centre(texture.cutouts[0]) + texture.cutouts.corners[0]
    assert centre(accepted.rgba) + accepted.corner - key == pytest.approx([3, -3], abs=0.1)


def test_raising_the_rate_uses_the_review(tmp_path):
    assert main(["inbetween", str(reviewed(tmp_path).source), "-o", str(tmp_path / "out")]) == 0
    frames = load_clip(tmp_path / "out").frames
    assert np.array_equal(frames[1], MENDED) and np.array_equal(frames[3], KEYS[1])


@pytest.mark.parametrize(
    "gap", [{"3/2": {}}, {"1/2": {"choice": "accepted", "picture": "AAAA"}}, {"1/2": {"choice": "maybe"}}, 7]
)
def test_a_damaged_review_is_named_and_kept(gap, tmp_path, capsys):
    path = review_path(reviewed(tmp_path).source)
    path.write_text(text := json.dumps({**json.loads(path.read_text()), "gaps": {"a-b": gap}}))
    assert main(["convert", str(tmp_path / "hero.json"), str(tmp_path / "out.gif")]) == 2
    assert path.name in capsys.readouterr().err and path.read_text() == text
