"""The panes side by side, all following one pointer, and how they are viewed."""

import math

import numpy as np
import pygame

from game.pointer.source import Point
from game.textures import Crowd
from game.textures.drawn.roles import find_roles
from game.textures.feel import Feel
from game.textures.inbetweens.generated import Generated
from game.textures.locomotion.body import body_of
from game.textures.pixel_art import is_pixel_art
from game.textures.texture import Texture
from game.tools.lab.backdrops import backdrop_names
from game.tools.lab.pane import Pane
from game.tools.lab.route import Route, Take
from game.tools.lab.thumbnails import reach_px
from game.ui.look import Look
from game.window.hand_controls import Press

FOOTER = 42  # under each pane, for its figures
_GAP = 8
_SLOW_MOTION = 0.2
# At first a sprite is this share of a pane's shorter side: big enough to judge, with room to move.
_SIZE_SHARE = {"side": 0.5, "top": 0.26, "directions": 0.22}
# On the ground its height is this share of the pane's, which leaves room for two platforms and a jump.
_GROUND_SHARE = 0.2
# Quick footage is drawn smaller, so that it has room to turn.
_SHORTEST_CROSSING_S = 1.5
_MOST_TICKS_A_STEP = 120
# A trial knock, in the body's heights a second: backward, and on the ground also up.
_KNOCK = 5.0
# However large the sprite, the rest of a pane's width and height is left for steering.
_MOST_INSET = 0.8


