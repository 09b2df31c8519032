"""Opening, watching and cutting a clip."""

import pygame

from game.cli import main
from game.clips import Clip, SheetOptions, load_clip
from game.clips.exports import export_clip
from game.textures.feel import Feel, load_feel, save_feel
from tests.clips.samples import save, sheet_of, walker
from tests.tools.lab.driving import FRAMES, click, enter, until, wait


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


def test_a_still_gif_can_be_cut_as_a_sheet(lab, tmp_path):
    path = export_clip(Clip.from_frames([sheet_of(FRAMES, 4)]), tmp_path / "old.gif")[0]
    save_feel(path, Feel(transitions="fade"))
    lab.drop(path)
    click(lab, "Cell, px", "File")
    enter(lab, "32x40")
    assert len(lab.session.source.texture) == 12


def test_the_command_runs_with_real_workers_and_refuses_a_missing_clip(sheet, tmp_path, capsys):
    shot = tmp_path / "lab.png"
    assert main(["lab", str(sheet), "--headless", "--seconds", "0.1", "--screenshot", str(shot)]) == 0
    skin = (load_clip(shot, SheetOptions(grid=(1, 1))).frames[0][..., :3] == (250, 210, 170)).all(axis=2)
    assert skin.sum() > 200
    assert main(["lab", str(tmp_path / "gone.gif"), "--headless"]) == 2
    assert "gone.gif: no such file" in capsys.readouterr().err
