"""The settings that the lab keeps beside a clip."""

import pygame

from game.clips import SheetOptions
from game.textures.feel import Feel, feel_path, load_feel, save_feel
from tests.tools.lab.driving import click, wait


def test_a_control_acts_in_the_same_tick_and_is_saved_beside_the_clip(lab, sheet):
    before = sheet.read_bytes()
    click(lab, "Speed", across=0.9)
    speed = lab.session.panes.shown[0].crowd.feel.speed
    assert speed > 2
    wait(lab, 40)
    assert load_feel(sheet).speed == speed
    lab.app.press(pygame.K_z, pygame.KMOD_CTRL)
    lab.app.step()
    wait(lab, 40)
    assert load_feel(sheet).speed == 1
    assert sheet.read_bytes() == before


def test_an_unreadable_settings_file_is_set_aside(lab, sheet):
    feel_path(sheet).write_text("{speed: 2")
    lab.session.change(speed=2.0)
    wait(lab, 40)
    assert [path.read_text() for path in sheet.parent.glob("*.unreadable-1")] == ["{speed: 2"]
    assert load_feel(sheet).speed == 2


def test_settings_edited_elsewhere_outlive_a_change_and_its_undo(lab, sheet):
    theirs = Feel(
        transitions="fade",
        jump_height=3,
        banned=((1, 5),),
        rates=(("idle", 2),),
        sheet=SheetOptions(tags=(("idle", 0, 1),)),
    )
    save_feel(sheet, theirs)
    mine = SheetOptions(tags=(("run", 2, 7),))
    lab.session.change(controller="angle", banned=((2, 6),), rates=(("run", 3),), sheet=mine)
    wait(lab, 40)
    both = load_feel(sheet)
    assert both == lab.session.feel and (both.jump_height, both.controller) == (3, "angle")
    assert both.banned == ((1, 5), (2, 6)) and dict(both.rates) == {"idle": 2, "run": 3}
    assert both.sheet.tags == (("idle", 0, 1), ("run", 2, 7))
    lab.session.tuning.history.undo()
    wait(lab, 40)
    assert load_feel(sheet) == theirs
