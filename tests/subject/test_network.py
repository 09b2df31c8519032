"""The real model, on a few real frames."""

import os
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from PIL import Image

from game.cli import main
from game.clips import load_clip
from game.clips.excerpts import excerpt
from game.clips.exports import export_clip
from inference.subject import network
from inference.subject.weights import WEIGHTS
from inference.support import sessions
from tests.shared_data import DATA, needs_shared
from tests.subject.filming import overlap

FOLDER = Path(os.environ.get("GAZELING_SUBJECT_MODELS") or os.environ.get("GAZELING_MODELS", "absent"))
HANDHELD = DATA / "clips" / "handheld"


@needs_shared
@pytest.mark.skipif(not (FOLDER / WEIGHTS.name).exists(), reason="'gazeling models subject' has not been run")
def test_the_camel_is_followed_on_the_processor_when_a_card_does_not_start(tmp_path, monkeypatch):
    monkeypatch.setenv("GAZELING_MODELS", str(FOLDER))
    opened = network._open
    monkeypatch.setattr(network, "graphics_card", lambda: "CUDAExecutionProvider")
    monkeypatch.setattr(network, "_open", lambda part, card=None: 1 / 0 if card else opened(part))
    export_clip(excerpt(load_clip(HANDHELD / "camel.mp4"), [0, 5, 10]), tmp_path / "in")
    assert (
        main(["convert", f"{tmp_path}/in", f"{tmp_path}/out", "--matte", "--subject", "261,85,448,345"]) == 0
    )
    for frame, at in zip(load_clip(tmp_path / "out").frames, (0, 5, 10), strict=True):
        assert overlap(frame[..., 3] > 127, np.array(Image.open(HANDHELD / "camel" / f"{at:05}.png"))) > 0.88


def test_the_shipped_graphs_hold_no_weights():
    assert sum(path.stat().st_size for path in network.GRAPHS.iterdir()) < WEIGHTS.size_bytes / 300


@pytest.mark.parametrize("failure", [RuntimeError("out of memory"), [np.array([np.nan])] * 3])
def test_the_processor_takes_over_from_a_card_that_fails_after_its_trial(monkeypatch, failure):
    processor, card = mock.Mock(), mock.Mock()
    processor.run.return_value = [np.array([1.0])] * 3
    card.run.side_effect = [[np.array([2.0])] * 3, failure]
    trials = [(np.arange(3), seconds) for seconds in (9, 1, 1)]
    monkeypatch.setattr(network, "check_weights", lambda: None)
    monkeypatch.setattr(network, "graphics_card", lambda: "CUDAExecutionProvider")
    monkeypatch.setattr(network, "_open", lambda part, name=None: card if name else processor)
    monkeypatch.setattr(network.Network, "_trial", mock.Mock(side_effect=trials))
    model = network.Network()
    assert [model.encode(np.zeros((2, 2, 3))).fine[0] for _ in range(3)] == [2, 1, 1]
    assert card.run.call_count == 2


def test_a_mac_cuts_out_on_its_processor(monkeypatch):
    offered = ["CoreMLExecutionProvider", "AzureExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(sessions.load_runtime(), "get_available_providers", lambda: offered)
    assert sessions.graphics_card() is None
