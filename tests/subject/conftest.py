import pytest

from game.clips.subject import cutter
from game.core import jobs
from game.textures.analysis import cached
from inference.subject import mask_tracking, proposal, saliency
from tests.subject.filming import ByColour
from tests.tools.lab.test_scene import submit_at_once


@pytest.fixture(autouse=True)
def no_weights(tmp_path, monkeypatch):
    monkeypatch.setenv("GAZELING_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr(jobs.Worker, "submit", submit_at_once)
    monkeypatch.setattr(jobs, "_send", lambda pipe, message: pipe.send(message))
    monkeypatch.setattr(saliency, "_FLOW_PIXELS", 240 * 160)
    monkeypatch.setattr(proposal, "_MOMENTS", 2)
    monkeypatch.setattr(mask_tracking, "_FLOW_SIZE", (80, 80))


@pytest.fixture
def install(monkeypatch):
    def install():
        monkeypatch.setattr(cutter, "Network", ByColour)
        monkeypatch.setattr(cached, "weights_present", lambda: True)

    return install


@pytest.fixture
def network(install):
    install()
    return ByColour
