"""With no options: whether a plain cut-out will do, and which subject is taken."""

import cv2
import numpy as np
import pytest

from game.clips import Clip, load_clip
from game.clips.exports import export_clip
from game.clips.subject.cutter import Cutter
from game.clips.subject.survey import survey
from game.textures import analyse
from game.textures.analysis.cached import texture_for
from game.textures.analysis.triage import why_the_model
from game.textures.feel import Feel
from inference.subject.masks import boxiness
from tests.shared_data import DATA, needs_shared
from tests.subject.filming import FRAME_MS, RED, boxed, filmed

DIAMOND = np.array([(-22, 0), (0, -18), (22, 0), (0, 18)])


def scene(backdrop, *things, count=40):
    """Diamonds, each of a colour and a height, that cross it."""
    frames = [backdrop.copy() for _ in range(count)]
    for at, frame in enumerate(frames):
        for colour, y in things:
            cv2.fillConvexPoly(frame, DIAMOND + (30 + 4 * at, y), colour, cv2.LINE_AA)
    return Clip.from_frames(frames, FRAME_MS)


def ground(colour, roughness):
    noise = cv2.resize(np.random.default_rng(0).normal(0, roughness, (80, 120)), (240, 160))
    return (np.array(colour) + noise[..., None]).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("backdrop", "things", "why"),
    [
        (ground((200, 190, 180), 8), [((30, 30, 30), 50)], ""),
        (ground((200, 190, 180), 8), [((30, 30, 30), 50), ((30, 30, 200), 110)], "scene"),
        (ground((40, 190, 60), 1.5), [((200, 40, 40), 50)], ""),
        (ground((60, 140, 40), 14), [((200, 40, 40), 50), ((240, 240, 240), 110)], "scene"),
    ],
    ids=["one thing on a floor", "two things", "a green screen", "a lawn"],
)
def test_a_plain_cut_out_must_prove_itself(backdrop, things, why):
    assert why_the_model(Cutter(scene(backdrop, *things))) == why


@pytest.mark.parametrize(("shadow", "why"), [(False, ""), (True, "scene")])
def test_a_large_subject_with_a_shadow_needs_the_model(shadow, why):
    frames = [ground((200, 190, 180), 8) for _ in range(40)]
    for at, frame in enumerate(frames):
        frame[60:100, 4 * at : 4 * at + 60] = 20
        if shadow:
            frame[100:112, 4 * at : 4 * at + 60] -= 65
    assert why_the_model(Cutter(Clip.from_frames(frames, FRAME_MS))) == why


def test_a_short_hand_held_clip_is_cut_out_by_the_model_or_left_whole(install):
    clip = filmed(count=7, shake_px=2.0)[0]
    texture = analyse(clip)
    assert (texture.cutout, texture.shortfall) == ("none", "no_model")
    install()
    assert analyse(clip).cutout == "subject"


@needs_shared
@pytest.mark.parametrize("name", ["clips/filmed/papillon.mp4", "faults/short-handheld/dog9.mp4"])
def test_real_clips_that_fooled_a_plain_cut_out_need_the_model(name):
    assert why_the_model(Cutter(load_clip(DATA / name)))


def test_black_bars_are_not_keyed_and_cut_the_subject_off_as_the_frame_does(network):
    clip, alphas = filmed(count=56, follows=0.0)
    barred = [np.pad(frame[..., :3], ((30, 30), (20, 20), (0, 0))) for frame in clip.frames]
    texture = analyse(Clip.from_frames(barred, FRAME_MS))
    at_edge = [at for at, alpha in enumerate(alphas) if (alpha[:, -1] > 0.5).sum() > 12]
    assert (texture.cutout, texture.side.moves) == ("subject", "walks") and texture.length_px < 80
    assert at_edge and not texture.track.present[at_edge].any()


@pytest.mark.parametrize(("rod", "cutout"), [(False, "subject"), (True, "none")])
def test_a_pendulum_that_is_seldom_seen_whole_plays_in_its_scene(network, rod, cutout):
    frames = [ground((200, 190, 180), 8) for _ in range(36)]
    for at, frame in enumerate(frames):
        cv2.circle(frame, (120 + round(4 * np.sin(at * np.pi / 3)), 80), 20, RED, -1, cv2.LINE_AA)
        if rod and at >= 12:
            frame[:, 117:123] = 90
    texture = analyse(Clip.from_frames(frames, FRAME_MS))
    assert texture.cutout == cutout and texture.track.present.sum() > 30


def test_a_clip_that_opens_on_black_still_needs_the_model():
    frames = list(filmed(shake_px=2.0)[0].frames)
    black = frames[0] * np.array([0, 0, 0, 1], np.uint8)
    assert why_the_model(Cutter(Clip.from_frames([black, *frames], FRAME_MS)))


def test_a_piece_of_wall_lines_its_box_and_a_creature_does_not():
    alpha = filmed(count=7)[1][0] > 0.5
    assert boxiness(alpha) == 0 and boxiness(~alpha[60:140, 80:160]) == 1


def test_textures_to_play_meanwhile_come_only_while_the_network_works(network):
    clip, grown = filmed(shake_px=2.0)[0], []
    texture = texture_for(clip, Feel(), on_growth=grown.append)
    assert grown and all(5 <= each.graph.alive.sum() < texture.graph.alive.sum() for each in grown)
    texture_for(clip, Feel(view="side"), on_growth=pytest.fail)


def test_a_large_video_is_surveyed_only_just_after_its_key_frames(tmp_path, monkeypatch):
    clip = load_clip(export_clip(filmed()[0], tmp_path / "a.mp4")[0])
    assert survey(clip, range(30), 1 / 24)[-1].at > 20
    monkeypatch.setattr("game.clips.subject.survey._DECODED_PIXELS", 10 * 240 * 160)
    keys = np.array(clip.frames.key_positions())
    assert all(each.at - keys[keys <= each.at].max() <= 10 for each in survey(clip, range(30), 1 / 24))


def test_masks_found_in_a_shrunken_video_are_in_its_own_pixels(tmp_path, network, monkeypatch):
    clip, alphas = filmed(count=7)
    video = load_clip(export_clip(clip, tmp_path / "a.mp4")[0])
    monkeypatch.setattr("game.clips.subject.cutter._SIDES_PX", (120, 160))
    choice = boxed(alphas)
    masks = dict(Cutter(video).masks(choice, lambda *_: None))
    assert Cutter(video).zoom_for(choice) == 1.5 and np.allclose(masks[0].box, choice.marks[0].box, atol=5)
