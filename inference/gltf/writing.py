"""Adds data and animations to a glTF document, keeps all that it holds, and packs it as one file."""

import base64
import copy
import json
import struct
from collections.abc import Iterable

import numpy as np

from inference.gltf.file import COMPONENTS, WIDTHS, GltfFile, Json
from inference.gltf.nodes import PATHS, ROTATION, transform_of

VERTICES, INDICES = 34962, 34963
_COMPONENT_OF = {dtype: code for code, dtype in COMPONENTS.items()}
_KIND_OF = {width: kind for kind, width in WIDTHS.items()}
_MEDIA_TYPES = {b"\x89P": "image/png", b"\xff\xd8": "image/jpeg", b"RI": "image/webp"}


class GltfWriter:
    def __init__(self, document: Json) -> None:
        self.document, self._data = document, bytearray()

    @staticmethod
    def continuing(file: GltfFile) -> "GltfWriter":
        """The buffers and images that lie beside the file come inside, so the result opens in any folder."""
        writer = GltfWriter(copy.deepcopy(file.document))
        starts = [writer._append(buffer) for buffer in file.buffers]
        for view in writer.document.get("bufferViews", []):
            for place in (view, *view.get("extensions", {}).values()):
                if place.get("buffer"):
                    place.update(buffer=0, byteOffset=place.get("byteOffset", 0) + starts[place["buffer"]])
        for index, image in enumerate(writer.document.get("images", [])):
            if not image.get("uri", "data:").startswith("data:"):
                data = file.image(index)
                del image["uri"]
                image.update(bufferView=writer._view(data), mimeType=_MEDIA_TYPES.get(data[:2], "image/ktx2"))
        return writer

    def add(self, kind: str, item: Json) -> int:
        self.document.setdefault(kind, []).append(item)
        return len(self.document[kind]) - 1

    def accessor(self, array: np.ndarray, dtype: str = "<f4", target: int | None = None) -> int:
        rows = array.reshape(len(array), -1).astype(dtype)
        layout = {"componentType": _COMPONENT_OF[dtype], "count": len(rows), "type": _KIND_OF[rows.shape[1]]}
        bounds = {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        return self.add("accessors", {"bufferView": self._view(rows.tobytes(), target), **layout, **bounds})

    def animate(
        self, name: str, fps: float, transforms: np.ndarray, channels: Iterable[tuple[int, str]]
    ) -> None:
        """From every node's transforms (F, N, 10), those of these nodes and paths."""
        transforms = transforms.copy()
        turns = transforms[..., ROTATION]
        # q and -q are the same turn; keeping neighbours on one side stops a player going the long way round.
        turns[1:] *= np.cumprod(np.where(np.vecdot(turns[1:], turns[:-1]) < 0, -1, 1), axis=0)[..., None]
        times = self.accessor(np.arange(len(transforms)) / fps)
        animation: Json = {"name": name, "samplers": [], "channels": []}
        for index, (node, path) in enumerate(channels):
            source = self.document["nodes"][node]
            if "matrix" in source:  # an animated node may not have one
                rest = transform_of(source)
                del source["matrix"]
                source.update({part: rest[columns] for part, columns in PATHS.items()})
            animation["samplers"].append(
                {"input": times, "output": self.accessor(transforms[:, node, PATHS[path]])}
            )
            animation["channels"].append({"sampler": index, "target": {"node": node, "path": path}})
        self.add("animations", animation)

    def packed(self, suffix: str) -> bytes:
        """A `.gltf` is text with its data inside, and any other ending is binary."""
        buffer = {**self.document.get("buffers", [{}])[0], "byteLength": len(self._data)}
        buffer.pop("uri", None)
        if suffix == ".gltf":
            buffer["uri"] = "data:application/octet-stream;base64," + base64.b64encode(self._data).decode()
        text = json.dumps(self.document | {"buffers": [buffer]}, separators=(",", ":")).encode()
        if suffix == ".gltf":
            return text + b"\n"
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self._data), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self._data)) + chunks + self._data

    def _view(self, data: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": self._append(data), "byteLength": len(data)}
        return self.add("bufferViews", view | ({"target": target} if target else {}))

    def _append(self, data: bytes) -> int:
        start = len(self._data)
        self._data += data + bytes(-len(data) % 4)
        return start
