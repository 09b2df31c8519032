"""A glTF 2.0 file: its JSON, the bytes that it names, and accessors as arrays."""

import base64
import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from inference.support.errors import InputError
from inference.support.outputs import reading

Json = dict[str, Any]

MAX_BYTES = 512 * 2**20
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_MAX_ACCESSOR_NUMBERS = 2**25
_COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
    "KHR_texture_basisu": "Basis (KTX2)",
}
# A file may require these, and still be drawn as it was meant.
_UNDERSTOOD = ("KHR_materials_", "KHR_texture_transform", "KHR_mesh_quantization", "KHR_lights_", "VRM")
_WEBP = "EXT_texture_webp"
_CONVERT = "open it in Blender, and choose File > Export > glTF 2.0"
_OTHER_FORMATS = {b"Kaydara FBX": "an FBX", b"; FBX": "an FBX", b"BLENDER": "a Blender"}


@dataclass(frozen=True)
class GltfFile:
    path: Path
    document: Json
    buffers: tuple[bytes, ...]

    def all(self, kind: str) -> list[Json]:
        return self.document.get(kind, [])

    @property
    def animated(self) -> set[tuple[int, str]]:
        """The node and the path of every channel in its animations."""
        targets = (channel["target"] for each in self.all("animations") for channel in each["channels"])
        return {(target["node"], target["path"]) for target in targets if "node" in target}

    def view(self, index: int) -> memoryview:
        view = self.document["bufferViews"][index]
        return memoryview(self.buffers[view["buffer"]])[view.get("byteOffset", 0) :][: view["byteLength"]]

    def image(self, index: int) -> bytes:
        image = self.document["images"][index]
        return _resource(self.path, image["uri"]) if "uri" in image else bytes(self.view(image["bufferView"]))

    def array(self, index: int) -> np.ndarray:
        """An accessor as (count, width). Normalised integers become floats."""
        accessor = self.document["accessors"][index]
        shape = accessor["count"], WIDTHS[accessor["type"]]
        dtype = np.dtype(COMPONENTS[accessor["componentType"]])
        check_limit(self.path, shape[0] * shape[1], _MAX_ACCESSOR_NUMBERS, "numbers in one list")
        rows = self._rows(accessor, shape, dtype) if "bufferView" in accessor else np.zeros(shape, dtype)
        if sparse := accessor.get("sparse"):
            count, places = sparse["count"], sparse["indices"]
            changed = self._rows(places, (count, 1), np.dtype(COMPONENTS[places["componentType"]]))
            rows = rows.copy()
            rows[changed[:, 0]] = self._rows(sparse["values"], (count, shape[1]), dtype)
        if dtype.kind == "f":
            return np.nan_to_num(rows, posinf=0, neginf=0)
        if accessor.get("normalized"):
            return np.maximum(rows / np.float32(np.iinfo(dtype).max), -1)
        return rows

    def _rows(self, place: Json, shape: tuple[int, int], dtype: np.dtype) -> np.ndarray:
        stride = self.document["bufferViews"][place["bufferView"]].get("byteStride")
        strides = (stride or shape[1] * dtype.itemsize, dtype.itemsize)
        data = np.frombuffer(self.view(place["bufferView"]), np.uint8)[place.get("byteOffset", 0) :]
        if strides[0] < 0 or len(data) < (shape[0] - 1) * strides[0] + shape[1] * dtype.itemsize:
            raise ValueError("an accessor runs past the end of its data")
        return np.ndarray(shape, dtype, data, strides=strides)


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Any failure to follow the file's own references is damage to it."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, struct.error) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: the model is damaged ({cause}); export it again") from error


def check_limit(path: Path, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"{path}: it is over the limit of {limit:,} {what}; export a simpler model")


def read_gltf(path: Path) -> GltfFile:
    data = _read(path, path)
    for signature, name in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"{path}: it is {name} file, which cannot be read; {_CONVERT}")
    if data.startswith(b"version https://git-lfs"):
        raise InputError(f"{path}: this is a Git LFS pointer, not the file itself; run 'git lfs pull'")
    with reporting_damage(path):
        text, binary = _chunks(data) if data.startswith(b"glTF") else (data, b"")
        try:
            document = json.loads(text)
            version = str(document["asset"]["version"])
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise InputError(f"{path}: it is not a glTF 2.0 or VRM model; {_CONVERT}") from error
        if not version.startswith("2"):
            raise InputError(f"{path}: it is glTF {version}, and only 2.0 is read; export it again")
        _check_extensions(path, document.get("extensionsRequired", []))
        buffers: list[bytes] = []
        for buffer in document.get("buffers", []):
            buffers.append(_resource(path, buffer["uri"]) if "uri" in buffer else binary)
            check_limit(path, sum(map(len, buffers)), MAX_BYTES, "bytes")
        return GltfFile(path, document, tuple(buffers))


def side_files(file: GltfFile) -> list[Path]:
    """The buffers and images that lie beside it."""
    with reporting_damage(file.path):
        uris = [item["uri"] for item in (*file.all("buffers"), *file.all("images")) if "uri" in item]
        return [_beside(file.path, uri) for uri in uris if not uri.startswith("data:")]


def _chunks(data: bytes) -> tuple[bytes, bytes]:
    length, text_length = struct.unpack_from("<II", data, 8)
    if len(data) < length:
        raise ValueError("it is cut short")
    rest = data[20 + text_length : length]
    binary = rest[8 : 8 + int.from_bytes(rest[:4], "little")] if rest[4:8] == b"BIN\0" else b""
    return data[20 : 20 + text_length], binary


def _check_extensions(path: Path, required: list[str]) -> None:
    for name in required:
        if name in _COMPRESSIONS:
            how = (
                f"{_CONVERT} without compression" if "draco" in name else "save it again without compression"
            )
            raise InputError(f"{path}: it is compressed with {_COMPRESSIONS[name]}; {how}")
        if not name.startswith((*_UNDERSTOOD, _WEBP)):
            raise InputError(f"{path}: it needs the extension {name}, which is not read; export it without")


def _resource(model: Path, uri: str) -> bytes:
    if uri.startswith("data:"):
        return base64.b64decode(uri.partition(",")[2])
    return _read(model, _beside(model, uri))


def _beside(model: Path, uri: str) -> Path:
    name = unquote(uri).replace("\\", "/")
    folder = model.absolute().parent.resolve()
    # The name is judged before it is resolved, since on Windows even resolving a share reaches the network.
    if ":" in name or name.startswith("/") or not (folder / name).resolve().is_relative_to(folder):
        raise InputError(f"{model}: it names {uri}, which is outside its folder; export it as one .glb")
    return folder / name


def _read(model: Path, path: Path) -> bytes:
    if not path.is_file():
        what = "there is no such file" if path == model else f"{path.name} is missing; keep it with the model"
        raise InputError(f"{model}: {what}")
    reading(path)
    check_limit(model, path.stat().st_size, MAX_BYTES, "bytes")
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
