"""What all widgets share."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Self, TypeAlias, TypeVar

import pygame

from game.render.canvas import Canvas
from game.ui.look import Look

T = TypeVar("T")
Live: TypeAlias = T | Callable[[], T]  # a value, or a function that gives the current one
Position = Sequence[float]


def read(value: Live[T]) -> T:
    return value() if callable(value) else value


class Widget:
    interactive = False  # can be pressed and focused
    drags = False  # keeps a drag for itself, where otherwise it would scroll the panel
    repeats = False  # a steady gaze selects it again and again
    takes_text = False
    deliberate = False  # takes a long rest, which even a plain mouse can give

    def __init__(self) -> None:
        self.rect = pygame.Rect(0, 0, 0, 0)
        self.visible: Live[bool] = True
        self.enabled: Live[bool] = True
        self.children: list[Widget] = []
        self.hover = 0.0  # eased, 0 to 1
        self.held = False
        self.focused = False

    def shown_if(self, condition: Callable[[], object]) -> Self:
        self.visible = lambda: bool(condition())
        return self

    def enabled_if(self, condition: Callable[[], object]) -> Self:
        self.enabled = lambda: bool(condition())
        return self

    @property
    def usable(self) -> bool:
        return self.interactive and read(self.enabled)

    def shown_children(self) -> list["Widget"]:
        return [child for child in self.children if read(child.visible)]

    def walk(self, clip: pygame.Rect, trail: tuple["Widget", ...] = ()) -> Iterator["Placed"]:
        """This widget and those in it, each with its unclipped part and its containers."""
        yield self, self.rect.clip(clip), trail
        for child in self.shown_children():
            yield from child.walk(self.window(clip), (*trail, self))

    def window(self, clip: pygame.Rect) -> pygame.Rect:
        """Where this widget's children can show."""
        return clip

    def height(self, look: Look, width_px: int) -> int:
        return look.px(38)

    def arrange(self, look: Look) -> None:
        """Places whatever is inside, once `rect` is set."""

    def update(self, dt_s: float) -> None:
        """Moves whatever is eased."""

    def press(self, position: Position) -> None:
        """The button went down here."""

    def drag(self, position: Position) -> None:
        """The pointer moved while the button is down."""

    def release(self, position: Position) -> None:
        if self.rect.collidepoint(position):
            self.choose(self.part_at(position))

    def part_at(self, position: Position) -> Hashable:
        """Which of a widget's separately selectable parts is here."""
        return None

    def part_rect(self, part: Hashable) -> pygame.Rect:
        return self.rect

    def choose(self, part: Hashable = None) -> None:
        """A click, a dwell or Enter."""

    def key(self, event: pygame.Event) -> bool:
        """A key or text while focused. Returns true if it was used."""
        return False

    def blur(self) -> None:
        """The focus has left."""

    def scroll(self, by_px: float) -> None:
        """Moves what is inside, if it does not all fit."""

    def draw(self, canvas: Canvas, look: Look) -> None:
        for child in self.shown_children():
            if child.rect.colliderect(canvas.clip):
                child.draw(canvas, look)

    def draw_dwell(self, canvas: Canvas, look: Look, part: Hashable, fraction: float) -> None:
        """The ring fills where the player already looks, so that it does not pull their eyes away."""
        rect = self.part_rect(part)
        radius_px = min(look.px(34), max(look.px(16), rect.height * 0.42))
        look.ring(canvas, rect.center, radius_px, 1, "deep", 9, alpha=round(min(170, 900 * fraction)))
        look.ring(canvas, rect.center, radius_px, fraction, "gold", 5)


Placed = tuple[Widget, pygame.Rect, tuple[Widget, ...]]
