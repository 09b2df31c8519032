"""A crowd on the card: its pictures on one sheet, and every sprite, fade and shadow a quad in every frame."""

import math

import numpy as np
import pygame

from game.render import stamps
from game.render.gpu.atlas import ShelfPacker
from game.render.gpu.device import LARGEST_SIDE_PX, Device, QuadBatch
from game.render.sprites import SpriteArt, Sprites
from game.render.surfaces import to_surface

# Up to this many sprites, with this many stored pixels between them, can upload each picture as it comes up.
# A larger crowd needs all its pictures to stay on the sheet, in every colouring, at a size at which they fit.
_MOST_STREAMED, _MOST_STREAMED_PIXELS = 128, 8_000_000
# A sheet that is streamed to has room for this many pictures a sprite, or for the whole of a short clip.
_PICTURES_A_SPRITE = 8
_SHORT_CLIP_PIXELS = 16_000_000
# Room for the gaps between shelves, and for in-betweens that are yet to be painted.
_SPARE = 1.3
_SIZES_SAMPLED = 24
# An exact cross-fade takes four quads and breaks the batch, so larger crowds fade by two quads.
_MOST_EXACT = 32
# Columns of the table: a picture's area on the sheet and its shadow's, then its middle from the sprite's centre,
# its size and its shadow's size in source pixels. Areas and sizes include a clear border.
_AREA, _SHADOW_AREA, _MIDDLE, _SIZE, _SHADOW_SIZE = slice(0, 4), slice(4, 8), 8, 10, 12
_COLUMNS = 14


