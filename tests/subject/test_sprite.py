"""From a hand-held clip to a sprite that walks."""

from dataclasses import replace

import numpy as np
import pytest

from game.clips import Clip, load_clip
from game.clips.subject.choice import SubjectChoice
from game.clips.subject.cutter import Cutter
from game.textures import Crowd, analyse
from game.textures.analysis.cached import texture_for
from game.textures.analysis.extraction import measured
from game.textures.analysis.filmed import Sighting, texture_of
from game.textures.analysis.matted import matted_clip
from game.textures.analysis.mattes import cropped
from game.textures.analysis.props import colour_roots, strays
from game.textures.analysis.triage import why_the_model
from game.textures.cutout_clip import cutout_clip
from game.textures.cutouts import pack
from game.textures.feel import Feel
from inference.subject.camera import CameraMotion
from inference.subject.marks import Mark
from tests.shared_data import DATA, needs_shared
from tests.subject.filming import BLUE, FRAME_MS, PERIOD, RED, STEP_PX, boxed, filmed, overlap

pytestmark = pytest.mark.usefixtures("network")
STRIDE_PX_S = STEP_PX * 1000 / FRAME_MS


def chosen(choice):
    return Feel(cutout="subject", subject=choice)


def walk_px_s(texture):
    return texture.track.velocities[texture.tags["walk"], 0].mean()


def quiet(fraction, text):
    pass


def test_a_followed_walker_is_found_unasked_and_walks_at_its_speed_over_the_ground():
    texture = analyse(filmed(shake_px=2.0)[0])
    assert (texture.cutout, texture.kind, texture.shortfall) == ("subject", "footage", "")
    assert len(texture.tags["walk"]) % PERIOD == 0
    assert walk_px_s(texture) == pytest.approx(STRIDE_PX_S, rel=0.06)
    crowd = Crowd(texture, room=(800, 300))
    for target, mirrored in (((200, 150), True), ((450, 150), False)):
        crowd.step(target, 0.5)
        assert crowd.mirrored[0] == mirrored
        for _ in range(5):
            crowd.step(target, 1)
        assert np.allclose(crowd.positions[0], target, atol=0.25 * texture.length_px)
        assert any(first <= crowd.frames[0] <= last for first, last in texture.side.rests)


