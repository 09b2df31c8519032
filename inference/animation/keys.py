"""Key poses, the animations that they make up, and a project of named animations. All are immutable."""

import itertools
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from inference.posing.controls import Controls
from inference.posing.skeleton import Skeleton
from inference.support.errors import InputError

MOST_FRAMES = 100_000
FPS_RANGE = (1.0, 240.0)
# A key that eases in is arrived at slowly, and one that eases out is left slowly. A hold lasts until the next key.
TIMINGS = ("smooth", "hold", "ease_in", "ease_out", "ease_both")
# One of a model's own animations, and a share of the way through it. It moves what no control does: a cape or a tail.
Secondary = tuple[str, float]


@dataclass(frozen=True, eq=False)
class Key:
    """The controls at one frame, with the face and the hands, each of which runs from 0 to 1."""

    frame: int
    controls: Controls
    smile: float = 0.45
    blink: float = 0.0
    grip: tuple[float, float] = (0.3, 0.3)
    timing: str = "smooth"
    secondary: Secondary | None = None


@dataclass(frozen=True, eq=False)
class Animation:
    """`keys` are in order, and there is at least one. A loop runs from its last key back to its first.

    `speed_m_s` is how fast an animation made on the spot stands for travelling; it blows the hair.
    With `arcs`, a body that is off the floor flies as if thrown.
    """

    keys: tuple[Key, ...]
    frames: int = 48
    fps: float = 24.0
    loop: bool = True
    speed_m_s: float = 0.0
    arcs: bool = True

    def key_at(self, frame: int) -> Key | None:
        return next((key for key in self.keys if key.frame == frame), None)

    def with_keys(self, keys: Iterable[Key]) -> "Animation":
        """The last of two keys on one frame wins, and the animation grows to hold them all."""
        by_frame = {key.frame: key for key in keys}
        ordered = tuple(by_frame[frame] for frame in sorted(by_frame))
        return replace(self, keys=ordered, frames=max(self.frames, ordered[-1].frame + 1))

    def with_key(self, key: Key) -> "Animation":
        return self.with_keys([*self.keys, key])

    def without_key(self, frame: int) -> "Animation":
        others = [key for key in self.keys if key.frame != frame]
        if not others:
            raise InputError("An animation needs one key; add another before deleting this one")
        return self.with_keys(others)

    def neighbours(self, frame: int) -> tuple[Key | None, Key | None]:
        """The nearest keys before and after a frame, round the end of a loop too."""
        before = [key for key in self.keys if key.frame < frame]
        after = [key for key in self.keys if key.frame > frame]
        if self.loop:
            before = after = after + before
        return (before[-1] if before else None, after[0] if after else None)


@dataclass(frozen=True)
class ModelChoice:
    path: Path
    hidden: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Project:
    """An animation's name becomes its tag in a baked clip. With a `model`, the skeleton is that model's."""

    animations: Mapping[str, Animation]
    skeleton: Skeleton = field(default_factory=Skeleton)
    model: ModelChoice | None = None

    def with_animation(self, name: str, animation: Animation) -> "Project":
        return replace(self, animations={**self.animations, name: animation})


def unused_name(wanted: str, taken: Collection[str], separator: str = "-") -> str:
    numbered = (f"{wanted}{separator}{number}" for number in itertools.count(2))
    return next(name for name in itertools.chain([wanted], numbered) if name not in taken)
