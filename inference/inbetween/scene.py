"""Paints frames between two lined-up keyframes: by the mover alone, or by the painter along a sketch."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from inference.inbetween.crop import Crop, cut_off
from inference.inbetween.detail import composed, one_key_warped, unblended, without_ghosts
from inference.inbetween.evidence import KeyPair, Tracing
from inference.inbetween.ink import silhouette, strongest
from inference.inbetween.line_art import Pen
from inference.inbetween.lines import STYLES, trace
from inference.inbetween.model import Model
from inference.inbetween.motion import Motion, study
from inference.inbetween.sketches import is_partial, likest, unclaimed

# Ink this faint is rounding noise, not paint.
_DUST_LEVEL = 4


class Scene:
    """The costly parts wait until a frame needs them."""

    def __init__(self, model: Model, inks: Sequence, sketches: list[np.ndarray], scenery: bool) -> None:
        """`inks` are the first keyframe, the last, and those before and after, which may be None."""
        self._model, self._inks, self._outer, self._scenery = model, list(inks[:2]), inks[2:], scenery
        # Left bare, the canvas's edge passes for the figure's own, and moves with it. A sketch holds it still.
        goes_on = not sketches and all(cut_off(ink).any() for ink in self._inks)
        self._stage = Crop.around(self._inks + sketches, scenery, bool(sketches), goes_on)
        self._keys = [self._stage.cropped(ink) for ink in self._inks]
        self._pen = Pen.of(self._keys)
        self._small = [self._reduced(key) for key in self._keys]

    def painted(self, time: float, lines: np.ndarray | None, crisp: bool) -> np.ndarray:
        """float32 ink on the keyframes' canvas."""
        ink = self._moved(time, crisp) if lines is None else self._sketched(time, self._stage.cropped(lines))
        if not self._scenery:
            ink = ink * (np.maximum(strongest(ink), ink[..., 3]) >= _DUST_LEVEL)[..., None]
        return self._stage.restored(ink, self._inks[0].shape[1::-1], crisp)

    def _reduced(self, key: np.ndarray) -> np.ndarray:
        # A fine pen's lines would all but vanish.
        thicken_px = round(key.shape[1] / self._stage.work_size[0] - self._pen.width_px) if self._pen else 0
        return self._stage.work_ink(cv2.dilate(key, np.ones((max(1, thicken_px),) * 2, np.uint8)))

    def _moved(self, time: float, crisp: bool = False) -> np.ndarray:
        prediction = self._model.move(self._motion, time)
        if self._stage.reduced and self._pen:
            return one_key_warped(prediction, self._keys)
        if self._stage.reduced or prediction.ink is None:
            # Paint that was made small would show as a blur among the keys' own detail.
            keys = self._keys if self._stage.reduced else self._small
            return composed(prediction._replace(ink=None), keys, self._stage.border)
        ink = without_ghosts(prediction, self._small)
        return unblended(prediction, ink, self._small) if crisp else ink

    def _sketched(self, time: float, lines: np.ndarray) -> np.ndarray:
        stage = self._stage
        work_lines = stage.work_lines(lines)
        partial = is_partial(work_lines, self._tracings[STYLES.index("outline")])
        if self._pen:
            return self._pen.inked(lines, self._moved(time), partial)
        tracing = likest(work_lines, self._tracings)
        if partial:
            free = stage.work_ink(np.clip(self._moved(time), 0, 255).astype(np.uint8))
            work_lines = np.where(unclaimed(work_lines), trace(free, "drawing"), work_lines)
            tracing = self._pair.traced("drawing")
        painting = self._model.paint(self._pair.evidence(time, work_lines, tracing, self._matched))
        return composed(painting, self._keys, stage.border)

    def _matched(self, wanted: np.ndarray, source: np.ndarray) -> np.ndarray:
        """The mover has learnt line art, so it can find a sketch's parts in a keyframe's lines."""
        motion = study([cv2.merge([lines] * 4) for lines in (wanted, source)])
        return self._model.move(motion, 0).flows[1]

    @cached_property
    def _motion(self) -> Motion:
        outer = [None if ink is None else self._reduced(self._stage.cropped(ink)) for ink in self._outer]
        return study(self._small, outer)

    @cached_property
    def _pair(self) -> KeyPair:
        return KeyPair(*self._small)

    @cached_property
    def _tracings(self) -> list[Tracing]:
        """The keyframes in each style, traced at their own size and then staged as a sketch is."""
        stage, sources = self._stage, [self._inks]
        if any((silhouette(ink) < (ink[..., 3] > 128)).mean() > 0.002 for ink in self._inks):
            # An artist draws around white parts too, though they do not show on white.
            sources.append([np.maximum(ink, ink[..., 3:] // 4) for ink in self._inks])
        tracings = [
            Tracing(style, *(stage.work_lines(stage.cropped(trace(ink, style))) for ink in inks))
            for inks in sources
            for style in STYLES
        ]
        return [*tracings, self._pair.traced("drawing")] if stage.reduced else tracings
