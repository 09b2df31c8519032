"""A game's pictures and loading, as the shared scene sees them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pygame

from game.games.rules import FIELD, Moment, Point, Round, Terms
from game.render.canvas import Canvas
from game.window import App

if TYPE_CHECKING:
    from game.character.character import Character
    from inference.puppet.marionette import Marionette

# A clip, a character or a puppet to take the place of a game's own.
Lead: TypeAlias = "Path | Character | Marionette | None"


@dataclass(frozen=True)
class FieldView:
    """The field, as large as fits and centred in a window of `size` pixels."""

    size: tuple[int, int]

    @cached_property
    def scale(self) -> float:
        return min(self.size[0] / FIELD[0], self.size[1] / FIELD[1])

    @property
    def rect(self) -> pygame.Rect:
        width, height = round(FIELD[0] * self.scale), round(FIELD[1] * self.scale)
        return pygame.Rect((self.size[0] - width) // 2, (self.size[1] - height) // 2, width, height)

    def to_px(self, points: Any) -> Any:
        """An array (..., 2) for an array, and otherwise one point, which may be x + iy."""
        rect, scale = self.rect, self.scale
        if isinstance(points, complex):
            points = points.real, points.imag
        if isinstance(points, np.ndarray):
            return points * scale + rect.topleft
        return rect.x + points[0] * scale, rect.y + points[1] * scale

    def to_field(self, point: Sequence[float]) -> Point:
        """The nearest point that is on the field."""
        rect, scale = self.rect, self.scale
        x, y = (point[0] - rect.x) / scale, (point[1] - rect.y) / scale
        return min(max(x, 0), FIELD[0]), min(max(y, 0), FIELD[1])


class Game(ABC):
    app: App
    across_only = False  # up and down steer nothing
    timed = True
    score_icon = "star"
    level = reached = 0  # in a game with levels: where a new round starts, and the last that may be chosen

    def load(self, app: App) -> None:
        """Starts any background work."""
        self.app = app

    @property
    def ready(self) -> bool:
        return True

    @property
    def progress(self) -> tuple[float, str]:
        return 0.0, ""

    @property
    def target_size(self) -> float:
        """A booth's visitors share one board, and so play on the same terms."""
        return 1.0 if self.app.locked else self.app.settings.target_size

    @property
    def heeds_shut_eyes(self) -> bool:
        """True while the player's eyes are shut as a move in the game, which must not pause it."""
        return False

    def recast(self) -> bool:
        """Between rounds, takes up a lead that has grown meanwhile. True if it did, and so needs a `layout`."""
        return False

    @abstractmethod
    def new_round(self, terms: Terms) -> Round: ...

    @abstractmethod
    def layout(self, view: FieldView) -> None:
        """Called once the game is ready and before its first round, and again when the window changes."""

    def update(self, round: Any, moments: Sequence[Moment], dt_s: float) -> None:  # noqa: B027
        """Moves the scenery, which has no effect on the score."""

    @abstractmethod
    def draw(self, canvas: Canvas, round: Any) -> None:
        """Paints the whole window."""

    def lesson(self, round: Any) -> Point | None:
        """The place that the wordless lesson points at, or None when there is nothing to teach."""
        return round.aim() if round.score <= 0 else None

    def summary(self, round: Any) -> str:
        return ""

    def close(self) -> None:  # noqa: B027
        """Cancels background work."""
