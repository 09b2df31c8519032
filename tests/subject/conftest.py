import pytest

from game.clips.subject import cutter, survey
from game.core.workers import Worker
from game.textures.analysis import cached
from inference.subject import mask_tracking, saliency
from tests.core.in_process import submit_at_once
from tests.subject.filming import ByColour


@pytest.fixture(autouse=True)
def no_weights(tmp_path, monkeypatch):
    monkeypatch.setenv("GAZELING_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr(Worker, "submit", submit_at_once)
    monkeypatch.setattr(saliency, "_FLOW_PIXELS", 240 * 160)
    monkeypatch.setattr(survey, "_MOMENTS", 3)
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
