"""Windows without the Visual C++ runtime, played by an onnxruntime that fails as the real one does there."""

import os
import sys

import pytest

from game.cli import doctor, main
from inference.gaze import EyeTracker
from inference.inbetween import Inbetweener
from inference.posing import Poser
from inference.support.sessions import load_runtime, open_session

CURE = "install Microsoft's Visual C\\+\\+ runtime"


@pytest.fixture
def no_runtime(tmp_path, monkeypatch):
    (tmp_path / "onnxruntime.py").write_text(
        "raise ImportError('DLL load failed while importing onnxruntime_pybind11_state: "
        "The specified module could not be found.')"
    )
    monkeypatch.delitem(sys.modules, "onnxruntime", raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)


def test_telemetry_is_turned_off_before_a_session_opens(monkeypatch):
    runtime, calls = load_runtime(), []
    monkeypatch.setattr(runtime, "disable_telemetry_events", lambda: calls.append("off"))
    monkeypatch.setattr(runtime, "InferenceSession", lambda *_: calls.append("open"))
    open_session(b"")
    assert calls == ["off", "open"]


@pytest.mark.parametrize("needy", [EyeTracker, Inbetweener, Poser])
def test_what_needs_it_names_the_cure(no_runtime, needy):
    with pytest.raises(ValueError, match=CURE):
        needy()


def test_doctor_imports_it_and_fails(no_runtime, monkeypatch, capsys):
    monkeypatch.setattr(doctor, "_PACKAGES", {"onnxruntime": "onnxruntime"})
    monkeypatch.setattr(doctor, "possible_cameras", list)
    monkeypatch.setattr(doctor, "_display", list)
    assert main(["doctor"]) == 1
    (line,) = (line for line in capsys.readouterr().out.splitlines() if "FAIL" in line)
    assert "onnxruntime" in line and "Visual C++ runtime" in line
