"""Targets large enough for a webcam's gaze, which is good to a few degrees."""

from collections.abc import Callable, Hashable, Sequence

import pygame

from game.render.canvas import Canvas
from game.render.palette import mix
from game.render.shapes import shadow
from game.ui.icons import draw_icon
from game.ui.look import DESIGN_SIZE, Look
from game.ui.widget import Live, Widget, read

_TALL = 170  # from this height on, a tile has a larger icon and room for its caption
_COLUMN = 260  # and from this one on, its caption may take several lines
_WIDEST_COLUMN, _COLUMN_GAP = 290, 28
_CORNER = (8, 8, 156, 122)
# Eyes rest in the middle, so this width of it holds no tile.
CLEAR_MIDDLE = 250


class Tile(Widget):
    """An icon above a title and a caption. `on` makes it a switch, which says "On" or "Off" in words."""

    interactive = True
    floating = False  # no card, so that the scene shows around the icon

    def __init__(
        self,
        icon: str,
        title: Live[str],
        on_press: Callable[[], object],
        caption: Live[str] = "",
        primary: bool = False,
        on: Live[bool] | None = None,
    ) -> None:
        super().__init__()
        self.icon, self.title, self.on_press = icon, title, on_press
        self.caption, self.primary, self.on = caption, primary, on

    def choose(self, part: Hashable = None) -> None:
        self.on_press()

    def _disc(self, look: Look) -> tuple[tuple[int, int], float]:
        """The icon's centre in pixels, and its radius in units."""
        radius = 40 if self.rect.height >= look.px(_TALL) else 27
        is_column = self.rect.height >= look.px(_COLUMN)  # whose icons line up, with a caption or without
        captioned = is_column or self.on is not None or read(self.caption)
        below = (44 if radius == 40 else 32) + (24 if captioned else 0)
        return (self.rect.centerx, self.rect.centery - look.px(below / 2 - 2)), radius

    def draw(self, canvas: Canvas, look: Look) -> None:
        palette, hover = look.palette, round(self.hover * 4) / 4
        rect = self.rect.inflate((-look.px(4),) * 2) if self.held else self.rect
        floats = self.floating and not look.high_contrast
        face = mix(palette.panel, palette.raised, hover * 0.8)
        plain_edge = palette.line if look.high_contrast else palette.raised
        edge = plain_edge if self.focused else mix(plain_edge, palette.gold, hover)
        if floats:
            shade = shadow(rect.inflate(look.px(30), look.px(30)).size, palette.deep)
            canvas.draw(shade, (rect.centerx, rect.centery + rect.height // 7), "center")
        else:
            look.panel(canvas, rect, face, 24, 255 if look.high_contrast else round(225 + 20 * hover), edge)
        centre, radius = self._disc(look)
        usable = read(self.enabled)
        lit = usable and (self.primary or bool(self.on is not None and read(self.on)))
        disc = pygame.Rect(centre, (0, 0)).inflate(2 * look.px(radius), 2 * look.px(radius))
        fills = (palette.accent, palette.gold) if lit else (palette.raised, palette.line)
        look.panel(canvas, disc, mix(*fills, hover / 2), 99, 255, "line" if floats and not lit else None)
        if floats:
            look.ring(canvas, centre, look.px(radius + 6), 1, "text", 1.5, round(220 * self.hover))
        ink = "on_accent" if lit else "gold" if usable else "line"
        draw_icon(canvas, look, self.icon, centre, radius * 0.62, ink)
        size, room_px = 26 if radius == 40 else 18, rect.width - look.px(16)
        while size > 14 and look.text_width(read(self.title), size, bold=True) > room_px:
            size -= 2
        place, ink = (rect.centerx, disc.bottom + look.px(9)), "text" if usable else "muted"
        above = look.text(canvas, read(self.title), place, size, ink, "midtop", True, room_px, floats)
        if self.on is not None:
            above = look.text(canvas, "On" if lit else "Off", above.midbottom, 18, "gold", "midtop", True)
        ink = "text" if floats else "muted"
        if self.rect.height >= look.px(_COLUMN):
            below = rect.x + look.px(14), above.bottom, rect.width - look.px(28), 0
            look.paragraph(canvas, read(self.caption), below, 17, ink, "center")
        else:
            look.text(canvas, read(self.caption), above.midbottom, 16, ink, "midtop", False, room_px, floats)

    def draw_dwell(self, canvas: Canvas, look: Look, part: Hashable, fraction: float) -> None:
        centre, radius = self._disc(look)
        look.ring(canvas, centre, look.px(radius + 6), 1, "line", 2)
        look.ring(canvas, centre, look.px(radius + 6), fraction, "gold", 6)


def stage_point(look: Look, size: tuple[int, int], x: float, y: float) -> tuple[int, int]:
    """The pixel of a point on the 1280x720 design, which sits in the middle of the window."""
    return size[0] // 2 + look.px(x - DESIGN_SIZE[0] / 2), size[1] // 2 + look.px(y - DESIGN_SIZE[1] / 2)


def top_left_corner(look: Look) -> pygame.Rect:
    """Where the way back is on every screen."""
    return pygame.Rect([look.px(units) for units in _CORNER])


def place_columns(
    tiles: Sequence[Widget], look: Look, size: tuple[int, int], top: float, bottom: float, middle: float = 0
) -> None:
    """Tall tiles side by side, since gaze misses twice as far down as across. `middle` units stay clear."""
    left = (len(tiles) + 1) // 2
    pitch = (DESIGN_SIZE[0] - middle) / (2 * left if middle else len(tiles))
    width = min(pitch - _COLUMN_GAP, _WIDEST_COLUMN)
    for index, tile in enumerate(tiles):
        x = (index + 0.5) * pitch + (middle if index >= left else 0)
        tile.rect = pygame.Rect(0, 0, look.px(width), look.px(bottom - top))
        tile.rect.center = stage_point(look, size, x, (top + bottom) / 2)
