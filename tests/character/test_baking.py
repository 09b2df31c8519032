from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

from assets.source.hero import speed_px_s
from game.character.baking import bake
from game.character.puppets.actor import Actor
from game.character.puppets.character import PuppetCharacter
from game.clips import load_clip
from game.clips.filming import Shot
from inference.animation.control_edits import moved
from inference.animation.keys import Animation, Project
from inference.animation.ready_poses import READY_POSES
from inference.support.errors import InputError
from inference.support.folders import ASSETS
from tests.puppet.samples import sample

STAND = READY_POSES["Stand"]


def middle(frame):
    return np.nonzero(frame[..., 3])[1].mean()


@pytest.fixture(scope="module")
def hero():
    return load_clip(ASSETS / "sprites" / "hero.json")


@pytest.mark.parametrize(("yaw", "pitch"), [(-90, 0), (150, 40), (0, 90)])
def test_each_animation_becomes_a_tag_and_nothing_is_cut_off(yaw, pitch):
    kick, cheer = (
        Animation((READY_POSES[name],), frames, fps)
        for name, frames, fps in (("Kick", 2, 20), ("Cheer", 1, 10))
    )
    clip = bake(Project({"kick": kick, "cheer": cheer}), Shot(yaw, pitch, 48))
    assert clip.tags == {"kick": [0, 1], "cheer": [2]} and clip.durations_ms == [50, 50, 100]
    solid = np.array(clip.frames)[..., 3].max(axis=0)
    inside = solid[2:-2, 2:-2]
    assert solid.sum() == inside.sum()
    assert max((edge == 255).sum() for edge in (inside[0], inside[-1], inside[:, 0], inside[:, -1])) < 3


def test_the_height_asked_for_is_her_standing_height():
    assert bake(Project({"a": Animation((STAND,), 1)}), Shot(height_px=100)).height - 4 == pytest.approx(
        100, abs=3
    )


def test_travel_is_taken_out_unless_it_is_wanted():
    onward = replace(STAND, frame=1, controls=moved(STAND.controls, shift=(0, 0, 2)))
    project = Project({"a": Animation((STAND, onward), 2, 1, loop=False)})
    still, moving = (bake(project, Shot(-90, 0, 41, in_place)).frames for in_place in (True, False))
    assert middle(still[1]) - middle(still[0]) == pytest.approx(0, abs=1)
    assert middle(moving[1]) - middle(moving[0]) == pytest.approx(40, abs=1.5)


def test_a_bake_too_large_for_memory_is_refused_before_drawing():
    with pytest.raises(InputError, match="too many to draw"):
        bake(Project({"a": Animation((STAND,), 2000)}), Shot(height_px=1024))


def test_the_heros_turn_goes_from_idle_to_its_mirror_image(hero):
    assert list(hero.tags) == ["idle", "walk", "run", "turn", "jump", "fall", "land"]
    idle, first, last = (
        hero.frames[hero.tags[tag][at]][..., 3] > 127 for tag, at in (("idle", 0), ("turn", 0), ("turn", -1))
    )
    assert (first & idle).sum() / (first | idle).sum() > 0.93
    assert (last[:, ::-1] & idle).sum() / (last[:, ::-1] | idle).sum() > 0.9


@pytest.mark.parametrize("tag", ["walk", "run"])
def test_the_heros_sole_slides_back_at_the_stated_speed(hero, tag):
    soles = [hero.frames[index][-6:-3, :, 3].mean(axis=0) for index in hero.tags[tag]]
    shifts = [
        np.correlate(a, b, "full").argmax() - len(a) + 1
        for a, b in zip(soles, soles[1:], strict=False)
        if a.any() and b.any()
    ]
    expected = speed_px_s(tag) * hero.durations_ms[hero.tags[tag][0]] / 1000
    assert np.median(shifts) == pytest.approx(expected, abs=0.8)


def test_a_wide_puppet_is_held_to_the_limit_by_its_own_size(monkeypatch):
    wide = (pygame.Surface((4000, 200), pygame.SRCALPHA), (0, 0))
    wide[0].fill("red")
    drawn = []
    shown = SimpleNamespace(picture=wide[0], corner=wide[1])
    monkeypatch.setattr(Actor, "show", lambda *_, **__: drawn.append(shown) or shown)
    monkeypatch.setattr("game.clips.filming.MAX_HELD_PIXELS", 25 << 20)
    with pytest.raises(InputError, match="frames of 4000x200 are too many"):
        bake(None, Shot(height_px=32), character=PuppetCharacter(sample("girl")))
    assert len(drawn) == 1


def test_the_heroine_faces_each_direction_on_one_pivot():
    clip = bake(Project({"kick": Animation((READY_POSES["Kick"],), 1)}), Shot(0, 0, 48, directions=4))
    assert list(clip.tags) == ["kick_S", "kick_E", "kick_N", "kick_W"]
    south, east, north, west = (np.nonzero(frame[..., 3]) for frame in clip.frames)
    assert east[1].max() - clip.width / 2 == pytest.approx(clip.width / 2 - west[1].min(), abs=1.5)
    assert east[1].max() > south[1].max() + 8
    assert np.ptp([rows.max() for rows, _ in (south, east, north, west)]) <= 1
