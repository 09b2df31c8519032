"""Relaxed, the size and speed of targets, and the report of a round's looks."""

import csv
import math

import numpy as np
import pytest

from game.games.look_log import LookLog
from game.games.pond.game import cast_koi
from game.games.pond.round import PondRound
from game.games.reach.round import ReachRound
from game.games.rules import Moment, Terms

TICK_S = 1 / 30
ROUNDS = {"pond": lambda terms: PondRound(cast_koi(), terms), "reach": ReachRound}


def steps(playing, place, seconds):
    return [moment for _ in range(round(seconds / TICK_S)) for moment in playing.step(place(), TICK_S)]


@pytest.mark.parametrize("name", ROUNDS)
def test_in_a_relaxed_round_nothing_expires_or_punishes(name):
    playing = ROUNDS[name](Terms(math.inf, relaxed=True))
    moments = steps(playing, playing.aim, 16) + steps(playing, lambda: None, 4)
    waiting = np.array(playing.prizes())
    moments += steps(playing, lambda: None, 12)
    assert playing.score > 60 and not playing.over and "miss" not in {moment.kind for moment in moments}
    assert np.array_equal(playing.prizes()[: len(waiting)], waiting)


@pytest.mark.parametrize(("size", "caught"), [(1, False), (2, True)])
def test_a_larger_target_takes_a_wider_look(size, caught):
    playing = ReachRound(Terms(size=size))
    beside = np.add(playing.aim(), (0, 130))
    steps(playing, lambda: beside, 3)
    assert (playing.score > 0) == caught


def test_slower_targets_last_longer():
    assert Terms(speed=0.5).life_s(4) == 8


def test_the_log_times_each_look_and_writes_a_table(tmp_path):
    log, prizes = LookLog(np.array([80, 80])), [np.array([960.0, 360]), np.array([100.0, 100])]
    for tick in range(90):
        caught = [Moment("catch", (960, 360), 1)] if tick == 80 else []
        log.note(tick * TICK_S, (940, 360) if tick >= 45 else (400, 600), prizes, caught)
    assert len(log.targets) == 2 and log.waits_s == [pytest.approx(1.5, abs=0.07)]
    log.write_csv(tmp_path / "looks.csv")
    with (tmp_path / "looks.csv").open() as table:
        rows = [row for row in csv.DictReader(table) if row["event"] != "look"]
    assert [row["event"] for row in rows] == ["target shown", "target shown", "target looked at", "catch"]
    assert (rows[2]["x"], rows[2]["y"]) == ("0.750", "0.500")
