import itertools
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from gdtoolkit.parser import parser
from PIL import Image

from game.cli import main
from game.clips import load_clip
from game.clips.exports import export_clip
from game.clips.tag_ranges import played_once, repeated, repeats_of
from game.textures import Crowd, shipped
from game.textures.controllers import CONTROLLERS
from game.textures.feel import Feel, save_feel
from game.textures.godot.scene import write_scene
from game.textures.inbetweens import baking
from game.textures.inbetweens.generated import Picture
from tests.textures import godot_trial
from tests.textures.characters import FOUR_WAYS, SIDE_VIEW, character, character_clip

ROOM = (420, 300)


def export(path, texture, feel):
    return write_scene(path, texture, feel, lambda fraction, text: None)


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


@pytest.mark.skipif(not godot_trial.GODOT, reason="godot3-server is not installed")
def test_the_script_follows_a_pointer_as_the_lab_does(tmp_path):
    side, ways = character(SIDE_VIEW | {"turn": 2}), character(FOUR_WAYS)
    kinds = [(side, "free"), (replace(side, view="top"), "free"), (ways, "free"), (side, "ground")]
    trials, expected = [], []
    for number, ((texture, motion), controller) in enumerate(itertools.product(kinds, CONTROLLERS)):
        feel = Feel(controller, 2.0, 0.7, transitions="cut", motion=motion, travel=1.3, jump_height=1.5)
        scene = export(tmp_path / f"hero{number}.tscn", texture, feel)[0]
        crowd, targets = (
            Crowd(texture, feel=feel, room=ROOM, scale=1.25),
            godot_trial.pointer_path(ROOM, 5, number),
        )
        trials.append(godot_trial.trial(scene, crowd, targets))
        expected.append(godot_trial.path_in_the_lab(crowd, targets))
    for ours, theirs in zip(expected, godot_trial.paths_in_godot(tmp_path, trials), strict=True):
        assert np.ptp(ours[:, :2], axis=0).max() > 40 and np.abs(ours - theirs)[:, :3].max() < 0.5


def test_a_scene_holds_the_tuned_values_and_its_scripts_parse_as_godot_4(hero):
    save_feel(hero, Feel(speed=2, motion="ground", jump_height=2.5, transitions="cut"))
    scene = hero.with_suffix(".tscn")
    assert main(["convert", str(hero), str(scene)]) == 0
    values = godot_trial.scene_values(scene)
    assert (values["run_speed"], values["on_ground"], values["jump_height"]) == ("120.0", "true", "2.5")
    sheet, node, steering = (
        hero.parent / name for name in re.findall(r'path="(.*?)"', scene.read_text("utf-8"))
    )
    assert (
        sheet.is_file()
        and parser.parse(node.read_text("utf-8"))
        and parser.parse(steering.read_text("utf-8"))
    )
    assert set(values) - {"script"} <= set(
        re.findall(r"^@export.* var (\w+)", node.read_text("utf-8"), re.MULTILINE)
    )
    assert animations(scene).items() >= {"run": (6, True), "fall": (2, False), "attack": (6, False)}.items()


def test_inbetweens_are_frames_of_the_scene(tmp_path, monkeypatch):
    white = Picture(np.full((40, 16, 4), 255, np.uint8), (-8, -20))
    monkeypatch.setattr(baking, "paint_gap", lambda *arguments: (white,))
    scene = export(tmp_path / "hero.tscn", character({"run": 4, "kick": 3}), Feel())[0]
    assert animations(scene).items() >= {"run": (8, True), "kick": (5, False)}.items()


def test_a_tags_name_stays_text_in_the_scene(tmp_path):
    scene = export(
        tmp_path / "a.b.tscn", character({"run": 2, '"]\n[node name="x': 1}), Feel(transitions="cut")
    )[0]
    assert re.findall(r'^\[node name="(.*?)"', scene.read_text("utf-8"), re.MULTILINE) == ["a_b", "Frames"]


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
