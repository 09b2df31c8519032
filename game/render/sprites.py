"""A crowd as a canvas is given it: the art that its sprites share, and what each of them shows."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pygame

from game.render import stamps
from game.render.stamps import Stamp
from game.render.surfaces import to_surface

if TYPE_CHECKING:  # a screen with no texture skips the engine
    from game.textures.inbetweens.generated import Generated, Picture
    from game.textures.texture import Texture


class SpriteArt:
    """A texture's pictures by number: its frames, a side view's mirrored frames, then its in-betweens.

    `colourings` are 3x3 colour matrices.
    """

    def __init__(
        self, texture: "Texture", colourings: Sequence[np.ndarray] | np.ndarray | None = None
    ) -> None:
        self.cutouts = texture.cutouts
        self._filmed = len(texture) * (2 if texture.side else 1)
        self.colourings = [None] if colourings is None else list(colourings)
        self._generated: Generated | None = None
        self._inbetweens: list[Picture] = []
        self._firsts: dict[tuple[int, int], int] = {}
        palette = self.cutouts.palette
        self._palettes = {
            colouring: stamps.display_palette(palette, matrix)
            for colouring, matrix in [(None, None), *enumerate(self.colourings)]
            if palette is not None
        }

    def __len__(self) -> int:
        return self._filmed + len(self._inbetweens)

    def use(self, generated: "Generated") -> None:
        """A number always means the same picture, so what a back end has made of one outlasts a longer bake."""
        if generated is self._generated:
            return
        self._generated = generated
        for pair, pictures in generated.pictures.items():
            at = self._firsts.get(pair, len(self)) - self._filmed
            known = self._inbetweens[at : at + len(pictures)]
            if len(known) < len(pictures) or not all(map(_same, known, pictures)):
                at = len(self._inbetweens)
            self._firsts[pair] = self._filmed + at
            self._inbetweens[at : at + len(pictures)] = pictures

    def inbetweens(self, frames: np.ndarray, following: np.ndarray, which: np.ndarray) -> np.ndarray:
        """(n,): the numbers of in-betweens, each the `which`th between two frames."""
        pairs = zip(frames.tolist(), following.tolist(), strict=True)
        return np.fromiter(map(self._firsts.__getitem__, pairs), int, len(which)) + which

    def stamp(self, picture: int, colouring: int | None) -> Stamp:
        """With stored pixels and a corner in source pixels. With no `colouring` it is as it was filmed."""
        matrix = None if colouring is None else self.colourings[colouring]
        if picture >= self._filmed:
            painted = self._inbetweens[picture - self._filmed]
            return stamps.stamp(painted.rgba, complex(*painted.corner), matrix)
        if picture >= len(self.cutouts):
            surface, corner = self.stamp(picture - len(self.cutouts), colouring)
            left = -corner.real - surface.width * self.cutouts.zoom
            return Stamp(pygame.transform.flip(surface, True, False), complex(left, corner.imag))
        corner = complex(*self.cutouts.corners[picture])
        if self._palettes:
            pixels = self.cutouts.painted(picture, self._palettes[colouring])
            return Stamp(to_surface(pixels.view(np.uint8).reshape(*pixels.shape[:2], 4), bgra=True), corner)
        return stamps.stamp(self.cutouts[picture], corner, matrix)

    def sized(self, picture: int, colouring: int, scale: float, crisp: bool, pivot_px: complex = 0j) -> Stamp:
        """As it is drawn at `scale`, upright."""
        surface, corner = self.stamp(picture, colouring)
        zoom = self.cutouts.zoom
        stored = Stamp(surface, (corner - pivot_px) / zoom)
        return stamps.scaled(stored, scale * zoom, scale * zoom, crisp and scale >= 1)


class Sprites(NamedTuple):
    """Arrays have a row a sprite. Points are complex, in drawn pixels."""

    art: SpriteArt
    scale: float
    crisp: bool
    pivot_px: complex  # the point of the art that lies on a sprite's centre, in source pixels
    shadow: complex | None  # from a sprite to its shadow
    most_remade: int | None  # new pictures a frame, for a back end that is slow to make them
    numbers: np.ndarray  # who each one is, as others come and go
    order: np.ndarray  # from the farthest to the nearest
    centres: np.ndarray
    pictures: np.ndarray
    ghosts: np.ndarray  # the picture that is fading out, or -1
    fades: np.ndarray  # 0..1: how far it has faded
    widths: np.ndarray  # -1..1: below 0 is mirrored
    sizes: np.ndarray  # shares of the scale
    angles_deg: np.ndarray
    colourings: np.ndarray


def _same(first: "Picture", other: "Picture") -> bool:
    return first.corner == other.corner and np.array_equal(first.rgba, other.rgba)
