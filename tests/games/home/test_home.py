import json
from functools import cache

import numpy as np
import pytest

from game.clips import Clip
from game.clips.exports import export_clip
from game.games.home import keeping
from game.games.home.habitat import SHORE_Y
from game.games.home.making import flipbook_of_drawing, flipbook_of_file
from game.games.river.progress import save_level
from game.menu.pond_drawing import open_home
from game.ui.widget import read
from inference.support.folders import data_dir
from tests.puppet.samples import sample
from tests.window.harness import app  # noqa: F401


@cache
def book(name):
    return flipbook_of_drawing(sample(name))


@pytest.fixture
def home(app):  # noqa: F811
    for name in ("fish", "girl"):
        keeping.keep(book(name))
    app.push(open_home(app))
    app.step()
    return app.scene


def look(home, place, seconds):
    for _ in range(round(60 * seconds)):
        point = place() if callable(place) else place
        home.app.pointer.move_to(home.habitat.view.to_px((point.real, point.imag)))
        home.app._tick()


def choose(home, *titles):
    for title in titles:
        next(tile for tile in home.ui.widgets if read(tile.title) == title).choose()


def test_swimmers_keep_to_the_water_and_walkers_to_the_bank_wherever_they_are_called(home):
    everyone = home.habitat.everyone
    for place in (640 + 0j, 640 + 720j):
        for _ in range(150):
            home.habitat.call(everyone, place)
            home.habitat.update(1 / 30)
        assert all((each.position.imag < SHORE_Y) == each.swims for each in everyone)
    assert {each.swims for each in home.habitat.creatures} == {True, False}


def test_koi_brought_home_from_the_river_live_here(app):  # noqa: F811
    save_level(1, frozenset({(1, 0), (2, 0)}))
    assert len(open_home(app).habitat.koi) == 5


def test_a_resting_look_brings_a_flower_and_then_food_that_is_eaten(home):
    look(home, 300 + 300j, 1.7)
    assert len(home.delights.blooms) == 1
    (food,) = home.delights.foods
    look(home, 900 + 640j, 5)
    assert food.age_s == np.inf


def test_a_creature_that_is_dwelt_on_comes_to_the_look(home):
    girl = next(each for each in home.habitat.creatures if not each.swims)
    look(home, lambda: girl.middle, 1.3)
    start = girl.position.real
    way = 1 if start < 640 else -1
    look(home, start + 500 * way + 100j, 3)
    assert (girl.position.real - start) * way > 150


def test_removing_can_be_undone_even_in_a_later_run(home):
    first = home.habitat.creatures[0].book
    home.back()
    choose(home, "Creatures", "Remove")
    assert first not in keeping.load_creatures() and len(home.habitat.creatures) == 1
    home.app.push(later := open_home(home.app))
    later.back()
    choose(later, "Creatures", "Undo")
    assert first in keeping.load_creatures() and len(later.habitat.creatures) == 2
    assert not keeping.any_removed()


def test_adding_the_same_drawing_again_makes_no_twin(home):
    home.add_drawing(sample("girl"))
    home.app.step(2)
    assert len(home.habitat.creatures) == len(keeping.load_creatures()) == 2


@pytest.mark.parametrize("damage", [{"sheet": "AAAA"}, {"sheet": 3}, {"frames": 0}, {"travelling": 99}])
def test_a_damaged_creature_is_set_aside_and_the_others_live_on(user_home, damage):
    keeping.keep(book("fish"))
    (path,) = (data_dir() / "home").glob("*.json")
    path.with_name("other.json").write_text(json.dumps(json.loads(path.read_text()) | damage))
    assert keeping.load_creatures() == [book("fish")]
    assert path.with_name("other.json.unreadable-1").exists()


def test_a_sheet_becomes_a_walker_that_needs_its_file_no_more(user_home, tmp_path):
    frames = [
        np.asarray(each.get_view("2")).T.copy().view(np.uint8) for each in book("robot").pictures()[:16]
    ]
    frames = [frame.reshape(len(frame), -1, 4) for frame in frames]
    export_clip(
        Clip.from_frames(frames, [66] * 16, {"walk": list(range(16))}, "robot"), tmp_path / "robot.json"
    )
    made = flipbook_of_file(tmp_path / "robot.json")
    assert not made.swims and made.travelling >= 7 and made.speed_px_s > 40
