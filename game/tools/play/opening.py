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
from inference.subject.marks import Mark

_MOST_OFFERED = 3


def open_clip(
    path: Path, feel: Feel, progress: Progress, emit: Callable[[Frame | Texture], None], grows: bool = False
) -> tuple[Texture, list[str]]:
    """With whatever would explain a sprite that looks wrong. It emits a subject's cut-outs as they are found,
    and if it `grows`, textures to play meanwhile."""
    clip = load_clip(path, feel.sheet)
    texture = texture_for(clip, feel, progress, emit, emit if grows else None)
    warnings = list(unmatched_tags(texture, feel))
    if guess := guess_directions(clip):
        warnings.insert(0, f"This looks like a sheet of directions. Open it in the lab, or add {guess}")
    return texture, warnings


def likely_subjects(path: Path, feel: Feel) -> list[tuple[Mark, Frame]]:
    """The one that is proposed comes first."""
    from game.clips.subject.cutter import Cutter  # loads cv2

    clip = load_clip(path, feel.sheet)
    return Cutter(clip).likely(feel.subject.frames(len(clip.frames)), _MOST_OFFERED)
