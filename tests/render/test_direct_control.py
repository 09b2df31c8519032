"""Keys, knockback, actions and marks, on a lone sprite and in a group."""

from dataclasses import replace

import numpy as np
import pygame
import pytest

from game.clips import SheetOptions
from game.clips.exports import export_clip
from game.render import SteeredGroup, SteeredSprite
from game.textures import shipped
from game.textures.feel import Feel, load_feel, save_feel
from tests.textures import godot_trial
from tests.textures.characters import FOUR_WAYS, SIDE_VIEW, TICK_S, character, character_clip

HIT, FULL_JUMP_PX = 15, 1.3 * 40


@pytest.fixture(scope="module")
def hero():
    return replace(character(SIDE_VIEW), marks=((3, "step"), (HIT, "hit")))


def tuned(texture, **feel):
    sprite = SteeredSprite(texture, (0, 0))
    sprite._crowd.feel = Feel(**{"motion": "ground", **feel})
    return sprite


def hold(sprite, ticks, stick=(0, 0), jump=False):
    """The positions that it goes through."""
    points = []
    for _ in range(ticks):
        sprite.move(stick)
        sprite.jump(jump)
        sprite.update(None, TICK_S)
        points.append(sprite.position)
    return np.array(points)


def marks(sprite, ticks, dt_s=TICK_S):
    names = []
    for _ in range(ticks):
        sprite.update(None, dt_s)
        names += [event.name for event in sprite.events if event.kind == "mark"]
    return names


@pytest.mark.parametrize("motion", ["free", "ground"])
@pytest.mark.parametrize("controller", ["lookahead", "distance"])
def test_a_key_reaches_full_speed_and_stops_in_the_tuned_times(hero, motion, controller):
    sprite = tuned(hero, motion=motion, controller=controller, accelerate_s=0.5, brake_s=0.25)
    speeds = -np.diff(np.r_[0, hold(sprite, 60, (-1, 0))[:, 0], hold(sprite, 30)[:, 0]]) / TICK_S
    assert speeds[29] == pytest.approx(60) and speeds[28] < 59 and speeds[73] > 0 == speeds[74]
    assert sprite.facing == (-1, 0) and sprite.tag == "idle"


def test_a_diagonal_is_no_faster_and_half_a_stick_is_half_as_fast():
    def speed(stick):
        sprite = SteeredSprite(character(FOUR_WAYS))
        hold(sprite, 30, stick)
        return np.hypot(*sprite.velocity)

    assert speed((1, -1)) == pytest.approx(speed((0, 1))) == pytest.approx(2 * speed((0.5, 0)))


def test_a_tap_jumps_lower_than_a_hold_and_a_hold_jumps_once(hero):
    def height_px(ticks):
        sprite = tuned(hero)
        return -np.r_[hold(sprite, ticks, jump=True), hold(sprite, 60)][:, 1].min()

    assert 0.25 * FULL_JUMP_PX < height_px(1) < height_px(5) < 0.6 * FULL_JUMP_PX
    assert height_px(40) == pytest.approx(FULL_JUMP_PX, abs=0.5)
    assert hold(tuned(hero), 120, jump=True)[60:, 1] == pytest.approx(0)


@pytest.mark.parametrize(("late_ticks", "jumps"), [(10, True), (14, False)])
def test_it_can_jump_off_an_edge_for_the_coyote_time(hero, late_ticks, jumps):
    sprite = tuned(hero, coyote_s=0.2)
    sprite.solids = [(-50, 20, 60, 10)]
    while sprite.position[1] == 0:
        hold(sprite, 1, (1, 0))
    hold(sprite, late_ticks, (1, 0))
    hold(sprite, 1, jump=True)
    assert (sprite.velocity[1] < 0) == jumps


@pytest.mark.parametrize(("early_ticks", "jumps"), [(5, True), (11, False)])
def test_a_press_just_before_landing_is_kept(hero, early_ticks, jumps):
    flight = np.count_nonzero(hold(tuned(hero), 60, jump=True)[:, 1])
    sprite = tuned(hero)
    hold(sprite, 25, jump=True)
    hold(sprite, flight - 25 - early_ticks)
    assert (hold(sprite, early_ticks + 15, jump=True)[-1, 1] < -20) == jumps


@pytest.mark.parametrize("air_jumps", [0, 1, 2])
def test_each_air_jump_adds_a_jumps_height(hero, air_jumps):
    sprite = tuned(hero, air_jumps=air_jumps, buffer_s=0)
    path = np.vstack([np.r_[hold(sprite, 22, jump=True), hold(sprite, 1)] for _ in range(air_jumps + 2)])
    assert -path[:, 1].min() == pytest.approx((1 + air_jumps) * FULL_JUMP_PX, rel=0.03)


def test_a_fall_goes_no_faster_than_its_top_speed(hero):
    sprite = tuned(hero, top_fall_speed=3)
    sprite.solids = [(500, 0, 10, 10)]
    hold(sprite, 60)
    assert sprite.velocity == pytest.approx((0, 120))


