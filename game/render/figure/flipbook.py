"""Pictures of a moving figure: one a frame, or on a slow machine one in two frames, made half in each."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import pygame

from game.render.canvas import Canvas
from game.render.figure import Acting, View, draw_skeleton
from game.render.figure.drawing import begin_figure, finished
from game.render.figure.painter import Painting
from game.render.figure.shadow import paint_shadow
from inference.posing import Pose
from inference.raster.view import resized

# What a picture may cost and leave room in a frame of 16.7 ms for the scene, the display and a slow spell.
_AFFORDABLE_S = 0.006
# The cheapest of this many halves is the measure, so that a hiccup changes nothing.
_HALVES_TIMED = 8
# She moves no further than this before her picture is replaced.
_MARGIN_M = 0.3


class Flipbook:
    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._halves_s = deque([0.0], maxlen=_HALVES_TIMED)
        self._camera, self._detail = View(), 1.0
        self._shown: tuple[Pose, list[tuple[pygame.Surface, tuple[int, int]]]] | None = None
        self._begun: tuple[Pose, Painting] | None = None

    def turn(
        self, canvas: Canvas, camera: View, solve: Callable[[], Pose], acting: Acting, exact: bool
    ) -> None:
        """Does this frame's share of the work."""
        self._detail, area = canvas.detail, canvas.rect
        camera = resized(camera, self._detail)
        area.size = round(area.width * self._detail), round(area.height * self._detail)
        whole = exact or not self._shown or camera != self._camera or 2 * min(self._halves_s) < _AFFORDABLE_S
        self._camera, finishes = camera, whole or self._begun is not None
        area = area.inflate(2 * _MARGIN_M * camera.px_per_m, 0)
        if whole or self._begun is None:
            start_s, pose = self._clock(), solve()
            self._begun = pose, begin_figure(area, pose, camera, acting)
            self._halves_s.append(self._clock() - start_s)
        if finishes:
            start_s, (pose, painting) = self._clock(), self._begun
            self._shown, self._begun = (pose, [paint_shadow(area, pose, camera), finished(painting)]), None
            self._halves_s.append(self._clock() - start_s)

    def draw(self, canvas: Canvas, pelvis_x_m: float, with_skeleton: bool) -> None:
        """The latest picture, moved along the floor to where her pelvis is by now."""
        assert self._shown
        pose, layers = self._shown
        zoom = 1 / self._detail
        camera = resized(self._camera, zoom)
        x, y = camera.anchor_px
        moved_px = round((pelvis_x_m - pose.positions["pelvis"][0]) * camera.px_per_m)
        for picture, (left, top) in layers:
            canvas.draw(picture, (left * zoom + moved_px, top * zoom), scale=zoom)
        if with_skeleton:
            draw_skeleton(canvas, pose, replace(camera, anchor_px=(x + moved_px, y)))
