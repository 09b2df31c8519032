"""Paints the bank and what stands in the river into assets/sprites/bank: `python -m assets.source.bank`."""

import cv2
import numpy as np

from assets.source.canvas import blade, blur, clouds, fill, layer, mix, over, rgb, to_image
from assets.source.pond import PIECE_PX, SUN, piece_points
from inference.support.folders import ASSETS

_GRASS_PX = (1600, 900)
_SQUARE = (PIECE_PX, PIECE_PX)
_MIDDLE = PIECE_PX / 2 * (1 + 1j)


def paint_grass() -> np.ndarray:
    """Moss from above, under three storeys of tufts."""
    rng = np.random.default_rng(5)
    sunny = 0.5 + 0.3 * clouds(rng, _GRASS_PX, (260, 260), 4)
    ground = mix(rgb(52, 102, 52), rgb(112, 152, 66), sunny)
    ground *= (1 + 0.05 * clouds(rng, _GRASS_PX, (5, 5), 2))[..., None]
    for light, count in ((0.84, 2600), (1.08, 2200), (1.27, 900)):
        mask = np.zeros(_GRASS_PX[::-1], np.uint8)
        for root in rng.uniform(0, _GRASS_PX, (count, 2)) @ (1, 1j):
            for angle in rng.normal(-1.3, 0.7, 5):
                fill(mask, blade(root, angle, rng.uniform(12, 28), 3.4, rng.normal(0, 0.6)))
        cover = mask / np.float32(255)
        shade = 1 - 0.3 * np.roll(blur(cover, 2), (3, 2), (0, 1))
        ground = mix(
            ground * shade[..., None], mix(rgb(62, 118, 58), rgb(128, 166, 72), sunny) * light, cover
        )
    return ground


def paint_stone(seed: int, colour: np.ndarray, moss: float, flat: float = 3.0) -> np.ndarray:
    rng = np.random.default_rng(seed)
    points = piece_points()
    angle = np.angle(points)
    edge = 0.7 + sum(0.1 / turns * np.cos(turns * angle + rng.uniform(0, 6.3)) for turns in (2, 3, 5))
    out = np.abs(points) / edge
    light = 0.55 + 0.45 * np.sqrt(np.clip(1 - out**flat, 0, 1)) + 0.3 * (points * np.conj(SUN)).real * out
    light *= 1 + 0.04 * clouds(rng, _SQUARE, (50, 50), 5)
    mossy = mix(colour, rgb(104, 142, 62), moss * (clouds(rng, _SQUARE, (110, 110), 6) - 0.2) * 2)
    return _with_shadow(layer(mossy * light[..., None], (1 - out) * 60), 9)


def paint_leaves(seed: int, greens: list[np.ndarray], count: int, width_px: float) -> np.ndarray:
    """A rosette of blades, darkest at the bottom: reeds if they are many and thin, or else a plant of the bank."""
    rng = np.random.default_rng(seed)
    picture = np.zeros((*_SQUARE, 4), np.float32)
    for storey, green in enumerate(greens):
        for angle in (np.arange(count) + rng.uniform(0, 1, count)) * 2 * np.pi / count:
            mask = np.zeros(_SQUARE, np.uint8)
            root, length_px = _MIDDLE + complex(*rng.normal(0, 7, 2)), rng.uniform(74, 100) - 13 * storey
            fill(mask, blade(root, angle, length_px, width_px, rng.normal(0, 0.6)))
            cover = mask / np.float32(255)
            picture[..., :3] *= 1 - 0.35 * blur(cover, 4)[..., None]
            light = 0.75 + 0.45 * np.abs(piece_points()) + 0.12 * np.cos(angle - np.angle(SUN))
            picture = over(layer(green * light[..., None], cover), picture)
    return _with_shadow(picture, 8)


def paint_flower(petal: np.ndarray) -> np.ndarray:
    points = piece_points()
    edge = 0.42 + 0.36 * np.abs(np.cos(2.5 * np.angle(points))) ** 0.6
    colour = mix(rgb(255, 252, 240), petal, np.abs(points) * 2.2 - 0.3)
    heart = layer(rgb(255, 196, 60), (0.2 - np.abs(points)) * 60)
    return _with_shadow(over(heart, layer(colour, (edge - np.abs(points)) * 60)), 9)


def paint_heart() -> np.ndarray:
    points = piece_points() * 1.5 - 0.1j
    x, y = points.real, -points.imag
    out = np.hypot(x, 1.15 * y - 0.62 * np.sqrt(np.abs(x)) + 0.2)
    gleam = np.exp(-((np.abs(points + 0.45 + 0.5j) / 0.3) ** 2))
    colour = mix(mix(rgb(255, 140, 170), rgb(236, 64, 112), out**3), rgb(255, 240, 244), gleam)
    return _with_shadow(layer(colour, (1 - out) * 50), 8)


def paint_post() -> np.ndarray:
    """The sawn top of one of a gate's posts."""
    points = piece_points()
    out = np.abs(points) / 0.72
    rings = 1 + 0.07 * np.cos(out * 26 + clouds(np.random.default_rng(1), _SQUARE, (90, 90), 2))
    wood = mix(rgb(236, 194, 128) * rings[..., None], rgb(122, 74, 40), (out - 0.76) * 14)
    return _with_shadow(layer(wood * (1 + 0.2 * (points * np.conj(SUN)).real)[..., None], (1 - out) * 60), 10)


