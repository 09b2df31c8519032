import math

import numpy as np
import pytest

from game.cli import main
from game.games.pond.game import cast_koi
from game.games.river.game import RiverGame
from game.games.river.levels import BANK, COLUMNS, GATES, LEVELS, ROWS, Ways, cell_of, read_level
from game.games.river.progress import load_found, save_level
from game.games.river.round import RiverRound
from game.games.rules import Terms
from game.games.scene import GameScene
from game.ui.widget import read
from inference.support.folders import data_dir
from tests.window.harness import app  # noqa: F401

TICK_S = 1 / 50


def river(level, **terms):
    return RiverRound(cast_koi(RiverGame.koi_part), Terms(math.inf, **terms), level, {})


def look(river, place, seconds, until=lambda: False):
    """Returns whether `until` came true. With no `place`, it looks where the guide says."""
    for _ in range(round(seconds / TICK_S)):
        river.step(river.aim() if place is None else tuple(place), TICK_S)
        if until():
            return True
    return False


@pytest.mark.parametrize("level", range(1, LEVELS + 1))
def test_every_pool_has_a_calm_way_to_its_outlet_and_to_each_fish(level):
    for pool in read_level(level):
        assert len(pool.signs) == ROWS * COLUMNS and set(pool.signs) <= set("#.<>^vrIOHLGgSfs")
        (inlet,) = pool.places("I")
        calm, shut = Ways(pool.has(BANK), pool.flow), Ways(pool.has(BANK + GATES))
        assert all(
            calm.joins(inlet, place) and calm.joins(place, pool.outlet) for place in pool.places("fsOLS")
        )
        assert shut.joins(inlet, pool.outlet) != pool.has(GATES).any()
        assert pool.has(GATES).any() == any(shut.joins(inlet, lily) for lily in pool.places("L"))


def test_the_heron_catches_a_school_whose_player_looks_past_it_and_that_costs_seconds():
    stared = river(4)
    assert look(stared, stared.pool.outlet, 6, lambda: stared.fails)
    assert look(stared, stared.inlet, 2, lambda: not stared.ending) and stared.school.size == 3


def test_a_watched_heron_stands_still_and_can_be_passed():
    watched = river(4)
    (heron,) = watched.waders
    look(watched, heron.post, 3)
    assert (heron.position == heron.post).all()
    assert look(watched, None, 10, lambda: watched.pool_number) and not watched.fails


def test_in_relaxed_the_heron_never_strikes():
    relaxed = river(4, relaxed=True)
    assert look(relaxed, relaxed.pool.outlet, 10, lambda: relaxed.pool_number) and not relaxed.fails


def test_a_current_holds_back_a_school_that_is_sent_straight_at_it():
    stared = river(3)
    look(stared, stared.pool.outlet, 6)
    assert stared.school.head[0] < stared.pool.places("<")[:, 0].min() + 40


def test_the_young_go_round_a_current_as_their_leader_does():
    led = river(3)
    young, upstream = led.school.young, led.pool.has("<")
    assert look(led, None, 15, lambda: led.pool_number or upstream[cell_of(young.positions)].any())
    assert led.pool_number == 1


def test_any_level_that_was_reached_can_be_chosen_from_the_pause(app):  # noqa: F811
    def choose(title):
        tile = next(tile for tile in scene.ui.widgets if tile.title == title)
        tile.choose()
        return read(tile.enabled)

    save_level(1, frozenset())
    app.push(scene := GameScene(app, "river"))
    app.step()
    scene.back()
    choose("Levels")
    assert not choose("Earlier") and scene.round.level == 1
    app.step()
    assert not choose("Later") and scene.round.level == 2
    choose("Carry on")
    app.step()
    assert scene.round.time_s > 0


def test_a_snapping_gate_is_passed_by_leaving_the_school_at_the_stone():
    led = river(8)
    assert look(led, None, 10, lambda: led.is_through)
    assert math.dist(led.school.young.positions.mean(axis=0), led.pool.places("L")[0]) < 120
    assert look(led, None, 20, lambda: led.pool_number)


def test_shut_eyes_tell_the_school_to_stay_but_a_blink_does_not():
    led = river(1)
    for shut_s, stays in ((0.3, False), (1.0, True)):
        led.eyes_shut = True
        look(led, led.pool.outlet, shut_s)
        led.eyes_shut = False
        look(led, (900, 360), 1)
        assert (led.resting_place is not None) == stays
    look(led, (1000, 360), 3)
    assert led.school.head[0] - led.school.young.positions[:, 0].mean() > 400


def test_a_shy_fish_joins_a_look_beside_it_and_not_a_stare():
    led = river(7)
    shy = led.strays[0].position
    assert not look(led, shy, 6, lambda: led.score)
    assert look(led, shy + (0, 150), 4, lambda: led.score) and led.school.size == 4


def test_in_the_dark_the_koi_do_not_follow_a_far_light():
    led = river(9)
    look(led, led.pool.outlet, 3)
    assert led.school.head[0] < 250


def test_a_finished_level_is_saved_with_its_fish_and_the_next_run_goes_on_from_there(app, monkeypatch):  # noqa: F811
    last = read_level(1)[1]
    monkeypatch.setattr("game.games.river.round.read_level", lambda level: (last,))
    app.push(scene := GameScene(app, "river"))
    app.step()
    for _ in range(60):
        if scene.round.level == 1:
            app.pointer.move_to(np.divide(scene.round.aim(), 2))
            app._frame(20)
    assert load_found() == {1: {(0, 0)}}
    again = RiverGame()
    assert again.new_round(Terms()).level == 2 and again.new_round(Terms()).school.size == 4


def test_replaying_a_level_loses_no_fish_and_a_damaged_file_is_set_aside(user_home):
    save_level(2, frozenset({(0, 0)}))
    save_level(2, frozenset({(1, 0)}))
    assert load_found() == {2: {(0, 0), (1, 0)}}
    (data_dir() / "river.json").write_text('{"format": "gazeling-river", "version": 1, "levels": {"1": 3}}')
    assert load_found() == {} and (data_dir() / "river.json.unreadable-1").exists()


@pytest.mark.parametrize("words", ["river --level 13", "river --level 0", "pond --level 2"])
def test_a_level_that_does_not_exist_is_refused(words, capsys):
    assert main(["game", *words.split(), "--headless"]) == 2
    assert "--level" in capsys.readouterr().err
