"""What a crowd asks of each kind of texture. `footage` and `drawn` hold the kinds."""

from abc import ABC, abstractmethod

import numpy as np

from game.textures.context import Context
from game.textures.cursor import FrameCursor
from game.textures.locomotion.jumps import Jumps
from game.textures.locomotion.state import Locomotion
from game.textures.rows import Rows
from inference.support.errors import InputError


class PlayedOnce(Rows):
    def __init__(self, count: int) -> None:
        self.action = np.full(count, -1)  # which gait or tag `play` began
        self.travels = np.zeros(count, bool)  # meanwhile
        self.holds = np.zeros(count, bool)  # its last frame


class Playback(ABC):
    """It starts with no sprites. A kind with arrays of its own adds them to `rows`."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.cursor = FrameCursor(np.zeros(0))
        self.locomotion = Locomotion(np.zeros(0, complex))
        self.jumps = Jumps(np.zeros(0))
        self.once = PlayedOnce(0)
        self.rows: list[Rows] = [self.cursor, self.locomotion, self.jumps, self.once]
        self.weighed = np.zeros(0, int), np.zeros(0)  # the frames and costs that sprite 0 last chose among
        self.weighed_mirrors = np.zeros(0, bool)  # in a side view, which of those were mirror images
        self.marks: list[tuple[int, str]] = []  # the sprite and the name of each that the last step raised

    @property
    def acting(self) -> np.ndarray:
        """Which sprites have stopped to play an action."""
        return (self.once.action >= 0) & ~self.once.travels

    @property
    def tags(self) -> list[str]:
        """What each sprite is doing, less its direction."""
        return [""] * len(self.cursor.frames)

    def play(self, tag: str, sprites: np.ndarray, travels: bool = False, holds: bool = False) -> None:
        raise InputError(f"{self.context.texture.name} has no drawn tags, so {tag!r} cannot be played")

    @property
    def sizes(self) -> np.ndarray:
        """How large each sprite is drawn, as a share of the crowd's scale."""
        return np.ones(len(self.cursor.frames))

    def add(self, points: np.ndarray) -> None:
        self.cursor.extend(FrameCursor(self._first_frames(len(points))))
        self.locomotion.extend(Locomotion(points))
        self.jumps.extend(Jumps(points.imag))
        self.once.extend(PlayedOnce(len(points)))

    def carry_on(self, other: "Playback") -> None:
        """From where the sprites of another texture of the same clip are, at the same frames where it has them."""
        known = self.context.texture.graph.alive[other.cursor.frames]
        self.cursor.frames[known] = other.cursor.frames[known]
        for name in ("points", "facing", "flip", "resting"):
            getattr(self.locomotion, name)[:] = getattr(other.locomotion, name)

    @abstractmethod
    def tune(self) -> None:
        """Takes up the context's feel."""

    @abstractmethod
    def travel(self, goals: np.ndarray, dt_s: float) -> None:
        """Moves the sprites toward their goals, as if nothing were in the way."""

    def animate(self, dt_s: float) -> None:
        """Called once collisions have settled where they are."""
        self.raise_marks()

    def raise_marks(self) -> None:
        """Those of each frame that has come up since the last call."""
        cursor, names = self.cursor, self.context.marks
        if names:
            fresh = np.flatnonzero(cursor.frames != cursor.marked)
            cursor.marked[:] = cursor.frames
            for sprite, frame in zip(fresh.tolist(), cursor.frames[fresh].tolist(), strict=True):
                self.marks += [(sprite, name) for name in names.get(frame, ())]

    @abstractmethod
    def _first_frames(self, count: int) -> np.ndarray: ...
