"""Endless playback of a clip that goes nowhere, by its transition probabilities."""

import numpy as np

from game.core.easing import damp
from game.textures.controllers.controller import Approach
from game.textures.footage.graph_walk import GraphWalk

# In nats: how much frames that pull toward the target are favoured, and frames shown lately shunned.
_PULL = 2.0
_BOREDOM = 6.0
_HOLD_S = 0.3
# A loop cannot walk, so it glides to the target.
_GLIDE_HALF_LIFE_S = {Approach.EASE: 0.25, Approach.STRAIGHT: 0.15, Approach.DART: 0.03}


class LoopPlayback(GraphWalk):
    def tune(self) -> None:
        super().tune()
        track = self.context.texture.track
        centres = (track.motion_centroids - track.positions) @ np.array([1, 1j])
        self._pulls = self.context.controller.pulls(centres - centres.mean())
        self._surprise = self.context.texture.graph.surprise

    def travel(self, goals: np.ndarray, dt_s: float) -> None:
        context, cursor = self.context, self.cursor
        away = goals - self.locomotion.points
        self._fade_boredom(dt_s)
        self.locomotion.root_motion[:] = 0
        for due in cursor.advance(context.feel.speed * dt_s, context.texture.durations_s):
            self.go_to(due, *self._costs(cursor.frames[due], away[due]), _HOLD_S)
            self._add_boredom(due)
        if context.texture.cutout != "none" or len(goals) > 1:
            approach = Approach.EASE if self.locomotion.by_hand.any() else context.controller.approach
            self.locomotion.points += away * damp(0, 1, _GLIDE_HALF_LIFE_S[approach], dt_s)

    def _first_frames(self, count: int) -> np.ndarray:
        alive = np.flatnonzero(self.context.texture.graph.alive)
        return np.append(alive[0], self.context.rng.choice(alive, count))[:count]

    def _costs(self, frames: np.ndarray, away: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        options = self._options[frames]
        # The cheapest option under Gumbel noise is a draw from the probabilities.
        noise = self.context.rng.gumbel(size=options.shape)
        costs = self._surprise[frames] / (1 + 2 * self.context.feel.responsiveness) - noise
        costs += _BOREDOM * self._boredom[options]
        usual = np.abs(self._pulls).mean()
        if usual:
            toward = (self._pulls[options] * np.conj(away / np.maximum(np.abs(away), 1))[:, None]).real
            costs -= _PULL * np.tanh(toward / (usual + 1e-6))
        return options, costs
