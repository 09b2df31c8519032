"""The frame cursor: which frame each sprite shows, how far through it, and the cut that it last made."""

from collections.abc import Iterator

import numpy as np

from game.textures.context import Context
from game.textures.rows import LONG_AGO_S, Rows, staggered

# A cut's in-betweens last about as many frames as a smooth cut skips.
_INBETWEEN_FRAMES = 2


class FrameCursor(Rows):
    def __init__(self, frames: np.ndarray) -> None:
        count = len(frames)
        self.frames = frames.astype(np.int64)
        self.upcoming = np.full(count, -1)  # the frame that is due next, where that is known, or -1
        # 0..1 through the frame. Staggered, it spreads the work of changing frames over the ticks.
        self.phase = staggered(count)
        self.marked = np.full(count, -1)  # the last frame whose marks were raised
        self.cut = np.zeros(count, bool)  # whether the last step made a cut
        self.previous = self.frames.copy()  # the frame that the last cut left
        self.ghost = self.frames.copy()  # the frame that is fading out
        self.ghost_mirrored = np.zeros(count, bool)  # whether it faces the other way from the frame
        self.since_cut_s = np.full(count, LONG_AGO_S)
        self.inbetweens_s = np.zeros(count)  # how long the last cut's in-betweens show; 0 if it has none

    @property
    def shows_inbetweens(self) -> np.ndarray:
        return self.since_cut_s < self.inbetweens_s

    def advance(self, played_s: np.ndarray | float, durations_s: np.ndarray) -> Iterator[np.ndarray]:
        """Plays each sprite on by so much of the clip's time, and yields those whose frame is over until none is."""
        self.phase += np.where(self.shows_inbetweens, 0, played_s) / durations_s[self.frames]
        while (self.phase >= 1).any():
            due = np.flatnonzero(self.phase >= 1)
            self.phase[due] -= 1
            yield due

    def fade_from(self, sprites: np.ndarray) -> None:
        """Their present frames fade into whatever they show next."""
        self.ghost[sprites], self.ghost_mirrored[sprites] = self.frames[sprites], False
        self.since_cut_s[sprites] = self.inbetweens_s[sprites] = 0

    def cut_to(self, sprites: np.ndarray, frames: np.ndarray, context: Context) -> None:
        left = self.frames[sprites]
        self.cut[sprites] = True
        self.fade_from(sprites)
        self.previous[sprites], self.frames[sprites] = left, frames
        if context.feel.transitions == "generated" and context.generated.pictures:
            seconds = np.minimum(context.feel.blend_s, _INBETWEEN_FRAMES * context.texture.durations_s[left])
            self.inbetweens_s[sprites] = np.where(context.generated.counts(left, frames) > 0, seconds, 0)
