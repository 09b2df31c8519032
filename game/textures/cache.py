"""Textures on disk: plain arrays in a zip, with nothing in it that can run."""

import json
import zipfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from game.textures.cutouts import Cutouts
from game.textures.frame_distance import FrameDistance
from game.textures.texture import Graph, SideView, Stride, Texture, Track
from inference.support.atomic import atomic_path
from inference.support.caches import trim_cache
from inference.support.folders import cache_dir

# Part of every key. Raise it when analysis gives other results, and build the shipped textures again.
VERSION = 6
# Beyond this, the textures that were used longest ago are deleted.
_MOST_BYTES = 2e9
_PLAIN = ("key", "name", "kind", "view", "cutout", "length_px", "tags", "shortfall")


def recall(key: str) -> Texture | None:
    try:
        texture = load_texture(_path(key))
    except (OSError, ValueError, KeyError, TypeError, EOFError, NotImplementedError, zipfile.BadZipFile):
        return None
    with suppress(OSError):
        _path(key).touch()
    return texture


def remember(texture: Texture) -> None:
    """A full or read-only disk only means that the clip is analysed again next time."""
    with suppress(OSError):
        path = _path(texture.key)
        save_texture(texture, path)
        trim_cache(path, _MOST_BYTES)


def save_texture(texture: Texture, path: Path) -> None:
    facts = {name: getattr(texture, name) for name in (*_PLAIN, "size")}
    facts["zoom"] = texture.cutouts.zoom
    facts["strides"] = {tag: asdict(stride) for tag, stride in texture.strides.items()}
    arrays: dict[str, Any] = {
        "durations_s": texture.durations_s,
        "plan": texture.plan,
        "features": texture.frame_distance.features,
        "mirrored": texture.frame_distance.mirrored,
        "corners": texture.cutouts.corners,
        "lengths": [len(each) for each in texture.cutouts.packed],
        "plate": texture.plate,
        "palette": texture.cutouts.palette,
        **{f"track.{name}": value for name, value in vars(texture.track).items()},
        **{f"graph.{name}": value for name, value in vars(texture.graph).items()},
        **{f"side.{name}": value for name, value in (vars(texture.side) if texture.side else {}).items()},
    }
    with atomic_path(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        with archive.open("facts.json", "w") as file:
            file.write(json.dumps(facts).encode())
        for name, array in (item for item in arrays.items() if item[1] is not None):
            with archive.open(f"{name}.npy", "w") as file:
                np.lib.format.write_array(file, np.asarray(array), allow_pickle=False)
        with archive.open("cutouts", "w", force_zip64=True) as file:
            file.writelines(texture.cutouts.packed)


def load_texture(path: Path) -> Texture:
    with zipfile.ZipFile(path) as archive:
        facts = json.loads(archive.read("facts.json"))
        arrays: dict[str, Any] = {}
        for name in archive.namelist():
            if name.endswith(".npy"):
                with archive.open(name) as file:
                    array = np.lib.format.read_array(file, allow_pickle=False)
                arrays[name.removesuffix(".npy")] = array if array.ndim else array.item()
        with archive.open("cutouts") as file:
            packed = tuple(file.read(length) for length in arrays["lengths"].tolist())

    def part(prefix: str) -> dict[str, Any]:
        return {name.removeprefix(prefix): value for name, value in arrays.items() if name.startswith(prefix)}

    return Texture(
        **{name: facts[name] for name in _PLAIN},
        size=(facts["size"][0], facts["size"][1]),
        durations_s=arrays["durations_s"],
        cutouts=Cutouts(packed, arrays["corners"], facts["zoom"], arrays.get("palette")),
        track=Track(**part("track.")),
        frame_distance=FrameDistance(
            arrays["features"].astype(np.float32, copy=False), arrays.get("mirrored")
        ),
        graph=Graph(**{"mirrors": np.zeros(arrays["graph.options"].shape, bool)} | part("graph.")),
        plan=arrays["plan"],
        strides={tag: Stride(**stride) for tag, stride in facts["strides"].items()},
        plate=arrays.get("plate"),
        side=SideView(**part("side.")) if part("side.") else None,
    )


def _path(key: str) -> Path:
    return cache_dir() / "textures" / f"{key}.npz"
