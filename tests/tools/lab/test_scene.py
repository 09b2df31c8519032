"""The lab as a designer uses it. Its workers run in this process, to save their start-up."""

import time

import numpy as np
import pygame
import pytest

from game.cli import main
from game.clips import Clip, SheetOptions, load_clip
from game.clips.exports import export_clip, export_paths
from game.core.workers import Worker
from game.menu import tools
from game.render.software import SoftwareCanvas
from game.textures.feel import Feel, feel_path, load_feel, save_feel
from game.tools.lab import watcher
from game.tools.lab.frame_page import HitboxEditor
from game.tools.lab.presets import BUILT_IN
from game.tools.lab.route import write_run
from game.tools.lab.view_page import load_route
from game.ui.widget import read
from game.window import App
from game.window.options import WindowOptions
from inference.support.errors import InputError
from tests.clips.samples import same_frames, save, sheet_of, walker
from tests.core.in_process import submit_at_once

FRAMES = walker(8) + walker(4, lean=1)


@pytest.fixture
def sheet(tmp_path):
    path = save(tmp_path / "hero.png", sheet_of(FRAMES, 4))
    save_feel(path, Feel(transitions="fade"))
    return path


@pytest.fixture
def lab(sheet, monkeypatch):
    monkeypatch.setattr(Worker, "submit", submit_at_once)
    monkeypatch.setattr(watcher, "_POLL_S", 0.01)
    with App(WindowOptions(headless=True, size=(640, 360), seed=0)) as app:
        app.push(scene := tools.lab(app, sheet))
        app.step()
        yield scene


def wait(lab, ticks):
    """Runs without drawing, which is most of the cost."""
    for _ in range(ticks):
        lab.update(1 / 60)
    lab.app.step()


def until(lab, condition):
    deadline_s = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline_s
        time.sleep(0.01)
        lab.app.step()


def widget(lab, name):
    ui = lab.ui.dialog.ui if lab.ui.dialog else lab.ui
    shown = (each for top in ui.widgets for each, _, _ in top.walk(lab.app.surface.get_rect()))
    return next(
        each for each in shown if name == (getattr(each, "label", None) or read(getattr(each, "text", None)))
    )


def click(lab, name, page=None, across=0.5):
    lab.tabs.current = page or lab.tabs.current
    lab.app.step()
    rect = widget(lab, name).rect
    lab.app.click((rect.x + across * rect.width, rect.bottom - 5))
    lab.app.step()


def enter(lab, text):
    lab.app.press(pygame.K_a, pygame.KMOD_CTRL)
    lab.app.post(pygame.Event(pygame.TEXTINPUT, text=text))
    lab.app.press(pygame.K_RETURN)
    lab.app.step(2)


def steer(lab, fractions, pane=0):
    rect = lab.session.panes.shown[pane].rect
    lab.app.pointer.move_to((rect.x + fractions[0] * rect.width, rect.y + fractions[1] * rect.height))
    lab.app.step()


def tag(lab, text):
    click(lab, "Add a tag…", "Art")
    enter(lab, text)


def test_all_panes_follow_a_pointer_that_is_in_one(lab):
    lab.app.press(pygame.K_3)
    lab.app.step()
    steer(lab, (0.8, 0.5), pane=1)
    wait(lab, 120)
    panes = lab.session.panes.shown
    assert [pane.crowd.controller for pane in panes] == ["lookahead", "angle", "distance"]
    for pane in panes:
        assert pane.crowd.positions[0] / pane.rect.size == pytest.approx((0.8, 0.5), abs=0.05)


