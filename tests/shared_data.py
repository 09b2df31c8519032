"""Finds the evaluation data and face models, which live outside the project."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT.parent / "shared" / "data"

needs_shared = pytest.mark.skipif(not DATA.is_dir(), reason="the evaluation data in ../shared is absent")
needs_face_models = pytest.mark.skipif(
    not (Path(os.environ.get("GAZELING_MODELS", "absent")) / "iris_landmark.tflite").exists(),
    reason="GAZELING_MODELS names no folder with the face models",
)