def test_shake_and_zoom_are_taken_out_and_a_planted_foot_stays_put():
    clip, alphas = filmed(shake_px=2.0, zoom=1.35, parallax=1.3)
    texture = texture_for(clip, chosen(boxed(alphas)))
    frames = cutout_clip(texture).frames
    walk = texture.tags["walk"][:PERIOD]
    areas = [frame[..., 3].sum() / 255 for frame in frames]
    tops = [np.flatnonzero(frames[at][..., 3].max(axis=1) > 128)[0] for at in walk]
    assert max(areas) < 1.12 * min(areas) and np.ptp(tops) <= 2
    assert walk_px_s(texture) > 0
    soles = []
    for at in sorted((at for at in walk if 0 < at % PERIOD < PERIOD / 2), key=lambda at: at % PERIOD):
        hind = frames[at][:, : frames[at].shape[1] // 2, 3] > 128
        sole = np.flatnonzero(hind[np.flatnonzero(hind.any(axis=1))[-1] - 2]).mean()
        soles.append(sole + at % PERIOD * walk_px_s(texture) * FRAME_MS / 1000)
    assert len(soles) == 5 and np.ptp(soles) < STEP_PX


def test_frames_behind_a_post_or_over_the_edge_are_not_played():
    clip, alphas = filmed(post_at=7)
    texture = texture_for(clip, chosen(boxed(alphas)))
    assert np.flatnonzero(~texture.track.present).tolist() == [6, 7, 8] and min(texture.tags["walk"]) > 8
    clip, alphas = filmed(count=56, follows=0.0)
    texture = texture_for(clip, chosen(boxed(alphas, 30, (30, 55))))
    at_edge = [at for at, alpha in enumerate(alphas) if alpha[:, -1].max() > 0.5]
    assert at_edge and not texture.track.present[at_edge].any() and not texture.track.present[:30].any()
    assert min(texture.tags["walk"]) >= 30 and max(texture.tags["walk"]) < at_edge[0]


@pytest.mark.parametrize(("contact", "played"), [(0.3, 30), (0.6, 15)], ids=["a sole", "a flank"])
def test_a_sole_that_meets_the_edge_at_each_step_does_not_break_up_the_walk(contact, played):
    clip, alphas = filmed()
    cuts = [
        cropped(np.dstack([f[..., :3], np.uint8(255 * a)])) for f, a in zip(clip.frames, alphas, strict=True)
    ]
    contacts = ([0.0] * 5 + [contact] * 5) * 3
    found = {at: Sighting(pack(cut.rgba), measured(cut), 1.0, contacts[at]) for at, cut in enumerate(cuts)}
    assert texture_of(clip, "", found, CameraMotion.fixed(30), 1.0, "side").track.present.sum() == played


def test_a_frame_whose_mask_loses_a_part_is_not_played():
    clip, alphas = filmed()
    frames = [frame.copy() for frame in clip.frames]
    frames[12][:, :112] = (70, 80, 70, 255)
    texture = texture_for(Clip.from_frames(frames, FRAME_MS), chosen(boxed(alphas)))
    assert not texture.track.present[12] and texture.track.present.sum() > 25


def test_frames_in_which_the_mask_strays_to_other_colours_are_not_played():
    roots = np.array(
        [colour_roots(np.full((4, 4, 4), (*each, 255), np.uint8)) for each in [RED] * 5 + [BLUE] * 3]
    )
    assert strays(roots).tolist() == [False] * 5 + [True] * 3


def test_the_matte_is_soft_and_has_no_rim_of_background():
    clip, alphas = filmed(count=7)
    frames = matted_clip(clip, chosen(boxed(alphas, 3)), quiet).frames
    for frame, alpha in zip(frames, alphas, strict=True):
        assert overlap(frame[..., 3] > 127, alpha > 0.5) > 0.9
        rim = frame[(frame[..., 3] > 40) & (frame[..., 3] < 215)]
        assert len(rim) > 100 and np.abs(rim[:, :3] - np.array(RED)).mean() < 12


def test_a_box_picks_one_of_two_under_a_fixed_camera():
    clip, alphas = filmed(count=12, follows=0.0, rival=True)
    alpha = matted_clip(clip, chosen(boxed(alphas)), quiet).frames[11][..., 3]
    assert overlap(alpha > 127, alphas[11] > 0.5) > 0.9


@needs_shared
def test_a_man_who_fills_a_green_screen_is_not_taken_for_a_moving_camera():
    assert not why_the_model(Cutter(load_clip(DATA / "clips" / "greenscreen_man.mp4")))


def test_a_correction_holds_from_its_frame_on_and_earlier_frames_come_from_the_cache(network):
    clip, alphas = filmed(count=9, hat=True)
    choice = boxed(alphas)
    before = dict(Cutter(clip).masks(choice, quiet))
    looks = network.looks
    tagged = replace(clip, tags={"run": [0, 1]})
    after = dict(Cutter(tagged).masks(choice.with_mark(Mark(6, before[6].box, ((120.0, 52.0),))), quiet))
    assert network.looks - looks <= 3
    assert [after[at].area_px > 1.05 * before[at].area_px for at in range(9)] == [False] * 6 + [True] * 3


def test_a_damaged_cache_is_worked_out_again(user_home):
    clip, alphas = filmed(count=7)
    before = dict(Cutter(clip).masks(boxed(alphas), quiet))
    for path in user_home.glob("cache/subjects/*"):
        path.write_bytes(path.read_bytes()[:300])
    assert (dict(Cutter(clip).masks(boxed(alphas), quiet))[6].logits == before[6].logits).all()


@pytest.mark.parametrize("count", [1, 2, 8])
def test_a_subject_that_goes_nowhere_says_so(count):
    clip, alphas = filmed(count=7)
    texture = texture_for(Clip.from_frames([clip.frames[0]] * count, FRAME_MS), chosen(boxed(alphas)))
    assert (texture.side.moves, texture.shortfall) == ("sits", "no_gait") and "walk" not in texture.tags
    Crowd(texture).step((0, 0), 1)


def test_a_pan_over_an_empty_scene_and_an_empty_box_find_nothing():
    scene = np.tile(filmed(count=7)[0].frames[0][:50], (4, 2, 1))
    clip = Clip.from_frames([scene[:, 3 * at : 3 * at + 200] for at in range(12)], FRAME_MS)
    assert analyse(clip).shortfall == "unfound"
    with pytest.raises(ValueError, match="nothing stands out in frame 2's box"):
        texture_for(clip, chosen(SubjectChoice((Mark(2, (20.0, 20.0, 40.0, 40.0)),))))


def test_a_tagged_walk_replaces_the_one_found_and_a_top_view_is_footage():
    clip, alphas = filmed(count=56, follows=0.0)
    feel = chosen(boxed(alphas, 2, (2, 29)))
    texture = texture_for(replace(clip, tags={"walk": list(range(3, 27))}), feel)
    assert len(texture.tags["walk"]) == 2 * PERIOD and set(np.flatnonzero(texture.graph.alive)) <= set(
        range(3, 27)
    )
    assert walk_px_s(texture) == pytest.approx(STRIDE_PX_S, rel=0.06)
    texture = texture_for(clip, replace(feel, view="top"))
    assert texture.kind == "footage" and texture.track.cruise_px_s == pytest.approx(STRIDE_PX_S, rel=0.1)
    crowd = Crowd(texture)
    crowd.step((500, 500), 1)
    assert 2 <= crowd.frames[0] <= 29