class Panes:
    def __init__(self, seed: int) -> None:
        self.count = 2
        self.selected = 0
        self.paused = False
        self.slow = False
        self.onion_skin = False
        self.trail = True
        self.crisp = False
        self.backdrop = "pond"
        self.zoom: float | None = None  # None fits the sprite to the pane
        self.route = Route()
        self.shown: list[Pane] = []
        self.target: Point | None = None
        self.replaying = False
        self.by_hand = False
        self.due = Take()  # the action and the knock that the next tick begins with
        self.area = pygame.Rect(0, 0, 0, 0)
        self._seed = seed
        self._built_for: tuple[object, ...] = ()
        self._texture: Texture | None = None
        self._measured: tuple[object, ...] = ()
        self._steps_due = 0
        self._moves, self._tall_px = "side", 1.0
        self._judged: tuple[object, ...] = ()

    @property
    def pane(self) -> Pane | None:
        return self.shown[self.selected] if self.shown else None

    @property
    def scale(self) -> float:
        return self.shown[0].crowd.scale if self.shown else 1.0

    def show(
        self, texture: Texture | None, generated: Generated, feels: tuple[Feel, ...], look: Look
    ) -> None:
        """Brings the panes up to date with the clip, the settings and the window."""
        if texture and (self._texture is None or texture.name != self._texture.name):
            self.crisp, self.zoom = is_pixel_art(texture), None
        self._texture = texture
        self.backdrop = self.backdrop if self.backdrop in backdrop_names(texture) else "pond"
        self.selected = min(self.selected, self.count - 1)
        if texture and (texture, feels[0]) != self._judged:
            self._judged = texture, feels[0]
            self._moves = _way_of_moving(texture, feels[0])
            self._tall_px = body_of(texture, feels[0]).height if self._moves == "ground" else 1.0
        wanted = texture, self.count, tuple(self.area), self._moves
        if wanted != self._built_for:
            self._built_for = wanted
            self.shown = self._build(texture, feels, look) if texture else []
            self.route.time_s = self.route.time_s if self.route.recording else 0.0
        for pane, feel in zip(self.shown, feels, strict=False):
            pane.crowd.feel, pane.crowd.generated = feel, generated
            pane.crowd.scale, pane.view.crisp = self._scale_for(pane.crowd.texture, pane.rect), self.crisp

    def remeasure(self, feels: tuple[Feel, ...]) -> None:
        """Once the settings have changed, the figures start afresh, and so does a replay."""
        if (feels, self.scale) != self._measured:
            self._measured = (feels, self.scale)
            self._start_over(rewind=self.route.locked)

    def replay(self, on: bool) -> None:
        self.route.locked = on
        self._start_over(rewind=on)

    def toggle_recording(self) -> bool:
        """Returns false if a recording ended with nothing in it."""
        if not self.route.recording:
            self.route.record()
            self._start_over(rewind=True)
            self.paused = False
            return True
        taken = self.route.stop()
        self.replay(taken)
        return taken

    def zoom_by(self, way: int) -> None:
        if self.crisp and self.scale + min(way, 0) >= 1:
            self.zoom = self.scale + way
        else:
            self.zoom = max(0.05, self.scale * (1.4 if self.crisp else 1.15) ** way)

    def play(self, tag: str) -> None:
        self.due = self.due._replace(action=tag)

    def knock(self) -> None:
        self.due = self.due._replace(knocked=True)

    def step_frame(self) -> None:
        self.paused = True
        self._steps_due += 1

    def pane_at(self, position: Point | None) -> int | None:
        return next(
            (n for n, pane in enumerate(self.shown) if position and pane.rect.collidepoint(position)), None
        )

    def update(self, pointer: Point | None, press: Press | None, dt_s: float) -> None:
        """With no keys in use and the pointer off the panes, as it is on a control, the sprites follow the path."""
        if not self.shown:
            return
        point, over = None, self.pane_at(pointer)
        if pointer and over is not None:
            rect = self.shown[over].rect
            point = ((pointer[0] - rect.x) / rect.width, (pointer[1] - rect.y) / rect.height)
        if not self.paused:
            self.route.take(self.due._replace(point=point, press=press), dt_s)
            self._tick(point, press, dt_s * (_SLOW_MOTION if self.slow and not self.route.recording else 1))
        for _ in range(self._steps_due):
            frame = self.shown[self.selected].frame
            for _ in range(_MOST_TICKS_A_STEP):
                self._tick(point, press, dt_s)
                if self.shown[self.selected].frame != frame:
                    break
        self._steps_due = 0

    def _tick(self, point: Point | None, press: Press | None, dt_s: float) -> None:
        route, take, self.due = self.route, self.due._replace(point=point, press=press), Take()
        self.replaying = route.locked or not (point or press or route.recording)
        if self.replaying:
            if route.time_s >= route.length_s:
                route.time_s = 0.0
                for pane in self.shown if route.locked else ():
                    pane.restart()
                    pane.measuring = False  # every lap is alike, so the figures of the first one stand
            replayed = route.replay(dt_s)
            take = Take(*replayed[:2], take.action or replayed.action, take.knocked or replayed.knocked)
        self.by_hand = take.press is not None
        self.target = None if take.press else self._in_pane(take.point) if take.point else self.target
        for pane in self.shown:
            _apply(take, pane.crowd)
            pane.step(self.target, dt_s)

    def _in_pane(self, fractions: Point) -> Point:
        """Kept off the edges, where part of the sprite would be out of sight."""
        crowd, size = self.shown[0].crowd, np.array(self.shown[0].rect.size)
        corners = (np.array(reach_px(crowd.texture)) - crowd.feel.pivot_px) * self.scale
        insets = corners * [[-1], [1]]
        # A side view is mirrored, and a top view turns every way.
        insets[:, 0] = insets[:, 0].max()
        insets = np.maximum(insets.max() if self._moves == "top" else insets, np.zeros((2, 2))) + _GAP
        insets *= np.minimum(1, _MOST_INSET * size / insets.sum(axis=0))
        x, y = np.clip(size * fractions, insets[0], size - insets[1]).tolist()
        return x, y

    def _start_over(self, rewind: bool) -> None:
        for pane in self.shown:
            pane.forget()
            if rewind:
                pane.restart()
        if rewind:
            self.route.time_s, self.target = 0.0, None

    def _build(self, texture: Texture, feels: tuple[Feel, ...], look: Look) -> list[Pane]:
        # A side view needs room across, so its two panes lie one above the other.
        columns = 1 if self.count == 1 or (self.count == 2 and self._moves == "side") else 2
        rows, gap_px = math.ceil(self.count / columns), look.px(_GAP)
        across, down = (self.area.width + gap_px) // columns, (self.area.height + gap_px) // rows
        size = (max(1, across - gap_px), max(1, down - gap_px - look.px(FOOTER)))
        first = pygame.Rect(self.area.topleft, size)
        rects = [first.move(n % columns * across, n // columns * down) for n in range(self.count)]
        scale = self._scale_for(texture, first)
        panes = [
            Pane(texture, feel, rect, scale, self._seed) for feel, rect in zip(feels, rects, strict=False)
        ]
        crossing_s = 1.0 if texture.kind == "loop" else size[0] / max(panes[0].crowd.top_px_s * scale, 1)
        self.route.pace_tour(crossing_s, self._moves == "ground")
        return panes

    def _scale_for(self, texture: Texture, rect: pygame.Rect) -> float:
        length_px = max(texture.length_px, 1)
        if self._moves == "ground":
            fitted = min(_GROUND_SHARE * rect.height / self._tall_px, 0.16 * rect.width / length_px)
        else:
            share = 0.9 if texture.cutout == "none" else _SIZE_SHARE[self._moves]
            fitted = share * min(rect.size) / length_px
        if texture.kind == "footage":
            roomy = _SHORTEST_CROSSING_S * texture.track.cruise_px_s
            fitted = max(fitted / 3, min(fitted, min(rect.size) / max(roomy, 1)))
        # Beyond a few panes' width, zoom would only cost memory.
        largest = 3 * max(rect.size) / length_px
        scale = fitted if self.zoom is None else min(self.zoom, largest)
        return float(max(1, int(scale + 0.25))) if self.crisp and scale >= 0.75 else scale


def _apply(take: Take, crowd: Crowd) -> None:
    press = take.press or Press()
    press.drive(crowd)
    if take.action in crowd.actions:
        crowd.play(take.action, moving=any(press.stick))
    if take.knocked:
        lift = -0.8j if crowd.feel.motion == "ground" else 0
        crowd.push((lift - complex(crowd.locomotion.headings[0])) * _KNOCK * crowd.body.height)


def _way_of_moving(texture: Texture, feel: Feel) -> str:
    """ "ground", "directions", or else the view."""
    if feel.motion == "ground":
        return "ground"
    faces_up = texture.kind == "cycle" and len(find_roles(texture, feel).points) > 2
    return "directions" if faces_up else texture.view
