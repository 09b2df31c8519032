"""The weights of Meta's SAM 2.1 tiny (Apache-2.0): an optional download, which the shipped graphs are given."""

import json
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from inference.support.downloads import PinnedFile, copy_files, download_files, file_fault
from inference.support.errors import InputError
from inference.support.folders import models_dir

WEIGHTS = PinnedFile(
    "model.safetensors", 155_908_064, "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"
)
SIZE_TEXT = f"{WEIGHTS.size_bytes / 1e6:.0f} MB"
HOW_TO_FETCH = f"run 'gazeling models subject' to download it ({SIZE_TEXT})"
_REVISION = "de431c4043854a71d8101e17995dfe596bf101a5"
_DEFAULT_URL = f"https://huggingface.co/facebook/sam2.1-hiera-tiny/resolve/{_REVISION}"
_COMMAND = "models subject"


class ModelMissing(InputError):
    """A subject was asked for, and the weights are absent or damaged. A window offers the download."""


def weights_present() -> bool:
    """By their size alone, which is quick enough for a window."""
    try:
        return (models_dir() / WEIGHTS.name).stat().st_size == WEIGHTS.size_bytes
    except OSError:
        return False


def weights_fault() -> str | None:
    return file_fault(WEIGHTS, models_dir())


def copy_weights(source: Path) -> None:
    copy_files([WEIGHTS], source, models_dir())


def download_weights(
    progress: Callable[[float], None] | None = None, *, base_url: str | None = None, timeout_s: float = 20.0
) -> None:
    base_url = base_url or os.environ.get("GAZELING_MODELS_URL") or _DEFAULT_URL
    download_files([WEIGHTS], base_url, models_dir(), progress, timeout_s, _COMMAND)


def check_weights() -> None:
    if fault := weights_fault():
        raise ModelMissing(f"the cut-out model {fault}; {HOW_TO_FETCH}")


def read_weights() -> dict[str, np.ndarray]:
    """Views of the file, once it is checked. It is a JSON table of contents and then plain float32."""
    stored = np.memmap(models_dir() / WEIGHTS.name, np.uint8, "c")
    start = 8 + int.from_bytes(stored[:8].tobytes(), "little")
    contents = json.loads(stored[8:start].tobytes())
    contents.pop("__metadata__", None)
    return {
        name: np.asarray(stored[start:][slice(*entry["data_offsets"])]).view("<f4").reshape(entry["shape"])
        for name, entry in contents.items()
    }
