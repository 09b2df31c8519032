"""A jetty on a mountain lake at dusk, painted by code for a window of any shape. Lengths are in field units."""

import numpy as np
import pygame

from game.games.game import FieldView
from game.render.canvas import Canvas
from game.render.scenery import tinted
from game.render.surfaces import to_surface

_HORIZON_Y, _DECK_Y = 505.0, 628.0
_SKY = {-200: (6, 18, 40), 60: (13, 36, 66), 250: (38, 68, 104), 380: (118, 96, 130), 470: (238, 146, 118)}
_MOON, _MOON_RADIUS = (985.0, 232.0), 46.0
# Each range's height above the horizon, how rugged it is, and its colours at the ridge and in the mist below.
_RANGES = (
    (128, 64, (88, 84, 126), (196, 128, 128)),
    (78, 44, (48, 62, 102), (132, 102, 128)),
    (30, 22, (20, 44, 70), (52, 66, 96)),
)
_DEEP_WATER = (10, 44, 62)
_PLANK, _PLANK_WIDTH = (122, 84, 66), 74.0
_GLINTS = 26
_HIGH_CONTRAST_DIM = 0.3


def _noise(x: np.ndarray, seed: int, wavelength: float, octaves: int = 5) -> np.ndarray:
    """About -1..1, with sharp crests."""
    rng = np.random.default_rng(seed)
    total = np.zeros(x.shape, np.float32)
    for octave in range(octaves):
        knots = rng.uniform(-1, 1, 64)
        total += 0.48**octave * np.interp(x / wavelength * 2.1**octave % 63, np.arange(64), knots)
    return total


def _blend(picture: np.ndarray, colour: np.ndarray | tuple[int, int, int], cover: np.ndarray) -> None:
    picture += (np.asarray(colour, np.float32) - picture) * np.clip(cover, 0, 1)[..., None]


