"""The timeline, and the pages that it leads to."""

import pygame
import pytest

from game.clips import load_clip
from game.textures.feel import load_feel
from game.tools.lab.frame_page import HitboxEditor
from tests.tools.lab.driving import click, tag, wait


def test_dragging_over_the_timeline_tags_frames_for_play(lab, sheet):
    rect = lab.timeline.rect
    start, end = (rect.x + 8, rect.centery), (rect.x + 0.62 * rect.width, rect.centery)
    lab.app.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=start, button=1))
    lab.app.post(pygame.Event(pygame.MOUSEMOTION, pos=end, rel=(0, 0), buttons=(1, 0, 0)))
    lab.app.post(pygame.Event(pygame.MOUSEBUTTONUP, pos=end, button=1))
    lab.app.press(pygame.K_RETURN)
    lab.app.step(2)
    wait(lab, 40)
    assert load_clip(sheet, load_feel(sheet).sheet).tags == {"run": list(range(8))}


def test_a_cut_is_picked_in_the_matrix_and_banned(lab):
    tag(lab, "run=0-7")
    tag(lab, "idle=8-11")
    wait(lab, 300)
    lab.tabs.current = "Why"
    lab.app.step()
    lab.app.click(lab.tabs.pages["Why"].children[0].rect.center)
    click(lab, "Ban this cut")
    assert lab.why.cut in lab.session.panes.pane.cuts
    assert lab.session.panes.shown[1].crowd.feel.banned == (lab.why.cut,)


def test_every_page_draws_something_of_its_own(lab):
    lab.session.panes.onion_skin = True
    wait(lab, 30)
    pictures = set()
    for page in lab.tabs.pages:
        lab.tabs.current = page
        lab.app.step()
        pictures.add(pygame.image.tobytes(lab.app.surface.subsurface(lab.tabs.rect), "RGB"))
    assert len(pictures) == len(lab.tabs.pages)


def test_a_frame_is_timed_and_marked_and_the_hitbox_dragged(lab, sheet):
    lab.app.click((lab.timeline.rect.x + 0.3 * lab.timeline.rect.width, lab.timeline.rect.centery))
    lab.app.step()
    assert lab.tabs.current == "Frame" and lab.session.selection == range(3, 4)
    click(lab, "hit")
    click(lab, "Duration", across=0.9)
    editor = next(each for each in lab.tabs.pages["Frame"].children if isinstance(each, HitboxEditor))
    before = editor.box()
    editor.press(before.midright)
    editor.drag((before.right + 20, before.centery))
    wait(lab, 40)
    assert editor.box().left == pytest.approx(before.left) and editor.box().right > before.right + 15
    clip = load_clip(sheet, load_feel(sheet).sheet)
    assert clip.marks == lab.session.source.texture.marks == ((3, "hit"),)
    assert clip.durations_ms[3] > 400 > clip.durations_ms[2] and load_feel(sheet).hitbox_px
