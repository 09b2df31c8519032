"""The costs by which a sprite follows its target.

To add a controller, subclass `Controller` in a file here and list it below. The settings, the commands, the lab and
the exports all read this list.
"""

from game.textures.controllers.angle import Angle
from game.textures.controllers.controller import Controller
from game.textures.controllers.distance import Distance
from game.textures.controllers.lookahead import Lookahead

CONTROLLERS: dict[str, type[Controller]] = {each.name: each for each in (Lookahead, Angle, Distance)}
