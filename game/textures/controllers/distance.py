"""The distance method: go at once to the frame filmed nearest the target. It darts as eyes do, and is not smooth."""

import numpy as np

from game.textures.controllers.controller import Approach, Controller, cosines

# It trades this many strides of nearness for a frame that looks the same, and half as many at the second roughness.
_APPEARANCE_STRIDES, _HALF_ALIKE = 0.25, 5


def distance_cost(offsets: np.ndarray, roughness: np.ndarray) -> np.ndarray:
    """(n, K): how many strides each frame is from the target. Of two about as near, the more alike is cheaper."""
    return np.abs(offsets) + _APPEARANCE_STRIDES * roughness / (roughness + _HALF_ALIKE)


class Distance(Controller):
    name, label, summary = "distance", "Distance", "appears where you point, at once"
    approach = Approach.DART

    def frame_costs(self, frames: np.ndarray, options: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        texture = self.texture
        if texture.side:
            # The camera went with it, so a frame's place is a stride on from the sprite, the way that it faces.
            ahead = np.cos(texture.track.headings[options])
            roughness = np.where(options == frames[:, None] + 1, 0, texture.graph.roughness[frames] + 1)
            return distance_cost(offsets - ahead, roughness)
        return distance_cost(offsets, texture.frame_distance.between(frames[:, None], options))

    def direction_costs(self, ways: np.ndarray, away: np.ndarray) -> np.ndarray:
        """How far from the target a dart that way would end, in darts."""
        return np.sqrt(np.maximum(2 - 2 * cosines(ways, away), 0))

    def pulls(self, centres: np.ndarray) -> np.ndarray:
        return centres
