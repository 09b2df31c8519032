"""`SteeredGroup`: a pygame group whose steered sprites are stepped together, as arrays."""

from collections import defaultdict
from typing import Any

import numpy as np
import pygame

from game.render.steered_sprite import SteeredSprite, as_goal, step_together
from inference.support import arguments


class SteeredGroup(pygame.sprite.Group):
    """Each sprite does what it would do alone. Any that has an `update` of its own is updated by itself."""

    def update(self, target: Any, dt_s: float) -> None:  # type: ignore[override]
        """`target` is a point for all, None for each to follow its own `move`, or a dict from sprites to points."""
        dt_s = arguments.number("dt_s", dt_s, 0)
        by_sprite = isinstance(target, dict) and all(isinstance(key, pygame.sprite.Sprite) for key in target)
        own_targets, shared = (target, None) if by_sprite else ({}, target)
        shared_goal = as_goal(shared)
        alike = defaultdict(list)
        for sprite in self.sprites():
            if type(sprite).update is SteeredSprite.update:
                alike[sprite._view].append(sprite)
            else:
                sprite.update(own_targets.get(sprite, shared), dt_s)
        for sprites in alike.values():
            goals = [as_goal(own_targets[each]) if each in own_targets else shared_goal for each in sprites]
            step_together(sprites, np.array(goals), dt_s)
