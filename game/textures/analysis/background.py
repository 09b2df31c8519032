"""The matte for a fixed camera: the subject is what differs from the empty scene, the plate."""

import cv2
import numpy as np

from game.textures.analysis.mattes import EDGE, SQUARE, Foreground, softened
from game.textures.analysis.reel import Picture, coarse, coarse_step, largest_channel

# Shadows and reflections dim the scene by less than this share of its brightness.
_SHADOW = 0.3
# Keeps the ratio to a dark scene from magnifying noise.
_DARK = 24.0
# The subject is sought this far beyond its coarse outline, in coarse pixels.
_MARGIN = 2
# A tail or a whisker is as faint as a shadow, but a ridge where a shadow is a slope. It fades in from
# this strength, so that it does not flicker.
_FAINT = 0.55 * EDGE
_RIDGE = 0.12 * EDGE
_RIDGE_WIDTH = np.ones((11, 11), np.uint8)
_FAINT_ALPHA = np.interp(np.arange(256), (_FAINT, EDGE), (0, 254)).astype(np.uint8)


class BackgroundMatte:
    name = "background"

    def __init__(self, plate: np.ndarray, samples: list[np.ndarray]) -> None:
        self.plate = plate
        self._coarse_plate = coarse(plate)
        self._step = coarse_step(plate)
        self._has_colour = any(np.ptp(coarse(each)[..., :3], axis=2).max() > 12 for each in samples[::4])
        brightness = cv2.blur(largest_channel(plate), (5, 5)).astype(np.float32) + _DARK
        coarse_brightness = coarse(brightness)
        changes = [self._coarse_change(each)[0] / coarse_brightness for each in samples]
        contrast = float(np.percentile([cv2.blur(change, (2, 2)).max() for change in changes], 60))
        blurred = cv2.blur(plate, (3, 3))
        grain = [np.median(self._change(cv2.blur(each, (3, 3)), blurred)) for each in samples[::8]]
        noise = float(np.median(grain))
        threshold = np.maximum(min(_SHADOW, 0.42 * contrast) * brightness, 2 + 2 * noise)
        self._gain = (EDGE / threshold).astype(np.float32)
        self._coarse_gain = coarse(self._gain)
        self._is_noisy = bool(np.median(threshold) < 12 * max(noise, 1))
        self._last: np.ndarray | None = None

    def foreground(self, frame: Picture) -> Foreground | None:
        change, light = self._coarse_change(frame)
        box = self._locate(cv2.multiply(change, self._coarse_gain, dtype=cv2.CV_8U))
        if box is None:
            return None
        left, top, right, bottom = box
        window = np.s_[top:bottom, left:right]
        crop, plate = frame[window], _lit(self.plate[window], light)
        if self._is_noisy:
            change = self._change(cv2.blur(crop, (3, 3)), cv2.blur(plate, (3, 3)))
        else:
            change = self._change(crop, plate)
        strength = cv2.multiply(change, self._gain[window], dtype=cv2.CV_8U)
        # An edge lies halfway up its slope, however strong the subject is.
        edge = np.maximum(cv2.dilate(strength, SQUARE, iterations=2) // 2, EDGE)
        alpha = _largest(cv2.compare(strength, edge, cv2.CMP_GT))
        if not self._is_noisy:
            ridges = cv2.compare(
                cv2.morphologyEx(strength, cv2.MORPH_TOPHAT, _RIDGE_WIDTH), np.array([_RIDGE]), cv2.CMP_GT
            )
            alpha = cv2.max(alpha, cv2.min(cv2.LUT(strength, _FAINT_ALPHA), ridges))
            alpha = cv2.min(alpha, _largest(alpha))
        return softened(crop, alpha, strength, (left, top), spill_px=1)

    def _change(self, image: np.ndarray, plate: np.ndarray) -> np.ndarray:
        if not self._has_colour:
            return cv2.extractChannel(cv2.absdiff(image, plate), 1)
        # A shadow dims the channels in proportion, so a change of colour counts for more.
        red, green, blue = cv2.split(cv2.subtract(image, plate, dtype=cv2.CV_16S))[:3]
        tint = cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue))
        return cv2.max(largest_channel(cv2.absdiff(image, plate)), cv2.convertScaleAbs(tint, alpha=1.5))

    def _coarse_change(self, frame: Picture) -> tuple[np.ndarray, float]:
        """The coarse difference from the plate, and how much brighter the scene is lit now."""
        small, plate = coarse(frame), self._coarse_plate
        ratios = np.sort(
            (small[::8, ::8, 1] + np.float32(1)) / (plate[::8, ::8, 1] + np.float32(1)), axis=None
        )
        light = float(ratios[len(ratios) // 2])
        return self._change(small, _lit(plate, light)), light

    def _locate(self, strength: np.ndarray) -> tuple[int, int, int, int] | None:
        """The box of the weightiest patch of change, favouring the one that the subject was last in."""
        faint = cv2.threshold(strength, 0.4 * EDGE if not self._is_noisy else _FAINT, 1, cv2.THRESH_BINARY)[1]
        outlines, _ = cv2.findContours(cv2.dilate(faint, SQUARE), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        strong = cv2.threshold(strength, 0.8 * EDGE, 0, cv2.THRESH_TOZERO)[1]
        boxes = sorted(map(cv2.boundingRect, outlines), key=lambda box: -box[2] * box[3])[:6]
        best, best_weight, last = None, 0.0, self._last
        for left, top, width, height in boxes:
            weight = cv2.sumElems(strong[top : top + height, left : left + width])[0]
            box = np.array([left, top, left + width, top + height])
            if last is not None and (box[:2] < last[2:]).all() and (box[2:] > last[:2]).all():
                weight *= 3
            if weight > best_weight:
                best, best_weight = box, weight
        self._last = best
        if best is None:
            return None
        left, top = np.maximum(best[:2] - _MARGIN, 0) * self._step
        right, bottom = (best[2:] + _MARGIN) * self._step
        return int(left), int(top), int(right), int(bottom)


def _lit(plate: np.ndarray, light: float) -> np.ndarray:
    return plate if abs(light - 1) < 0.01 else cv2.convertScaleAbs(plate, alpha=light)


def _largest(mask: np.ndarray) -> np.ndarray:
    """The largest patch of a mask as 0 or 255, with its holes and hairline gaps closed."""
    outlines, _ = cv2.findContours(cv2.dilate(mask, SQUARE), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    patch = np.zeros_like(mask)
    if outlines:
        cv2.drawContours(patch, [max(outlines, key=cv2.contourArea)], 0, (255,), cv2.FILLED)
    return cv2.erode(patch, SQUARE)
