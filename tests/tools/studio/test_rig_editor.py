import time

import numpy as np
import pygame
import pytest

from game.character.puppets.editing import with_limb
from game.character.puppets.file import open_puppet
from game.menu import tools
from game.tools.studio.rig.scene import RigScene
from inference.puppet.masks import at
from inference.puppet.puppet import LIMBS
from inference.support.folders import data_dir
from tests.puppet.samples import sample, sample_path
from tests.window.harness import app, notices  # noqa: F401


def settle(app):  # noqa: F811
    app.step()
    while not app.scene.ready:
        time.sleep(0.05)
        app.step()


def drag(app, start, end):  # noqa: F811
    start, end = ((point.real, point.imag) for point in (start, end))
    app.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=start, button=1))
    app.post(pygame.Event(pygame.MOUSEMOTION, pos=end, rel=(0, 0), buttons=(1, 0, 0)))
    app.post(pygame.Event(pygame.MOUSEBUTTONUP, pos=end, button=1))
    settle(app)


def test_a_dropped_puppet_is_mended_saved_and_posed(app, tmp_path):  # noqa: F811
    path = tmp_path / "girl.puppet.json"
    path.write_bytes(sample_path("girl").read_bytes())
    app.push(studio := tools.studio(app))
    settle(app)
    studio.drop(path)
    settle(app)
    editor = app.scene
    assert isinstance(editor, RigScene)
    session, first = editor.session, editor.session.puppet
    corner, scale = editor.sheet.placement(first)
    elbow, head = (corner + scale * first.joints[name] for name in ("l_elbow", "head"))
    drag(app, elbow, elbow + 8j)
    assert session.puppet.joints["l_elbow"] == pytest.approx(first.joints["l_elbow"] + 8j / scale, abs=3)
    app.press(pygame.K_3)
    drag(app, head - 6, head + 6)
    assert not at(session.puppet.mask, first.joints["head"])
    app.press(pygame.K_z, pygame.KMOD_CTRL)
    settle(app)
    assert np.array_equal(session.puppet.picture, first.picture)

    app.press(pygame.K_s, pygame.KMOD_CTRL)
    settle(app)
    assert open_puppet(path).joints == pytest.approx(session.puppet.joints, abs=0.02)

    editor.drop(tmp_path / "gone.png")
    settle(app)
    assert any("gone.png" in text for text in notices(app)) and session.marionette
    editor._use()
    assert app.scene is studio and studio.casting.character.marionette.puppet.joints == session.puppet.joints


@pytest.fixture
def girl(tmp_path):
    path = tmp_path / "girl.puppet.json"
    path.write_bytes(sample_path("girl").read_bytes())
    return path


def editor_that_fixed(app, path, limb):  # noqa: F811
    app.push(editor := tools.rig_editor(app, path, open_puppet(path)))
    editor.session.edit(with_limb(editor.session.puppet, limb, False))
    return editor


def test_the_second_editor_to_save_a_puppet_asks_and_keeps_both(app, girl):  # noqa: F811
    one, other = list(LIMBS)[:2]
    first, second = editor_that_fixed(app, girl, one), editor_that_fixed(app, girl, other)
    first._save()
    app.press(pygame.K_s, pygame.KMOD_CTRL)
    app.step()
    assert second.ui.modal and open_puppet(girl).fixed == {one}
    app.press(pygame.K_TAB)
    app.press(pygame.K_RETURN)
    app.step()
    assert open_puppet(girl).fixed == {other}
    assert open_puppet(girl.with_name("girl.puppet-other-1.json")).fixed == {one}
    assert any("girl.puppet-other-1.json" in text for text in notices(app))


def test_an_unsaved_rig_outlives_a_crash_and_another_puppet(app, girl):  # noqa: F811
    limb, before = next(iter(LIMBS)), girl.read_bytes()
    crashed = editor_that_fixed(app, girl, limb)
    crashed.update(1.0)
    crashed.session.saving.close()
    crashed.session.puppet = None
    app.push(editor := tools.rig_editor(app))
    assert editor.session.puppet.fixed == {limb} and editor.session.unsaved
    editor.session.begin(open_puppet(girl), girl)
    (kept,) = (data_dir() / "puppets").glob("*unsaved*")
    assert open_puppet(kept).fixed == {limb} and girl.read_bytes() == before


def test_the_studios_handles_lie_on_the_puppet_and_pose_it(app):  # noqa: F811
    app.push(studio := tools.studio(app, None, sample("monster")))
    settle(app)
    app.step()
    wrist = studio.viewports.orbit.joints["l_wrist"]
    drag(app, wrist, wrist + 20 - 70j)
    assert studio.editor.joint == "l_wrist"
    assert studio.viewports.orbit.joints["l_wrist"].imag < wrist.imag - 25
