"""Finds, downloads and checks Google's face and iris landmark models (Apache-2.0)."""

import hashlib
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from inference.atomic import atomic_path
from inference.errors import InputError
from inference.folders import data_dir


@dataclass(frozen=True)
class FaceModel:
    name: str
    generation: int  # pins the file's version on Google's storage
    size_bytes: int
    sha256: str

    def matches(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256


FACE = FaceModel(
    "face_landmark.tflite",
    1676316347980492,
    1242398,
    "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
)
IRIS = FaceModel(
    "iris_landmark.tflite",
    1662065468653224,
    2640568,
    "d1744d2a09c25f501d39eba4faff47e53ecca8852c5ce19bce8eeac39357521f",
)
MODELS = (FACE, IRIS)
DOWNLOAD_BYTES = sum(model.size_bytes for model in MODELS)
_DEFAULT_URL = "https://storage.googleapis.com/mediapipe-assets"
# A server that trickles never trips the socket's time-out, so a whole file gets this many of them.
_TIMEOUTS_PER_FILE = 15
_CHUNK_BYTES = 65536


def models_dir() -> Path:
    named = os.environ.get("GAZELING_MODELS")
    return Path(named).expanduser() if named else data_dir() / "face-models"


def read_model(model: FaceModel, folder: Path | None = None) -> bytes:
    path = (folder or models_dir()) / model.name
    try:
        with path.open("rb") as file:
            data = file.read(model.size_bytes + 1)
    except FileNotFoundError as error:
        raise InputError(f"{path} is missing") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if not model.matches(data):
        raise InputError(f"{path} is damaged or is another version")
    return data


def model_fault(model: FaceModel, folder: Path | None = None) -> str | None:
    """What is wrong with this model's file, or None."""
    try:
        read_model(model, folder)
    except InputError as error:
        return str(error)
    return None


def models_present(folder: Path | None = None) -> bool:
    return not any(model_fault(model, folder) for model in MODELS)


def copy_models(source: Path, folder: Path | None = None) -> Path:
    """Installs the models from another folder, for machines with no network."""
    folder = folder or models_dir()
    for model, data in [(model, read_model(model, source)) for model in MODELS]:
        _store(folder / model.name, data)
    return folder


def download_models(
    progress: Callable[[float], None] | None = None,
    *,
    folder: Path | None = None,
    base_url: str | None = None,
    timeout_s: float = 20.0,
) -> Path:
    """Fetches the models that are missing or damaged. `progress` gets 0..1, and may raise to cancel."""
    folder = folder or models_dir()
    base_url = (base_url or os.environ.get("GAZELING_MODELS_URL") or _DEFAULT_URL).rstrip("/")
    if not base_url.startswith(("http://", "https://")):
        raise InputError(f"{base_url}: the models' address must start with http:// or https://")
    done_bytes = 0

    def advance(count: int) -> None:
        nonlocal done_bytes
        done_bytes += count
        if progress:
            progress(min(1.0, done_bytes / DOWNLOAD_BYTES))

    for model in MODELS:
        if model_fault(model, folder):
            _store(folder / model.name, _fetch(model, base_url, timeout_s, advance))
        else:
            advance(model.size_bytes)
    return folder


def _fetch(model: FaceModel, base_url: str, timeout_s: float, advance: Callable[[int], None]) -> bytes:
    # Imported here because ssl is slow to load and the window imports this module.
    import http.client
    import urllib.request

    url = f"{base_url}/{model.name}"
    deadline = time.monotonic() + timeout_s * _TIMEOUTS_PER_FILE
    data = bytearray()
    try:
        with urllib.request.urlopen(f"{url}?generation={model.generation}", timeout=timeout_s) as response:
            while len(data) <= model.size_bytes and (chunk := response.read1(_CHUNK_BYTES)):
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
                data += chunk
                advance(len(chunk))
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise InputError(
            f"{url}: download failed ({getattr(error, 'reason', error)}); "
            "check the connection, or use 'gazeling models --from FOLDER'"
        ) from error
    if not model.matches(bytes(data)):
        raise InputError(f"{url}: the download is cut short or is not the expected file; try again")
    return bytes(data)


def _store(path: Path, data: bytes) -> None:
    try:
        with atomic_path(path) as scratch:
            scratch.write_bytes(data)
    except OSError as error:
        raise InputError(f"{path}: cannot be saved ({error.strerror})") from error