@pytest.mark.parametrize("pivot_px", [(0, 0), (0, 20), (12, -15)])
def test_the_sprite_stays_in_sight_at_a_panes_corners_wherever_its_pivot_is(lab, pivot_px):
    lab.session.change(controller="distance", pivot_px=pivot_px)
    for corner in ((0.001, 0.001), (0.999, 0.999)):
        steer(lab, corner)
        wait(lab, 30)
        pane = lab.session.panes.pane
        drawn = pygame.Surface(pygame.Vector2(pane.rect.size) + (200, 200), pygame.SRCALPHA)
        pane.view.draw(SoftwareCanvas(drawn), pane.crowd, (100, 100))
        assert pygame.Rect((100, 100), pane.rect.size).contains(drawn.get_bounding_rect())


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


def test_a_recorded_path_replays_alike_and_shows_what_a_change_did(lab):
    panes = lab.session.panes
    lab.session.change(speed=2.0)
    lab.app.press(pygame.K_r)
    for across in (0.2, 0.9):
        steer(lab, (across, 0.5))
        wait(lab, 50)
    lab.app.press(pygame.K_r)
    lab.app.step()
    wait(lab, 150)
    trails = [list(pane.trail) for pane in panes.shown]
    wait(lab, 100)
    slow = panes.shown[0].figures
    lab.session.change(speed=6.0)
    until(lab, lambda: lab.session.tuning.settled)
    wait(lab, 150)
    assert list(panes.shown[1].trail) == trails[1]
    assert list(panes.shown[0].trail) != trails[0]
    assert panes.shown[0].figures.response_s < slow.response_s
    assert panes.shown[0].before == slow


def test_pause_holds_and_step_shows_one_more_frame(lab):
    pane = lab.session.panes.pane
    lab.app.press(pygame.K_SPACE)
    lab.app.step()
    frame, position = pane.frame, pane.crowd.positions.copy()
    wait(lab, 30)
    assert np.array_equal(pane.crowd.positions, position)
    lab.app.press(pygame.K_PERIOD)
    lab.app.step()
    assert pane.frame == frame + 1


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


def test_a_half_written_save_keeps_the_last_clip_until_it_is_whole(lab, sheet, tmp_path):
    source = lab.session.source
    whole = save(tmp_path / "new.png", sheet_of(FRAMES[:8], 4)).read_bytes()
    sheet.write_bytes(whole[:200])
    until(lab, lambda: source.problem)
    assert "cut off" in source.problem and len(lab.session.panes.pane.crowd.texture) == 12
    sheet.write_bytes(whole)
    until(lab, lambda: not source.problem)
    assert len(lab.session.panes.pane.crowd.texture) == 8


def test_a_sheet_is_corrected_and_a_correction_that_fails_is_not_saved(lab, sheet):
    click(lab, "Cell, px", "File")
    enter(lab, "64x40")
    wait(lab, 40)
    assert len(lab.session.source.texture) == 6
    click(lab, "Cell, px")
    enter(lab, "500x500")
    wait(lab, 40)
    assert "do not fit" in lab.session.source.problem
    assert load_feel(sheet).sheet.cell == (64, 40)


def test_a_dropped_frame_offers_its_folder_and_a_bad_drop_says_why(lab, tmp_path):
    export_clip(Clip.from_frames(walker(3)), tmp_path / "frames")
    save_feel(tmp_path / "frames", Feel(transitions="fade"))
    lab.app.post(pygame.Event(pygame.DROPFILE, file=str(tmp_path / "frames/frame_001.png")))
    click(lab, "The whole folder")
    assert len(lab.session.source.texture) == 3
    (tmp_path / "art.psd").write_text("layers")
    lab.app.post(pygame.Event(pygame.DROPFILE, file=str(tmp_path / "art.psd")))
    lab.app.step(2)
    assert "not supported" in lab.session.source.problem


def test_an_unreadable_settings_file_is_set_aside(lab, sheet):
    feel_path(sheet).write_text("{speed: 2")
    lab.session.change(speed=2.0)
    wait(lab, 40)
    assert [path.read_text() for path in sheet.parent.glob("*.unreadable-1")] == ["{speed: 2"]
    assert load_feel(sheet).speed == 2


