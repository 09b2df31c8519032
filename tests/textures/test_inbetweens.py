import numpy as np
import pytest

from game.clips import Clip
from game.textures import Crowd, analyse
from game.textures.inbetweens.baking import bake
from inference.inbetween import Inbetweener
from inference.inbetween.judge import fault
from tests.inbetween.art import ball, centre


@pytest.fixture
def texture():
    frames = [ball(40, 32), ball(40, 30), ball(44, 26), ball(38, 24)]
    return analyse(Clip.from_frames(frames, 80, {"idle": [0, 1], "run": [2, 3]}))


def test_slow_frames_and_changes_of_animation_are_painted_in_place_and_shown(texture):
    generated = bake(texture)
    assert {(2, 3), (3, 2), (1, 2)} <= generated.pictures.keys()
    (picture,) = generated.pictures[2, 3]
    ends = [centre(texture.cutouts[n]) + texture.cutouts.corners[n] for n in (2, 3)]
    assert centre(picture.rgba) + picture.corner == pytest.approx(np.mean(ends, 0), abs=1)
    crowd, shown = Crowd(texture), set()
    crowd.generated = generated
    for _ in range(60):
        crowd.step((5000, 0), 1 / 60)
        shown |= {(first, last) for first, last, which in zip(*crowd.painted(), strict=True) if which >= 0}
    assert (2, 3) in shown and any(first < 2 <= last for first, last in shown)


def test_a_second_bake_comes_from_the_cache_and_a_damaged_cache_is_baked_again(
    texture, user_home, monkeypatch
):
    def contents():
        return {
            pair: [(p.rgba.tobytes(), p.corner) for p in ps]
            for pair, ps in bake(texture, budget=3).pictures.items()
        }

    baked = contents()
    (stored,) = user_home.glob("cache/bridges/*.npz")
    stored.write_bytes(stored.read_bytes()[:200])
    assert baked and contents() == baked
    monkeypatch.delattr(Inbetweener, "between")
    assert contents() == baked


def test_the_judge_keeps_the_cut_over_a_bad_frame():
    first, good, last = ball(34), ball(40), ball(46)
    ghosts, maimed = (first / 2 + last / 2).astype(np.uint8), good.copy()
    maimed[36:] = 0
    assert fault(first, [good], last) is None
    assert "see-through" in fault(first, [ghosts], last)
    assert "vanishes" in fault(first, [maimed], last)
    assert "doubled" in fault(first, [np.maximum(first, last)], last)
    assert fault(first, [first], ball(46, colour=(20, 200, 90)))
