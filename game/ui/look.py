"""The palette and the window's scale together, with the few things that every screen draws.

Sizes without `_px` in their name are design units: the pixels of a 1280x720 window.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import pygame
from pygame.typing import RectLike

from game.core.easing import clamp
from game.core.settings import Settings
from game.render import shapes
from game.render.canvas import Canvas
from game.render.palette import HIGH_CONTRAST, POND, Colour, Palette, rgb
from game.ui import typeface

DESIGN_SIZE = (1280, 720)
_SMALLEST_TEXT_PX = 6

Paint = Sequence[int] | str | None  # a colour, the name of one in the palette, or the default


@dataclass(frozen=True)
class Look:
    scale: float = 1.0
    palette: Palette = POND
    high_contrast: bool = False

    @classmethod
    def fitting(cls, size: tuple[int, int], settings: Settings) -> "Look":
        scale = min(size[0] / DESIGN_SIZE[0], size[1] / DESIGN_SIZE[1])
        return cls(scale, HIGH_CONTRAST if settings.high_contrast else POND, settings.high_contrast)

    def px(self, units: float) -> int:
        return max(1, round(units * self.scale)) if units > 0 else round(units * self.scale)

    def text_px(self, size: float) -> int:
        return max(_SMALLEST_TEXT_PX, self.px(size))

    def colour(self, paint: Paint, default: str = "text") -> Colour:
        if paint is None or isinstance(paint, str):
            return rgb(getattr(self.palette, paint or default))
        return rgb(paint)

    def text_width(self, text: str, size: float = 18, bold: bool = False) -> int:
        return typeface.measure(text, self.text_px(size), bold)

    def caret_px(self, text: str, count: int, size: float = 18) -> int:
        return typeface.caret_px(text, count, self.text_px(size))

    def text(
        self,
        canvas: Canvas,
        text: str,
        position: Sequence[float],
        size: float = 18,
        colour: Paint = None,
        anchor: str = "topleft",
        bold: bool = False,
        width: int | None = None,
        shadow: bool = False,
        alpha: int = 255,
    ) -> pygame.Rect:
        """One line, cut short at `width` pixels. `anchor` is a Rect attribute such as "center"."""
        size_px = self.text_px(size)
        if width is not None:
            text = typeface.shorten(text, size_px, bold, width)
        image = typeface.render(text, size_px, self.colour(colour), bold)
        rect = image.get_rect(**{anchor: (round(position[0]), round(position[1]))})
        if shadow:
            drop = max(1, size_px // 22)
            shade = typeface.render(text, size_px, self.palette.deep, bold)
            canvas.draw(shade, rect.move(drop // 2, drop), alpha=alpha * 0.7)
        return canvas.draw(image, rect, alpha=alpha)

    def lines(self, text: str, width_px: int, size: float = 16, bold: bool = False) -> tuple[str, ...]:
        return typeface.wrap(text, self.text_px(size), bold, width_px)

    def line_px(self, size: float) -> int:
        return typeface.line_height(self.text_px(size))

    def paragraph(
        self,
        canvas: Canvas,
        text: str,
        rect: RectLike,
        size: float = 16,
        colour: Paint = None,
        align: str = "left",
        bold: bool = False,
    ) -> int:
        """Wraps text to the rectangle's width, from its top. Returns the height used."""
        box, step = pygame.Rect(rect), self.line_px(size)
        anchor = "midtop" if align == "center" else "topleft"
        x, y = getattr(box, anchor)
        lines = self.lines(text, box.width, size, bold)
        for row, line in enumerate(lines):
            self.text(canvas, line, (x, y + row * step), size, colour, anchor, bold)
        return len(lines) * step

    def panel(
        self,
        canvas: Canvas,
        rect: RectLike,
        colour: Paint = None,
        radius: float = 14,
        alpha: int = 235,
        outline: Paint = None,
        line: float = 1.5,
    ) -> None:
        box = pygame.Rect(rect)
        if box.width <= 0 or box.height <= 0:
            return
        if self.high_contrast and alpha and colour is None:
            alpha, outline = 255, outline or "line"
        edge = None if outline is None else self.colour(outline)
        fill = self.colour(colour, "panel")
        canvas.draw(shapes.rounded(box.size, self.px(radius), fill, int(alpha), edge, self.px(line)), box)

    def ring(
        self,
        canvas: Canvas,
        centre: Sequence[float],
        radius_px: float,
        fraction: float,
        colour: Paint = None,
        width: float = 5,
        alpha: int = 255,
    ) -> None:
        """A ring that fills clockwise from the top."""
        if degrees := 3 * round(clamp(fraction) * 120):
            width_px = max(1.0, round(width * self.scale, 1))
            canvas.arc(
                self.colour(colour, "accent"), centre, max(1, round(radius_px)), width_px, degrees, alpha
            )

    def bar(self, canvas: Canvas, rect: RectLike, fraction: float, colour: Paint = "accent") -> None:
        box = pygame.Rect(rect)
        self.panel(canvas, box, "raised", 99, 255, "line" if self.high_contrast else None, 1)
        if fraction > 0:
            box.width = max(box.height, round(box.width * clamp(fraction)))
            self.panel(canvas, box, colour, 99, 255)

    def backdrop(self, canvas: Canvas) -> None:
        canvas.draw(shapes.pool(canvas.size, self.palette.water, self.palette.deep), (0, 0))

    def dim(self, canvas: Canvas, amount: float = 0.6) -> None:
        """Darkens everything drawn so far."""
        canvas.fill(self.palette.deep, alpha=255 * amount)

    def waiting(self, canvas: Canvas, text: str, fraction: float, area: pygame.Rect | None = None) -> None:
        """A card in the middle of the window, or of `area`, with a progress bar."""
        card = pygame.Rect(0, 0, self.px(480), self.px(112))
        card.center = (area or canvas.rect).center
        inner = card.inflate(-self.px(64), 0)
        self.panel(canvas, card, radius=20)
        self.text(canvas, text, (card.centerx, card.y + self.px(40)), 19, anchor="center", width=inner.width)
        self.bar(canvas, (inner.x, card.y + self.px(72), inner.width, self.px(8)), fraction)
