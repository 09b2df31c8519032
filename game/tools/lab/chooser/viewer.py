"""The frame with its mask and marks, on which boxes are dragged and parts are clicked."""

import numpy as np
import pygame

from game.render.canvas import Canvas
from game.render.surfaces import to_surface
from game.tools.lab.chooser.choosing import Choosing
from game.tools.lab.chooser.work import Overlay, ShownFrame
from game.ui.look import Look
from inference.subject.marks import Box, Mark, Point

# A press that moves less than this is a click.
_CLICK_PX = 6
# By a mask's level: clear outside, a solid line along the edge, and a wash inside.
_OPACITY = np.interp(np.arange(256), [112, 124, 134, 146], [0, 255, 255, 85]).astype(np.uint8)


class Viewer:
    def __init__(self, choosing: Choosing) -> None:
        self.area = pygame.Rect(0, 0, 0, 0)
        self.adds = True  # what a plain click does
        self._choosing = choosing
        self._drag: tuple[Point, Point] | None = None
        self._frame: tuple[ShownFrame, pygame.Surface] | None = None
        self._wash: tuple[object, pygame.Surface] | None = None

    @property
    def place(self) -> pygame.Rect:
        picture = self._choosing.picture
        return pygame.Rect((0, 0), picture.size).fit(self.area) if picture else pygame.Rect(0, 0, 0, 0)

    def handle(self, event: pygame.Event) -> bool:
        picture = self._choosing.picture
        if picture is None or not self.place:
            return False
        if event.type == pygame.MOUSEBUTTONDOWN and self.area.collidepoint(event.pos):
            self._choosing.go_to(picture.frame)
            if event.button == pygame.BUTTON_LEFT:
                self._drag = (event.pos, event.pos)
            elif event.button == pygame.BUTTON_RIGHT:
                self._click(picture, event.pos, keep=False)
        elif event.type == pygame.MOUSEMOTION and self._drag:
            self._drag = (self._drag[0], event.pos)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT and self._drag:
            start, self._drag = self._drag[0], None
            if np.abs(np.subtract(event.pos, start)).max() < _CLICK_PX:
                self._click(picture, start, keep=self.adds)
            else:
                self._choosing.draw_box(picture.frame, self._box(picture, start, event.pos))
        else:
            return False
        return True

    def draw(self, canvas: Canvas, look: Look) -> None:
        choosing, picture, place = self._choosing, self._choosing.picture, self.place
        if picture is None or not place:
            return
        if not self._frame or self._frame[0] is not picture:
            self._frame = (picture, to_surface(picture.rgb))
        canvas.draw(self._frame[1], place, size=place.size)
        if picture.frame not in choosing.kept:
            canvas.fill(look.palette.deep, place, 170)
            look.text(canvas, "Trimmed away", place.center, 22, anchor="center", shadow=True)
        mark = choosing.mark_for(picture.frame)
        with canvas.clipped(place):
            if overlay := choosing.overlay(picture.frame):
                window = self._shown(picture, overlay.window)
                canvas.draw(self._washed(overlay, window.size, look), window)
            if self._drag:
                canvas.outline(
                    look.palette.text, self._shown(picture, self._box(picture, *self._drag)), look.px(2)
                )
            elif mark and mark.frame == picture.frame:
                self._draw_mark(canvas, look, picture, mark)

    def _draw_mark(self, canvas: Canvas, look: Look, picture: ShownFrame, mark: Mark) -> None:
        if mark.box:
            canvas.outline(look.palette.gold, self._shown(picture, mark.box), look.px(2))
        for points, sign, colour in (
            (mark.keep, "+", look.palette.good),
            (mark.leave_out, "–", look.palette.bad),
        ):
            for x, y in points:
                centre = self._shown(picture, (x, y, 0, 0)).topleft
                canvas.circle(look.palette.deep, centre, look.px(10))
                canvas.circle(colour, centre, look.px(8))
                look.text(canvas, sign, centre, 15, "deep", "center", bold=True)

    def _washed(self, overlay: Overlay, size: tuple[int, int], look: Look) -> pygame.Surface:
        key = (overlay, size, look.palette)
        if not self._wash or self._wash[0] != key:
            levels = pygame.transform.smoothscale(to_surface(np.dstack([overlay.levels] * 4)), size)
            wash = pygame.Surface(size, pygame.SRCALPHA)
            wash.fill(look.palette.accent)
            if min(size):
                pygame.surfarray.pixels_alpha(wash)[...] = _OPACITY[pygame.surfarray.pixels_alpha(levels)]
            self._wash = (key, wash)
        return self._wash[1]

    def _click(self, picture: ShownFrame, position: Point, keep: bool) -> None:
        if self.place.collidepoint(position):
            self._choosing.click(picture.frame, self._box(picture, position, position)[:2], keep)

    def _box(self, picture: ShownFrame, first: Point, second: Point) -> Box:
        """From two corners in the window, in the clip's pixels."""
        shares = (np.array([first, second], float) - self.place.topleft) / self.place.size
        corners = np.round(shares.clip(0, 1) * picture.size)
        (left, top), (width, height) = corners.min(axis=0).tolist(), np.ptp(corners, axis=0).tolist()
        return left, top, width, height

    def _shown(self, picture: ShownFrame, box: Box) -> pygame.Rect:
        corner, size = np.reshape(box, (2, 2)) * self.place.size / picture.size
        return pygame.Rect(np.round(corner + self.place.topleft).tolist(), np.round(size).tolist())
