"""Baked in-betweens on disk, keyed by the texture and the model."""

import hashlib
import zipfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from game.textures.inbetweens.generated import Picture
from game.textures.inbetweens.wanted import Gap
from inference.inbetween.request import SHIPPED_MODEL
from inference.support.atomic import atomic_path
from inference.support.caches import trim_cache
from inference.support.folders import cache_dir

# No pictures means that the cut was judged better.
Baked = dict[Gap, tuple[Picture, ...]]
# Raise it when painting or judging gives other results.
_VERSION = 5
_MOST_BYTES = 500e6


def recall(texture_key: str) -> Baked:
    """Nothing, if the file is missing or damaged."""
    try:
        with _path(texture_key).open("rb") as file, np.load(file) as stored:
            gaps, table, pixels = stored["gaps"], stored["pictures"], stored["pixels"]
        shapes = table[:, :2].astype(int)
        pieces = np.split(pixels, np.cumsum(shapes.prod(1) * 4)[:-1])
        pictures = [
            Picture(piece.reshape(*shape, 4), (x, y))
            for piece, shape, (x, y) in zip(pieces, shapes, table[:, 2:].tolist(), strict=False)
        ]
        ends = np.cumsum(gaps[:, 3])
        return {
            Gap(*g[:3]): tuple(pictures[end - g[3] : end]) for g, end in zip(gaps.tolist(), ends, strict=True)
        }
    except (OSError, ValueError, LookupError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error):
        return {}


def remember(texture_key: str, baked: Baked) -> None:
    """A full or read-only disk only means baking again next time."""
    pictures = [picture for between in baked.values() for picture in between]
    with suppress(OSError):
        path = _path(texture_key)
        with atomic_path(path) as scratch:
            np.savez_compressed(
                scratch,
                gaps=np.array([(gap.first, gap.last, gap.pictures, len(baked[gap])) for gap in baked]),
                pictures=np.array([(*p.rgba.shape[:2], *p.corner) for p in pictures]).reshape(-1, 4),
                pixels=np.concatenate([np.zeros(0, np.uint8), *(p.rgba.ravel() for p in pictures)]),
            )
        trim_cache(path, _MOST_BYTES)


@cache
def _model_digest() -> str:
    return hashlib.sha256(SHIPPED_MODEL.read_bytes()).hexdigest()[:12]


def _path(texture_key: str) -> Path:
    return cache_dir() / "bridges" / f"{texture_key}-{_model_digest()}-{_VERSION}.npz"