def test_an_export_asks_before_it_replaces_anything(lab, tmp_path):
    (tmp_path / "out.webp").write_text("mine")
    click(lab, "WebP", "Export")
    for answer in ("Cancel", "Replace"):
        assert (tmp_path / "out.webp").read_bytes() == b"mine"
        click(lab, "Export…")
        enter(lab, "out")
        click(lab, answer)
    assert same_frames(load_clip(tmp_path / "out.webp"), FRAMES)


def test_proposed_export_names_spare_the_clip_and_each_other(lab, sheet):
    written = [sheet]
    for format in ("sheet", "godot", "folder", "gif", "apng", "webp"):
        lab.exports.format = format
        lab.exports.ask()
        written += export_paths(lab.ui.dialog.folder / lab.ui.dialog.name.text, format)
        lab.ui.dialog.dismiss()
    assert len(set(written)) == len(written) and sheet.with_suffix(".gif") in written


def test_a_still_gif_can_be_cut_as_a_sheet(lab, tmp_path):
    path = export_clip(Clip.from_frames([sheet_of(FRAMES, 4)]), tmp_path / "old.gif")[0]
    save_feel(path, Feel(transitions="fade"))
    lab.drop(path)
    click(lab, "Cell, px", "File")
    enter(lab, "32x40")
    assert len(lab.session.source.texture) == 12


def test_every_page_draws_something_of_its_own(lab):
    lab.session.panes.onion_skin = True
    wait(lab, 30)
    pictures = set()
    for page in lab.tabs.pages:
        lab.tabs.current = page
        lab.app.step()
        pictures.add(pygame.image.tobytes(lab.app.surface.subsurface(lab.tabs.rect), "RGB"))
    assert len(pictures) == len(lab.tabs.pages)


def test_the_command_runs_with_real_workers_and_refuses_a_missing_clip(sheet, tmp_path, capsys):
    shot = tmp_path / "lab.png"
    assert main(["lab", str(sheet), "--headless", "--seconds", "0.1", "--screenshot", str(shot)]) == 0
    skin = (load_clip(shot, SheetOptions(grid=(1, 1))).frames[0][..., :3] == (250, 210, 170)).all(axis=2)
    assert skin.sum() > 200
    assert main(["lab", str(tmp_path / "gone.gif"), "--headless"]) == 2
    assert "gone.gif: no such file" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["hero.json", "hero.png.gazeling.json"])
def test_an_export_never_replaces_the_sheet_or_its_settings(lab, tmp_path, name):
    lab.exports.format = "sheet"
    with pytest.raises(InputError, match="it is an input"):
        lab.exports.export_to(tmp_path / name)


def test_a_key_plays_a_tag_in_every_pane_and_the_ground_has_a_floor(lab):
    lab.session.change(sheet=SheetOptions(tags=(("run", 0, 7), ("kick", 8, 11))), motion="ground")
    wait(lab, 2)
    lab.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_5))
    wait(lab, 0)
    for pane in lab.session.panes.shown:
        assert pane.crowd.playing == "kick"
        assert pane.crowd.positions[0, 1] + pane.crowd.body.bottom <= pane.crowd.stage.floor_y + 1e-6


@pytest.fixture
def knight(tmp_path):
    cells = np.zeros((4, 3, 32, 32, 4), np.uint8)
    cells[:, :, 6:28, 11:21] = (200, 120, 60, 255)
    cells[0, :, 10:14, 13:19:2, :3] = 0  # a face
    cells[1, :, 8:16, 5:11] = cells[2, :, 8:16, 21:27] = (250, 40, 40, 255)  # a nose, left and right
    return save(tmp_path / "knight.png", sheet_of(list(cells.reshape(12, 32, 32, 4)), 3))


def test_a_guess_of_directions_is_not_saved_until_it_is_kept(lab, knight):
    for _ in range(2):
        lab.drop(knight)
        wait(lab, 40)
        assert lab.session.feel.sheet.directions == "S,W,E,N" and not feel_path(knight).exists()
    lab.tabs.pages["Directions"].children[3].choose()
    assert load_feel(knight).sheet.directions == "S,W,E,N"


