"""Land of any shape beside the water, laid out from the pieces that assets/source/bank.py paints."""

from functools import lru_cache

import numpy as np
import pygame
from scipy.ndimage import gaussian_filter, map_coordinates

from game.games.game import FieldView
from game.games.rules import FIELD
from game.render.scenery import load_piece, tinted

# The ground's height is worked out at this spacing, and rounded off over this distance, in field units.
_STEP, _ROUNDING = 8, 26
# By height, where the waterline is at a half: the bank's shadow, then wet earth. Grass covers the rest.
_HEIGHTS = (0.12, 0.48, 0.5, 0.62)
_SHORE = ((0, 16, 22, 0), (0, 16, 22, 150), (58, 56, 40, 255), (104, 96, 58, 255))
_TURF = (0.58, 0.66)
# Each thing that is strewn: its names, the heights between which it lies, its widths, and its share of the places.
_STREWN = (
    (("stone_a", "stone_b", "stone_c"), (0.5, 0.6), (22, 46), 0.5),
    (("stone_a", "stone_b", "stone_c"), (0.6, 0.74), (52, 88), 0.045),
    (("fern",), (0.8, 0.99), (80, 130), 0.008),
    (("flower_a", "flower_b", "flower_c"), (0.85, 1.1), (13, 22), 0.012),
)


def paint_bank(
    land: np.ndarray, view: FieldView, seed: int, high_contrast: bool, hue_deg: float = 0
) -> pygame.Surface:
    """The window's size, and clear over water. `land` is a grid of booleans that covers the field.

    `hue_deg` turns the green of what grows there, toward autumn if it is negative.
    """
    rng, size = np.random.default_rng(seed), view.size
    step_px = max(_STEP * view.scale, 1)
    x, y = np.indices((int(size[0] / step_px) + 1, int(size[1] / step_px) + 1)) + 0.5
    places = np.stack([x / len(x) * size[0], y / y.shape[1] * size[1]], axis=-1)
    cells = (places - view.rect.topleft) / view.scale / FIELD * land.shape[::-1] - 0.5
    ground = map_coordinates(land.T.astype(float), cells.transpose(2, 0, 1), order=0, mode="nearest")
    ground += (
        3.5 * gaussian_filter(rng.normal(size=ground.shape), 4) * gaussian_filter(ground, 6).clip(0, 0.5)
    )
    ground = gaussian_filter(ground, _ROUNDING / _STEP).clip(0, 1)

    heights = pygame.surfarray.array_alpha(pygame.transform.smoothscale(tinted((0, 0, 0), ground), size))
    levels = np.linspace(0, 1, 256)
    shore = np.column_stack([np.interp(levels, _HEIGHTS, channel) for channel in np.transpose(_SHORE)])
    bank = tinted(shore[:, :3].astype(np.uint8)[heights], (shore[:, 3] / 255).astype(np.float32)[heights])
    grass = pygame.Surface(size, pygame.SRCALPHA, 32)
    grass.blit(pygame.transform.smoothscale(_grown("grass.jpg", hue_deg), size))
    pygame.surfarray.pixels_alpha(grass)[:] = np.interp(levels, _TURF, (0, 255)).astype(np.uint8)[heights]
    bank.blit(grass)
    if high_contrast:
        bank.fill((70, 90, 70), special_flags=pygame.BLEND_RGB_MULT)
    for names, (low, high), widths, share in _STREWN[: 1 if high_contrast else None]:
        chosen = (ground > low) & (ground < high) & (rng.random(ground.shape) < share)
        for place in rng.permutation(places[chosen]):
            width_px = max(round(rng.uniform(*widths) * view.scale), 1)
            piece = _grown(f"{rng.choice(names)}.webp", hue_deg if "fern" in names else 0)
            bank.blit(pygame.transform.smoothscale(piece, (width_px, width_px)), place - width_px / 2)
    return bank


@lru_cache(maxsize=10)
def _grown(name: str, hue_deg: float) -> pygame.Surface:
    piece = load_piece(f"bank/{name}")
    return pygame.transform.hsl(piece, hue_deg) if hue_deg else piece
