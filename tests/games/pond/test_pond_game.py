import numpy as np
import pytest

from game.games.cast import cast_texture
from game.games.lure import lured, ramp
from game.games.pond.game import LEAD, cast_koi
from game.games.pond.heron import Heron
from game.games.pond.round import Food, PondRound
from game.games.rules import GAZE_ERROR, Terms
from game.pointer.source import EXACT, Miss
from tests.benchmarks.player import compare
from tests.games.leads import run


def with_school(size):
    pond = PondRound(cast_koi(), Terms())
    for _ in range(size):
        pond.school.grow()
    return pond


def test_known_pace_of_our_koi_is_near_what_a_trial_measures():
    cast = cast_koi()
    assert cast_texture(cast.texture, LEAD, cast.feel).pace == pytest.approx(cast.pace, rel=0.25)


def test_first_food_waits_for_a_player_who_is_still_learning():
    pond = with_school(0)
    first = pond.foods[0]
    assert run(pond, 9, lambda: (200, 500)) == []
    assert pond.foods[0] is first and pond.heron is None


def test_a_meal_adds_a_fish_and_is_worth_more_to_a_larger_school():
    alone, many = with_school(0), with_school(6)
    for pond in (alone, many):
        run(pond, 6, until=lambda pond=pond: pond.meals)
    assert (alone.score, alone.school.size, many.score, many.school.size) == (10, 1, 40, 7)


def test_a_look_that_misses_feeds_only_when_the_tracker_is_that_rough():
    rough, exact = (PondRound(cast_koi(), Terms(error=error)) for error in (GAZE_ERROR, EXACT))
    for pond in (rough, exact):
        run(pond, 4, lambda: (830, 500), until=lambda pond=pond: pond.meals)
    assert (rough.meals, exact.meals) == (1, 0)


def test_a_blink_holds_the_course():
    pond = with_school(0)
    pond.step(pond.aim(), 1 / 60)
    run(pond, 5, lambda: None, until=lambda: pond.meals)
    assert pond.meals == 1


def test_heron_scares_off_half_of_a_school_that_stays_in_its_ring():
    pond = with_school(6)
    pond.heron = Heron(pond.school.head.copy(), 200, 0.2, 0)
    moments = run(pond, 1, lambda: (360, 400))
    assert [moment.kind for moment in moments] == ["miss"]
    assert pond.school.size == 3
    run(pond, 10, lambda: (360, 400), until=lambda: len(pond.school.young) == 3)
    assert len(pond.school.young) == len(pond.school.numbers) == 3


def test_keeping_clear_of_the_heron_scores():
    pond = with_school(4)
    pond.heron = Heron(np.array([1000.0, 200]), 120, 0.2, 0)
    run(pond, 0.5, lambda: (360, 400))
    assert (pond.school.size, pond.dodges, pond.score) == (4, 1, 20)


def test_heron_comes_after_the_first_level_and_later_ones_are_harder():
    herons = []
    for meals in (4, 24):
        pond = with_school(0)
        pond.meals = meals
        run(pond, 1.2, lambda: (360, 400))
        herons.append(pond.heron)
    assert herons[1].radius > herons[0].radius and herons[1].warning_s < herons[0].warning_s


def test_gaze_finishes_a_round_and_far_outscores_a_random_pointer():
    player, random = compare(lambda terms: PondRound(cast_koi(), terms), [0, 1], seconds=20)
    assert player > 3 * random


def test_jitter_between_two_prizes_keeps_the_chosen_one():
    left, right = (Food(np.array([x, 0.0]), 1) for x in (0, 340))
    look = np.array([175.0, 0])
    assert lured(look, [left, right], None, Terms(error=GAZE_ERROR)) is right
    assert lured(look, [left, right], left, Terms(error=GAZE_ERROR)) is left
    assert lured(look, [left, right], left, Terms(error=EXACT)) is None


def test_a_catch_is_an_ellipse_shaped_like_the_error():
    food, error = Food(np.zeros(2), 1), Miss(20, 90)
    assert lured(np.array([0.0, 200]), [food], None, Terms(error=error)) is food
    assert lured(np.array([200.0, 0]), [food], None, Terms(error=error)) is None


def test_ramp_starts_easy_and_never_passes_the_hardest():
    values = [ramp(level, 5, 2) for level in range(-1, 30)]
    assert values[:2] == [5, 5] and values == sorted(values, reverse=True) and values[-1] > 2
