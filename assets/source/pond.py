"""Paints the pond's pieces into assets/sprites/pond: `python -m assets.source.pond`."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter

from assets.source.canvas import blade, blur, clouds, fill, layer, mix, over, rgb, to_image
from game.games.pond.water import CAUSTIC_GRID
from inference.support.folders import ASSETS

_BED_PX = (1920, 1080)
_CAUSTIC_PX = 160
PIECE_PX = 256
# Towards the sun, x + iy: up and to the left, so shadows fall down and to the right.
SUN = -0.53 - 0.85j
_STONES = (
    (150, 146, 128),
    (118, 126, 122),
    (176, 164, 134),
    (92, 100, 104),
    (160, 128, 100),
    (200, 196, 176),
)


def paint_bed() -> np.ndarray:
    """Pebbles and weed in the shallows, blurring and fading into deep water in the middle."""
    rng = np.random.default_rng(3)
    width, height = _BED_PX
    x, y = np.meshgrid(
        np.linspace(-1, 1, width, dtype=np.float32), np.linspace(-1, 1, height, dtype=np.float32)
    )
    rim = (np.abs(x - 0.06) ** 2.6 + np.abs(0.92 * (y - 0.04)) ** 2.6) ** (1 / 2.6)
    depth = np.clip(1.3 - rim + 0.07 * clouds(rng, _BED_PX, (420, 420), 3), 0, 1)
    depth = depth**2 * (3 - 2 * depth)

    floor = rgb(104, 100, 78) * (1 + 0.07 * clouds(rng, _BED_PX, (7, 7), 2))[..., None]
    taken = np.zeros((height, width), np.uint8)
    for count, low_px, high_px in ((60, 44, 78), (700, 22, 40), (5000, 11, 20), (16000, 5, 10)):
        for _ in range(count):
            column, row = int(rng.integers(width)), int(rng.integers(height))
            radius = rng.uniform(low_px, high_px)
            reach = int(radius * 0.6)
            crowded = taken[max(row - reach, 0) : row + reach, max(column - reach, 0) : column + reach].any()
            if not crowded and rng.random() > depth[row, column] * (1.5 if radius > 42 else 0.8):
                _lay_pebble(rng, floor, column, row, radius)
                cv2.circle(taken, (column, row), int(radius * 0.8), (1,), -1)
    floor = mix(floor, floor * rgb(150, 225, 110), 0.2 + 0.35 * clouds(rng, _BED_PX, (190, 190), 6))
    floor = _plant_weed(rng, floor, depth)

    floor = mix(blur(floor, 0.9), blur(floor, 4.5), depth * 1.15)
    water = mix(rgb(30, 116, 108), rgb(7, 54, 72), depth)
    picture = mix(floor * rgb(184, 226, 212), water, 0.4 + 0.5 * depth)
    sunlight = np.exp(-((x + 0.55) ** 2 + (y + 0.8) ** 2) / 1.3)
    shade = 0.86 + 0.36 * sunlight - 0.12 * (x**2 * y**2) + 0.035 * clouds(rng, _BED_PX, (300, 300), 2)
    return np.asarray(picture * shade[..., None])


def _lay_pebble(rng: np.random.Generator, floor: np.ndarray, column: int, row: int, radius_px: float) -> None:
    reach = int(radius_px * 1.9) + 2
    top, left = max(row - reach, 0), max(column - reach, 0)
    patch = floor[top : row + reach, left : column + reach]
    points = np.arange(patch.shape[1]) + left - column + 1j * (np.arange(patch.shape[0])[:, None] + top - row)
    angle = np.angle(points) + rng.uniform(0, 6.3)
    outline = 1 + rng.uniform(0.06, 0.2) * np.cos(2 * angle) + 0.05 * np.cos(3 * angle + rng.uniform(0, 6.3))
    local = points / (radius_px * outline)
    out = np.abs(local)
    shadow = np.clip((1.35 - np.abs(local + 0.2 * SUN)) / 0.55, 0, 1)
    light = 0.52 + 0.5 * np.sqrt(np.clip(1 - out**3, 0, 1)) + 0.26 * (local * np.conj(SUN)).real
    light *= 1 + 0.08 * clouds(rng, patch.shape[1::-1], (radius_px / 2, radius_px / 2), 3)
    colour = rgb(*_STONES[rng.integers(len(_STONES))]) * rng.uniform(0.85, 1.15)
    patch[:] = mix(patch * (1 - 0.6 * shadow)[..., None], colour * light[..., None], (1 - out) * radius_px)


def _plant_weed(rng: np.random.Generator, floor: np.ndarray, depth: np.ndarray) -> np.ndarray:
    spots = np.argwhere((depth > 0.04) & (depth < 0.4))
    roots = spots[rng.integers(len(spots), size=15)]
    for green in (rgb(14, 52, 36), rgb(36, 90, 48), rgb(74, 130, 62)):
        mask = np.zeros(depth.shape, np.uint8)
        for row, column in roots:
            for _ in range(6):
                angle = rng.normal(-0.5, 1.1)
                fill(
                    mask,
                    blade(complex(column, row), angle, rng.uniform(60, 170), 9, rng.normal(-angle / 2, 0.6)),
                )
        cover = mask / np.float32(255)
        floor = mix(floor * (1 - 0.45 * np.roll(blur(cover, 5), (9, 6), (0, 1)))[..., None], green, cover)
    return floor


def paint_caustics() -> np.ndarray:
    """A grey sheet of frames that tile and loop: sunlight bent by waves, and counted where it lands."""
    rng = np.random.default_rng(8)
    columns, rows = CAUSTIC_GRID
    size = _CAUSTIC_PX * 4
    waves = np.fft.fftfreq(size, 1 / size)
    across, down = np.meshgrid(waves, waves)
    number = np.hypot(across, down)
    spectrum = np.exp(-(((number - 4.7) / 1.5) ** 2) + 2j * np.pi * rng.random(number.shape)) / (number + 1)
    y, x = np.mgrid[:size, :size]
    # Every wave makes one cycle in the loop, so two moments a quarter-cycle apart give all the others.
    slopes = np.array([np.fft.ifft2(spectrum * 1j * axis) for axis in (across, down)])
    slopes *= 16 / slopes.real.std()
    frames = []
    for index in range(columns * rows):
        shift = (slopes * np.exp(2j * np.pi * index / (columns * rows))).real
        landing = ((y + shift[1]) % size // 2 * (size // 2) + (x + shift[0]) % size // 2).astype(int)
        light = np.bincount(landing.ravel(), minlength=size**2 // 4).reshape(size // 2, -1) / 4
        light = 0.7 * gaussian_filter(light, 1.3, mode="wrap") + 0.3 * gaussian_filter(light, 5, mode="wrap")
        frames.append(np.tanh(np.clip(light[::2, ::2] - 0.6, 0, None) / 3.4) * 0.66)
    return np.block([frames[row * columns : (row + 1) * columns] for row in range(rows)])


def paint_pad(seed: int, green: np.ndarray) -> np.ndarray:
    rng = np.random.default_rng(seed)
    points = piece_points()
    angle = np.angle(points * np.exp(-1j * rng.uniform(0, 6.3)))
    edge = 0.93 + sum(
        0.03 / turns * np.cos(turns * angle + rng.uniform(0, 6.3)) for turns in (2, 3, 5, 9, 14)
    )
    out = np.abs(points) / edge
    notch = (np.abs(angle) - 0.05 - 0.1 * out - 0.16 * out**12) * out + 0.012 * (out < 0.06)
    cover = np.clip(np.minimum(1 - out, notch) * PIECE_PX / 2.6, 0, 1)
    spoke = np.abs((angle * 15 / (2 * np.pi)) % 1 - 0.5)
    forked = np.abs(spoke - 0.27 * np.clip((out - 0.55) / 0.45, 0, 1) ** 0.8)
    veins = np.exp(-((forked * out / 0.022) ** 2)) * (1 - 0.7 * out)
    colour = mix(green * 1.2, green * rgb(205, 225, 235), out + 0.16 * clouds(rng, (PIECE_PX,) * 2, (60, 60)))
    sunward = (points * np.conj(SUN)).real
    colour *= (1 + 0.13 * sunward + 0.1 * spoke * out - 0.3 * sunward * out**16)[..., None]
    colour = mix(colour, rgb(196, 226, 140), 0.5 * veins + 0.4 * np.exp(-((out / 0.07) ** 2)))
    colour = mix(colour, rgb(190, 196, 104), 0.7 * np.clip(1 - np.minimum(1 - out, notch) / 0.035, 0, 1))
    for _ in range(4):
        drop = (points - rng.uniform(0.25, 0.7) * np.exp(1j * rng.uniform(0, 6.3))) / rng.uniform(
            0.025, 0.055
        )
        colour *= 1 - 0.25 * np.clip((1.1 - np.abs(drop + 0.35 * SUN)) * 3, 0, 1)[..., None]
        colour = mix(colour, green * 1.45, np.clip((1 - np.abs(drop)) * 4, 0, 0.8))
        colour = mix(colour, rgb(255, 255, 240), (0.4 - np.abs(drop - 0.4 * SUN)) * 5)
    return layer(colour, cover)


def paint_blossom(tip: np.ndarray) -> np.ndarray:
    rng = np.random.default_rng(2)
    points = piece_points()
    picture = np.zeros((PIECE_PX, PIECE_PX, 4), np.float32)
    for ring, (count, length) in enumerate(((10, 0.92), (10, 0.78), (8, 0.6), (6, 0.42))):
        for petal in rng.permutation(count):
            turn = np.exp(2j * np.pi * (petal + ring / 2 + rng.normal(0, 0.06)) / count)
            leaf = _petal(points / turn / (length * rng.uniform(0.95, 1.03)), tip, 0.88 + 0.04 * ring)
            picture[..., :3] *= 1 - blur(leaf[..., 3], 5)[..., None] * rgb(60, 105, 80)
            picture = over(leaf, picture)
    picture = over(layer(rgb(226, 142, 30), (0.17 - np.abs(points)) * 30), picture)
    for seed in range(70):
        # Stamens are set by the golden angle.
        centre = 0.023 * np.sqrt(seed) * np.exp(2.39996j * seed)
        picture = over(
            layer(rgb(255, 200 + seed * 0.5, 60 + seed), (0.02 - np.abs(points - centre)) * 110), picture
        )
    return picture


def _petal(points: np.ndarray, tip: np.ndarray, light: float) -> np.ndarray:
    """One petal from 0 to 1 along x."""
    run = np.clip(points.real, 0, 1)
    half = 0.2 * np.sin(np.pi * run**1.25).clip(1e-6) ** 0.75
    side = np.clip(np.abs(points.imag) / half, 0, 1)
    colour = mix(rgb(255, 250, 240), tip, run**2.4 * 0.85 + 0.3 * side**3 + 0.04 * np.cos(side * 14))
    return layer(colour * light, (half - np.abs(points.imag)) * 90)


def piece_points() -> np.ndarray:
    steps = np.linspace(-1, 1, PIECE_PX)
    return np.asarray(steps + 1j * steps[:, None])


def main() -> None:
    folder = ASSETS / "sprites" / "pond"
    folder.mkdir(exist_ok=True)
    to_image(paint_bed()).save(folder / "bed.jpg", quality=90, subsampling=0)
    to_image(paint_caustics()).save(folder / "caustics.jpg", quality=72)
    pink = rgb(244, 118, 164)
    pieces = {
        "pad_a": paint_pad(1, rgb(74, 142, 72)),
        "pad_b": paint_pad(2, rgb(52, 122, 76)),
        "pad_c": paint_pad(6, rgb(104, 156, 68)),
        "blossom_pink": paint_blossom(pink),
        "blossom_white": paint_blossom(rgb(250, 226, 214)),
        "petal": _petal((piece_points() * np.exp(0.7j) + 0.9) / 1.8, pink, 1.0),
    }
    for name, picture in pieces.items():
        to_image(picture).save(folder / f"{name}.webp", quality=92)


if __name__ == "__main__":
    main()
