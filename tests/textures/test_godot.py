import itertools
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from game.cli import main
from game.clips import SheetOptions, load_clip
from game.clips.exports import export_clip
from game.clips.tag_ranges import played_once, repeated, repeats_of
from game.textures import shipped
from game.textures.controllers import CONTROLLERS
from game.textures.feel import Feel, save_feel
from game.textures.godot.scene import write_scene
from game.textures.inbetweens.generated import Generated, Picture
from tests.textures import godot_trial
from tests.textures.characters import FOUR_WAYS, SIDE_VIEW, character, character_clip


def export(path, texture, feel):
    return write_scene(path, texture, feel)


def animations(path):
    """Each one's length, and whether it loops."""
    found = re.findall(
        r'"frames": \[(.*?)\],\n"loop": (\w+),\n"name": &"(.*?)",', path.read_text("utf-8"), re.DOTALL
    )
    return {name: (frames.count("texture"), loops == "true") for frames, loops, name in found}


@pytest.fixture
def hero(tmp_path):
    clip = character_clip(SIDE_VIEW)
    clip.tags.update(fall=repeated(clip.tags["fall"], 1), attack=repeated(clip.tags["attack"], 2))
    return export_clip(clip, tmp_path / "hero.json")[0]


in_godot = pytest.mark.skipif(not godot_trial.GODOT, reason="Godot 4 is not installed")


@in_godot
def test_godot_moves_and_raises_marks_as_the_lab_does(tmp_path):
    side, ways = (
        replace(texture, marks=tuple((frame, str(frame)) for frame in range(0, len(texture), 2)))
        for texture in (character(SIDE_VIEW | {"turn": 2}), character(FOUR_WAYS))
    )
    kinds = [(side, "free"), (replace(side, view="top"), "free"), (ways, "free"), (side, "ground")]
    trials, expected = [], []
    for number, ((texture, motion), controller) in enumerate(itertools.product(kinds, [*CONTROLLERS, None])):
        feel = Feel(
            controller or "angle", 2.0, 0.7, transitions="cut", motion=motion, travel=1.3, air_jumps=1
        )
        scene = export(tmp_path / f"hero{number}.tscn", texture, feel)[0]
        sprite = godot_trial.in_the_level(texture, feel, 1.25)
        ticks = (godot_trial.pointer_recording if controller else godot_trial.keys_recording)(
            5, number, "attack"
        )
        trials.append(godot_trial.trial(scene, sprite, 1.25, ticks))
        expected += godot_trial.runs_in_the_lab([sprite], [ticks])
    for (ours, marks), (theirs, their_marks) in zip(
        expected, godot_trial.runs_in_godot(tmp_path, trials), strict=True
    ):
        assert np.ptp(ours, axis=0).max() > 40 and np.abs(ours - theirs).max() < 1
        assert len(marks) > 5 and [name for _, name in marks] == [name for _, name in their_marks]


@in_godot
@pytest.mark.parametrize("motion", ["ground", "free"])
def test_godot_meets_walls_and_leaves_edges_exactly_where_the_lab_does(tmp_path, motion):
    texture, feel = character(SIDE_VIEW), Feel(speed=2, transitions="cut", motion=motion)
    scene = export(tmp_path / "hero.tscn", texture, feel)[0]
    recordings = [godot_trial.keys_recording(8, seed, "attack") for seed in range(12)]
    sprites = [godot_trial.in_the_level(texture, feel, 1.25) for _ in recordings]
    trials = [godot_trial.trial(scene, sprites[0], 1.25, ticks) for ticks in recordings]
    in_the_lab = godot_trial.runs_in_the_lab(sprites, recordings)
    for (ours, _), (theirs, _) in zip(in_the_lab, godot_trial.runs_in_godot(tmp_path, trials), strict=True):
        assert np.abs(ours - theirs).max() < 0.015


@in_godot
def test_a_fall_that_ends_exactly_on_the_floor_lands_on_the_same_tick_in_godot(tmp_path):
    texture = character(SIDE_VIEW)
    feel = Feel(transitions="cut", motion="ground", rise_s=0.25, fall_speed=1.5, top_fall_speed=24)
    scene = export(tmp_path / "hero.tscn", texture, feel)[0]
    sprite, ticks = godot_trial.in_the_level(texture, feel, 1), [{"target": (350, 60)}] * 300
    sprite.position = 350, 250
    ((theirs, _),) = godot_trial.runs_in_godot(tmp_path, [godot_trial.trial(scene, sprite, 1, ticks)])
    ((ours, _),) = godot_trial.runs_in_the_lab([sprite], [ticks])
    assert np.ptp(ours[100:, 1]) > 40 and np.abs(ours - theirs).max() < 0.1


@in_godot
def test_a_scene_stands_on_a_tile_map_reads_input_and_outlives_a_pause(tmp_path):
    export(tmp_path / "hero.tscn", character(SIDE_VIEW), Feel(speed=3, motion="ground", transitions="cut"))
    script = Path(__file__).with_name("godot_level.gd").read_text("utf-8")
    (seen,) = godot_trial.run_in_godot(tmp_path, script)
    assert seen["placed, with no bodies"] == [300, 100]
    assert seen["paused"] == [300, 100] and seen["after the pause"][0] > 310
    assert seen["on tiles"] == pytest.approx([40, 160 - 20], abs=0.1)
    assert seen["at the wall"] == pytest.approx([160 - 8, 160 - 20], abs=0.1)
    assert seen["jumping"][1] < 120 and seen["signals"] == ["landed", "landed", "attack"]