@pytest.mark.parametrize(("theirs", "kept"), [(None, "S,W,E,N"), ("N,E,W,S", "N,E,W,S")])
def test_a_guess_gives_way_to_directions_saved_meanwhile(lab, knight, theirs, kept):
    lab.drop(knight)
    wait(lab, 3)
    save_feel(knight, Feel(transitions="fade", sheet=SheetOptions(directions=theirs)))
    lab.session.change(speed=2)
    wait(lab, 40)
    assert (load_feel(knight).sheet.directions, load_feel(knight).speed) == (kept, 2)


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


def test_a_sheet_of_directions_is_noticed_and_a_click_swaps_two_rows(lab, knight, tmp_path):
    lab.drop(knight)
    wait(lab, 3)
    assert lab.tabs.current == "Directions" and lab.session.feel.sheet.directions == "S,W,E,N"
    cards = lab.tabs.pages["Directions"].children[2]
    cards.release(cards.part_rect((1, "E")).center)
    wait(lab, 40)
    assert load_feel(tmp_path / "knight.png").sheet.directions == "S,E,W,N"
    assert lab.session.source.texture.tags["walk_E"] == [3, 4, 5, 4]


def hold(lab, key, ticks):
    lab.app.post(pygame.Event(pygame.KEYDOWN, key=key, mod=0))
    lab.app.step()
    wait(lab, ticks)
    lab.app.post(pygame.Event(pygame.KEYUP, key=key, mod=0))
    lab.app.step()


def test_a_repeat_that_arrives_after_its_key_was_let_go_does_not_hold_it(lab):
    hold(lab, pygame.K_LEFT, 5)
    lab.app.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_LEFT, mod=0, repeated=True))
    lab.app.step()
    wait(lab, 30)
    assert not lab.session.panes.pane.crowd.velocities.any()


def test_keys_drive_both_panes_and_their_run_replays_from_its_file_with_new_settings(lab, tmp_path):
    panes = lab.session.panes
    lab.session.change(motion="ground")
    wait(lab, 40)
    lab.app.press(pygame.K_r)
    lab.app.step()
    hold(lab, pygame.K_LEFT, 20)
    hold(lab, pygame.K_SPACE, 15)
    ended = [pane.crowd.positions[0].copy() for pane in panes.shown]
    ticks = round(60 * panes.route.time_s)
    assert all(pane.crowd.jumps.airborne[0] and pane.crowd.mirrored[0] for pane in panes.shown)
    lab.app.press(pygame.K_r)
    wait(lab, 0)

    def replayed():
        panes.replay(True)
        wait(lab, ticks - 1)
        return panes.shown[0].crowd.positions[0].copy()

    write_run(tmp_path / "run.json", panes.route.takes, lab.app.size)
    load_route(lab.session, tmp_path / "run.json")
    assert replayed() == pytest.approx(ended[0])
    lab.session.change(jump_height=2.6)
    wait(lab, 40)
    assert replayed()[1] < ended[0][1] - 10


def test_drawn_art_shows_how_it_answers_and_the_presets_differ_plainly(lab):
    lab.session.change(motion="ground")
    seen = []
    for preset in ("Snappy", "Balanced", "Smooth"):
        lab.session.change(**BUILT_IN[preset])
        wait(lab, 40)
        figures = lab.session.panes.pane.figures
        body_px = lab.session.panes.pane.crowd.body.height / lab.session.panes.scale
        assert figures.jump_height_px == pytest.approx(lab.session.feel.jump_height * body_px, rel=0.02)
        seen.append((figures.full_speed_s, figures.stop_s, figures.jump_length_px / figures.top_px_s))
    assert seen[1] == pytest.approx((0.18, 0.14, 0.38 + 0.38 / 1.2), abs=0.02)
    assert (np.divide(seen[1:], seen[:-1]) > 1.5).all()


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
