import json
import re

import pytest

from game.cli import main
from game.clips import Clip, SheetOptions, load_clip
from game.clips.tag_ranges import repeated, repeats_of
from game.textures import analyse
from game.textures.advice import unmatched_tags
from game.textures.drawn.rates import at_tuned_rates, tag_rates
from game.textures.drawn.roles import RUN, find_roles
from game.textures.feel import Feel, save_feel
from game.tools.lab.work import ExportOrder, export
from tests.clips.samples import same_frames, save, sheet_of, walker

FRAMES = walker(8) + walker(4, lean=1)
FEEL = Feel(sheet=SheetOptions(fps=10, tags=(("run", 0, 7), ("attack", 8, 11))), rates=(("attack", 2),))


@pytest.fixture
def hero(tmp_path):
    return save(tmp_path / "hero.png", sheet_of(FRAMES, 4))


def converted(hero, name, *options):
    assert main(["convert", str(hero), str(hero.with_name(name)), *options]) == 0
    return hero.with_name(name)


def test_an_untimed_sheets_json_says_how_fast_it_plays(hero):
    frames = json.loads(converted(hero, "a.json").read_text())["frames"]
    assert [frame["duration"] for frame in frames] == pytest.approx([1000 / 12] * 12, abs=1)


@pytest.mark.parametrize("name", ["a.json", "a.gif", "a.png", "a.webp", "a.mp4", "a.webm", "a"])
def test_a_tuned_rate_is_in_the_exports_timing(hero, name):
    save_feel(hero, FEEL)
    assert load_clip(converted(hero, name)).durations_ms == [100] * 8 + [50] * 4


def test_a_tuned_rate_reaches_godot_the_graph_and_one_tag_from_the_lab(hero):
    save_feel(hero, FEEL)
    assert re.findall(r'"speed": (.*)', converted(hero, "a.tres").read_text()) == ["10.0", "20.0"]
    assert json.loads(converted(hero, "a.graph.json").read_text())["rates"] == {"attack": 2}
    order = ExportOrder(hero.with_name("b.gif"), "gif", "attack")
    export(load_clip(hero, FEEL.sheet), None, FEEL, order, lambda *_: None)
    assert load_clip(order.path).durations_ms == [50] * 4


def test_a_fast_tag_is_never_so_short_that_a_browser_slows_it(hero):
    save_feel(hero, Feel(sheet=FEEL.sheet, rates=(("attack", 10),)))
    assert load_clip(converted(hero, "a.webp", "--only", "attack")).playback_ms.tolist() == [11] * 4


def test_tags_that_share_frames_keep_their_own_rates():
    clip = Clip.from_frames(FRAMES[:4], 100, {"attack": repeated([1, 2, 3, 2], 2), "run": [0, 1, 2, 3]})
    tuned = at_tuned_rates(clip, FEEL)
    assert (
        tuned.tags == {"attack": [4, 5, 6, 5], "run": [0, 1, 2, 3]} and repeats_of(tuned.tags["attack"]) == 2
    )
    assert tuned.durations_ms == [100] * 4 + [50] * 3 and same_frames(tuned, FRAMES[:4] + FRAMES[1:4])


def test_an_actions_rate_holds_in_each_direction():
    tags = {"walk_up": [0], "walk_left": [1], "attack_up": [2], "attack_left": [3]}
    assert tag_rates(Clip.from_frames(FRAMES[:4], 100, tags), FEEL) == {"attack_up": 2, "attack_left": 2}


@pytest.mark.parametrize(("drawn", "typed"), [("\u00e9lan", "e\u0301lan"), ("e\u0301lan", "\u00e9lan")])
def test_a_setting_finds_its_tag_however_an_accent_was_saved(drawn, typed):
    texture = analyse(Clip.from_frames(FRAMES, 100, {"run": range(8), drawn: range(8, 12)}))
    feel = Feel(run_tag=typed, rates=((typed, 2),))
    assert find_roles(texture, feel).names[RUN] == drawn and tag_rates(texture, feel) == {drawn: 2}
    assert not list(unmatched_tags(texture, feel))
