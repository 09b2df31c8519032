"""One sprite with its own settings, and the record of what it has done."""

from collections import Counter, deque
from dataclasses import replace

import numpy as np
import pygame

from game.pointer.source import Point
from game.render.crowd_view import CrowdView
from game.render.sprites import Sprites
from game.textures import Crowd
from game.textures.drawn.response import measure_response
from game.textures.feel import Feel
from game.textures.meter import Figures, Meter
from game.textures.texture import Texture

_TRAIL_TICKS = 240
_ONION_SKINS = 3
MARK_SHOWN_S = 0.4
_TICKS_A_READING = 15  # faster than this, the figures flicker too much to read


class Pane:
    def __init__(self, texture: Texture, feel: Feel, rect: pygame.Rect, scale: float, seed: int) -> None:
        self.rect = rect
        self.view = CrowdView(texture)
        self.cuts: Counter[tuple[int, int]] = Counter()
        self._seed = seed
        self.crowd = Crowd(texture, 1, seed=seed, feel=feel, room=rect.size, scale=scale)
        self.before: Figures | None = None  # as they were before the settings last changed
        self._measured = feel
        self._settled_figures: Figures | None = None
        self.restart()
        self.forget()

    def restart(self) -> None:
        """Back to the same start with the same seed, so that two replays differ only by the settings."""
        old = self.crowd
        self.crowd = Crowd(old.texture, 1, seed=self._seed, feel=old.feel, room=old.room, scale=old.scale)
        self.crowd.generated = old.generated
        # The body starts in the middle, or on the floor.
        self.crowd.positions[0] += np.multiply(old.feel.pivot_px, old.scale) * (1, old.stage is None)
        self.trail: deque[tuple[Point, bool]] = deque(maxlen=_TRAIL_TICKS)
        self.marks: list[tuple[str, float]] = []  # those lately raised, and how long ago
        self.footprints: deque[Sprites] = deque(maxlen=_ONION_SKINS + 1)  # as each of its last frames came up

    def forget(self) -> None:
        if self.crowd.feel != self._measured:
            self.before, self._measured = self._settled_figures, self.crowd.feel
        self.measuring = True
        self._meter = Meter()
        self._ticks = 0
        self._response = measure_response(self.crowd.texture, self._measured) if self.crowd.gaits else {}
        self.figures = self._settled_figures = replace(self._meter.figures(), **self._response)

    @property
    def frame(self) -> int:
        return int(self.crowd.frames[0])

    def step(self, target: Point | None, dt_s: float) -> None:
        crowd = self.crowd
        crowd.step(target, dt_s)
        self.marks = [(name, age_s + dt_s) for name, age_s in self.marks if age_s < MARK_SHOWN_S]
        self.marks += [(name, 0.0) for _, name in crowd.playback.marks]
        x, y = crowd.positions[0].tolist()
        self.trail.append(((x, y), bool(crowd.cut[0])))
        if crowd.cut[0]:
            self.cuts[int(crowd.cursor.previous[0]), self.frame] += 1
        if not self.footprints or self.footprints[-1].pictures[0] != self.frame:
            self.footprints.append(self.view.sprites(crowd)._replace(pictures=crowd.frames))
        if not self.measuring:
            return
        self._meter.add(crowd, target, dt_s)
        self._ticks += 1
        if self._ticks % _TICKS_A_READING == 0:
            self.figures = replace(self._meter.figures(), **self._response)
            if crowd.feel == self._measured:
                self._settled_figures = self.figures
