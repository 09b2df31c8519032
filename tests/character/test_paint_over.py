from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from game.character.outputs import write_painted
from game.character.paint_over import export_keys, framed_plan, keys_to_paint, paint_between
from game.clips import load_clip
from game.clips.filming import Shot
from game.render.figure import render_figure
from inference.animation.keys import Animation, Project
from inference.animation.ready_poses import READY_POSES
from inference.support.errors import InputError

STAND = READY_POSES["Stand"]
PROJECT = Project({"wave": Animation((STAND, replace(READY_POSES["Wave"], frame=2)), 3, 10, loop=False)})
SHOT = Shot(0, 0, 64)


@pytest.fixture
def folder(tmp_path):
    for path in export_keys(PROJECT, SHOT, tmp_path / "keys", every=2):
        painted = np.array(Image.open(path))
        painted[..., :3] = (20, 200, 60)
        Image.fromarray(painted).save(path)
    return tmp_path / "keys"


@pytest.mark.parametrize(
    ("frames", "loop", "keys"),
    [(12, True, (0, 4, 8)), (10, False, (0, 3, 6, 9)), (1, False, (0,)), (1, True, (0,))],
)
def test_keys_are_evenly_spaced_and_end_a_run_that_does_not_loop(frames, loop, keys):
    assert keys_to_paint(Animation((STAND,), frames, loop=loop), 4) == keys


def test_the_frame_between_has_the_artists_colour_and_the_rigs_shape(folder):
    clip = load_clip(write_painted(folder))
    staged = framed_plan(PROJECT, SHOT, 4)
    truth = render_figure(staged.frames[1][0], staged.view, staged.size, staged.frames[1][1])[..., 3] > 127
    solid = clip.frames[1][..., 3] > 127
    assert clip.tags == {"wave": [0, 1, 2]} and clip.durations_ms == [100] * 3
    assert np.median(clip.frames[1][solid, :3], axis=0) == pytest.approx((20, 200, 60), abs=15)
    assert (solid & truth).sum() / (solid | truth).sum() > 0.8


def test_painting_again_keeps_the_earlier_result(folder):
    (folder / "outlines" / "outline-001.png").unlink()
    assert [write_painted(folder).name for _ in range(2)] == ["painted.json", "painted-2.json"]


def test_painted_keys_are_never_overwritten_unasked(folder):
    with pytest.raises(InputError, match="painted keys"):
        export_keys(PROJECT, SHOT, folder)


def test_a_resized_or_missing_key_is_named(folder):
    Image.new("RGBA", (9, 9)).save(folder / "key-002.png")
    with pytest.raises(InputError, match="key-002.png: is 9x9"):
        paint_between(folder)
    (folder / "key-002.png").unlink()
    with pytest.raises(InputError, match="key-002.png"):
        paint_between(folder)


def test_paint_that_stands_out_from_the_rig_is_in_the_frames_between(folder):
    for path in folder.glob("key-*.png"):
        painted = np.array(Image.open(path))
        top = np.flatnonzero(painted[..., 3].any(axis=1))[0]
        x = np.flatnonzero(painted[top, :, 3])[0]
        painted[top - 7 : top + 3, x - 3 : x + 4] = (255, 0, 0, 255)
        Image.fromarray(painted).save(path)
    reds = [((frame[..., 0] > 200) & (frame[..., 3] > 200)).sum() for frame in paint_between(folder).frames]
    assert reds[1] > 0.7 * reds[0]


def test_a_redrawn_outline_changes_its_frame(folder):
    before = paint_between(folder).frames[1]
    path = folder / "outlines" / "outline-001.png"
    Image.fromarray(np.roll(np.asarray(Image.open(path)), 8, axis=1)).save(path)
    after = paint_between(folder).frames[1]
    assert np.nonzero(after[..., 3] > 127)[1].mean() - np.nonzero(before[..., 3] > 127)[1].mean() > 4


def test_force_replaces_an_earlier_export_and_stops_at_any_other_file(folder):
    (folder / "notes.txt").write_text("mine")
    (folder / "key-001.png").write_text("mine")
    painted = (folder / "key-000.png").read_bytes()
    with pytest.raises(InputError, match="key-001.png: it is in the way"):
        export_keys(PROJECT, SHOT, folder, every=1, force=True)
    assert (folder / "key-000.png").read_bytes() == painted
    (folder / "key-001.png").unlink()
    keys = export_keys(PROJECT, SHOT, folder, every=1, force=True)
    assert sorted(folder.rglob("*.png")) == keys and (folder / "notes.txt").exists()
