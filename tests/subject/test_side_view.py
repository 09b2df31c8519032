"""A creature that stands, turns, walks and leaps behaves as it was filmed."""

import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pygame
import pytest

from game.clips import Clip
from game.render import SteeredSprite
from game.render.crowd_view import CrowdView
from game.render.software.canvas import SoftwareCanvas
from game.textures import Crowd
from game.textures.analysis import extraction
from game.textures.analysis.builder import Sightings
from game.textures.analysis.mattes import cropped
from game.textures.analysis.side_view import side_texture
from game.textures.cache import load_texture, save_texture
from game.textures.cutouts import pack
from game.textures.feel import Feel
from game.textures.godot.as_cycle import as_cycle
from game.textures.graph_json import write_graph
from game.textures.inbetweens.baking import on_one_canvas
from game.textures.inbetweens.wanted import Gap
from inference.subject.camera import CameraMotion

SIZE, ROOM, TICK_S, HORIZON = (640, 300), (800, 400), 1 / 50, 60
LEAP = range(100, 114)


def creature(x, ground, facing, stride, wag, lift=0.0, size=1.0, wing=None):
    """Its pale head leads. It is narrow as `facing` passes through 0."""
    canvas = np.zeros((SIZE[1], SIZE[0], 4), np.uint8)

    def line(start, end, width, colour=(150, 90, 40, 255)):
        ends = [(round(x + size * across), round(ground - size * (up + lift))) for across, up in (start, end)]
        cv2.line(canvas, *ends, colour, round(width * size), cv2.LINE_AA)

    if wing is not None:
        line((-8 * facing, 30), (-14 * facing, 30 + 45 * wing), 14)
    for hip, swing in ((-22, stride), (22, -stride)) if wing is None else ():
        line((hip * facing, 28), ((hip + 10 * swing) * facing, 3), 6)
    line((-22 * facing, 32), (22 * facing, 32), 20)
    line((-26 * facing, 36), (-40 * facing, 40 + 8 * wag), 4)
    line((30 * facing, 44), (36 * facing, 44), 14, (240, 230, 200, 255))
    return canvas


def texture_of(frames):
    cuts = [cropped(frame) for frame in frames]
    packed, count = tuple(pack(cut.rgba) for cut in cuts), len(cuts)
    clip, clear = Clip(frames, [40] * count, {}, *SIZE), np.ones(count, bool)
    shapes, camera = extraction.measure(cuts), CameraMotion.fixed(count)
    return side_texture(Sightings(clip, "key", "subject", packed, shapes, clear, camera))


@cache
def playful():
    """It stands, walks right, turns, walks left, leaps and walks on."""
    at = np.arange(135)
    facings = np.interp(at, (60, 74), (1, -1))
    paces = np.interp(at, (30, 36), (0, 1))
    xs, strides = 300 + np.cumsum(4 * facings * paces), paces * np.sin(at * np.pi / 5)
    lifts = 35 * np.sin(np.pi * np.interp(at, (LEAP.start, LEAP.stop), (0, 1)))
    rows = zip(xs, facings, strides, np.sin(at * np.pi / 5), lifts, strict=True)
    return texture_of([creature(x, 220, *rest) for x, *rest in rows])


@cache
def hoverer():
    """It faces left, and drifts to the right."""
    return texture_of(
        [creature(300 + 0.4 * at, 200, -1, 0, 0, wing=np.sin(at * np.pi / 4)) for at in range(40)]
    )


def steered(crowd, target, seconds):
    """A row a tick: frame, mirrored, x, the way that it faces, and its speed across."""
    rows = []
    for _ in range(round(seconds / TICK_S)):
        crowd.step(target, TICK_S)
        rows.append(
            (
                crowd.frames[0],
                crowd.mirrored[0],
                crowd.positions[0, 0],
                crowd.directions[0, 0],
                crowd.velocities[0, 0],
            )
        )
    return np.array(rows).T


def test_it_turns_through_its_own_frames_and_never_flips_or_leaps_unasked():
    crowd = Crowd(playful(), room=ROOM)
    for x in (650, 450, 650):
        frames, _, _, facings, _ = steered(crowd, (x, 200), 3.5)
        assert abs(crowd.positions[0, 0] - x) < 35
        assert np.abs(np.diff(facings)).max() < 1.3 and not np.isin(frames, playful().tags["leap"]).any()
    assert np.isin(frames, range(62, 73)).any()


