"""A line of text to type in."""

from contextlib import suppress

import pygame

from game.pointer.pointer import SELECT_KEYS
from game.render.canvas import Canvas
from game.ui.look import Look
from game.ui.widget import Live, Position
from game.ui.widgets import Callback, Valued

_LONGEST = 500
_SIZE = 16


class TextField(Valued):
    """Reports each edit to `on_change`, and the finished text to `on_submit` on Enter."""

    takes_text = True

    def __init__(
        self, label: str, value: Live[str] = "", on_change: Callback = None, on_submit: Callback = None
    ) -> None:
        super().__init__(label, value, on_change)
        self.on_submit = on_submit
        self._draft: str | None = None
        self._caret = _LONGEST
        self._all_selected = True
        self._box = self.rect
        self._look = Look()

    @property
    def text(self) -> str:
        return str(self.value) if self._draft is None else self._draft

    def height(self, look: Look, width_px: int) -> int:
        return look.px(62 if self.label else 38)

    def arrange(self, look: Look) -> None:
        self._look, self._box = look, self.under_label(look)

    def press(self, position: Position) -> None:
        left_px, text = self._text_left_px(), self.text
        self._all_selected = False
        self._caret = min(
            range(len(text) + 1),
            key=lambda count: abs(left_px + self._look.caret_px(text, count, _SIZE) - position[0]),
        )

    def blur(self) -> None:
        self._draft, self._caret, self._all_selected = None, _LONGEST, True

    def key(self, event: pygame.Event) -> bool:
        text, caret = self.text, min(self._caret, len(self.text))
        if event.type == pygame.TEXTINPUT:
            self._replace(caret, caret, event.text)
            return True
        command = getattr(event, "mod", 0) & (pygame.KMOD_CTRL | pygame.KMOD_GUI)
        moves = {
            pygame.K_LEFT: caret - 1,
            pygame.K_RIGHT: caret + 1,
            pygame.K_HOME: 0,
            pygame.K_END: len(text),
        }
        if event.key in (pygame.K_TAB, pygame.K_UP, pygame.K_DOWN, pygame.K_ESCAPE):
            return False
        if event.key in SELECT_KEYS and self.on_submit:
            self.on_submit(text)
        elif event.key in moves:
            self._caret, self._all_selected = max(0, moves[event.key]), False
        elif event.key == pygame.K_BACKSPACE:
            self._replace(max(0, caret - 1), caret, "")
        elif event.key == pygame.K_DELETE:
            self._replace(caret, caret + 1, "")
        elif command and event.key == pygame.K_a:
            self._all_selected = True
        elif command and event.key == pygame.K_v:
            with suppress(pygame.error):
                self._replace(caret, caret, " ".join(pygame.scrap.get_text().splitlines()))
        return True

    def _replace(self, start: int, end: int, new: str) -> None:
        if self._all_selected:
            start, end, self._all_selected = 0, len(self.text), False
        self._draft = (self.text[:start] + new + self.text[end:])[:_LONGEST]
        self._caret = start + len(new)
        self.change(self._draft)

    def _text_left_px(self) -> int:
        """Where the text starts, slid left as far as keeps the caret in view."""
        inset_px = self._look.px(12)
        caret_px = self._look.caret_px(self.text, self._caret, _SIZE)
        return self._box.x + inset_px - max(0, caret_px - (self._box.width - 2 * inset_px))

    def draw(self, canvas: Canvas, look: Look) -> None:
        box, left_px = self._box, self._text_left_px()
        look.text(canvas, self.label, self.rect.topleft, 15, width=self.rect.width)
        look.panel(canvas, box, "deep", 9, 255, "accent" if self.focused else "line", 1)
        with canvas.clipped(box.inflate(-look.px(12), 0)):
            if self.focused:
                caret_px = left_px + look.caret_px(self.text, self._caret, _SIZE)
                mark = pygame.Rect(caret_px, box.centery - look.px(11), look.px(2), look.px(22))
                if self._all_selected:
                    width_px = look.text_width(self.text, _SIZE)
                    look.panel(canvas, (left_px, mark.y, width_px, mark.height), "line", 3, 120)
                look.panel(canvas, mark, "gold", 0, 255)
            look.text(canvas, self.text, (left_px, box.centery), _SIZE, anchor="midleft")
