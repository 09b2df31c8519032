"""Stamps: premultiplied surfaces that know where their sprite's centre is, and what can be done to them."""

import cmath
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame

from game.render.surfaces import to_surface

# The display's own order of bytes, which pygame has fast blits for.
_BGRA = [2, 1, 0, 3]
SHADOW_BLUR = 4
SHADOW_ALPHA = 80


class Stamp(NamedTuple):
    surface: pygame.Surface
    corner: complex  # its top left, from the sprite's centre

    @property
    def pixels(self) -> int:
        return self.surface.get_width() * self.surface.get_height()


def stamp(rgba: np.ndarray, corner: complex, colouring: np.ndarray | None = None) -> Stamp:
    """From straight RGBA. `colouring` is a 3x3 matrix, applied to each pixel as `colouring @ rgb`."""
    if colouring is None:
        bgra = rgba.take(_BGRA, axis=2)
    else:
        matrix = np.eye(4, dtype=np.float32)
        matrix[:3, :3] = colouring
        bgra = (rgba.reshape(-1, 4).astype(np.float32) @ matrix[_BGRA].T).clip(0, 255).astype(np.uint8)
    return Stamp(to_surface(bgra.reshape(rgba.shape), bgra=True).premul_alpha(), corner)


def display_palette(palette: np.ndarray, colouring: np.ndarray | None) -> np.ndarray:
    """What `stamp` makes of each of (256, 4) colours, so that an indexed picture needs only a look-up."""
    surface = stamp(palette[None], 0j, colouring).surface
    return np.frombuffer(surface.get_buffer().raw, np.uint8).reshape(-1, 4)


def colour_mixer(colourings: Sequence[np.ndarray | None]) -> np.ndarray:
    """(4, 4 * colourings): takes a stamp's pixel to each of its colourings at once."""
    matrices = np.tile(np.eye(4, dtype=np.float32), (len(colourings), 1, 1))
    for matrix, colouring in zip(matrices, colourings, strict=True):
        if colouring is not None:
            matrix[:3, :3] = colouring[::-1, ::-1]
    return np.ascontiguousarray(matrices.reshape(-1, 4).T)


def recoloured(pixels: np.ndarray, mixer: np.ndarray) -> np.ndarray:
    """(H, colourings, W) from a stamp's (H, W) packed pixels."""
    bgra = pixels.reshape(-1, 1).view(np.uint8).astype(np.float32)
    mixed = bgra @ mixer
    np.maximum(np.minimum(mixed, bgra[:, 3:], out=mixed), np.float32(0), out=mixed)
    return mixed.astype(np.uint8).view(np.uint32).reshape(*pixels.shape, -1).swapaxes(1, 2)


def scaled(source: Stamp, across: float, down: float, crisp: bool) -> Stamp:
    """A negative `across` mirrors."""
    surface, corner = source
    if across < 0:
        surface = pygame.transform.flip(surface, True, False)
        corner, across = complex(-corner.real - surface.get_width(), corner.imag), -across
    size = (max(1, round(surface.get_width() * across)), max(1, round(surface.get_height() * down)))
    if size != surface.get_size():
        surface = (pygame.transform.scale if crisp else pygame.transform.smoothscale)(surface, size)
    return Stamp(surface, complex(corner.real * across, corner.imag * down))


def rotated(source: Stamp, angle_deg: float, crisp: bool) -> Stamp:
    """Anticlockwise about the sprite's centre."""
    surface, corner = source
    turned = (
        pygame.transform.rotate(surface, angle_deg)
        if crisp
        else pygame.transform.rotozoom(surface, angle_deg, 1)
    )
    middle = (corner + complex(*surface.get_size()) / 2) * cmath.rect(1, -np.radians(angle_deg))
    return Stamp(turned, middle - complex(*turned.get_size()) / 2)


def mixed(old: Stamp, new: Stamp, share: float) -> Stamp:
    """A true cross-fade: what both cover stays opaque."""
    boxes = [
        each.surface.get_rect(topleft=(round(each.corner.real), round(each.corner.imag)))
        for each in (old, new)
    ]
    union = boxes[0].union(boxes[1])
    canvas = pygame.Surface(union.size, pygame.SRCALPHA)
    weight = round(255 * share)
    for each, box, level in zip((old, new), boxes, (255 - weight, weight), strict=True):
        faded = each.surface.copy()
        faded.fill((level,) * 4, special_flags=pygame.BLEND_RGBA_MULT)
        canvas.blit(faded, box.move(-union.left, -union.top), special_flags=pygame.BLEND_RGBA_ADD)
    return Stamp(canvas, complex(*union.topleft))


def shadow(source: Stamp) -> Stamp:
    surface, corner = source
    width, height = (side // SHADOW_BLUR + 1 for side in surface.get_size())
    small = pygame.Surface((width + 2, height + 2), pygame.SRCALPHA)
    small.blit(
        pygame.transform.smoothscale(surface, (width, height)), (1, 1), special_flags=pygame.BLEND_RGBA_ADD
    )
    small.fill((0, 0, 0, SHADOW_ALPHA), special_flags=pygame.BLEND_RGBA_MULT)
    soft = pygame.transform.smoothscale_by(small, SHADOW_BLUR)
    return Stamp(soft, corner + (complex(*surface.get_size()) - complex(*soft.get_size())) / 2)


def straight(source: Stamp) -> pygame.Surface:
    """With straight alpha, for an ordinary blit."""
    surface = source.surface.copy()
    colours, alpha = pygame.surfarray.pixels3d(surface), pygame.surfarray.pixels_alpha(surface)
    partial = (alpha > 0) & (alpha < 255)
    colours[partial] = np.minimum(colours[partial] * (255 / alpha[partial])[:, None] + 0.5, 255)
    del colours, alpha
    return surface
