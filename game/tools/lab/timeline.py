"""The clip from end to end, with its tags and marks. Dragging over it selects frames."""

from collections.abc import Callable
from functools import lru_cache

import pygame

from game.core.easing import clamp
from game.render.canvas import Canvas
from game.render.software import SoftwareCanvas
from game.textures.texture import Texture
from game.tools.lab.session import Session
from game.tools.lab.thumbnails import aspect, thumbnail
from game.tools.lab.wording import span
from game.ui.look import Look
from game.ui.widget import Position, Widget

_TAG_HEIGHT = 17
_PREVIEW = 150
_OVERLAP = 1.3  # few frames reach the sides of the box that holds them all


class ClipTimeline(Widget):
    interactive = True
    drags = True

    def __init__(self, session: Session, on_chosen: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        self._on_chosen = on_chosen
        self._anchor = 0
        self._strip = self.rect
        self.visible = lambda: session.texture is not None

    def arrange(self, look: Look) -> None:
        self._strip = self.rect.inflate(-look.px(20), -look.px(12))

    def press(self, position: Position) -> None:
        self._anchor = self._frame_at(position[0])
        self.drag(position)

    def drag(self, position: Position) -> None:
        first, last = sorted((self._anchor, self._frame_at(position[0])))
        self._session.selection = range(first, last + 1)

    def release(self, position: Position) -> None:
        self._on_chosen()

    def key(self, event: pygame.Event) -> bool:
        """Left and right move the selection, and with Shift its end."""
        way = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}.get(getattr(event, "key", 0))
        if way:
            chosen = self._session.selection or range(1)
            last = int(clamp(chosen[-1] + way, 0, self._count - 1))
            first = min(chosen[0], last) if getattr(event, "mod", 0) & pygame.KMOD_SHIFT else last
            self._session.selection = range(first, last + 1)
        return bool(way)

    def draw(self, canvas: Canvas, look: Look) -> None:
        session, texture, strip = self._session, self._session.texture, self._strip
        if texture is None or strip.width < 1 or strip.height < 1:
            return
        look.panel(canvas, self.rect, radius=10)
        canvas.draw(_film(texture, look, strip.size), strip)
        if chosen := session.selection:
            look.panel(canvas, _extent(strip, len(texture), chosen[0], chosen[-1]), "gold", 3, 50, "gold")
        if pane := session.panes.pane:
            x = _extent(strip, len(texture), pane.frame, pane.frame).centerx
            canvas.line(look.palette.accent, (x, strip.y), (x, strip.bottom), look.px(2))
        if self.held or (self.hover > 0.5 and not session.ui.modal):
            by_keys = self.focused and session.ui.by_keys and session.selection
            frame = session.selection[-1] if by_keys else self._frame_at(session.app.pointer.last[0])
            self._draw_preview(canvas, look, texture, frame)

    @property
    def _count(self) -> int:
        return len(self._session.texture or ()) or 1

    def _frame_at(self, x: float) -> int:
        return int(clamp((x - self._strip.x) / max(1, self._strip.width) * self._count, 0, self._count - 1))

    def _draw_preview(self, canvas: Canvas, look: Look, texture: Texture, frame: int) -> None:
        side = look.px(_PREVIEW)
        card = pygame.Rect(0, 0, side + look.px(20), side + look.px(42))
        card.midbottom = (_extent(self._strip, len(texture), frame, frame).centerx, self.rect.y - look.px(6))
        card.x = int(clamp(card.x, self.rect.x, self.rect.right - card.width))
        look.panel(canvas, card, "deep", 10, 245, "line", 1)
        canvas.draw(thumbnail(texture, frame, (side, side)), card.move(look.px(10), look.px(8)))
        text = span(self._session.selection if self.held else range(frame, frame + 1))
        # A short tag's bar has no room for its name.
        tags = [name for name, order in texture.tags.items() if frame in order and not self.held]
        text = " · ".join([text, *sorted(tags, key=lambda name: len(texture.tags[name]))[:1]])
        marks = [name for at, name in texture.marks if at == frame]
        facts = " · ".join([f"{1000 * texture.durations_s[frame]:.0f} ms", *marks])
        look.text(canvas, facts, card.move(look.px(8), look.px(4)).topleft, 12, width=side, shadow=True)
        middle = (card.centerx, card.bottom - look.px(17))
        look.text(canvas, text, middle, 14, "gold", "center", width=card.width - look.px(8))


def _extent(strip: pygame.Rect, count: int, first: int, last: int) -> pygame.Rect:
    """Where these frames lie on a strip of `count`."""
    left, right = (round(frame * strip.width / count) for frame in (first, last + 1))
    return pygame.Rect(strip.x + left, strip.y, max(2, right - left), strip.height)


@lru_cache(maxsize=1)
def _film(texture: Texture, look: Look, strip_size: tuple[int, int]) -> pygame.Surface:
    strip = SoftwareCanvas(pygame.Surface(strip_size, pygame.SRCALPHA))
    top = look.px(_TAG_HEIGHT + 2) if texture.tags else 0
    height = max(1, strip.height - top)
    slots = int(clamp(strip.width / (height * clamp(0.7 * aspect(texture), 0.4, 2)), 1, len(texture)))
    # With a picture for every frame, each lies under its own tag.
    slots = len(texture) if len(texture) <= 1.5 * slots else slots
    for slot in range(slots):
        size = (max(1, round(_OVERLAP * strip.width / slots)), height)
        picture = thumbnail(texture, int((slot + 0.5) * len(texture) / slots), size)
        strip.draw(picture, ((slot + 0.5) * strip.width / slots - size[0] / 2, top))
    for frame in {frame for frame, _ in texture.marks}:
        foot = _extent(strip.rect, len(texture), frame, frame).move(0, -look.px(5)).midbottom
        strip.circle(look.palette.deep, foot, look.px(5.5))
        strip.circle(look.palette.gold, foot, look.px(4))
    # Longer tags go underneath, so that one inside another shows.
    tags = sorted(texture.tags.items(), key=lambda tag: min(tag[1]) - max(tag[1]))
    bars = [_extent(strip.rect, len(texture), min(frames), max(frames)) for _, frames in tags]
    for at, ((name, _), bar) in enumerate(zip(tags, bars, strict=True)):
        bar.height, bar.width = look.px(_TAG_HEIGHT), max(1, bar.width - 1)
        look.panel(strip, bar, "raised", 4, 255, "line", 1)
        left, right = bar.left, bar.right
        for over in bars[at + 1 :]:
            if left < over.centerx < right:
                left, right = max((left, over.left), (over.right, right), key=lambda s: s[1] - s[0])
        room = max(1, right - left - look.px(2))
        look.text(strip, name, ((left + right) // 2, bar.centery), 12, anchor="center", width=room)
    return strip.surface
