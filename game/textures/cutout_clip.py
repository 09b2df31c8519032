"""A texture's cut-outs as a clip, for export to another engine."""

import numpy as np

from game.clips.clip import Clip, Frame, LazyFrames, whole_ms
from game.clips.images import overlap
from game.textures.texture import Texture


class _Centred(LazyFrames):
    def __init__(self, texture: Texture) -> None:
        self._cutouts = cutouts = texture.cutouts
        self._corners = np.rint(cutouts.corners / cutouts.zoom).astype(int)
        shown = np.flatnonzero(texture.track.present)
        ends = self._corners[shown] + [cutouts[frame].shape[1::-1] for frame in shown.tolist()]
        self.half = np.maximum(np.abs(self._corners[shown]), np.abs(ends)).max(axis=0).clip(1)

    def __len__(self) -> int:
        return len(self._cutouts)

    def frame(self, index: int) -> Frame:
        canvas = np.zeros((2 * self.half[1], 2 * self.half[0], 4), np.uint8)
        target, pixels = overlap(canvas, self._cutouts[index], *(self._corners[index] + self.half))
        target[...] = pixels
        return canvas


def cutout_clip(texture: Texture, original: Clip | None = None) -> Clip:
    """The same frames in the same order, each with the sprite's centre in the middle of the image."""
    frames = _Centred(texture)
    width, height = (2 * frames.half).tolist()
    source = original.source if original else None
    return Clip(
        frames, whole_ms(1000 * texture.durations_s), texture.tags, width, height, texture.name, source
    )
