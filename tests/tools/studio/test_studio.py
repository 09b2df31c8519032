from contextlib import contextmanager

import numpy as np
import pygame
import pytest

from game.character.project_file import load_project, save_project
from game.menu import tools
from game.render.figure import draw_figure
from game.tools.studio.handles import handles_of
from game.window import App
from game.window.options import WindowOptions
from inference.support.errors import InputError
from inference.support.folders import data_dir

CTRL = pygame.KMOD_CTRL


def poses_dir():
    return data_dir() / "poses"


@contextmanager
def opened(path=None):
    with App(WindowOptions(headless=True, size=(800, 450), seed=0)) as app:
        app.push(tools.studio(app, path))
        app.step()
        yield app.scene


@pytest.fixture
def studio():
    with opened() as scene:
        yield scene


def place(studio, joint, kind="joint", viewport=0):
    editor = studio.editor
    handles = handles_of(editor.pose, editor.key.controls, editor.joint)
    point = next(handle.point for handle in handles if (handle.kind, handle.joint) == (kind, joint))
    return studio.viewports.view(studio.viewports.viewports[viewport]).project(point)[:2]


def drag(studio, start, by=(0, 0), button=pygame.BUTTON_LEFT):
    app, end = studio.app, tuple(np.add(start, by))
    app.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=tuple(start), button=button))
    for share in (0.5, 1):
        app.post(
            pygame.Event(
                pygame.MOUSEMOTION, pos=tuple(start + np.multiply(by, share)), rel=(0, 0), buttons=(1, 0, 0)
            )
        )
    app.post(pygame.Event(pygame.MOUSEBUTTONUP, pos=end, button=button))
    app.step()


def press(studio, key, mod=0):
    studio.app.press(key, mod)
    studio.app.step()


@pytest.mark.parametrize("viewport", range(3))
def test_a_dragged_joint_stays_under_the_cursor_in_every_view(studio, viewport):
    start = place(studio, "r_wrist", viewport=viewport)
    drag(studio, start, (-9, -22))
    assert place(studio, "r_wrist", viewport=viewport) == pytest.approx(start + (-9, -22), abs=0.01)


def test_a_drag_pins_a_joint_and_a_right_click_releases_it(studio):
    drag(studio, place(studio, "l_knee"), (10, 0))
    assert "l_knee" in studio.editor.key.controls.pins
    drag(studio, place(studio, "l_knee"), button=pygame.BUTTON_RIGHT)
    assert "l_knee" not in studio.editor.key.controls.pins


def test_a_click_selects_without_pinning(studio):
    drag(studio, place(studio, "l_elbow"), (1, 1))
    assert studio.editor.joint == "l_elbow" and not bool(studio.editor.history.past)


def test_a_whole_drag_is_one_step_to_undo_and_redo(studio):
    start = place(studio, "l_wrist")
    drag(studio, start, (20, -30))
    press(studio, pygame.K_z, CTRL)
    assert place(studio, "l_wrist") == pytest.approx(start) and not bool(studio.editor.history.past)
    press(studio, pygame.K_y, CTRL)
    assert place(studio, "l_wrist") == pytest.approx(start + (20, -30))


def test_arrows_aim_the_head_and_turn_the_body(studio):
    drag(studio, place(studio, "head", "aim"), (0, -25))
    assert studio.editor.pose.rotations["head"][1, 2] > 0.2
    drag(studio, place(studio, "pelvis", "facing"), (-70, 0))
    assert studio.editor.pose.facing[0] < -0.3


def test_dragging_the_background_orbits_and_leaves_the_pose(studio):
    yaw_deg = studio.viewports.orbit.yaw_deg
    drag(studio, studio.viewports.orbit.rect.move(15, 0).midleft, (50, 0))
    assert studio.viewports.orbit.yaw_deg == pytest.approx(yaw_deg - 20) and not bool(
        studio.editor.history.past
    )


def test_posing_between_keys_makes_a_key_that_can_be_moved_and_deleted(studio):
    def keyed():
        return [key.frame for key in studio.editor.animation.keys]

    drag(studio, studio.timeline.place_of(20))
    drag(studio, place(studio, "l_wrist"), (15, -40))
    assert keyed() == [0, 20]
    drag(
        studio,
        studio.timeline.place_of(20),
        np.subtract(studio.timeline.place_of(30), studio.timeline.place_of(20)),
    )
    assert keyed() == [0, 30]
    press(studio, pygame.K_k)
    assert keyed() == [0]


