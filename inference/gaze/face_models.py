"""The precise tracker's models (all Apache-2.0): which files they are, and where they come from.

It cannot run without Google's face and iris landmarks. It runs without Intel's gaze model, less exactly.
"""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from inference.support.downloads import PinnedFile, copy_files, download_files, file_fault, read_file
from inference.support.errors import InputError
from inference.support.folders import models_dir

FACE = PinnedFile(
    "face_landmark.tflite",
    1242398,
    "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
    "generation=1676316347980492",
)
IRIS = PinnedFile(
    "iris_landmark.tflite",
    2640568,
    "d1744d2a09c25f501d39eba4faff47e53ecca8852c5ce19bce8eeac39357521f",
    "generation=1662065468653224",
)
GAZE_GRAPH = PinnedFile(
    "gaze-estimation-adas-0002.xml",
    111481,
    "7323bc1a755439c525c15230fcd40e99bb17a154f17835db30aa4a95feb22cb4",
)
GAZE_WEIGHTS = PinnedFile(
    "gaze-estimation-adas-0002.bin",
    3764742,
    "0aed599f452258243b07154fadc09b56ef90418b94210bd33f47bbba90cbb98c",
)
LANDMARK_FILES, GAZE_FILES = (FACE, IRIS), (GAZE_GRAPH, GAZE_WEIGHTS)
_GOOGLE_URL = "https://storage.googleapis.com/mediapipe-assets"
_INTEL_URL = (
    "https://storage.openvinotoolkit.org/repositories/open_model_zoo/2022.1/models_bin/3"
    "/gaze-estimation-adas-0002/FP16"
)


def read_model(model: PinnedFile) -> bytes:
    return read_file(model, models_dir())


def model_fault(model: PinnedFile) -> str | None:
    """What is wrong with this model's file, or None."""
    return file_fault(model, models_dir())


def model_faults() -> dict[Path, str | None]:
    """For every file, what is wrong with it and what that costs, or None."""
    faults = {}
    for file in (*LANDMARK_FILES, *GAZE_FILES):
        fault = model_fault(file)
        cost = "the precise tracker is less exact" if file in GAZE_FILES else "the classic tracker is used"
        faults[models_dir() / file.name] = fault and f"{fault}, so {cost}"
    return faults


def models_present() -> bool:
    """Whether the precise tracker can run."""
    return not any(map(model_fault, LANDMARK_FILES))


def gaze_model_present() -> bool:
    return not any(map(model_fault, GAZE_FILES))


def missing_bytes() -> int:
    """How much a download would fetch."""
    return _size_bytes([file for file in (*LANDMARK_FILES, *GAZE_FILES) if model_fault(file)])


def copy_models(source: Path) -> None:
    """Takes each maker's files that the folder has, and insists on Google's unless they are installed."""
    wanted: list[PinnedFile] = []
    if any((source / file.name).exists() for file in GAZE_FILES):
        wanted += GAZE_FILES
    if not (wanted and models_present()):
        wanted += LANDMARK_FILES
    copy_files(wanted, source, models_dir())


def download_models(
    progress: Callable[[float], None] | None = None, *, base_url: str | None = None, timeout_s: float = 20.0
) -> str | None:
    """A mirror need not hold Intel's model: the result then says why it did not arrive."""
    mirror = base_url or os.environ.get("GAZELING_MODELS_URL")
    share = _size_bytes(LANDMARK_FILES) / _size_bytes((*LANDMARK_FILES, *GAZE_FILES))

    def fetch(files: Sequence[PinnedFile], maker_url: str, start: float, end: float) -> None:
        part = (lambda done: progress(start + done * (end - start))) if progress else None
        download_files(files, mirror or maker_url, models_dir(), part, timeout_s)

    fetch(LANDMARK_FILES, _GOOGLE_URL, 0, share)
    try:
        fetch(GAZE_FILES, _INTEL_URL, share, 1)
    except InputError as error:
        if not mirror:
            raise
        return str(error)
    return None


def _size_bytes(files: Sequence[PinnedFile]) -> int:
    return sum(file.size_bytes for file in files)