def test_down_drops_through_a_platform_and_a_floor_of_tiles_has_no_seams(hero):
    sprite = tuned(hero)
    sprite.platforms, sprite.solids = [(-20, 20, 40, 4)], [(x, 80, 8, 8) for x in range(-40, 200, 8)]
    assert hold(sprite, 30)[-1, 1] == 0 and hold(sprite, 40, (0, 1))[-1, 1] == pytest.approx(60)
    assert np.diff(hold(sprite, 90, (1, 0))[15:, 0]) == pytest.approx(1)


def test_a_push_overrules_the_keys_fades_and_stops_at_a_wall(hero):
    sprite = tuned(hero, knockback_s=0.3)
    sprite.push((-400, -200))
    path = hold(sprite, 60, (1, 0))
    assert path[:, 0].min() < -45 and path[:, 1].min() < -20 and sprite.facing == (1, 0)
    assert sprite.velocity == pytest.approx((60, 0))
    sprite = tuned(hero, motion="free")
    sprite.solids = [(20, -99, 10, 200)]
    sprite.push((4000, 0))
    assert hold(sprite, 30)[:, 0] == pytest.approx(12)


def test_an_action_can_travel_hold_and_be_interrupted(hero):
    sprite = tuned(hero)
    hold(sprite, 20, (1, 0))
    sprite.play("attack", moving=True)
    hold(sprite, 15, (1, 0))
    assert sprite.tag == "attack" and sprite.velocity[0] == pytest.approx(60)
    sprite.play("land", hold=True)
    hold(sprite, 90, (1, 0), jump=True)
    assert sprite.tag == "land" and sprite.velocity == (0, 0)
    sprite.stop()
    hold(sprite, 1, (1, 0))
    assert sprite.events[:2] == [("ended", "land"), ("began", "run")]


@pytest.mark.parametrize("dt_s", [TICK_S, 0.5])
def test_a_mark_is_raised_once_each_time_its_frame_comes_up(hero, dt_s):
    sprite = tuned(replace(hero, marks=((14, "first"), (HIT, "hit"), (16, "last"))))
    sprite.play("attack", hold=True)
    assert marks(sprite, round(1 / dt_s), dt_s) == ["first", "hit", "last"]


def test_durations_marks_and_the_hitbox_come_from_the_saved_settings(tmp_path):
    path = export_clip(character_clip(SIDE_VIEW), tmp_path / "hero.json")[0]
    sheet = SheetOptions(durations_ms=((14, 500),), marks=((HIT, "hit, whoosh"),))
    save_feel(path, feel := Feel(transitions="cut", sheet=sheet, hitbox_px=(10, -5, 20)))
    sprite = SteeredSprite(path, (0, 0))
    sprite.play("attack")
    assert load_feel(path) == feel and sprite.hitbox == (-5, -5, 10, 25)
    assert marks(sprite, 29) == [] and marks(sprite, 1) == ["hit", "whoosh"]
    save_feel(path, Feel(transitions="cut"))
    assert SteeredSprite(path).hitbox.height == 40


def test_an_older_feel_keeps_its_fall():
    assert Feel.from_fields({"jump_height": 4, "rise_s": 0.2, "fall_speed": 1}).top_fall_speed == 80


def test_footage_follows_a_stick():
    sprite = SteeredSprite(shipped.koi(), (0, 0))
    assert hold(sprite, 240, (0, 1))[-1, 1] > 200


def test_in_a_group_each_sprite_does_what_it_would_do_alone(hero):
    def cast():
        sprites = [SteeredSprite(hero, (60 * n, 100), motion="ground", scale=1 + n // 5) for n in range(1, 7)]
        for sprite in sprites[1:]:
            sprite.solids, sprite.platforms = list(godot_trial.SOLIDS), godot_trial.PLATFORMS
        sprites[2].collide = lambda box, step: (step.x, min(step.y, 200 - box.bottom))
        return sprites

    recordings = [godot_trial.keys_recording(3, seed, "attack") for seed in range(6)]
    groups = [(sprites := cast(), kind(sprites)) for kind in (pygame.sprite.Group, SteeredGroup)]
    for tick in range(180):
        states = []
        for sprites, group in groups:
            for sprite, recording in zip(sprites, recordings, strict=True):
                godot_trial.press(sprite, recording[tick])
            if tick == 60:
                sprites[1].kill()
            if tick == 90:
                group.add(sprites[1])
                sprites[3].update(None, TICK_S)
            group.update((200, 150) if tick > 130 else None, TICK_S)
            states.append([(each.rect, each.hitbox, each.tag, each.events) for each in sprites])
        assert states[0] == states[1]


def test_a_group_shares_pictures_and_takes_a_target_for_each(hero):
    left, right, still, also_still = sprites = [SteeredSprite(hero, (0, 0)) for _ in range(4)]
    group = SteeredGroup(sprites)
    for _ in range(60):
        group.update({left: (-30, 0), right: (30, 0)}, TICK_S)
    assert [round(sprite.position[0] / 10) for sprite in sprites] == [-3, 3, 0, 0]
    assert still.image is also_still.image