class Jetty:
    def __init__(self, view: FieldView, high_contrast: bool) -> None:
        self._view, self._scale, size, field = view, view.scale, view.size, view.rect
        self._x = ((np.arange(size[0]) - field.x) / self._scale).astype(np.float32)
        self._y = ((np.arange(size[1]) - field.y) / self._scale).astype(np.float32)[:, None]
        picture = np.empty((size[1], size[0], 3), np.float32)
        horizon, deck = np.searchsorted(self._y[:, 0], (_HORIZON_Y, _DECK_Y))
        self._sky(picture[:horizon])
        self._lake(picture, horizon, deck)
        self._deck(picture[deck:], self._y[deck:])
        if high_contrast:
            picture *= _HIGH_CONTRAST_DIM
        # Dither, or the sky shows bands.
        picture += np.resize(np.random.default_rng(0).random(7919, np.float32), (size[1], size[0], 1))
        self._picture = pygame.Surface(size)
        self._picture.blit(to_surface(picture.clip(0, 255)))
        along = 1 - np.linspace(-1, 1, max(round(56 * self._scale), 3)) ** 2
        self._glint = tinted((255, 232, 196), np.tile(along[:, None], max(round(2 * self._scale), 1)))

    def _near(
        self, picture: np.ndarray, x: float, y: float, reach: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The part of the picture around a point, and its pixels' offsets from the point."""
        columns = slice(*np.searchsorted(self._x, (x - reach, x + reach)))
        rows = slice(*np.searchsorted(self._y[: len(picture), 0], (y - reach, y + reach)))
        return picture[rows, columns], self._x[columns] - x, self._y[rows] - y

    def _sky(self, picture: np.ndarray) -> None:
        y = self._y[: len(picture)]
        picture[:] = np.stack([np.interp(y, list(_SKY), ink) for ink in zip(*_SKY.values(), strict=True)], -1)
        for x, height, light in np.random.default_rng(4).uniform((-500, -300, 0.2), (1780, 330, 1), (330, 3)):
            part, dx, dy = self._near(picture, x, height, 4)
            brightness = light**2 * min(1, (340 - height) / 200)
            _blend(part, (255, 246, 226), brightness * np.exp(-(dx**2 + dy**2) / 1.7))
        part, dx, dy = self._near(picture, *_MOON, 230)
        out = np.hypot(dx, dy)
        _blend(part, (255, 214, 190), 0.3 * np.clip(1 - out / 230, 0, 1) ** 3)
        # A crescent, so that nobody takes it for a bubble.
        bite = (np.hypot(dx + 19, dy + 12) - 0.94 * _MOON_RADIUS) * self._scale
        _blend(part, (255, 240, 208), np.minimum((_MOON_RADIUS - out) * self._scale, 0.6 * bite))
        for seed, (height, rugged, ridge_ink, mist) in enumerate(_RANGES):
            # The ranges part in the middle, where the glow of the sunset comes through.
            valley = 1 - 0.62 * np.exp(-(((self._x - 560) / 300) ** 2))
            crests = _noise(self._x + 2000, seed + 11, 170 - 35 * seed)
            ridge = _HORIZON_Y - (height + rugged * crests) * valley
            if seed == len(_RANGES) - 1:
                pines = np.abs((self._x + 5 * _noise(self._x, 3, 23, 2)) % 11 - 5.5)
                ridge -= (5.5 - pines) * (2.4 + 1.5 * _noise(self._x, 5, 17, 2)) * valley**2
            top = int(np.searchsorted(y[:, 0], ridge.min() - 1))
            depth = np.clip(1 - (_HORIZON_Y - y[top:]) / (height + 10), 0, 1)[..., None] ** 1.5
            ink = np.array(ridge_ink) + (np.array(mist) - ridge_ink) * depth
            _blend(picture[top:], ink, (y[top:] - ridge) * self._scale)

    def _lake(self, picture: np.ndarray, horizon: int, deck: int) -> None:
        y = self._y[horizon:deck]
        near = (y - _HORIZON_Y) / (_DECK_Y - _HORIZON_Y)
        ripple = np.sin(60 * np.sqrt(near) + 2.2 * _noise(self._x, 8, 130, 2)) * (0.15 + near) * self._scale
        rows = horizon - 1 - (y - _HORIZON_Y) * self._scale * 1.5 + 7 * ripple
        columns = np.arange(len(self._x)) + 9 * ripple
        lake = picture[horizon:deck]
        lake[:] = picture[
            rows.astype(int).clip(0, max(horizon - 1, 0)), columns.astype(int).clip(0, len(self._x) - 1)
        ]
        _blend(lake, _DEEP_WATER, 0.22 + 0.5 * near)
        _blend(lake, (250, 190, 160), 0.35 * np.exp(-(y - _HORIZON_Y) / 1.6))

    def _deck(self, picture: np.ndarray, y: np.ndarray) -> None:
        depth = y - _DECK_Y
        across = (self._x - 640) / (1 + depth / 330) / _PLANK_WIDTH + 0.5
        tones = np.random.default_rng(2).uniform(0.88, 1.08, 64).astype(np.float32)
        tone = tones[np.floor(across).astype(int) % 64]
        grain = 1 + 0.045 * _noise(across * _PLANK_WIDTH + depth * 0.03, 6, 5, 2)
        seam = 1 - 0.6 * np.exp(-((((across + 0.5) % 1 - 0.5) * _PLANK_WIDTH / 1.3) ** 2))
        light = (0.5 + 0.55 * np.exp(-(((self._x - 640) / 620) ** 2))) * (0.35 + 0.7 * np.exp(-depth / 130))
        picture[:] = (tone * grain * seam * light)[..., None] * np.array(_PLANK, np.float32)
        _blend(picture, (240, 172, 130), 0.55 * np.exp(-depth / 2.2) * seam)

    def draw(self, canvas: Canvas, time_s: float) -> None:
        canvas.draw(self._picture, (0, 0))
        for index in range(_GLINTS):
            near = (index + 0.5) / _GLINTS
            x = _MOON[0] - 20 + (10 + 46 * near) * np.sin(index * 2.4 + 0.35 * time_s)
            y = _HORIZON_Y + 6 + (_DECK_Y - _HORIZON_Y - 12) * near**1.3
            canvas.draw(
                self._glint, self._view.to_px((x, y)), alpha=75 + 70 * np.sin(index * 1.7 + 1.6 * time_s)
            )
