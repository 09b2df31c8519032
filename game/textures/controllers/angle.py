"""The angle method: take the frame that heads for the target by a smooth transition. It may be slow to arrive."""

from functools import cached_property

import numpy as np

from game.textures.controllers.controller import Approach, Controller

# It keeps a direction this long, which is what stops it from flickering.
COURSE_S = 0.3
# Against 1 for a course at right angles to the target.
_CUT_COST, _COST_PER_NAT = 0.2, 0.003


def angle_cost(courses: np.ndarray, ways: np.ndarray, surprise: np.ndarray, reluctance: float) -> np.ndarray:
    """(n, K): the angle between each option's course and the way to the target, as 1 - cosine, plus its
    `surprise`, which is -log of the transition's probability. Column 0 is the next frame, which is no cut."""
    cosine = (courses * np.conj(ways / np.abs(ways))).real
    costs = 1 - cosine + _COST_PER_NAT * surprise * reluctance
    costs[:, 1:] += _CUT_COST * reluctance
    return costs


class Angle(Controller):
    name, label, summary = "angle", "Angle", "takes the frame that heads for you"
    approach = Approach.STRAIGHT

    def frame_costs(self, frames: np.ndarray, options: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        return angle_cost(self._courses[options], offsets, self._surprise[frames], self.reluctance)

    def pulls(self, centres: np.ndarray) -> np.ndarray:
        """The way that the centre moves over three frames."""
        return np.roll(centres, -1) - np.roll(centres, 1)

    @cached_property
    def _surprise(self) -> np.ndarray:
        """A swerve is too rough to be in the graph, so its probability is the bare exp(-D / sigma)."""
        graph = self.texture.graph
        return np.hstack([graph.surprise, graph.swerve_roughness / self.texture.frame_distance.sigma])

    @cached_property
    def _courses(self) -> np.ndarray:
        """(N,): the mean velocity while a frame's course is kept, of length 1 from the cruising speed up."""
        texture = self.texture
        kept = np.arange(max(1, round(COURSE_S / float(np.median(texture.durations_s)))))
        ahead = np.minimum(np.arange(len(texture))[:, None] + kept, len(texture) - 1)
        courses = (texture.track.velocities @ np.array([1, 1j]))[ahead].mean(axis=1)
        if texture.side and texture.side.moves != "walks":
            return np.cos(texture.track.headings)  # it glides the way that it faces
        return courses / np.maximum(np.abs(courses), max(texture.track.cruise_px_s, 1.0))