def test_at_rest_it_stands_about_and_keeps_moving():
    crowd = Crowd(playful(), room=ROOM)
    steered(crowd, (550, 200), 3)
    frames, _, xs, *_ = steered(crowd, (550, 200), 2)
    assert len(set(frames)) > 8 and frames.max() < 36 and np.ptp(xs) < 10


@pytest.mark.parametrize("controller", ["lookahead", "angle", "distance"])
def test_each_controller_weighs_frames_and_arrives_up_the_room_too(controller):
    crowd = Crowd(playful(), controller=controller, room=ROOM)
    steered(crowd, (150, 120), 6)
    assert np.hypot(*(crowd.positions[0] - (150, 120))) < 40 and len(crowd.candidates()[0]) > 1


def test_a_leap_is_played_on_request_or_for_a_target_just_above():
    assert playful().actions == ("leap",) and set(LEAP[4:-4]) <= set(playful().tags["leap"])
    sprite = SteeredSprite(playful(), (400, 200))
    sprite.play("leap")
    events = []
    for _ in range(60):
        sprite.update(None, TICK_S)
        events += [(event.kind, event.tag) for event in sprite.events]
    assert ("ended", "leap") in events and sprite.tag == "idle"
    crowd = Crowd(playful(), room=ROOM)
    crowd.step(crowd.positions[0] - (0, 0.9 * playful().length_px), TICK_S)
    assert crowd.playing == "leap"


@pytest.mark.parametrize("moving", [False, True])
def test_an_action_played_on_the_move_heads_for_the_target(moving):
    crowd = Crowd(playful(), room=ROOM)
    crowd.play("leap", moving=moving)
    frames = steered(crowd, (400, 380), 0.3)[0]
    assert np.isin(frames, playful().tags["leap"]).all() and len(set(frames)) > 5
    assert (crowd.positions[0, 1] > 220) == moving


def test_a_walk_toward_the_camera_is_kept_at_one_size():
    grounds = np.linspace(140, 290, 40)
    sizes = (grounds - HORIZON) / 160
    rows = zip(grounds, sizes, np.sin(np.arange(40) * np.pi / 5), strict=True)
    texture = texture_of([creature(100 + 1.5 * y, y, 1, step, 0, size=size) for y, size, step in rows])
    areas = [texture.cutouts[at][..., 3].sum() for at in (0, 20, 30)]
    assert max(areas) < 1.35 * min(areas) and (texture.track.velocities[:, 1] > 0).all()
    assert not texture.actions


def test_it_is_drawn_smaller_when_far_and_stands_on_a_shadow():
    crowd, drawn = Crowd(playful(), room=ROOM), []
    for y in (60, 330):
        crowd.positions[0], surface = (400, y), pygame.Surface(ROOM)
        surface.fill((0, 255, 0))
        CrowdView(playful()).draw(SoftwareCanvas(surface), crowd)
        pixels = pygame.surfarray.array3d(surface)
        drawn.append((pixels[..., 0] > 100).sum())
        assert ((pixels[..., 0] == 0) & (pixels[..., 1] < 200)).sum() > 100
    assert drawn[1] > 1.6 * drawn[0]


@pytest.mark.parametrize(("faces", "mirrored"), [("auto", True), ("right", False)])
def test_a_hoverer_goes_head_first_whichever_way_it_drifted_and_flaps_at_rest(faces, mirrored):
    crowd = Crowd(hoverer(), room=ROOM, feel=Feel(faces=faces))
    _, mirrors, _, _, speeds = steered(crowd, (700, 100), 4)
    assert hoverer().side.moves == "flies" and np.allclose(crowd.positions[0], (700, 100), atol=5)
    assert (mirrors[speeds > 20] == mirrored).all() and len(set(steered(crowd, (700, 100), 1)[0])) > 6


