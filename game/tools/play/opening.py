"""Opens the clip in a worker."""

from collections.abc import Callable
from pathlib import Path

from game.clips import load_clip
from game.clips.clip import Frame
from game.clips.direction_guess import guess_directions
from game.textures.advice import unmatched_tags
from game.textures.analysis.cached import Progress, texture_for
from game.textures.feel import Feel
from game.textures.texture import Texture


def open_clip(
    path: Path, feel: Feel, progress: Progress, emit: Callable[[Frame], None]
) -> tuple[Texture, list[str]]:
    """With whatever would explain a sprite that looks wrong. It emits a subject's cut-outs as they are found."""
    clip = load_clip(path, feel.sheet)
    texture = texture_for(clip, feel, progress, emit)
    warnings = list(unmatched_tags(texture, feel))
    if guess := guess_directions(clip):
        warnings.insert(0, f"This looks like a sheet of directions. Open it in the lab, or add {guess}")
    return texture, warnings
