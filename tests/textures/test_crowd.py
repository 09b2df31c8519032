import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from game.textures import Crowd, analyse, cache, shipped
from game.textures.controllers import CONTROLLERS
from game.textures.feel import Feel, feel_path, load_feel, save_feel
from game.textures.locomotion import school
from inference.support.errors import InputError
from tests.textures.footage import walker

ROOM = (1280, 720)


def settle(crowd, target, ticks=180):
    for _ in range(ticks):
        crowd.step(target, 1 / 60)
    return crowd.positions


@pytest.mark.parametrize("controller", CONTROLLERS)
def test_a_crowd_sent_into_a_corner_stays_on_screen_and_apart(controller):
    positions = settle(Crowd(shipped.koi(), 12, controller, room=ROOM), (0, 0), 420)
    assert (positions > 40).all() and positions[:, 0].mean() < 400
    assert pdist(positions).min() > 0.4 * shipped.koi().length_px


@pytest.mark.parametrize(("art", "scale"), [("koi", 1), ("koi", 0.16), ("walker", 0.5)])
def test_a_thousand_sprites_of_any_size_follow_the_target_and_bunch_round_it(art, scale):
    crowd = Crowd(shipped.koi() if art == "koi" else analyse(walker()), 1000, room=ROOM, scale=scale)
    positions = settle(crowd, (1000, 400), 240)
    assert np.hypot(*(positions.mean(axis=0) - (1000, 400))) < 80
    assert np.percentile(np.hypot(*(positions - (1000, 400)).T), 95) < 280
    assert np.percentile(pdist(positions), 0.1) > 5


@given(st.integers(2, 300), st.floats(4, 200), st.floats(20, 900), st.floats(20, 900))
def test_a_school_fits_its_room(count, body_px, width, height):
    places, apart = school.lattice(count, body_px, (width, height))
    assert len(places) == count and apart <= body_px
    assert np.ptp(places.real) <= width + 0.7 * apart and np.ptp(places.imag) <= height + 0.2 * apart
    assert pdist(np.column_stack([places.real, places.imag])).min() > 0.7 * apart


def test_each_sprite_may_have_its_own_target():
    targets = np.array([(100, 100), (900, 500), (500, 100)])
    assert np.abs(settle(Crowd(analyse(walker()), 3, "distance"), targets) - targets).max() < 5


def test_the_seed_decides_the_run():
    first, again, other = (settle(Crowd(shipped.koi(), 3, seed=seed), (200, 200), 60) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_sprites_join_and_leave():
    crowd = Crowd(shipped.koi(), 0, room=ROOM)
    crowd.add([(100, 100), (600, 300), (900, 500)])
    crowd.remove([1])
    assert crowd.positions.tolist() == [[100, 100], [900, 500]]


@pytest.mark.parametrize("targets", [(np.nan, 0), [(1, 2), (3, 4)], (1, 2, 3)])
def test_bad_targets_are_refused(targets):
    with pytest.raises(InputError, match="targets must be"):
        Crowd(shipped.koi()).step(targets, 1 / 60)


def test_analysis_reports_progress_and_is_then_cached():
    reports = []
    first = analyse(walker(), progress=lambda fraction, text: reports.append(fraction))
    assert reports == sorted(reports) and reports[-1] == 1
    again = analyse(walker(), progress=lambda fraction, text: pytest.fail("analysed twice"))
    assert np.array_equal(again.cutouts[3], first.cutouts[3]) and again.strides == first.strides


def test_a_damaged_cache_is_made_again(user_home):
    key = analyse(walker()).key
    (path,) = user_home.rglob("*.npz")
    path.write_bytes(path.read_bytes()[:500])
    assert cache.recall(key) is None and len(analyse(walker())) == 11 and cache.recall(key)


def test_feel_is_saved_beside_the_clip(tmp_path):
    feel = Feel("angle", speed=1.5, banned=((3, 9),), pivot_px=(2.0, -4.0), run_tag="sprint")
    save_feel(tmp_path / "hero.gif", feel)
    assert load_feel(tmp_path / "hero.gif") == feel and load_feel(tmp_path / "other.gif") == Feel()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('"speed": "fast"', "speed must be a finite number"),
        ('"sped": 2', "sped: no such setting; did you mean speed"),
        ('"banned": [1]', "banned"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, setting, message):
    feel_path(tmp_path / "hero.gif").write_text(f'{{"format": "gazeling-feel", "version": 1, {setting}}}')
    with pytest.raises(InputError, match=f"hero.gif.gazeling.json: .*{message}"):
        load_feel(tmp_path / "hero.gif")


def test_a_crowd_that_sets_off_together_falls_out_of_step():
    crowd = Crowd(analyse(walker()), 12, "angle")
    crowd.positions[:] = [(0, 1000 * row) for row in range(12)]
    crowd.cursor.frames[:] = crowd.cursor.frames[0]
    settle(crowd, crowd.positions + (1e5, 0), 600)
    assert len(set(crowd.frames)) >= 5
