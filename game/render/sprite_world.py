"""A game's rectangles, sprites and callbacks, as the collisions of a crowd."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

import numpy as np
import pygame

from game.textures.locomotion.terrain import Collisions, Terrain
from inference.support import arguments

# A pygame.Rect holds 32-bit numbers.
FARTHEST_PX = 1e9
_RECTANGLES = "a list of rectangles or a group of sprites"


class InWorld(Protocol):
    solids: Iterable[Any]
    platforms: Iterable[Any]
    collide: Callable[[pygame.FRect, pygame.Vector2], Any] | None


def collisions_of(sprites: Sequence[InWorld], floors: Callable[[], np.ndarray]) -> Collisions | None:
    """`floors` gives the floor of each sprite, for those that have no world."""
    identities: dict[int, tuple[int, ...]] = {}
    things: dict[tuple[int, ...], list[Any]] = {}

    def contents(name: str, given: Iterable[Any]) -> tuple[int, ...]:
        """Sprites that were given the same things share a terrain, even if each has a list of its own."""
        if id(given) not in identities:
            listed = arguments.items(name, given, _RECTANGLES)
            identities[id(given)] = tuple(map(id, listed))
            things[identities[id(given)]] = listed
        return identities[id(given)]

    worlds, callbacks = defaultdict(list), {}
    for row, sprite in enumerate(sprites):
        solids, platforms = contents("solids", sprite.solids), contents("platforms", sprite.platforms)
        worlds[solids, platforms, sprite.collide is None].append(row)
        if sprite.collide is not None:
            if not callable(sprite.collide):
                raise arguments.refusal("collide", "a function of a hitbox and a step", sprite.collide)
            callbacks[row] = sprite.collide
    floored = worlds.pop(((), (), True), [])
    if not worlds:
        return None
    terrains = [
        (Terrain(np.inf, _boxes("platforms", things[platforms]), _boxes("solids", things[solids])), rows)
        for (solids, platforms, _), rows in worlds.items()
    ]

    def allowed(boxes: np.ndarray, steps: np.ndarray, dropping: np.ndarray) -> np.ndarray:
        steps, flat = steps.copy(), [(Terrain(floors()[floored]), floored)] if floored else []
        for terrain, rows in terrains + flat:
            steps[rows] = terrain(boxes[rows], steps[rows], dropping[rows])
        for row, collide in callbacks.items():
            (left, top, right, bottom), step = boxes[row].tolist(), complex(steps[row])
            hitbox = pygame.FRect(left, top, right - left, bottom - top)
            given = collide(hitbox, pygame.Vector2(step.real, step.imag))
            steps[row] = complex(*arguments.point("what collide returns", given, FARTHEST_PX))
        return steps

    return allowed


def _boxes(name: str, things: list[Any]) -> np.ndarray:
    """(n, 4): left, top, right and bottom."""
    try:
        rects = [pygame.FRect(getattr(each, "hitbox", each)) for each in things]
    except TypeError:
        raise arguments.refusal(name, _RECTANGLES, things) from None
    return np.array([(*rect.topleft, *rect.bottomright) for rect in rects]).reshape(-1, 4)
