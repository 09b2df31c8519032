"""Masks and proposals on disk. A full or read-only disk only means that they are worked out again."""

import hashlib
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from game.clips.clip import Clip
from inference.support.atomic import atomic_path
from inference.support.caches import trim_cache
from inference.support.folders import cache_dir

# Part of every key. Raise it when the network's masks change.
_VERSION = 4
_MOST_BYTES = 300e6


class Store:
    """Of one clip's pixels, whatever its tags and timing."""

    def __init__(self, clip: Clip) -> None:
        self._untimed = replace(clip, tags={}, durations_ms=[0] * len(clip.frames))

    def recall(self, key: object) -> dict[str, np.ndarray]:
        """Empty if there is none."""
        try:
            with self._path(key).open("rb") as file, np.load(file, allow_pickle=False) as stored:
                return dict(stored)
        except (OSError, ValueError, EOFError, TypeError, zlib.error, zipfile.BadZipFile):
            return {}

    def remember(self, key: object, **arrays: Any) -> None:
        with suppress(OSError):
            with atomic_path(self._path(key)) as scratch, scratch.open("wb") as file:
                np.savez_compressed(file, **arrays)
            trim_cache(self._path(key), _MOST_BYTES)

    def _path(self, key: object) -> Path:
        name = hashlib.sha256(repr((_VERSION, self._untimed.content_key(), key)).encode()).hexdigest()[:32]
        return cache_dir() / "subjects" / f"{name}.npz"