class SpriteSheet:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._planned_for: object = None
        self._table: np.ndarray = np.zeros((0, _COLUMNS))  # a row for each picture in each colouring

    def draw(self, sprites: Sprites) -> None:
        self._prepare(sprites)
        order = sprites.order
        # A fading sprite is two rows running: what it leaves, then what it shows.
        who = np.repeat(order, np.where(sprites.ghosts[order] >= 0, 2, 1))
        is_ghost = np.append(who[:-1] == who[1:], False)
        pictures = np.where(is_ghost, sprites.ghosts[who], sprites.pictures[who])
        rows = self._rows(sprites.art, pictures * len(sprites.art.colourings) + sprites.colourings[who])
        middles, sizes, angles_deg = _placed(sprites, who, rows)
        fades, sheet = sprites.fades[who], self._atlas.sheet
        shares = np.where(is_ghost, 1 - fades, fades)
        exact = len(order) <= _MOST_EXACT
        if sprites.shadow is not None:
            # In a large crowd a fading sprite has one shadow, that of its stronger picture.
            darkness = shares if exact else is_ghost == (fades < 0.5)
            inks = np.outer(darkness, (0, 0, 0, stamps.SHADOW_ALPHA))
            wide = _sized(sprites, who, rows[:, _SHADOW_SIZE:])
            shadows = QuadBatch(rows[:, _SHADOW_AREA], middles + sprites.shadow, wide, angles_deg, inks)
            sheet.draw_many(shadows.part(darkness > 0))
        # Of two quads, the one behind lingers, so that little shows through where both are.
        levels = shares if exact else np.where(is_ghost, 1 - fades**4, fades)
        batch = QuadBatch(
            rows[:, _AREA], middles, sizes, angles_deg, np.outer(np.rint(255 * levels), np.ones(4))
        )
        done = 0
        for ghost in np.flatnonzero(is_ghost).tolist() if exact else ():
            sheet.draw_many(batch.part(slice(done, ghost)))
            done = ghost + 2
            sheet.draw_many(batch.part(slice(ghost, done)), "cover")
            sheet.draw_many(batch.part(slice(ghost, done)), "reveal")
        sheet.draw_many(batch.part(slice(done, None)))

    def _prepare(self, sprites: Sprites) -> None:
        art, count = sprites.art, len(sprites.numbers)
        # In steps, so that a crowd that grows or zooms seldom starts again.
        most = 4 ** math.ceil(math.log(count, 4)) if count <= 64 else 2 ** math.ceil(math.log2(count))
        drawn = min(1.0, 2 ** (math.ceil(4 * math.log2(sprites.scale * art.cutouts.zoom)) / 4))
        wanted = (most, drawn, sprites.crisp and sprites.scale >= 1, sprites.shadow is not None)
        if wanted != self._planned_for:
            self._plan(art, *wanted)
            self._planned_for = wanted
        if missing := len(art) * len(art.colourings) - len(self._table):
            self._table = np.pad(self._table, ((0, missing), (0, 0)))

    def _plan(self, art: SpriteArt, most: int, drawn: float, crisp: bool, shadows: bool) -> None:
        """Settles whether pictures stay, the share of their stored size that they have, and the sheet."""
        cutouts, colourings = art.cutouts, len(art.colourings)
        sampled = range(0, len(cutouts), len(cutouts) // _SIZES_SAMPLED + 1)
        sizes = np.array([cutouts[frame].shape[1::-1] for frame in sampled])
        self._all_stay = most > _MOST_STREAMED or most * sizes.prod(axis=1).mean() > _MOST_STREAMED_PIXELS
        # The card shrinks well by up to a half.
        level = drawn if self._all_stay else min(1.0, 2 ** math.ceil(math.log2(drawn)))
        columns = (colourings if self._all_stay else 1) + shadows / stamps.SHADOW_BLUR
        while True:
            strips = (sizes * level + 3) * (columns, 1)
            each = _SPARE * strips.prod(axis=1).mean()
            pixels = each * len(art) * (1 if self._all_stay else colourings)
            if not self._all_stay and pixels > _SHORT_CLIP_PIXELS:
                pixels = min(pixels, each * _PICTURES_A_SPRITE * max(most, 16))
            if pixels <= LARGEST_SIDE_PX**2 or level < 0.01:
                break
            level *= 0.95
        self._mixer = stamps.colour_mixer(art.colourings)
        self._level, self._crisp, self._shadows = level, crisp, shadows
        self._open(max(math.sqrt(pixels), 2 * strips.max(), 512))
        self._table = np.zeros((0, _COLUMNS))

    def _open(self, side_px: float) -> None:
        side = min(math.ceil(side_px / 64) * 64, LARGEST_SIDE_PX)
        self._atlas = ShelfPacker(self._device.sheet((side, side), self._crisp))

    def _rows(self, art: SpriteArt, wanted: np.ndarray) -> np.ndarray:
        """The table's rows, once all these pictures are on the sheet together."""
        emptied = False
        while not all(
            self._add(art, row) for row in np.unique(wanted[self._table[wanted, _SIZE] == 0]).tolist()
        ):
            side = self._atlas.sheet.size[0]
            # The plan rests on a sample, and a sheet that should hold everything may turn out too small.
            too_small = emptied or self._all_stay
            if too_small and side < LARGEST_SIDE_PX:
                self._open(side * 1.3)
            elif too_small:
                self._level *= 0.8
            self._atlas.clear()
            self._table[:], emptied = 0, True
        return self._table[wanted]

    def _add(self, art: SpriteArt, row: int) -> bool:
        """Uploads one picture as a strip: its colourings, then its shadow. False if there is no room."""
        if self._table[row, _SIZE]:
            return True
        picture, colouring = divmod(row, len(art.colourings))
        recolours = self._all_stay and len(art.colourings) > 1
        source, corner = art.stamp(picture, None if recolours else colouring)
        small = _shrunk(source, self._level)
        shadow = _shrunk(small, 1 / stamps.SHADOW_BLUR) if self._shadows else None
        pixels = pygame.surfarray.pixels2d(small).T
        copies = stamps.recoloured(pixels, self._mixer) if recolours else pixels[:, None]
        count, step, height = copies.shape[1], small.width + 2, small.height + 2
        bgra = np.zeros((height, step * count + (shadow.width + 2 if shadow else 0)), np.uint32)
        bgra[:, : step * count].reshape(height, count, step)[1:-1, :, 1:-1] = copies
        if shadow:
            bgra[1 : 1 + shadow.height, step * count + 1 : -1] = pygame.surfarray.pixels2d(shadow).T
        strip = to_surface(bgra[..., None].view(np.uint8), bgra=True)
        place = self._atlas.add(strip)
        if not place:
            return False
        (left, top), (across, down) = place, (side * art.cutouts.zoom for side in source.size)
        blur_width, blur_height = (shadow or small).size
        first = row - colouring if recolours else row
        rows = self._table[first : first + count]
        rows[:] = (
            *(left, top, step, height),
            *(left + step * count, top, blur_width + 2, blur_height + 2),
            *(corner.real + across / 2, corner.imag + down / 2),
            *(across * step / small.width, down * height / small.height),
            *(across * (1 + 2 / blur_width), down * (1 + 2 / blur_height)),
        )
        rows[:, 0] += step * np.arange(count)
        return True


def _shrunk(picture: pygame.Surface, share: float) -> pygame.Surface:
    size = [math.ceil(side * share) for side in picture.size]
    return picture if share == 1 else pygame.transform.smoothscale(picture, size)


def _sized(sprites: Sprites, who: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """(n,) complex: (n, 2) lengths of the art, or one pair, squeezed, mirrored and scaled as each sprite is."""
    return (pairs[..., 0] * sprites.widths[who] + 1j * pairs[..., 1]) * sprites.scale * sprites.sizes[who]


def _placed(sprites: Sprites, who: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each quad's middle, size and angle."""
    angles_deg, sizes = sprites.angles_deg[who], _sized(sprites, who, rows[:, _SIZE:])
    pivots = _sized(sprites, who, np.array([sprites.pivot_px.real, sprites.pivot_px.imag]))
    offsets = _sized(sprites, who, rows[:, _MIDDLE:]) - pivots
    middles = sprites.centres[who] + offsets * np.exp(-1j * np.radians(angles_deg))
    if not angles_deg.any():
        # Upright art lies on whole pixels, which keeps it sharp.
        halves = (np.abs(sizes.real) + 1j * sizes.imag) / 2
        middles = np.rint(middles - halves) + halves
    return middles, sizes, angles_deg
