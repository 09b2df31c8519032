"""A crowd on the processor. A sprite's surface is made again only when what it shows has changed."""

import math
from collections import OrderedDict

import numpy as np
import pygame

from game.render import stamps
from game.render.sprites import Sprites
from game.render.stamps import Stamp

_CACHE_PIXELS = 24_000_000
# Indexed pictures are so quick to make that a large cache would only take memory.
_INDEXED_CACHE_PIXELS = 3_000_000
_INDEXED_PICTURES_A_SPRITE = 8
# One draw makes at most this many new pixels. The sprites that have waited longest go first, and the
# rest keep their picture for another tick, so a huge crowd animates less often and still moves smoothly.
_PIXELS_A_DRAW = 1_700_000
_PIXELS_A_CALL = 2_500
# Up to this many sprites rotate on every tick, and more than that only when their frame changes.
_FEW = 16
# Larger crowds cannot afford cross-fades and shadows.
_MOST_FADED = 64
_MOST_SHADOWED = 80
_FADE_STEPS = 6
_FLIP_STEPS = 4
_ANGLE_STEP_DEG = 0.25
# Many sprites turn by this many steps at once, so that they can share their pictures.
_SHARED_ANGLE_STEPS = 20
_SIZE_STEPS, _SHARED_SIZE_STEPS = 128, 8
_SHADOW, _SPRITE = 0, 1

# What a sprite shows: picture, the one that is fading out, fade step, flip step, colouring, size step, angle step.
_Look = tuple[int, ...]


