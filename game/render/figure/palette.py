"""The figure's colours, and the table that turns a material and an amount of light into a pixel."""

from enum import IntEnum

import numpy as np

LIGHT_STEPS = 256


class Material(IntEnum):
    SKIN = 0
    FACE = 1
    HAIR = 2
    JACKET = 3
    CREAM = 4
    SCARF = 5
    SHORTS = 6
    LEGGINGS = 7
    TEAL = 8
    LEATHER = 9
    LENS = 10
    BRASS = 11


# Shade, lit and highlight colours, then the light (-1..1) at which lit and highlight begin.
# The face turns to shade late, because a shadow across the features ages it.
_TONES = {
    Material.SKIN: ((226, 150, 124), (255, 205, 168), (255, 205, 168), 0.25, 2.0),
    Material.FACE: ((232, 158, 130), (255, 208, 172), (255, 208, 172), -0.05, 2.0),
    Material.HAIR: ((72, 40, 92), (112, 60, 124), (160, 98, 164), 0.35, 0.93),
    Material.JACKET: ((200, 62, 74), (250, 102, 82), (255, 140, 104), 0.3, 0.93),
    Material.CREAM: ((208, 190, 196), (255, 246, 228), (255, 246, 228), 0.2, 2.0),
    Material.SCARF: ((228, 146, 50), (255, 203, 70), (255, 228, 128), 0.3, 0.93),
    Material.SHORTS: ((44, 84, 132), (66, 126, 176), (66, 126, 176), 0.3, 2.0),
    Material.LEGGINGS: ((50, 42, 82), (72, 64, 112), (94, 86, 138), 0.35, 0.8),
    Material.TEAL: ((22, 126, 138), (44, 184, 174), (116, 222, 200), 0.3, 0.95),
    Material.LEATHER: ((118, 68, 60), (170, 108, 72), (170, 108, 72), 0.3, 2.0),
    Material.LENS: ((52, 150, 190), (124, 222, 236), (244, 255, 255), 0.55, 0.93),
    Material.BRASS: ((200, 136, 62), (248, 204, 110), (255, 244, 200), 0.3, 0.92),
}
# The width of each step between tones: about a pixel on a limb, which anti-aliases it.
_SOFTNESS = 0.06


def _ramp(material: Material) -> np.ndarray:
    shade, lit, highlight, lit_from, highlight_from = _TONES[material]
    light = np.linspace(-1, 1, LIGHT_STEPS)[:, None]
    colour = shade + np.subtract(lit, shade) * np.clip((light - lit_from) / _SOFTNESS + 0.5, 0, 1)
    colour += np.subtract(highlight, lit) * np.clip((light - highlight_from) / _SOFTNESS * 2 + 0.5, 0, 1)
    return np.column_stack([colour[:, ::-1], np.full(LIGHT_STEPS, 255)]).round().astype(np.uint8)


# Packed BGRA, which SDL blends several times faster than RGBA. Indexed by material * LIGHT_STEPS + light.
TONE_TABLE = np.concatenate([_ramp(material) for material in Material]).view(np.uint32).ravel()