def paint_heron() -> np.ndarray:
    """From above, facing right, with its wings folded."""
    picture = np.zeros((2 * PIECE_PX, 2 * PIECE_PX, 4), np.float32)
    centre = 2 * _MIDDLE

    def stroke(outline: np.ndarray, colour: np.ndarray, shade: float = 0.3) -> None:
        mask = np.zeros(picture.shape[:2], np.uint8)
        fill(mask, centre + outline)
        cover = mask / np.float32(255)
        rounded = 0.72 + 0.34 * np.roll(blur(cover, 7), (-3, -2), (0, 1))
        picture[..., :3] *= 1 - shade * blur(cover, 4)[..., None]
        picture[:] = over(layer(colour * rounded[..., None], cover), picture)

    def oval(middle: complex, across: float, down: float) -> np.ndarray:
        turn = np.linspace(0, 2 * np.pi, 48)
        return middle + across * np.cos(turn) + 1j * down * np.sin(turn)

    for side in (-1, 1):
        foot = 10 + 24 * side + 74j * side
        stroke(blade(-30 + 20j * side, np.angle(foot + 30 - 20j * side), 96, 9, 0), rgb(206, 160, 70))
        for toe in (-0.6, 0, 0.6):
            stroke(blade(foot, 0.4 * side + toe, 42, 7, 0), rgb(222, 176, 76))
    for angle in np.linspace(-0.2, 0.2, 5):
        stroke(blade(-110, np.pi + angle, 112, 26, 0), rgb(92, 106, 130))
    stroke(oval(-46, 104, 54), rgb(176, 190, 208))
    for row, grey in enumerate((rgb(56, 66, 92), rgb(128, 146, 174), rgb(160, 178, 202), rgb(190, 204, 222))):
        for across in (1, -1, 0.62, -0.62, 0.22, -0.22):
            root = -70 + 36 * row + (46 - 3 * row) * 1j * across
            stroke(blade(root, np.pi - 0.1 * across, 128 - 14 * row, 28, 0.5 * across), grey)
    run = np.linspace(0, 1, 20)
    neck, half = 24 + 116 * run + 9j * np.sin(2 * np.pi * run), 1j * (11 + 15 * (1 - run) ** 3)
    stroke(np.concatenate([neck + half, (neck - half)[::-1]]), rgb(250, 250, 246))
    stroke(np.array([160 + 11j, 246, 160 - 11j]), rgb(255, 196, 52))
    stroke(oval(146, 29, 20), rgb(255, 255, 252))
    for side in (-1, 1):
        stroke(blade(158 + 10j * side, np.pi - 0.05 * side, 84, 10, -0.35 * side), rgb(24, 28, 44), 0)
        stroke(oval(162 + 13j * side, 6.5, 5.5), rgb(255, 255, 90), 0)
        stroke(oval(163 + 13j * side, 3, 3), rgb(0, 0, 0), 0)
    return picture


def paint_chevron() -> np.ndarray:
    """A crest of foam that points to the right."""
    points = piece_points()
    behind = 0.55 - 0.95 * np.abs(points.imag) ** 1.35 - points.real
    crest = np.clip(behind * 30, 0, 1) * np.exp(-np.clip(behind, 0, None) * 5)
    return layer(rgb(255, 255, 255), crest * np.clip(1.5 - 1.6 * np.abs(points.imag), 0, 1))


def _with_shadow(picture: np.ndarray, drop_px: int) -> np.ndarray:
    shift = np.array([[1, 0, 0.6 * drop_px], [0, 1, drop_px]])
    shadow = cv2.warpAffine(blur(picture[..., 3], 0.7 * drop_px), shift, picture.shape[1::-1])
    return over(picture, layer(rgb(2, 18, 16), 0.55 * shadow))


def main() -> None:
    folder = ASSETS / "sprites" / "bank"
    folder.mkdir(exist_ok=True)
    to_image(paint_grass()).save(folder / "grass.jpg", quality=80)
    pieces = {
        "stone_a": paint_stone(1, rgb(168, 166, 152), 0.8),
        "stone_b": paint_stone(2, rgb(128, 136, 138), 0.5),
        "stone_c": paint_stone(4, rgb(190, 174, 146), 0.3),
        "slab": paint_stone(7, rgb(232, 224, 204), 0, flat=9),
        "reeds": paint_leaves(1, [rgb(112, 126, 48), rgb(170, 176, 70), rgb(222, 208, 110)], 15, 9),
        "fern": paint_leaves(2, [rgb(34, 92, 56), rgb(56, 128, 70), rgb(104, 168, 84)], 7, 30),
        "flower_a": paint_flower(rgb(255, 250, 240)),
        "flower_b": paint_flower(rgb(255, 150, 190)),
        "flower_c": paint_flower(rgb(160, 160, 255)),
        "heart": paint_heart(),
        "post": paint_post(),
        "heron": paint_heron(),
        "chevron": paint_chevron(),
    }
    for name, picture in pieces.items():
        to_image(picture).save(folder / f"{name}.webp", quality=90)


if __name__ == "__main__":
    main()
