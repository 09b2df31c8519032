"""Playback through the transition graph: when a frame is over, the cheapest of its options comes next."""

import numpy as np

from game.core.easing import damp
from game.textures.context import Context
from game.textures.controllers.controller import Controller
from game.textures.inbetweens.generated import pair_keys
from game.textures.playback import Playback

_BOREDOM_HALF_LIFE_S = 12.0
# A showing by every sprite takes a frame this share of the way to being wholly boring.
_BOREDOM_A_SHOWING = 0.3
# More than any other cost, so that a cut during a hold is the last resort.
_HELD_COST = 100
# A cut to frames shown lately costs up to this much more, so that idling does not settle into one loop.
_BOREDOM = 2.0
_WHIM = 0.02
# Cuts closer together than this flicker.
_HOLD_S = 0.25
_TICK_S = 1 / 60


class GraphWalk(Playback):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        # 0..1 for each frame: how much it has been shown lately. As a cost, it keeps playback out of ruts.
        self._boredom = np.zeros(len(context.texture), np.float32)
        # Playing faster than a frame a tick would skip frames, and a skip is a cut.
        self._fastest_rate = max(1.0, 0.999 * float(np.median(context.texture.durations_s)) / _TICK_S)

    def tune(self) -> None:
        self._options = without_banned(self.context.texture.graph.options, self.context.feel.banned)

    def play_on(
        self,
        controller: Controller,
        due: np.ndarray,
        offsets: np.ndarray,
        boredom: float = _BOREDOM,
        holds: bool = True,
    ) -> None:
        """Gives the `due` sprites their next frames. Their targets' `offsets` are in strides, in the frames' axes."""
        frames, offsets = self.cursor.frames[due], offsets[:, None]
        options = self._options[frames]
        if self.context.texture.side:
            offsets = np.where(self.context.texture.graph.mirrors[frames], -offsets.conj(), offsets)
        costs = controller.frame_costs(frames, options, offsets)
        costs[:, 1:] += boredom * self._boredom[options[:, 1:]] ** 2
        costs += _WHIM * self.context.rng.random(costs.shape, np.float32)
        self.go_to(due, options, costs, _HOLD_S if holds else 0)
        self._add_boredom(due)

    def cut_to(self, sprites: np.ndarray, frames: np.ndarray, mirrors: np.ndarray) -> None:
        self.cursor.cut_to(sprites, frames, self.context)
        mirrored = sprites[mirrors]
        self.cursor.ghost_mirrored[mirrored] = True
        self.locomotion.facing[mirrored] *= -1
        self.locomotion.flip[mirrored] *= -1

    def go_to(self, sprites: np.ndarray, options: np.ndarray, costs: np.ndarray, hold_s: float) -> None:
        """Moves each sprite to the cheapest of its (n, K) options. For `hold_s` after a cut, only a dead end cuts."""
        cursor = self.cursor
        costs += _HELD_COST * (
            (cursor.since_cut_s[sprites] < hold_s)[:, None] & (options != cursor.frames[sprites, None] + 1)
        )
        costs[options < 0] = np.inf
        if sprites[0] == 0:
            self.weighed = options[0], costs[0]
        columns, mirrors = costs.argmin(axis=1), np.zeros(len(sprites), bool)
        chosen = options[np.arange(len(sprites)), columns]
        cuts = chosen != cursor.frames[sprites] + 1
        if self.context.texture.side:
            among = self.context.texture.graph.mirrors[cursor.frames[sprites]]
            mirrors = among[np.arange(len(sprites)), columns]
            self.weighed_mirrors = among[0] if sprites[0] == 0 else self.weighed_mirrors
            self.locomotion.facing[sprites[mirrors & ~cuts]] *= -1  # a flip, which is seen to squeeze
        self.cut_to(sprites[cuts], chosen[cuts], mirrors[cuts])
        cursor.frames[sprites] = chosen
        # What is fading out plays on too, so that a cross-fade does not stall the motion.
        ghosts = cursor.ghost[sprites]
        cursor.ghost[sprites] = np.maximum(self.context.texture.graph.options[ghosts, 0], ghosts)

    def _first_frames(self, count: int) -> np.ndarray:
        texture = self.context.texture
        alive = np.flatnonzero(texture.graph.alive)
        calmest_first = alive[np.argsort(texture.plan[alive, 0, 0], kind="stable")]
        return self.context.rng.choice(calmest_first[: max(1, len(alive) // 2)], count)

    def _add_boredom(self, sprites: np.ndarray) -> None:
        frames = self.cursor.frames[sprites]
        self._boredom[frames] += _BOREDOM_A_SHOWING / len(self.cursor.frames) * (1 - self._boredom[frames])

    def _fade_boredom(self, dt_s: float) -> None:
        # Numbers that fade to subnormal make arithmetic many times slower.
        self._boredom = damp(self._boredom, 0, _BOREDOM_HALF_LIFE_S, dt_s) + 1e-9


def without_banned(options: np.ndarray, banned: tuple[tuple[int, int], ...]) -> np.ndarray:
    """A graph's options less the banned cuts and the dead ends that they leave, unless nothing would remain."""
    if not banned:
        return options
    keys = pair_keys(np.arange(len(options))[:, None], options)
    kept = np.where(np.isin(keys, pair_keys(*np.array(banned, np.int64).T)), -1, options)
    while True:
        dead_ends = kept.max(axis=1) < 0
        doomed = (kept >= 0) & dead_ends[kept]
        if not doomed.any():
            # A sprite that is already in a dead end leaves it by the old ways.
            return np.where(dead_ends[:, None], options, kept)
        kept[doomed] = -1
