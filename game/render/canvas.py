"""What every screen draws on. It knows pictures and a few shapes, and not which back end shows them.

A picture is a `pygame.Surface` with straight alpha or none. Back ends keep what they make of it for as long as it
lives, so it is never painted on once it has been drawn: a picture that changes is a new surface.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

import numpy as np
import pygame
from numpy.typing import ArrayLike
from pygame.typing import RectLike

from game.render.sprites import Sprites

Blend = Literal["over", "add", "multiply"]
Ink = Sequence[int]  # red, green and blue
Place = Any  # x and y in pixels: a pair, a vector, an array, or a rectangle's top left

WHITE = (255, 255, 255)
_ANCHORS = {
    "topleft": (0, 0), "midtop": (0.5, 0), "topright": (1, 0),
    "midleft": (0, 0.5), "center": (0.5, 0.5), "midright": (1, 0.5),
    "bottomleft": (0, 1), "midbottom": (0.5, 1), "bottomright": (1, 1),
}  # fmt: skip


class Quad(NamedTuple):
    """One picture as it is to appear. `left`, `top` and `size` are from before it is turned about its middle."""

    picture: pygame.Surface
    area: tuple[int, ...] | None
    left: float
    top: float
    size: tuple[int, int]
    angle_deg: float
    mirrored: bool
    tint: tuple[int, ...]
    alpha: int
    blend: Blend
    crisp: bool


class Canvas(ABC):
    """Lengths are in drawn pixels, opacities run from 0 to 255, and angles are anticlockwise."""

    name: str  # the back end, in a word or two
    remark = ""  # which card it is, or why there is none

    @property
    @abstractmethod
    def size(self) -> tuple[int, int]: ...

    @property
    @abstractmethod
    def clip(self) -> pygame.Rect:
        """The part that drawing can reach."""

    @property
    def width(self) -> int:
        return self.size[0]

    @property
    def height(self) -> int:
        return self.size[1]

    @property
    def rect(self) -> pygame.Rect:
        return pygame.Rect((0, 0), self.size)

    @property
    def detail(self) -> float:
        """The share of full resolution at which to paint a picture that is new on every frame."""
        return 1.0

    @contextmanager
    def clipped(self, rect: RectLike) -> Iterator[None]:
        before = self.clip
        self._set_clip(before.clip(rect))
        try:
            yield
        finally:
            self._set_clip(before)

    def draw(
        self,
        picture: pygame.Surface,
        place: Place = (0, 0),
        anchor: str = "topleft",
        *,
        alpha: float = 255,
        size: Sequence[float] | None = None,
        scale: float = 1.0,
        angle_deg: float = 0.0,
        mirrored: bool = False,
        tint: Ink = WHITE,
        blend: Blend = "over",
        area: RectLike | None = None,
        crisp: bool = False,
        drifts: bool = False,
    ) -> pygame.Rect:
        """Draws a picture, or an `area` of it, and returns its box before any turning.

        `anchor` is the Rect attribute that lands on `place`. `tint` multiplies the colours, and `crisp` enlarges
        without smoothing. What `drifts` sideways is placed between pixels, since whole steps would show as twitches.
        """
        part = None if area is None else tuple(pygame.Rect(area))
        width, height = whole = picture.size if part is None else part[2:]
        if size is not None or scale != 1:
            width, height = (max(1, round(side * scale)) for side in (whole if size is None else size))
        across, down = _ANCHORS[anchor]
        left, top = round(place[0]) - int(width * across), round(place[1]) - int(height * down)
        if alpha >= 1 and whole[0] > 0 and whole[1] > 0:
            x = place[0] - width * across if drifts else left
            shade = WHITE if tint is WHITE else (int(tint[0]), int(tint[1]), int(tint[2]))
            opacity, drawn = 255 if alpha >= 255 else int(alpha), (width, height)
            self._draw(Quad(picture, part, x, top, drawn, angle_deg, mirrored, shade, opacity, blend, crisp))
        return pygame.Rect(left, top, width, height)

    def draw_many(
        self,
        picture: pygame.Surface,
        centres: np.ndarray,
        scales: np.ndarray,
        tints: ArrayLike = WHITE,
        alphas: ArrayLike = 255,
    ) -> None:
        """One picture at (n, 2) `centres` and (n,) `scales`. A tint or an opacity is for all, or one for each."""
        inks, opacities = np.broadcast_to(tints, (len(centres), 3)), np.broadcast_to(alphas, len(centres))
        if len(centres):
            self._draw_many(picture, centres, scales, np.column_stack([inks, opacities.clip(0, 255)]))

    def backdrop(self, key: Hashable, paint: Callable[["Canvas"], object]) -> bool:
        """Covers the canvas with what `paint` draws, which is the same for as long as `key` is.

        Returns whether that was slow this time, so that other slow work can wait a frame.
        """
        paint(self)
        return False

    def line(self, colour: Ink, start: Place, end: Place, width: float = 1) -> None:
        self.lines(colour, (start, end), width)

    def outline(self, colour: Ink, rect: RectLike, width: int = 1) -> None:
        """A border inside the rectangle."""
        box = pygame.Rect(rect)
        for side in (
            (box.topleft, (box.width, width)),
            (box.topleft, (width, box.height)),
            ((box.left, box.bottom - width), (box.width, width)),
            ((box.right - width, box.top), (width, box.height)),
        ):
            self.fill(colour, side)

    @abstractmethod
    def draw_sprites(self, sprites: Sprites) -> None:
        """A crowd of one or more, as `CrowdView` describes it."""

    @abstractmethod
    def fill(self, colour: Ink, rect: RectLike | None = None, alpha: float = 255) -> None: ...

    @abstractmethod
    def lines(self, colour: Ink, points: Any, width: float = 1, closed: bool = False) -> None:
        """Joins (n, 2) points."""

    @abstractmethod
    def polygon(self, colour: Ink, points: Any) -> None:
        """Fills an outline, all of which can be seen from the mean of its points."""

    @abstractmethod
    def circle(self, colour: Ink, centre: Place, radius: float, width: float = 0) -> None:
        """A disc, or with a `width` its rim."""

    @abstractmethod
    def arc(
        self, colour: Ink, centre: Place, radius: int, width: float, degrees: int, alpha: float = 255
    ) -> None:
        """A round-ended stroke along a circle, clockwise from the top."""

    @abstractmethod
    def snapshot(self) -> pygame.Surface:
        """A copy of all that has been drawn. It is slow on a graphics card."""

    @abstractmethod
    def _set_clip(self, rect: pygame.Rect) -> None: ...

    @abstractmethod
    def _draw(self, quad: Quad) -> None: ...

    @abstractmethod
    def _draw_many(
        self, picture: pygame.Surface, centres: np.ndarray, scales: np.ndarray, rgba: np.ndarray
    ) -> None: ...
