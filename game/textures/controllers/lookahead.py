"""The look-ahead method: take the frame from which steering on costs least, as `planning` has worked out."""

from functools import cached_property

import numpy as np

from game.textures.controllers import planning
from game.textures.controllers.controller import Controller, cosines


class Lookahead(Controller):
    name, label, summary = "lookahead", "Look-ahead", "plans its cuts, slows and arrives"

    def frame_costs(self, frames: np.ndarray, options: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """The cost of the transition to each option, plus the future cost of steering on from there."""
        return self._transitions[frames] + planning.look_up(self.texture.plan, options, offsets)

    @cached_property
    def _transitions(self) -> np.ndarray:
        return planning.transition_costs(self.texture) * np.float32(self.reluctance)

    def direction_costs(self, ways: np.ndarray, away: np.ndarray) -> np.ndarray:
        """The sideways slide that is still to come, so that the last step of a trip is not worth a turn."""
        to_come = np.clip(np.abs(away), 0.5, 1)
        return (1 - cosines(ways, away)) * to_come[:, None]
