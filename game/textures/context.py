"""What a crowd plays, and how: all that its sprites share."""

from functools import cached_property

import numpy as np

from game.textures.controllers import CONTROLLERS
from game.textures.drawn.gaits import Gaits, find_gaits
from game.textures.feel import Feel
from game.textures.inbetweens.generated import Generated
from game.textures.locomotion.body import Body, body_of
from game.textures.texture import Texture


class Context:
    def __init__(self, texture: Texture, feel: Feel, rng: np.random.Generator) -> None:
        self.texture, self.rng = texture, rng
        self.room: tuple[float, float] | None = None
        self.scale = 1.0
        self.generated = Generated()
        self.marks: dict[int, list[str]] = {}
        for frame, name in texture.marks:
            self.marks.setdefault(frame, []).append(name)
        self.tune(feel)

    def tune(self, feel: Feel) -> None:
        self.feel = feel
        self.reluctance = 4.0 ** (1 - 2 * feel.responsiveness)  # multiplies the cost of every cut
        self.controller = CONTROLLERS[feel.controller](self.texture, self.reluctance)
        for stale in ("gaits", "_body"):
            vars(self).pop(stale, None)

    @cached_property
    def gaits(self) -> Gaits:
        """Of a cycle."""
        return find_gaits(self.texture, self.feel)

    @property
    def length_px(self) -> float:
        return self.texture.length_px * self.scale

    @property
    def body(self) -> Body:
        return self._body.scaled(self.scale)

    @cached_property
    def _body(self) -> Body:
        return body_of(self.texture, self.feel)
