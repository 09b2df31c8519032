import csv
from dataclasses import replace

import numpy as np
import pytest

from game.clips import SheetOptions, load_clip
from game.clips.compass import COMPASS, vector
from game.textures import Crowd, analyse
from game.textures.controllers import CONTROLLERS
from game.textures.drawn.gaits import find_gaits
from game.textures.drawn.roles import IDLE, RUN
from game.textures.feel import Feel
from tests.shared_data import DATA, needs_shared
from tests.textures.characters import FOUR_WAYS, TICK_S, character, steer


@pytest.fixture(scope="module")
def hero():
    return character(FOUR_WAYS)


def placed(texture, controller="lookahead", **feel):
    crowd = Crowd(texture, 1, controller, feel=Feel(**feel))
    crowd.positions[:] = 0
    return crowd


@pytest.mark.parametrize("controller", CONTROLLERS)
@pytest.mark.parametrize(
    ("way", "tag", "mirrored"),
    [((0, -1), "walk_up", False), ((0, 1), "walk_down", False), ((-1, 0), "walk_right", True)],
)
def test_it_walks_upright_and_idles_facing_the_way_it_went(hero, controller, way, tag, mirrored):
    crowd = placed(hero, controller, view="top")
    assert steer(crowd, np.multiply(way, 60), 2) == [tag]
    assert crowd.playback.state.gait[0] == IDLE and crowd.frames[0] in hero.tags[tag]
    assert crowd.mirrored[0] == mirrored and crowd.angles_deg[0] == 0
    assert crowd.directions[0] == pytest.approx(way)


@pytest.mark.parametrize("controller", ["lookahead", "angle"])
def test_a_shaky_diagonal_does_not_flicker(hero, controller):
    crowd, rng, ways = placed(hero, controller), np.random.default_rng(0), set()
    for _ in range(180):
        crowd.step(crowd.positions[0] + 200 + rng.uniform(-25, 25, 2), TICK_S)
        ways.add(int(crowd.locomotion.way[0]))
    assert len(ways) == 1


def test_a_turn_keeps_the_phase_of_the_step_in_a_longer_cycle(hero):
    crowd = placed(hero, "angle")
    steer(crowd, (0, -500), 0.3)
    while crowd.frames[0] == hero.tags["walk_up"][2]:
        crowd.step((0, -500), TICK_S)
    while crowd.frames[0] != hero.tags["walk_up"][2]:
        crowd.step((0, -500), TICK_S)
    crowd.step((500, 0), TICK_S)
    assert crowd.frames[0] == hero.tags["walk_right"][4]


def test_an_action_is_played_the_way_that_the_sprite_faces(hero):
    crowd = placed(hero)
    steer(crowd, (-60, 0), 2)
    crowd.play("attack")
    assert crowd.frames[0] == hero.tags["attack_right"][0] and crowd.mirrored[0]
    crowd.play("attack_up")
    assert steer(crowd, None, 1) == ["attack_up", "walk_up"]


@pytest.mark.parametrize(
    ("tags", "points"),
    [
        ("front back left", "E S W N"),
        ("run-NE run-SE", "SE SW NW NE"),
        ("run run_left idle", "E W"),
        ("walk_up walk_down walk_side idle", "E S W N"),
        ("run jump_up jump_down", ""),
        ("walk walk_back", ""),
        ("run ladder_up ladder_down", ""),
    ],
)
def test_directions_come_from_the_names_of_the_moving_tags(hero, tags, points):
    named = {tag: [number] for number, tag in enumerate(tags.split())}
    texture = replace(hero, tags=named, strides=dict.fromkeys([*named, ""], hero.strides[""]))
    assert find_gaits(texture, Feel()).points == tuple(points.split())


_GIVEN = {
    "lpc_walkcycle_male.png": SheetOptions(layout="lpc"),
    "$gingerbread_man.png": SheetOptions(layout="rpgmaker"),
    "stendhal_death.png": SheetOptions(layout="rpgmaker2000"),
    "bat_fullsheet.png": SheetOptions(directions="S,W,E,N"),
    "ninja_adventure_1.png": SheetOptions(directions="S,N,W,E"),
    "flare_skeleton.png": SheetOptions(layout="flare"),
    "godot_goblin.png": SheetOptions(directions="S,SW,W,NW,N,NE,E,SE"),
    "browserquest_clotharmor.png": SheetOptions(directions="E,N,S"),
    "bevy_player.aseprite": SheetOptions(),
}


@needs_shared
@pytest.mark.parametrize("name", _GIVEN)
def test_real_sheets_show_the_right_cells_each_way(name):
    folder = DATA / "clips" / "directional"
    with (folder / "expected.csv").open(encoding="utf-8") as file:
        row = next(row for row in csv.DictReader(file) if row["file"] == name)
    texture = analyse(load_clip(folder / name, _GIVEN[name]))
    points = [point for point in COMPASS if row[point] or point == "W"]
    crowd = Crowd(texture, len(points))
    crowd.positions[:] = np.arange(len(points))[:, None] * 1e4
    targets, shown = crowd.positions + [(3e3 * vector(p).real, 3e3 * vector(p).imag) for p in points], []
    for _ in range(120):
        crowd.step(targets, 1 / 50)
        shown.append(crowd.frames)
    assert (crowd.playback.state.gait == RUN).all()
    for point, frames, mirrored in zip(points, np.array(shown).T, crowd.mirrored, strict=True):
        assert set(frames) == set(map(int, (row[point] or row["E"]).split())) and mirrored != bool(row[point])
