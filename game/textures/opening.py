"""From a path to a texture in one call, for a worker process to make."""

from pathlib import Path

from game.clips import load_clip
from game.textures.analysis.cached import Growth, Progress, texture_for
from game.textures.feel import Feel
from game.textures.texture import Texture


def open_texture(
    path: Path, feel: Feel, progress: Progress | None = None, on_growth: Growth | None = None
) -> Texture:
    return texture_for(load_clip(path, feel.sheet), feel, progress, on_growth=on_growth)
