from dataclasses import replace
from fractions import Fraction

import numpy as np
import pygame
import pytest
from PIL import Image

from game.clips import Clip, load_clip
from game.clips.exports import export_clip
from game.clips.review import Draft, load_review, review_path
from game.tools.inbetween_editor import mending
from game.tools.inbetween_editor.scene import InbetweenEditorScene
from game.window import App
from game.window.options import WindowOptions
from tests.inbetween.art import awkward_frames, ball, centre, sketch_of


@pytest.fixture
def opened(tmp_path):
    with App(WindowOptions(headless=True, size=(960, 540))) as app:

        def editor_of(frames=None):
            if frames:
                export_clip(Clip.from_frames(frames, 120), tmp_path / "roll.png")
            editor = InbetweenEditorScene(app, load_clip(tmp_path / "roll.png"))
            app.push(editor)
            app.step(ticks=8)
            return editor

        yield editor_of


def press(editor, *keys, mod=0):
    for key in keys:
        editor.app.post(pygame.Event(pygame.KEYDOWN, key=pygame.key.key_code(key), mod=mod, unicode=""))
        editor.app.step(ticks=4)


def drag(editor, points, button=1):
    places = [(round(at.real), round(at.imag)) for at in map(editor.table.position, points)]
    editor.app.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=places[0], button=button))
    for place in places:
        editor.app.post(pygame.Event(pygame.MOUSEMOTION, pos=place, rel=(0, 0), buttons=(1, 0, 0)))
    editor.app.post(pygame.Event(pygame.MOUSEBUTTONUP, pos=places[-1], button=button))
    editor.app.step(ticks=4)


def circle(x, y, radius):
    return complex(x + 0.5, y + 0.5) + radius * np.exp(1j * np.linspace(0, 6.3, 40))


def picture(editor):
    return editor.desk.draft(editor.slot).picture


def choices(editor):
    return [editor.desk.draft(slot).choice for slot in editor.desk.slots]


def test_frames_that_passed_are_accepted_together_and_the_choices_outlast_the_window(opened):
    editor = opened([ball(30, radius=18), *awkward_frames()[:3]])
    press(editor, "p")
    assert choices(editor)[:3] == ["accepted", "accepted", "waiting"]
    press(editor, "n", "r")
    assert choices(opened())[:3] == ["accepted", "accepted", "rejected"]


def test_a_sketch_moves_the_frame_and_leaves_its_touch_ups(opened, tmp_path):
    editor = opened([ball(34), ball(46)])
    press(editor, "-", "-", "]")
    drag(editor, [5.5 + 5.5j, 9.5 + 5.5j])
    press(editor, "s")
    drag(editor, circle(40, 25, 12))
    assert (
        centre(picture(editor)[9:])[1] + 9 == pytest.approx(25, abs=1.2) and picture(editor)[5, 7, 3] == 255
    )
    press(editor, "z", "z", mod=pygame.KMOD_LCTRL)
    assert centre(picture(editor))[1] == pytest.approx(32, abs=1) and not load_review(editor.desk.clip)
    Image.fromarray(sketch_of(ball(40, 38))).save(tmp_path / "low.png")
    editor.drop(tmp_path / "missing.png")
    editor.drop(tmp_path / "low.png")
    editor.app.step(ticks=4)
    (drafts,) = load_review(editor.desk.clip).values()
    assert centre(drafts[Fraction(1, 2)].picture)[1] == pytest.approx(38, abs=1.2)


def test_a_trace_changes_nothing_and_a_correction_only_what_is_near_it(opened):
    editor = opened([ball(34, radius=20), ball(46, radius=20)])
    before = picture(editor)
    press(editor, "t")
    assert editor.desk.draft(editor.slot).sketch.any() and np.array_equal(picture(editor), before)
    drag(editor, [59 + 24j, 66 + 32j, 59 + 40j])
    assert np.array_equal(picture(editor)[:, :40], before[:, :40])
    assert not np.array_equal(picture(editor), before)


def test_a_part_of_a_key_is_lifted_moved_and_turned_into_the_frame(opened):
    first, last = ball(20), ball(26)
    first[30:34, 50:62] = last[30:34, 50:62] = (10, 200, 30, 255)
    editor = opened([first, last])
    before = picture(editor)
    press(editor, "-", "1")
    drag(editor, circle(56, 32, 9))
    drag(editor, [56 + 32j, 48 + 18j])
    drag(editor, [54 + 18j, 48 + 24j], button=3)
    assert (picture(editor)[14:22, 47:49] == (10, 200, 30, 255)).all() and not picture(editor)[18, 53, 3]
    press(editor, "z", mod=pygame.KMOD_LCTRL)
    assert np.array_equal(picture(editor), before)


@pytest.mark.parametrize("blank", [(0, 0, 0, 0), (255, 255, 255, 255)])
def test_a_lifted_limb_replaces_the_frames_own_and_turns_about_its_joint(blank):
    body, leg = (200, 90, 20, 255), (10, 60, 200, 255)
    key = np.full((60, 60, 4), blank, np.uint8)
    key[5:20, 15:45] = body
    crumbled = key.copy()
    key[20:45, 28:32] = crumbled[30:40:3, 22:26] = leg
    part = mending.LiftedPart.lassoed(key, [18 + 21j, 42 + 21j, 42 + 50j, 18 + 50j], Draft(crumbled), None)
    turned = replace(part, angle=-np.pi / 2).placed(None).picture
    assert (turned[21:23, 33:50] == leg).all() and (turned[26:] == blank).all()
    behind = replace(part, shift=-10j, behind=True).placed(None).picture
    assert (behind[5:20, 15:45] == body).all() and (behind[30, 22:32] == leg).all(1).sum() == 8


def test_a_small_figure_on_a_wide_canvas_fills_the_table(opened):
    table = opened([ball(x, 300, (600, 400), 20) for x in (100, 108)]).table
    assert 40 * table.scale > 0.6 * min(table.rect.size)
    assert table.point(table.rect.center) == pytest.approx(104 + 300j, abs=2)


def test_a_folder_that_cannot_be_written_is_reported_before_leaving(opened):
    editor = opened([ball(34), ball(46)])
    review_path(editor.desk.clip.source).mkdir()
    press(editor, "a")
    editor.back()
    assert editor.ui.modal and editor.app.scene is editor


def test_the_brush_fills_whole_cells_of_pixel_art_and_the_eraser_leaves_no_fringe():
    red, blank = np.array([200, 0, 0, 255]), Draft(np.zeros((12, 12, 4), np.uint8))
    dot = mending.brushed(blank, 4.2 + 5.9j, 4.2 + 5.9j, 1.5, red, (3, (2, 1)))
    assert np.array_equal(np.argwhere(dot.touched), np.argwhere(np.ones((3, 3))) + (5, 4))
    rubbed = mending.brushed(dot, -9 + 5j, 40 + 5j, 1.2, np.zeros(4), None).picture
    assert 0 < rubbed[6, 5, 3] < 255 and (rubbed[6, 5, :3] == red[:3]).all()
