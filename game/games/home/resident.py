"""One creature at home: where it is going, and its pictures. Places are x + iy on the field."""

import cmath
import math

import pygame

from game.core.easing import clamp, damp
from game.games.game import FieldView
from game.games.home.flipbook import FPS, Flipbook
from game.render.canvas import Canvas
from game.render.scenery import scaled
from game.render.shapes import shadow

_ARRIVED = 24
_SHADOW, _SHADOW_DROP = (0, 14, 20), (8, 13)
_HOP_S, _HOP = 0.45, 30
_TILT_STEP_DEG = 4


class Resident:
    """With no `book` it stands for a koi, which a crowd moves and draws."""

    def __init__(self, book: Flipbook | None, position: complex, name: str = "") -> None:
        self.book, self.name = book, name
        self.swims = book.swims if book else True
        self.position = self.goal = position
        self.errand_s = 0.0  # until it thinks of somewhere else to go
        self.hurries = False
        self.noticed_s = self.follows_s = 0.0
        self._hop_s = self._played_s = 0.0
        self._heading, self._facing, self._travels = 1 + 0j, 1.0, False
        self._size, self._scale = 1.0, 0.0
        self._pictures: dict[bool, list[pygame.Surface]] = {}

    @property
    def middle(self) -> complex:
        """A walker's position is that of its feet."""
        return self.position if self.swims else self.position - 100j * self._size

    @property
    def top(self) -> complex:
        assert self.book
        height = self.book.portrait.height * self._size
        return self.position - 1j * (height / 2 if self.swims else height)

    def hop(self) -> None:
        self._hop_s = self._hop_s or _HOP_S

    def face(self, place: complex) -> None:
        if abs(place.real - self.position.real) > _ARRIVED:
            self._heading = complex(math.copysign(1, (place - self.position).real))

    def step(self, size: float, dt_s: float) -> None:
        """`size` is the share of its flipbook's that it is shown at."""
        assert self.book
        way, self._size = self.goal - self.position, size
        self._travels = abs(way) > _ARRIVED * (0.5 if self._travels else 2)
        pace = 1.6 if self.hurries else 0.8
        if self._travels:
            self._heading = damp(self._heading, way / abs(way), 0.25 if self.swims else 0.06, dt_s)
            self.position += self._heading * self.book.speed_px_s * size * pace * dt_s
        self._played_s += dt_s * (pace if self._travels else 0.7)
        self._facing = clamp(self._facing + math.copysign(dt_s / 0.1, self._heading.real), -1, 1)
        self._hop_s = max(self._hop_s - dt_s, 0.0)

    def draw(self, canvas: Canvas, view: FieldView, tilts: bool) -> None:
        """Without a graphics card, only a few can afford to tilt."""
        assert self.book
        book, scale = self.book, self._size * view.scale
        rotates = book.from_above and self.swims
        mirrored = self._facing < 0 and not rotates
        if scale != self._scale:
            self._scale, self._pictures = scale, {}
        if mirrored not in self._pictures:
            self._pictures[mirrored] = [self._staged(each, mirrored) for each in book.pictures()]
        reel = range(book.travelling) if self._travels else range(book.travelling, book.frames)
        picture = self._pictures[mirrored][reel[int(self._played_s * FPS) % len(reel)]]
        heading_rad = cmath.phase(self._heading * (-1 if mirrored else 1))
        tilt_rad = clamp(heading_rad / 2, -0.4, 0.4) if tilts else 0
        angle_rad = heading_rad if rotates else tilt_rad
        x, y = view.to_px(self.position)
        if not self.swims:
            canvas.draw(shadow((round(130 * scale) + 1, round(34 * scale) + 1), _SHADOW), (x, y), "center")
        width = picture.width * (1 if rotates else max(abs(self._facing), 0.3))
        canvas.draw(
            picture,
            (x, y - _HOP * scale * math.sin(math.pi * self._hop_s / _HOP_S)),
            "center" if self.swims else "midbottom",
            size=(width, picture.height),
            angle_deg=-_TILT_STEP_DEG * round(math.degrees(angle_rad) / _TILT_STEP_DEG),
        )

    def _staged(self, frame: pygame.Surface, mirrored: bool) -> pygame.Surface:
        """At its size in the window, and if it swims, over its shadow."""
        picture = pygame.transform.flip(scaled(frame, self._scale), mirrored, False)
        drop = pygame.Vector2(_SHADOW_DROP) * self._scale if self.swims else pygame.Vector2()
        staged = pygame.Surface(picture.size + drop, pygame.SRCALPHA, 32)
        if self.swims:
            staged.blit(picture, drop)
            staged.fill((*_SHADOW, 80), special_flags=pygame.BLEND_RGBA_MULT)
        staged.blit(picture)
        return staged