class SpriteStamps:
    def __init__(self) -> None:
        self._cache: OrderedDict[_Look, Stamp] = OrderedDict()
        self._cached_pixels = self._made_pixels = self._draws = 0
        self._made_for: object = None
        self._forget(np.zeros(0, int))

    def blit(self, surface: pygame.Surface, sprites: Sprites) -> None:
        self.renew(sprites)
        for layer in (_SHADOW, _SPRITE) if _casts_shadows(sprites) else (_SPRITE,):
            corners = (sprites.centres + self._corners[:, layer])[sprites.order]
            places = np.rint(corners.view(np.float64)).astype(int).reshape(-1, 2)
            surface.fblits(
                zip(self._surfaces[sprites.order, layer].tolist(), places.tolist(), strict=True),
                pygame.BLEND_PREMULTIPLIED,
            )

    def straight(self, sprites: Sprites) -> list[Stamp]:
        """What each sprite shows, with straight alpha."""
        self._prepare(sprites)
        looks = _looks(sprites)
        if len(looks) > _FEW:
            looks[:, -1] = np.rint(looks[:, -1] / _SHARED_ANGLE_STEPS) * _SHARED_ANGLE_STEPS
        return [self._straight(sprites, look) for look in map(tuple, looks.tolist())]

    def renew(self, sprites: Sprites) -> None:
        self._prepare(sprites)
        looks = _looks(sprites)
        compared = slice(None) if len(looks) <= _FEW else slice(-1)
        stale = np.flatnonzero((looks[:, compared] != self._shown[:, compared]).any(axis=1))
        stale = stale[np.argsort(self._made_at[stale], kind="stable")]
        self._draws += 1
        self._made_pixels = 0
        never_made = int((self._made_at < 0).sum())
        made: list[Stamp] = []
        for look in looks[stale].tolist():
            spent = self._made_pixels > _PIXELS_A_DRAW or len(made) >= (sprites.most_remade or len(looks))
            if spent and len(made) >= never_made:
                break
            made.append(self._final(sprites, tuple(look)))
        fresh = stale[: len(made)]
        self._shown[fresh], self._made_at[fresh] = looks[fresh], self._draws
        self._keep(_SPRITE, fresh, made, 0)
        if _casts_shadows(sprites):
            self._keep(_SHADOW, fresh, [stamps.shadow(each) for each in made], sprites.shadow or 0)

    def _prepare(self, sprites: Sprites) -> None:
        shadow = sprites.shadow if _casts_shadows(sprites) else None
        made_for = (sprites.scale, sprites.crisp, shadow, sprites.pivot_px)
        if made_for != self._made_for:
            self._made_for, self._cached_pixels = made_for, 0
            self._cache.clear()
            self._forget(sprites.numbers)
        elif not np.array_equal(sprites.numbers, self._numbers):
            self._renumber(sprites.numbers)

    def _renumber(self, numbers: np.ndarray) -> None:
        """Those that stay keep their pictures when others come or go."""
        _, now, before = np.intersect1d(numbers, self._numbers, return_indices=True)
        old = self._shown, self._made_at, self._surfaces, self._corners
        self._forget(numbers)
        for new, kept in zip((self._shown, self._made_at, self._surfaces, self._corners), old, strict=True):
            new[now] = kept[before]

    def _forget(self, numbers: np.ndarray) -> None:
        self._numbers, count = numbers, len(numbers)
        self._shown: np.ndarray = np.full((count, 7), -2)
        self._made_at: np.ndarray = np.full(count, -1)
        self._surfaces: np.ndarray = np.empty((count, 2), object)
        self._corners: np.ndarray = np.zeros((count, 2), complex)

    def _keep(self, layer: int, rows: np.ndarray, made: list[Stamp], shift: complex) -> None:
        self._surfaces[rows, layer] = [each.surface for each in made]
        self._corners[rows, layer] = [each.corner + shift for each in made]

    def _final(self, sprites: Sprites, look: _Look) -> Stamp:
        upright = self._upright(sprites, look[:-1])
        if not look[-1]:
            return upright
        turned = stamps.rotated(upright, look[-1] * _ANGLE_STEP_DEG, sprites.crisp)
        self._made_pixels += turned.pixels + _PIXELS_A_CALL
        return turned

    def _straight(self, sprites: Sprites, look: _Look) -> Stamp:
        if made := self._cache.get(look):
            self._cache.move_to_end(look)
            return made
        made = self._final(sprites, look)
        return self._remember(sprites, look, Stamp(stamps.straight(made), made.corner))

    def _upright(self, sprites: Sprites, look: _Look) -> Stamp:
        if made := self._cache.get(look):
            self._cache.move_to_end(look)
            return made
        picture, ghost, fade, flip, colouring, size = look
        cutouts = sprites.art.cutouts
        if flip != _FLIP_STEPS:
            whole = self._upright(sprites, (picture, ghost, fade, _FLIP_STEPS, colouring, size))
            made = stamps.scaled(whole, flip / _FLIP_STEPS, 1, sprites.crisp)
        elif fade:
            old, new = (
                self._upright(sprites, (each, -1, 0, flip, colouring, size)) for each in (ghost, picture)
            )
            made = stamps.mixed(old, new, fade / _FADE_STEPS)
        else:
            made = sprites.art.sized(
                picture, colouring, sprites.scale * size / _SIZE_STEPS, sprites.crisp, sprites.pivot_px
            )
            # Unpacking costs by the stored pixel, however small it is drawn.
            self._made_pixels += round(made.pixels / (sprites.scale * cutouts.zoom) ** 2 / 2)
        self._made_pixels += _PIXELS_A_CALL
        return self._remember(sprites, look, made)

    def _remember(self, sprites: Sprites, look: _Look, made: Stamp) -> Stamp:
        self._cache[look] = made
        self._cached_pixels += made.pixels
        indexed = sprites.art.cutouts.palette is not None
        most = _INDEXED_PICTURES_A_SPRITE * len(sprites.numbers) if indexed else math.inf
        most_pixels = _INDEXED_CACHE_PIXELS if indexed else _CACHE_PIXELS
        while (self._cached_pixels > most_pixels or len(self._cache) > most) and len(self._cache) > 1:
            self._cached_pixels -= self._cache.popitem(last=False)[1].pixels
        return made


def _casts_shadows(sprites: Sprites) -> bool:
    return sprites.shadow is not None and len(sprites.numbers) <= _MOST_SHADOWED


def _looks(sprites: Sprites) -> np.ndarray:
    fading = (sprites.ghosts >= 0) & (len(sprites.numbers) <= _MOST_FADED)
    ghosts = np.where(fading, sprites.ghosts, -1)
    fades = np.where(fading, 1 + sprites.fades * (_FADE_STEPS - 1), 0)
    flips = np.copysign(np.ceil(np.abs(sprites.widths) * _FLIP_STEPS - 1e-6), sprites.widths)
    coarseness = 1 if len(sprites.numbers) <= _FEW else _SHARED_SIZE_STEPS
    sizes = np.rint(sprites.sizes * _SIZE_STEPS / coarseness) * coarseness
    angles = np.rint(sprites.angles_deg / _ANGLE_STEP_DEG)
    return np.column_stack(
        [sprites.pictures, ghosts, fades, flips, sprites.colourings, sizes, angles]
    ).astype(int)