def test_a_scene_holds_the_tuned_values(hero):
    save_feel(hero, Feel(speed=2, motion="ground", jump_height=2.5, transitions="cut"))
    scene = hero.with_suffix(".tscn")
    assert main(["convert", str(hero), str(scene)]) == 0
    values = godot_trial.scene_values(scene)
    assert (values["run_speed"], values["on_ground"], values["jump_height"]) == ("120.0", "true", "2.5")
    assert all(
        (hero.parent / name).is_file() for name in re.findall(r'path="(.*?)"', scene.read_text("utf-8"))
    )
    scripts = "".join(path.read_text("utf-8") for path in hero.parent.glob("*.gd"))
    exported = re.findall(r"^@export.* var (\w+)", scripts, re.MULTILINE)
    assert set(values) - {"script", "collision_layer", "safe_margin"} <= set(exported)
    assert animations(scene).items() >= {"run": (6, True), "fall": (2, False), "attack": (6, False)}.items()


def test_accepted_inbetweens_are_frames_of_the_scene(tmp_path):
    white = Picture(np.full((40, 16, 4), 255, np.uint8), (-8, -20))
    accepted = Generated({(first, last): (white,) for first in range(9) for last in range(9)})
    scene = export(
        tmp_path / "hero.tscn", replace(character({"run": 4, "kick": 3}), accepted=accepted), Feel()
    )[0]
    assert animations(scene).items() >= {"run": (8, True), "kick": (5, False)}.items()


def test_a_tags_name_stays_text_in_the_scene(tmp_path):
    scene = export(
        tmp_path / "a.b.tscn", character({"run": 2, '"]\n[node name="x': 1}), Feel(transitions="cut")
    )[0]
    assert re.findall(r'^\[node name="(.*?)"', scene.read_text("utf-8"), re.MULTILINE) == [
        "a_b",
        "Hitbox",
        "Frames",
    ]


def test_footage_becomes_one_loop_at_about_its_cruising_speed(tmp_path):
    koi = shipped.koi()
    values = godot_trial.scene_values(export(tmp_path / "koi.tscn", koi, Feel())[0])
    assert (
        float(values["run_speed"]) == pytest.approx(koi.track.cruise_px_s, rel=0.4)
        and values["rotates"] == "true"
    )


def test_the_graph_carries_every_tuned_value(hero):
    feel = Feel(speed=2, travel=1.5, rates=(("attack", 2.0),), motion="ground", rise_s=0.5)
    save_feel(hero, feel)
    assert main(["convert", str(hero), str(graph := hero.with_suffix(".graph.json"))]) == 0
    fields = json.loads(graph.read_text("utf-8"))
    assert Feel.from_fields(fields["feel"]) == feel and fields["repeats"] == {"fall": 1, "attack": 2}
    assert fields["travel_px_s"] == 180 and fields["jump"]["height_px"] == 52


def test_a_repeat_count_stops_an_animation_in_sprite_frames(hero):
    export_clip(load_clip(hero), frames := hero.with_name("frames.tres"))
    assert animations(frames).items() >= {"run": (6, True), "fall": (2, False), "attack": (6, False)}.items()


@pytest.mark.parametrize("name", ["folder", "a.gif", "a.apng", "a.webp"])
def test_repeat_counts_read_back_from_an_export(hero, name):
    tags = load_clip(export_clip(load_clip(hero), hero.with_name(name))[0]).tags
    assert [repeats_of(tags[tag]) for tag in ("run", "fall", "attack")] == [0, 1, 2]


@pytest.mark.parametrize(("name", "once"), [("a.gif", None), ("a.apng", 1), ("a.webp", 1)])
def test_an_animation_of_one_counted_tag_stops(hero, name, once):
    for tag, plays in (("run", 0), ("attack", once)):
        assert main(["convert", str(hero), str(hero.with_name(name)), "--only", tag, "--force"]) == 0
        with Image.open(hero.with_name(name)) as animation:
            assert (animation.n_frames, animation.info.get("loop")) == (6, plays)


@pytest.mark.parametrize(
    ("times", "shown"), [(1, [0, 1, 2]), (2, [0, 1, 2, 1, 0]), (3, [0, 1, 2, 1, 0, 1, 2])]
)
def test_each_way_of_a_ping_pong_counts_as_a_repeat(times, shown):
    assert played_once(repeated([0, 1, 2, 1], times)) == shown


def test_marks_reach_a_sheet_of_one_tag_that_is_cut_out(hero):
    save_feel(hero, Feel(sheet=SheetOptions(marks=((3, "step"),)), rates=(("run", 2.0),)))
    out = hero.with_name("run.json")
    assert main(["convert", str(hero), str(out), "--only", "run", "--cutouts"]) == 0
    assert load_clip(out).marks == ((1, "step"),)
