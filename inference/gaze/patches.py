"""Upright, fixed-size cuts from a frame, and the way back to the frame's pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from inference.gaze.eyes import rotation


@dataclass(frozen=True, eq=False)
class Patch:
    """A tilted rectangle of the frame, seen at `size` (width, height)."""

    centre: np.ndarray
    scale: float  # frame pixels per patch pixel
    roll: float
    size: tuple[int, int]
    mirrored: bool = False

    @property
    def _axes(self) -> np.ndarray:
        return rotation(self.roll) * (-self.scale if self.mirrored else self.scale, self.scale)

    @property
    def _middle(self) -> np.ndarray:
        return (np.array(self.size) - 1) / 2

    def to_frame(self, points: np.ndarray) -> np.ndarray:
        return (points - self._middle) @ self._axes.T + self.centre

    def from_frame(self, points: np.ndarray) -> np.ndarray:
        return (points - self.centre) @ self._axes / self.scale**2 + self._middle

    def cut(self, frame: np.ndarray) -> np.ndarray:
        # Sampling finely and averaging keeps the noise and aliasing of a large face out of the patch.
        fine = min(3, max(1, int(self.scale + 0.6)))
        size = (self.size[0] * fine, self.size[1] * fine)
        axes = self._axes / fine
        warp = np.column_stack([axes, self.centre - axes @ (np.array(size) - 1) / 2])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cut = cv2.warpAffine(frame, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cut if fine == 1 else cv2.resize(cut, self.size, interpolation=cv2.INTER_AREA)


def peak_near(values: np.ndarray, index: int, reach: int) -> float:
    """Where `values` is highest within `reach` of `index`, to a fraction of a step."""
    top = index - reach + int(values[index - reach : index + reach + 1].argmax())
    before, peak, after = values[top - 1 : top + 2].tolist()
    curve = before - 2 * peak + after
    return top + (max(-0.5, min(0.5, (before - after) / (2 * curve))) if curve < 0 else 0.0)