def test_a_sitter_fidgets_and_glides_head_first_but_has_no_walk():
    texture = texture_of([creature(300, 220, 1, 0, at / 15 - 1) for at in range(30)])
    crowd = Crowd(texture, room=ROOM)
    frames, mirrors, *_ = steered(crowd, (100, 200), 4)
    assert (texture.side.moves, list(texture.tags)) == ("sits", ["idle"])
    assert len(set(frames)) > 10 and np.abs(np.diff(frames)).max() == 1 and mirrors[-1]
    assert abs(crowd.positions[0, 0] - 100) < 5


def test_one_on_a_treadmill_goes_at_the_speed_of_its_planted_feet():
    def frame(at):
        picture, swing = creature(300, 220, 1, 0, 0, wing=0), at % 10
        foot = (320 - 5 * swing, 217) if swing < 7 else (285 + 12 * (swing - 7), 217)
        return cv2.line(picture, (300, 190), foot, (150, 90, 40, 255), 8)

    texture = texture_of([frame(at) for at in range(40)])
    assert texture.side.moves == "walks" and texture.track.cruise_px_s == pytest.approx(125, rel=0.2)


@pytest.mark.parametrize(("every", "kept"), [(2, False), (1, True)], ids=["a leash", "an antenna"])
def test_a_thin_line_that_comes_and_goes_is_taken_off(every, kept):
    frames = [creature(100 + 4 * at, 220, 1, np.sin(at * np.pi / 5), 0, size=2) for at in range(30)]
    for at in range(0, 30, every):
        cv2.line(frames[at], (160 + 4 * at, 130), (200 + 4 * at, 90), (0, 0, 255, 255), 1)
    blues = texture_of(frames).cutouts[10].astype(int) @ (-1, 0, 1, 0) > 200
    assert (blues.sum() > 25) == kept


def test_a_very_slow_walker_is_slid_on_but_not_hurried():
    texture = texture_of([creature(300 + 0.42 * at, 220, 1, np.sin(at * np.pi / 8), 0) for at in range(80)])
    xs = steered(Crowd(texture, room=ROOM), (750, 200), 2)[2]
    assert texture.side.hurry < 1.2 and xs[-1] - xs[0] > 1.2 * texture.length_px


def test_a_runner_that_never_stood_stays_put_at_rest():
    texture = texture_of([creature(80 + 12 * at, 220, 1, np.sin(at * np.pi / 4), 0) for at in range(40)])
    crowd = Crowd(texture, room=ROOM)
    steered(crowd, (550, 200), 2)
    frames, _, xs, *_ = steered(crowd, (550, 200), 3)
    assert len(set(frames)) >= 3 and np.ptp(xs) < 0.12 * texture.length_px


def test_an_in_between_for_a_mirrored_cut_starts_from_the_mirror_image():
    texture, graph = playful(), playful().graph
    first, column = np.argwhere(graph.mirrors[:, :-1] & (np.arange(len(texture)) > 120)[:, None])[0]
    before, after, _ = on_one_canvas(texture, Gap(int(first), int(graph.options[first, column]), 1))
    heads = [np.flatnonzero((each[..., 2] > 180).any(axis=0)).mean() for each in (before, after)]
    assert abs(heads[0] - heads[1]) < 20


def test_it_is_cached_and_exported_whole(tmp_path):
    save_texture(playful(), tmp_path / "a.npz")
    paths = [
        steered(Crowd(each, room=ROOM), (100, 200), 2)
        for each in (playful(), load_texture(tmp_path / "a.npz"))
    ]
    assert np.array_equal(*paths)
    write_graph(tmp_path / "a.json", playful(), Feel())
    saved = json.loads((tmp_path / "a.json").read_text())
    assert saved["moves"] == "walks" and any(each["mirror"] for each in saved["frames"][50]["next"])
    cycle, _ = as_cycle(playful())
    assert cycle.strides["walk"].px_s == pytest.approx(100, rel=0.1) and max(cycle.tags["idle"]) < 36


def test_a_crowd_carries_on_in_a_texture_that_has_grown():
    before = Crowd(playful(), 5, room=ROOM)
    steered(before, (100, 200), 1)
    after = Crowd(replace(playful(), key="grown"), 5, room=ROOM)
    after.playback.carry_on(before.playback)
    assert np.array_equal(after.positions, before.positions) and np.array_equal(after.frames, before.frames)
