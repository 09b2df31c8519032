import numpy as np
import pytest

from game.clips import Clip, load_clip
from game.textures import Crowd, analyse
from game.textures.analysis.transitions import probabilities
from game.textures.controllers import CONTROLLERS
from game.textures.feel import Feel
from game.textures.frame_distance import squared_distances
from tests.shared_data import DATA, needs_shared
from tests.textures.footage import pendulum


def played(texture, seconds, **options):
    """The frames shown, without repeats."""
    crowd, frames = Crowd(texture, **options), []
    for tick in range(seconds * 60):
        crowd.step((600 * (tick // 50 % 2) - 200, 100), 1 / 60)
        frames.append(crowd.frames[0])
    return np.array(frames)[np.diff(frames, prepend=-1) != 0]


def reversals_mid_swing(places, frames):
    """`places` is the pendulum's place in each frame of the clip."""
    speeds = np.gradient(places)
    swinging = np.abs(speeds) > 0.4 * np.abs(speeds).max()
    before, after = frames[:-1], frames[1:]
    return int((swinging[before] & swinging[after] & (speeds[before] * speeds[after] < 0)).sum())


def test_the_gram_matrix_gives_l2_distances():
    rows = np.random.default_rng(0).normal(size=(6, 20)).astype(np.float32)
    assert np.allclose(squared_distances(rows, rows), ((rows[:, None] - rows) ** 2).sum(axis=2), atol=1e-3)


def test_no_option_leads_to_a_dead_end(bug):
    graph = bug[0].graph
    options = graph.options[graph.alive]
    assert graph.alive.mean() > 0.5
    assert (options >= 0).any(axis=1).all() and graph.alive[options[options >= 0]].all()
    assert np.allclose(graph.probabilities[graph.alive].sum(axis=1), 1, atol=1e-4)


def test_of_two_equally_smooth_cuts_the_one_that_leads_to_a_rough_cut_is_less_likely():
    # From 0, frames 1 and 2 cost the same, but the only way on from 2 is rough.
    options, costs = np.array([[1, 2], [0, -1], [0, -1]]), np.array([[1.0, 1.0], [0.0, 0.0], [3.0, 0.0]])
    smooth, doomed = probabilities(options, costs, sigma=1.0)[0]
    assert doomed / smooth == pytest.approx(np.exp(-3), rel=0.05)


def test_the_true_next_frame_is_the_likeliest(bug):
    graph = bug[0].graph
    assert (graph.probabilities[graph.alive].argmax(axis=1) == 0).mean() > 0.8


@pytest.mark.parametrize("controller", CONTROLLERS)
def test_a_pendulum_never_reverses_mid_swing(controller):
    texture = analyse(pendulum())
    frames = played(texture, 20, controller=controller)
    assert texture.kind == "loop" and (np.diff(frames) != 1).sum() >= 8
    assert reversals_mid_swing(np.sin(2 * np.pi * np.arange(75) / 24), frames) == 0


def test_motion_centroids_follow_the_change():
    centroids = analyse(pendulum()).track.motion_centroids
    assert np.corrcoef(centroids[1:, 0], np.sin(2 * np.pi * np.arange(0.5, 74) / 24))[0, 1] > 0.9


def test_a_banned_cut_is_never_made():
    texture = analyse(pendulum())
    frames = played(texture, 20)
    cuts = tuple({(int(a), int(b)) for a, b in zip(frames, frames[1:], strict=False) if b != a + 1})[:4]
    frames = played(texture, 20, feel=Feel(banned=cuts))
    assert len(cuts) == 4 and not set(cuts) & set(zip(frames.tolist(), frames[1:].tolist(), strict=False))


@pytest.mark.parametrize("count", [2, 3, 5])
def test_a_very_short_clip_plays_on(count):
    frames = played(analyse(Clip.from_frames(pendulum(count, period=5).frames, 50)), 2)
    assert len(frames) > 30


@needs_shared
@pytest.mark.parametrize("controller", CONTROLLERS)
def test_the_real_clock_never_reverses_mid_swing(controller):
    clip = load_clip(DATA / "clips" / "clock.mpg")
    bob = np.array([frame[130:185, 70:150, :3].mean(axis=2) for frame in clip.frames])
    weights = np.maximum(bob - 90, 0).sum(axis=1)
    places = weights @ np.arange(80) / weights.sum(axis=1)
    frames = played(analyse(clip), 20, controller=controller)
    assert len(set(frames)) > 20 and reversals_mid_swing(places, frames) == 0


@needs_shared
def test_the_candle_burns_on_without_repeating_one_loop():
    texture = analyse(load_clip(DATA / "clips" / "candle"))
    frames = played(texture, 60)
    cuts = {(a, b) for a, b in zip(frames, frames[1:], strict=False) if b != a + 1}
    assert texture.kind == "loop" and len(cuts) >= 8 and len(set(frames)) > 70
