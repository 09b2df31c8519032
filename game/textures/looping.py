"""Endless playback of a clip that goes nowhere, by its transition probabilities."""

import numpy as np

from game.textures.playback import Boredom, Playback, Setting, without_banned

# A cut-out that cannot walk glides to the target, covering half of the way in this long.
_GLIDE_HALF_LIFE_S = {"lookahead": 0.25, "angle": 0.15, "distance": 0.03}
# In nats: how much `distance` and `angle` favour frames whose motion lies or goes toward the target, and how
# much every controller shuns frames shown lately.
_PULL = 2.0
_BOREDOM = 6.0
_HOLD_S = 0.3


class Looping:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        track = setting.texture.track
        self._places = (track.motion_centroids - track.positions) @ np.array([1, 1j])
        self._places -= self._places.mean()
        self._courses = np.roll(self._places, -1) - np.roll(self._places, 1)
        self._surprise = -np.log(np.maximum(setting.texture.graph.probabilities, 1e-30))
        self._boredom = Boredom(len(setting.texture))
        self.retune()

    def retune(self) -> None:
        self._options = without_banned(self._setting.texture.graph.options, self._setting.feel.banned)

    def first_frames(self, count: int) -> np.ndarray:
        alive = np.flatnonzero(self._setting.texture.graph.alive)
        return np.append(alive[0], self._setting.rng.choice(alive, count))[:count]

    def step(self, state: Playback, goals: np.ndarray, dt_s: float) -> None:
        setting = self._setting
        away = goals - state.points
        due = setting.due(state, setting.feel.speed * dt_s)
        self._boredom.fade(dt_s)
        while len(due):
            setting.go_to(state, due, *self._costs(state, due, away[due]))
            self._boredom.add(state.frames[due], len(goals))
            due = setting.due(state, 0.0)
        if setting.texture.cutout != "none" or len(goals) > 1:
            state.points += away * (1 - 0.5 ** (dt_s / _GLIDE_HALF_LIFE_S[setting.feel.controller]))

    def _costs(self, state: Playback, due: np.ndarray, away: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        feel, frames = self._setting.feel, state.frames[due]
        options = self._options[frames]
        # The cheapest option under Gumbel noise is a draw from the probabilities.
        costs = self._surprise[frames] / (1 + 2 * feel.responsiveness) - self._setting.rng.gumbel(
            size=options.shape
        )
        costs += _BOREDOM * self._boredom.levels[options]
        if feel.controller != "lookahead":
            vectors = self._places if feel.controller == "distance" else self._courses
            toward = (vectors[options] * np.conj(away / np.maximum(np.abs(away), 1))[:, None]).real
            costs -= _PULL * np.tanh(toward / (np.abs(vectors).mean() + 1e-6))
        costs[state.since_cut_s[due] < _HOLD_S, 1:] += 100
        return options, np.where(options < 0, np.inf, costs)
