"""The lab's workers run in this process, to save their start-up."""

import pytest

from game.core.workers import Worker
from game.menu import tools
from game.textures.feel import Feel, save_feel
from game.tools.lab import watcher
from game.window import App
from game.window.options import WindowOptions
from tests.clips.samples import save, sheet_of
from tests.core.in_process import submit_at_once
from tests.tools.lab.driving import FRAMES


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