def test_the_onion_skin_shows_the_other_key(studio):
    studio.editor.go_to(20)
    studio.editor.use_ready_pose("Kick")
    studio.editor.go_to(0)
    pictures = []
    for _ in range(2):
        press(studio, pygame.K_o)
        studio.draw(studio.app.canvas)
        pictures.append(pygame.surfarray.array3d(studio.app.surface.subsurface(studio.viewports.orbit.rect)))
    changed = (pictures[0] != pictures[1]).any(axis=-1)
    other = pygame.Surface(studio.app.size, pygame.SRCALPHA)
    draw_figure(
        other,
        studio.editor.pose_of(studio.editor.animation.keys[1]),
        studio.viewports.view(studio.viewports.orbit),
    )
    assert changed.sum() > 1000
    assert (
        pygame.surfarray.array_alpha(other.subsurface(studio.viewports.orbit.rect))[changed] > 0
    ).mean() > 0.99


def test_panning_her_and_her_onion_skin_out_of_sight_leaves_an_empty_view(studio):
    studio.editor.go_to(20)
    studio.editor.use_ready_pose("Kick")
    rect = studio.viewports.orbit.rect
    drag(studio, rect.move(15, 0).midleft, (0, 900), pygame.BUTTON_RIGHT)
    studio.draw(studio.app.canvas)
    assert pygame.surfarray.array3d(studio.app.surface.subsurface(rect.inflate(0, -80))).min() > 150


def test_playback_keeps_to_the_frame_rate(studio):
    press(studio, pygame.K_SPACE)
    studio.app.step(10)
    assert studio.editor.frame == 11 * 24 // 60


def test_unsaved_work_is_there_at_the_next_start():
    with opened() as first:
        first.editor.use_ready_pose("Kick")
    with opened() as second:
        assert second.editor.pose.points == pytest.approx(first.editor.pose.points, abs=1e-5)
        assert "edited" in second.files.caption


def test_opening_a_file_keeps_the_unsaved_work_that_it_replaces(tmp_path):
    with opened() as first:
        save_project(tmp_path / "mine.json", first.editor.project)
        first.editor.rename_animation("precious")
    with opened(tmp_path / "mine.json") as second:
        second.editor.rename_animation("saved")
        press(second, pygame.K_s, CTRL)
    (kept,) = poses_dir().glob("*unsaved*")
    assert list(load_project(kept).animations) == ["precious"]
    assert list(load_project(tmp_path / "mine.json").animations) == ["saved"]


def test_two_studios_at_once_both_keep_their_work():
    with opened() as first:
        first.editor.rename_animation("first")
        second = tools.studio(first.app)
        second.editor.rename_animation("second")
        second.close()
    with opened() as third:
        (rescued,) = third.files.saving.rescued
        assert {third.editor.name, *load_project(rescued).animations} == {"first", "second"}
    with opened() as fourth:
        assert fourth.editor.name == third.editor.name and not fourth.files.saving.rescued


def test_a_damaged_autosave_is_set_aside():
    poses_dir().mkdir(parents=True)
    (poses_dir() / "autosave.json").write_text('{"format": "gazeling-po')
    with opened() as studio:
        assert studio.editor.name == "idle"
    assert (poses_dir() / "autosave.json.unreadable-1").read_text() == '{"format": "gazeling-po'


def test_dropped_pins_replace_an_untouched_start_and_a_bad_file_changes_nothing(studio, tmp_path):
    (tmp_path / "bad.bvh").write_text("HIERARCHY")
    (tmp_path / "step.json").write_text('{"l_ankle": [0.1, 0.07, 0.3], "r_ankle": [-0.1, 0.07, 0]}')
    for name in ("bad.bvh", "step.json"):
        studio.drop(tmp_path / name)
        studio.files.job.wait()
        studio.app.step()
    assert list(studio.editor.project.animations) == ["step"]


@pytest.mark.parametrize("action", ["bake", "save_as"])
def test_imported_pins_are_never_replaced(studio, tmp_path, monkeypatch, action):
    pins = tmp_path / "step.json"
    pins.write_text('{"l_ankle": [0.1, 0.07, 0.3]}')
    studio.drop(pins)
    monkeypatch.setattr("game.window.editor.ask_file", lambda ui, title, pick, *_, **__: pick(pins))
    with pytest.raises(InputError, match="step.json: it is an input"):
        getattr(studio.files, action)()
