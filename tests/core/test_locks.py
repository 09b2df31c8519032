import errno
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from game.character.editor import new_project
from game.character.project_file import load_project
from game.character.saving import Saving
from game.core.locks import locked
from game.core.settings import Settings, load_settings, save_settings
from game.games.scores import best_scores, record_score
from game.textures.feel import Feel
from game.tools.lab.presets import load_presets, save_preset
from game.window import App
from game.window.options import WindowOptions
from inference.animation.keys import Project
from tests.shared_data import ROOT

pytestmark = pytest.mark.windows


def named(name):
    project = new_project()
    return Project({name: project.animations["idle"]}, project.skeleton)


def test_scores_and_presets_saved_at_once_are_all_kept():
    def save(name):
        record_score(name, True, 5)
        save_preset(name, Feel())

    names = list("abcdefgh")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(save, names))
    assert [best_scores(name, True) for name in names] == [[5]] * 8
    assert sorted(load_presets()) == names


def test_a_hung_holder_is_an_error_that_names_the_cause(tmp_path, monkeypatch):
    def save():
        with locked(tmp_path / "a.json"):
            pass

    monkeypatch.setattr("game.core.locks._WAIT_S", 0.01)
    with locked(tmp_path / "a.json"), ThreadPoolExecutor(1) as pool:
        save()
        with pytest.raises(OSError, match="Another Gazeling.*a.json"):
            pool.submit(save).result()


def test_a_running_studio_keeps_its_autosave_and_a_killed_one_gives_it_up():
    script = (
        "from game.character.saving import Saving; from game.character.editor import new_project\n"
        "saving = Saving(); saving.autosave(new_project()); print('saved', flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, **pipes) as other:
        assert any(line.strip() == b"saved" for line in other.stdout)
        mine = Saving()
        assert mine.resume() is None
        mine.autosave(named("mine"))
        mine.close()
        other.kill()
    later = Saving()
    assert {*later.resume().animations, *load_project(*later.rescued).animations} == {"idle", "mine"}
    later.close()


def test_unsaved_work_is_resumed_before_later_saved_work():
    first, second, later, saved = Saving(), Saving(), Saving(), named("saved")
    first.autosave(named("unsaved"))
    second.begin(saved, None)
    second.autosave(saved)
    first.close()
    second.close()
    assert list(later.resume().animations) == ["unsaved"] and not later.rescued
    later.close()


def test_an_autosave_in_a_read_only_folder_still_opens():
    first = Saving()
    first.autosave(named("kept"))
    first.close()
    with mock.patch("game.character.saving.claim", side_effect=OSError(errno.EROFS, "Read-only")):
        assert list(Saving().resume().animations) == ["kept"]


def test_a_setting_changed_in_one_window_outlives_a_change_in_another():
    with App(WindowOptions(headless=True, size=(256, 144))) as app:
        save_settings(dwell_s=2.0)
        app.change_settings(muted=True)
    assert load_settings() == Settings(dwell_s=2.0, muted=True)
