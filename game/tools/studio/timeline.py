"""The strip of frames: click or drag to scrub, and drag a diamond to move its key."""

import pygame

from game.character.editor import Editor
from game.render.canvas import Canvas
from game.tools.studio.viewport import AFTER, BEFORE
from game.window import App
from inference.animation.keys import Key

_LABEL_STEPS = (1, 2, 4, 6, 12, 24, 60, 120, 300, 600, 1500, 3000, 15000)


class KeyTimeline:
    def __init__(self, app: App, editor: Editor) -> None:
        self.app, self.editor = app, editor
        self.rect = pygame.Rect(0, 0, 1, 1)
        self._holding: str | None = None

    @property
    def _track(self) -> pygame.Rect:
        return self.rect.inflate(-self.app.look.px(48), 0)

    @property
    def _keys_y(self) -> int:
        return self.rect.top + int(self.rect.height * 0.68)

    def place_of(self, frame: int) -> tuple[float, float]:
        track = self._track
        return (track.left + track.width * frame / max(self.editor.animation.frames - 1, 1), self._keys_y)

    def _frame_at(self, x: float) -> int:
        last, track = self.editor.animation.frames - 1, self._track
        return min(max(round((x - track.left) / max(track.width, 1) * last), 0), last)

    def handle(self, event: pygame.event.Event) -> bool:
        editor = self.editor
        if event.type == pygame.MOUSEBUTTONUP:
            self._holding = None
        elif event.type == pygame.MOUSEMOTION and self._holding:
            (editor.move_key if self._holding == "key" else editor.go_to)(self._frame_at(event.pos[0]))
        elif event.type == pygame.MOUSEBUTTONDOWN and self.rect.collidepoint(event.pos):
            mouse = pygame.Vector2(event.pos)
            distance_px, frame = min(
                (mouse.distance_to(self.place_of(k.frame)), k.frame) for k in editor.animation.keys
            )
            on_key = distance_px < self.app.look.px(10)
            if event.button == pygame.BUTTON_LEFT:
                self._holding = "key" if on_key else "playhead"
                editor.go_to(frame if on_key else self._frame_at(mouse.x))
            elif event.button == pygame.BUTTON_RIGHT and on_key:
                editor.set_animation(editor.animation.without_key(frame))
            return True
        return False

    def draw(self, canvas: Canvas, ghosts: tuple[Key | None, Key | None]) -> None:
        look, editor, animation = self.app.look, self.editor, self.editor.animation
        palette, top, y = look.palette, self.rect.top, self._keys_y
        look.panel(canvas, self.rect, radius=10)
        frame_px = self._track.width / max(animation.frames - 1, 1)
        step = next((step for step in _LABEL_STEPS if step * frame_px > look.px(44)), _LABEL_STEPS[-1])
        canvas.line(palette.line, self.place_of(0), (self._track.right, y), look.px(2))
        for frame in range(0, animation.frames, 1 if frame_px > 5 else step):
            x, reach = self.place_of(frame)[0], look.px(4 if frame % step else 9)
            canvas.line(palette.line, (x, y - reach), (x, y + reach))
            if frame % step == 0:
                look.text(canvas, str(frame), (x, top + look.px(14)), 12, palette.muted, "center")

        for key, following in zip(animation.keys, (*animation.keys[1:], None), strict=True):
            if key.timing == "hold":
                end = following.frame if following else animation.frames - 1
                canvas.line(palette.text, self.place_of(key.frame), self.place_of(end), look.px(4))
        x = self.place_of(editor.frame)[0]
        canvas.line(palette.accent, (x, top + look.px(20)), (x, self.rect.bottom - look.px(4)), look.px(2))
        flag = pygame.Rect(0, 0, look.px(38), look.px(19)).move_to(center=(x, top + look.px(14)))
        look.panel(canvas, flag, "accent", 6, 255)
        look.text(canvas, str(editor.frame), flag.center, 12, palette.on_accent, "center", bold=True)

        for key in animation.keys:
            here = key.frame == editor.frame
            colour = BEFORE if key is ghosts[0] else AFTER if key is ghosts[1] else palette.text
            centre, reach = pygame.Vector2(self.place_of(key.frame)), look.px(10 if here else 7)
            diamond = [centre + pygame.Vector2(reach, 0).rotate(90 * corner) for corner in range(4)]
            # An eased key has a tail on the side where it is slow.
            for corner, timing in ((0, "ease_out"), (2, "ease_in")):
                if key.timing in (timing, "ease_both"):
                    diamond[corner] = 2 * diamond[corner] - centre
            canvas.polygon(palette.gold if here else colour, diamond)
            canvas.lines(palette.deep, diamond, closed=True)
